//! Reading the feed of results. Only settling writes it.

use prost::Message;
use qipan_table::{CorruptLog, GameId, PlayerId, Timestamp};
use qipan_wire::pb;
use sqlx::QueryBuilder;

use crate::{Db, Result};

/// Names a result for good: after a restore a number may be used again, but only at a later time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FeedMark {
    pub number: i64,
    pub at: Timestamp,
}

/// A result passes if it agrees with every field that is set.
#[derive(Clone, Copy, Debug, Default)]
pub struct FeedFilter {
    pub organiser: Option<PlayerId>,
    pub game: Option<&'static str>,
    pub game_id: Option<GameId>,
}

fn mark((number, at): (i64, i64)) -> FeedMark {
    FeedMark { number, at: Timestamp(at) }
}

fn decode(bytes: &[u8]) -> Result<pb::GameResult> {
    let result = pb::GameResult::decode(bytes).map_err(|_| CorruptLog("its result cannot be decoded"))?;
    // One that was stored without a revision is of the first.
    Ok(pb::GameResult { revision: result.revision.max(1), ..result })
}

#[derive(Clone, Debug)]
pub struct Results(pub(crate) Db);

impl Results {
    /// The last result. Every result before it has been committed too.
    pub async fn head(&self) -> Result<FeedMark> {
        const SQL: &str = "SELECT number, settled_ms FROM results_head";
        read!(self, |pool| mark(sqlx::query_as(SQL).fetch_one(pool).await?))
    }

    /// When the first result was settled, which tells this database from any other.
    pub async fn began_at(&self) -> Result<Option<Timestamp>> {
        const SQL: &str = "SELECT settled_ms FROM results WHERE number = 1";
        read!(self, |pool| sqlx::query_scalar(SQL).fetch_optional(pool).await?.map(Timestamp))
    }

    /// `held` itself or, if the database has been restored from before it, the last result that survived.
    pub async fn resume_point(&self, held: FeedMark) -> Result<FeedMark> {
        const SQL: &str = "SELECT number, settled_ms FROM results
            WHERE number <= $1 AND settled_ms <= $2 ORDER BY number DESC LIMIT 1";
        let row: Option<(i64, i64)> =
            read!(self, |pool| sqlx::query_as(SQL).bind(held.number).bind(held.at.0).fetch_optional(pool).await?)?;
        Ok(row.map(mark).unwrap_or_default())
    }

    /// Up to `limit` results that follow `after` and do not follow `through`.
    pub async fn between(
        &self,
        after: FeedMark,
        through: FeedMark,
        filter: FeedFilter,
        limit: u32,
    ) -> Result<Vec<(FeedMark, pb::GameResult)>> {
        let rows: Vec<(i64, i64, Vec<u8>)> = read!(self, |pool| {
            // A text for each filter, so that each has a plan on its own index.
            let mut query = QueryBuilder::new("SELECT number, settled_ms, result FROM results WHERE number > ");
            query.push_bind(after.number).push(" AND number <= ").push_bind(through.number);
            if let Some(organiser) = filter.organiser {
                query.push(" AND organiser_id = ").push_bind(organiser.0);
            }
            if let Some(game) = filter.game {
                query.push(" AND game = ").push_bind(game);
            }
            if let Some(id) = filter.game_id {
                query.push(" AND game_id = ").push_bind(id.0);
            }
            query.push(" ORDER BY number LIMIT ").push_bind(i64::from(limit));
            query.build_query_as().fetch_all(pool).await?
        })?;
        rows.into_iter().map(|(number, at, bytes)| Ok((mark((number, at)), decode(&bytes)?))).collect()
    }

    /// A game's latest result; `None` if it has none, or a later ending is waiting to be settled.
    pub async fn standing(&self, game: GameId) -> Result<Option<pb::GameResult>> {
        const SQL: &str = "SELECT result FROM results WHERE game_id = $1
            AND NOT EXISTS (SELECT 1 FROM endings WHERE endings.game_id = $1 AND endings.seq > results.seq)
            ORDER BY seq DESC LIMIT 1";
        let bytes: Option<Vec<u8>> =
            read!(self, |pool| sqlx::query_scalar(SQL).bind(game.0).fetch_optional(pool).await?)?;
        bytes.as_deref().map(decode).transpose()
    }
}
