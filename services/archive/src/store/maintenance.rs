//! Reads every game in batches, and repairs the rows that are derived from its log.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use qipan_db::Db;
use qipan_interfaces::ResultFeed;
use qipan_log::{HeadRow, Result, read_logs, repair};
use qipan_table::{GameId, PlayerId};
use uuid::Uuid;

use super::diagnosis::{Diagnosis, GameSnapshot, LostEnding};
use super::index::{GameRow, SeatRow, delete_index_rows, write_index_rows};

/// For `qipan verify` and `qipan rebuild`. It reads live games too, and is safe while they are played.
#[derive(Clone)]
pub struct Maintenance {
    pub(crate) db: Db,
    pub(crate) results: Arc<dyn ResultFeed>,
}

impl Maintenance {
    /// The most games that [`Maintenance::repair`] takes at once.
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
        let ids: Vec<Uuid> = self.db.read(SQL, &[&after, &limit]).all().await?;
        Ok(ids.into_iter().map(GameId).collect())
    }

    /// Roughly, for a progress bar.
    pub async fn count(&self) -> Result<u64> {
        Ok(self.results.head().await?.number.unsigned_abs())
    }

    /// `games` is a batch from [`Maintenance::games_after`].
    pub async fn snapshots(&self, games: &[GameId]) -> Result<Vec<GameSnapshot>> {
        const HEADS: &str = "SELECT * FROM games WHERE id BETWEEN $1 AND $2";
        const PLAYERS: &str = "SELECT game_id, player_id FROM live_players WHERE game_id BETWEEN $1 AND $2";
        const ENDINGS: &str = "SELECT game_id FROM endings WHERE game_id BETWEEN $1 AND $2";
        const INDEXED: &str = "SELECT * FROM finished_games WHERE id BETWEEN $1 AND $2";
        const SEATS: &str = "SELECT * FROM finished_seats WHERE game_id BETWEEN $1 AND $2 ORDER BY game_id, seat";
        let ids: Vec<_> = games.iter().map(|id| id.0).collect();
        let (Some(first), Some(last)) = (ids.first(), ids.last()) else { return Ok(Vec::new()) };
        let mut snapshots: BTreeMap<_, _> =
            ids.iter().map(|&id| (id, GameSnapshot { id, ..GameSnapshot::default() })).collect();
        let mut transaction = self.db.begin_snapshot().await?;
        for row in transaction.query(HEADS, &[first, last]).all::<HeadRow>().await? {
            snapshots.entry(row.id).and_modify(|snapshot| snapshot.head = Some(row));
        }
        for (id, player) in transaction.query(PLAYERS, &[first, last]).all::<(Uuid, Uuid)>().await? {
            snapshots.entry(id).and_modify(|snapshot| snapshot.live_players.extend([player]));
        }
        for id in transaction.query(ENDINGS, &[first, last]).all().await? {
            snapshots.entry(id).and_modify(|snapshot| snapshot.is_being_settled = true);
        }
        for (id, result) in self.results.latest(&mut transaction, games).await? {
            snapshots.entry(id.0).and_modify(|snapshot| snapshot.result = Some(result));
        }
        for row in transaction.query(INDEXED, &[first, last]).all::<GameRow>().await? {
            snapshots.entry(row.id).and_modify(|snapshot| snapshot.indexed = Some(row));
        }
        for row in transaction.query(SEATS, &[first, last]).all::<SeatRow>().await? {
            snapshots.entry(row.game_id).and_modify(|snapshot| snapshot.seats.push(row));
        }
        for (id, log) in read_logs(&mut transaction, &ids).await? {
            snapshots.entry(id).and_modify(|snapshot| snapshot.log = log);
        }
        transaction.commit().await?;
        Ok(snapshots.into_values().collect())
    }

    /// Rewrites the derived rows that were found wrong. Returns the games that it could not repair: those whose log has
    /// grown since, and those whose result is lost although it has changed ratings or coins.
    pub async fn repair(&self, found: &[Diagnosis]) -> Result<BTreeSet<GameId>> {
        let mut left = BTreeSet::new();
        for game in found.iter().filter(|game| game.head.is_some() || game.ending.is_some()) {
            if !self.repair_game(game).await? {
                left.insert(game.id);
            }
        }
        let stale: Vec<_> = found.iter().filter_map(|game| Some((game.id, game.index_rows.as_ref()?))).collect();
        if stale.is_empty() {
            return Ok(left);
        }
        let mut transaction = self.db.begin_brief().await?;
        self.results.lock(&mut transaction).await?;
        let latest = self.results.latest(&mut transaction, &Vec::from_iter(stale.iter().map(|(id, _)| *id))).await?;
        let (mut indexed, mut unindexed) = (Vec::new(), Vec::new());
        for (id, (number, rows)) in stale {
            match rows {
                // A later settlement has written them.
                _ if latest.get(&id).map_or(0, |result| result.position.number) != *number => {}
                Some(rows) => indexed.push(rows.clone()),
                None => unindexed.push(id.0),
            }
        }
        delete_index_rows(&mut transaction, unindexed).await?;
        write_index_rows(&mut transaction, &indexed).await?;
        transaction.commit().await?;
        Ok(left)
    }

    async fn repair_game(&self, game: &Diagnosis) -> Result<bool> {
        let mut transaction = self.db.begin_brief().await?;
        if !repair::lock_at(&mut transaction, game.id, game.entries as i32).await? {
            return Ok(false);
        }
        if let Some((head, players)) = &game.head {
            repair::replace_head(&mut transaction, head, players).await?;
        }
        let mut is_whole = true;
        if let Some(LostEnding { seq, at, bytes, player_to_check }) = &game.ending {
            if let Some(player) = player_to_check {
                is_whole = !self.results.has_affected(&mut transaction, game.id, PlayerId(*player)).await?;
            }
            if is_whole {
                repair::queue_ending(&mut transaction, game.id, *seq, *at, bytes).await?;
            }
        }
        transaction.commit().await?;
        Ok(is_whole)
    }
}
