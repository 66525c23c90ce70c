//! Qipan's built-in players.
