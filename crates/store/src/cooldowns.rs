//! The wait before a rated game that repeated aborts and no-shows earn. Settling writes it.

use std::collections::HashMap;
use std::time::{Duration, UNIX_EPOCH};

use qipan_table::{PlayerId, Timestamp};
use qipan_wire::{ApiError, Reason};
use uuid::Uuid;

use crate::db::packed;
use crate::{Db, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cooldown {
    /// When all the player's aborts and no-shows so far will have been forgiven.
    pub forgiven: Timestamp,
    pub until: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Cooldowns(pub(crate) Db);

impl Cooldowns {
    /// Those of `players` who are waiting, and until when.
    pub async fn in_force(&self, players: &[PlayerId], now: Timestamp) -> Result<HashMap<PlayerId, Timestamp>> {
        let sql = with_ids!(self, "SELECT player_id, until_ms FROM cooldowns WHERE until_ms > $2 AND player_id");
        let ids = packed(players.iter().map(|player| player.0));
        let rows: Vec<(Uuid, i64)> =
            read!(self, |pool| sqlx::query_as(sql).bind(&ids).bind(now.0).fetch_all(pool).await?)?;
        Ok(rows.into_iter().map(|(player, until)| (PlayerId(player), Timestamp(until))).collect())
    }

    /// Fails if one of `players` is waiting. Only the `caller` is told for how long.
    pub async fn check(
        &self,
        caller: PlayerId,
        players: &[PlayerId],
        now: Timestamp,
    ) -> std::result::Result<(), ApiError> {
        let waiting = self.in_force(players, now).await?;
        let message = match waiting.get(&caller) {
            Some(until) => format!(
                "after repeated aborts or no-shows, you can start a rated game again in {}, at {}",
                humantime::format_duration(Duration::from_secs(until.since(now).0.div_ceil(1000))),
                humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from(until.since(Timestamp(0)))),
            ),
            None if waiting.is_empty() => return Ok(()),
            None => "another of the game's players cannot start a rated game yet".to_owned(),
        };
        Err(ApiError::new(Reason::Cooldown, message))
    }
}
