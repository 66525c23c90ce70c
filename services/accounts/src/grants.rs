//! The rights in Postgres that this service needs, and those that its interfaces need in other services' roles.

use qipan_db::Grants;

/// To run this service, apart from its dependencies.
pub const SERVICE: Grants = &[
    "SELECT, INSERT, UPDATE ON players, token_keys",
    "SELECT, UPDATE ON revocation_version",
    "SELECT, INSERT, UPDATE, DELETE ON api_tokens, bans, revocations",
];

/// For `get` and `erased` of `PlayerDirectory`.
pub const PLAYER_NAMES: Grants = &["SELECT (id, display_name, erased_ms) ON players"];

/// For `RevocationFeed`.
pub const REVOCATION_FEED: Grants = &["SELECT ON revocations, token_keys"];
