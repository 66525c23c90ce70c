//! Reads the position index. A segment keeps a game after its correction or its month's removal, so those are taken out here.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use qipan_interfaces::FeedPosition;
use qipan_positions::{DamagedIndex, Exploration, Facts, GameFilter, Key, Position, SegmentFacts, games_at};
use qipan_table::Timestamp;
use qipan_wire::ApiError;
use qipan_wire::internal::PositionBlock;
use uuid::Uuid;

use super::decode;
use crate::store::{ArchiveStore, Segment};

/// At 32 bytes each. Past this, a popular position's query reads the rest from the database.
const MAX_CACHED_GAMES: i64 = 5_000_000;
const CORRECTED_A_QUERY: usize = 5000;

#[derive(Clone)]
pub(crate) struct IndexReader {
    store: ArchiveStore,
    facts: Arc<Mutex<HashMap<Uuid, Arc<SegmentFacts>>>>,
    /// The last correction, and the numbers of all the results that had been replaced by then, ascending.
    superseded: Arc<Mutex<(FeedPosition, Arc<[i64]>)>>,
}

/// What the index holds for a position, or for every game.
pub(crate) struct Lookup {
    /// The index has the results up to this number.
    pub covered: i64,
    keys: [Option<Key>; 2],
    /// Only the segments that hold some of it.
    segments: Vec<(Arc<SegmentFacts>, [PositionBlock; 2])>,
    superseded: Arc<[i64]>,
    detached: Vec<Range<Timestamp>>,
}

impl IndexReader {
    pub fn new(store: ArchiveStore) -> Self {
        Self { store, facts: Arc::default(), superseded: Arc::default() }
    }

    /// Without a position, it finds every game. `with_long_games` is for [`Lookup::long_games`].
    pub async fn look_up(&self, position: Option<&Position>, with_long_games: bool) -> Result<Lookup, ApiError> {
        let long_games = position.filter(|_| with_long_games).map(|position| Key::of_long_games(position.game));
        let keys = [position.map(|position| position.key), long_games];
        let probes = self.store.segments.probe(keys).await?;
        self.facts.lock().retain(|id, _| probes.iter().any(|probe| probe.segment.id == *id));
        let (covered, mut segments) = (probes.last().map_or(0, |last| last.segment.through), Vec::new());
        for probe in probes {
            let [one, other] = probe.blocks.map(|block| decode::<PositionBlock>(&block.unwrap_or_default()));
            let blocks = [one?, other?];
            let holds = |(block, key): (&PositionBlock, Option<Key>)| {
                key.is_some_and(|key| block.keys.contains(&(key.0 as u64)))
            };
            if position.is_none() || blocks.iter().zip(keys).any(holds) {
                segments.push((self.facts_of(probe.segment).await?, blocks));
            }
        }
        // After the segments, so that no game is there under both its old result and its new one.
        let superseded = self.superseded().await?;
        Ok(Lookup { covered, keys, segments, superseded, detached: self.store.log.games.detached_spans().await? })
    }

    async fn facts_of(&self, Segment { id, after, through, .. }: Segment) -> Result<Arc<SegmentFacts>, ApiError> {
        if let Some(facts) = self.facts.lock().get(&id) {
            return Ok(Arc::clone(facts));
        }
        let games = self.store.segments.games(id).await?;
        let games = games.ok_or_else(|| ApiError::try_again("the position index has just changed"))?;
        let decoded = tokio::task::spawn_blocking(move || SegmentFacts::new(decode(&games)?, after, through));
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

impl Lookup {
    /// Gives a game's facts if it still stands, and passes all of the filter that facts can tell.
    fn passing<'a>(&'a self, segment: &'a SegmentFacts, filter: &'a GameFilter) -> impl Fn(i64) -> Option<&'a Facts> {
        let (passing, superseded) = (segment.passing(filter), within(&self.superseded, segment.numbers()));
        let is_attached = |facts: &&Facts| !self.detached.iter().any(|month| month.contains(&facts.id_day()));
        move |number| passing(number).filter(is_attached).filter(|_| superseded.binary_search(&number).is_err())
    }

    /// `among` narrows it to those numbers, which are ascending.
    pub fn explore(&self, filter: &GameFilter, among: Option<&[i64]>) -> Result<Exploration, DamagedIndex> {
        let mut exploration = Exploration::default();
        let Some(key) = self.keys[0] else { return Ok(exploration) };
        for (segment, [block, _]) in self.segments.iter().rev() {
            let (passing, among) = (self.passing(segment, filter), among.map(|all| within(all, segment.numbers())));
            let is_among = |number: &i64| among.is_none_or(|among| among.binary_search(number).is_ok());
            for group in games_at(block, key)? {
                let games = group.numbers().filter(is_among).filter_map(|number| Some((number, passing(number)?)));
                exploration.add(group.next, games);
            }
        }
        Ok(exploration)
    }

    /// At least as many as [`Lookup::games`] would give for its position, and quick to tell.
    pub fn most_games(&self) -> usize {
        let Some(Key(key)) = self.keys[0] else { return usize::MAX };
        let groups = self.segments.iter().flat_map(|(_, [block, _])| block.keys.iter().zip(&block.counts));
        groups.filter(|(other, _)| **other == key as u64).map(|(_, count)| *count as usize).sum()
    }

    /// The games that it found, ascending.
    pub fn games(&self, filter: &GameFilter) -> Result<Vec<i64>, DamagedIndex> {
        if self.keys[0].is_some() {
            return self.games_at(0, filter);
        }
        let mut numbers = Vec::new();
        for (segment, _) in &self.segments {
            let passing = self.passing(segment, filter);
            numbers.extend(segment.numbers().filter(|number| passing(*number).is_some()));
        }
        Ok(numbers)
    }

    /// The games of the position's kind that go on past the indexed plies, ascending.
    pub fn long_games(&self, filter: &GameFilter) -> Result<Vec<i64>, DamagedIndex> {
        self.games_at(1, filter)
    }

    fn games_at(&self, which: usize, filter: &GameFilter) -> Result<Vec<i64>, DamagedIndex> {
        let (mut numbers, Some(key)) = (Vec::new(), self.keys[which]) else { return Ok(Vec::new()) };
        for (segment, blocks) in &self.segments {
            let (passing, start) = (self.passing(segment, filter), numbers.len());
            for group in games_at(&blocks[which], key)? {
                numbers.extend(group.numbers().filter(|number| passing(*number).is_some()));
            }
            numbers[start..].sort();
        }
        Ok(numbers)
    }
}

/// The part of an ascending list that lies in a range.
pub(crate) fn within(numbers: &[i64], range: Range<i64>) -> &[i64] {
    let from = &numbers[numbers.partition_point(|number| *number < range.start)..];
    &from[..from.partition_point(|number| *number < range.end)]
}
