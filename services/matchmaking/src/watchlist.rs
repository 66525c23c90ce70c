//! Streams changes to rooms and tickets, and keeps them from expiring while their players watch.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::Stream;
use parking_lot::Mutex;
use qipan_bus::Topic;
use qipan_games::Millis;
use qipan_log::StoreError;
use qipan_server::STREAM_HEARTBEAT;
use qipan_table::{PlayerId, Timestamp};
use qipan_wire::ApiError;
use qipan_wire::bus::{decode_ids, encode_ids};
use qipan_wire::internal::Ids;
use tokio::sync::{Notify, watch};
use uuid::Uuid;

use crate::Context;
use crate::store::MatchmakingStore;

const MIN_TTL: Millis = Millis::seconds(2);
const MAX_KEEP_ALIVE_INTERVAL: Millis = Millis::minutes(1);
const KEEP_ALIVE_CHECK: Duration = Duration::from_millis(500);
/// Everything watched is also read this often, in case a notification is lost while a new game's clock runs.
const POLL: Duration = Duration::from_secs(2);
/// How long an ended room or ticket is kept, so that a retry is recognised and a returning player sees the outcome.
const RETENTION: Millis = Millis::minutes(60);
const PURGE_INTERVAL: Duration = Duration::from_secs(60);
/// The most ids in one statement or message.
pub(crate) const BATCH: u32 = 1000;

type Stored<T> = Result<T, StoreError>;

pub(crate) trait Watchable: Clone + Send + Sync + 'static {
    /// Where changes are announced.
    const TOPIC: Topic<Ids>;

    fn id(&self) -> Uuid;
    /// Grows with each change.
    fn version(&self) -> i32;
    fn is_waiting(&self) -> bool;
    /// Whether it is kept alive while this player watches it.
    fn is_kept_alive_by(&self, player: PlayerId) -> bool;
    fn ttl(&self) -> Millis;
    fn kept_alive_at(&self) -> Timestamp;

    fn read(store: &MatchmakingStore, ids: &[Uuid]) -> impl Future<Output = Stored<Vec<Self>>> + Send;
    fn keep_alive(store: &MatchmakingStore, ids: &[Uuid], now: Timestamp) -> impl Future<Output = Stored<()>> + Send;
    /// Deletes up to [`BATCH`] that ended before `cutoff`, and returns how many.
    fn purge(store: &MatchmakingStore, cutoff: Timestamp) -> impl Future<Output = Stored<u64>> + Send;
}

/// The TTL that a request's `life_ms` asks for.
pub(crate) fn ttl(asked_ms: u32, default: Millis, max: Millis) -> Result<Millis, ApiError> {
    match Millis(asked_ms.into()) {
        Millis::ZERO => Ok(default),
        asked if (MIN_TTL..=max).contains(&asked) => Ok(asked),
        _ => Err(ApiError::field("life_ms", format_args!("must be from {} to {}", MIN_TTL.0, max.0))),
    }
}

/// Tells the watchers on every replica. Call it once the change is committed.
pub(crate) async fn notify_watchers<T: Watchable>(context: &Context, ids: impl IntoIterator<Item = Uuid>) {
    let ids = encode_ids(ids);
    if !ids.ids.is_empty() {
        context.bus.notify(T::TOPIC, &ids).await;
    }
}

struct Entry<T> {
    latest: watch::Sender<T>,
    /// One for each stream. The stream holds the strong reference, so a closed stream's cannot be upgraded.
    watchers: Vec<Weak<PlayerId>>,
    kept_alive_at: Timestamp,
}

impl<T: Watchable> Entry<T> {
    fn needs_keep_alive(&self, now: Timestamp) -> bool {
        let latest = self.latest.borrow();
        let is_due = now.since(self.kept_alive_at) >= Millis(latest.ttl().0 / 3).min(MAX_KEEP_ALIVE_INTERVAL);
        let is_kept = || self.watchers.iter().filter_map(Weak::upgrade).any(|player| latest.is_kept_alive_by(*player));
        is_due && latest.is_waiting() && is_kept()
    }
}

/// The rooms or tickets that are watched on this replica. They are read and kept alive in batches, not for each
/// watcher.
pub(crate) struct Watchlist<T> {
    context: Context,
    entries: Mutex<HashMap<Uuid, Entry<T>>>,
    stale: Mutex<Vec<Uuid>>,
    refresh_now: Notify,
}

impl<T: Watchable> Watchlist<T> {
    pub(crate) async fn start(context: &Context) -> Arc<Self> {
        let (entries, stale, refresh_now) = Default::default();
        let list = Arc::new(Self { context: context.clone(), entries, stale, refresh_now });
        let (this, mut changes) = (Arc::clone(&list), context.subscribe(T::TOPIC).await);
        context.lifecycle.spawn("watched changes", async move {
            loop {
                // Lost notifications are covered by the poll.
                changes.next().await.read(|ids| decode_ids(&ids).map(|ids| this.mark_stale(ids)));
            }
        });
        let this = Arc::clone(&list);
        context.lifecycle.spawn("watched reads", async move {
            loop {
                this.refresh_now.notified().await;
                let stale = std::mem::take(&mut *this.stale.lock());
                if let Err(error) = this.refresh(&stale).await {
                    tracing::debug!(%error, "changes are left for the next poll");
                }
            }
        });
        let this = Arc::clone(&list);
        context.lifecycle.every("watched poll", POLL, move || Arc::clone(&this).poll());
        let this = Arc::clone(&list);
        context.lifecycle.every("keep-alive", KEEP_ALIVE_CHECK, move || Arc::clone(&this).keep_alive());
        let this = Arc::clone(&list);
        context.lifecycle.every("purge", PURGE_INTERVAL, move || Arc::clone(&this).purge());
        list
    }

    /// `first`, and then each change or heartbeat, until it is no longer waiting.
    pub(crate) fn watch(&self, player: PlayerId, first: T) -> impl Stream<Item = Result<T, ApiError>> + use<T> {
        let watcher = Arc::new(player);
        let latest = {
            let mut entries = self.entries.lock();
            let entry = entries.entry(first.id()).or_insert_with(|| Entry {
                latest: watch::Sender::new(first.clone()),
                watchers: Vec::new(),
                kept_alive_at: first.kept_alive_at(),
            });
            entry.watchers.push(Arc::downgrade(&watcher));
            entry.latest.subscribe()
        };
        // It may have changed between its reading and now.
        self.mark_stale(vec![first.id()]);
        futures::stream::try_unfold(
            (first, false, latest, watcher),
            |(mut item, is_sent, mut latest, watcher)| async move {
                if is_sent {
                    if !item.is_waiting() {
                        return Ok(None);
                    }
                    let change = latest.wait_for(|latest| latest.version() > item.version());
                    if let Ok(changed) = tokio::time::timeout(STREAM_HEARTBEAT, change).await {
                        item = changed.map_err(|_| ApiError::try_again("something watched is gone"))?.clone();
                    }
                }
                Ok(Some((item.clone(), (item, true, latest, watcher))))
            },
        )
    }

    fn mark_stale(&self, mut ids: Vec<Uuid>) {
        let entries = self.entries.lock();
        ids.retain(|id| entries.contains_key(id));
        if !ids.is_empty() {
            self.stale.lock().extend(ids);
            self.refresh_now.notify_one();
        }
    }

    async fn refresh(&self, ids: &[Uuid]) -> Stored<()> {
        for ids in ids.chunks(BATCH as usize) {
            let found = T::read(&self.context.store, ids).await?;
            let mut found: HashMap<_, _> = found.into_iter().map(|item| (item.id(), Some(item))).collect();
            let mut entries = self.entries.lock();
            for id in ids {
                let Some(item) = found.get_mut(id) else {
                    entries.remove(id);
                    continue;
                };
                if let (Some(item), Some(entry)) = (item.take(), entries.get(id))
                    && item.version() > entry.latest.borrow().version()
                {
                    entry.latest.send_replace(item);
                }
            }
        }
        Ok(())
    }

    async fn poll(self: Arc<Self>) -> Stored<()> {
        let ids: Vec<_> = self.entries.lock().keys().copied().collect();
        self.refresh(&ids).await
    }

    async fn keep_alive(self: Arc<Self>) -> Stored<()> {
        let (now, mut due) = (self.context.clock.now(), Vec::new());
        self.entries.lock().retain(|id, entry| {
            entry.watchers.retain(|watcher| watcher.strong_count() > 0);
            due.extend(entry.needs_keep_alive(now).then_some(*id));
            !entry.watchers.is_empty()
        });
        for ids in due.chunks(BATCH as usize) {
            T::keep_alive(&self.context.store, ids, now).await?;
            let mut entries = self.entries.lock();
            for id in ids {
                entries.entry(*id).and_modify(|entry| entry.kept_alive_at = now);
            }
        }
        Ok(())
    }

    async fn purge(self: Arc<Self>) -> Stored<()> {
        let cutoff = self.context.clock.now() - RETENTION;
        while T::purge(&self.context.store, cutoff).await? == u64::from(BATCH) {}
        Ok(())
    }
}
