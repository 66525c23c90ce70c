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
use crate::waiting::BATCH;

/// The largest snapshot stays below the 4 MiB that gRPC clients accept.
const PUBLIC_ROOMS: u32 = 2000;
/// Everything is read again this often, in case word of a change is lost.
const POLL: Duration = Duration::from_secs(5);
const MAX_ARRIVALS: usize = 10_000;
/// A watcher that is more batches of changes behind than this must start again.
const BACKLOG: usize = 1024;

struct Card {
    room: Room,
    message: pb::Room,
}

enum Change {
    Shown(Arc<Card>),
    Removed(Arc<Card>),
}

#[derive(Clone, Copy)]
struct Interest {
    player: PlayerId,
    game: Option<&'static str>,
}

impl Interest {
    fn covers(self, Card { room, .. }: &Card) -> bool {
        match room.access {
            Access::Public => self.game.is_none_or(|game| game == room.terms.game.id),
            _ => room.parties().any(|party| party == self.player),
        }
    }
}

struct Watch {
    interest: Interest,
    changes: broadcast::Receiver<Arc<[Change]>>,
    /// The player counts as watching while a stream holds this.
    _presence: Arc<()>,
}

impl Watch {
    async fn next(&mut self) -> Result<pb::WatchLobbyResponse, ApiError> {
        let (heartbeat, mut message) = (Instant::now() + STREAM_HEARTBEAT, pb::WatchLobbyResponse::default());
        while message.rooms.is_empty() && message.removed_room_ids.is_empty() {
            let Ok(changes) = tokio::time::timeout_at(heartbeat, self.changes.recv()).await else { break };
            let behind = |_| ApiError::new(Reason::TryAgain, "this stream has fallen behind: watch the lobby again");
            for change in changes.map_err(behind)?.iter() {
                match change {
                    Change::Shown(card) if self.interest.covers(card) => message.rooms.push(card.message.clone()),
                    Change::Removed(card) if self.interest.covers(card) => {
                        message.removed_room_ids.push(card.message.id.clone());
                    }
                    _ => {}
                }
            }
        }
        Ok(message)
    }
}

type Arrival = (Interest, oneshot::Sender<(Vec<Arc<Card>>, Watch)>);

pub(super) struct Lobby(mpsc::Sender<Arrival>);

impl Lobby {
    pub(super) async fn start(context: &Context) -> Self {
        let (door, arrivals) = mpsc::channel(MAX_ARRIVALS);
        let board = Board {
            context: context.clone(),
            cards: BTreeMap::new(),
            watchers: HashMap::new(),
            changes: broadcast::Sender::new(BACKLOG),
        };
        context.lifecycle.spawn("lobby", board.run(arrivals, context.subscribe(topics::ROOMS).await));
        Self(door)
    }

    pub(super) async fn watch(
        &self,
        player: PlayerId,
        game: Option<&'static str>,
    ) -> Result<impl Stream<Item = Result<pb::WatchLobbyResponse, ApiError>> + use<>, ApiError> {
        let (reply, welcome) = oneshot::channel();
        let crowded = |_| ApiError::new(Reason::Overloaded, "too many are entering the lobby");
        self.0.try_send((Interest { player, game }, reply)).map_err(crowded)?;
        let (cards, watch) = welcome.await.map_err(|_| ApiError::try_again("the lobby cannot be read"))?;
        let rooms = cards.iter().map(|card| card.message.clone()).collect();
        let snapshot = pb::WatchLobbyResponse { snapshot: true, rooms, removed_room_ids: Vec::new() };
        let changes = futures::stream::unfold(watch, |mut watch| async { Some((watch.next().await, watch)) });
        Ok(futures::stream::iter([Ok(snapshot)]).chain(changes))
    }
}

/// Its reads follow one another, so none brings back an older state.
struct Board {
    context: Context,
    /// Open public rooms, and the watchers' open challenges.
    cards: BTreeMap<RoomId, Arc<Card>>,
    watchers: HashMap<PlayerId, Weak<()>>,
    changes: broadcast::Sender<Arc<[Change]>>,
}

impl Board {
    async fn run(mut self, mut door: mpsc::Receiver<Arrival>, mut hints: Subscription<Ids>) {
        let mut polls = tokio::time::interval(POLL);
        polls.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let mut arrivals = Vec::new();
            let result = tokio::select! {
                1.. = door.recv_many(&mut arrivals, BATCH as usize) => self.admit(arrivals).await,
                hint = hints.next() => {
                    let (mut next, mut ids) = (Some(hint), Vec::new());
                    while let Some(hint) = next {
                        // The poll covers a gap.
                        hint.read(|changed| decode_ids(&changed).map(|changed| ids.extend(changed)));
                        next = (ids.len() < BATCH as usize).then(|| hints.next().now_or_never()).flatten();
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

    async fn admit(&mut self, arrivals: Vec<Arrival>) -> Result<(), StoreError> {
        let players: Vec<_> = arrivals.iter().map(|(interest, _)| interest.player).collect();
        let rooms = self.read(self.watchers.is_empty(), &players).await?;
        // These may be left from an earlier watch, and have gone unheeded since.
        let theirs = self.cards.values().filter(|card| card.room.parties().any(|party| players.contains(&party)));
        self.replace(theirs.map(|card| card.room.id).collect(), rooms).await?;
        for (interest, reply) in arrivals {
            let known = self.watchers.entry(interest.player).or_default();
            let presence = known.upgrade().unwrap_or_default();
            *known = Arc::downgrade(&presence);
            let mut shown = 0;
            let fits = |card: &&Arc<Card>| {
                shown += u32::from(card.room.access == Access::Public);
                shown <= PUBLIC_ROOMS || card.room.access != Access::Public
            };
            let cards = self.cards.values().rev().filter(|card| interest.covers(card)).filter(fits).cloned().collect();
            // The caller may have hung up.
            reply.send((cards, Watch { interest, changes: self.changes.subscribe(), _presence: presence })).ok();
        }
        Ok(())
    }

    async fn update(&mut self, ids: &[Uuid]) -> Result<(), StoreError> {
        if self.watchers.is_empty() || ids.is_empty() {
            return Ok(());
        }
        let ids = room_ids(ids);
        let mut rooms = encode::readable(self.context.store.rooms.among(&ids).await?);
        let is_watched = |room: &Room| room.parties().any(|party| self.watchers.contains_key(&party));
        rooms.retain(|room| room.state == RoomState::Open && (room.access == Access::Public || is_watched(room)));
        self.replace(ids.into_iter().collect(), rooms).await
    }

    async fn poll(&mut self) -> Result<(), StoreError> {
        self.watchers.retain(|_, presence| presence.strong_count() > 0);
        let players: Vec<_> = self.watchers.keys().copied().collect();
        let rooms = self.read(!players.is_empty(), &players).await?;
        self.replace(self.cards.keys().copied().collect(), rooms).await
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

    /// Shows `rooms`, takes down those of `old` that are not among them, and tells the watchers what differs.
    async fn replace(&mut self, mut old: HashSet<RoomId>, rooms: Vec<Room>) -> Result<(), StoreError> {
        let mut changes = Vec::new();
        for (room, message) in encode::many(&*self.context.players, rooms).await? {
            old.remove(&room.id);
            if self.cards.get(&room.id).is_none_or(|card| card.message != message) {
                let card = Arc::new(Card { room, message });
                self.cards.insert(card.room.id, Arc::clone(&card));
                changes.push(Change::Shown(card));
            }
        }
        changes.extend(old.iter().filter_map(|id| self.cards.remove(id)).map(Change::Removed));
        if !changes.is_empty() {
            // It fails only if nobody is watching.
            self.changes.send(changes.into()).ok();
        }
        Ok(())
    }
}
