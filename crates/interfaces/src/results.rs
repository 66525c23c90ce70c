//! Implemented by the results service.

use std::collections::HashMap;
use std::time::{Duration, UNIX_EPOCH};

use async_trait::async_trait;
use qipan_db::Transaction;
use qipan_log::Result;
use qipan_table::{GameId, PlayerId, Timestamp};
use qipan_wire::internal::Effects;
use qipan_wire::{ApiError, Reason, pb};

#[async_trait]
pub trait CooldownReader: Send + Sync {
    /// Those of `players` who must wait before a rated game, and until when.
    async fn in_force(&self, players: &[PlayerId], now: Timestamp) -> Result<HashMap<PlayerId, Timestamp>>;

    /// Fails if one of `players` must wait. Only the `caller` is told for how long.
    async fn check(&self, caller: PlayerId, players: &[PlayerId], now: Timestamp) -> Result<(), ApiError> {
        let waiting = self.in_force(players, now).await?;
        let Some(until) = waiting.get(&caller) else {
            let others =
                || ApiError::new(Reason::Cooldown, "another of the game's players cannot start a rated game yet");
            return waiting.is_empty().then_some(()).ok_or_else(others);
        };
        let message = format!(
            "after repeated aborts or no-shows, you can start a rated game again in {}, at {}",
            humantime::format_duration(Duration::from_secs(until.since(now).0.div_ceil(1000))),
            humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from(until.since(Timestamp(0)))),
        );
        Err(ApiError::new(Reason::Cooldown, message).with("until_ms", until.0))
    }
}

#[async_trait]
pub trait RatingReader: Send + Sync {
    /// The rating of every one of `players`, on the Glicko scale. One who has not played `game` has 1500.
    async fn ratings(&self, game: &str, players: &[PlayerId]) -> Result<HashMap<PlayerId, f64>>;

    /// A player's rating in each game that they have played rated.
    async fn all_of(&self, player: PlayerId, now: Timestamp) -> Result<Vec<pb::Rating>>;
}

#[async_trait]
pub trait RefundReader: Send + Sync {
    /// For each of `games`, by seat: what voiding it would add to ratings and coins.
    async fn refunds(&self, games: &[GameId]) -> Result<HashMap<GameId, Vec<pb::Refund>>>;
}

/// A result's position in the feed. After a database restore a number may be used again, but with a later time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FeedPosition {
    pub number: i64,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug)]
pub struct SettledResult<'a> {
    pub game: GameId,
    pub position: FeedPosition,
    pub result: &'a pb::GameResult,
    pub effects: &'a Effects,
}

/// A result as it is stored, which may be damaged.
#[derive(Clone, Debug)]
pub struct StoredResult {
    pub position: FeedPosition,
    /// The log entry that produced this result.
    pub seq: i32,
    pub result: Vec<u8>,
    pub effects: Vec<u8>,
}

/// Every settled result, numbered from 1 in the order of their commits.
#[async_trait]
pub trait ResultFeed: Send + Sync {
    /// The last result. Every result before it has been committed too.
    async fn head(&self) -> Result<FeedPosition>;

    /// When the first result was settled, which tells this database from any other.
    async fn began_at(&self) -> Result<Option<Timestamp>>;

    /// `position` itself or, if the database has been restored from before it, the last result that survived.
    async fn resume_point(&self, position: FeedPosition) -> Result<FeedPosition>;

    /// Up to `limit` results that follow `position`, in order. One that is damaged is `None`.
    async fn after(&self, position: FeedPosition, limit: u32) -> Result<Vec<(FeedPosition, Option<pb::GameResult>)>>;

    /// As [`ResultFeed::after`], for games that an organiser paired. Also returns how far it has looked.
    async fn organised(
        &self,
        position: FeedPosition,
        limit: u32,
    ) -> Result<(Vec<(FeedPosition, Option<pb::GameResult>)>, FeedPosition)>;

    /// The games, of one kind or of any, that have a result numbered in `(after, through]`.
    async fn games_between(&self, game: Option<&str>, after: i64, through: i64) -> Result<Vec<GameId>>;

    /// How many games [`ResultFeed::games_between`] would return.
    async fn count_between(&self, game: Option<&str>, after: i64, through: i64) -> Result<i64>;

    /// The numbers of the results of `games` that a correction has replaced.
    async fn superseded(&self, games: &[GameId]) -> Result<Vec<i64>>;

    /// Locks the feed against other writers until the transaction ends.
    async fn lock(&self, transaction: &mut Transaction) -> Result<()>;

    /// Takes the feed's lock, and adds results that change no rating or wallet. Returns their positions, in order.
    async fn add_imported(
        &self,
        transaction: &mut Transaction,
        results: &[(GameId, &pb::GameResult)],
        now: Timestamp,
    ) -> Result<Vec<FeedPosition>>;

    /// The latest result of each of `games` that has any.
    async fn latest(&self, transaction: &mut Transaction, games: &[GameId]) -> Result<HashMap<GameId, StoredResult>>;

    /// Whether the game has changed this player's rating or coins.
    async fn has_affected(&self, transaction: &mut Transaction, game: GameId, player: PlayerId) -> Result<bool>;
}
