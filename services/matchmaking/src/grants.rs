//! The rights in Postgres that this service needs, and those that its interfaces need in other services' roles.

use qipan_db::Grants;

/// To run this service, apart from its dependencies.
pub const SERVICE: Grants = &[
    "SELECT, DELETE ON restarts",
    "SELECT, INSERT ON challenge_players, match_players",
    "SELECT, INSERT, UPDATE ON recent_seats",
    "SELECT, INSERT, DELETE ON rounds",
    "SELECT, INSERT, UPDATE, DELETE ON matches, rooms, room_presence, suspensions, tickets",
];

/// For `GameAdmission`.
pub const GAME_ADMISSION: Grants =
    &["SELECT ON match_players, restarts, suspensions", "SELECT (id, player_id, state) ON tickets"];

/// For `PendingMatches`.
pub const PENDING_MATCHES: Grants = &["SELECT (game_id) ON matches"];
