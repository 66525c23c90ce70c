//! Sennichite: the fourth occurrence of a position.

use super::position::Position;
use crate::kit::CountedTrail;
use crate::{Outcome, Seat};

const OCCURRENCES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Visit {
    key: u64,
    in_check: bool,
}

/// Every position of a game. A capture does not cut it short, since the piece can come back.
#[derive(Clone, Debug, Default)]
pub(super) struct History(CountedTrail<Visit>);

impl History {
    pub fn push(&mut self, position: &Position) {
        self.0.push(Visit { key: position.key(), in_check: position.is_in_check(position.turn()) });
    }

    /// The ruling on the newest position, in which `turn` is to move.
    pub fn outcome(&self, turn: Seat) -> Option<Outcome> {
        let now = self.0.iter().next().filter(|now| self.0.count(now) >= OCCURRENCES)?.key;
        let same_turn = self.0.iter().enumerate().step_by(2);
        let (plies_since_first, _) = same_turn.filter(|(_, visit)| visit.key == now).nth(OCCURRENCES - 1)?;
        let always_checked = |skip| self.0.iter().take(plies_since_first).skip(skip).step_by(2).all(|v| v.in_check);
        Some(match (always_checked(0), always_checked(1)) {
            (true, false) => Outcome::win(turn, "perpetual-check"),
            (false, true) => Outcome::win(turn.opponent(), "perpetual-check"),
            _ => Outcome::draw("repetition"),
        })
    }
}
