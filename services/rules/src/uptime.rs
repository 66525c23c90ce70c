//! Caches the record of heartbeats and outages, so that a move needs no query to have outages credited.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use qipan_log::{Heartbeats, StoreError};
use qipan_platform::{Clock, Platform};
use qipan_server::HEARTBEAT;
use qipan_table::{Timestamp, Uptime};

const WAIT_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct UptimeCache {
    heartbeats: Arc<dyn Heartbeats>,
    clock: Clock,
    uptime: Mutex<Arc<Uptime>>,
    last_read: tokio::sync::Mutex<Read>,
}

#[derive(Default)]
struct Read {
    began: Timestamp,
    outages: Option<i64>,
}

impl UptimeCache {
    pub(crate) fn start(platform: &Platform) -> Arc<Self> {
        let cache = Arc::new(Self {
            heartbeats: Arc::clone(&platform.log.heartbeats),
            clock: platform.clock.clone(),
            uptime: Mutex::default(),
            last_read: Default::default(),
        });
        let this = Arc::clone(&cache);
        platform.lifecycle.every("uptime", HEARTBEAT, move || {
            let this = Arc::clone(&this);
            async move { this.refresh().await.map(drop) }
        });
        cache
    }

    /// The time and the cached record. If the record is stale, it may wrongly show the platform as down.
    pub(crate) fn last(&self) -> (Timestamp, Arc<Uptime>) {
        (self.clock.now(), Arc::clone(&self.uptime.lock()))
    }

    /// As [`UptimeCache::last`], but reads the database again before it shows the platform as down.
    pub(crate) async fn now(&self) -> Result<(Timestamp, Arc<Uptime>), StoreError> {
        let (now, uptime) = self.last();
        if uptime.is_down(now) { self.refresh().await } else { Ok((now, uptime)) }
    }

    /// The time, and a record that was read at or after that time. Concurrent callers share one read.
    pub(crate) async fn refresh(&self) -> Result<(Timestamp, Arc<Uptime>), StoreError> {
        let asked = self.clock.now();
        let locked = tokio::time::timeout(WAIT_TIMEOUT, self.last_read.lock()).await;
        let mut last_read = locked.map_err(|_| StoreError::timed_out())?;
        if last_read.began <= asked {
            let began = self.clock.now();
            let summary = self.heartbeats.summary().await?;
            if last_read.outages == Some(summary.outages) {
                Arc::make_mut(&mut self.uptime.lock()).confirm(summary.confirmed);
            } else {
                let uptime = Uptime::new(self.heartbeats.outages().await?, summary.confirmed);
                *self.uptime.lock() = Arc::new(uptime);
            }
            *last_read = Read { began, outages: Some(summary.outages) };
        }
        Ok((asked, Arc::clone(&self.uptime.lock())))
    }
}
