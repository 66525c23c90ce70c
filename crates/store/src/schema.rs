//! Changing Postgres's schema while services use it.

use sqlx::migrate::MigrateError;
use sqlx::{Connection, PgConnection, PgPool};

use crate::{Db, Result, StoreError};

const LOCK_NOT_AVAILABLE: &str = "55P03";

/// A connection of its own, for changes that may take long. A statement that waits for a table's lock holds up every
/// later use of that table, so it gives up well before a move would.
pub(crate) async fn connect_for_changes(pool: &PgPool) -> Result<PgConnection> {
    // A notice here only says that something exists already.
    const SQL: &str = "SET client_min_messages = warning; SET statement_timeout = 0; SET lock_timeout = '500ms';
        SET idle_in_transaction_session_timeout = '30s'";
    let mut connection = pool.acquire().await?.detach();
    sqlx::raw_sql(SQL).execute(&mut connection).await?;
    Ok(connection)
}

/// As [`connect_for_changes`], once any other migration has ended.
pub(crate) async fn begin_changes(pool: &PgPool) -> Result<PgConnection> {
    const SQL: &str = "BEGIN; SET LOCAL lock_timeout = 0; SELECT pg_advisory_lock(hashtext('qipan schema'), 0); COMMIT";
    let mut connection = connect_for_changes(pool).await?;
    sqlx::raw_sql(SQL).execute(&mut connection).await?;
    Ok(connection)
}

pub(crate) async fn migrate(pool: &PgPool) -> Result<()> {
    let mut connection = begin_changes(pool).await?;
    qipan_migrations::postgres().run(&mut connection).await?;
    Ok(connection.close().await?)
}

impl Db {
    pub(crate) fn postgres_only(&self) -> Result<&PgPool> {
        match self {
            Self::Postgres(pool) => Ok(pool),
            Self::Sqlite { .. } => Err(sqlx::Error::Configuration("this needs Postgres".into()).into()),
        }
    }
}

impl StoreError {
    /// Whether a change of the schema gave way to a transaction that was using a table.
    pub fn is_lock_timeout(&self) -> bool {
        self.code().is_some_and(|code| code == LOCK_NOT_AVAILABLE)
    }

    /// Whether waiting may mend it: the server, the database or the login is not there yet, or a lock was taken.
    pub fn may_pass(&self) -> bool {
        // The classes of connections, logins, unknown databases, resources and shutdowns.
        let is_passing = |code: String| ["08", "28", "3D", "53", "57"].iter().any(|class| code.starts_with(class));
        matches!(self.cause(), Some(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut))
            || self.code().is_some_and(is_passing)
            || self.is_lock_timeout()
    }

    fn code(&self) -> Option<String> {
        Some(self.cause()?.as_database_error()?.code()?.into_owned())
    }

    fn cause(&self) -> Option<&sqlx::Error> {
        match self {
            Self::Database(cause)
            | Self::Migration(MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _)) => Some(cause),
            _ => None,
        }
    }
}
