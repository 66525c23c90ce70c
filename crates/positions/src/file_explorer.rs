//! The explorer for games that no index holds, such as those of a file. It replays each one.

use std::collections::HashMap;

use qipan_export::ReadGame;
use qipan_games::Preference;
use qipan_records::Fault;
use qipan_wire::{ApiError, pb};

use crate::{Exploration, GameFilter, Position};

/// The summaries of games that are no longer samples are dropped after this many more.
const PRUNE_EVERY: usize = 5000;

pub struct FileExplorer {
    filter: GameFilter,
    position: Position,
    max_actions: usize,
    exploration: Exploration,
    summaries: HashMap<i64, pb::GameSummary>,
    prune_at: usize,
}

impl FileExplorer {
    /// The arguments are those of an `ExplorePositionRequest`.
    pub fn new(filter: pb::GameFilter, max_actions: u32) -> Result<Self, ApiError> {
        let ((filter, position), (exploration, summaries)) =
            (GameFilter::parse_to_explore(filter)?, Default::default());
        let max_actions = Exploration::max_actions(max_actions)?;
        Ok(Self { filter, position, max_actions, exploration, summaries, prune_at: PRUNE_EVERY })
    }

    pub fn add(&mut self, mut read: ReadGame) -> Result<(), Fault> {
        read.fill_in_id(true);
        let number = read.number as i64;
        if self.exploration.add_game(&self.position, &self.filter, number, &read.game)? {
            self.summaries.extend(read.game.summary.map(|summary| (number, summary)));
        }
        if self.summaries.len() >= self.prune_at {
            let samples = self.exploration.samples(usize::MAX).all;
            self.summaries.retain(|number, _| samples.contains(number));
            self.prune_at = 2 * self.summaries.len() + PRUNE_EVERY;
        }
        Ok(())
    }

    pub fn answer(&self, preference: &Preference) -> pb::ExplorePositionResponse {
        let notation = preference.choose(self.position.game);
        self.exploration.answer(&self.position, notation, self.max_actions, &self.summaries)
    }
}
