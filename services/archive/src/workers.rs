//! Bounds the long work that one process does at once, so that it cannot crowd out play.

use std::sync::Arc;
use std::time::Duration;

use qipan_wire::{ApiError, Reason};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const PATIENCE: Duration = Duration::from_secs(8);

#[derive(Clone)]
pub(crate) struct Workers(Arc<Semaphore>);

/// One of the workers, until it is dropped.
pub(crate) struct Worker {
    _permit: OwnedSemaphorePermit,
}

impl Workers {
    pub fn new(count: usize) -> Self {
        Self(Arc::new(Semaphore::new(count)))
    }

    /// Callers take turns.
    pub async fn hire(&self) -> Result<Worker, ApiError> {
        let permit = tokio::time::timeout(PATIENCE, Arc::clone(&self.0).acquire_owned()).await;
        let busy = |_| ApiError::new(Reason::Overloaded, "the archive is busy: try again");
        permit.map_err(busy)?.map(|_permit| Worker { _permit }).map_err(ApiError::internal)
    }
}

impl Worker {
    /// Runs off the runtime. The worker stays taken until the work ends, even if its caller has gone.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
    ) -> Result<(T, Self), ApiError> {
        tokio::task::spawn_blocking(move || Ok((work()?, self))).await.map_err(ApiError::internal)?
    }
}
