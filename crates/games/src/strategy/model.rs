//! A game as a search goes through it.

use crate::{Report, Seat, Weights};

/// The most outcomes that chance can give one action.
pub const MAX_OUTCOMES: usize = 24;

/// An action of the position that gave it, until that position lists its moves again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) handle: u32,
    /// The same for the same action in any position, and seldom for two.
    pub id: u16,
    /// See [`Strategy::gain`](crate::Strategy::gain).
    pub gain: i32,
    pub is_chance: bool,
}

/// A position and the line of moves that led to it. It holds no secret of a face-down piece or a rank: learning one is
/// an outcome of chance. In fog it is one state that could be the truth.
pub trait Model {
    /// `None` once the game is over.
    fn mover(&self) -> Option<Seat>;

    /// Once the game is over: the lower, the better.
    fn place(&self, seat: Seat) -> u8;

    /// See [`Strategy::evaluate`](crate::Strategy::evaluate).
    fn evaluate(&self, seat: Seat) -> i32;

    /// Appends what the evaluation counts, and returns the weights that it goes by, if they are tuned.
    fn features(&self, _seat: Seat, _features: &mut Vec<(usize, i32)>) -> Option<&'static Weights> {
        None
    }

    /// The same for the same position.
    fn key(&self) -> u64;

    /// Whether the mover must answer a threat to end the game.
    fn is_in_check(&self) -> bool;

    /// Appends the moves worth a look, or only those that gain. A mover who has none has lost.
    fn list(&mut self, only_gains: bool, moves: &mut Vec<Move>);

    /// Any legal action, by its canonical text.
    fn find(&mut self, text: &str) -> Option<Move>;

    fn text(&self, played: Move) -> String;

    /// The chance of each outcome of a move that is up to chance.
    fn outcomes(&self, played: Move) -> [f32; MAX_OUTCOMES];

    /// The outcome that a report tells of, where the key of the position after it would not.
    fn outcome_of(&self, _played: Move, _report: &Report) -> Option<usize> {
        None
    }

    /// `outcome` is read only if the move is up to chance.
    fn make(&mut self, played: Move, outcome: usize);

    /// Takes back the last `make`, `pass` or `overlook` that succeeded.
    fn unmake(&mut self);

    /// See [`Strategy::may_check`](crate::Strategy::may_check).
    fn may_check(&self, _played: Move) -> bool {
        true
    }

    fn may_pass(&self) -> bool {
        false
    }

    /// See [`Strategy::passed`](crate::Strategy::passed).
    fn pass(&mut self) -> bool {
        false
    }

    /// See [`Strategy::can_wait`](crate::Strategy::can_wait).
    fn can_wait(&self) -> bool {
        false
    }

    /// Goes to the position as the mover may take it to be, if it has not seen where the last move went.
    fn overlook(&mut self) -> bool {
        false
    }

    /// See [`Strategy::sight_key`](crate::Strategy::sight_key).
    fn sight_key(&self, _seat: Seat) -> u64 {
        0
    }
}
