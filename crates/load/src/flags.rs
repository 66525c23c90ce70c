//! `qipan load --flags`: lets every game's clock run out within one second, and measures how late the flags fall.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use qipan_client::{Client, GameWatch, pb};
use qipan_terminal::print::note;
use serde::Serialize;
use tokio::task::JoinSet;

use super::group::Group;
use super::{GAMES_STARTED_AT_ONCE, Scenario};

/// With the time that a game takes to start, this keeps the deadlines within a second.
const SPREAD_MS: i64 = 900;
const SHORTEST_CLOCK_MS: u32 = 1000;
const WAIT_LIMIT: Duration = Duration::from_secs(60);

#[derive(Serialize)]
pub struct Report {
    flags: usize,
    /// From the first deadline to the last.
    spread_ms: i64,
    /// From a deadline to the last of the game's seats seeing its flag.
    p50_ms: i64,
    p99_ms: i64,
    max_ms: i64,
    /// Flags that were logged before their deadlines.
    pub early: usize,
}

/// Times on the server's clock.
#[derive(Clone, Copy)]
struct Flag {
    deadline_ms: i64,
    logged_ms: i64,
    seen_ms: i64,
}

pub async fn measure(scenario: &Scenario, games: u32, after: Duration) -> Result<Report> {
    let groups = Group::sign_in(scenario, games as usize, 0).await?;
    let clock = Arc::new(groups.first().and_then(|group| group.players.first()).context("nobody signed in")?.clone());
    clock.sync_time().await.context("cannot read the server's clock")?;
    let first_ms = clock.server_time_ms() + after.as_millis() as i64;
    let start = |(number, group): (u32, Group)| {
        let (clock, deadline_ms) = (&clock, first_ms + SPREAD_MS * i64::from(number) / i64::from(games));
        async move {
            let per_move_ms = u32::try_from(deadline_ms - clock.server_time_ms()).unwrap_or(0);
            ensure!(per_move_ms >= SHORTEST_CLOCK_MS, "the games take longer than --seconds to start");
            let control = pb::TimeControl { per_move_ms, ..Default::default() };
            Ok(group.open(pb::Terms { clock: Some(control), ..scenario.terms.clone() }, &scenario.board).await?.seats)
        }
    };
    let mut started = stream::iter((0..).zip(groups)).map(start).buffer_unordered(GAMES_STARTED_AT_ONCE);
    let mut waiting = JoinSet::new();
    while let Some(watches) = started.try_next().await? {
        let clock = Arc::clone(&clock);
        waiting.spawn(async move { try_join_all(watches.into_iter().map(|watch| wait_for_flag(watch, &clock))).await });
    }
    note(format!("{games} games have started: measuring"));
    let ended = tokio::time::timeout(after + WAIT_LIMIT, waiting.join_all()).await.context("a flag never fell")?;
    note("the measuring is over");
    let last_seen = |seats: Vec<(Flag, _)>| seats.iter().map(|(flag, _)| *flag).max_by_key(|flag| flag.seen_ms);
    let flags = ended.into_iter().map(|seats| last_seen(seats?).context("a game had no seats"));
    Ok(Report::of(&flags.collect::<Result<Vec<_>>>()?))
}

/// Returns the watch too, so that the stream stays open as a real player's would.
async fn wait_for_flag(mut watch: GameWatch, clock: &Client) -> Result<(Flag, GameWatch)> {
    loop {
        let deadline_ms = watch.table().seats.iter().filter_map(|seat| seat.deadline_ms).min();
        let deadline_ms = deadline_ms.context("a game had no deadline")?;
        watch.next().await.context("a stream failed")?.context("a stream ended before its game")?;
        let table = watch.table();
        if table.outcome.is_some() || table.seats.iter().any(|seat| seat.out) {
            return Ok((Flag { deadline_ms, logged_ms: table.time_ms, seen_ms: clock.server_time_ms() }, watch));
        }
    }
}

impl Report {
    fn of(flags: &[Flag]) -> Self {
        let mut late: Vec<_> = flags.iter().map(|flag| flag.seen_ms - flag.deadline_ms).collect();
        late.sort_unstable();
        let percentile = |share: usize| late.get((late.len() * share).div_ceil(100).saturating_sub(1)).copied();
        let deadlines = || flags.iter().map(|flag| flag.deadline_ms);
        Self {
            flags: flags.len(),
            spread_ms: deadlines().max().zip(deadlines().min()).map_or(0, |(last, first)| last - first),
            p50_ms: percentile(50).unwrap_or(0),
            p99_ms: percentile(99).unwrap_or(0),
            max_ms: percentile(100).unwrap_or(0),
            early: flags.iter().filter(|flag| flag.logged_ms < flag.deadline_ms).count(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { flags, spread_ms, p50_ms, p99_ms, max_ms, early } = self;
        write!(f, "{flags} deadlines in {spread_ms} ms: flags seen after p50 {p50_ms} ms, p99 {p99_ms} ms, ")?;
        write!(f, "at most {max_ms} ms; {early} early")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_is_late_by_when_it_was_seen_and_early_by_when_it_was_logged() {
        let flag = |deadline_ms, logged_ms, seen_ms| Flag { deadline_ms, logged_ms, seen_ms };
        let report = Report::of(&[flag(100, 100, 130), flag(400, 399, 410), flag(250, 300, 320)]);
        let expected = "3 deadlines in 300 ms: flags seen after p50 30 ms, p99 70 ms, at most 70 ms; 1 early";
        assert_eq!(report.to_string(), expected);
    }
}
