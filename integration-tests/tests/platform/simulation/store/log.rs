//! Games, their logs and the outbox.

use std::sync::Arc;

use async_trait::async_trait;
use qipan_db::LatestTimeline;
use qipan_log::{Append, Appended, Appender, Clocks, Database, Entries, GameLocation, Games, Outbox, OutboxId, Result};
use qipan_table::{GameId, Head, PartitionSet, PlayerId, Seq, Timestamp};
use qipan_wire::bus::Listing;
use uuid::Uuid;

use super::{Store, Tables};
use crate::simulation::world::Bug;

impl Tables {
    fn append(&mut self, batch: Vec<Append>, mut outbox: OutboxId, bug: Option<Bug>) -> Appended {
        let (at, mut games) = (batch.iter().map(|row| row.listing.summary.head.at).max(), Vec::new());
        for Append { listing, previous_at, entry, .. } in batch {
            let (id, previous) = (listing.id, Head { seq: Seq(listing.summary.head.seq.0 - 1), at: previous_at });
            let head = self.games.get(&id).map_or(Head::default(), |(stored, _)| stored.summary.head);
            if head == previous || bug == Some(Bug::LastWriterWins) && head.seq == previous.seq.next() {
                let (stored, entries) = self.games.entry(id).or_insert_with(|| (listing.clone(), Vec::new()));
                *stored = listing;
                entries.truncate(previous.seq.0 as usize);
                entries.push(entry);
                games.push(id);
            }
        }
        if let Some(at) = at.filter(|_| !games.is_empty()) {
            // Real ids rise within a millisecond too.
            outbox = self.outbox.keys().last().map_or(outbox, |last| outbox.max(successor(*last)));
            self.outbox.insert(outbox, (at, games.clone()));
        }
        Appended { games, outbox }
    }

    /// Newest first.
    fn live(&self) -> impl Iterator<Item = Listing> {
        self.games.values().rev().map(|(game, _)| game).filter(|game| !game.summary.is_over()).cloned()
    }
}

fn successor(id: OutboxId) -> OutboxId {
    OutboxId(Uuid::from_u128(id.0.as_u128() + 1))
}

#[async_trait]
impl Database for Store {
    async fn check_schema(&self) -> Result<()> {
        self.query(|_| ()).await
    }

    async fn now(&self) -> Result<Timestamp> {
        let world = Arc::clone(&self.world);
        self.query(move |_| world.now()).await
    }

    fn latest_timeline(&self) -> LatestTimeline {
        LatestTimeline::default()
    }
}

#[async_trait]
impl Appender for Store {
    async fn append(&self, batch: &[&Append]) -> Result<Appended> {
        let (rows, outbox) = (batch.iter().copied().cloned().collect(), OutboxId(self.world.new_id()));
        let bug = self.world.bug;
        match self.query(move |tables| tables.append(rows, outbox, bug)).await {
            Err(_) if bug == Some(Bug::EarlyAcknowledgement) => {
                Ok(Appended { games: batch.iter().map(|row| row.listing.id).collect(), outbox })
            }
            appended => appended,
        }
    }

    fn max_batch(&self) -> usize {
        500
    }

    fn has_cheap_entries(&self) -> bool {
        true
    }

    fn max_concurrent_commits(&self) -> usize {
        2
    }
}

#[async_trait]
impl Entries for Store {
    async fn encoded(&self, game: GameId, after: Seq, limit: u32) -> Result<Vec<Vec<u8>>> {
        Ok(self.encoded_of_each(&[(game, after)], limit).await?.remove(0))
    }

    async fn encoded_of_each(&self, games: &[(GameId, Seq)], limit: u32) -> Result<Vec<Vec<Vec<u8>>>> {
        let games = games.to_vec();
        self.query(move |tables| {
            let read = |(game, after): (GameId, Seq)| {
                let entries = tables.games.get(&game).map_or(&[][..], |(_, entries)| entries);
                entries.iter().skip(after.0 as usize).take(limit as usize).cloned().collect()
            };
            games.into_iter().map(read).collect()
        })
        .await
    }

    async fn add_partitions(&self) -> Result<()> {
        self.query(|_| ()).await
    }
}

#[async_trait]
impl Games for Store {
    async fn get(&self, ids: &[GameId]) -> Result<Vec<Listing>> {
        let ids = ids.to_vec();
        self.query(move |tables| ids.iter().filter_map(|id| Some(tables.games.get(id)?.0.clone())).collect()).await
    }

    async fn live(&self, partitions: PartitionSet, before: Uuid, limit: u32) -> Result<Vec<Listing>> {
        let limit = if self.world.bug == Some(Bug::NoSweep) { 0 } else { limit as usize };
        self.query(move |tables| {
            tables
                .live()
                .filter(|game| game.id.0 < before && partitions.contains(game.id.partition()))
                .take(limit)
                .collect()
        })
        .await
    }

    async fn count_live(&self) -> Result<usize> {
        self.query(|tables| tables.live().count()).await
    }

    async fn live_of(&self, player: PlayerId, limit: u32) -> Result<Vec<Listing>> {
        let is_theirs = move |game: &Listing| game.players.contains(&player);
        self.query(move |tables| tables.live().filter(is_theirs).take(limit as usize).collect()).await
    }

    async fn watchable(&self, _: Option<&str>, _: Uuid, _: u32) -> Result<Vec<Listing>> {
        unreachable!("no simulated client lists games")
    }

    async fn detached_spans(&self) -> Result<Vec<std::ops::Range<qipan_table::Timestamp>>> {
        unreachable!("no simulated client explores")
    }

    async fn clocks(&self, _: GameId) -> Result<Option<Clocks>> {
        unreachable!("no simulated client asks for clocks")
    }

    async fn is_agreed_restart(&self, _: GameId) -> Result<bool> {
        self.query(|_| false).await
    }

    async fn locate(&self, game: GameId) -> Result<GameLocation> {
        self.query(move |tables| if tables.has_game(game) { GameLocation::Exists } else { GameLocation::Unknown }).await
    }
}

#[async_trait]
impl Outbox for Store {
    async fn clear(&self, ids: &[OutboxId]) -> Result<()> {
        let ids = ids.to_vec();
        self.query(move |tables| tables.outbox.retain(|id, _| !ids.contains(id))).await
    }

    async fn claim(&self, stale: Timestamp, now: Timestamp, limit: u32) -> Result<Vec<(OutboxId, Vec<GameId>)>> {
        self.query(move |tables| {
            let rows = tables.outbox.iter_mut().filter(|(_, (sent, _))| *sent < stale).take(limit as usize);
            let claimed = rows.map(|(id, (sent, games))| {
                *sent = now;
                (*id, games.clone())
            });
            claimed.collect()
        })
        .await
    }

    async fn oldest(&self) -> Result<Option<Timestamp>> {
        self.query(|tables| tables.outbox.keys().next().map(|id| Timestamp(qipan_db::time_of(id.0)))).await
    }
}
