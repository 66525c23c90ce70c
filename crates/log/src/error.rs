//! What can go wrong in reading or writing any table, and what callers of the API are told of it.

use qipan_table::CorruptLog;
use qipan_wire::ApiError;
use qipan_wire::log::Unreadable;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Database(qipan_db::Error),
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

impl StoreError {
    pub fn timed_out() -> Self {
        Self::Database(qipan_db::Error::TimedOut)
    }

    /// Whether the error is certainly caused by one game's data, so that other games are unaffected.
    pub fn is_game_specific(&self) -> bool {
        if let Self::Database(error) = self { error.is_bad_data() } else { true }
    }

    /// Whether the error may be caused by one game's data: the database works, and refused the statement.
    pub fn may_be_game_specific(&self) -> bool {
        if let Self::Database(error) = self { error.is_refusal() } else { true }
    }
}

impl From<qipan_db::Error> for StoreError {
    fn from(error: qipan_db::Error) -> Self {
        match error {
            qipan_db::Error::Malformed(cause) => CorruptLog(cause).into(),
            error => Self::Database(error),
        }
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
            StoreError::Database(error) => Self::try_again(error),
        }
    }
}

impl From<StoreError> for tonic::Status {
    fn from(error: StoreError) -> Self {
        ApiError::from(error).into()
    }
}
