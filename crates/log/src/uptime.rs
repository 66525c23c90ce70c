//! The heartbeats of the services that moves depend on. A gap between them is an outage, whose time is given back to
//! players' clocks.

use async_trait::async_trait;
use qipan_db::{Db, Value};
use qipan_table::{OUTAGE_GAP, Outage, Timestamp};

use crate::Result;

/// How many of the latest outages are read: far more than could occur during one turn.
const OUTAGES_READ: i64 = 10_000;

/// A service without which no move can be made or seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    Gateway,
    Projection,
    Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeartbeatSummary {
    /// The oldest of the services' latest heartbeats.
    pub confirmed: Timestamp,
    /// Changes whenever an outage is recorded.
    pub outages: i64,
}

#[async_trait]
pub trait Heartbeats: Send + Sync {
    /// Records a heartbeat and, if it ends a gap, the outage.
    async fn record(&self, service: Component, now: Timestamp) -> Result<()>;

    async fn summary(&self) -> Result<HeartbeatSummary>;

    /// The latest outages of every service.
    async fn outages(&self) -> Result<Vec<Outage>>;
}

#[async_trait]
impl Heartbeats for Db {
    async fn record(&self, service: Component, now: Timestamp) -> Result<()> {
        const STEADY: &str = "UPDATE heartbeats SET beat_ms = CASE WHEN beat_ms < $2 THEN $2 ELSE beat_ms END
            WHERE service = $1 AND beat_ms >= $3";
        const AFTER_GAP: [&str; 2] = [
            "INSERT INTO outages SELECT service, beat_ms, $2 FROM heartbeats WHERE service = $1 AND beat_ms < $3
                ON CONFLICT DO NOTHING",
            "UPDATE heartbeats SET beat_ms = $2, outages = outages + 1 WHERE service = $1 AND beat_ms < $3",
        ];
        let name = match service {
            Component::Gateway => "gateway",
            Component::Projection => "projection",
            Component::Rules => "rules",
        };
        let values: &[&dyn Value] = &[&name, &now.0, &(now - OUTAGE_GAP).0];
        if self.write(STEADY, values).execute().await? == 0 {
            let mut transaction = self.begin().await?;
            for sql in AFTER_GAP {
                transaction.query(sql, values).execute().await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    async fn summary(&self) -> Result<HeartbeatSummary> {
        const SQL: &str = "SELECT min(beat_ms), CAST(sum(outages) AS bigint) FROM heartbeats";
        let (confirmed, outages) = self.read(SQL, &[]).one().await?;
        Ok(HeartbeatSummary { confirmed: Timestamp(confirmed), outages })
    }

    async fn outages(&self) -> Result<Vec<Outage>> {
        const SQL: &str = "SELECT from_ms, to_ms FROM outages ORDER BY to_ms DESC LIMIT $1";
        let rows: Vec<(i64, i64)> = self.read(SQL, &[&OUTAGES_READ]).all().await?;
        Ok(rows.into_iter().map(|(from, to)| Outage { from: Timestamp(from), to: Timestamp(to) }).collect())
    }
}
