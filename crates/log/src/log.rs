//! The log's tables as the services use them. Each part is a trait, so that a simulation can stand in for the database.

use std::sync::Arc;

use async_trait::async_trait;
use qipan_db::{Db, LatestTimeline};
use qipan_table::Timestamp;

use crate::{Appender, Entries, Games, Heartbeats, Outbox, Result};

#[derive(Clone)]
pub struct Log {
    pub database: Arc<dyn Database>,
    pub appender: Arc<dyn Appender>,
    pub entries: Arc<dyn Entries>,
    pub games: Arc<dyn Games>,
    pub outbox: Arc<dyn Outbox>,
    pub heartbeats: Arc<dyn Heartbeats>,
}

impl Log {
    /// `store` is a [`Db`], except in a simulation.
    pub fn new(store: impl Database + Appender + Entries + Games + Outbox + Heartbeats + 'static) -> Self {
        let store = Arc::new(store);
        Self {
            database: store.clone(),
            appender: store.clone(),
            entries: store.clone(),
            games: store.clone(),
            outbox: store.clone(),
            heartbeats: store,
        }
    }
}

#[async_trait]
pub trait Database: Send + Sync {
    /// Fails unless every migration of this release has been applied.
    async fn check_schema(&self) -> Result<()>;

    /// The database's clock, by which every log is timed. It fails unless the database can be written to.
    async fn now(&self) -> Result<Timestamp>;

    fn latest_timeline(&self) -> LatestTimeline;
}

#[async_trait]
impl Database for Db {
    async fn check_schema(&self) -> Result<()> {
        Ok(Db::check_schema(self).await?)
    }

    async fn now(&self) -> Result<Timestamp> {
        Ok(Timestamp(self.now_ms().await?))
    }

    fn latest_timeline(&self) -> LatestTimeline {
        Db::latest_timeline(self)
    }
}
