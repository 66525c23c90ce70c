//! Storage on Postgres or SQLite, as one narrow interface for each concern.
//!
//! A query is written once wherever the dialects agree. Every call has a time limit, and after any error a write may
//! or may not have been committed.

mod api_tokens;
mod append;
mod archive;
mod bans;
mod coins;
mod cooldowns;
mod error;
mod games;
pub mod interfaces;
mod live_games;
mod log;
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
mod settlement;
mod suspensions;
mod tickets;
mod uptime;

use qipan_db::Db;

pub use api_tokens::{ApiToken, ApiTokenAdded, ApiTokenLimits, ApiTokens};
pub use append::{Append, Appended, Appender};
pub use archive::{
    Archive, Diagnosis, GameFilter, HeadRow, Import, ImportFate, ImportQuota, ImportSeats, Importer, Imports, Listed,
    Listings, LogRow, Rebuild, SearchMark, StoredGame, Survey, Upkeep, Won, insert_heads, read_logs, replace_head,
    write_logs,
};
pub use bans::{Ban, Bans};
pub use coins::{CoinEntry, Coins, STARTING_GRANT, Wallet};
pub use cooldowns::{Cooldown, Cooldowns};
pub use error::{Result, StoreError};
pub use games::{Clocks, Games, Whereabouts};
pub use interfaces::*;
pub use live_games::{Admission, LiveGames, MAX_GAMES_WITH_BOTS, MAX_LIVE_GAMES, MAX_LIVE_GAMES_PAIRED, TooManyGames};
pub use log::{Database, Log};
pub use logs::{Entries, SHORT_LOG, Since};
pub use matches::{Match, Matches, Restart};
pub use outbox::{Outbox, OutboxId};
pub use partitions::{CheckedExport, Dependents, GameColumn, Month, Partition, PartitionError, Partitions};
pub use players::{Account, Players, unnamed_player};
pub use presence::{LEASE, Presence, PresenceWriter};
pub use ratings::{NEWCOMER, Rating, RatingEntry, Ratings};
pub use results::{FeedFilter, Results};
pub use revocations::Revocations;
pub use roles::{ROLE_NAMES, grant};
pub use rooms::{Access, ListedRoom, Opening, Room, RoomId, RoomLimits, RoomState, Rooms};
pub use rounds::{Round, Rounds};
pub use settlement::{Books, Case, Due, Settlement};
pub use suspensions::{Suspension, Suspensions};
pub use tickets::{Claim, Queue, Seeker, Ticket, TicketId, TicketState, Tickets};
pub use uptime::{Heartbeats, Pulse, Vital};

use std::sync::Arc;

/// The accounts service's tables.
#[derive(Clone)]
pub struct AccountsStore {
    pub api_tokens: ApiTokens,
    pub bans: Bans,
    pub players: Players,
    pub revocations: Revocations,
}

impl AccountsStore {
    pub fn new(db: &Db) -> Self {
        Self {
            api_tokens: ApiTokens(db.clone()),
            bans: Bans(db.clone()),
            players: Players(db.clone()),
            revocations: Revocations(db.clone()),
        }
    }
}

/// The results service's tables.
#[derive(Clone)]
pub struct ResultsStore {
    pub coins: Coins,
    pub cooldowns: Cooldowns,
    pub ratings: Ratings,
    pub rebuild: Rebuild,
    pub results: Results,
    pub settlement: Settlement,
}

impl ResultsStore {
    pub fn new(db: &Db) -> Self {
        Self {
            coins: Coins(db.clone()),
            cooldowns: Cooldowns(db.clone()),
            ratings: Ratings(db.clone()),
            rebuild: Rebuild(db.clone()),
            results: Results(db.clone()),
            settlement: Settlement(db.clone()),
        }
    }
}

/// The matchmaking service's tables.
#[derive(Clone)]
pub struct MatchmakingStore {
    pub admission: Admission,
    pub matches: Matches,
    pub rooms: Rooms,
    pub rounds: Rounds,
    pub suspensions: Suspensions,
    pub tickets: Tickets,
}

impl MatchmakingStore {
    pub fn new(db: &Db) -> Self {
        Self {
            admission: Admission(db.clone()),
            matches: Matches(db.clone()),
            rooms: Rooms(db.clone()),
            rounds: Rounds(db.clone()),
            suspensions: Suspensions(db.clone()),
            tickets: Tickets(db.clone()),
        }
    }
}

/// The archive's tables, and what it reads of others' through the same connections.
#[derive(Clone)]
pub struct ArchiveStore {
    pub archive: Archive,
    pub imports: Imports,
    pub upkeep: Upkeep,
    pub log: Log,
    pub results: Arc<dyn ResultFeed>,
}

impl ArchiveStore {
    pub fn new(db: &Db, players: Arc<dyn PlayerDirectory>, results: Arc<dyn ResultFeed>) -> Self {
        Self {
            archive: Archive { db: db.clone(), players: Arc::clone(&players) },
            imports: Imports { db: db.clone(), players, results: Arc::clone(&results) },
            upkeep: Upkeep { db: db.clone(), results: Arc::clone(&results) },
            log: Log::new(db.clone()),
            results,
        }
    }
}

impl Presence {
    pub fn new(db: &Db) -> Self {
        Self(db.clone())
    }
}

/// The archive's tables whose rows go when a month of the log is detached.
pub const DERIVED_TABLES: &[GameColumn] = &[("finished_games", "id"), ("finished_seats", "game_id")];
/// A month of the log cannot be detached while one of its games is in these.
pub const PENDING_TABLES: &[GameColumn] = &[("matches", "game_id")];
