//! Games at their heads, without their logs and without secrets.

use prost::Message;
use qipan_games::SeatSet;
use qipan_table::{CorruptLog, GameId, Head, PlayerId, Seq, Summary, Timestamp};
use qipan_wire::bus::Listing;
use qipan_wire::{ApiError, Reason, internal, pb};
use uuid::Uuid;

use crate::db::{packed, unpacked};
use crate::{Db, Result};

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, game, players, head, head_ms, plies, to_act, deadline_ms, expected, absent FROM games ",
            $rest
        )
    };
}

type Row = (Uuid, String, Vec<u8>, i32, i64, i32, i16, Option<i64>, i16, i16);

fn listing((id, game, players, seq, at, plies, to_act, deadline, expected, absent): Row) -> Result<Listing> {
    let seats = |bits: i16| SeatSet::from_bits(bits as u8);
    let summary = Summary {
        head: Head { seq: Seq(seq.unsigned_abs()), at: Timestamp(at) },
        plies: plies.unsigned_abs(),
        to_act: seats(to_act),
        deadline: deadline.map(Timestamp),
        expected: seats(expected),
        absent: seats(absent),
    };
    Ok(Listing { id: GameId(id), game, players: unpacked(&players)?.map(PlayerId).collect(), summary })
}

fn listings(rows: Vec<Row>) -> Result<Vec<Listing>> {
    rows.into_iter().map(listing).collect()
}

/// A game's seats as of its head, and who may see them.
#[derive(Clone, Debug, PartialEq)]
pub struct Clocks {
    pub seq: Seq,
    pub seats: Vec<pb::SeatStatus>,
    pub players: Vec<PlayerId>,
    pub is_watchable: bool,
}

#[derive(Clone, Debug)]
pub struct Games(pub(crate) Db);

impl Games {
    /// Those of `ids` that exist, in no particular order.
    pub async fn get(&self, ids: &[GameId]) -> Result<Vec<Listing>> {
        let (sql, ids) = (with_ids!(self, select!("WHERE id")), packed(ids.iter().map(|id| id.0)));
        listings(read!(self, |pool| sqlx::query_as(sql).bind(&ids).fetch_all(pool).await?)?)
    }

    /// Games in progress with ids below `before`, newest first.
    pub async fn live(&self, before: Uuid, limit: u32) -> Result<Vec<Listing>> {
        const SQL: &str = select!("WHERE ended_ms IS NULL AND id < $1 ORDER BY id DESC LIMIT $2");
        listings(read!(self, |pool| sqlx::query_as(SQL).bind(before).bind(i64::from(limit)).fetch_all(pool).await?)?)
    }

    /// As [`Games::live`], but only those that spectators may watch.
    pub async fn watchable(&self, game: Option<&str>, before: Uuid, limit: u32) -> Result<Vec<Listing>> {
        const SQL: &str = select!(
            "WHERE ended_ms IS NULL AND spectators AND id < $1 AND game = coalesce($2, game) ORDER BY id DESC LIMIT $3"
        );
        let limit = i64::from(limit);
        listings(read!(self, |pool| sqlx::query_as(SQL).bind(before).bind(game).bind(limit).fetch_all(pool).await?)?)
    }

    /// One player's games in progress, newest first.
    pub async fn live_of(&self, player: PlayerId, limit: u32) -> Result<Vec<Listing>> {
        const SQL: &str =
            select!("JOIN live_players ON game_id = id WHERE player_id = $1 ORDER BY game_id DESC LIMIT $2");
        listings(read!(self, |pool| sqlx::query_as(SQL).bind(player.0).bind(i64::from(limit)).fetch_all(pool).await?)?)
    }

    /// The games in progress of players who are banned or erased, each with that player.
    pub async fn live_of_barred(&self, now: Timestamp) -> Result<Vec<(GameId, PlayerId)>> {
        const SQL: &str = "SELECT game_id, player_id FROM live_players JOIN revocations USING (player_id)
            WHERE cause IN ('banned', 'erased') AND until_ms > $1";
        let rows: Vec<(Uuid, Uuid)> = read!(self, |pool| sqlx::query_as(SQL).bind(now.0).fetch_all(pool).await?)?;
        Ok(rows.into_iter().map(|(game, player)| (GameId(game), PlayerId(player))).collect())
    }

    pub async fn clocks(&self, game: GameId) -> Result<Option<Clocks>> {
        const SQL: &str = "SELECT head, seats, players, spectators OR ended_ms IS NOT NULL FROM games WHERE id = $1";
        let row: Option<(i32, Vec<u8>, Vec<u8>, bool)> =
            read!(self, |pool| sqlx::query_as(SQL).bind(game.0).fetch_optional(pool).await?)?;
        let Some((head, seats, players, is_watchable)) = row else { return Ok(None) };
        let seats = internal::SeatStatuses::decode(&*seats).map_err(|_| CorruptLog("its seats cannot be decoded"))?;
        let players = unpacked(&players)?.map(PlayerId).collect();
        Ok(Some(Clocks { seq: Seq(head.unsigned_abs()), seats: seats.seats, players, is_watchable }))
    }

    /// What to tell a caller about a game that was not found a moment ago.
    pub async fn absence(&self, game: GameId) -> ApiError {
        // One statement, since a game moves from each of these tables to the next.
        const SQL: &str = "SELECT EXISTS (SELECT 1 FROM restarts WHERE next_game_id = $1)
            OR EXISTS (SELECT 1 FROM matches WHERE game_id = $1) OR EXISTS (SELECT 1 FROM games WHERE id = $1)";
        let is_agreed: Result<bool> = read!(self, |pool| sqlx::query_scalar(SQL).bind(game.0).fetch_one(pool).await?);
        match is_agreed {
            Ok(true) => ApiError::new(Reason::GameStarting, "the game is being set up: try again"),
            Ok(false) => self.not_found(game).await.unwrap_or_else(Into::into),
            Err(error) => error.into(),
        }
    }

    async fn not_found(&self, game: GameId) -> Result<ApiError> {
        const SQL: &str = "SELECT month FROM detached_months WHERE first_id <= $1 AND end_id > $1";
        let month: Option<String> =
            read!(self, |pool| sqlx::query_scalar(SQL).bind(game.0).fetch_optional(pool).await?)?;
        Ok(month.map_or_else(ApiError::game_not_found, |month| {
            ApiError::new(Reason::GameNotFound, format_args!("the operator has moved the games of {month} to storage"))
        }))
    }
}
