//! Implemented by the projection service.

use std::collections::HashMap;

use async_trait::async_trait;
use qipan_games::{Seat, SeatSet};
use qipan_log::Result;
use qipan_table::{GameId, Outage, Timestamp};

qipan_table::uuid_id! {
    /// Each projection replica stores its seats under a lease, so that they stop counting if it dies.
    LeaseId
}

/// A time in which a seat's only streams ran through a silent gateway. While it lasts, its end is in the future.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cutoff {
    pub game: GameId,
    pub seat: Seat,
    pub outage: Outage,
}

/// Which seats have an open stream.
#[async_trait]
pub trait PresenceReader: Send + Sync {
    /// The leases that have not expired, in order.
    async fn leases(&self, now: Timestamp) -> Result<Vec<LeaseId>>;

    /// The seats that are present, for those of `games` that have any.
    async fn present(&self, games: &[GameId], now: Timestamp) -> Result<HashMap<GameId, SeatSet>>;

    async fn cutoffs(&self, games: &[GameId]) -> Result<Vec<Cutoff>>;

    /// Changes whenever a cutoff is added.
    async fn cutoffs_version(&self) -> Result<(i64, i64)>;

    /// When each game's last cutoff ends.
    async fn cutoff_ends(&self) -> Result<HashMap<GameId, Timestamp>>;
}
