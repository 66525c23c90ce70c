//! Keeps each watched game at the head of its log: from the bus when it can, and from the store when it must.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use parking_lot::MutexGuard;
use qipan_bus::{Subscription, topics};
use qipan_runtime::{Platform, SHORT_ENTRY_BYTES, STREAM_HEARTBEAT, contain, metrics, trace};
use qipan_store::{Since, StoreError};
use qipan_table::{Audience, GameId, Head, PlayerId, Seq, Table, Timestamp};
use qipan_wire::bus::commit_summary;
use qipan_wire::internal::{Commit, Commits};
use qipan_wire::{ApiError, Reason, log, pb, view};
use tokio::sync::Notify;

use crate::game::{Game, without_receipt};
use crate::presence::PresenceBook;
use crate::slots::{Slot, Slots};
use crate::subscribers::Mailboxes;

/// A call waits up to this many pauses for a game that has been agreed to come into being.
const START_PAUSES: usize = 20;
const START_PAUSE: Duration = Duration::from_millis(250);
const SYNC_WAIT_LIMIT: Duration = Duration::from_secs(5);

pub(crate) struct Hub {
    pub(crate) platform: Platform,
    pub(crate) presence: Arc<PresenceBook>,
    pub(crate) mailboxes: Mailboxes,
    pub(crate) slots: Slots,
    /// Rung when news may have been missed.
    pub(crate) gap: Notify,
}

/// Keeps a game in the hub. Since the hub is subscribed before anything is loaded, no entry falls in between.
pub(crate) struct Held {
    pub(crate) hub: Arc<Hub>,
    slot: Arc<Slot>,
}

impl Hub {
    pub(crate) async fn start(platform: &Platform) -> Arc<Self> {
        let commits = platform.subscribe(topics::COMMITS).await;
        let hub = Arc::new(Self {
            platform: platform.clone(),
            presence: PresenceBook::start(platform),
            mailboxes: Mailboxes::default(),
            slots: Slots::new(),
            gap: Notify::new(),
        });
        metrics().add_watchers(0);
        platform.lifecycle.spawn("listener", Arc::clone(&hub).listen(commits));
        platform.lifecycle.spawn("stream heartbeats", Arc::clone(&hub).beat_for_ever());
        let this = Arc::clone(&hub);
        platform.lifecycle.every("mailboxes", STREAM_HEARTBEAT, move || {
            this.mailboxes.prune();
            std::future::ready(Ok::<_, Infallible>(()))
        });
        hub
    }

    pub(crate) fn hold(self: &Arc<Self>, id: GameId) -> Held {
        Held { hub: Arc::clone(self), slot: self.slots.hold(id) }
    }

    async fn listen(self: Arc<Self>, mut commits: Subscription<Commits>) {
        loop {
            if !commits.next().await.read(|news| self.hear_all(&news)) {
                self.mailboxes.reset();
                self.gap.notify_one();
            }
        }
    }

    fn hear_all(self: &Arc<Self>, news: &Commits) -> Result<(), ApiError> {
        news.commits.iter().try_for_each(|commit| self.hear(commit))?;
        // One sample stands for the whole message, whose entries were committed together.
        if let Some(commit) = news.commits.first() {
            metrics().consumer_lag("projection", self.platform.clock.now().since(commit_summary(commit)?.1.head.at));
        }
        Ok(())
    }

    fn hear(self: &Arc<Self>, commit: &Commit) -> Result<(), ApiError> {
        self.mailboxes.deliver(commit)?;
        let (id, summary) = commit_summary(commit)?;
        let Some(slot) = self.slots.get(id) else { return Ok(()) };
        let _span = trace::consumer("project", &commit.traceparent).entered();
        let mut game = slot.game.lock();
        let (held, news) = (game.head(), summary.head);
        if news.seq <= held.seq && news.at <= held.at {
            return Ok(());
        }
        let follows = news.seq == held.seq.next() && Timestamp(commit.previous_time_ms) == held.at;
        let is_short = (1..SHORT_ENTRY_BYTES).contains(&commit.entry.len());
        let entry = (follows && is_short).then(|| log::from_bytes(&commit.entry).ok()).flatten();
        // Whatever kept the entry from being folded, reading the log meets it again and reports it.
        if entry.is_none_or(|entry| game.absorb([entry]).is_err()) {
            if !slot.is_catch_up_due.swap(true, Ordering::SeqCst) {
                let (hub, slot) = (Arc::clone(self), Arc::clone(&slot));
                tokio::spawn(async move { hub.catch_up(&slot).await });
            }
        } else if news.seq == Seq::FIRST {
            slot.created.notify_waiters();
        }
        Ok(())
    }

    pub(crate) async fn catch_up(&self, slot: &Slot) {
        if let Err(error) = contain(slot.id, self.sync(slot, None)).await {
            tracing::warn!(game = %slot.id, %error, "a watched game is behind its log");
        }
    }

    /// Brings a game up to the head that its log had at some moment during this call.
    async fn sync(&self, slot: &Slot, asker: Option<PlayerId>) -> Result<(), ApiError> {
        let ticket = slot.syncs_asked.fetch_add(1, Ordering::SeqCst) + 1;
        let turn = tokio::time::timeout(SYNC_WAIT_LIMIT, slot.syncs_done.lock()).await;
        let was_due = slot.is_catch_up_due.swap(false, Ordering::SeqCst);
        let mut done = turn.map_err(|_| StoreError::TimedOut)?;
        if *done < ticket || was_due {
            let asked = slot.syncs_asked.load(Ordering::SeqCst);
            self.read_log(slot, asker).await.inspect_err(|error| {
                if matches!(error.reason, Reason::CorruptLog | Reason::NewerRelease) {
                    slot.game.lock().reset();
                }
            })?;
            *done = asked;
        }
        Ok(())
    }

    async fn read_log(&self, slot: &Slot, asker: Option<PlayerId>) -> Result<(), ApiError> {
        let replay = |entries: Vec<_>| {
            let entries: Vec<_> = entries.into_iter().map(without_receipt).collect();
            Ok((!entries.is_empty()).then(|| Table::replay(&entries)).transpose()?)
        };
        loop {
            let head = slot.game.lock().head();
            if head != Head::default() {
                if let Since::Entries(entries) = self.platform.replays.since(slot.id, head).await? {
                    return Ok(slot.game.lock().absorb(entries)?);
                }
                slot.game.lock().reset();
            }
            let table = self.platform.replays.with_log(slot.id, asker, replay).await?;
            if table.is_none_or(|table| slot.game.lock().begin_with(table)) {
                return Ok(());
            }
        }
    }

    /// Ticks that are missed are made up for, so that a busy replica's streams do not seem dead.
    async fn beat_for_ever(self: Arc<Self>) {
        let mut ticks = tokio::time::interval(STREAM_HEARTBEAT / Slots::SHELVES as u32);
        for shelf in (0..Slots::SHELVES).cycle() {
            ticks.tick().await;
            let now = self.platform.clock.now();
            self.slots.on_shelf(shelf).iter().for_each(|slot| slot.game.lock().beat(now));
        }
    }
}

impl Held {
    pub(crate) fn id(&self) -> GameId {
        self.slot.id
    }

    pub(crate) fn game(&self) -> MutexGuard<'_, Game> {
        self.slot.game.lock()
    }

    /// The table, with every entry that was committed before this call.
    pub(crate) async fn current(&self, asker: PlayerId) -> Result<Table, ApiError> {
        let mut pauses = 0;
        loop {
            let created = self.slot.created.notified();
            contain(self.id(), self.hub.sync(&self.slot, Some(asker))).await?;
            if let Some(table) = self.game().table() {
                return Ok(table.clone());
            }
            let absence = self.hub.platform.store.games().absence(self.id()).await;
            if absence.reason != Reason::GameStarting || pauses == START_PAUSES {
                return Err(absence);
            }
            tokio::select! {
                () = created => {}
                () = tokio::time::sleep(START_PAUSE) => {}
            }
            // It had no entry when this call began, so any table is recent enough.
            if let Some(table) = self.game().table() {
                return Ok(table.clone());
            }
            pauses += 1;
        }
    }

    /// It replays the game, for the history.
    pub(crate) async fn snapshot(
        &self,
        table: Table,
        audience: Audience,
        asker: PlayerId,
    ) -> Result<pb::GameView, ApiError> {
        let (id, plies) = (self.id(), table.plies());
        self.hub.platform.replays.run(plies, Some(asker), move || Ok(view::snapshot(id, &table, audience)?)).await
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.hub.slots.release(self.slot.id);
    }
}
