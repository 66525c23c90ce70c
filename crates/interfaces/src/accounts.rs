//! Implemented by the accounts service.

use std::collections::HashSet;

use async_trait::async_trait;
use qipan_auth::Revocation;
use qipan_db::Transaction;
use qipan_log::Result;
use qipan_table::{Bot, GameId, PlayerId, Timestamp};
use qipan_wire::{pb, terms};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub id: PlayerId,
    pub display_name: String,
}

impl From<Player> for pb::Player {
    fn from(Player { id, display_name }: Player) -> Self {
        let bot_level = terms::encode_bot_level(Bot::of(id).map(|bot| bot.level)).into();
        Self { id: id.to_string(), display_name, bot_level }
    }
}

#[async_trait]
pub trait PlayerDirectory: Send + Sync {
    /// Those of `ids` that exist, in no particular order.
    async fn get(&self, ids: &[PlayerId]) -> Result<Vec<Player>>;

    /// Those of `ids` who can be given a game: the built-in bots, and stored players who are not banned or erased.
    async fn available(&self, ids: &[PlayerId], now: Timestamp) -> Result<HashSet<PlayerId>>;

    /// Those of `ids` who are banned or erased.
    async fn banned_or_erased(&self, ids: &[PlayerId], now: Timestamp) -> Result<HashSet<PlayerId>>;

    /// Those of `ids` who have been erased, under their pseudonyms.
    async fn erased(&self, transaction: &mut Transaction, ids: &[PlayerId]) -> Result<Vec<Player>>;
}

/// A position in the feed of revocations. The default is its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RevocationCursor(pub i64);

#[async_trait]
pub trait RevocationFeed: Send + Sync {
    /// What has changed since `cursor`, oldest first, each with the cursor that follows it.
    async fn since(&self, cursor: RevocationCursor, limit: u32) -> Result<Vec<(Revocation, RevocationCursor)>>;

    /// The keys whose tokens are accepted, in order, for [`Tokens::accept_only`](qipan_auth::Tokens::accept_only).
    async fn token_keys(&self) -> Result<Vec<String>>;

    /// The games in progress of players who are banned or erased, each with that player.
    async fn live_games_of_banned_or_erased(&self, now: Timestamp) -> Result<Vec<(GameId, PlayerId)>>;
}
