//! Parts that games of different families share.

mod bitboard;
pub(crate) mod colours;
mod counted_trail;
pub(crate) mod fen;
mod grid;

pub(crate) use bitboard::Bitboard;
pub(crate) use counted_trail::CountedTrail;
pub(crate) use grid::Grid;

/// A history, newest first, that costs nothing to clone: for repetition rules.
pub(crate) type Trail<T> = rpds::ListSync<T>;
