//! The schema, embedded. Both dialects have the same tables under the same version numbers.

use sqlx::migrate::Migrator;

pub fn postgres() -> Migrator {
    tolerant(sqlx::migrate!("./postgres"))
}

pub fn sqlite() -> Migrator {
    tolerant(sqlx::migrate!("./sqlite"))
}

/// The newest version, without which a service does not start.
pub fn latest() -> i64 {
    postgres().iter().map(|migration| migration.version).max().unwrap_or(0)
}

/// After a rollback, the database holds versions that this release does not know.
fn tolerant(mut migrator: Migrator) -> Migrator {
    migrator.set_ignore_missing(true);
    migrator
}
