//! The response streams that one process holds open: their bounds, and a way to reach those of one player.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use qipan_table::PlayerId;
use qipan_wire::{ApiError, Reason};
use tokio::sync::watch;

const MAX_STREAMS: usize = 250_000;
const MAX_STREAMS_PER_PLAYER: usize = 1000;

#[derive(Clone, Default)]
pub(crate) struct Streams(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    total: usize,
    by_player: HashMap<PlayerId, Held>,
}

#[derive(Default)]
struct Held {
    count: usize,
    alerts: watch::Sender<()>,
}

/// Counts as one stream until it is dropped.
pub(crate) struct StreamPermit {
    streams: Streams,
    player: PlayerId,
    alerts: watch::Receiver<()>,
}

impl StreamPermit {
    /// Waits until the player's standing may have changed.
    pub(crate) async fn alerted(&mut self) {
        // The sender outlives the player's last permit.
        if self.alerts.changed().await.is_err() {
            std::future::pending().await
        }
    }
}

impl Streams {
    pub(crate) fn admit(&self, player: PlayerId) -> Result<StreamPermit, ApiError> {
        let mut counts = self.0.lock();
        if counts.total >= MAX_STREAMS {
            return Err(ApiError::new(Reason::Overloaded, "this replica holds as many streams as it can"));
        }
        let held = counts.by_player.entry(player).or_default();
        if held.count >= MAX_STREAMS_PER_PLAYER {
            let limit = format_args!("a player may hold at most {MAX_STREAMS_PER_PLAYER} streams");
            return Err(ApiError::new(Reason::LimitReached, limit));
        }
        held.count += 1;
        let alerts = held.alerts.subscribe();
        counts.total += 1;
        Ok(StreamPermit { streams: self.clone(), player, alerts })
    }

    pub(crate) fn alert(&self, player: PlayerId) {
        if let Some(held) = self.0.lock().by_player.get(&player) {
            held.alerts.send_replace(());
        }
    }
}

impl Drop for StreamPermit {
    fn drop(&mut self) {
        let mut counts = self.streams.0.lock();
        counts.total -= 1;
        match counts.by_player.get_mut(&self.player) {
            Some(held) if held.count > 1 => held.count -= 1,
            _ => drop(counts.by_player.remove(&self.player)),
        }
    }
}
