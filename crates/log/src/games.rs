//! The `games` table: a public summary of each game as of its latest entry.

use std::ops::Range;

use async_trait::async_trait;
use qipan_db::{Db, Dialect, packed, time_of, unpacked};
use qipan_games::SeatSet;
use qipan_table::{GameId, Head, PartitionSet, PlayerId, Seq, Summary, Timestamp};
use qipan_wire::bus::{Listing, decode_seats};
use qipan_wire::pb;
use uuid::Uuid;

use crate::Result;

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, game, players, head, head_ms, plies, to_act, deadline_ms, expected, absent, seats FROM games ",
            $rest
        )
    };
}

pub(crate) type Row = (Uuid, String, Vec<u8>, i32, i64, i32, i16, Option<i64>, i16, i16, Vec<u8>);

fn listing((id, game, players, seq, at, plies, to_act, deadline, expected, absent, statuses): Row) -> Result<Listing> {
    let seats = |bits: i16| SeatSet::from_bits(bits as u8);
    let summary = Summary {
        head: Head { seq: Seq(seq.unsigned_abs()), at: Timestamp(at) },
        plies: plies.unsigned_abs(),
        to_act: seats(to_act),
        deadline: deadline.map(Timestamp),
        expected: seats(expected),
        absent: seats(absent),
    };
    Ok(Listing { id: GameId(id), game, players: unpacked(&players)?.map(PlayerId).collect(), summary, seats: statuses })
}

pub(crate) fn listings(rows: Vec<Row>) -> Result<Vec<Listing>> {
    rows.into_iter().map(listing).collect()
}

pub(crate) use select;

/// A game's seats as of its head, and who may see them.
#[derive(Clone, Debug, PartialEq)]
pub struct Clocks {
    pub seq: Seq,
    pub seats: Vec<pb::SeatStatus>,
    pub players: Vec<PlayerId>,
    pub is_watchable: bool,
}

/// What is known of a game id that was not found a moment ago.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GameLocation {
    Exists,
    /// Its month, such as `2025-01`, has been moved out of the database.
    Detached(String),
    Unknown,
}

#[async_trait]
pub trait Games: Send + Sync {
    /// Those of `ids` that exist, in no particular order.
    async fn get(&self, ids: &[GameId]) -> Result<Vec<Listing>>;

    /// The partitions' games in progress with ids below `before`, newest first.
    async fn live(&self, partitions: PartitionSet, before: Uuid, limit: u32) -> Result<Vec<Listing>>;

    /// When the ids of each detached month's games were made.
    async fn detached_spans(&self) -> Result<Vec<Range<Timestamp>>>;

    /// How many games are in progress, in all partitions.
    async fn count_live(&self) -> Result<usize>;

    /// As [`Games::live`], but those of any partition that spectators may watch.
    async fn watchable(&self, game: Option<&str>, before: Uuid, limit: u32) -> Result<Vec<Listing>>;

    /// One player's games in progress, newest first.
    async fn live_of(&self, player: PlayerId, limit: u32) -> Result<Vec<Listing>>;

    async fn clocks(&self, game: GameId) -> Result<Option<Clocks>>;

    /// Whether this id is that of an agreed rematch or restart that matchmaking has not yet turned into a match.
    async fn is_agreed_restart(&self, game: GameId) -> Result<bool>;

    async fn locate(&self, game: GameId) -> Result<GameLocation>;
}

#[async_trait]
impl Games for Db {
    async fn get(&self, ids: &[GameId]) -> Result<Vec<Listing>> {
        const SQL: &str = select!("WHERE id {IN $1}");
        let ids = packed(ids.iter().map(|id| id.0));
        listings(self.read(SQL, &[&ids]).all().await?)
    }

    async fn live(&self, partitions: PartitionSet, before: Uuid, limit: u32) -> Result<Vec<Listing>> {
        // A partition is the last five bits of an id. The test is a CASE, so that the planner expects it to pass often
        // and walks the index in order.
        const POSTGRES: &str = select!(
            "WHERE ended_ms IS NULL AND id < $1
                AND CASE WHEN ($3 >> (get_byte(uuid_send(id), 15) % 32)) & 1 = 1 THEN true ELSE false END
            ORDER BY id DESC LIMIT $2"
        );
        const SQLITE: &str = select!(
            "WHERE ended_ms IS NULL AND id < $1
                AND ($3 >> (instr('123456789ABCDEF', substr(hex(id), 32))
                    + 16 * (instr('13579BDF', substr(hex(id), 31, 1)) > 0))) & 1 = 1
            ORDER BY id DESC LIMIT $2"
        );
        let sql = if self.dialect() == Dialect::Postgres { POSTGRES } else { SQLITE };
        listings(self.read(sql, &[&before, &i64::from(limit), &i64::from(partitions.bits())]).all().await?)
    }

    async fn count_live(&self) -> Result<usize> {
        Ok(self.read("SELECT count(*) FROM games WHERE ended_ms IS NULL", &[]).one::<i64>().await? as usize)
    }

    async fn watchable(&self, game: Option<&str>, before: Uuid, limit: u32) -> Result<Vec<Listing>> {
        const SQL: &str = select!(
            "WHERE ended_ms IS NULL AND spectators AND id < $1 AND game = coalesce($2, game) ORDER BY id DESC LIMIT $3"
        );
        listings(self.read(SQL, &[&before, &game, &i64::from(limit)]).all().await?)
    }

    async fn live_of(&self, player: PlayerId, limit: u32) -> Result<Vec<Listing>> {
        const SQL: &str =
            select!("JOIN live_players ON game_id = id WHERE player_id = $1 ORDER BY game_id DESC LIMIT $2");
        listings(self.read(SQL, &[&player.0, &i64::from(limit)]).all().await?)
    }

    async fn clocks(&self, game: GameId) -> Result<Option<Clocks>> {
        const SQL: &str = "SELECT head, seats, players,
                spectators OR ended_ms IS NOT NULL AND NOT EXISTS (SELECT 1 FROM sealed_seats WHERE game_id = $1)
            FROM games WHERE id = $1";
        let row: Option<(i32, Vec<u8>, Vec<u8>, bool)> = self.read(SQL, &[&game.0]).optional().await?;
        let Some((head, seats, players, is_watchable)) = row else { return Ok(None) };
        let seats = decode_seats(&seats)?;
        let players = unpacked(&players)?.map(PlayerId).collect();
        Ok(Some(Clocks { seq: Seq(head.unsigned_abs()), seats: seats.seats, players, is_watchable }))
    }

    async fn is_agreed_restart(&self, game: GameId) -> Result<bool> {
        Ok(self.read("SELECT EXISTS (SELECT 1 FROM restarts WHERE next_game_id = $1)", &[&game.0]).one().await?)
    }

    async fn detached_spans(&self) -> Result<Vec<Range<Timestamp>>> {
        let months = self.read("SELECT first_id, end_id FROM detached_months", &[]).all().await?.into_iter();
        Ok(months.map(|(first, end)| Timestamp(time_of(first))..Timestamp(time_of(end))).collect())
    }

    async fn locate(&self, game: GameId) -> Result<GameLocation> {
        const SQL: &str = "SELECT EXISTS (SELECT 1 FROM games WHERE id = $1),
            (SELECT month FROM detached_months WHERE first_id <= $1 AND end_id > $1)";
        let (exists, month): (bool, Option<String>) = self.read(SQL, &[&game.0]).one().await?;
        Ok(if exists { GameLocation::Exists } else { month.map_or(GameLocation::Unknown, GameLocation::Detached) })
    }
}
