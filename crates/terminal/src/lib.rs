//! Qipan in a terminal: drawing any board as text, `qipan play`, and the flags and output that all commands share.

pub mod args;
pub mod clock;
pub mod lines;
pub mod play;
pub mod print;
pub mod progress;
pub mod render;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
