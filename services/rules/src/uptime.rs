//! This replica's copy of the heartbeats' record, so that a move needs no query to be credited its outages.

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

    /// The time, and the record as last read, which may show the platform as down for that reason alone.
    pub(crate) fn last(&self) -> (Timestamp, Arc<Uptime>) {
        (self.clock.now(), Arc::clone(&self.uptime.lock()))
    }

    /// The time, and a record that shows the platform as down only if it was so in the store at that time.
    pub(crate) async fn now(&self) -> Result<(Timestamp, Arc<Uptime>), StoreError> {
        let (now, uptime) = self.last();
        if uptime.is_down(now) { self.refresh().await } else { Ok((now, uptime)) }
    }

    /// The time, and the record as read no earlier. Callers that queue behind one read share the next.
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
