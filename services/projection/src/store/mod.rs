//! Which seats have a live stream: the union of what each projection replica holds under its lease.

mod cutoffs;

use std::collections::HashMap;

use async_trait::async_trait;
pub use cutoffs::CutoffWriter;
use qipan_db::{Array, Db, Dialect, packed};
use qipan_games::{Millis, Seat, SeatSet};
use qipan_interfaces::{Cutoff, LeaseId, PresenceReader};
use qipan_log::{GatewayId, Result};
use qipan_table::{CorruptLog, GameId, Outage, Timestamp};
use uuid::Uuid;

/// How long a replica's seats count as present after it last renewed its lease.
pub const LEASE: Millis = Millis::seconds(5);

/// One or more streams of a game: their seats, and their gateway if it has an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub gateway: Option<GatewayId>,
    pub seats: SeatSet,
}

impl Route {
    const BYTES: usize = 17;

    fn pack(routes: &[Self]) -> Vec<u8> {
        let bytes = |route: &Self| {
            route.gateway.map_or(Uuid::nil(), |id| id.0).into_bytes().into_iter().chain([route.seats.bits()])
        };
        routes.iter().flat_map(bytes).collect()
    }

    fn unpack(bytes: &[u8]) -> impl Iterator<Item = Self> {
        bytes.as_chunks::<{ Self::BYTES }>().0.iter().map(|&[gateway @ .., seats]| Self {
            gateway: Some(GatewayId(Uuid::from_bytes(gateway))).filter(|id| !id.0.is_nil()),
            seats: SeatSet::from_bits(seats),
        })
    }

    pub fn all_seats(routes: &[Self]) -> SeatSet {
        routes.iter().flat_map(|route| route.seats.iter()).collect()
    }
}

/// What a projection replica stores. It is a trait so that a simulation can stand in for the database.
#[async_trait]
pub trait PresenceWriter: CutoffWriter {
    /// Takes a new lease, and deletes those that expired long ago.
    async fn lease(&self, now: Timestamp) -> Result<LeaseId>;

    /// `false` if the lease has expired, when its holder must take a new one and write all its seats again.
    async fn renew(&self, lease: LeaseId, now: Timestamp) -> Result<bool>;

    /// Sets the streams that a lease holds in each of some games.
    async fn set(&self, lease: LeaseId, games: &[(GameId, Vec<Route>)]) -> Result<()>;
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

    async fn set(&self, lease: LeaseId, games: &[(GameId, Vec<Route>)]) -> Result<()> {
        const POSTGRES: &str = "WITH left_games AS (
                DELETE FROM presence WHERE lease_id = $1 AND game_id = ANY (ARRAY(
                    SELECT id FROM unnest($2, $3) AS b (id, seats) WHERE b.seats = 0))
            )
            INSERT INTO presence SELECT id, $1, seats, routes FROM unnest($2, $3, $4) AS b (id, seats, routes) WHERE seats <> 0
            ON CONFLICT (game_id, lease_id) DO UPDATE SET seats = excluded.seats, routes = excluded.routes";
        const SQLITE_LEAVE: &str = "DELETE FROM presence WHERE game_id = $1 AND lease_id = $2";
        const SQLITE_SET: &str = "INSERT OR REPLACE INTO presence VALUES ($1, $2, $3)";
        let (ids, seats): (Vec<_>, Vec<_>) =
            games.iter().map(|(id, routes)| (id.0, i16::from(Route::all_seats(routes).bits()))).unzip();
        if self.0.dialect() == Dialect::Postgres {
            let routes = Array::of(games, |(_, routes)| Route::pack(routes));
            self.0.write(POSTGRES, &[&lease.0, &Array(ids), &Array(seats), &routes]).execute().await?;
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

    async fn cutoffs(&self, games: &[GameId]) -> Result<Vec<Cutoff>> {
        const SQL: &str = "SELECT game_id, seat, from_ms, to_ms FROM cutoffs WHERE game_id {IN $1}";
        let rows: Vec<(Uuid, i16, i64, i64)> = self.0.read(SQL, &[&packed(games.iter().map(|id| id.0))]).all().await?;
        let cutoff = |(game, seat, from, to)| {
            let seat = Seat::new(seat as usize).ok_or(CorruptLog("a cutoff is of no seat"))?;
            Ok(Cutoff { game: GameId(game), seat, outage: Outage { from: Timestamp(from), to: Timestamp(to) } })
        };
        rows.into_iter().map(cutoff).collect()
    }

    async fn cutoffs_version(&self) -> Result<(i64, i64)> {
        Ok(self.0.read("SELECT count(*), coalesce(max(from_ms), 0) FROM cutoffs", &[]).one().await?)
    }

    async fn cutoff_ends(&self) -> Result<HashMap<GameId, Timestamp>> {
        let rows: Vec<(Uuid, i64)> =
            self.0.read("SELECT game_id, max(to_ms) FROM cutoffs GROUP BY game_id", &[]).all().await?;
        Ok(rows.into_iter().map(|(game, end)| (GameId(game), Timestamp(end))).collect())
    }
}
