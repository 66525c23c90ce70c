//! Implemented by the projection service.

use std::collections::HashMap;

use async_trait::async_trait;
use qipan_games::SeatSet;
use qipan_log::Result;
use qipan_table::{GameId, Timestamp};

qipan_table::uuid_id! {
    /// Each projection replica stores its seats under a lease, so that they stop counting if it dies.
    LeaseId
}

/// Which seats have an open stream.
#[async_trait]
pub trait PresenceReader: Send + Sync {
    /// The leases that have not expired, in order.
    async fn leases(&self, now: Timestamp) -> Result<Vec<LeaseId>>;

    /// The seats that are present, for those of `games` that have any.
    async fn present(&self, games: &[GameId], now: Timestamp) -> Result<HashMap<GameId, SeatSet>>;
}
