//! Implemented by the archive service.

use async_trait::async_trait;
use qipan_db::Transaction;
use qipan_log::Result;

use crate::{Player, SettledResult};

#[async_trait]
pub trait GameIndex: Send + Sync {
    /// Adds at most 200 games to the archive's index, or updates them. The transaction must hold the result feed's
    /// lock, so that an export finds the games in the order of their results.
    async fn write(&self, transaction: &mut Transaction, results: &[SettledResult<'_>]) -> Result<()>;
}

#[async_trait]
pub trait ImportedNames: Send + Sync {
    /// Gives a player's seats in imported games this name.
    async fn replace(&self, transaction: &mut Transaction, player: &Player) -> Result<()>;
}
