//! How people write moves, as against the canonical text of actions.

pub(crate) mod chess;
pub(crate) mod shogi;
pub(crate) mod xiangqi;

use qipan_games::{Seat, State};

pub(crate) trait Notation: Clone {
    /// Whether writers leave it to the rest of the game to show which of two pieces moved.
    const LATER_MOVES_DECIDE: bool = false;
    /// Whether a new value is already at the usual start, which saves parsing that position for each game.
    const KNOWS_USUAL_START: bool = false;

    fn begin(&mut self, _start: &State) -> Result<(), String> {
        Ok(())
    }

    /// The actions that the text may mean. The rules decide which of them are legal.
    fn candidates(&self, state: &State, seat: Seat, text: &str) -> Result<Vec<String>, String>;

    /// Called with each action once it is played.
    fn advance(&mut self, _action: &str) {}
}

#[derive(Clone)]
pub(crate) struct Canonical;

impl Notation for Canonical {
    fn candidates(&self, _: &State, _: Seat, text: &str) -> Result<Vec<String>, String> {
        Ok(vec![text.to_owned()])
    }
}
