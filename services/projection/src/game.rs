//! One watched game: its table, and a feed for each audience. Nothing here blocks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use qipan_table::{Audience, CorruptLog, Entry, Head, Seq, Table, Timestamp};
use qipan_wire::pb;
use qipan_wire::pb::watch_game_response::Kind;
use qipan_wire::update::UpdateBuilder;
use tokio::sync::mpsc;

use crate::fanout::{Fanout, Item};

#[derive(Default)]
pub(crate) struct Game {
    table: Option<Table>,
    feeds: Vec<Feed>,
}

struct Feed {
    follower: UpdateBuilder,
    fanout: Fanout,
}

impl Game {
    pub(crate) fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    pub(crate) fn head(&self) -> Head {
        self.table.as_ref().map(Table::head).unwrap_or_default()
    }

    /// Adds a watcher. Returns the current table, and a channel of the updates that follow it.
    pub(crate) fn attach(&mut self, audience: Audience) -> Option<(Table, mpsc::Receiver<Item>)> {
        let table = self.table.clone()?;
        if !self.feeds.iter().any(|feed| feed.follower.audience() == audience) {
            self.feeds.push(Feed { follower: UpdateBuilder::new(&table, audience), fanout: Fanout::default() });
        }
        let feed = self.feeds.iter_mut().find(|feed| feed.follower.audience() == audience)?;
        Some((table, feed.fanout.subscribe()))
    }

    /// Forgets the table and drops every watcher, so that each starts again from the log.
    pub(crate) fn reset(&mut self) {
        *self = Self::default();
    }

    /// Returns `false` if the game has a table already, as when the bus was faster than reading the log.
    pub(crate) fn set_if_empty(&mut self, table: Table) -> bool {
        let is_new = self.table.is_none();
        self.table.get_or_insert(table);
        is_new
    }

    /// Applies the entries that follow the head, skips the others, and sends the updates to the watchers.
    /// A corrupt entry or a panic resets this game and no other.
    pub(crate) fn apply_all(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<(), CorruptLog> {
        let mut entries = entries.into_iter().map(without_receipt);
        let applied = catch_unwind(AssertUnwindSafe(|| entries.try_for_each(|entry| self.apply(&entry))));
        applied.unwrap_or(Err(CorruptLog("the rules panicked"))).inspect_err(|_| self.reset())
    }

    fn apply(&mut self, entry: &Entry) -> Result<(), CorruptLog> {
        match &mut self.table {
            None if entry.head.seq == Seq::FIRST => self.table = Some(Table::from_first_entry(entry)?),
            Some(table) if entry.head.seq == table.head().seq.next() => {
                table.apply(entry)?;
                let is_closed = table.is_closed(entry.head.at);
                for feed in &mut self.feeds {
                    let update = feed.follower.follow(table, entry)?;
                    feed.fanout.send(Item::Message(Arc::new(Kind::Update(update))));
                    if is_closed {
                        feed.fanout.send(Item::Closed);
                    }
                }
                self.feeds.retain(|feed| !feed.fanout.is_empty());
            }
            _ => {}
        }
        Ok(())
    }

    /// Sends a heartbeat, or ends the streams if the time for a rematch has passed.
    pub(crate) fn send_heartbeat(&mut self, now: Timestamp) {
        let item = match &self.table {
            Some(table) if table.is_closed(now) => Item::Closed,
            _ => Item::Message(Arc::new(Kind::Heartbeat(pb::Heartbeat { server_time_ms: now.0 }))),
        };
        self.feeds.iter_mut().for_each(|feed| feed.fanout.send(item.clone()));
    }
}

/// Receipts only serve the rules service, to answer retries. Here they would more than double the memory per action.
pub(crate) fn without_receipt(entry: Entry) -> Entry {
    Entry { receipt: None, ..entry }
}
