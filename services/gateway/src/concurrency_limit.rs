//! Bounds the calls that wait for one service. Past what it can answer soon, a queue only makes every call late.

use parking_lot::Mutex;
use qipan_runtime::{Exhausted, HEARTBEAT, Holder, Share, Shares};
use tokio::time::Instant;

use crate::rate_limit::Allowance;

/// Calls whose answers have not begun, for each replica. Play has as many again, which no other load can take.
const PLACES: usize = 2000;

#[derive(Default)]
pub(crate) struct Places {
    play: Shares,
    other: Shares,
    play_refused_at: Mutex<Option<Instant>>,
}

impl Places {
    pub(crate) fn take(&self, holder: Holder, allowance: Allowance, replicas: usize) -> Result<Share, Exhausted> {
        let is_play = allowance == Allowance::Play;
        let place = if is_play { &self.play } else { &self.other }.take(holder, 1, PLACES * replicas.max(1));
        // A caller who is past their own share makes no outage, or they could stop the clocks at will.
        if is_play && matches!(place, Err(Exhausted::Pool)) {
            *self.play_refused_at.lock() = Some(Instant::now());
        }
        place
    }

    /// Whether play has taken half of its places.
    pub(crate) fn is_crowded(&self, replicas: usize) -> bool {
        self.play.taken() >= PLACES * replicas.max(1) / 2
    }

    pub(crate) fn is_refusing_play(&self) -> bool {
        self.play_refused_at.lock().is_some_and(|at| at.elapsed() < HEARTBEAT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flood(places: &Places, allowance: Allowance, replicas: usize) -> Vec<Share> {
        std::iter::from_fn(|| places.take(Holder::default(), allowance, replicas).ok()).collect()
    }

    #[test]
    fn one_address_with_many_guests_neither_crowds_others_out_nor_makes_an_outage() {
        let places = Places::default();
        let guest = |host| Holder {
            player: Some(qipan_runtime::console::load_player()),
            address: Some([192, 0, 2, host].into()),
        };
        for allowance in [Allowance::Play, Allowance::Other] {
            let held: Vec<_> = (0..2 * PLACES).filter_map(|_| places.take(guest(1), allowance, 1).ok()).collect();
            assert_eq!(held.len(), PLACES / 4);
            assert!(places.take(guest(2), allowance, 1).is_ok());
            assert!(!places.is_crowded(1) && !places.is_refusing_play());
        }
    }

    #[test]
    fn a_flood_of_other_calls_is_refused_and_leaves_room_for_play() {
        let places = Places::default();
        let others = flood(&places, Allowance::Other, 1);
        assert_eq!(others.len(), PLACES);
        let has_room = |allowance| places.take(Holder::default(), allowance, 1).is_ok();
        assert!(!has_room(Allowance::SignIn) && has_room(Allowance::Play));
        assert!(!places.is_crowded(1) && !places.is_refusing_play());
        drop(others);
        assert!(has_room(Allowance::Other));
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
