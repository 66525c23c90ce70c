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

/// Cuts a batch after the game that takes it past `most_bytes`. Returns whether it left any game out.
pub(crate) fn truncate_to_size(games: &mut Vec<IndexedGame>, most_bytes: usize) -> bool {
    let (all, mut bytes) = (games.len(), 0);
    games.retain(|game| {
        bytes += game.bytes;
        bytes - game.bytes < most_bytes
    });
    games.len() < all
}
