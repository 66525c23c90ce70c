//! Since when work has been waiting in each outbox.

use qipan_table::Timestamp;
use uuid::Uuid;

use crate::{Db, Result, Store};

/// Each answer is the time of the oldest entry, if there is any.
#[derive(Clone, Debug)]
pub struct Backlogs(Db);

impl Store {
    pub fn backlogs(&self) -> Backlogs {
        Backlogs(self.outbox().0)
    }
}

impl Backlogs {
    /// Commits that NATS has not acknowledged.
    pub async fn commits(&self) -> Result<Option<Timestamp>> {
        self.time_of_first("SELECT id FROM outbox ORDER BY id LIMIT 1").await
    }

    /// Games that have been agreed, and not yet seen to exist.
    pub async fn matches(&self) -> Result<Option<Timestamp>> {
        self.time_of_first("SELECT game_id FROM matches ORDER BY game_id LIMIT 1").await
    }

    /// Results that have not been settled.
    pub async fn endings(&self) -> Result<Option<Timestamp>> {
        const SQL: &str = "SELECT at_ms FROM endings ORDER BY at_ms LIMIT 1";
        Ok(read!(self, |pool| sqlx::query_scalar(SQL).fetch_optional(pool).await?)?.map(Timestamp))
    }

    /// These ids begin with the time at which they were made.
    async fn time_of_first(&self, sql: &'static str) -> Result<Option<Timestamp>> {
        let id: Option<Uuid> = read!(self, |pool| sqlx::query_scalar(sql).fetch_optional(pool).await?)?;
        Ok(id.map(|id| Timestamp((id.as_u128() >> 80) as i64)))
    }
}
