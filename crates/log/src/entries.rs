//! Reading the entries of a game's log.

use async_trait::async_trait;
use qipan_db::{Db, Dialect};
use qipan_table::{Charter, CorruptLog, Entry, Event, GameId, Head, Seq};
use qipan_wire::log;

use crate::Result;

/// A log of fewer entries than this replays in about a millisecond. Nearly every game's is.
pub const SHORT_LOG: u32 = 1000;

/// What a log holds after an entry that a reader has.
#[derive(Debug)]
pub enum Since {
    Entries(Vec<Entry>),
    /// Read the whole log again: the reader's entry is gone, as after a restore, or is far behind the head.
    StartAgain,
}

/// Entries hold every secret of their game, so only those of a finished game may be shown.
#[async_trait]
pub trait Entries: Send + Sync {
    /// Up to `limit` encoded entries that follow `after`.
    async fn encoded(&self, game: GameId, after: Seq, limit: u32) -> Result<Vec<Vec<u8>>>;

    /// Makes sure that the log has room for the games of the coming months.
    async fn add_partitions(&self) -> Result<()>;

    /// The whole log; empty if there is no such game.
    async fn all(&self, game: GameId) -> Result<Vec<Entry>> {
        decode(&self.encoded(game, Seq::NONE, u32::MAX).await?)
    }

    async fn since(&self, game: GameId, head: Head) -> Result<Since> {
        let encoded = self.encoded(game, Seq(head.seq.0.saturating_sub(1)), SHORT_LOG).await?;
        let Some((first, later)) = encoded.split_first() else { return Ok(Since::StartAgain) };
        if encoded.len() == SHORT_LOG as usize || log::from_bytes(first)?.head != head {
            return Ok(Since::StartAgain);
        }
        Ok(Since::Entries(decode(later)?))
    }

    /// The game's terms and players, read from its first entry without a replay.
    async fn charter(&self, game: GameId) -> Result<Option<Charter>> {
        let Some(first) = self.encoded(game, Seq::NONE, 1).await?.pop() else { return Ok(None) };
        match log::from_bytes(&first)?.events.first() {
            Some(Event::Created { charter, .. }) => Ok(Some(Charter::clone(charter))),
            _ => Err(CorruptLog("it does not start with the game's creation").into()),
        }
    }
}

fn decode(encoded: &[Vec<u8>]) -> Result<Vec<Entry>> {
    encoded.iter().map(|bytes| Ok(log::from_bytes(bytes)?)).collect()
}

#[async_trait]
impl Entries for Db {
    async fn encoded(&self, game: GameId, after: Seq, limit: u32) -> Result<Vec<Vec<u8>>> {
        const SQL: &str = "SELECT entry FROM game_log WHERE game_id = $1 AND seq > $2 ORDER BY seq LIMIT $3";
        let after = i32::try_from(after.0).unwrap_or(i32::MAX);
        Ok(self.read(SQL, &[&game.0, &after, &i64::from(limit)]).all().await?)
    }

    async fn add_partitions(&self) -> Result<()> {
        if self.dialect() == Dialect::Postgres {
            self.write("SELECT add_log_partitions()", &[]).execute().await?;
        }
        Ok(())
    }
}
