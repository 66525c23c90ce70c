//! Which games pass a filter's position, pattern and speeds: those that the index knows of, and those to replay.

use std::sync::Arc;

use qipan_positions::{GameFilter, Target};
use qipan_wire::ApiError;

use super::lookup::within;
use super::reader::IndexReader;
use super::replay;
use crate::store::{Among, ArchiveStore, IndexedGame};

/// The most games, and about the most bytes of logs, that one call replays.
pub(crate) const SCAN_GAMES: u32 = 1000;
pub(crate) const SCAN_BYTES: usize = 6 << 20;

/// Games go by the numbers of their results. Both lists are ascending.
#[derive(Default)]
pub(crate) struct Matches {
    pub found: Vec<i64>,
    /// These go on past the indexed plies without having reached the position, or could not be indexed.
    pub undecided: Vec<i64>,
    /// Every game after this is undecided too.
    pub covered: i64,
}

impl Matches {
    pub async fn find(index: &IndexReader, filter: &Arc<GameFilter>) -> Result<Self, ApiError> {
        let lookup = match &filter.target {
            Some(Target::Pattern(_)) => return Ok(Self::default()),
            Some(Target::Position(position)) => index.look_up(Some(position), true).await?,
            None => index.look_up(None, false).await?,
        };
        let filter = Arc::clone(filter);
        let list = move || {
            let (found, mut undecided) = (lookup.games(&filter), lookup.long_games(&filter));
            undecided.retain(|number| found.binary_search(number).is_err());
            Ok(Self { found, undecided, covered: lookup.covered })
        };
        tokio::task::spawn_blocking(list).await.map_err(ApiError::internal)?
    }

    /// `None` if the game must be replayed.
    pub fn verdict(&self, number: i64) -> Option<bool> {
        let is_undecided = number > self.covered || self.undecided.binary_search(&number).is_ok();
        (!is_undecided).then(|| self.found.binary_search(&number).is_ok())
    }

    /// The games in `(after, through]` that are found or listed as undecided. `None` if they are too many for a query,
    /// and then so common that it finds them soon enough.
    pub fn candidates(&self, after: i64, through: i64) -> Option<Vec<i64>> {
        let lists = [&self.found, &self.undecided].map(|list| within(list, after + 1..through + 1));
        (lists[0].len() + lists[1].len() <= Among::MAX_NUMBERS).then(|| lists.concat())
    }

    pub fn among<'a>(&self, candidates: Option<&'a [i64]>) -> Among<'a> {
        candidates.map_or(Among::ALL, |numbers| Among { numbers, after: self.covered })
    }

    /// At most how many games in `(after, head]` must be replayed.
    pub fn left_to_replay(&self, after: i64, head: i64) -> u64 {
        within(&self.undecided, after + 1..i64::MAX).len() as u64 + (head - self.covered.max(after)).max(0) as u64
    }
}

#[derive(Default)]
pub(crate) struct Scan {
    /// The numbers of the games that pass.
    pub passed: Vec<i64>,
    pub scanned: u32,
    pub unreadable: u32,
}

pub(crate) async fn scan(
    store: &ArchiveStore,
    filter: &Arc<GameFilter>,
    games: Vec<IndexedGame>,
) -> Result<Scan, ApiError> {
    let (stored, filter) = (store.games.load(games).await?, Arc::clone(filter));
    let scan = move || {
        let mut scan = Scan { scanned: stored.len() as u32, ..Scan::default() };
        for game in stored {
            let number = game.number;
            match replay(game, |game| filter.passes_log(&game))? {
                Some(passes) => scan.passed.extend(passes.then_some(number)),
                None => scan.unreadable += 1,
            }
        }
        Ok(scan)
    };
    tokio::task::spawn_blocking(scan).await.map_err(ApiError::internal)?
}
