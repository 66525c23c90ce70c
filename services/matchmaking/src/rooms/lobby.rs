//! The live lobby. One task keeps this replica's copy of it, and only while someone watches.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::{FutureExt, Stream, StreamExt};
use qipan_bus::{Subscription, topics};
use qipan_log::StoreError;
use qipan_server::STREAM_HEARTBEAT;
use qipan_table::PlayerId;
use qipan_wire::bus::decode_ids;
use qipan_wire::internal::Ids;
use qipan_wire::{ApiError, Reason, pb};
use tokio::sync::{broadcast, mpsc, oneshot};
use tokio::time::{Instant, MissedTickBehavior};
use uuid::Uuid;

use super::{encode, room_ids};
use crate::Context;
use crate::store::{Access, Room, RoomId, RoomState};
use crate::watchlist::BATCH;

/// The largest snapshot stays below the 4 MiB that gRPC clients accept.
const PUBLIC_ROOMS: u32 = 2000;
/// Everything is read again this often, in case a notification is lost.
const POLL: Duration = Duration::from_secs(5);
const MAX_WAITING_REQUESTS: usize = 10_000;
/// A watcher that is more batches of changes behind than this must start again.
const BACKLOG: usize = 1024;

struct LobbyEntry {
    room: Room,
    message: pb::Room,
}

enum Change {
    Updated(Arc<LobbyEntry>),
    Removed(Arc<LobbyEntry>),
}

#[derive(Clone, Copy)]
struct LobbyFilter {
    player: PlayerId,
    game: Option<&'static str>,
}

impl LobbyFilter {
    fn matches(self, LobbyEntry { room, .. }: &LobbyEntry) -> bool {
        match room.access {
            Access::Public => self.game.is_none_or(|game| game == room.terms.game.id),
            _ => room.challenge_players().any(|party| party == self.player),
        }
    }
}

struct Watch {
    filter: LobbyFilter,
    changes: broadcast::Receiver<Arc<[Change]>>,
    /// The player counts as watching while a stream holds this.
    _registration: Arc<()>,
}

impl Watch {
    async fn next(&mut self) -> Result<pb::WatchLobbyResponse, ApiError> {
        let (heartbeat, mut message) = (Instant::now() + STREAM_HEARTBEAT, pb::WatchLobbyResponse::default());
        while message.rooms.is_empty() && message.removed_room_ids.is_empty() {
            let Ok(changes) = tokio::time::timeout_at(heartbeat, self.changes.recv()).await else { break };
            let behind = |_| ApiError::new(Reason::TryAgain, "this stream has fallen behind: watch the lobby again");
            for change in changes.map_err(behind)?.iter() {
                match change {
                    Change::Updated(entry) if self.filter.matches(entry) => message.rooms.push(entry.message.clone()),
                    Change::Removed(entry) if self.filter.matches(entry) => {
                        message.removed_room_ids.push(entry.message.id.clone());
                    }
                    _ => {}
                }
            }
        }
        Ok(message)
    }
}

type WatchRequest = (LobbyFilter, oneshot::Sender<(Vec<Arc<LobbyEntry>>, Watch)>);

pub(crate) struct Lobby(mpsc::Sender<WatchRequest>);

impl Lobby {
    pub(crate) async fn start(context: &Context) -> Self {
        let (queue, requests) = mpsc::channel(MAX_WAITING_REQUESTS);
        let task = LobbyTask {
            context: context.clone(),
            entries: BTreeMap::new(),
            watchers: HashMap::new(),
            changes: broadcast::Sender::new(BACKLOG),
        };
        context.lifecycle.spawn("lobby", task.run(requests, context.subscribe(topics::ROOMS).await));
        Self(queue)
    }

    pub(crate) async fn watch(
        &self,
        player: PlayerId,
        game: Option<&'static str>,
    ) -> Result<impl Stream<Item = Result<pb::WatchLobbyResponse, ApiError>> + use<>, ApiError> {
        let (reply, response) = oneshot::channel();
        let overloaded = |_| ApiError::new(Reason::Overloaded, "too many are entering the lobby");
        self.0.try_send((LobbyFilter { player, game }, reply)).map_err(overloaded)?;
        let (entries, watch) = response.await.map_err(|_| ApiError::try_again("the lobby cannot be read"))?;
        let rooms = entries.iter().map(|entry| entry.message.clone()).collect();
        let snapshot = pb::WatchLobbyResponse { snapshot: true, rooms, removed_room_ids: Vec::new() };
        let changes = futures::stream::unfold(watch, |mut watch| async { Some((watch.next().await, watch)) });
        Ok(futures::stream::iter([Ok(snapshot)]).chain(changes))
    }
}

/// Owns the lobby's state. It runs one query at a time, so an older result never overwrites a newer one.
struct LobbyTask {
    context: Context,
    /// Open public rooms, and the watchers' open challenges.
    entries: BTreeMap<RoomId, Arc<LobbyEntry>>,
    watchers: HashMap<PlayerId, Weak<()>>,
    changes: broadcast::Sender<Arc<[Change]>>,
}

impl LobbyTask {
    async fn run(mut self, mut queue: mpsc::Receiver<WatchRequest>, mut notifications: Subscription<Ids>) {
        let mut polls = tokio::time::interval(POLL);
        polls.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let mut requests = Vec::new();
            let result = tokio::select! {
                1.. = queue.recv_many(&mut requests, BATCH as usize) => self.add_watchers(requests).await,
                notification = notifications.next() => {
                    let (mut next, mut ids) = (Some(notification), Vec::new());
                    while let Some(notification) = next {
                        // Lost notifications are covered by the poll.
                        notification.read(|changed| decode_ids(&changed).map(|changed| ids.extend(changed)));
                        next = (ids.len() < BATCH as usize).then(|| notifications.next().now_or_never()).flatten();
                    }
                    self.update(&ids).await
                }
                _ = polls.tick() => self.poll().await,
            };
            if let Err(error) = result {
                tracing::warn!(%error, "the lobby cannot be read");
            }
        }
    }

    async fn add_watchers(&mut self, requests: Vec<WatchRequest>) -> Result<(), StoreError> {
        let players: Vec<_> = requests.iter().map(|(filter, _)| filter.player).collect();
        let rooms = self.read(self.watchers.is_empty(), &players).await?;
        // Replaces these players' cached challenges too, which were not kept up to date while they were not watching.
        let theirs =
            self.entries.values().filter(|entry| entry.room.challenge_players().any(|party| players.contains(&party)));
        self.replace(theirs.map(|entry| entry.room.id).collect(), rooms).await?;
        for (filter, reply) in requests {
            let known = self.watchers.entry(filter.player).or_default();
            let registration = known.upgrade().unwrap_or_default();
            *known = Arc::downgrade(&registration);
            let mut shown = 0;
            let fits = |entry: &&Arc<LobbyEntry>| {
                shown += u32::from(entry.room.access == Access::Public);
                shown <= PUBLIC_ROOMS || entry.room.access != Access::Public
            };
            let entries =
                self.entries.values().rev().filter(|entry| filter.matches(entry)).filter(fits).cloned().collect();
            // The caller may have hung up.
            reply
                .send((entries, Watch { filter, changes: self.changes.subscribe(), _registration: registration }))
                .ok();
        }
        Ok(())
    }

    async fn update(&mut self, ids: &[Uuid]) -> Result<(), StoreError> {
        if self.watchers.is_empty() || ids.is_empty() {
            return Ok(());
        }
        let ids = room_ids(ids);
        let mut rooms = encode::readable(self.context.store.rooms.get_many(&ids).await?);
        let is_watched = |room: &Room| room.challenge_players().any(|party| self.watchers.contains_key(&party));
        rooms.retain(|room| room.state == RoomState::Open && (room.access == Access::Public || is_watched(room)));
        self.replace(ids.into_iter().collect(), rooms).await
    }

    async fn poll(&mut self) -> Result<(), StoreError> {
        self.watchers.retain(|_, registration| registration.strong_count() > 0);
        let players: Vec<_> = self.watchers.keys().copied().collect();
        let rooms = self.read(!players.is_empty(), &players).await?;
        self.replace(self.entries.keys().copied().collect(), rooms).await
    }

    /// The public rooms if they are wanted, and these players' challenges.
    async fn read(&self, wants_public: bool, players: &[PlayerId]) -> Result<Vec<Room>, StoreError> {
        let (store, mut rooms) = (&self.context.store.rooms, Vec::new());
        if wants_public {
            rooms = store.public(None, Uuid::max(), PUBLIC_ROOMS).await?;
        }
        for players in players.chunks(BATCH as usize) {
            rooms.extend(store.challenges(players).await?);
        }
        Ok(encode::readable(rooms))
    }

    /// Adds or updates `rooms`, removes those of `old` that are not among them, and sends watchers the changes.
    async fn replace(&mut self, mut old: HashSet<RoomId>, rooms: Vec<Room>) -> Result<(), StoreError> {
        let mut changes = Vec::new();
        for (room, message) in encode::many(&*self.context.players, rooms).await? {
            old.remove(&room.id);
            if self.entries.get(&room.id).is_none_or(|entry| entry.message != message) {
                let entry = Arc::new(LobbyEntry { room, message });
                self.entries.insert(entry.room.id, Arc::clone(&entry));
                changes.push(Change::Updated(entry));
            }
        }
        changes.extend(old.iter().filter_map(|id| self.entries.remove(id)).map(Change::Removed));
        if !changes.is_empty() {
            // It fails only if nobody is watching.
            self.changes.send(changes.into()).ok();
        }
        Ok(())
    }
}
