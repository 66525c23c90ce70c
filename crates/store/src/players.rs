//! Players and their names, which stay out of game logs.

use qipan_table::{PlayerId, Timestamp};
use uuid::Uuid;

use crate::db::packed;
use crate::{Db, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub id: PlayerId,
    pub display_name: String,
}

#[derive(Clone, Debug)]
pub struct Players(pub(crate) Db);

impl Players {
    pub async fn add(&self, player: &Player, now: Timestamp) -> Result<()> {
        const SQL: &str = "INSERT INTO players (id, display_name, created_ms) VALUES ($1, $2, $3)";
        write_to!(self, |pool| {
            sqlx::query(SQL).bind(player.id.0).bind(&player.display_name).bind(now.0).execute(pool).await?;
        })
    }

    /// Those of `ids` that exist, in no particular order.
    pub async fn get(&self, ids: &[PlayerId]) -> Result<Vec<Player>> {
        let sql = with_ids!(self, "SELECT id, display_name FROM players WHERE id");
        let ids = packed(ids.iter().map(|id| id.0));
        let rows: Vec<(Uuid, String)> = read!(self, |pool| sqlx::query_as(sql).bind(&ids).fetch_all(pool).await?)?;
        Ok(rows.into_iter().map(|(id, display_name)| Player { id: PlayerId(id), display_name }).collect())
    }
}
