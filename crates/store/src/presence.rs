//! Which seats have a live stream: the union of what each projection replica holds under its lease.

use std::collections::HashMap;

use qipan_games::{Millis, SeatSet};
use qipan_table::{GameId, Timestamp};
use uuid::Uuid;

use crate::db::{in_time, packed};
use crate::{Db, Result};

/// How long a replica's seats count as present after it last renewed its lease.
pub const LEASE: Millis = Millis::seconds(5);

qipan_table::uuid_id!(LeaseId);

#[derive(Clone, Debug)]
pub struct Presence(pub(crate) Db);

impl Presence {
    /// Takes a new lease, and sweeps away those that lapsed long ago.
    pub async fn lease(&self, now: Timestamp) -> Result<LeaseId> {
        const SWEEP: [&str; 2] = [
            "DELETE FROM presence WHERE lease_id IN (SELECT id FROM leases WHERE renewed_ms < $1)",
            "DELETE FROM leases WHERE renewed_ms < $1",
        ];
        let id = Uuid::now_v7();
        write_to!(self, |pool| {
            for sql in SWEEP {
                sqlx::query(sql).bind((now - Millis::minutes(1)).0).execute(pool).await?;
            }
            sqlx::query("INSERT INTO leases VALUES ($1, $2)").bind(id).bind(now.0).execute(pool).await?;
            LeaseId(id)
        })
    }

    /// `false` if the lease has lapsed, when its holder must take a new one and write all its seats again.
    pub async fn renew(&self, lease: LeaseId, now: Timestamp) -> Result<bool> {
        const SQL: &str = "UPDATE leases SET renewed_ms = $2 WHERE id = $1 AND renewed_ms >= $3";
        write_to!(self, |pool| {
            sqlx::query(SQL).bind(lease.0).bind(now.0).bind((now - LEASE).0).execute(pool).await?.rows_affected() == 1
        })
    }

    /// The leases that count, in order.
    pub async fn leases(&self, now: Timestamp) -> Result<Vec<LeaseId>> {
        const SQL: &str = "SELECT id FROM leases WHERE renewed_ms >= $1 ORDER BY id";
        let ids: Vec<Uuid> = read!(self, |pool| sqlx::query_scalar(SQL).bind((now - LEASE).0).fetch_all(pool).await?)?;
        Ok(ids.into_iter().map(LeaseId).collect())
    }

    /// Sets the seats that a lease holds in each of some games.
    pub async fn set(&self, lease: LeaseId, games: &[(GameId, SeatSet)]) -> Result<()> {
        let (ids, seats): (Vec<_>, Vec<_>) = games.iter().map(|(id, seats)| (id.0, i16::from(seats.bits()))).unzip();
        in_time(async {
            match &self.0 {
                Db::Postgres(pool) => {
                    const SQL: &str = "WITH left_games AS (
                            DELETE FROM presence WHERE lease_id = $1 AND game_id = ANY (ARRAY(
                                SELECT id FROM unnest($2, $3) AS b (id, seats) WHERE b.seats = 0))
                        )
                        INSERT INTO presence SELECT id, $1, seats FROM unnest($2, $3) AS b (id, seats) WHERE seats <> 0
                        ON CONFLICT (game_id, lease_id) DO UPDATE SET seats = excluded.seats";
                    sqlx::query(SQL).bind(lease.0).bind(ids).bind(seats).execute(pool).await?;
                }
                Db::Sqlite { writer, .. } => {
                    let mut transaction = writer.begin().await?;
                    for (id, seats) in ids.into_iter().zip(seats) {
                        let query = match seats {
                            0 => sqlx::query("DELETE FROM presence WHERE game_id = $1 AND lease_id = $2"),
                            _ => sqlx::query("INSERT OR REPLACE INTO presence VALUES ($1, $2, $3)"),
                        };
                        query.bind(id).bind(lease.0).bind(seats).execute(&mut *transaction).await?;
                    }
                    transaction.commit().await?;
                }
            }
            Ok(())
        })
        .await
    }

    /// The seats that are present, for those of `games` that have any.
    pub async fn present(&self, games: &[GameId], now: Timestamp) -> Result<HashMap<GameId, SeatSet>> {
        let sql = with_ids!(
            self,
            "SELECT game_id, seats FROM presence JOIN leases ON id = lease_id WHERE renewed_ms >= $2 AND game_id"
        );
        let ids = packed(games.iter().map(|id| id.0));
        let rows: Vec<(Uuid, i16)> =
            read!(self, |pool| sqlx::query_as(sql).bind(&ids).bind((now - LEASE).0).fetch_all(pool).await?)?;
        let mut present = HashMap::<_, SeatSet>::new();
        for (game, seats) in rows {
            let union = present.entry(GameId(game)).or_default();
            *union = SeatSet::from_bits(union.bits() | seats as u8);
        }
        Ok(present)
    }
}
