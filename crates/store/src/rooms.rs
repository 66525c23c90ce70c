//! Rooms. Each change names the version that it was made from, so replicas need no lock.

use prost::Message;
use qipan_games::Millis;
use qipan_table::{Charter, CorruptLog, GameId, Origin, PlayerId, RequestId, Terms, Timestamp};
use qipan_wire::terms;
use sqlx::AssertSqlSafe;
use uuid::Uuid;

use crate::db::{packed, unpacked};
use crate::live_games::admit;
use crate::matches::{insert_matches, stored_terms};
use crate::{Db, Match, Result, TooManyGames};

qipan_table::uuid_id!(RoomId);

/// Who may see and join a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Private { invite_code: String },
    Challenge(Vec<PlayerId>),
}

impl Access {
    pub fn invite_code(&self) -> Option<&str> {
        if let Self::Private { invite_code } = self { Some(invite_code) } else { None }
    }

    pub fn challenged(&self) -> &[PlayerId] {
        if let Self::Challenge(players) = self { players } else { &[] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomState {
    Open,
    Started(GameId),
    /// Left empty, withdrawn or expired.
    Closed,
    Declined,
}

impl RoomState {
    pub fn game(self) -> Option<GameId> {
        if let Self::Started(game) = self { Some(game) } else { None }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Started(_) => "started",
            Self::Closed => "closed",
            Self::Declined => "declined",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    pub id: RoomId,
    pub host: PlayerId,
    pub terms: Terms,
    pub origin: Option<Origin>,
    pub access: Access,
    pub seats: Vec<Option<PlayerId>>,
    pub state: RoomState,
    pub created_at: Timestamp,
    /// It expires this long after it was last touched.
    pub life: Millis,
    pub touched_at: Timestamp,
    /// 0 until it is stored. A touch leaves it as it is.
    pub version: i32,
}

impl Room {
    /// The match that a full room has made.
    pub fn made_match(&self) -> Option<Match> {
        let players = self.seats.iter().copied().collect::<Option<_>>()?;
        Some(Match::new(
            self.state.game()?,
            &Charter { origin: self.origin, ..Charter::new(self.terms.clone(), players) },
        ))
    }

    pub fn seats_player(&self, player: PlayerId) -> bool {
        self.seats.contains(&Some(player))
    }

    /// The host of a challenge and the players it names; nobody, in another kind of room.
    pub fn parties(&self) -> impl Iterator<Item = PlayerId> + '_ {
        let challenged = self.access.challenged();
        challenged.iter().copied().chain(challenged.first().map(|_| self.host))
    }

    fn packed_seats(&self) -> Vec<u8> {
        packed(self.seats.iter().map(|seat| seat.map_or(Uuid::nil(), |player| player.0)))
    }
}

/// One row of a list. A room that a newer release wrote is an error, and the others can still be read.
pub type ListedRoom = (RoomId, Result<Room>);

#[derive(Clone, Copy, Debug)]
pub struct RoomLimits {
    pub open_per_host: i64,
    /// Open challenges to one player.
    pub received: i64,
    /// Challenges from one host to one player that are open, or came to nothing within `memory`.
    pub unaccepted: i64,
    pub memory: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Opened,
    /// The host has used the request id or has too many rooms, or the game is suspended.
    Refused,
    TooManyReceived,
    TooManyUnaccepted,
    TooManyGames(TooManyGames),
}

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, host_id, terms, seats, invite_code, challenged, state, game_id, created_ms, life_ms, ",
            "touched_ms, version, origin_id, origin_ply FROM rooms ",
            $rest
        )
    };
}

#[rustfmt::skip]
type Row = (
    Uuid, Uuid, Vec<u8>, Vec<u8>, Option<String>, Option<Vec<u8>>, String, Option<Uuid>, i64, i64, i64, i32,
    Option<Uuid>, Option<i64>,
);

fn room(row: Row) -> Result<Room> {
    let origin = row.12.zip(row.13).map(|(game, ply)| Origin { game: GameId(game), ply: ply as u32 });
    let (id, host, terms, seats, invite_code, challenged, state, game, created_at, life, touched_at, version, ..) = row;
    Ok(Room {
        id: RoomId(id),
        host: PlayerId(host),
        terms: stored_terms(&terms)?,
        origin,
        access: match (invite_code, challenged) {
            (Some(invite_code), _) => Access::Private { invite_code },
            (None, Some(players)) => Access::Challenge(unpacked(&players)?.map(PlayerId).collect()),
            (None, None) => Access::Public,
        },
        seats: unpacked(&seats)?.map(|id| (!id.is_nil()).then_some(PlayerId(id))).collect(),
        state: match (state.as_str(), game) {
            ("open", _) => RoomState::Open,
            ("started", Some(game)) => RoomState::Started(GameId(game)),
            ("closed", _) => RoomState::Closed,
            ("declined", _) => RoomState::Declined,
            _ => return Err(CorruptLog("a room's state is not known").into()),
        },
        created_at: Timestamp(created_at),
        life: Millis(life.unsigned_abs()),
        touched_at: Timestamp(touched_at),
        version,
    })
}

fn listed(rows: Vec<Row>) -> Vec<ListedRoom> {
    rows.into_iter().map(|row| (RoomId(row.0), room(row))).collect()
}

#[derive(Clone, Debug)]
pub struct Rooms(pub(crate) Db);

impl Rooms {
    /// Stores a new room and, in the same commit, any match that it has made.
    pub async fn open(&self, room: &Room, request: Option<&RequestId>, limits: RoomLimits) -> Result<Opening> {
        const INSERT: &str = "INSERT INTO rooms (id, host_id, request_id, game, terms, seats, invite_code, challenged,
                state, game_id, created_ms, touched_ms, life_ms, version, origin_id, origin_ply)
            SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $11, $12, 1, $14, $15
            WHERE NOT EXISTS (SELECT 1 FROM suspensions WHERE game = $4)
                AND (SELECT count(*) FROM rooms WHERE host_id = $2 AND state = 'open') < $13
            ON CONFLICT DO NOTHING";
        const CHALLENGES: &str = "SELECT count(*) FILTER (WHERE state = 'open'),
                count(*) FILTER (WHERE host_id = $2 AND (state = 'open' OR touched_ms > $3))
            FROM challenge_players JOIN rooms ON id = room_id
            WHERE player_id = $1 AND host_id <> $1 AND state <> 'started'";
        let (made, challenged) = (room.made_match(), room.access.challenged());
        let mut parties: Vec<_> = room.parties().collect();
        parties.sort_unstable();
        write_to!(self, |pool| {
            let insert = sqlx::query(INSERT)
                .bind(room.id.0)
                .bind(room.host.0)
                .bind(request.map(RequestId::as_str))
                .bind(room.terms.game.id)
                .bind(terms::encode(&room.terms).encode_to_vec())
                .bind(room.packed_seats())
                .bind(room.access.invite_code())
                .bind((!challenged.is_empty()).then(|| packed(challenged.iter().map(|player| player.0))))
                .bind(room.state.name())
                .bind(room.state.game().map(|game| game.0))
                .bind(room.created_at.0)
                .bind(room.life.0 as i64)
                .bind(limits.open_per_host)
                .bind(room.origin.map(|origin| origin.game.0))
                .bind(room.origin.map(|origin| i64::from(origin.ply)));
            let mut transaction = pool.begin().await?;
            // The host's lock keeps calls at the same instant from passing the count together.
            for player in if parties.is_empty() { std::slice::from_ref(&room.host) } else { &parties } {
                sqlx::query(self.0.lock_player()).bind(player.0).execute(&mut *transaction).await?;
            }
            let seated: Vec<_> = room.seats.iter().flatten().copied().collect();
            if let Err(limit) = admit!(self, transaction, room.id.0, &seated) {
                return Ok(Opening::TooManyGames(limit));
            }
            for player in challenged {
                let count = sqlx::query_as(CHALLENGES).bind(player.0).bind(room.host.0);
                let (received, unaccepted): (i64, i64) =
                    count.bind((room.created_at - limits.memory).0).fetch_one(&mut *transaction).await?;
                if unaccepted >= limits.unaccepted {
                    return Ok(Opening::TooManyUnaccepted);
                } else if received >= limits.received {
                    return Ok(Opening::TooManyReceived);
                }
            }
            if insert.execute(&mut *transaction).await?.rows_affected() == 0 {
                return Ok(Opening::Refused);
            }
            for player in &parties {
                let name = sqlx::query("INSERT INTO challenge_players VALUES ($1, $2)").bind(room.id.0).bind(player.0);
                name.execute(&mut *transaction).await?;
            }
            insert_matches!(transaction, made.as_slice(), room.created_at);
            transaction.commit().await?;
            Opening::Opened
        })
    }

    /// Stores a change and, in the same commit, any match that it has made. `false` if the room has changed since it
    /// was read, or would start a game that is suspended.
    pub async fn save(&self, room: &Room, now: Timestamp) -> Result<std::result::Result<bool, TooManyGames>> {
        const SQL: &str = "UPDATE rooms SET seats = $3, state = $4, game_id = $5, touched_ms = $6, version = $2 + 1
            WHERE id = $1 AND version = $2
                AND ($5 IS NULL OR NOT EXISTS (SELECT 1 FROM suspensions WHERE suspensions.game = rooms.game))";
        write_to!(self, |pool| {
            let save = sqlx::query(SQL).bind(room.id.0).bind(room.version).bind(room.packed_seats());
            let save = save.bind(room.state.name()).bind(room.state.game().map(|game| game.0)).bind(now.0);
            let Some(made) = room.made_match() else { return Ok(Ok(save.execute(pool).await?.rows_affected() == 1)) };
            let mut transaction = pool.begin().await?;
            if save.execute(&mut *transaction).await?.rows_affected() == 0 {
                return Ok(Ok(false));
            }
            if let Err(limit) = admit!(self, transaction, made.game.0, &made.players) {
                return Ok(Err(limit));
            }
            insert_matches!(transaction, std::slice::from_ref(&made), now);
            transaction.commit().await?;
            Ok(true)
        })
    }

    pub async fn get(&self, id: RoomId) -> Result<Option<Room>> {
        const SQL: &str = select!("WHERE id = $1");
        read!(self, |pool| sqlx::query_as(SQL).bind(id.0).fetch_optional(pool).await?)?.map(room).transpose()
    }

    pub async fn by_invite_code(&self, code: &str) -> Result<Option<Room>> {
        const SQL: &str = select!("WHERE invite_code = $1");
        read!(self, |pool| sqlx::query_as(SQL).bind(code).fetch_optional(pool).await?)?.map(room).transpose()
    }

    pub async fn by_request(&self, host: PlayerId, request: &RequestId) -> Result<Option<Room>> {
        const SQL: &str = select!("WHERE host_id = $1 AND request_id = $2");
        let row =
            read!(self, |pool| sqlx::query_as(SQL).bind(host.0).bind(request.as_str()).fetch_optional(pool).await?);
        row?.map(room).transpose()
    }

    /// Those of `ids` that exist, in no particular order.
    pub async fn among(&self, ids: &[RoomId]) -> Result<Vec<ListedRoom>> {
        let (sql, ids) = (with_ids!(self, select!("WHERE id")), packed(ids.iter().map(|id| id.0)));
        read!(self, |pool| listed(sqlx::query_as(sql).bind(&ids).fetch_all(pool).await?))
    }

    /// Open public rooms with ids below `before`, newest first.
    pub async fn public(&self, game: Option<&str>, before: Uuid, limit: u32) -> Result<Vec<ListedRoom>> {
        const SQL: &str = select!(
            "WHERE state = 'open' AND invite_code IS NULL AND challenged IS NULL
            AND id < $1 AND game = coalesce($2, game) ORDER BY id DESC LIMIT $3"
        );
        let limit = i64::from(limit);
        read!(self, |pool| listed(sqlx::query_as(SQL).bind(before).bind(game).bind(limit).fetch_all(pool).await?))
    }

    /// The open challenges that any of `players` has made or received, newest first.
    pub async fn challenges(&self, players: &[PlayerId]) -> Result<Vec<ListedRoom>> {
        let rooms = with_ids!(self, "SELECT room_id FROM challenge_players WHERE player_id");
        let sql = AssertSqlSafe(format!("{} ({rooms}) ORDER BY id DESC", select!("WHERE state = 'open' AND id IN")));
        let players = packed(players.iter().map(|id| id.0));
        read!(self, |pool| listed(sqlx::query_as(sql).bind(&players).fetch_all(pool).await?))
    }

    /// The open rooms in which a player has a seat. It reads every open room, so it is for rare use.
    pub async fn seating(&self, player: PlayerId) -> Result<Vec<RoomId>> {
        let sql = match self.0 {
            Db::Postgres(_) => {
                "SELECT id FROM rooms WHERE state = 'open' AND life_ms > 0 AND position($1 IN seats) > 0"
            }
            Db::Sqlite { .. } => "SELECT id FROM rooms WHERE state = 'open' AND instr(seats, $1) > 0",
        };
        let bytes = packed([player.0]);
        let ids: Vec<Uuid> = read!(self, |pool| sqlx::query_scalar(sql).bind(&bytes).fetch_all(pool).await?)?;
        Ok(ids.into_iter().map(RoomId).collect())
    }

    /// Starts the lives of those that are open anew.
    pub async fn touch(&self, ids: &[RoomId], now: Timestamp) -> Result<()> {
        let (open, lock) = (with_ids!(self, "SELECT id FROM rooms WHERE state = 'open' AND id"), self.0.skip_locked());
        let sql = AssertSqlSafe(format!("UPDATE rooms SET touched_ms = $2 WHERE id IN ({open} {lock})"));
        let ids = packed(ids.iter().map(|id| id.0));
        write_to!(self, |pool| {
            sqlx::query(sql).bind(&ids).bind(now.0).execute(pool).await?;
        })
    }

    /// Closes up to `limit` rooms whose lives have run out, and returns them.
    pub async fn expire(&self, now: Timestamp, limit: u32) -> Result<Vec<RoomId>> {
        let sql = AssertSqlSafe(format!(
            "UPDATE rooms SET state = 'closed', touched_ms = $1, version = version + 1
            WHERE id IN (SELECT id FROM rooms WHERE state = 'open' AND life_ms > 0
                AND touched_ms + life_ms < $1 LIMIT $2 {})
            RETURNING id",
            self.0.skip_locked()
        ));
        let ids: Vec<Uuid> =
            write_to!(self, |pool| sqlx::query_scalar(sql).bind(now.0).bind(i64::from(limit)).fetch_all(pool).await?)?;
        Ok(ids.into_iter().map(RoomId).collect())
    }

    /// Forgets up to `limit` rooms that ended before `cutoff`, and returns how many.
    pub async fn forget(&self, cutoff: Timestamp, limit: u32) -> Result<u64> {
        let sql = AssertSqlSafe(format!(
            "DELETE FROM rooms WHERE id IN (SELECT id FROM rooms WHERE state <> 'open' AND touched_ms < $1 LIMIT $2 {})",
            self.0.skip_locked()
        ));
        let limit = i64::from(limit);
        write_to!(self, |pool| sqlx::query(sql).bind(cutoff.0).bind(limit).execute(pool).await?.rows_affected())
    }
}
