//! A Postgres role for each service, with only what it needs, and one for analysts.

use qipan_db::{Db, Grants, RolePrefix};

const EVERY_SERVICE: &[&str] = &["SELECT ON _sqlx_migrations, revocations"];

/// To tell a game that is about to start from one that has been detached, or does not exist.
const FINDING_GAMES: &[&str] =
    &["SELECT ON games, detached_months", "SELECT (game_id) ON matches", "SELECT (next_game_id) ON restarts"];

const RULES: &[&str] = &[
    "SELECT, INSERT ON game_log, outages",
    "SELECT, INSERT, UPDATE ON games",
    "SELECT, INSERT, DELETE ON live_players",
    "SELECT, INSERT, UPDATE, DELETE ON outbox",
    "INSERT ON endings, restarts",
    "SELECT, UPDATE ON heartbeats",
    "SELECT ON leases, presence, suspensions",
    // To refuse a rematch that a player may not start.
    "SELECT ON cooldowns, match_players, restarts",
    "SELECT (id, player_id, state) ON tickets",
    "EXECUTE ON FUNCTION add_log_partitions",
];

const CLOCKS: &[&str] = &["SELECT ON heartbeats, outages, leases, presence"];

const PROJECTION: &[&str] = &[
    "SELECT ON game_log, live_players",
    "SELECT, INSERT, UPDATE, DELETE ON leases, presence",
    "SELECT, UPDATE ON heartbeats",
    "SELECT, INSERT ON outages",
];

const MATCHMAKING: &[&str] = &[
    // For the terms of a game that is restarted or carried on.
    "SELECT ON game_log",
    // To bound the games that one player has.
    "SELECT ON live_players",
    "SELECT, DELETE ON restarts",
    "SELECT, UPDATE, DELETE ON endings",
    "SELECT, UPDATE ON results_head, revocation_version",
    "SELECT, INSERT ON challenge_players, coin_ledger, match_players, rating_history, results",
    "SELECT, INSERT, UPDATE ON cooldowns, players, ratings, recent_seats, wallets",
    "SELECT, INSERT, DELETE ON finished_games, finished_seats, rounds",
    // To erase a player's name from imported games.
    "SELECT (claimed_player_id), UPDATE (name) ON import_seats",
    "SELECT, INSERT, UPDATE, DELETE ON api_tokens, bans, matches, revocations, rooms, room_presence, suspensions, tickets",
];

const ARCHIVE: &[&str] = &[
    "SELECT (id, display_name, erased_ms) ON players",
    // To tell whether games are being played, which slows an export.
    "SELECT (id) ON outbox",
    // An imported game arrives finished and settled.
    "SELECT, INSERT ON game_log, games, results",
    "SELECT, UPDATE ON results_head",
    "SELECT, INSERT, DELETE ON finished_games, finished_seats",
    "SELECT, INSERT, UPDATE ON import_seats, imports",
];

const ANALYST: &[&str] = &["USAGE ON SCHEMA archive", "SELECT ON ALL TABLES IN SCHEMA archive"];

const ROLES: [(&str, &[Grants]); 6] = [
    ("analyst", &[ANALYST]),
    ("archive", &[EVERY_SERVICE, FINDING_GAMES, ARCHIVE]),
    ("clocks", &[EVERY_SERVICE, FINDING_GAMES, CLOCKS]),
    ("matchmaking", &[EVERY_SERVICE, FINDING_GAMES, MATCHMAKING]),
    ("projection", &[EVERY_SERVICE, FINDING_GAMES, PROJECTION]),
    ("rules", &[EVERY_SERVICE, FINDING_GAMES, RULES]),
];

pub const ROLE_NAMES: [&str; 6] = ["analyst", "archive", "clocks", "matchmaking", "projection", "rules"];

pub async fn grant(db: &Db, prefix: &RolePrefix) -> qipan_db::Result<()> {
    db.grant(prefix, &ROLES, &["EXECUTE ON FUNCTION add_log_partitions"]).await
}
