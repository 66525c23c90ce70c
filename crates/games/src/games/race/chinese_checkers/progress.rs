//! How near each seat has come to its target, and for how long none has come nearer.

use super::star::{self, Holes};
use crate::{BySeat, Seat, SeatSet};

const IDLE_ROUND_LIMIT: usize = 200;

/// The steps from each piece to the nearest hole of the target, added up.
pub(super) fn distance(pieces: Holes, target: Holes) -> u16 {
    let steps = |piece| target.iter().map(|hole| star::distance(piece, hole)).min().unwrap_or(0);
    pieces.minus(target).iter().map(steps).sum::<i32>() as u16
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    /// Each seat's least distance so far. Going back and forth does not better it.
    nearest: BySeat<u16>,
    /// Turns, skipped ones included, since a seat came nearer or stopped playing.
    idle_turns: usize,
}

impl Progress {
    pub(super) fn new(distances: BySeat<u16>) -> Self {
        Self { nearest: distances, idle_turns: 0 }
    }

    pub(super) fn note_move(&mut self, seat: Seat, distance: u16) {
        self.idle_turns = if distance < self.nearest[seat] { 0 } else { self.idle_turns + 1 };
        self.nearest[seat] = self.nearest[seat].min(distance);
    }

    pub(super) fn note_skipped(&mut self, seats: SeatSet) {
        self.idle_turns += seats.len();
    }

    /// Rounds are shorter from now on, and the seat may have been in the others' way.
    pub(super) fn note_seat_stopped(&mut self) {
        self.idle_turns = 0;
    }

    pub(super) fn has_stalled(&self, playing: SeatSet) -> bool {
        self.idle_turns >= IDLE_ROUND_LIMIT * playing.len()
    }
}
