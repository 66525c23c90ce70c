//! Opening, joining and leaving rooms.

use std::time::Duration;

use qipan_bus::topics;
use qipan_games::{Millis, Seat};
use qipan_runtime::Platform;
use qipan_store::{Room, RoomId};
use qipan_table::{Charter, GameId, PlayerId, RequestId, Terms};
use qipan_wire::bus::encode_ids;
use qipan_wire::{ApiError, Reason};

use crate::matches;

const ROOM_LIFE: Millis = Millis::minutes(60);
const EXPIRY_CHECK: Duration = Duration::from_secs(60);
const MAX_OPEN_ROOMS: i64 = 20;
/// Each lost race means that someone else took or left a seat.
const MAX_ATTEMPTS: usize = 20;

pub(crate) enum Seating {
    One(Seat),
    All,
}

#[derive(Clone)]
pub(crate) struct Rooms(Platform);

impl Rooms {
    pub(crate) fn start(platform: &Platform) -> Self {
        let this = platform.clone();
        platform.lifecycle.every("room expiry", EXPIRY_CHECK, move || {
            let (rooms, cutoff) = (this.store.rooms(), this.clock.now() - ROOM_LIFE);
            async move { rooms.expire(cutoff).await }
        });
        Self(platform.clone())
    }

    pub(crate) async fn get(&self, id: RoomId) -> Result<Room, ApiError> {
        let room = self.0.store.rooms().get(id).await?;
        room.ok_or_else(|| ApiError::new(Reason::RoomNotFound, "no room has that id: it may have closed or expired"))
    }

    pub(crate) async fn create(
        &self,
        host: PlayerId,
        terms: Terms,
        seating: Seating,
        request: Option<RequestId>,
    ) -> Result<Room, ApiError> {
        let (seats, id, created_at) = (vec![None; terms.check()?], RoomId(self.0.clock.new_id()), self.0.clock.now());
        let mut room = Room { id, host, terms, seats, game: None, created_at, version: 0 };
        match seating {
            Seating::One(seat) => take_seat(&mut room, host, Some(seat))?,
            Seating::All => {
                Charter::new(room.terms.clone(), vec![host; room.seats.len()]).check()?;
                room.seats.fill(Some(host));
            }
        }
        let rooms = self.0.store.rooms();
        let has_room = rooms.count_open(host).await? < MAX_OPEN_ROOMS;
        if has_room && self.save(&mut room, request.as_ref()).await? {
            return Ok(room);
        }
        let first = match &request {
            Some(request) => rooms.by_request(host, request).await?,
            None => None,
        };
        match first {
            Some(first) if first.terms == room.terms => Ok(first),
            Some(_) => Err(qipan_table::Refusal::RequestIdReused.into()),
            None if has_room => Err(ApiError::try_again("a room closed while its creation was retried")),
            None => Err(ApiError::new(
                Reason::LimitReached,
                format_args!("a player may have at most {MAX_OPEN_ROOMS} rooms open"),
            )),
        }
    }

    pub(crate) async fn join(&self, id: RoomId, player: PlayerId, seat: Option<Seat>) -> Result<Room, ApiError> {
        for _ in 0..MAX_ATTEMPTS {
            let mut room = self.get(id).await?;
            if room.seats.contains(&Some(player)) {
                return Ok(room);
            }
            require_open(&room)?;
            take_seat(&mut room, player, seat)?;
            if self.save(&mut room, None).await? {
                return Ok(room);
            }
        }
        Err(ApiError::try_again("a room kept changing"))
    }

    pub(crate) async fn leave(&self, id: RoomId, player: PlayerId) -> Result<(), ApiError> {
        for _ in 0..MAX_ATTEMPTS {
            let mut room = self.get(id).await?;
            let seat = room.seats.iter().position(|seat| *seat == Some(player));
            let seat = seat.ok_or_else(|| ApiError::new(Reason::NotSeated, "you have no seat in this room"))?;
            require_open(&room)?;
            room.seats[seat] = None;
            if self.save(&mut room, None).await? {
                return Ok(());
            }
        }
        Err(ApiError::try_again("a room kept changing"))
    }

    /// Stores a room, starts its game if it is full, and closes it if it is empty. `false` if it lost a race.
    async fn save(&self, room: &mut Room, request: Option<&RequestId>) -> Result<bool, ApiError> {
        let Platform { store, bus, clock, .. } = &self.0;
        room.game = room.seats.iter().all(Option::is_some).then(|| GameId(clock.new_id()));
        let is_saved = if room.seats.iter().all(Option::is_none) {
            store.rooms().close(room).await?
        } else {
            store.rooms().save(room, request, clock.now()).await?
        };
        if is_saved {
            if let Some(made) = room.made_match() {
                matches::send(&self.0, made).await;
            }
            bus.hint(topics::ROOMS, &encode_ids([room.id.0])).await;
        }
        Ok(is_saved)
    }
}

fn require_open(room: &Room) -> Result<(), ApiError> {
    room.game.map_or(Ok(()), |_| Err(ApiError::new(Reason::RoomStarted, "the room is full, and its game has started")))
}

fn take_seat(room: &mut Room, player: PlayerId, wanted: Option<Seat>) -> Result<(), ApiError> {
    let count = room.seats.len();
    let index = wanted.map(Seat::index).or_else(|| room.seats.iter().position(Option::is_none));
    match index.and_then(|index| room.seats.get_mut(index)) {
        Some(seat @ None) => {
            *seat = Some(player);
            Ok(())
        }
        Some(_) => Err(ApiError::new(Reason::SeatTaken, "that seat is taken")),
        None => Err(ApiError::field("seat", format_args!("must be below {count}"))),
    }
}
