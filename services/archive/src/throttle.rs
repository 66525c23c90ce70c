//! How much of the database's time the long reads of many games may take.

use std::time::{Duration, Instant};

use qipan_log::Result;

use crate::store::{ArchiveStore, IndexedGame};

/// The most results that one query looks through, so that a filter which few games pass is still answered in time.
pub(crate) const WINDOW: i64 = 50_000;
const MAX_PAUSE: Duration = Duration::from_secs(1);
/// While games are being played, a reader pauses for this many times as long as each batch took.
const PAUSE_FACTOR: u32 = 4;
/// And its batches are this many times smaller.
const SHRINK_FACTOR: u32 = 8;

/// Times one batch.
pub(crate) struct Throttle {
    pub is_during_play: bool,
    pub started: Instant,
}

impl Throttle {
    pub async fn start(store: &ArchiveStore) -> Result<Self> {
        // The outbox holds the last quarter second's commits, so it is empty unless games are being played.
        Ok(Self { is_during_play: store.log.outbox.oldest().await?.is_some(), started: Instant::now() })
    }

    /// The number of games to read, of `most` when nobody is playing.
    pub fn batch(&self, most: u32) -> u32 {
        if self.is_during_play { most / SHRINK_FACTOR } else { most }
    }

    pub async fn pause(self) {
        if self.is_during_play {
            tokio::time::sleep((self.started.elapsed() * PAUSE_FACTOR).min(MAX_PAUSE)).await;
        }
    }
}

/// Cuts a batch, which was read in the feed's order with `limit`, after the game that takes it past `most_bytes`. Returns
/// the number of its last result if more games may follow that.
pub(crate) fn cut_batch(games: &mut Vec<IndexedGame>, limit: u32, most_bytes: usize) -> Option<i64> {
    let (all, mut bytes) = (games.len(), 0);
    games.retain(|game| {
        bytes += game.bytes;
        bytes - game.bytes < most_bytes
    });
    games.last().filter(|_| games.len() < all || all == limit as usize).map(|last| last.position.number)
}
