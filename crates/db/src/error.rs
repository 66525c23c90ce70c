//! What can go wrong in the database, and what a caller can conclude from it.

use sqlx::error::ErrorKind;
use sqlx::migrate::MigrateError;
use sqlx::postgres::{PgDatabaseError, PgSeverity};

pub type Result<T, E = Error> = std::result::Result<T, E>;

const READ_ONLY: &str = "25006";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Driver(#[from] sqlx::Error),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("no connection to the database came in time: it is down, or too busy")]
    PoolBusy,
    /// Each host, with why it could not be used.
    #[error("no connection to the database: {}", describe(.0))]
    NoServer(Vec<(String, Error)>),
    #[error("the server is on an older timeline than one that has been seen, so it is an old primary")]
    OldPrimary,
    /// Why a server that answers cannot be used.
    #[error("{0}")]
    Unsuitable(&'static str),
    #[error("{0}")]
    Setting(String),
    #[error("{0}")]
    Migration(#[from] MigrateError),
    #[error("the database's schema is older than this release: run `qipan migrate`")]
    NotMigrated,
    /// A stored value that cannot be what it should.
    #[error("{0}")]
    Malformed(&'static str),
}

fn describe(hosts: &[(String, Error)]) -> String {
    Vec::from_iter(hosts.iter().map(|(host, error)| format!("{host}: {error}"))).join("; ")
}

impl Error {
    pub(crate) fn needs_postgres() -> Self {
        Self::setting("this needs Postgres")
    }

    pub(crate) fn setting(problem: impl Into<String>) -> Self {
        Self::Setting(problem.into())
    }

    /// Whether the database refused this statement, and might take another.
    pub fn is_refusal(&self) -> bool {
        // The SQLSTATE classes of connections, read-only servers, resources, shutdowns and I/O.
        matches!(self, Self::Driver(sqlx::Error::Database(_))) && !self.is_of_class(&["08", "25", "53", "57", "58"])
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
        match self {
            Self::NoServer(hosts) => hosts.iter().any(|(_, error)| error.is_transient()),
            // The SQLSTATE classes of logins and unknown databases.
            _ => self.is_server_missing() || self.is_of_class(&["28", "3D"]) || self.is_lock_timeout(),
        }
    }

    /// Whether the server is down, starting, full or not the primary, all of which can change within moments.
    pub(crate) fn is_server_missing(&self) -> bool {
        matches!(self, Self::TimedOut | Self::PoolBusy | Self::OldPrimary | Self::Unsuitable(_))
            // Invalid data is how a certificate is refused.
            || matches!(self.cause(), Some(sqlx::Error::Io(error)) if error.kind() != std::io::ErrorKind::InvalidData)
            || self.is_of_class(&["08", READ_ONLY, "53", "57"])
    }

    /// Whether the connection that met this error must not be used again.
    pub(crate) fn ends_connection(&self) -> bool {
        self.postgres_refusal()
            .is_none_or(|refusal| refusal.severity() != PgSeverity::Error || refusal.code() == READ_ONLY)
    }

    fn is_of_class(&self, classes: &[&str]) -> bool {
        self.postgres_refusal().is_some_and(|refusal| classes.iter().any(|class| refusal.code().starts_with(class)))
    }

    pub(crate) fn is_missing_table(&self) -> bool {
        const UNDEFINED_TABLE: &str = "42P01";
        matches!(self, Self::Driver(sqlx::Error::Database(error))
            if error.code().as_deref() == Some(UNDEFINED_TABLE) || error.message().starts_with("no such table"))
    }

    fn postgres_refusal(&self) -> Option<&PgDatabaseError> {
        self.cause()?.as_database_error()?.try_downcast_ref()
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
