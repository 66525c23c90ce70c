//! RoomService.

use std::collections::HashMap;

use futures::TryStreamExt;
use qipan_games::Seat;
use qipan_runtime::{Platform, Reply, ReplyStream};
use qipan_store::{Room, Store};
use qipan_wire::field::{self, Page};
use qipan_wire::pb::room_service_server::RoomService;
use qipan_wire::{ApiError, pb, terms};
use tonic::{Request, Response};

use crate::players;
use crate::room_watch::Bells;
use crate::rooms::{Rooms, Seating};

pub(crate) struct RoomApi {
    pub(crate) platform: Platform,
    pub(crate) rooms: Rooms,
    pub(crate) bells: Bells,
}

#[tonic::async_trait]
impl RoomService for RoomApi {
    type WatchRoomStream = ReplyStream<pb::WatchRoomResponse>;

    async fn create_room(&self, request: Request<pb::CreateRoomRequest>) -> Reply<pb::CreateRoomResponse> {
        let (caller, request) = (self.platform.caller(&request)?, request.into_inner());
        let terms = terms::decode(request.terms.as_ref().ok_or_else(|| ApiError::field("terms", "is required"))?)?;
        let seating = match (request.one_device, request.seat) {
            (true, None) => Seating::All,
            (true, Some(_)) => return Err(ApiError::field("seat", "does not go with one_device").into()),
            (false, seat) => Seating::One(seat.map_or(Ok(Seat::FIRST), field::seat)?),
        };
        let room = self.rooms.create(caller.player, terms, seating, field::request_id(&request.request_id)?).await?;
        Ok(Response::new(pb::CreateRoomResponse { room: encode(&self.platform.store, &[room]).await?.pop() }))
    }

    async fn get_room(&self, request: Request<pb::GetRoomRequest>) -> Reply<pb::GetRoomResponse> {
        self.platform.caller(&request)?;
        let room = self.rooms.get(field::id("room_id", &request.get_ref().room_id)?).await?;
        Ok(Response::new(pb::GetRoomResponse { room: encode(&self.platform.store, &[room]).await?.pop() }))
    }

    async fn list_rooms(&self, request: Request<pb::ListRoomsRequest>) -> Reply<pb::ListRoomsResponse> {
        self.platform.caller(&request)?;
        let (store, request) = (&self.platform.store, request.into_inner());
        let (game, page) = (field::game_filter(&request.game)?, Page::parse(request.page_size, &request.page_token)?);
        let mut rooms = store.rooms().open(game.map(|game| game.id), page.before, page.limit()).await?;
        let next_page_token = page.cut(&mut rooms, |room| room.id.0);
        Ok(Response::new(pb::ListRoomsResponse { rooms: encode(store, &rooms).await?, next_page_token }))
    }

    async fn join_room(&self, request: Request<pb::JoinRoomRequest>) -> Reply<pb::JoinRoomResponse> {
        let (caller, request) = (self.platform.caller(&request)?, request.into_inner());
        let (id, seat) = (field::id("room_id", &request.room_id)?, request.seat.map(field::seat).transpose()?);
        let room = self.rooms.join(id, caller.player, seat).await?;
        Ok(Response::new(pb::JoinRoomResponse { room: encode(&self.platform.store, &[room]).await?.pop() }))
    }

    async fn leave_room(&self, request: Request<pb::LeaveRoomRequest>) -> Reply<pb::LeaveRoomResponse> {
        let caller = self.platform.caller(&request)?;
        self.rooms.leave(field::id("room_id", &request.get_ref().room_id)?, caller.player).await?;
        Ok(Response::new(pb::LeaveRoomResponse {}))
    }

    async fn watch_room(&self, request: Request<pb::WatchRoomRequest>) -> Reply<Self::WatchRoomStream> {
        let (caller, store) = (self.platform.caller(&request)?, self.platform.store.clone());
        let rooms = self.bells.watch(self.rooms.clone(), field::id("room_id", &request.get_ref().room_id)?);
        let respond = move |room| {
            let store = store.clone();
            async move { Ok(pb::WatchRoomResponse { room: encode(&store, &[room]).await?.pop() }) }
        };
        self.platform.stream(caller, rooms.and_then(respond))
    }
}

/// Looks up the names of everyone seated, in one query.
async fn encode(store: &Store, rooms: &[Room]) -> Result<Vec<pb::Room>, ApiError> {
    let seated: Vec<_> = rooms.iter().flat_map(|room| room.seats.iter().flatten().copied()).collect();
    let known = store.players().get(&seated).await?;
    let known: HashMap<_, _> = known.into_iter().map(|player| (player.id, players::encode(player))).collect();
    let player = |id| {
        known.get(&id).cloned().unwrap_or_else(|| pb::Player { id: field::id_text(Some(id)), ..Default::default() })
    };
    let encode_room = |room: &Room| {
        let teams = room.terms.game.layout(&room.terms.options)?.teams;
        let seats =
            room.seats.iter().zip(teams).map(|(id, team)| pb::RoomSeat { player: id.map(player), team: team.into() });
        Ok(pb::Room {
            id: room.id.to_string(),
            terms: Some(terms::encode(&room.terms)),
            seats: seats.collect(),
            game_id: field::id_text(room.game),
            create_time_ms: room.created_at.0,
        })
    };
    rooms.iter().map(encode_room).collect()
}
