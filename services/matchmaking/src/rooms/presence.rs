//! Tracks which seated players are present in a room. A real-time game starts only with players who are.

use qipan_games::Millis;
use qipan_log::StoreError;
use qipan_server::STREAM_HEARTBEAT;
use qipan_table::{Bot, PlayerId};
use qipan_wire::{ApiError, Reason};
use uuid::Uuid;

use super::RoomManager;
use crate::Context;
use crate::store::{Room, RoomId, RoomState};

/// How long a player counts as there after a call about the room, or a message of their stream.
const PRESENT_FOR: Millis = Millis::seconds(STREAM_HEARTBEAT.as_secs() + 5);
/// After a stream ends, its player gets this long to open another.
const RECONNECTING: Millis = Millis::seconds(1);

impl RoomManager {
    /// Returns `false`, and stores nothing, if the room does not track this player's presence.
    pub(super) async fn mark_present(
        &self,
        room: &Room,
        player: PlayerId,
        stream: Option<Uuid>,
    ) -> Result<bool, StoreError> {
        let matters = room.state == RoomState::Open && room.terms.is_real_time() && room.seats_player(player);
        if matters {
            self.context
                .store
                .rooms
                .mark_present(room.id, player, stream, self.context.clock.now() + PRESENT_FOR)
                .await?;
        }
        Ok(matters)
    }

    /// For a room that `caller` has just filled: fails if its host is away, and frees the seat of anyone else who is.
    pub(super) async fn unseat_absent(&self, room: &mut Room, caller: PlayerId) -> Result<(), ApiError> {
        if !room.terms.is_real_time() {
            return Ok(());
        }
        let (present, now) = (self.context.store.rooms.present_until(room.id).await?, self.context.clock.now());
        let opened = room.created_at + PRESENT_FOR;
        let is_away = |player: PlayerId| {
            player != caller && Bot::of(player).is_none() && *present.get(&player).unwrap_or(&opened) < now
        };
        if room.seats_player(room.host) && is_away(room.host) {
            return Err(ApiError::new(
                Reason::HostAway,
                "the room's host is not there now: try again, or another room",
            ));
        }
        for seat in &mut room.seats {
            seat.take_if(|player| is_away(*player));
        }
        Ok(())
    }
}

/// Keeps a player present in a room while their stream is open, and briefly after it is dropped.
pub(crate) struct PresenceGuard {
    context: Context,
    player: PlayerId,
    stream: Uuid,
    marked: Option<RoomId>,
}

impl PresenceGuard {
    pub(crate) fn new(context: &Context, player: PlayerId) -> Self {
        Self { context: context.clone(), player, stream: context.clock.new_id(), marked: None }
    }

    pub(crate) async fn renew(&mut self, room: &Room) -> Result<(), StoreError> {
        let is_marked =
            RoomManager { context: self.context.clone() }.mark_present(room, self.player, Some(self.stream)).await?;
        self.marked = is_marked.then_some(room.id);
        Ok(())
    }
}

impl Drop for PresenceGuard {
    fn drop(&mut self) {
        // If this replica is shutting down, the player has not left.
        let Some(room) = self.marked.filter(|_| !self.context.lifecycle.is_draining()) else { return };
        let (rooms, player, stream) = (self.context.store.rooms.clone(), self.player, self.stream);
        let until = self.context.clock.now() + RECONNECTING;
        self.context.lifecycle.spawn("room departure", async move {
            let leave = async {
                rooms.mark_present(room, player, None, until).await?;
                rooms.clear_presence(room, player, stream).await
            };
            if let Err(error) = leave.await {
                tracing::debug!(%error, "a player's presence at a room is left to run out");
            }
        });
    }
}
