//! Qipan's browser client, embedded.

use include_dir::{Dir, include_dir};

pub static FILES: &Dir = &include_dir!("$CARGO_MANIFEST_DIR/static");
