//! One client's stream of one game.

use std::sync::Arc;

use futures::Stream;
use qipan_games::Viewer;
use qipan_log::{GatewayId, SHORT_LOG};
use qipan_platform::isolate_faults;
use qipan_server::metrics;
use qipan_table::{Audience, Entry, PlayerId, Seq, Table, Timestamp};
use qipan_wire::pb::watch_game_response::Kind;
use qipan_wire::update::UpdateBuilder;
use qipan_wire::{ApiError, pb};
use tokio::sync::mpsc;

use crate::fanout::Item;
use crate::hub::GameHandle;
use crate::presence::PresenceGuard;
use crate::store::Route;

/// The last entry that a client holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    pub(crate) seq: Seq,
    pub(crate) at: Option<Timestamp>,
}

impl Cursor {
    fn is_at(self, table: &Table) -> bool {
        self.seq == table.head().seq && self.at.is_none_or(|at| at == table.head().at)
    }
}

/// What a client is sent before the live updates: a snapshot, or the updates that it missed.
type Backfill = Box<dyn Iterator<Item = Result<Kind, ApiError>> + Send>;

struct Watch {
    handle: GameHandle,
    player: PlayerId,
    audience: Audience,
    backfill: Option<Backfill>,
    /// `None` if the table is closed.
    live: Option<mpsc::Receiver<Item>>,
    _presence: Option<PresenceGuard>,
}

pub(crate) async fn open(
    handle: GameHandle,
    player: PlayerId,
    viewer: Option<Viewer>,
    cursor: Cursor,
    gateway: Option<GatewayId>,
) -> Result<impl Stream<Item = Result<pb::WatchGameResponse, ApiError>>, ApiError> {
    let table = handle.current(player).await?;
    let audience = table.audience(player, viewer)?;
    // Untimed games are tracked too, since a rematch offer lasts only while its owner is connected.
    let is_tracked = !table.charter().is_one_device() && !table.is_closed(handle.hub.platform.clock.now());
    let seats = Some(audience.seats()).filter(|seats| is_tracked && !seats.is_empty());
    let presence = seats.map(|seats| handle.hub.presence.mark_present(handle.id(), Route { gateway, seats }));
    handle.hub.cutoffs.seen(handle.id(), table.charter().seats_of(player), gateway);
    metrics().add_watchers(1);
    let mut watch = Watch { handle, player, audience, backfill: None, live: None, _presence: presence };
    isolate_faults(watch.handle.id(), watch.attach(cursor)).await?;
    Ok(futures::stream::try_unfold(Box::new(watch), |mut watch| async move {
        Ok(watch.next().await?.map(|kind| (pb::WatchGameResponse { kind: Some(kind) }, watch)))
    }))
}

impl Drop for Watch {
    fn drop(&mut self) {
        metrics().add_watchers(-1);
    }
}

impl Watch {
    async fn next(&mut self) -> Result<Option<Kind>, ApiError> {
        loop {
            if let Some(backfill) = &mut self.backfill
                && let Some(kind) = isolate_faults(self.handle.id(), async { backfill.next().transpose() }).await?
            {
                return Ok(Some(kind));
            }
            self.backfill = None;
            let Some(live) = &mut self.live else { return Ok(None) };
            match live.recv().await {
                Some(Item::Message(kind)) => return Ok(Some(Arc::unwrap_or_clone(kind))),
                Some(Item::Closed) => return Ok(None),
                // Boxed, to keep this large future out of every idle stream's state.
                None => Box::pin(self.resubscribe()).await?,
            }
        }
    }

    async fn resubscribe(&mut self) -> Result<(), ApiError> {
        self.handle.current(self.player).await?;
        isolate_faults(self.handle.id(), self.attach(Cursor::default())).await
    }

    /// Subscribes to live updates first and then works out what the client missed, so that nothing falls in between.
    async fn attach(&mut self, cursor: Cursor) -> Result<(), ApiError> {
        let attached = self.handle.game().attach(self.audience);
        let (table, live) = attached.ok_or_else(|| ApiError::try_again("a game was reset while a watch opened"))?;
        self.live = (!table.is_closed(self.handle.hub.platform.clock.now())).then_some(live);
        if !cursor.is_at(&table) {
            self.backfill = Some(match self.missed(cursor, &table).await? {
                Some(updates) => updates,
                None => {
                    let snapshot = self.handle.snapshot(table, self.audience, self.player).await?;
                    Box::new(std::iter::once(Ok(Kind::Snapshot(snapshot))))
                }
            });
        }
        Ok(())
    }

    /// The updates from `cursor` to `joined`, made one at a time as they are sent; `None` if the cursor is not in
    /// the log, or a snapshot is less work.
    async fn missed(&mut self, cursor: Cursor, joined: &Table) -> Result<Option<Backfill>, ApiError> {
        let (joined, audience) = (joined.head(), self.audience);
        if cursor.seq == Seq::NONE || !(1..SHORT_LOG).contains(&joined.seq.0.saturating_sub(cursor.seq.0)) {
            return Ok(None);
        }
        let log_changed = || ApiError::try_again("a game's log changed while a watch opened");
        let replay = move |mut entries: Vec<Entry>| {
            entries.truncate(joined.seq.0 as usize);
            if entries.last().map(|entry| entry.head) != Some(joined) {
                return Err(log_changed());
            }
            // Only the missed entries stay in memory, since the client may be slow to read them.
            let missed = entries.split_off(cursor.seq.0 as usize);
            Ok((Table::replay(&entries)?, missed))
        };
        let replays = &self.handle.hub.platform.replays;
        let replayed = replays.with_log(self.handle.id(), Some(self.player), replay).await?;
        let (mut table, missed) = replayed.ok_or_else(log_changed)?;
        if !cursor.is_at(&table) {
            return Ok(None);
        }
        let mut follower = UpdateBuilder::new(&table, audience);
        Ok(Some(Box::new(missed.into_iter().map(move |entry| {
            table.apply(&entry)?;
            Ok(Kind::Update(follower.follow(&table, &entry)?))
        }))))
    }
}
