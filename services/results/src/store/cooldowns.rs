//! The wait before a rated game that repeated aborts and no-shows earn. Settling writes it.

use std::collections::{BTreeMap, HashMap};

use async_trait::async_trait;
use qipan_db::{Db, Transaction, packed};
use qipan_interfaces::CooldownReader;
use qipan_log::Result;
use qipan_table::{PlayerId, Timestamp};
use uuid::Uuid;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cooldown {
    /// When all the player's aborts and no-shows so far will have been forgiven.
    pub forgiven: Timestamp,
    pub until: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Cooldowns {
    pub(crate) db: Db,
}

#[async_trait]
impl CooldownReader for Cooldowns {
    async fn in_force(&self, players: &[PlayerId], now: Timestamp) -> Result<HashMap<PlayerId, Timestamp>> {
        const SQL: &str = "SELECT player_id, until_ms FROM cooldowns WHERE until_ms > $2 AND player_id {IN $1}";
        let ids = packed(players.iter().map(|player| player.0));
        let rows: Vec<(Uuid, i64)> = self.db.read(SQL, &[&ids, &now.0]).all().await?;
        Ok(rows.into_iter().map(|(player, until)| (PlayerId(player), Timestamp(until))).collect())
    }
}

pub(crate) async fn write_cooldowns(
    transaction: &mut Transaction,
    cooldowns: &BTreeMap<PlayerId, Cooldown>,
) -> Result<()> {
    const REPLACE: &str =
        "ON CONFLICT (player_id) DO UPDATE SET forgiven_ms = excluded.forgiven_ms, until_ms = excluded.until_ms";
    let mut insert = transaction.insert("INSERT INTO cooldowns (player_id, forgiven_ms, until_ms)");
    for (player, cooldown) in cooldowns {
        insert.row(&[&player.0, &cooldown.forgiven.0, &cooldown.until.0]);
    }
    Ok(insert.execute_with(REPLACE).await?)
}
