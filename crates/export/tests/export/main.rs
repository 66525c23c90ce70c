#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod files;
mod imports;
mod pseudonyms;
mod round_trips;
mod support;
mod tables;
mod tampering;
