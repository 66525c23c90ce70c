//! A lock for each key, with a bounded queue, that is kept only while someone holds it or waits for it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;

use parking_lot::Mutex;
use qipan_wire::{ApiError, Reason};
use tokio::sync::OwnedMutexGuard;

/// A long queue would use up the gateway's concurrency limit, which other players need.
const MAX_QUEUED: usize = 32;

/// Each key's lock, and the number of callers that hold it or wait for it.
type Locks<K> = Arc<Mutex<HashMap<K, (Arc<tokio::sync::Mutex<()>>, usize)>>>;

pub(crate) struct KeyedLock<K> {
    /// Names the queued calls in the error for a full queue.
    what: &'static str,
    locks: Locks<K>,
}

pub(crate) struct KeyGuard<K: Copy + Eq + Hash> {
    held: Option<OwnedMutexGuard<()>>,
    locks: Locks<K>,
    key: K,
}

impl<K: Copy + Eq + Hash> KeyedLock<K> {
    pub(crate) fn new(what: &'static str) -> Self {
        Self { what, locks: Locks::default() }
    }

    pub(crate) async fn lock(&self, key: K) -> Result<KeyGuard<K>, ApiError> {
        let (lock, mut guard) = self.join(key)?;
        guard.held = Some(lock.lock_owned().await);
        Ok(guard)
    }

    fn join(&self, key: K) -> Result<(Arc<tokio::sync::Mutex<()>>, KeyGuard<K>), ApiError> {
        let mut locks = self.locks.lock();
        let (lock, queued) = locks.entry(key).or_default();
        if *queued == MAX_QUEUED {
            let limit = format_args!("a player may have {MAX_QUEUED} {}", self.what);
            return Err(ApiError::new(Reason::Overloaded, limit));
        }
        *queued += 1;
        Ok((Arc::clone(lock), KeyGuard { held: None, locks: Arc::clone(&self.locks), key }))
    }
}

impl<K: Copy + Eq + Hash> Drop for KeyGuard<K> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut lock) = self.locks.lock().entry(self.key) {
            lock.get_mut().1 -= 1;
            if lock.get().1 == 0 {
                lock.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_caller_waits_for_its_own_key_only_and_leaves_nothing_behind() {
        let locks = KeyedLock::new("calls");
        let held = locks.lock(1).await.unwrap();
        let mut waiting: Vec<_> = (1..MAX_QUEUED).map(|_| Box::pin(locks.lock(1))).collect();
        assert!(waiting.iter_mut().all(|lock| lock.now_or_never().is_none()));
        assert_eq!(locks.lock(1).await.err().unwrap().reason, Reason::Overloaded);
        assert!(locks.lock(2).await.is_ok());
        let last = waiting.pop().unwrap();
        drop((held, waiting));
        assert!(last.await.is_ok());
        assert!(locks.locks.lock().is_empty());
    }
}
