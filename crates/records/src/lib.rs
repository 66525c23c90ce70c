//! Game records in and out. Readers make a [`Draft`], and only a replay under the rules makes a [`Record`] of it.
//!
//! ```
//! use qipan_records::{Format, Hints, Source, Writer};
//!
//! let source = Source::new(b"1. e4 e5 2. Nf3 *", Hints::default())?;
//! let mut writer = Writer::new(Format::find("text")?)?;
//! for record in source.games() {
//!     let record = record?;
//!     assert_eq!(record.plies()[2].action, "g1f3");
//!     assert!(writer.write(&record)?.left_out.is_empty());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cause;
mod detect;
mod draft;
mod draws;
mod encoding;
mod error;
mod extension;
mod formats;
pub mod limits;
mod message;
mod notation;
mod player_tags;
mod record;
mod remark;
mod replay;
mod source;
mod text;
mod words;
mod writer;

pub use cause::Cause;
pub use draft::{Draft, Move};
pub use encoding::{Encoding, to_text};
pub use error::{Fault, FileError, Refusal, WriteError};
pub use formats::Format;
pub use notation::xiangqi::XiangqiMoves;
pub use player_tags::{PLAUSIBLE_RATINGS, is_tagged_as_program, tagged_rating};
pub use qipan_games::Message;
pub use record::{Ending, Header, Ply, Record};
pub use remark::Remark;
pub use source::{Hints, Source};
pub use writer::{Writer, Written};
