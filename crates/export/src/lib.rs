//! Finished games in files. Everything goes through one form, `qipan.v1.ArchivedGame`: a summary and the whole log.
//!
//! [`GameFile`] reads it from JSON Lines or from any record file, and [`verify`] checks it and gives its log. It is
//! written by [`jsonl::write`], as rows by [`TableWriter`], and as a record by [`to_record`].

pub mod calendar;
mod date;
mod download;
mod file;
mod fingerprint;
mod import;
pub mod jsonl;
mod lines;
mod main_line;
mod pseudonym;
mod record;
mod rewrite;
mod summary;
mod tables;
pub mod testing;
mod verify;

pub use download::{Download, DownloadError, download, formats_of};
pub use file::{FileHints, GameFile, ReadError, ReadGame};
pub use import::{Admitted, admit};
pub use main_line::{Next, replay_main_line};
pub use pseudonym::{BadKey, Pseudonyms};
pub use record::{from_record, to_record};
pub use summary::complete;
pub use tables::{Column, Grain, Kind, ParquetTable, TableError, TableFormat, TableWriter, escape_formula};
pub use verify::{Verified, assemble, entries, verify, weight};
