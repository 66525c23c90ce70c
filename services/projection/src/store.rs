//! Which seats have a live stream: the union of what each projection replica holds under its lease.

use std::collections::HashMap;

use async_trait::async_trait;
use qipan_db::Db;
use qipan_db::packed;
use qipan_db::{Array, Dialect};
use qipan_games::{Millis, SeatSet};
use qipan_interfaces::LeaseId;
use qipan_interfaces::PresenceReader;
use qipan_log::Result;
use qipan_table::{GameId, Timestamp};
use uuid::Uuid;

/// How long a replica's seats count as present after it last renewed its lease.
pub const LEASE: Millis = Millis::seconds(5);

/// What a projection replica stores. It is a trait so that a simulation can stand in for the database.
#[async_trait]
pub trait PresenceWriter: Send + Sync {
    /// Takes a new lease, and deletes those that expired long ago.
    async fn lease(&self, now: Timestamp) -> Result<LeaseId>;

    /// `false` if the lease has expired, when its holder must take a new one and write all its seats again.
    async fn renew(&self, lease: LeaseId, now: Timestamp) -> Result<bool>;

    /// Sets the seats that a lease holds in each of some games.
    async fn set(&self, lease: LeaseId, games: &[(GameId, SeatSet)]) -> Result<()>;
}

#[derive(Clone, Debug)]
pub struct Presence(Db);

impl Presence {
    pub fn new(db: &Db) -> Self {
        Self(db.clone())
    }
}

#[async_trait]
impl PresenceWriter for Presence {
    async fn lease(&self, now: Timestamp) -> Result<LeaseId> {
        const SWEEP: [&str; 2] = [
            "DELETE FROM presence WHERE lease_id IN (SELECT id FROM leases WHERE renewed_ms < $1)",
            "DELETE FROM leases WHERE renewed_ms < $1",
        ];
        let id = Uuid::now_v7();
        for sql in SWEEP {
            self.0.write(sql, &[&(now - Millis::minutes(1)).0]).execute().await?;
        }
        self.0.write("INSERT INTO leases VALUES ($1, $2)", &[&id, &now.0]).execute().await?;
        Ok(LeaseId(id))
    }

    async fn renew(&self, lease: LeaseId, now: Timestamp) -> Result<bool> {
        const SQL: &str = "UPDATE leases SET renewed_ms = $2 WHERE id = $1 AND renewed_ms >= $3";
        Ok(self.0.write(SQL, &[&lease.0, &now.0, &(now - LEASE).0]).execute().await? == 1)
    }

    async fn set(&self, lease: LeaseId, games: &[(GameId, SeatSet)]) -> Result<()> {
        const POSTGRES: &str = "WITH left_games AS (
                DELETE FROM presence WHERE lease_id = $1 AND game_id = ANY (ARRAY(
                    SELECT id FROM unnest($2, $3) AS b (id, seats) WHERE b.seats = 0))
            )
            INSERT INTO presence SELECT id, $1, seats FROM unnest($2, $3) AS b (id, seats) WHERE seats <> 0
            ON CONFLICT (game_id, lease_id) DO UPDATE SET seats = excluded.seats";
        const SQLITE_LEAVE: &str = "DELETE FROM presence WHERE game_id = $1 AND lease_id = $2";
        const SQLITE_SET: &str = "INSERT OR REPLACE INTO presence VALUES ($1, $2, $3)";
        let (ids, seats): (Vec<_>, Vec<_>) = games.iter().map(|(id, seats)| (id.0, i16::from(seats.bits()))).unzip();
        if self.0.dialect() == Dialect::Postgres {
            self.0.write(POSTGRES, &[&lease.0, &Array(ids), &Array(seats)]).execute().await?;
            return Ok(());
        }
        let mut transaction = self.0.begin().await?;
        for (id, seats) in ids.into_iter().zip(seats) {
            let sql = if seats == 0 { SQLITE_LEAVE } else { SQLITE_SET };
            transaction.query(sql, &[&id, &lease.0, &seats]).execute().await?;
        }
        Ok(transaction.commit().await?)
    }
}

#[async_trait]
impl PresenceReader for Presence {
    async fn leases(&self, now: Timestamp) -> Result<Vec<LeaseId>> {
        const SQL: &str = "SELECT id FROM leases WHERE renewed_ms >= $1 ORDER BY id";
        let ids: Vec<Uuid> = self.0.read(SQL, &[&(now - LEASE).0]).all().await?;
        Ok(ids.into_iter().map(LeaseId).collect())
    }

    async fn present(&self, games: &[GameId], now: Timestamp) -> Result<HashMap<GameId, SeatSet>> {
        let sql = "SELECT game_id, seats FROM presence JOIN leases ON id = lease_id WHERE renewed_ms >= $2 AND game_id {IN $1}";
        let ids = packed(games.iter().map(|id| id.0));
        let rows: Vec<(Uuid, i16)> = self.0.read(sql, &[&ids, &(now - LEASE).0]).all().await?;
        let mut present = HashMap::<_, SeatSet>::new();
        for (game, seats) in rows {
            let union = present.entry(GameId(game)).or_default();
            *union = SeatSet::from_bits(union.bits() | seats as u8);
        }
        Ok(present)
    }
}
