//! Rooms. Each change names the version that it was made from, so replicas need no lock.

use prost::Message;
use qipan_table::{Charter, CorruptLog, GameId, PlayerId, RequestId, Terms, Timestamp};
use qipan_wire::log::Unreadable;
use qipan_wire::{pb, terms};
use uuid::Uuid;

use crate::db::{packed, unpacked};
use crate::matches::INSERT_MATCH;
use crate::{Db, Match, Result};

qipan_table::uuid_id!(RoomId);

#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    pub id: RoomId,
    pub host: PlayerId,
    pub terms: Terms,
    pub seats: Vec<Option<PlayerId>>,
    /// Set when the last seat is taken.
    pub game: Option<GameId>,
    pub created_at: Timestamp,
    /// 0 until it is stored.
    pub version: i32,
}

impl Room {
    /// The match that a full room has made.
    pub fn made_match(&self) -> Option<Match> {
        let players = self.seats.iter().copied().collect::<Option<_>>()?;
        Some(Match::new(self.game?, &Charter::new(self.terms.clone(), players)))
    }
}

macro_rules! select {
    ($rest:literal) => {
        concat!("SELECT id, host_id, terms, seats, game_id, created_ms, version FROM rooms ", $rest)
    };
}

type Row = (Uuid, Uuid, Vec<u8>, Vec<u8>, Option<Uuid>, i64, i32);

fn room((id, host, terms, seats, game, created_at, version): Row) -> Result<Room> {
    let terms = pb::Terms::decode(&*terms).map_err(|_| CorruptLog("a room's terms cannot be decoded"))?;
    Ok(Room {
        id: RoomId(id),
        host: PlayerId(host),
        terms: terms::decode(&terms).map_err(Unreadable::from)?,
        seats: unpacked(&seats)?.map(|id| (!id.is_nil()).then_some(PlayerId(id))).collect(),
        game: game.map(GameId),
        created_at: Timestamp(created_at),
        version,
    })
}

#[derive(Clone, Debug)]
pub struct Rooms(pub(crate) Db);

impl Rooms {
    /// Stores a new or changed room and, in the same commit, the match that it has made. `false` if the room has
    /// changed since it was read, or its host has used that request id before.
    pub async fn save(&self, room: &Room, request: Option<&RequestId>, now: Timestamp) -> Result<bool> {
        const INSERT: &str =
            "INSERT INTO rooms (id, seats, game_id, version, host_id, request_id, game, terms, created_ms)
            VALUES ($1, $2, $3, $4 + 1, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING";
        const UPDATE: &str =
            "UPDATE rooms SET seats = $2, game_id = $3, version = $4 + 1 WHERE id = $1 AND version = $4";
        let seats = packed(room.seats.iter().map(|seat| seat.map_or(Uuid::nil(), |player| player.0)));
        write_to!(self, |pool| {
            let query =
                |sql| sqlx::query(sql).bind(room.id.0).bind(&seats).bind(room.game.map(|id| id.0)).bind(room.version);
            let save = match room.version {
                0 => query(INSERT)
                    .bind(room.host.0)
                    .bind(request.map(RequestId::as_str))
                    .bind(room.terms.game.id)
                    .bind(terms::encode(&room.terms).encode_to_vec())
                    .bind(room.created_at.0),
                _ => query(UPDATE),
            };
            let Some(made) = room.made_match() else { return Ok(save.execute(pool).await?.rows_affected() == 1) };
            let mut transaction = pool.begin().await?;
            let is_saved = save.execute(&mut *transaction).await?.rows_affected() == 1;
            if is_saved {
                let insert = sqlx::query(INSERT_MATCH).bind(made.game.0).bind(made.charter.encode_to_vec()).bind(now.0);
                insert.execute(&mut *transaction).await?;
            }
            transaction.commit().await?;
            is_saved
        })
    }

    /// `false` if the room has changed since it was read.
    pub async fn close(&self, room: &Room) -> Result<bool> {
        const SQL: &str = "DELETE FROM rooms WHERE id = $1 AND version = $2";
        write_to!(self, |pool| sqlx::query(SQL).bind(room.id.0).bind(room.version).execute(pool).await?.rows_affected()
            == 1)
    }

    pub async fn get(&self, id: RoomId) -> Result<Option<Room>> {
        const SQL: &str = select!("WHERE id = $1");
        read!(self, |pool| sqlx::query_as(SQL).bind(id.0).fetch_optional(pool).await?)?.map(room).transpose()
    }

    pub async fn by_request(&self, host: PlayerId, request: &RequestId) -> Result<Option<Room>> {
        const SQL: &str = select!("WHERE host_id = $1 AND request_id = $2");
        let row =
            read!(self, |pool| sqlx::query_as(SQL).bind(host.0).bind(request.as_str()).fetch_optional(pool).await?);
        row?.map(room).transpose()
    }

    /// Rooms with a free seat and ids below `before`, newest first.
    pub async fn open(&self, game: Option<&str>, before: Uuid, limit: u32) -> Result<Vec<Room>> {
        const SQL: &str =
            select!("WHERE game_id IS NULL AND id < $1 AND game = coalesce($2, game) ORDER BY id DESC LIMIT $3");
        let limit = i64::from(limit);
        let rows = read!(self, |pool| sqlx::query_as(SQL).bind(before).bind(game).bind(limit).fetch_all(pool).await?)?;
        rows.into_iter().map(room).collect()
    }

    /// The number of rooms that a player has opened and that have a free seat.
    pub async fn count_open(&self, host: PlayerId) -> Result<i64> {
        const SQL: &str = "SELECT count(*) FROM rooms WHERE host_id = $1 AND game_id IS NULL";
        read!(self, |pool| sqlx::query_scalar(SQL).bind(host.0).fetch_one(pool).await?)
    }

    /// Forgets the rooms opened before `cutoff`.
    pub async fn expire(&self, cutoff: Timestamp) -> Result<()> {
        const SQL: &str = "DELETE FROM rooms WHERE created_ms < $1";
        write_to!(self, |pool| {
            sqlx::query(SQL).bind(cutoff.0).execute(pool).await?;
        })
    }
}
