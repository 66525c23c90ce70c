//! Repetition, and who is to blame for it.

use super::board::Board;
use super::chase::{CuttingOff, chased};
use super::piece::Colour;
use super::points::Move;
use super::position::Position;
use crate::Outcome;
use crate::kit::Trail;

/// The moves since the last capture or turning up, newest first. Earlier positions are found by taking them back,
/// which is exact and costs a move no hashing.
#[derive(Clone, Debug, Default)]
pub(super) struct History(Trail<Move>);

impl History {
    /// `step` has just led to `position`.
    pub(super) fn record(&mut self, step: Move, position: &Position) {
        if position.last_move_is_irreversible() {
            self.0 = Trail::default();
        } else {
            self.0.push_front_mut(step);
        }
    }

    /// If the position has now stood `occurrences` times, the number of plies since the first of them.
    pub(super) fn cycle(&self, board: &Board, occurrences: usize) -> Option<usize> {
        const SHORTEST_RETURN: usize = 4;
        if self.0.len() < SHORTEST_RETURN * (occurrences - 1) {
            return None;
        }
        let mut past = board.clone();
        let mut returns = (1usize..).zip(&self.0).filter(|(plies, step)| {
            past.shift(step.reversed());
            plies.is_multiple_of(2) && past == *board
        });
        returns.nth(occurrences - 2).map(|(plies, _)| plies)
    }

    /// The ruling on a cycle of the last `plies` moves.
    pub(super) fn ruling(&self, position: &Position, plies: usize, cutting_off: CuttingOff) -> Outcome {
        let (mut after, mut mover) = (position.board.clone(), !position.turn);
        let mut always_checked = [true; 2];
        let mut always_chased = Colour::BOTH.map(|colour| after.side(!colour));
        for step in self.0.iter().take(plies) {
            let before = after.after(step.reversed());
            always_checked[mover as usize] &= after.is_in_check(!mover);
            always_chased[mover as usize] &= chased(mover, &before, *step, &after, cutting_off);
            always_chased[!mover as usize] = always_chased[!mover as usize].after(step.reversed());
            (after, mover) = (before, !mover);
        }
        let (guilty, reason) = if always_checked.contains(&true) {
            (always_checked, "perpetual-check")
        } else {
            (always_chased.map(|victims| !victims.is_empty()), "perpetual-chase")
        };
        match guilty {
            [true, false] => Outcome::win(Colour::Black.seat(), reason),
            [false, true] => Outcome::win(Colour::Red.seat(), reason),
            _ => Outcome::draw("repetition"),
        }
    }
}
