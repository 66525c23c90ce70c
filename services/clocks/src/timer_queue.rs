//! A priority queue of timers, with at most one for each game.

use std::collections::{BTreeSet, HashMap};

use qipan_table::{GameId, Timestamp};

#[derive(Default)]
pub(crate) struct TimerQueue {
    by_game: HashMap<GameId, Timestamp>,
    by_time: BTreeSet<(Timestamp, GameId)>,
}

impl TimerQueue {
    pub(crate) fn set(&mut self, game: GameId, at: Timestamp) {
        if let Some(old) = self.by_game.insert(game, at) {
            self.by_time.remove(&(old, game));
        }
        self.by_time.insert((at, game));
    }

    /// Sets the timer, unless it is already set to fire sooner.
    pub(crate) fn set_if_sooner(&mut self, game: GameId, at: Timestamp) {
        if self.by_game.get(&game).is_none_or(|old| at < *old) {
            self.set(game, at);
        }
    }

    pub(crate) fn remove(&mut self, game: GameId) {
        if let Some(old) = self.by_game.remove(&game) {
            self.by_time.remove(&(old, game));
        }
    }

    pub(crate) fn has_due(&self, now: Timestamp) -> bool {
        self.by_time.first().is_some_and(|(at, _)| *at <= now)
    }

    /// Removes up to `limit` timers that are due, earliest first.
    pub(crate) fn take_due(&mut self, now: Timestamp, limit: usize) -> Vec<GameId> {
        let due = self.by_time.iter().take_while(|(at, _)| *at <= now).take(limit);
        let due: Vec<_> = due.map(|(_, game)| *game).collect();
        due.iter().for_each(|game| self.remove(*game));
        due
    }
}
