//! Routes each commit to the `WatchMyGames` streams of the game's players.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use qipan_table::PlayerId;
use qipan_wire::ApiError;
use qipan_wire::bus::{Listing, uuid};
use qipan_wire::internal::Commit;
use tokio::sync::mpsc;

const BACKLOG: usize = 256;

/// A subscriber that is dropped, for falling behind or after a gap, reads its list from the store again.
#[derive(Default)]
pub(crate) struct Subscribers(Mutex<HashMap<PlayerId, Vec<mpsc::Sender<Arc<Listing>>>>>);

impl Subscribers {
    pub(crate) fn subscribe(&self, player: PlayerId) -> mpsc::Receiver<Arc<Listing>> {
        let (sender, receiver) = mpsc::channel(BACKLOG);
        self.0.lock().entry(player).or_default().push(sender);
        receiver
    }

    pub(crate) fn deliver(&self, commit: &Commit) -> Result<(), ApiError> {
        let mut subscribers = self.0.lock();
        for player in &commit.player_ids {
            if let Some(senders) = subscribers.get_mut(&PlayerId(uuid(player)?)) {
                let listing = Arc::new(Listing::of_commit(commit)?);
                senders.retain(|sender| sender.try_send(Arc::clone(&listing)).is_ok());
            }
        }
        Ok(())
    }

    pub(crate) fn reset(&self) {
        self.0.lock().clear();
    }

    pub(crate) fn prune(&self) {
        self.0.lock().retain(|_, senders| {
            senders.retain(|sender| !sender.is_closed());
            !senders.is_empty()
        });
    }
}
