//! Chooses and judges actions in any game from what one seat knows. It is pure: the caller says how much time is gone.
//!
//! | game | search |
//! |---|---|
//! | two teams | alpha-beta, with chance nodes for flips, clashes and dice |
//! | more teams | max-n, in which each seat plays for itself |
//! | fog | alpha-beta in many states that fit the seat's belief |
//! | go and its kin | Monte Carlo tree search |

mod alpha_beta;
pub mod analysis;
pub mod arena;
mod budget;
mod fog;
mod level;
mod luck;
mod max_n;
mod mistake;
mod monte_carlo;
mod outcomes;
mod peeking;
mod player;
mod root;
mod score;
mod task;
mod transpositions;

pub use budget::Limits;
pub use level::Level;
pub use mistake::Mistake;
pub use peeking::Evidence;
pub use player::{Choice, Player};
pub use score::{SCALE, expected};

#[cfg(test)]
mod tests;
