//! Chooses an action in any game from what one seat knows. It is pure: the caller says when time is up.
//!
//! The search is alpha-beta, deepened one action at a time and followed through captures. Where pieces are hidden or
//! dice are rolled, it searches several states that fit the seat's knowledge and takes the best action on average.

pub mod benchmark;
mod root;
mod tree;

pub use root::{SearchResult, search};
pub use tree::Limits;

#[cfg(test)]
mod tests;
