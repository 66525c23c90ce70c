//! Reads the position index. Segments never change, so what is costly to read of them is kept.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use qipan_interfaces::FeedPosition;
use qipan_positions::{Key, Position, Postings, SegmentFacts};
use qipan_wire::ApiError;
use tokio::task::spawn_blocking;
use uuid::Uuid;

use super::decode;
use super::lookup::{Lookup, SegmentLookup};
use super::popular::{self, PopularPositions, PositionGames};
use crate::store::{ArchiveStore, Probe, Probed, Segment};

/// At 32 bytes each. Past this, a popular position's query reads the rest from the database.
const MAX_CACHED_GAMES: i64 = 5_000_000;
const CORRECTED_A_QUERY: usize = 5000;

#[derive(Clone)]
pub(crate) struct IndexReader {
    store: ArchiveStore,
    facts: Arc<Mutex<HashMap<Uuid, Arc<SegmentFacts>>>>,
    popular: Arc<PopularPositions>,
    /// The last correction, and the numbers of all the results that had been replaced by then, ascending.
    superseded: Arc<Mutex<(FeedPosition, Arc<[i64]>)>>,
}

impl IndexReader {
    pub fn new(store: ArchiveStore) -> Self {
        Self { store, facts: Arc::default(), popular: Arc::default(), superseded: Arc::default() }
    }

    /// Without a position, it finds every game. `with_long_games` is for [`Lookup::long_games`].
    pub async fn look_up(&self, position: Option<&Position>, with_long_games: bool) -> Result<Lookup, ApiError> {
        let long_key = position.filter(|_| with_long_games).map(|position| Key::of_long_games(position.game));
        let key = position.map(|position| position.key);
        let probes = self.store.segments.probe(key, long_key).await?;
        let is_gone = |id: &Uuid| probes.iter().all(|probe| probe.segment.id != *id);
        if self.facts.lock().extract_if(|id, _| is_gone(id)).count() > 0 {
            self.popular.remove_segments(is_gone);
        }
        let (covered, mut segments) = (probes.last().map_or(0, |last| last.segment.through), Vec::new());
        let mut room = popular::BYTES_A_QUERY;
        for Probe { segment, block, other_block } in probes {
            let at_position = self.position_games(segment.id, key, block, &mut room).await?;
            let long_games = self.position_games(segment.id, long_key, other_block, &mut room).await?;
            if position.is_none() || at_position.is_some() || long_games.is_some() {
                segments.push(SegmentLookup { facts: self.facts_of(segment).await?, at_position, long_games });
            }
        }
        // After the segments, so that no game is there under both its old result and its new one.
        let (superseded, detached) = (self.superseded().await?, self.store.log.games.detached_spans().await?);
        Ok(Lookup { covered, has_position: position.is_some(), segments, superseded, detached })
    }

    /// `None` if there are none. A popular position's are kept if they fit in `room`.
    async fn position_games(
        &self,
        segment: Uuid,
        key: Option<Key>,
        block: Probed,
        room: &mut usize,
    ) -> Result<Option<Arc<PositionGames>>, ApiError> {
        let Some(key) = key else { return Ok(None) };
        let read = move |block: Vec<u8>| Postings::read(&decode(&block)?, key).map(PositionGames::new).map(Arc::new);
        match block {
            Probed::Missing => Ok(None),
            Probed::Encoded(block) => Ok(Some(read(block)?).filter(|games| !games.postings.numbers().is_empty())),
            Probed::Large => {
                let games = match self.popular.get(segment, key) {
                    Some(games) => games,
                    None => {
                        let block = self.store.segments.blocks(segment, &(key..=key)).await?.pop();
                        let block = block.ok_or_else(changed)?;
                        spawn_blocking(move || read(block)).await.map_err(ApiError::internal)??
                    }
                };
                // Then that was another key's block, and the segment is being removed.
                if games.postings.numbers().is_empty() {
                    return Err(changed());
                }
                if let Some(left) = room.checked_sub(games.bytes()) {
                    *room = left;
                    self.popular.put(segment, key, Arc::clone(&games));
                }
                Ok(Some(games))
            }
        }
    }

    async fn facts_of(&self, Segment { id, after, through, .. }: Segment) -> Result<Arc<SegmentFacts>, ApiError> {
        if let Some(facts) = self.facts.lock().get(&id) {
            return Ok(Arc::clone(facts));
        }
        let games = self.store.segments.games(id).await?.ok_or_else(changed)?;
        let decoded = spawn_blocking(move || SegmentFacts::new(decode(&games)?, after, through));
        let facts = Arc::new(decoded.await.map_err(ApiError::internal)??);
        let mut cache = self.facts.lock();
        let cached: i64 = cache.values().map(|other| other.numbers().end - other.numbers().start).sum();
        // Queries go through the segments in one order, so making room would drop each just before its use.
        if cached + through - after <= MAX_CACHED_GAMES {
            cache.insert(id, Arc::clone(&facts));
        }
        Ok(facts)
    }

    async fn superseded(&self) -> Result<Arc<[i64]>, ApiError> {
        let last = self.store.games.last_correction().await?;
        let (known, numbers) = self.superseded.lock().clone();
        if known == last {
            return Ok(numbers);
        }
        // After a restore, what is known may be of results that are gone.
        let is_sound = self.store.results.resume_point(known).await? == known;
        let (after, mut numbers) = if is_sound { (known.number, numbers.to_vec()) } else { (0, Vec::new()) };
        for games in self.store.games.corrected_after(after).await?.chunks(CORRECTED_A_QUERY) {
            numbers.extend(self.store.results.superseded(games).await?);
        }
        numbers.sort();
        numbers.dedup();
        let numbers = Arc::<[i64]>::from(numbers);
        *self.superseded.lock() = (last, Arc::clone(&numbers));
        Ok(numbers)
    }
}

fn changed() -> ApiError {
    ApiError::try_again("the position index has just changed")
}
