//! Storage on Postgres or SQLite, as one narrow interface for each concern.
//!
//! A query is written once wherever the dialects agree. Every call has a time limit, and after any error a write may
//! or may not have been committed.

#[macro_use]
mod db;

mod api_tokens;
mod append;
mod archive;
mod backlogs;
mod bans;
mod coins;
mod cooldowns;
mod error;
mod games;
mod live_games;
mod liveness;
mod locks;
mod logs;
mod matches;
mod outbox;
mod partitions;
mod players;
mod presence;
mod ratings;
mod results;
mod revocations;
mod roles;
mod room_presence;
mod rooms;
mod rounds;
mod schema;
mod settlement;
mod suspensions;
mod tickets;
mod uptime;

use std::path::Path;

use qipan_table::Timestamp;

pub use api_tokens::{ApiToken, ApiTokenAdded, ApiTokenLimits, ApiTokens};
pub use append::{Append, Appended, Appender};
pub use archive::{
    Archive, Diagnosis, GameFilter, Import, ImportFate, ImportQuota, Importer, Imports, Listed, SearchMark, StoredGame,
    Survey, Upkeep, Won,
};
pub use backlogs::Backlogs;
pub use bans::{Ban, Bans};
pub use coins::{CoinEntry, Coins, STARTING_GRANT, Wallet};
pub use cooldowns::{Cooldown, Cooldowns};
use db::Db;
pub use error::{Result, StoreError};
pub use games::{Clocks, Games};
pub use live_games::{LiveGames, MAX_GAMES_WITH_BOTS, MAX_LIVE_GAMES, MAX_LIVE_GAMES_PAIRED, TooManyGames};
pub use logs::{Logs, SHORT_LOG, Since};
pub use matches::{Match, Matches, Restart};
pub use outbox::{Outbox, OutboxId};
pub use partitions::{CheckedExport, Month, Partition, PartitionError, Partitions};
pub use players::{Account, Player, Players};
pub use presence::{LEASE, LeaseId, Presence};
pub use ratings::{NEWCOMER, Rating, RatingEntry, Ratings};
pub use results::{FeedFilter, FeedMark, Results};
pub use revocations::{RevocationCursor, Revocations};
pub use roles::RolePrefix;
pub use rooms::{Access, ListedRoom, Opening, Room, RoomId, RoomLimits, RoomState, Rooms};
pub use rounds::{Round, Rounds};
pub use settlement::{Books, Case, Due, Settlement};
pub use suspensions::{Suspension, Suspensions};
pub use tickets::{Claim, Queue, Seeker, Ticket, TicketId, TicketState, Tickets};
pub use uptime::{Heartbeats, Pulse, Vital};

#[derive(Clone, Debug)]
pub struct Store(Db);

impl Store {
    /// Connects when first used, so that a service can wait for its database.
    pub fn postgres(url: &str, connections: u32) -> Result<Self> {
        Db::postgres(url, connections).map(Self)
    }

    pub fn appender(&self) -> Appender {
        Appender::new(self.0.clone())
    }

    /// Creates the file if it is missing.
    pub fn sqlite(path: &Path) -> Self {
        Self(Db::sqlite(path))
    }

    /// The same database through connections of its own, so that long reads keep no other caller waiting for one.
    pub fn aside(&self, connections: u32) -> Self {
        Self(self.0.aside(connections))
    }

    /// Safe to run from several processes at once. On Postgres it needs a direct connection, not a pooler.
    pub async fn migrate(&self) -> Result<()> {
        match &self.0 {
            Db::Postgres(pool) => schema::migrate(pool).await?,
            Db::Sqlite { writer, .. } => qipan_migrations::sqlite().run(writer).await?,
        }
        Ok(())
    }

    /// Fails unless every migration of this release has been applied.
    pub async fn check_schema(&self) -> Result<()> {
        let applied = read!(self, |pool| {
            sqlx::query_scalar::<_, Option<i64>>("SELECT max(version) FROM _sqlx_migrations").fetch_one(pool).await?
        });
        match applied {
            Ok(Some(version)) if version >= qipan_migrations::latest() => Ok(()),
            Err(error) if !error.is_missing_table() => Err(error),
            _ => Err(StoreError::NotMigrated),
        }
    }

    /// The database's clock.
    pub async fn now(&self) -> Result<Timestamp> {
        let sql = match self.0 {
            Db::Postgres(_) => "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint",
            Db::Sqlite { .. } => "SELECT CAST(unixepoch('subsec') * 1000 AS integer)",
        };
        read!(self, |pool| Timestamp(sqlx::query_scalar(sql).fetch_one(pool).await?))
    }

    /// Waits for the connections to close, which on SQLite folds the write-ahead log into the file.
    pub async fn close(&self) {
        match &self.0 {
            Db::Postgres(pool) => pool.close().await,
            Db::Sqlite { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
        }
    }
}

macro_rules! interfaces {
    ($($method:ident: $interface:ident),+) => {
        impl Store {
            $(pub fn $method(&self) -> $interface {
                $interface(self.0.clone())
            })+
        }
    };
}

interfaces! {
    api_tokens: ApiTokens,
    archive: Archive,
    bans: Bans,
    coins: Coins,
    cooldowns: Cooldowns,
    games: Games,
    heartbeats: Heartbeats,
    imports: Imports,
    logs: Logs,
    matches: Matches,
    outbox: Outbox,
    players: Players,
    presence: Presence,
    ratings: Ratings,
    results: Results,
    revocations: Revocations,
    rooms: Rooms,
    rounds: Rounds,
    settlement: Settlement,
    suspensions: Suspensions,
    tickets: Tickets,
    upkeep: Upkeep
}
