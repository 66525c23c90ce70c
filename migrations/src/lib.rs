//! The schema, embedded. Both dialects have the same tables under the same version numbers.
//!
//! `sqlx::migrate!` would do this too, but its macro crate compiles sqlx, SQLite and rustls a second time.

use include_dir::{Dir, File, include_dir};
use sqlx::SqlStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

static POSTGRES: Dir = include_dir!("$CARGO_MANIFEST_DIR/postgres");
static SQLITE: Dir = include_dir!("$CARGO_MANIFEST_DIR/sqlite");

pub fn postgres() -> Migrator {
    migrator(&POSTGRES)
}

pub fn sqlite() -> Migrator {
    migrator(&SQLITE)
}

/// The newest version, without which a service does not start.
pub fn latest() -> i64 {
    postgres().iter().map(|migration| migration.version).max().unwrap_or(0)
}

fn migrator(folder: &'static Dir) -> Migrator {
    let mut migrator = Migrator::with_migrations(folder.files().filter_map(migration).collect());
    // After a rollback, the database holds versions that this release does not know.
    migrator.set_ignore_missing(true);
    migrator
}

/// `None` unless the file is named as `0001_games.sql` is.
fn migration(file: &'static File) -> Option<Migration> {
    let (version, description) = file.path().to_str()?.strip_suffix(".sql")?.split_once('_')?;
    let (description, sql) = (description.replace('_', " ").into(), file.contents_utf8()?);
    Some(Migration::new(version.parse().ok()?, description, MigrationType::Simple, SqlStr::from_static(sql), false))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_a_migration_and_both_dialects_have_the_same_ones() {
        let names = |migrator: Migrator| Vec::from_iter(migrator.iter().map(|it| (it.version, it.description.clone())));
        assert_eq!(names(postgres()), names(sqlite()));
        assert_eq!([POSTGRES.entries().len(), SQLITE.entries().len()], [latest() as usize; 2]);
    }
}
