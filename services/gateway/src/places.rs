//! Bounds the calls that wait for one service. Past what it can answer soon, a queue only makes every call late.

use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use qipan_runtime::HEARTBEAT;
use tokio::time::Instant;

use crate::limits::Allowance;

/// Calls whose answers have not begun, for each replica. Play has as many again, which no other load can take.
const PLACES: usize = 2000;

#[derive(Default)]
pub(crate) struct Places {
    play: AtomicUsize,
    other: AtomicUsize,
    play_refused_at: Mutex<Option<Instant>>,
}

/// Taken until it is dropped.
pub(crate) struct Place<'a>(&'a AtomicUsize);

impl Places {
    pub(crate) fn take(&self, allowance: Allowance, replicas: usize) -> Option<Place<'_>> {
        let is_play = allowance == Allowance::Play;
        let place = Place(if is_play { &self.play } else { &self.other });
        if place.0.fetch_add(1, Ordering::Relaxed) < PLACES * replicas.max(1) {
            return Some(place);
        }
        if is_play {
            *self.play_refused_at.lock() = Some(Instant::now());
        }
        None
    }

    /// Whether play has taken half of its places.
    pub(crate) fn is_crowded(&self, replicas: usize) -> bool {
        self.play.load(Ordering::Relaxed) >= PLACES * replicas.max(1) / 2
    }

    pub(crate) fn is_refusing_play(&self) -> bool {
        self.play_refused_at.lock().is_some_and(|at| at.elapsed() < HEARTBEAT)
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flood(places: &Places, allowance: Allowance, replicas: usize) -> Vec<Place<'_>> {
        std::iter::from_fn(|| places.take(allowance, replicas)).collect()
    }

    #[test]
    fn a_flood_of_other_calls_is_refused_and_leaves_room_for_play() {
        let places = Places::default();
        let others = flood(&places, Allowance::Other, 1);
        assert_eq!(others.len(), PLACES);
        assert!(places.take(Allowance::SignIn, 1).is_none() && places.take(Allowance::Play, 1).is_some());
        assert!(!places.is_crowded(1) && !places.is_refusing_play());
        drop(others);
        assert!(places.take(Allowance::Other, 1).is_some());
    }

    #[tokio::test(start_paused = true)]
    async fn play_is_crowded_at_half_and_a_refusal_counts_for_one_heartbeat() {
        let places = Places::default();
        let mut moves = flood(&places, Allowance::Play, 3);
        assert!(moves.len() == 3 * PLACES && places.is_refusing_play());
        tokio::time::advance(HEARTBEAT).await;
        assert!(!places.is_refusing_play());
        moves.truncate(3 * PLACES / 2);
        assert!(places.is_crowded(3));
        moves.pop();
        assert!(!places.is_crowded(3));
    }
}
