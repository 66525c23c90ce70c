//! The time limit on every call.

use std::time::Duration;

use tokio::time::Instant;

use crate::{Error, Result};

/// For one statement, or for a whole transaction.
pub(crate) const CALL_LIMIT: Duration = Duration::from_secs(5);
/// Below the limit on a call, so that the error can say why no connection came.
pub(crate) const ACQUIRE_LIMIT: Duration = Duration::from_secs(4);

pub(crate) async fn until<T>(deadline: Instant, call: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    Ok(tokio::time::timeout_at(deadline, call).await.map_err(|_| Error::TimedOut)??)
}
