//! Finding finished games. Nothing here reads a database or a file, so the archive and the commands share it.
//!
//! A [`GameFilter`] says which games are wanted, and can tell for any one game by replaying it. To avoid that, a
//! [`SegmentBuilder`] turns games into sorted blocks of an index, in which each position has a [`Key`]. An
//! [`Exploration`] counts what was played from a position, from either source.

mod block;
mod exploration;
mod facts;
mod filter;
mod key;
mod pattern;
mod position;
mod segment;
mod speed;
#[cfg(test)]
mod tests;

pub use block::{DamagedIndex, Group, KeyRange, games_at, merge_blocks};
pub use exploration::Exploration;
pub use facts::{Facts, SegmentFacts, merge_games};
pub use filter::{GameFilter, OutcomeFilter, Target};
pub use key::Key;
pub use position::Position;
pub use segment::{INDEXED_PLIES, SegmentBuilder};
