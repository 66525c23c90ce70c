//! Tells those who wait in a room when it changes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::Stream;
use parking_lot::Mutex;
use qipan_bus::topics;
use qipan_runtime::{Platform, STREAM_HEARTBEAT};
use qipan_store::{Room, RoomId};
use qipan_wire::ApiError;
use qipan_wire::bus::decode_ids;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::rooms::Rooms;

/// A room is also read this often, in case word of a change is lost: the game's clock may be running.
const POLL: Duration = Duration::from_secs(2);

/// A bell for each watched room.
#[derive(Clone, Default)]
pub(crate) struct Bells(Arc<Mutex<HashMap<RoomId, watch::Sender<()>>>>);

impl Bells {
    pub(crate) async fn start(platform: &Platform) -> Self {
        let (bells, mut changes) = (Self::default(), platform.subscribe(topics::ROOMS).await);
        let this = bells.clone();
        platform.lifecycle.spawn("room changes", async move {
            let mut pruning = tokio::time::interval(STREAM_HEARTBEAT);
            loop {
                tokio::select! {
                    // The poll covers a gap.
                    rooms = changes.next() => drop(rooms.read(|rooms| decode_ids(&rooms).map(|ids| this.ring(&ids)))),
                    _ = pruning.tick() => this.0.lock().retain(|_, bell| !bell.is_closed()),
                }
            }
        });
        bells
    }

    fn ring(&self, rooms: &[uuid::Uuid]) {
        let bells = self.0.lock();
        rooms.iter().filter_map(|id| bells.get(&RoomId(*id))).for_each(|bell| bell.send_replace(()));
    }

    /// The room now and at each change or heartbeat, until it has started its game.
    pub(crate) fn watch(&self, rooms: Rooms, id: RoomId) -> impl Stream<Item = Result<Room, ApiError>> + use<> {
        let bell = self.0.lock().entry(id).or_default().subscribe();
        futures::stream::try_unfold(
            (rooms, bell, None),
            move |(rooms, mut bell, sent): (_, _, Option<Room>)| async move {
                if sent.as_ref().is_some_and(|room| room.game.is_some()) {
                    return Ok(None);
                }
                let heartbeat = Instant::now() + STREAM_HEARTBEAT;
                loop {
                    if sent.is_some() {
                        tokio::select! {
                            Ok(()) = bell.changed() => {}
                            () = tokio::time::sleep(POLL) => {}
                        }
                    }
                    let room = rooms.get(id).await?;
                    if sent.as_ref() != Some(&room) || Instant::now() >= heartbeat {
                        return Ok(Some((room.clone(), (rooms, bell, Some(room)))));
                    }
                }
            },
        )
    }
}
