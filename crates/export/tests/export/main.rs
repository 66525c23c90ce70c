#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod files;
mod imports;
mod long_logs;
mod pseudonyms;
mod release_1;
mod round_trips;
mod support;
mod tables;
mod tampering;
