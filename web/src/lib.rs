//! Qipan's browser client, embedded.

/// Each file's path below the page's root, and its content.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
