//! One watched game: its table, and a feed for each audience. Nothing here waits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use qipan_table::{Audience, CorruptLog, Entry, Head, Seq, Table, Timestamp};
use qipan_wire::pb;
use qipan_wire::pb::watch_game_response::Kind;
use qipan_wire::update::Follower;
use tokio::sync::mpsc;

use crate::fanout::{Crowd, Item};

#[derive(Default)]
pub(crate) struct Game {
    table: Option<Table>,
    feeds: Vec<Feed>,
}

struct Feed {
    follower: Follower,
    crowd: Crowd,
}

impl Game {
    pub(crate) fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    pub(crate) fn head(&self) -> Head {
        self.table.as_ref().map(Table::head).unwrap_or_default()
    }

    /// Adds a watcher, which gets what follows the table that is returned.
    pub(crate) fn attach(&mut self, audience: Audience) -> Option<(Table, mpsc::Receiver<Item>)> {
        let table = self.table.clone()?;
        if !self.feeds.iter().any(|feed| feed.follower.audience() == audience) {
            self.feeds.push(Feed { follower: Follower::new(&table, audience), crowd: Crowd::default() });
        }
        let feed = self.feeds.iter_mut().find(|feed| feed.follower.audience() == audience)?;
        Some((table, feed.crowd.join()))
    }

    /// Forgets the table and cuts every watcher off, so that each starts again from the log.
    pub(crate) fn reset(&mut self) {
        *self = Self::default();
    }

    /// Takes a table that was folded from the log. `false` if the bus has brought one meanwhile.
    pub(crate) fn begin_with(&mut self, table: Table) -> bool {
        let is_new = self.table.is_none();
        self.table.get_or_insert(table);
        is_new
    }

    /// Folds and shows the entries that come next, and passes over the rest. A fault resets this game alone.
    pub(crate) fn absorb(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<(), CorruptLog> {
        let mut entries = entries.into_iter().map(without_receipt);
        let absorbed = catch_unwind(AssertUnwindSafe(|| entries.try_for_each(|entry| self.fold(&entry))));
        absorbed.unwrap_or(Err(CorruptLog("the rules panicked"))).inspect_err(|_| self.reset())
    }

    fn fold(&mut self, entry: &Entry) -> Result<(), CorruptLog> {
        match &mut self.table {
            None if entry.head.seq == Seq::FIRST => self.table = Some(Table::found(entry)?),
            Some(table) if entry.head.seq == table.head().seq.next() => {
                table.apply(entry)?;
                let is_closed = table.is_closed(entry.head.at);
                for feed in &mut self.feeds {
                    let update = feed.follower.follow(table, entry)?;
                    feed.crowd.show(Item::Message(Arc::new(Kind::Update(update))));
                    if is_closed {
                        feed.crowd.show(Item::Closed);
                    }
                }
                self.feeds.retain(|feed| !feed.crowd.is_empty());
            }
            _ => {}
        }
        Ok(())
    }

    /// Sends a heartbeat, or ends the streams if the time for a rematch has passed.
    pub(crate) fn beat(&mut self, now: Timestamp) {
        let item = match &self.table {
            Some(table) if table.is_closed(now) => Item::Closed,
            _ => Item::Message(Arc::new(Kind::Heartbeat(pb::Heartbeat { server_time_ms: now.0 }))),
        };
        self.feeds.iter_mut().for_each(|feed| feed.crowd.show(item.clone()));
    }
}

/// Only rules answers retries. Here receipts would be over half of what a game keeps for each action.
pub(crate) fn without_receipt(entry: Entry) -> Entry {
    Entry { receipt: None, ..entry }
}
