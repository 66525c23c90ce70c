//! Keeps the games of the positions that thousands reached, and their latest counts. Those are both the slowest to count
//! and the most asked about.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use qipan_positions::{Exploration, GameFilter, Key, Postings};
use qipan_table::Timestamp;
use uuid::Uuid;

const MAX_BYTES: usize = 128 << 20;
/// Queries go through the segments in one order, so one that kept all it read could drop each just before its use.
pub(super) const BYTES_A_QUERY: usize = MAX_BYTES / 2;
/// For each position of each segment.
const KEPT_COUNTS: usize = 4;
/// About what one action takes in a count.
const TALLY_BYTES: usize = 400;
/// A question that leaves out more games than this would take too much room to keep.
const MAX_SUPERSEDED: usize = 256;
/// About the most that a question takes.
const QUESTION_BYTES: usize = 4096;

/// The games of one segment at one position.
pub(super) struct PositionGames {
    pub postings: Postings,
    /// The latest first.
    counts: Mutex<VecDeque<Count>>,
}

/// All that a count depends on, besides the segment.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Question<'a> {
    pub filter: &'a GameFilter,
    pub superseded: &'a [i64],
    pub detached: &'a [Range<Timestamp>],
}

struct Count {
    filter: GameFilter,
    superseded: Vec<i64>,
    detached: Vec<Range<Timestamp>>,
    exploration: Arc<Exploration>,
}

impl PositionGames {
    pub fn new(postings: Postings) -> Self {
        Self { postings, counts: Mutex::default() }
    }

    /// Calls `count` unless it has the answer.
    pub fn explored(&self, question: Question<'_>, count: impl FnOnce() -> Exploration) -> Arc<Exploration> {
        let answers =
            |Count { filter, superseded, detached, .. }: &Count| question == Question { filter, superseded, detached };
        let kept = {
            let mut counts = self.counts.lock();
            counts.iter().position(answers).and_then(|place| counts.remove(place))
        };
        let kept = kept.unwrap_or_else(|| Count {
            filter: question.filter.clone(),
            superseded: question.superseded.to_vec(),
            detached: question.detached.to_vec(),
            exploration: Arc::new(count()),
        });
        let exploration = Arc::clone(&kept.exploration);
        if kept.superseded.len() <= MAX_SUPERSEDED {
            let mut counts = self.counts.lock();
            counts.push_front(kept);
            counts.truncate(KEPT_COUNTS);
        }
        exploration
    }

    /// With all the counts that it may come to hold.
    pub fn bytes(&self) -> usize {
        self.postings.bytes() + KEPT_COUNTS * (QUESTION_BYTES + TALLY_BYTES * self.postings.actions().len())
    }
}

type BySegmentAndKey = LruCache<(Uuid, Key), Arc<PositionGames>>;

/// The positions, and their bytes in all.
pub(super) struct PopularPositions(Mutex<(BySegmentAndKey, usize)>);

impl Default for PopularPositions {
    fn default() -> Self {
        Self(Mutex::new((LruCache::unbounded(), 0)))
    }
}

impl PopularPositions {
    pub fn get(&self, segment: Uuid, key: Key) -> Option<Arc<PositionGames>> {
        self.0.lock().0.get(&(segment, key)).cloned()
    }

    pub fn remove_segments(&self, is_gone: impl Fn(&Uuid) -> bool) {
        let (positions, bytes) = &mut *self.0.lock();
        for key in Vec::from_iter(positions.iter().map(|(key, _)| *key).filter(|(segment, _)| is_gone(segment))) {
            *bytes -= positions.pop(&key).map_or(0, |games| games.bytes());
        }
    }

    pub fn put(&self, segment: Uuid, key: Key, games: Arc<PositionGames>) {
        let (positions, bytes) = &mut *self.0.lock();
        *bytes += games.bytes();
        *bytes -= positions.put((segment, key), games).map_or(0, |replaced| replaced.bytes());
        while *bytes > MAX_BYTES
            && let Some((_, oldest)) = positions.pop_lru()
        {
            *bytes -= oldest.bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_kept_until_its_filter_a_correction_or_a_detached_month_changes_it() {
        let (games, any) = (PositionGames::new(Postings::default()), GameFilter::default());
        let (rated, month) = (GameFilter { rated: Some(true), ..any.clone() }, Timestamp(0)..Timestamp(1));
        let plain = Question { filter: &any, superseded: &[], detached: &[] };
        let first = games.explored(plain, Exploration::default);
        for other in [
            Question { filter: &rated, ..plain },
            Question { superseded: &[7], ..plain },
            Question { detached: std::slice::from_ref(&month), ..plain },
        ] {
            assert!(!Arc::ptr_eq(&games.explored(other, Exploration::default), &first));
            assert!(Arc::ptr_eq(&games.explored(plain, Exploration::default), &first));
        }
    }

    #[test]
    fn the_positions_that_were_asked_about_longest_ago_make_room() {
        let (popular, games) = (PopularPositions::default(), Arc::new(PositionGames::new(Postings::default())));
        let fitting = (MAX_BYTES / games.bytes()) as i64;
        (0..=fitting).for_each(|key| popular.put(Uuid::nil(), Key(key), Arc::clone(&games)));
        assert_eq!([0, 1, fitting].map(|key| popular.get(Uuid::nil(), Key(key)).is_some()), [false, true, true]);
        popular.remove_segments(Uuid::is_nil);
        assert_eq!(popular.0.lock().1, 0);
    }
}
