//! The services' heartbeats, and the gaps between them.

use qipan_table::{OUTAGE_GAP, Outage, Timestamp};

use crate::{Db, Result};

/// Far more than one turn could span.
const OUTAGES_READ: i64 = 10_000;

/// A service without which no move can be made or seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vital {
    Gateway,
    Projection,
    Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulse {
    /// The oldest of the services' latest heartbeats.
    pub confirmed: Timestamp,
    /// Changes whenever an outage is recorded.
    pub outages: i64,
}

#[derive(Clone, Debug)]
pub struct Heartbeats(pub(crate) Db);

impl Heartbeats {
    /// Records a heartbeat and, if it ends a gap, the outage.
    pub async fn beat(&self, service: Vital, now: Timestamp) -> Result<()> {
        const STEADY: &str = "UPDATE heartbeats SET beat_ms = CASE WHEN beat_ms < $2 THEN $2 ELSE beat_ms END
            WHERE service = $1 AND beat_ms >= $3";
        const AFTER_GAP: [&str; 2] = [
            "INSERT INTO outages SELECT service, beat_ms, $2 FROM heartbeats WHERE service = $1 AND beat_ms < $3
                ON CONFLICT DO NOTHING",
            "UPDATE heartbeats SET beat_ms = $2, outages = outages + 1 WHERE service = $1 AND beat_ms < $3",
        ];
        let name = match service {
            Vital::Gateway => "gateway",
            Vital::Projection => "projection",
            Vital::Rules => "rules",
        };
        write_to!(self, |pool| {
            let query = |sql| sqlx::query(sql).bind(name).bind(now.0).bind((now - OUTAGE_GAP).0);
            if query(STEADY).execute(pool).await?.rows_affected() == 0 {
                let mut transaction = pool.begin().await?;
                for sql in AFTER_GAP {
                    query(sql).execute(&mut *transaction).await?;
                }
                transaction.commit().await?;
            }
        })
    }

    pub async fn pulse(&self) -> Result<Pulse> {
        const SQL: &str = "SELECT min(beat_ms), CAST(sum(outages) AS bigint) FROM heartbeats";
        let (confirmed, outages) = read!(self, |pool| sqlx::query_as(SQL).fetch_one(pool).await?)?;
        Ok(Pulse { confirmed: Timestamp(confirmed), outages })
    }

    /// The latest outages of every service.
    pub async fn outages(&self) -> Result<Vec<Outage>> {
        const SQL: &str = "SELECT from_ms, to_ms FROM outages ORDER BY to_ms DESC LIMIT $1";
        let rows: Vec<(i64, i64)> = read!(self, |pool| sqlx::query_as(SQL).bind(OUTAGES_READ).fetch_all(pool).await?)?;
        Ok(rows.into_iter().map(|(from, to)| Outage { from: Timestamp(from), to: Timestamp(to) }).collect())
    }
}
