//! What the index holds for a position, or for every game. A segment keeps a game after its correction or its month's
//! removal, so those are taken out here.

use std::ops::Range;
use std::sync::Arc;

use qipan_positions::{Exploration, Facts, GameFilter, SegmentFacts};
use qipan_table::Timestamp;

use super::popular::{PositionGames, Question};

pub(crate) struct Lookup {
    /// The index has the results up to this number.
    pub covered: i64,
    pub(super) has_position: bool,
    /// Only the segments that hold some of it.
    pub(super) segments: Vec<SegmentLookup>,
    /// The numbers of the results that have been replaced, ascending.
    pub(super) superseded: Arc<[i64]>,
    pub(super) detached: Vec<Range<Timestamp>>,
}

pub(super) struct SegmentLookup {
    pub facts: Arc<SegmentFacts>,
    pub at_position: Option<Arc<PositionGames>>,
    pub long_games: Option<Arc<PositionGames>>,
}

impl Lookup {
    /// Gives a game's facts if it still stands, and passes all of the filter that facts can tell.
    fn passing<'a>(&'a self, segment: &'a SegmentFacts, filter: &'a GameFilter) -> impl Fn(i64) -> Option<&'a Facts> {
        let (passing, superseded) = (segment.passing(filter), within(&self.superseded, segment.numbers()));
        let is_attached = |facts: &&Facts| !self.detached.iter().any(|month| month.contains(&facts.id_day()));
        move |number| passing(number).filter(is_attached).filter(|_| superseded.binary_search(&number).is_err())
    }

    /// `among` narrows it to those numbers, which are ascending.
    pub fn explore(&self, filter: &GameFilter, among: Option<&[i64]>) -> Exploration {
        let mut exploration = Exploration::default();
        for SegmentLookup { facts, at_position, .. } in &self.segments {
            let Some(games) = at_position else { continue };
            let among = among.map(|all| within(all, facts.numbers()));
            let count = || Exploration::of(&games.postings, among, self.passing(facts, filter));
            if among.is_some() {
                exploration.merge(&count());
            } else {
                let superseded = within(&self.superseded, facts.numbers());
                exploration.merge(&games.explored(Question { filter, superseded, detached: &self.detached }, count));
            }
        }
        exploration
    }

    /// At least as many as [`Lookup::games`] would give for its position, and quick to tell.
    pub fn most_games(&self) -> usize {
        self.segments.iter().flat_map(|it| &it.at_position).map(|games| games.postings.numbers().len()).sum()
    }

    /// The games that it found, ascending.
    pub fn games(&self, filter: &GameFilter) -> Vec<i64> {
        if self.has_position {
            return self.listed(filter, |segment| &segment.at_position);
        }
        let mut numbers = Vec::new();
        for SegmentLookup { facts, .. } in &self.segments {
            let passing = self.passing(facts, filter);
            numbers.extend(facts.numbers().filter(|number| passing(*number).is_some()));
        }
        numbers
    }

    /// The games of the position's kind that go on past the indexed plies, ascending.
    pub fn long_games(&self, filter: &GameFilter) -> Vec<i64> {
        self.listed(filter, |segment| &segment.long_games)
    }

    fn listed(&self, filter: &GameFilter, list: fn(&SegmentLookup) -> &Option<Arc<PositionGames>>) -> Vec<i64> {
        let mut numbers = Vec::new();
        for (segment, games) in self.segments.iter().filter_map(|segment| Some((segment, list(segment).as_ref()?))) {
            let passing = self.passing(&segment.facts, filter);
            numbers.extend(games.postings.numbers().iter().filter(|number| passing(**number).is_some()));
        }
        numbers
    }
}

/// The part of an ascending list that lies in a range.
pub(crate) fn within(numbers: &[i64], range: Range<i64>) -> &[i64] {
    let from = &numbers[numbers.partition_point(|number| *number < range.start)..];
    &from[..from.partition_point(|number| *number < range.end)]
}
