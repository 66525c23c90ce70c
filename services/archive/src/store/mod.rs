//! This service's tables, and all the SQL that names them.

mod filter;
mod imports;
mod listing;
mod search;
mod survey;
mod upkeep;

use std::sync::Arc;

pub use filter::{GameFilter, Won};
pub use imports::{Import, ImportFate, ImportQuota, ImportSeats, Importer, Imports};
pub use listing::Listings;
use qipan_db::Db;
use qipan_interfaces::{PlayerDirectory, ResultFeed};
use qipan_log::{GameColumn, Log};
pub use search::{Archive, Listed, SearchMark, StoredGame};
pub use survey::{Diagnosis, Survey};
pub use upkeep::Upkeep;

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

/// The archive's tables whose rows go when a month of the log is detached.
pub const DERIVED_TABLES: &[GameColumn] = &[("finished_games", "id"), ("finished_seats", "game_id")];
