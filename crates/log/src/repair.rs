//! Rewrites what is derived from one game's log, for `qipan rebuild`.

use std::collections::BTreeSet;

use qipan_db::Transaction;
use qipan_table::{GameId, Timestamp};
use uuid::Uuid;

use crate::{HeadRow, Result, head};

/// Blocks appends to the game until the commit. `false` if its log has more than `entries` already.
pub async fn lock_at(transaction: &mut Transaction, game: GameId, entries: i32) -> Result<bool> {
    const HAS_MOVED: &str = "SELECT EXISTS (SELECT 1 FROM game_log WHERE game_id = $1 AND seq > $2)";
    transaction.query("UPDATE games SET head = head WHERE id = $1", &[&game.0]).execute().await?;
    Ok(!transaction.query(HAS_MOVED, &[&game.0, &entries]).one::<bool>().await?)
}

/// `live_players` is empty if the game is over.
pub async fn replace_head(transaction: &mut Transaction, row: &HeadRow, live_players: &BTreeSet<Uuid>) -> Result<()> {
    head::replace_head(transaction, row).await?;
    transaction.query("DELETE FROM live_players WHERE game_id = $1", &[&row.id]).execute().await?;
    let mut insert = transaction.insert("INSERT INTO live_players (game_id, player_id)");
    live_players.iter().for_each(|player| insert.row(&[&row.id, player]));
    Ok(insert.execute().await?)
}

/// Has the ending at entry `seq` settled.
pub async fn queue_ending(
    transaction: &mut Transaction,
    game: GameId,
    seq: i32,
    at: Timestamp,
    ending: &[u8],
) -> Result<()> {
    const SQL: &str = "INSERT INTO endings (game_id, at_ms, seq, ending) VALUES ($1, $2, $3, $4)";
    transaction.query(SQL, &[&game.0, &at.0, &seq, &ending]).execute().await?;
    Ok(())
}
