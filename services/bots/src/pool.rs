//! The threads that all searches share, which cap the CPU that bots use.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

use crate::ChooserError;

/// Waiting and thinking together may take this many times the longest think, whatever the clock allows.
const PATIENCE: u32 = 3;
const SHORTEST_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct Pool(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    threads: NonZeroUsize,
    free: Arc<Semaphore>,
    longest_think: Duration,
    /// The searches that are waiting or running.
    load: AtomicUsize,
}

/// Counts toward the load, and calls its search off when it is dropped.
struct Ticket<'a> {
    pool: &'a Shared,
    is_void: Arc<AtomicBool>,
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.pool.load.fetch_sub(1, Ordering::Relaxed);
        self.is_void.store(true, Ordering::Relaxed);
    }
}

impl Pool {
    pub fn new(threads: NonZeroUsize, longest_think: Duration) -> Self {
        let free = Arc::new(Semaphore::new(threads.get()));
        Self(Arc::new(Shared { threads, free, longest_think, load: AtomicUsize::new(0) }))
    }

    /// Runs `work` off the async threads, and gives it a way to ask whether its time is up. With more searches than
    /// threads, they share the time of one. It fails if `work` panics, or is not done within `allowance`.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        allowance: Option<Duration>,
        work: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static,
    ) -> Result<T, ChooserError> {
        let (asked, shared) = (Instant::now(), Arc::clone(&self.0));
        let limit = allowance.unwrap_or(Duration::MAX).min(SHORTEST_PATIENCE.max(shared.longest_think * PATIENCE));
        shared.load.fetch_add(1, Ordering::Relaxed);
        let ticket = Ticket { pool: &self.0, is_void: Arc::default() };
        let is_void = Arc::clone(&ticket.is_void);
        let done = async {
            let thread = Arc::clone(&shared.free).acquire_owned().await?;
            // Some of the limit is kept back for the search to wind up in.
            let (began, longest) = (Instant::now(), limit.saturating_sub(asked.elapsed()) * 2 / 3);
            let is_late = move || {
                let turns = shared.load.load(Ordering::Relaxed).div_ceil(shared.threads.get()).max(1) as u32;
                is_void.load(Ordering::Relaxed) || began.elapsed() >= longest.min(shared.longest_think / turns)
            };
            let task = tokio::task::spawn_blocking(move || {
                let _thread = thread;
                work(&is_late)
            });
            Ok(task.await?)
        };
        timeout(limit, done).await.map_err(|_| "the search was late")?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pool(longest_think: Duration) -> Pool {
        Pool::new(NonZeroUsize::MIN, longest_think)
    }

    fn think(is_late: &dyn Fn() -> bool) {
        while !is_late() {
            std::thread::yield_now();
        }
    }

    #[tokio::test]
    async fn no_more_searches_run_than_there_are_threads() {
        let (pool, running) = (pool(Duration::from_millis(20)), Arc::new(AtomicUsize::new(0)));
        let search = |_| {
            let running = Arc::clone(&running);
            pool.run(None, move |is_late| {
                let others = running.fetch_add(1, Ordering::SeqCst);
                think(is_late);
                running.fetch_sub(1, Ordering::SeqCst);
                others
            })
        };
        assert_eq!(futures::future::try_join_all((0..8).map(search)).await.unwrap(), [0; 8]);
    }

    #[tokio::test]
    async fn a_panic_or_a_late_search_fails_alone_and_frees_its_thread() {
        let pool = pool(Duration::from_secs(3600));
        assert!(pool.run(None, |_| panic!("a fault in a game's rules")).await.is_err());
        let (release, held) = std::sync::mpsc::channel::<()>();
        assert!(pool.run(Some(Duration::from_millis(10)), move |_| held.recv()).await.is_err());
        drop(release);
        assert!(timeout(Duration::from_millis(10), pool.run(None, think)).await.is_err());
        assert_eq!(pool.run(None, |_| 7).await.unwrap(), 7);
    }
}
