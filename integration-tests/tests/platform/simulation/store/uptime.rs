//! Heartbeats and presence.

use std::collections::HashMap;

use async_trait::async_trait;
use qipan_games::{Millis, SeatSet};
use qipan_interfaces::{LeaseId, PresenceReader};
use qipan_log::{Component, HeartbeatSummary, Heartbeats, Result};
use qipan_projection::store::{LEASE, PresenceWriter};
use qipan_table::{GameId, OUTAGE_GAP, Outage, Timestamp};

use super::{Store, Tables};
use crate::simulation::world::Bug;

#[async_trait]
impl Heartbeats for Store {
    async fn record(&self, service: Component, now: Timestamp) -> Result<()> {
        let is_forgetful = self.world.bug == Some(Bug::ForgottenOutage);
        self.query(move |tables| {
            let last = &mut tables.heartbeats[service as usize];
            if *last < now - OUTAGE_GAP && !is_forgetful {
                tables.outages.push(Outage { from: *last, to: now });
            }
            *last = now.max(*last);
        })
        .await
    }

    async fn summary(&self) -> Result<HeartbeatSummary> {
        self.query(|tables| HeartbeatSummary {
            confirmed: tables.heartbeats.into_iter().min().unwrap(),
            outages: tables.outages.len() as i64,
        })
        .await
    }

    async fn outages(&self) -> Result<Vec<Outage>> {
        let mut outages = self.query(|tables| tables.outages.clone()).await?;
        outages.sort_by_key(|outage| std::cmp::Reverse(outage.to));
        Ok(outages)
    }
}

impl Tables {
    fn is_fresh(&self, lease: LeaseId, now: Timestamp) -> bool {
        self.leases.get(&lease).is_some_and(|renewed| *renewed >= now - LEASE)
    }
}

#[async_trait]
impl PresenceWriter for Store {
    async fn lease(&self, now: Timestamp) -> Result<LeaseId> {
        let lease = LeaseId(self.world.new_id());
        self.query(move |tables| {
            tables.leases.retain(|_, renewed| *renewed >= now - Millis::minutes(1));
            tables.leases.insert(lease, now);
            lease
        })
        .await
    }

    async fn renew(&self, lease: LeaseId, now: Timestamp) -> Result<bool> {
        self.query(move |tables| tables.is_fresh(lease, now) && tables.leases.insert(lease, now).is_some()).await
    }

    async fn set(&self, lease: LeaseId, games: &[(GameId, SeatSet)]) -> Result<()> {
        let rows: Vec<_> = games.iter().map(|(game, seats)| ((*game, lease), *seats)).collect();
        self.query(move |tables| {
            tables.presence.extend(rows);
            tables.presence.retain(|_, seats| !seats.is_empty());
        })
        .await
    }
}

#[async_trait]
impl PresenceReader for Store {
    async fn leases(&self, now: Timestamp) -> Result<Vec<LeaseId>> {
        self.query(move |tables| tables.leases.keys().copied().filter(|lease| tables.is_fresh(*lease, now)).collect())
            .await
    }

    async fn present(&self, games: &[GameId], now: Timestamp) -> Result<HashMap<GameId, SeatSet>> {
        let games = games.to_vec();
        self.query(move |tables| {
            let mut present = HashMap::<_, SeatSet>::new();
            for ((game, lease), seats) in &tables.presence {
                if games.contains(game) && tables.is_fresh(*lease, now) {
                    let union = present.entry(*game).or_default();
                    *union = SeatSet::from_bits(union.bits() | seats.bits());
                }
            }
            present
        })
        .await
    }
}
