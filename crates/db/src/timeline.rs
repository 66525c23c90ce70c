//! Tells the current primary from an old one. Postgres starts a new timeline whenever it promotes a standby.

use std::sync::Arc;

use tokio::sync::watch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeline {
    /// Postgres's system identifier, which a primary shares with its standbys.
    pub system: i64,
    pub number: i32,
}

impl Timeline {
    pub fn is_behind(self, other: Self) -> bool {
        self.system == other.system && self.number < other.number
    }
}

/// The latest timeline that this process knows of. No server on another timeline is used.
#[derive(Clone, Debug, Default)]
pub struct LatestTimeline(Arc<watch::Sender<Option<Timeline>>>);

impl LatestTimeline {
    pub fn get(&self) -> Option<Timeline> {
        *self.0.borrow()
    }

    pub fn subscribe(&self) -> watch::Receiver<Option<Timeline>> {
        self.0.subscribe()
    }

    /// Takes the word of another process, or of a server that is not in use. It never changes the system.
    pub fn advance(&self, heard: Timeline) {
        self.replace_if(heard, |latest| latest.is_behind(heard));
    }

    /// For a server that is about to be used, which may belong to another system. `false` if it is an old primary.
    pub(crate) fn adopt(&self, found: Timeline) -> bool {
        self.replace_if(found, |latest| latest != found && !found.is_behind(latest));
        self.get() == Some(found)
    }

    fn replace_if(&self, new: Timeline, replaces: impl FnOnce(Timeline) -> bool) {
        self.0.send_if_modified(|latest| {
            let is_replaced = latest.is_none_or(replaces);
            if is_replaced && latest.replace(new).is_some() {
                tracing::warn!(timeline = new.number, system = new.system, "the database has a new primary");
            }
            is_replaced
        });
    }
}
