//! What can go wrong in the database, and what a caller can conclude from it.

use sqlx::error::ErrorKind;
use sqlx::migrate::MigrateError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", describe(.0))]
    Driver(#[from] sqlx::Error),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("{0}")]
    Migration(#[from] MigrateError),
    #[error("the database's schema is older than this release: run `qipan migrate`")]
    NotMigrated,
    /// A stored value that cannot be what it should.
    #[error("{0}")]
    Malformed(&'static str),
}

/// When the server refuses connections, sqlx only says that its pool timed out.
fn describe(error: &sqlx::Error) -> String {
    match error {
        sqlx::Error::PoolTimedOut => "no connection to the database came in time: it is down, or too busy".to_owned(),
        error => error.to_string(),
    }
}

impl Error {
    pub(crate) fn needs_postgres() -> Self {
        sqlx::Error::Configuration("this needs Postgres".into()).into()
    }

    /// Whether the database answered, and refused the statement.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Driver(sqlx::Error::Database(_)))
    }

    /// Whether the statement's values broke a constraint or did not fit their columns.
    pub fn is_bad_data(&self) -> bool {
        const DATA_EXCEPTION: &str = "22";
        matches!(self, Self::Driver(sqlx::Error::Database(error))
            if error.kind() != ErrorKind::Other || error.code().is_some_and(|code| code.starts_with(DATA_EXCEPTION)))
    }

    /// Whether a change of the schema gave up waiting for a transaction that was using a table.
    pub fn is_lock_timeout(&self) -> bool {
        const LOCK_NOT_AVAILABLE: &str = "55P03";
        self.code().is_some_and(|code| code == LOCK_NOT_AVAILABLE)
    }

    /// Whether a later try may succeed: the server, the database or the login is not there yet, or a lock was taken.
    pub fn is_transient(&self) -> bool {
        // The SQLSTATE classes of connections, logins, unknown databases, resources and shutdowns.
        let is_listed = |code: String| ["08", "28", "3D", "53", "57"].iter().any(|class| code.starts_with(class));
        matches!(self.cause(), Some(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut))
            || self.code().is_some_and(is_listed)
            || self.is_lock_timeout()
    }

    pub(crate) fn is_missing_table(&self) -> bool {
        const UNDEFINED_TABLE: &str = "42P01";
        matches!(self, Self::Driver(sqlx::Error::Database(error))
            if error.code().as_deref() == Some(UNDEFINED_TABLE) || error.message().starts_with("no such table"))
    }

    fn code(&self) -> Option<String> {
        Some(self.cause()?.as_database_error()?.code()?.into_owned())
    }

    fn cause(&self) -> Option<&sqlx::Error> {
        match self {
            Self::Driver(cause)
            | Self::Migration(MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _)) => Some(cause),
            _ => None,
        }
    }
}
