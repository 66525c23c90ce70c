//! What can go wrong in the store, and what callers of the API are told of it.

use qipan_table::CorruptLog;
use qipan_wire::ApiError;
use qipan_wire::log::Unreadable;

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{}", describe(.0))]
    Database(#[from] sqlx::Error),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("{0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("the database's schema is older than this release: run `qipan migrate`")]
    NotMigrated,
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

/// The pool keeps trying a server that refuses it, and then speaks only of itself.
fn describe(error: &sqlx::Error) -> String {
    match error {
        sqlx::Error::PoolTimedOut => "no connection to the database came in time: it is down, or too busy".to_owned(),
        error => error.to_string(),
    }
}

impl StoreError {
    /// Whether the fault is in what was written or read, so that other games' statements may well succeed.
    pub fn is_of_one_game(&self) -> bool {
        use sqlx::error::ErrorKind;
        const DATA_EXCEPTION: &str = "22";
        match self {
            Self::Database(sqlx::Error::Database(error)) => {
                error.kind() != ErrorKind::Other || error.code().is_some_and(|code| code.starts_with(DATA_EXCEPTION))
            }
            other => matches!(other, Self::Unreadable(_)),
        }
    }

    pub(crate) fn is_missing_table(&self) -> bool {
        const UNDEFINED_TABLE: &str = "42P01";
        matches!(self, Self::Database(sqlx::Error::Database(error))
            if error.code().as_deref() == Some(UNDEFINED_TABLE) || error.message().starts_with("no such table"))
    }
}

impl From<CorruptLog> for StoreError {
    fn from(fault: CorruptLog) -> Self {
        Self::Unreadable(fault.into())
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Unreadable(error) => error.into(),
            _ => Self::try_again(error),
        }
    }
}

impl From<StoreError> for tonic::Status {
    fn from(error: StoreError) -> Self {
        ApiError::from(error).into()
    }
}
