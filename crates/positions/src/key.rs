//! Positions as numbers. The index stores them, so a change here needs a migration that empties it.

use qipan_games::{Game, Seat, State, Viewer};
use twox_hash::XxHash3_64;

/// A hash of 63 bits, so that it sorts the same as a database's signed integer. Among a billion positions, a key that is
/// asked for is another position's about once in nine billion times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub i64);

impl Key {
    pub fn of_truth(game: &Game, state: &State) -> Self {
        Self::new(game, 0, state.identity().as_bytes())
    }

    /// The pieces and the fog that a seat sees, and which side it plays.
    pub fn of_view(game: &Game, state: &State, seat: Seat) -> Self {
        let view = state.view(Viewer::Seat(seat));
        let mut bytes = Vec::with_capacity(512);
        bytes.extend([seat.index() as u8, view.sides.get(seat.index()).map_or(u8::MAX, |side| side.0)]);
        bytes.extend((view.pieces().len() as u16).to_le_bytes());
        for (cell, piece) in view.pieces() {
            bytes.extend(cell.0.to_le_bytes());
            bytes.extend([piece.side.map_or(u8::MAX, |side| side.0), piece.code.len() as u8]);
            bytes.extend(piece.code.as_bytes());
        }
        bytes.extend(view.fog.as_bytes());
        Self::new(game, 1, &bytes)
    }

    /// Stands for no position: it lists the games that go on past the indexed plies.
    pub fn of_long_games(game: &Game) -> Self {
        Self::new(game, 2, &[])
    }

    fn new(game: &Game, kind: u64, bytes: &[u8]) -> Self {
        let seed = XxHash3_64::oneshot_with_seed(kind, game.id.as_bytes());
        Self((XxHash3_64::oneshot_with_seed(seed, bytes) >> 1) as i64)
    }
}
