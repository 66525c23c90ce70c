//! Values of positions, and the results that they stand for.

use qipan_games::{Model, Seat, SeatSet};

/// Beyond any evaluation. A win counts for less with each action that it takes.
pub(crate) const WIN: i32 = 30_000;
pub(crate) const DECISIVE: i32 = 20_000;
pub(crate) const ANY: (i32, i32) = (-2 * WIN, 2 * WIN);
/// A lead of this much is taken to win e times as often as it loses.
pub const SCALE: f32 = 350.0;

/// The expected result for a value, from 0 for a loss to 1 for a win.
pub fn expected(value: f32) -> f32 {
    1.0 / (1.0 + (-value / SCALE).exp())
}

/// The team of each seat.
#[derive(Clone, Debug)]
pub(crate) struct Teams(pub(crate) Vec<u8>);

impl Teams {
    pub(crate) fn seats(&self) -> SeatSet {
        SeatSet::all(self.0.len())
    }

    pub(crate) fn are_allied(&self, one: Seat, other: Seat) -> bool {
        self.0.get(one.index()) == self.0.get(other.index())
    }

    pub(crate) fn are_two(&self) -> bool {
        self.0.iter().all(|team| *team < 2)
    }

    /// The share of the other teams' seats that `seat` beat, with a tie as a half.
    pub(crate) fn result(&self, seat: Seat, place: impl Fn(Seat) -> u8) -> f32 {
        let rivals = self.seats().iter().filter(|other| !self.are_allied(seat, *other));
        let halves: i32 = rivals.clone().map(|rival| place(rival).cmp(&place(seat)) as i32 + 1).sum();
        halves as f32 / (2 * rivals.count().max(1)) as f32
    }

    /// The value of a game that is over, `ply` actions from the root.
    pub(crate) fn ending(&self, model: &dyn Model, seat: Seat, ply: usize) -> i32 {
        ((2.0 * self.result(seat, |seat| model.place(seat)) - 1.0) * (WIN - ply as i32) as f32) as i32
    }
}
