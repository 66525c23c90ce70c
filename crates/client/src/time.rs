//! The server's time, and the lag ticket.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tokio::time::Instant;

use crate::{Client, Error, pb};

/// The server honours a ticket for this long.
const TICKET_LIFE: Duration = Duration::from_secs(120);

#[derive(Debug, Default)]
pub(crate) struct Timing {
    offset_ms: i64,
    ticket: Option<(String, Instant)>,
}

impl Client {
    /// Has the server measure the round trip, and returns it. For two minutes, actions carry the lag ticket.
    pub async fn sync_time(&self) -> Result<Duration, Error> {
        // The two calls are retried as one, or a pause between them would be measured as lag.
        let both = || async {
            let probe = self.clock_stub().sync_time(pb::SyncTimeRequest::default()).await?.into_inner().probe;
            self.clock_stub().sync_time(pb::SyncTimeRequest { probe }).await
        };
        let reply = self.retry(both).await?;
        let server_now_ms = reply.server_time_ms.saturating_add((reply.round_trip_ms / 2).into());
        *self.timing.lock() = Timing {
            offset_ms: server_now_ms.saturating_sub(local_time_ms()),
            ticket: Some((reply.lag_ticket, Instant::now())),
        };
        Ok(Duration::from_millis(reply.round_trip_ms.into()))
    }

    /// How far the server's clock is ahead of this machine's; zero until [`Client::sync_time`].
    pub fn server_offset_ms(&self) -> i64 {
        self.timing.lock().offset_ms
    }

    /// Now, on the server's clock.
    pub fn server_time_ms(&self) -> i64 {
        local_time_ms().saturating_add(self.server_offset_ms())
    }

    /// Empty unless one has been measured lately.
    pub fn lag_ticket(&self) -> String {
        let timing = self.timing.lock();
        let fresh = timing.ticket.as_ref().filter(|(_, measured)| measured.elapsed() < TICKET_LIFE);
        fresh.map(|(ticket, _)| ticket.clone()).unwrap_or_default()
    }
}

fn local_time_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
