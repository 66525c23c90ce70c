//! Reading game logs.

use qipan_table::{Charter, CorruptLog, Entry, Event, GameId, Head, Seq};
use qipan_wire::log;

use crate::{Db, Result};

/// A log of fewer entries than this folds in about a millisecond. Nearly every game's is.
pub const SHORT_LOG: u32 = 1000;

/// What a log holds after an entry that a reader has.
#[derive(Debug)]
pub enum Since {
    Entries(Vec<Entry>),
    /// The log does not hold that entry, as after a restore, or has gone far past it.
    StartAgain,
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
        let encoded = self.encoded(game, Seq(head.seq.0.saturating_sub(1)), SHORT_LOG).await?;
        let Some((first, later)) = encoded.split_first() else { return Ok(Since::StartAgain) };
        if encoded.len() == SHORT_LOG as usize || log::from_bytes(first)?.head != head {
            return Ok(Since::StartAgain);
        }
        Ok(Since::Entries(later.iter().map(|bytes| log::from_bytes(bytes)).collect::<std::result::Result<_, _>>()?))
    }

    /// What was agreed, without folding the game.
    pub async fn charter(&self, game: GameId) -> Result<Option<Charter>> {
        let Some(first) = self.encoded(game, Seq::NONE, 1).await?.pop() else { return Ok(None) };
        match log::from_bytes(&first)?.events.first() {
            Some(Event::Created { charter, .. }) => Ok(Some(Charter::clone(charter))),
            _ => Err(CorruptLog("it does not start with the game's creation").into()),
        }
    }
}
