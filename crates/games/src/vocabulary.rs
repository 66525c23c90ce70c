//! The names that a game's inputs and views can hold, for clients that must number them beforehand.

use crate::{Game, Gesture, Options};

/// The Python package numbers actions and lays out its arrays in these orders, so a change here breaks trained models.
#[derive(Clone, Copy, Debug)]
pub struct Vocabulary {
    /// Whether some options leave one of the game's gestures unused.
    pub(crate) leaves_out: fn(&Options, Gesture) -> bool,
    /// The text of each action that picks no cell.
    pub buttons: &'static [&'static str],
    /// Each suffix of an [`Input`](crate::Input), and each word that comes before the cells in a prefix.
    pub qualifiers: &'static [&'static str],
    /// The prefix of each drop.
    pub drops: &'static [&'static str],
    pub marks: &'static [&'static str],
    pub trays: &'static [&'static str],
    /// The values of a view's fact `phase`.
    pub phases: &'static [&'static str],
    /// A view's facts that are one number.
    pub numbers: &'static [&'static str],
    /// A view's facts that are numbers joined by commas, at most one for each seat.
    pub lists: &'static [&'static str],
}

impl Vocabulary {
    pub const NONE: Self = Self {
        leaves_out: |_, _| false,
        buttons: &[],
        qualifiers: &[],
        drops: &[],
        marks: &[],
        trays: &[],
        phases: &[],
        numbers: &[],
        lists: &[],
    };
}

impl Game {
    /// Whether its inputs may have this gesture under these options.
    pub fn uses(&self, options: &Options, gesture: Gesture) -> bool {
        self.gestures.contains(&gesture) && !(self.vocabulary.leaves_out)(options, gesture)
    }
}
