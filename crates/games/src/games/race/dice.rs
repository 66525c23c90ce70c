//! What the dice games have in common.

use crate::{Millis, OptionSpec, Seat, TimeControl, Traits, View};

pub(super) const TRAITS: Traits = Traits { chance: true, takeback: false, ..Traits::OPEN };
pub(super) const CLOCK: TimeControl = TimeControl::per_move(Millis::seconds(30));
pub(super) const SEATS: OptionSpec = OptionSpec::choice("seats", &["2", "3", "4"], "The number of players.");
pub(super) const ROLL: &str = "roll";
pub(super) const HIGHEST_FACE: u8 = 6;

/// The die as it lies on the table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Roll {
    pub(super) seat: Seat,
    pub(super) face: u8,
}

impl Roll {
    pub(super) fn show(self, view: &mut View) {
        view.fact("die", self.face);
        view.fact("roller", self.seat);
    }
}

pub(super) fn read_face(text: &str) -> Option<u8> {
    text.parse().ok().filter(|face| (1..=HIGHEST_FACE).contains(face))
}

/// Where `face` steps from `from` end, any that go past `goal` being counted back from it.
pub(super) fn landing(from: u8, face: u8, goal: u8) -> u8 {
    goal - goal.abs_diff(from + face)
}

/// Every place on the way to the [`landing`], both ends included.
pub(super) fn walk(from: u8, face: u8, goal: u8) -> impl Iterator<Item = u8> {
    (0..=face).map(move |steps| landing(from, steps, goal))
}
