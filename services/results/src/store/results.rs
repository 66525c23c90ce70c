//! The feed of results.

use std::collections::HashMap;

use async_trait::async_trait;
use prost::Message;
use qipan_db::{Db, Transaction, packed};
use qipan_interfaces::{FeedPosition, RefundReader, ResultFeed, SettledResult, StoredResult};
use qipan_log::Result;
use qipan_table::{CorruptLog, GameId, PlayerId, Timestamp};
use qipan_wire::internal::Effects;
use qipan_wire::pb;
use uuid::Uuid;

/// Whoever adds results takes this lock first, and holds it until the commit. Returns the last result.
pub(crate) async fn lock_feed(transaction: &mut Transaction) -> Result<FeedPosition> {
    const SQL: &str = "UPDATE results_head SET number = number RETURNING number, settled_ms";
    Ok(position(transaction.query(SQL, &[]).one().await?))
}

/// Takes the feed's lock, and returns the position of the next result.
pub(crate) async fn next_position(transaction: &mut Transaction, now: Timestamp) -> Result<FeedPosition> {
    let last = lock_feed(transaction).await?;
    // Later than the last, even if this replica's clock is behind.
    Ok(FeedPosition { number: last.number + 1, at: now.max(Timestamp(last.at.0 + 1)) })
}

/// Adds results that are numbered on from [`next_position`].
pub(crate) async fn add_results(transaction: &mut Transaction, results: &[SettledResult<'_>]) -> Result<()> {
    const MOVE_HEAD: &str = "UPDATE results_head SET number = $1, settled_ms = $2";
    let mut insert = transaction
        .insert("INSERT INTO results (number, settled_ms, game_id, seq, organiser_id, game, result, effects)");
    for SettledResult { game, position, result, effects } in results {
        insert.row(&[
            &position.number,
            &position.at.0,
            &game.0,
            &(result.seq as i32),
            &Uuid::try_parse(&result.organiser_id).ok(),
            &result.terms.as_ref().map_or("", |terms| &terms.game),
            &result.encode_to_vec(),
            &effects.encode_to_vec(),
        ]);
    }
    insert.execute().await?;
    if let Some(last) = results.last() {
        transaction.query(MOVE_HEAD, &[&last.position.number, &last.position.at.0]).execute().await?;
    }
    Ok(())
}

/// A result passes if it agrees with every field that is set.
#[derive(Clone, Copy, Debug, Default)]
pub struct FeedFilter {
    pub organiser: Option<PlayerId>,
    pub game: Option<&'static str>,
    pub game_id: Option<GameId>,
}

fn position((number, at): (i64, i64)) -> FeedPosition {
    FeedPosition { number, at: Timestamp(at) }
}

fn decode(bytes: &[u8]) -> Result<pb::GameResult> {
    let result = pb::GameResult::decode(bytes).map_err(|_| CorruptLog("its result cannot be decoded"))?;
    // A result that was stored without a revision is of revision 1.
    Ok(pb::GameResult { revision: result.revision.max(1), ..result })
}

#[derive(Clone, Debug)]
pub struct Results {
    pub(crate) db: Db,
}

impl Results {
    /// Up to `limit` results that follow `after` and do not follow `through`.
    pub async fn between(
        &self,
        after: FeedPosition,
        through: FeedPosition,
        filter: FeedFilter,
        limit: u32,
    ) -> Result<Vec<(FeedPosition, pb::GameResult)>> {
        // The SQL differs for each filter, so that each gets a query plan that uses its own index.
        let mut query = self.db.read("SELECT number, settled_ms, result FROM results", &[]);
        query.push(" WHERE number > ? AND number <= ?", &[&after.number, &through.number]);
        if let Some(organiser) = filter.organiser {
            query.push(" AND organiser_id = ?", &[&organiser.0]);
        }
        if let Some(game) = filter.game {
            query.push(" AND game = ?", &[&game]);
        }
        if let Some(id) = filter.game_id {
            query.push(" AND game_id = ?", &[&id.0]);
        }
        query.push(" ORDER BY number LIMIT ?", &[&i64::from(limit)]);
        let rows: Vec<(i64, i64, Vec<u8>)> = query.all().await?;
        rows.into_iter().map(|(number, at, bytes)| Ok((position((number, at)), decode(&bytes)?))).collect()
    }

    /// A game's latest result; `None` if it has none, or a later ending is waiting to be settled.
    pub async fn current(&self, game: GameId) -> Result<Option<pb::GameResult>> {
        const SQL: &str = "SELECT result FROM results WHERE game_id = $1
            AND NOT EXISTS (SELECT 1 FROM endings WHERE endings.game_id = $1 AND endings.seq > results.seq)
            ORDER BY seq DESC LIMIT 1";
        let bytes: Option<Vec<u8>> = self.db.read(SQL, &[&game.0]).optional().await?;
        bytes.as_deref().map(decode).transpose()
    }
}

#[async_trait]
impl ResultFeed for Results {
    async fn head(&self) -> Result<FeedPosition> {
        const SQL: &str = "SELECT number, settled_ms FROM results_head";
        Ok(position(self.db.read(SQL, &[]).one().await?))
    }

    async fn began_at(&self) -> Result<Option<Timestamp>> {
        const SQL: &str = "SELECT settled_ms FROM results WHERE number = 1";
        Ok(self.db.read(SQL, &[]).optional().await?.map(Timestamp))
    }

    async fn resume_point(&self, known: FeedPosition) -> Result<FeedPosition> {
        const SQL: &str = "SELECT number, settled_ms FROM results
            WHERE number <= $1 AND settled_ms <= $2 ORDER BY number DESC LIMIT 1";
        let row: Option<(i64, i64)> = self.db.read(SQL, &[&known.number, &known.at.0]).optional().await?;
        Ok(row.map(position).unwrap_or_default())
    }

    async fn organised(
        &self,
        after: FeedPosition,
        limit: u32,
    ) -> Result<(Vec<(FeedPosition, Option<pb::GameResult>)>, FeedPosition)> {
        const SQL: &str = "SELECT number, settled_ms, result FROM results
            WHERE number > $1 AND number <= $2 AND organiser_id IS NOT NULL ORDER BY number LIMIT $3";
        let head = self.head().await?;
        if head.number <= after.number {
            return Ok((Vec::new(), after));
        }
        let rows: Vec<(i64, i64, Vec<u8>)> =
            self.db.read(SQL, &[&after.number, &head.number, &i64::from(limit)]).all().await?;
        let found: Vec<_> =
            rows.into_iter().map(|(number, at, bytes)| (position((number, at)), decode(&bytes).ok())).collect();
        let reached = found.get(limit as usize - 1).map_or(head, |(last, _)| *last);
        Ok((found, reached))
    }

    async fn after(&self, after: FeedPosition, limit: u32) -> Result<Vec<(FeedPosition, Option<pb::GameResult>)>> {
        const SQL: &str = "SELECT number, settled_ms, result FROM results WHERE number > $1 ORDER BY number LIMIT $2";
        let rows: Vec<(i64, i64, Vec<u8>)> = self.db.read(SQL, &[&after.number, &i64::from(limit)]).all().await?;
        Ok(rows.into_iter().map(|(number, at, bytes)| (position((number, at)), decode(&bytes).ok())).collect())
    }

    async fn games_between(&self, game: Option<&str>, after: i64, through: i64) -> Result<Vec<GameId>> {
        const SQL: &str =
            "SELECT DISTINCT game_id FROM results WHERE number > $1 AND number <= $2 AND game = coalesce($3, game)";
        Ok(self.db.read(SQL, &[&after, &through, &game]).uncached().all().await?.into_iter().map(GameId).collect())
    }

    async fn count_between(&self, game: Option<&str>, after: i64, through: i64) -> Result<i64> {
        const SQL: &str = "SELECT count(DISTINCT game_id) FROM results
            WHERE number > $1 AND number <= $2 AND game = coalesce($3, game)";
        Ok(self.db.read(SQL, &[&after, &through, &game]).uncached().one().await?)
    }

    async fn superseded(&self, games: &[GameId]) -> Result<Vec<i64>> {
        const SQL: &str = "SELECT number FROM results AS earlier WHERE game_id {IN $1}
            AND EXISTS (SELECT 1 FROM results WHERE game_id = earlier.game_id AND seq > earlier.seq)";
        Ok(self.db.read(SQL, &[&packed(games.iter().map(|id| id.0))]).all().await?)
    }

    async fn lock(&self, transaction: &mut Transaction) -> Result<()> {
        lock_feed(transaction).await.map(drop)
    }

    async fn add_imported(
        &self,
        transaction: &mut Transaction,
        results: &[(GameId, &pb::GameResult)],
        now: Timestamp,
    ) -> Result<Vec<FeedPosition>> {
        let (first, effects) = (next_position(transaction, now).await?, &Effects::default());
        let settled = |(number, &(game, result))| SettledResult {
            game,
            position: FeedPosition { number, ..first },
            result,
            effects,
        };
        let results: Vec<_> = (first.number..).zip(results).map(settled).collect();
        add_results(transaction, &results).await?;
        Ok(results.iter().map(|result| result.position).collect())
    }

    async fn latest(&self, transaction: &mut Transaction, games: &[GameId]) -> Result<HashMap<GameId, StoredResult>> {
        const SQL: &str = "SELECT game_id, number, settled_ms, seq, result, effects FROM results
            WHERE game_id {IN $1} ORDER BY game_id, seq";
        let rows = transaction.query(SQL, &[&packed(games.iter().map(|id| id.0))]).all().await?;
        let stored = |(game, number, at, seq, result, effects)| {
            (GameId(game), StoredResult { position: position((number, at)), seq, result, effects })
        };
        Ok(rows.into_iter().map(stored).collect())
    }

    async fn has_affected(&self, transaction: &mut Transaction, game: GameId, player: PlayerId) -> Result<bool> {
        const SQL: &str = "SELECT EXISTS (SELECT 1 FROM rating_history WHERE player_id = $1 AND game_id = $2)
            OR EXISTS (SELECT 1 FROM coin_ledger WHERE player_id = $1 AND game_id = $2)";
        Ok(transaction.query(SQL, &[&player.0, &game.0]).one().await?)
    }
}

#[async_trait]
impl RefundReader for Results {
    async fn refunds(&self, games: &[GameId]) -> Result<HashMap<GameId, Vec<pb::Refund>>> {
        const SQL: &str = "SELECT game_id, result, effects FROM results WHERE game_id {IN $1} ORDER BY game_id, seq";
        let rows: Vec<(Uuid, Vec<u8>, Vec<u8>)> =
            self.db.read(SQL, &[&packed(games.iter().map(|id| id.0))]).all().await?;
        let refunds = |(game, result, effects): (Uuid, Vec<u8>, Vec<u8>)| {
            let effects = Effects::decode(&*effects).map_err(|_| CorruptLog("its effects cannot be decoded"))?;
            let refund = |(seat, player_id): (usize, String)| {
                let skills = effects.skills_before.get(seat).zip(effects.skills_after.get(seat));
                let rating = skills.map_or(0.0, |(before, after)| before.rating - after.rating);
                pb::Refund {
                    player_id,
                    rating,
                    coins: effects.coins.get(seat).map_or(0, |moved| moved.saturating_neg()),
                }
            };
            Ok((GameId(game), decode(&result)?.player_ids.into_iter().enumerate().map(refund).collect()))
        };
        rows.into_iter().map(refunds).collect()
    }
}
