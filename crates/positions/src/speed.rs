//! Kinds of clock.

use qipan_games::{Millis, TimeControl};
use qipan_wire::pb::{self, Speed};
use qipan_wire::terms::decode_clock;

/// A clock is judged by the time that it gives a seat for this many actions.
const ACTIONS: u64 = 40;

pub(crate) fn of(game: &pb::ArchivedGame) -> Speed {
    let clock = game.summary.as_ref().and_then(|summary| summary.terms.as_ref()?.clock).unwrap_or_default();
    let Ok(TimeControl { total, increment, byo_yomi, per_move, .. }) = decode_clock(&clock) else {
        return Speed::Unspecified;
    };
    let each = increment.unwrap_or_default() + byo_yomi.map_or(Millis::ZERO, |byo_yomi| byo_yomi.period);
    let in_all = Some(total.unwrap_or_default().0 + ACTIONS * each.0).filter(|ms| *ms > 0);
    match in_all.into_iter().chain(per_move.map(|limit| ACTIONS * limit.0)).min() {
        Some(ms) => lasting(Millis(ms)),
        // Only a record, which has no clock of its own, lacks a seed.
        None if game.seed_hash.is_empty() => {
            let tag = game.notes.as_ref().and_then(|notes| notes.tags.get("TimeControl"));
            tag.and_then(|tag| tagged(tag.trim())).unwrap_or(Speed::Unspecified)
        }
        None => Speed::Untimed,
    }
}

/// PGN's tag: `-` for no clock, or periods split by `:`, each as `MOVES/SECONDS`, `SECONDS` or `SECONDS+INCREMENT`.
fn tagged(tag: &str) -> Option<Speed> {
    if tag == "-" {
        return Some(Speed::Untimed);
    }
    let first = tag.split(':').next()?;
    let (moves, time) = first.split_once('/').unwrap_or(("40", first));
    let (total, increment) = time.split_once('+').unwrap_or((time, "0"));
    let [moves, total, increment] =
        [moves, total, increment].map(|text| text.trim().parse::<u32>().ok().map(u64::from));
    let periods = ACTIONS.div_ceil(moves.filter(|moves| *moves > 0)?);
    Some(lasting(Millis::seconds(periods * total? + ACTIONS * increment?)))
}

fn lasting(time: Millis) -> Speed {
    const LIMITS: [(Millis, Speed); 4] = [
        (Millis::minutes(3), Speed::Bullet),
        (Millis::minutes(8), Speed::Blitz),
        (Millis::minutes(25), Speed::Rapid),
        (Millis::days(1), Speed::Classical),
    ];
    LIMITS.into_iter().find(|(limit, _)| time < *limit).map_or(Speed::Correspondence, |(_, speed)| speed)
}
