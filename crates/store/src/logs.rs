//! Reading game logs.

use qipan_table::{Entry, GameId, Head, Seq, Table};
use qipan_wire::log;

use crate::{Db, Result};

/// What a log holds after an entry that a reader has.
#[derive(Debug)]
pub enum Since {
    Entries(Vec<Entry>),
    /// The log does not hold that entry: the database has been restored from before it.
    Diverged,
}

/// Everything here is the truth, which only a finished game may show.
#[derive(Clone, Debug)]
pub struct Logs(pub(crate) Db);

impl Logs {
    /// Up to `limit` encoded entries that follow `after`.
    pub async fn encoded(&self, game: GameId, after: Seq, limit: u32) -> Result<Vec<Vec<u8>>> {
        const SQL: &str = "SELECT entry FROM game_log WHERE game_id = $1 AND seq > $2 ORDER BY seq LIMIT $3";
        let after = i32::try_from(after.0).unwrap_or(i32::MAX);
        read!(self, |pool| sqlx::query_scalar(SQL)
            .bind(game.0)
            .bind(after)
            .bind(i64::from(limit))
            .fetch_all(pool)
            .await?)
    }

    /// Every entry that follows `after`; none if there is no such game.
    pub async fn entries(&self, game: GameId, after: Seq) -> Result<Vec<Entry>> {
        let encoded = self.encoded(game, after, u32::MAX).await?;
        Ok(encoded.iter().map(|bytes| log::from_bytes(bytes)).collect::<std::result::Result<_, _>>()?)
    }

    pub async fn since(&self, game: GameId, head: Head) -> Result<Since> {
        let mut entries = self.entries(game, Seq(head.seq.0.saturating_sub(1))).await?;
        if entries.first().is_none_or(|first| first.head != head) {
            return Ok(Since::Diverged);
        }
        entries.remove(0);
        Ok(Since::Entries(entries))
    }

    pub async fn load(&self, game: GameId) -> Result<Option<Table>> {
        let entries = self.entries(game, Seq::NONE).await?;
        Ok((!entries.is_empty()).then(|| Table::replay(&entries)).transpose()?)
    }
}
