//! Commits whose news NATS has not acknowledged yet. The commit itself writes the entry.

use qipan_table::{GameId, Timestamp};
use uuid::Uuid;

use crate::db::{packed, unpacked};
use crate::{Db, Result};

qipan_table::uuid_id!(OutboxId);

#[derive(Clone, Debug)]
pub struct Outbox(pub(crate) Db);

impl Outbox {
    pub async fn clear(&self, ids: &[OutboxId]) -> Result<()> {
        let (sql, ids) = (with_ids!(self, "DELETE FROM outbox WHERE id"), packed(ids.iter().map(|id| id.0)));
        write_to!(self, |pool| {
            sqlx::query(sql).bind(&ids).execute(pool).await?;
        })
    }

    /// Takes up to `limit` entries last sent before `stale`, marking them as sent `now` so that other replicas
    /// leave them alone for a while.
    pub async fn claim(&self, stale: Timestamp, now: Timestamp, limit: u32) -> Result<Vec<(OutboxId, Vec<GameId>)>> {
        const SQL: &str = "UPDATE outbox SET sent_ms = $2
            WHERE id IN (SELECT id FROM outbox WHERE sent_ms < $1 ORDER BY id LIMIT $3) AND sent_ms < $1
            RETURNING id, game_ids";
        let rows: Vec<(Uuid, Vec<u8>)> = write_to!(self, |pool| {
            sqlx::query_as(SQL).bind(stale.0).bind(now.0).bind(i64::from(limit)).fetch_all(pool).await?
        })?;
        rows.into_iter().map(|(id, games)| Ok((OutboxId(id), unpacked(&games)?.map(GameId).collect()))).collect()
    }
}
