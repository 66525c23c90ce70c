//! One binary for all the rules' tests: a generic suite that every game passes, and a module for each game.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, dead_code)]

mod generic;
mod support;
mod tic_tac_toe;
