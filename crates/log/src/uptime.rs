//! The heartbeats of the services that moves depend on. A gap between them is an outage, whose time is given back to
//! players' clocks.

use async_trait::async_trait;
use qipan_db::{Db, Value};
use qipan_games::Millis;
use qipan_table::{OUTAGE_GAP, Outage, Timestamp};
use uuid::Uuid;

use crate::Result;

/// How many of the latest outages are read: far more than could occur during one turn.
const OUTAGES_READ: i64 = 10_000;

/// How long a gateway's silence holds up every timeout. By then, projection has recorded the seats that it cut off.
const SILENCE_HANDLED: Millis = Millis::seconds(3);
const GATEWAY_KEPT: Millis = Millis::minutes(60);

qipan_table::uuid_id! {
    /// New each time that a gateway starts.
    GatewayId
}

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
    /// As `confirmed`, but also no later than the last heartbeat of any gateway that has only just gone silent.
    pub enforceable: Timestamp,
    /// Changes whenever an outage is recorded.
    pub outages: i64,
}

#[async_trait]
pub trait Heartbeats: Send + Sync {
    /// Records a heartbeat and, if it ends a gap, the outage.
    async fn record(&self, service: Component, now: Timestamp) -> Result<()>;

    /// Records one gateway's heartbeat. [`Heartbeats::record`] records that of the service as a whole.
    async fn record_gateway(&self, gateway: GatewayId, now: Timestamp) -> Result<()>;

    async fn forget_gateway(&self, gateway: GatewayId) -> Result<()>;

    /// The gateways that have been silent for longer than an outage while another was not, with their last heartbeats.
    async fn silent_gateways(&self) -> Result<Vec<(GatewayId, Timestamp)>>;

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

    async fn record_gateway(&self, gateway: GatewayId, now: Timestamp) -> Result<()> {
        const STEADY: &str =
            "UPDATE gateways SET beat_ms = CASE WHEN beat_ms < $2 THEN $2 ELSE beat_ms END WHERE id = $1";
        const FIRST: &str = "INSERT INTO gateways VALUES ($1, $2) ON CONFLICT DO NOTHING";
        if self.write(STEADY, &[&gateway.0, &now.0]).execute().await? == 0 {
            self.write("DELETE FROM gateways WHERE beat_ms < $1", &[&(now - GATEWAY_KEPT).0]).execute().await?;
            self.write(FIRST, &[&gateway.0, &now.0]).execute().await?;
        }
        Ok(())
    }

    async fn forget_gateway(&self, gateway: GatewayId) -> Result<()> {
        self.write("DELETE FROM gateways WHERE id = $1", &[&gateway.0]).execute().await?;
        Ok(())
    }

    async fn silent_gateways(&self) -> Result<Vec<(GatewayId, Timestamp)>> {
        const SQL: &str = "SELECT id, beat_ms FROM gateways WHERE beat_ms < (SELECT max(beat_ms) FROM gateways) - $1";
        let rows: Vec<(Uuid, i64)> = self.read(SQL, &[&(OUTAGE_GAP.0 as i64)]).all().await?;
        Ok(rows.into_iter().map(|(id, beat)| (GatewayId(id), Timestamp(beat))).collect())
    }

    async fn summary(&self) -> Result<HeartbeatSummary> {
        const SQL: &str = "SELECT min(beat_ms), CAST(sum(outages) AS bigint),
                (SELECT min(beat_ms) FROM gateways WHERE beat_ms > (SELECT max(beat_ms) FROM heartbeats) - $1)
            FROM heartbeats";
        let (confirmed, outages, gateways): (i64, i64, Option<i64>) =
            self.read(SQL, &[&(SILENCE_HANDLED.0 as i64)]).one().await?;
        let enforceable = Timestamp(gateways.map_or(confirmed, |oldest| oldest.min(confirmed)));
        Ok(HeartbeatSummary { confirmed: Timestamp(confirmed), enforceable, outages })
    }

    async fn outages(&self) -> Result<Vec<Outage>> {
        const SQL: &str = "SELECT from_ms, to_ms FROM outages ORDER BY to_ms DESC LIMIT $1";
        let rows: Vec<(i64, i64)> = self.read(SQL, &[&OUTAGES_READ]).all().await?;
        Ok(rows.into_iter().map(|(from, to)| Outage { from: Timestamp(from), to: Timestamp(to) }).collect())
    }
}
