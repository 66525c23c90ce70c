//! Finding finished games. Nothing here reads a database or a file, so the archive and the commands share it.
//!
//! A [`GameFilter`] says which games are wanted, and can tell for any one game by replaying it. To avoid that, a
//! [`SegmentBuilder`] turns games into sorted blocks of an index, in which each position has a [`Key`]. An
//! [`Exploration`] counts what was played from a position, from either source.

mod block;
mod exploration;
mod facts;
mod file_explorer;
mod filter;
mod key;
mod pattern;
mod position;
mod postings;
mod segment;
mod speed;
#[cfg(test)]
mod tests;

pub use block::{DamagedIndex, KeyRange, merge_blocks};
pub use exploration::{Exploration, Samples};
pub use facts::{Facts, SegmentFacts, merge_games};
pub use file_explorer::FileExplorer;
pub use filter::{GameFilter, OutcomeFilter, Target};
pub use key::Key;
pub use position::{Position, split_actions};
pub use postings::Postings;
pub use segment::{INDEXED_PLIES, SegmentBuilder};
