//! Games that have been agreed but do not exist yet.

use prost::Message;
use qipan_table::{Charter, CorruptLog, GameId, PlayerId, Terms, Timestamp};
use qipan_wire::log::Unreadable;
use qipan_wire::{pb, terms};
use uuid::Uuid;

use crate::{Db, Result};

/// Stores matches in a transaction.
macro_rules! insert_matches {
    ($transaction:ident, $matches:expr, $now:expr) => {
        let matches: &[$crate::Match] = $matches;
        let seats = matches.iter().flat_map(|made| {
            let all = $crate::db::packed(made.players.iter().map(|player| player.0));
            $crate::live_games::people(&made.players).into_iter().map(move |player| (made.game, player, all.clone()))
        });
        let seats: Vec<_> = seats.collect();
        insert_rows!($transaction, "matches", matches, |made| [made.game.0, made.charter.encode_to_vec(), $now.0], "");
        insert_rows!($transaction, "match_players", seats, |(game, player, all)| [game.0, player.0, all], "");
    };
}
pub(crate) use insert_matches;

pub(crate) fn stored_terms(bytes: &[u8]) -> Result<Terms> {
    let terms = pb::Terms::decode(bytes).map_err(|_| CorruptLog("stored terms cannot be decoded"))?;
    Ok(terms::decode(&terms).map_err(Unreadable::from)?)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub game: GameId,
    /// Left encoded, so that a replica can pass on a match for a game that it does not know.
    pub charter: pb::Charter,
    pub players: Vec<PlayerId>,
}

impl Match {
    pub fn new(game: GameId, charter: &Charter) -> Self {
        Self { game, charter: terms::encode_charter(charter), players: charter.players.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Restart {
    pub game: GameId,
    pub next: GameId,
}

#[derive(Clone, Debug)]
pub struct Matches(pub(crate) Db);

impl Matches {
    /// Forgets the matches whose games exist. Of the rest, takes up to `limit` that were last sent before `stale`,
    /// and marks them as sent `now`.
    pub async fn claim(&self, stale: Timestamp, now: Timestamp, limit: u32) -> Result<Vec<Match>> {
        const FORGET: &str = "DELETE FROM matches WHERE (SELECT 1 FROM games WHERE id = game_id) IS NOT NULL";
        const CLAIM: &str = "UPDATE matches SET sent_ms = $2
            WHERE game_id IN (SELECT game_id FROM matches WHERE sent_ms < $1 ORDER BY sent_ms LIMIT $3) AND sent_ms < $1
            RETURNING game_id, charter";
        let rows: Vec<(Uuid, Vec<u8>)> = write_to!(self, |pool| {
            sqlx::query(FORGET).execute(pool).await?;
            sqlx::query_as(CLAIM).bind(stale.0).bind(now.0).bind(i64::from(limit)).fetch_all(pool).await?
        })?;
        // One that cannot be decoded goes on empty, for the referee to refuse and report, and holds up no other.
        let made = |(game, bytes): (Uuid, Vec<u8>)| {
            let charter = pb::Charter::decode(&*bytes).unwrap_or_default();
            let players = charter.player_ids.iter().filter_map(|id| id.parse().ok()).collect();
            Match { game: GameId(game), charter, players }
        };
        Ok(rows.into_iter().map(made).collect())
    }

    /// The newest restarts that have not been arranged yet, so that one that cannot be holds up no other.
    pub async fn restarts(&self, limit: u32) -> Result<Vec<Restart>> {
        const SQL: &str = "SELECT game_id, next_game_id FROM restarts ORDER BY next_game_id DESC LIMIT $1";
        let rows: Vec<(Uuid, Uuid)> =
            read!(self, |pool| sqlx::query_as(SQL).bind(i64::from(limit)).fetch_all(pool).await?)?;
        Ok(rows.into_iter().map(|(game, next)| Restart { game: GameId(game), next: GameId(next) }).collect())
    }

    /// Turns the restart that leads to `made` into that match. `false` if another replica has done so.
    pub async fn arrange_restart(&self, made: &Match, now: Timestamp) -> Result<bool> {
        write_to!(self, |pool| {
            let mut transaction = pool.begin().await?;
            let take = sqlx::query("DELETE FROM restarts WHERE next_game_id = $1").bind(made.game.0);
            let is_ours = take.execute(&mut *transaction).await?.rows_affected() == 1;
            if is_ours {
                insert_matches!(transaction, std::slice::from_ref(made), now);
            }
            transaction.commit().await?;
            is_ours
        })
    }
}
