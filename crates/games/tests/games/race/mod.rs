mod aeroplane;
mod blocking;
mod chinese_checkers;
mod dice;
mod ranking;
mod snakes_and_ladders;
mod star;

use qipan_games::{Figure, Forfeit, Side};
use serde_json::Value;

use crate::support::{Play, seat};

/// What the tests of race games do and ask again and again.
trait Race: Sized {
    /// Rolls once for each face, which the die then shows.
    fn roll(self, faces: &[u8]) -> Self;
    fn without(self, index: usize, cause: Forfeit) -> Self;
    fn ranks(&self) -> &[u8];
    /// The last report's path, as names joined by spaces.
    fn path(&self) -> String;
    /// The last report's facts.
    fn reported(&self) -> Value;
    /// The view's facts.
    fn shown(&self) -> Value;
    /// The cells' names, joined by spaces, for each line or region of a kind and side.
    fn figures(&self, kind: &str, side: Option<u8>) -> Vec<String>;
}

impl Race for Play {
    #[track_caller]
    fn roll(mut self, faces: &[u8]) -> Self {
        self.chance.rolls.extend(faces);
        let play = self.play(&"roll ".repeat(faces.len()));
        assert!(play.chance.rolls.is_empty(), "each roll draws one die");
        play
    }

    fn without(mut self, index: usize, cause: Forfeit) -> Self {
        self.state.forfeit(seat(index), cause);
        self
    }

    fn ranks(&self) -> &[u8] {
        &self.state.outcome().unwrap().ranks
    }

    fn path(&self) -> String {
        self.state.true_report().unwrap().path.iter().map(|cell| self.board.name(*cell)).collect::<Vec<_>>().join(" ")
    }

    fn reported(&self) -> Value {
        self.seen_by(None)["last"]["facts"].clone()
    }

    fn shown(&self) -> Value {
        self.seen_by(None)["facts"].clone()
    }

    fn figures(&self, kind: &str, side: Option<u8>) -> Vec<String> {
        let names = |figure: &Figure| figure.cells.iter().map(|c| self.board.name(*c)).collect::<Vec<_>>().join(" ");
        let figures = self.board.lines.iter().chain(&self.board.regions);
        figures.filter(|figure| figure.kind == kind && figure.side == side.map(Side)).map(names).collect()
    }
}

#[track_caller]
fn assert_refused(spec: &str, position: Option<&str>, cause: &str) {
    let refusal = Play::refusal(spec, position);
    assert!(refusal.contains(cause), "{spec} {position:?}: {refusal}");
}
