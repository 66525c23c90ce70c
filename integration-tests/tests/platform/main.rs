//! The platform, tested as real processes through its public port. See [`harness`] for how to write a test.
#![cfg(unix)]
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

#[macro_use]
pub mod harness;

mod access;
mod accounts;
mod finding;
mod results;
mod settling;
mod whole_game;
