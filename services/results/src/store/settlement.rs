//! What settling an ending reads and changes, held in memory.

use std::collections::BTreeMap;

use qipan_interfaces::{FeedPosition, SettledResult};
use qipan_table::PlayerId;
use qipan_wire::ending::Ending;
use qipan_wire::internal::Effects;

use super::{CoinEntry, Cooldown, Rating, RatingEntry, Wallet};

/// An ending that is being settled.
#[derive(Clone, Debug)]
pub struct Settlement {
    /// Its position in the feed.
    pub position: FeedPosition,
    pub ending: Ending,
    /// What earlier results of this game did to ratings and coins.
    pub effects: Effects,
}

impl Settlement {
    pub fn touches_ratings(&self) -> bool {
        self.ending.result.rated || !self.effects.skills_after.is_empty()
    }

    pub fn touches_coins(&self) -> bool {
        self.ending.stakes.is_some() || !self.effects.coins.is_empty()
    }

    pub(super) fn settled(&self) -> SettledResult<'_> {
        SettledResult {
            game: self.ending.id,
            position: self.position,
            result: &self.ending.result,
            effects: &self.effects,
        }
    }
}

/// The ratings, wallets and cooldowns that a batch touches, and the lines that it adds to their histories.
#[derive(Debug, Default)]
pub struct PlayerRecords {
    /// Without those who have no rating in the game yet.
    pub ratings: BTreeMap<(PlayerId, String), Rating>,
    pub wallets: BTreeMap<PlayerId, Wallet>,
    /// Without those who have never earned one.
    pub cooldowns: BTreeMap<PlayerId, Cooldown>,
    pub history: Vec<RatingEntry>,
    pub ledger: Vec<CoinEntry>,
}
