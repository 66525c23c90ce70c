//! The database's clock, carried forward by this process's monotonic one.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use qipan_log::{Database, StoreError};
use qipan_table::Timestamp;
use tokio::time::Instant;
use uuid::Uuid;

use crate::Random;

#[derive(Debug)]
struct Anchor {
    started: Instant,
    /// The database's time at the instant `started`.
    started_ms: AtomicI64,
}

/// It never reads the machine's wall clock, so a node whose time is wrong cannot make anyone lose on time.
#[derive(Clone, Debug)]
pub struct Clock {
    anchor: Arc<Anchor>,
    random: Arc<dyn Random>,
}

impl Clock {
    /// Meaningless until the first [`Clock::sync`].
    pub(crate) fn new(random: Arc<dyn Random>) -> Self {
        Self { anchor: Arc::new(Anchor { started: Instant::now(), started_ms: AtomicI64::new(i64::MIN) }), random }
    }

    pub fn now(&self) -> Timestamp {
        Timestamp(self.anchor.started_ms.load(Ordering::Relaxed) + self.elapsed_ms())
    }

    pub fn until(&self, at: Timestamp) -> Duration {
        at.since(self.now()).into()
    }

    /// A version 7 UUID of this moment.
    pub fn new_id(&self) -> Uuid {
        let random = self.random.uuid().into_bytes();
        let random = std::array::from_fn(|index| random[index + 6]);
        uuid::Builder::from_unix_timestamp_millis(self.now().0.unsigned_abs(), &random).into_uuid()
    }

    /// Corrects this clock against the database's. The database read its time at some moment during the query, so this
    /// clock moves only as far as it must to fit that interval, and a slow reply does no harm.
    pub(crate) async fn sync(&self, database: &dyn Database) -> Result<(), StoreError> {
        let before = self.elapsed_ms();
        let now = database.now().await?.0;
        let (earliest, latest) = (now - self.elapsed_ms(), now - before + 1);
        let anchor = &self.anchor.started_ms;
        anchor.store(anchor.load(Ordering::Relaxed).clamp(earliest, latest), Ordering::Relaxed);
        Ok(())
    }

    fn elapsed_ms(&self) -> i64 {
        self.anchor.started.elapsed().as_millis() as i64
    }
}
