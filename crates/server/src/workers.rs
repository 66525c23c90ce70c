//! Limits how much slow work one process does at once, and shares it fairly between callers.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use qipan_table::PlayerId;
use qipan_wire::{ApiError, Reason};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tracing::Instrument;

use crate::LimitKey;

const WAIT_TIMEOUT: Duration = Duration::from_secs(8);

/// A player has one worker at a time, and an address half of them.
#[derive(Clone)]
pub struct Workers {
    per_address: usize,
    all: Arc<Semaphore>,
    queues: Arc<Mutex<HashMap<Key, Weak<Semaphore>>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Player(PlayerId),
    Address(IpAddr),
}

/// One of the workers, until it is dropped.
pub struct Worker {
    _permits: Vec<OwnedSemaphorePermit>,
}

impl Workers {
    pub fn new(count: usize) -> Self {
        Self { per_address: count.div_ceil(2), all: Arc::new(Semaphore::new(count)), queues: Arc::default() }
    }

    /// Waits in the player's queue, then the address's, then the shared one, so that a flood of calls delays mostly its
    /// own sender.
    pub async fn acquire(&self, limit_key: LimitKey) -> Result<Worker, ApiError> {
        let own = [
            limit_key.player.map(|player| self.queue(Key::Player(player), 1)),
            limit_key.address.map(|address| self.queue(Key::Address(address), self.per_address)),
        ];
        let acquire_all = async {
            let mut permits = Vec::new();
            for queue in own.into_iter().flatten().chain([Arc::clone(&self.all)]) {
                permits.push(queue.acquire_owned().await.map_err(ApiError::internal)?);
            }
            Ok(Worker { _permits: permits })
        };
        let busy = |_| ApiError::new(Reason::Overloaded, "this call waited too long for a worker: try again");
        tokio::time::timeout(WAIT_TIMEOUT, acquire_all).await.map_err(busy)?
    }

    fn queue(&self, key: Key, permits: usize) -> Arc<Semaphore> {
        let mut queues = self.queues.lock();
        if let Some(queue) = queues.get(&key).and_then(Weak::upgrade) {
            return queue;
        }
        // Drops unused queues before the map would grow.
        if queues.len() == queues.capacity() {
            queues.retain(|_, queue| queue.strong_count() > 0);
        }
        let queue = Arc::new(Semaphore::new(permits));
        queues.insert(key, Arc::downgrade(&queue));
        queue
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

    /// As [`Worker::run`], for a query, since the database keeps running one whose caller has hung up.
    pub async fn query<T: Send + 'static>(
        self,
        query: impl Future<Output = Result<T, ApiError>> + Send + 'static,
    ) -> Result<(T, Self), ApiError> {
        tokio::spawn(async move { Ok((query.await?, self)) }.in_current_span()).await.map_err(ApiError::internal)?
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;
    use crate::shares::tests::limit_key;

    #[tokio::test]
    async fn neither_a_player_nor_an_address_with_many_guests_takes_every_worker() {
        let workers = Workers::new(4);
        let acquire = |player, address| workers.acquire(limit_key(player, address)).now_or_never().map(Result::unwrap);
        let one_player: Vec<_> = (0..16).filter_map(|address| acquire(1, address)).collect();
        let one_address: Vec<_> = (2..18).filter_map(|guest| acquire(guest, 100)).collect();
        assert_eq!((one_player.len(), one_address.len()), (1, 2));
        assert!(acquire(200, 200).is_some());
    }

    #[tokio::test]
    async fn another_player_at_the_address_waits_for_one_call_of_a_flood() {
        let (workers, served) = (Workers::new(2), Mutex::new(Vec::new()));
        let call = async |player| {
            let _worker = workers.acquire(limit_key(player, 1)).await.unwrap();
            served.lock().push(player);
            tokio::task::yield_now().await;
        };
        futures::future::join_all([1, 1, 1, 1, 2].map(call)).await;
        assert_eq!(*served.lock(), [1, 2, 1, 1, 1]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_caller_who_hangs_up_gets_no_worker_until_their_query_has_ended() {
        let (workers, (end, ended)) = (Workers::new(2), tokio::sync::oneshot::channel::<()>());
        let worker = workers.acquire(limit_key(1, 1)).await.unwrap();
        assert!(worker.query(ended.map(Ok)).now_or_never().is_none());
        assert_eq!(workers.acquire(limit_key(1, 1)).await.err().map(|error| error.reason), Some(Reason::Overloaded));
        drop(end);
        assert!(workers.acquire(limit_key(1, 1)).await.is_ok());
    }

    #[tokio::test]
    async fn callers_who_have_gone_are_forgotten() {
        let workers = Workers::new(2);
        for guest in 0..1000 {
            workers.acquire(limit_key(guest, 1)).await.unwrap();
        }
        assert!(workers.queues.lock().len() < 10);
    }
}
