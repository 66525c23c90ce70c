//! Bounds on the response streams that one process holds open.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use qipan_table::PlayerId;
use qipan_wire::{ApiError, Reason};

const MAX_STREAMS: usize = 250_000;
const MAX_STREAMS_PER_PLAYER: usize = 1000;

#[derive(Clone, Default)]
pub(crate) struct Streams(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    total: usize,
    by_player: HashMap<PlayerId, usize>,
}

/// Counts as one stream until it is dropped.
pub(crate) struct StreamPermit(Streams, PlayerId);

impl Streams {
    pub(crate) fn admit(&self, player: PlayerId) -> Result<StreamPermit, ApiError> {
        let mut counts = self.0.lock();
        if counts.total >= MAX_STREAMS {
            return Err(ApiError::new(Reason::Overloaded, "this replica holds as many streams as it can"));
        }
        let held = counts.by_player.entry(player).or_default();
        if *held >= MAX_STREAMS_PER_PLAYER {
            let limit = format_args!("a player may hold at most {MAX_STREAMS_PER_PLAYER} streams");
            return Err(ApiError::new(Reason::LimitReached, limit));
        }
        *held += 1;
        counts.total += 1;
        Ok(StreamPermit(self.clone(), player))
    }
}

impl Drop for StreamPermit {
    fn drop(&mut self) {
        let mut counts = self.0.0.lock();
        counts.total -= 1;
        match counts.by_player.get_mut(&self.1) {
            Some(held) if *held > 1 => *held -= 1,
            _ => drop(counts.by_player.remove(&self.1)),
        }
    }
}
