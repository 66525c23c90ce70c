//! The two back ends, and the macros that compile one piece of code for both.

use std::path::Path;
use std::time::Duration;

use qipan_table::CorruptLog;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, PgPool, SqlitePool};
use uuid::Uuid;

use crate::{Result, StoreError, liveness};

const CALL_LIMIT: Duration = Duration::from_secs(5);
/// Below the call's limit, so that the error can say why no connection came.
const ACQUIRE_LIMIT: Duration = Duration::from_secs(4);
const SQLITE_READERS: u32 = 4;

#[derive(Clone)]
pub(crate) enum Db {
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
        f.write_str(if matches!(self, Self::Postgres(_)) { "Postgres" } else { "Sqlite" })
    }
}

impl Db {
    pub(crate) fn postgres(url: &str, connections: u32) -> Result<Self> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(sqlx::Error::Configuration("it must start with postgres://".into()).into());
        }
        let options = url.parse::<PgConnectOptions>()?.disable_statement_logging();
        let pool = PgPoolOptions::new().max_connections(connections).acquire_timeout(ACQUIRE_LIMIT);
        let pool = liveness::guard(pool);
        Ok(Self::Postgres(pool.connect_lazy_with(options)))
    }

    pub(crate) fn sqlite(path: &Path) -> Self {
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
        Self::Sqlite { readers: pool(SQLITE_READERS), writer: pool(1) }
    }

    pub(crate) fn aside(&self, connections: u32) -> Self {
        fn like<D: sqlx::Database>(pool: &sqlx::Pool<D>, connections: u32) -> sqlx::Pool<D> {
            pool.options().clone().max_connections(connections).connect_lazy_with((*pool.connect_options()).clone())
        }
        match self {
            Self::Postgres(pool) => Self::Postgres(like(pool, connections)),
            Self::Sqlite { readers, writer } => {
                Self::Sqlite { readers: like(readers, connections), writer: writer.clone() }
            }
        }
    }
}

pub(crate) async fn in_time<T>(call: impl Future<Output = Result<T>>) -> Result<T> {
    // Boxed, since a query's future is large and would swell every future that awaits it.
    let mut call = Box::pin(call);
    // Dropped first, so that it has spoken by the time that the call's connection is released.
    let _stopwatch = liveness::Stopwatch::start();
    tokio::time::timeout(CALL_LIMIT, &mut call).await.map_err(|_| StoreError::TimedOut)?
}

/// Evaluates `$body`, in which `?` works, with `$pool` bound to a pool of either kind.
macro_rules! on_pool {
    ($interface:expr, $sqlite:ident, $pool:ident, $body:expr) => {
        $crate::db::in_time(async {
            Ok(match &$interface.0 {
                $crate::Db::Postgres($pool) => $body,
                $crate::Db::Sqlite { $sqlite: $pool, .. } => $body,
            })
        })
        .await
    };
}

macro_rules! read {
    ($interface:expr, |$pool:ident| $body:expr) => {
        on_pool!($interface, readers, $pool, $body)
    };
}

macro_rules! write_to {
    ($interface:expr, |$pool:ident| $body:expr) => {
        on_pool!($interface, writer, $pool, $body)
    };
}

/// The SQL `$before IN (the ids bound as $1) $after`, where the ids are [`packed`].
macro_rules! with_ids {
    ($interface:expr, $before:expr $(, $after:literal)?) => {
        match $interface.0 {
            $crate::Db::Postgres(_) => concat!(
                $before,
                " = ANY (ARRAY(SELECT encode(substring($1::bytea FROM start FOR 16), 'hex')::uuid",
                " FROM generate_series(1, length($1::bytea), 16) AS start))"
                $(, $after)?
            ),
            $crate::Db::Sqlite { .. } => concat!(
                $before,
                " IN (WITH RECURSIVE starts (start) AS (SELECT 1 UNION ALL SELECT start + 16 FROM starts",
                " WHERE start + 16 < length($1)) SELECT substr($1, start, 16) FROM starts)"
                $(, $after)?
            ),
        }
    };
}

/// Inserts a collection's rows, if it has any, in one statement of a transaction.
macro_rules! insert_rows {
    ($transaction:ident, $table:literal, $rows:expr, |$row:pat_param| [$($value:expr),+], $on_conflict:literal) => {
        if !$rows.is_empty() {
            let mut query = sqlx::QueryBuilder::new(concat!("INSERT INTO ", $table, " "));
            query.push_values($rows.iter(), |mut values, $row| {
                $(values.push_bind($value);)+
            });
            // Each number of rows is another text, and those would crowd out the statements worth keeping.
            query.push(concat!(" ", $on_conflict)).build().persistent(false).execute(&mut *$transaction).await?;
        }
    };
}

/// Ids one after another, as both dialects can store and bind them.
pub(crate) fn packed(ids: impl IntoIterator<Item = Uuid>) -> Vec<u8> {
    ids.into_iter().flat_map(Uuid::into_bytes).collect()
}

pub(crate) fn unpacked(bytes: &[u8]) -> Result<impl Iterator<Item = Uuid>> {
    match bytes.as_chunks::<16>() {
        (ids, []) => Ok(ids.iter().copied().map(Uuid::from_bytes)),
        _ => Err(CorruptLog("a list of ids is cut short").into()),
    }
}
