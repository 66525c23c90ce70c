//! The connections to a database.

use std::path::Path;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, PgPool, SqlitePool};

use crate::query::Target;
use crate::{Query, Result, Value, liveness};

/// Below the limit on a call, so that the error can say why no connection came.
const ACQUIRE_LIMIT: Duration = Duration::from_secs(4);
const SQLITE_READERS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Postgres,
    Sqlite,
}

/// Cheap to clone. It connects when first used, so that a service can wait for its database.
#[derive(Clone)]
pub struct Db(pub(crate) Pools);

#[derive(Clone)]
pub(crate) enum Pools {
    Postgres(PgPool),
    /// One connection writes, so writers queue fairly and never find the file busy.
    Sqlite {
        readers: SqlitePool,
        writer: SqlitePool,
    },
}

/// Shows no URL, which may hold a password.
impl std::fmt::Debug for Db {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.dialect().fmt(f)
    }
}

impl Db {
    pub fn postgres(url: &str, connections: u32) -> Result<Self> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(sqlx::Error::Configuration("it must start with postgres://".into()).into());
        }
        let options = url.parse::<PgConnectOptions>()?.disable_statement_logging();
        let pool = PgPoolOptions::new().max_connections(connections).acquire_timeout(ACQUIRE_LIMIT);
        Ok(Self(Pools::Postgres(liveness::guard(pool).connect_lazy_with(options))))
    }

    /// Creates the file if it is missing.
    pub fn sqlite(path: &Path) -> Self {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .disable_statement_logging();
        let pool = |connections| {
            let pool = SqlitePoolOptions::new().max_connections(connections).acquire_timeout(ACQUIRE_LIMIT);
            pool.test_before_acquire(false).connect_lazy_with(options.clone())
        };
        Self(Pools::Sqlite { readers: pool(SQLITE_READERS), writer: pool(1) })
    }

    /// The same database through connections of its own, so that long reads keep no other caller waiting for one.
    pub fn separate_pool(&self, connections: u32) -> Self {
        fn like<D: sqlx::Database>(pool: &sqlx::Pool<D>, connections: u32) -> sqlx::Pool<D> {
            pool.options().clone().max_connections(connections).connect_lazy_with((*pool.connect_options()).clone())
        }
        Self(match &self.0 {
            Pools::Postgres(pool) => Pools::Postgres(like(pool, connections)),
            Pools::Sqlite { readers, writer } => {
                Pools::Sqlite { readers: like(readers, connections), writer: writer.clone() }
            }
        })
    }

    pub fn dialect(&self) -> Dialect {
        if self.postgres_pool().is_some() { Dialect::Postgres } else { Dialect::Sqlite }
    }

    /// For what only Postgres can do.
    pub fn postgres_pool(&self) -> Option<&PgPool> {
        if let Pools::Postgres(pool) = &self.0 { Some(pool) } else { None }
    }

    /// A statement that changes nothing.
    pub fn read(&self, sql: &'static str, values: &[&dyn Value]) -> Query<'_> {
        let target = match &self.0 {
            Pools::Postgres(pool) => Target::PostgresPool(pool),
            Pools::Sqlite { readers, .. } => Target::SqlitePool(readers),
        };
        Query::new(target, sql, values)
    }

    /// A statement that commits by itself.
    pub fn write(&self, sql: &'static str, values: &[&dyn Value]) -> Query<'_> {
        let target = match &self.0 {
            Pools::Postgres(pool) => Target::PostgresPool(pool),
            Pools::Sqlite { writer, .. } => Target::SqlitePool(writer),
        };
        Query::new(target, sql, values)
    }

    /// The database's clock, in milliseconds since the Unix epoch.
    pub async fn now_ms(&self) -> Result<i64> {
        let sql = match self.dialect() {
            Dialect::Postgres => "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint",
            Dialect::Sqlite => "SELECT CAST(unixepoch('subsec') * 1000 AS integer)",
        };
        self.read(sql, &[]).one().await
    }

    /// Waits for the connections to close, which on SQLite moves the write-ahead log into the file.
    pub async fn close(&self) {
        match &self.0 {
            Pools::Postgres(pool) => pool.close().await,
            Pools::Sqlite { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
        }
    }
}
