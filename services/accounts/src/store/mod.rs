//! This service's tables, and all the SQL that names them.

mod api_tokens;
mod bans;
mod players;
mod revocations;
mod token_keys;

pub use api_tokens::{ApiToken, ApiTokenAdded, ApiTokenLimits, ApiTokens};
pub use bans::{Ban, Bans};
pub use players::{Account, Players, unnamed_player};
use qipan_db::Db;
pub use revocations::Revocations;
pub use token_keys::TokenKeys;

/// The accounts service's tables.
#[derive(Clone)]
pub struct AccountsStore {
    pub api_tokens: ApiTokens,
    pub bans: Bans,
    pub players: Players,
    pub revocations: Revocations,
    pub token_keys: TokenKeys,
}

impl AccountsStore {
    pub fn new(db: &Db) -> Self {
        Self {
            api_tokens: ApiTokens { db: db.clone() },
            bans: Bans { db: db.clone() },
            players: Players { db: db.clone() },
            revocations: Revocations { db: db.clone() },
            token_keys: TokenKeys { db: db.clone() },
        }
    }
}
