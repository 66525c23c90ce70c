//! The commands that open the database themselves, and need no running server.

pub mod maintenance;
pub mod partitions;
