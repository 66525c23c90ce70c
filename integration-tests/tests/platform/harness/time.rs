//! Terms and logs, as far as they concern time.

use std::time::{SystemTime, UNIX_EPOCH};

use super::{Client, Reason, events, eventually, pb, terms};

/// No clock, and so no grace period: the log holds what players asked for and nothing else.
pub fn unclocked(game: &str) -> pb::Terms {
    pb::Terms { clock: Some(pb::TimeControl::default()), ..terms(game) }
}

pub fn per_move(game: &str, per_move_ms: u32) -> pb::Terms {
    pb::Terms { clock: Some(pb::TimeControl { per_move_ms, ..Default::default() }), ..terms(game) }
}

/// The servers run on this machine, so this is their time too.
pub fn now_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as i64
}

/// Waits until an instant, such as a deadline, has passed.
pub async fn past(time_ms: i64) {
    eventually("the time to pass", async || (now_ms() > time_ms).then_some(())).await;
}

/// Waits for a game's log to reach the archive, without watching the game or calling its referee.
pub async fn archived(client: &Client, game_id: &str) -> Vec<pb::LogEntry> {
    eventually("the game to end", async || match client.read_log(game_id).await {
        Err(error) if error.reason() == Some(Reason::GameLive) => None,
        log => Some(log.unwrap()),
    })
    .await
}

/// When the game ended, and how.
pub fn ending(entries: &[pb::LogEntry]) -> (i64, &pb::Outcome) {
    let ended = entries.iter().find_map(|entry| match &entry.events.last()?.kind {
        Some(pb::event::Kind::Ended(outcome)) => Some((entry.time_ms, outcome)),
        _ => None,
    });
    ended.expect("the log has an ending")
}

pub fn credits(entries: &[pb::LogEntry]) -> Vec<pb::TimeCredited> {
    let credit = |event: &_| if let pb::event::Kind::TimeCredited(credit) = event { Some(*credit) } else { None };
    events(entries).filter_map(credit).collect()
}
