//! Walking through every game, and mending its derived rows.

use std::collections::{BTreeMap, BTreeSet};

use qipan_table::GameId;
use uuid::Uuid;

use super::bulk::Bulk;
use super::head::{HeadRow, write_head};
use super::listing::{GameRow, SeatRow, write_listings};
use super::survey::{Diagnosis, LostEnding, ResultRow, Survey};
use crate::db::packed;
use crate::settlement::LOCK_HEAD;
use crate::{Db, Result};

/// For an operator with the database in hand. It reads live games too, and is safe while they are played.
#[derive(Clone, Debug)]
pub struct Upkeep(pub(crate) Db);

impl Upkeep {
    /// As many as [`Upkeep::mend`] takes.
    pub const BATCH: usize = 200;

    /// The next batch of games that have a log or a row in `games`, in order.
    pub async fn games_after(&self, after: Option<GameId>) -> Result<Vec<GameId>> {
        // Hops from game to game along the index, rather than reading every entry.
        const SQL: &str = "WITH RECURSIVE logged (id, place) AS (
                SELECT (SELECT game_id FROM game_log WHERE game_id > $1 ORDER BY game_id LIMIT 1), 1
                UNION ALL
                SELECT (SELECT game_id FROM game_log WHERE game_id > logged.id ORDER BY game_id LIMIT 1), place + 1
                FROM logged WHERE id IS NOT NULL AND place < $2
            )
            SELECT id FROM logged WHERE id IS NOT NULL
            UNION SELECT id FROM (SELECT id FROM games WHERE id > $1 ORDER BY id LIMIT $2) AS listed
            ORDER BY id LIMIT $2";
        let (after, limit) = (after.map_or(Uuid::nil(), |id| id.0), Self::BATCH as i64);
        let ids: Vec<Uuid> =
            read!(self, |pool| sqlx::query_scalar(SQL).bind(after).bind(limit).fetch_all(pool).await?)?;
        Ok(ids.into_iter().map(GameId).collect())
    }

    /// Roughly, for a progress bar.
    pub async fn count(&self) -> Result<u64> {
        const SQL: &str = "SELECT number FROM results_head";
        read!(self, |pool| sqlx::query_scalar::<_, i64>(SQL).fetch_one(pool).await?.unsigned_abs())
    }

    /// `games` is a batch from [`Upkeep::games_after`].
    pub async fn survey(&self, games: &[GameId]) -> Result<Vec<Survey>> {
        let ids: Vec<_> = games.iter().map(|id| id.0).collect();
        let (Some(first), Some(last)) = (ids.first(), ids.last()) else { return Ok(Vec::new()) };
        let mut surveys: BTreeMap<_, _> = ids.iter().map(|&id| (id, Survey { id, ..Survey::default() })).collect();
        read!(self, |pool| {
            let mut transaction = pool.begin_with(self.0.begin_snapshot()).await?;
            macro_rules! each {
                ($sql:literal, |$row:ident: $kind:ty| $id:expr => |$survey:ident| $note:expr) => {
                    let query = sqlx::query_as::<_, $kind>($sql).bind(first).bind(last);
                    for $row in query.fetch_all(&mut *transaction).await? {
                        if let Some($survey) = surveys.get_mut(&$id) {
                            $note;
                        }
                    }
                };
            }
            each!("SELECT * FROM games WHERE id BETWEEN $1 AND $2",
                |row: HeadRow| row.id => |survey| survey.head = Some(row));
            each!("SELECT game_id, player_id FROM live_players WHERE game_id BETWEEN $1 AND $2",
                |row: (Uuid, Uuid)| row.0 => |survey| survey.live_players.insert(row.1));
            each!("SELECT game_id FROM endings WHERE game_id BETWEEN $1 AND $2",
                |row: (Uuid,)| row.0 => |survey| survey.is_being_settled = true);
            each!("SELECT game_id, number, settled_ms, seq, result, effects FROM results
                WHERE game_id BETWEEN $1 AND $2 ORDER BY game_id, seq",
                |row: ResultRow| row.0 => |survey| survey.result = Some(row));
            each!("SELECT * FROM finished_games WHERE id BETWEEN $1 AND $2",
                |row: GameRow| row.id => |survey| survey.listed = Some(row));
            each!("SELECT * FROM finished_seats WHERE game_id BETWEEN $1 AND $2 ORDER BY game_id, seat",
                |row: SeatRow| row.game_id => |survey| survey.seats.push(row));
            for (id, log) in transaction.read_logs(&ids).await? {
                surveys.entry(id).and_modify(|survey| survey.log = log);
            }
            transaction.commit().await?;
        })?;
        Ok(surveys.into_values().collect())
    }

    /// Writes the derived rows that were found wrong. Returns the games that are left as they were: those that have
    /// moved on since, and those that have lost their result but not its ratings or coins.
    pub async fn mend(&self, found: &[Diagnosis]) -> Result<BTreeSet<GameId>> {
        let mut left = BTreeSet::new();
        for game in found.iter().filter(|game| game.head.is_some() || game.ending.is_some()) {
            if !self.mend_game(game).await? {
                left.insert(game.id);
            }
        }
        let stale: Vec<_> = found.iter().filter_map(|game| Some((game.id, game.listing.as_ref()?))).collect();
        if stale.is_empty() {
            return Ok(left);
        }
        let ids = packed(stale.iter().map(|(id, _)| id.0));
        let latest = with_ids!(self, "SELECT game_id, max(number) FROM results WHERE game_id", " GROUP BY game_id");
        write_to!(self, |pool| {
            let mut transaction = pool.begin_with(self.0.begin_brief()).await?;
            sqlx::query(LOCK_HEAD).execute(&mut *transaction).await?;
            let latest: Vec<(Uuid, i64)> = sqlx::query_as(latest).bind(&ids).fetch_all(&mut *transaction).await?;
            let (latest, mut listings) = (BTreeMap::from_iter(latest), Vec::new());
            for (id, (number, rows)) in &stale {
                match rows {
                    // A later settlement has written them.
                    _ if latest.get(&id.0).unwrap_or(&0) != number => {}
                    Some(rows) => listings.push(rows.clone()),
                    None => {
                        for sql in [
                            "DELETE FROM finished_games WHERE id = $1",
                            "DELETE FROM finished_seats WHERE game_id = $1",
                        ] {
                            sqlx::query(sql).bind(id.0).execute(&mut *transaction).await?;
                        }
                    }
                }
            }
            write_listings!(self, transaction, &listings);
            transaction.commit().await?;
        })?;
        Ok(left)
    }

    async fn mend_game(&self, game: &Diagnosis) -> Result<bool> {
        // An append takes this lock too, so the log cannot grow between the check and the commit.
        const LOCK: &str = "UPDATE games SET head = head WHERE id = $1";
        const HAS_MOVED: &str = "SELECT EXISTS (SELECT 1 FROM game_log WHERE game_id = $1 AND seq > $2)";
        const REQUEUE: &str = "INSERT INTO endings (game_id, at_ms, seq, ending) SELECT $1, $2, $3, $4
            WHERE NOT EXISTS (SELECT 1 FROM rating_history WHERE player_id = $5 AND game_id = $1)
            AND NOT EXISTS (SELECT 1 FROM coin_ledger WHERE player_id = $5 AND game_id = $1)";
        let id = game.id.0;
        write_to!(self, |pool| {
            let mut transaction = pool.begin_with(self.0.begin_brief()).await?;
            sqlx::query(LOCK).bind(id).execute(&mut *transaction).await?;
            let has_moved = sqlx::query_scalar(HAS_MOVED).bind(id).bind(game.entries as i32);
            if has_moved.fetch_one(&mut *transaction).await? {
                return Ok(false);
            }
            if let Some((head, players)) = &game.head {
                let heads = [head];
                write_head!(transaction, heads, "ON CONFLICT (id) DO UPDATE SET head_ms = excluded.head_ms, deadline_ms = excluded.deadline_ms,
                        ended_ms = excluded.ended_ms, head = excluded.head, plies = excluded.plies, to_act = excluded.to_act,
                        expected = excluded.expected, absent = excluded.absent, winners = excluded.winners,
                        spectators = excluded.spectators, seats = excluded.seats, game = excluded.game,
                        players = excluded.players, reason = excluded.reason");
                sqlx::query("DELETE FROM live_players WHERE game_id = $1").bind(id).execute(&mut *transaction).await?;
                insert_rows!(transaction, "live_players (game_id, player_id)", players, |player| [id, *player], "");
            }
            let mut is_whole = true;
            if let Some(LostEnding { seq, at, bytes, unpaid }) = &game.ending {
                let requeue = sqlx::query(REQUEUE).bind(id).bind(at.0).bind(seq).bind(bytes).bind(unpaid);
                is_whole = requeue.execute(&mut *transaction).await?.rows_affected() > 0;
            }
            transaction.commit().await?;
            is_whole
        })
    }
}
