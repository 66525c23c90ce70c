//! The position index: written in the background from the feed of results, and read by searches and the explorer.

pub mod indexer;
pub(crate) mod lookup;
pub(crate) mod matches;
mod popular;
pub(crate) mod reader;

use prost::Message;
use qipan_platform::catch_panic;
use qipan_positions::DamagedIndex;
use qipan_records::Fault;
use qipan_wire::log::Unreadable;
use qipan_wire::{ApiError, pb};

use crate::store::StoredGame;

fn decode<T: Message + Default>(bytes: &[u8]) -> Result<T, DamagedIndex> {
    T::decode(bytes).map_err(|_| DamagedIndex)
}

/// `None` if the game's log is damaged, since one such game must not hold up the rest.
pub(crate) fn replay<T>(
    game: StoredGame,
    work: impl FnOnce(pb::ArchivedGame) -> Result<T, Fault>,
) -> Result<Option<T>, ApiError> {
    let id = game.id;
    let fault = match game.decode() {
        Ok(game) => match catch_panic(|| Ok(work(game))) {
            Ok(Ok(done)) => return Ok(Some(done)),
            Ok(Err(fault)) => fault.to_string(),
            Err(panic) => panic.message,
        },
        Err(Unreadable::Corrupt(fault)) => fault.to_string(),
        Err(newer) => return Err(newer.into()),
    };
    tracing::warn!(game = %id, %fault, "a finished game cannot be read");
    Ok(None)
}
