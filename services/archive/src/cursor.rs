//! The position that a series of exports has reached. It is valid only with its own filter, since with another it would
//! skip the earlier games that only the new filter selects.

use std::fmt;

use prost::Message;
use qipan_export::Pseudonyms;
use qipan_interfaces::FeedPosition;
use qipan_table::Timestamp;
use qipan_wire::{ApiError, pb};
use sha2::{Digest, Sha256};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    pub sent: FeedPosition,
    /// The last result when the series began. A later correction may be of a game that has been sent.
    pub began: i64,
    /// From [`digest`].
    pub request: i64,
    /// When the database's first result was settled, or 0 if that is not known yet.
    pub database: i64,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sent, began, request, database } = self;
        write!(f, "{:x}.{:x}.{began:x}.{request:x}.{database:x}", sent.number, sent.at.0)
    }
}

impl Cursor {
    /// An older cursor has three parts and no digest, and is assumed to match `request`.
    pub fn parse(text: &str, request: i64) -> Result<Self, ApiError> {
        let number = |text| i64::from_str_radix(text, 16).ok().filter(|number| *number >= 0);
        let parts = text.splitn(6, '.').map(number).collect::<Option<Vec<_>>>();
        let (number, at, began, database) = match parts.unwrap_or_default()[..] {
            [number, at, began] => (number, at, began, 0),
            [number, at, began, made_for, database] if made_for == request => (number, at, began, database),
            [_, _, _, _, _] => return Err(mismatch("was made with another filter or pseudonym key")),
            _ => return Err(ApiError::field("cursor", "must come from an earlier response")),
        };
        Ok(Self { sent: FeedPosition { number, at: Timestamp(at) }, began, request, database })
    }
}

pub(crate) fn mismatch(cause: &str) -> ApiError {
    ApiError::field("cursor", format_args!("{cause}, and would skip games: give each export a cursor of its own"))
}

/// Identifies a filter and a pseudonym key. Clients store cursors, so the result must never change: a new field of the
/// filter must add nothing while it is unset.
pub(crate) fn digest(filter: Option<&pb::GameFilter>, pseudonyms: Option<&Pseudonyms>) -> i64 {
    let mut filter = filter.cloned().unwrap_or_default();
    filter.reasons.sort_unstable();
    filter.speeds.sort_unstable();
    let key = pseudonyms.map(|pseudonyms| pseudonyms.id("cursor")).unwrap_or_default();
    let digest = Sha256::new().chain_update(filter.encode_to_vec()).chain_update(key).finalize();
    digest.iter().take(7).fold(0, |number, byte| number << 8 | i64::from(*byte))
}
