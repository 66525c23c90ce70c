//! A bounded cache of tables. It only makes the referee fast: any entry may be behind the log, or ahead of it.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lru::LruCache;
use parking_lot::Mutex;
use qipan_store::{Since, Store};
use qipan_table::{GameId, Table};
use qipan_wire::{ApiError, Reason};
use tokio::sync::Semaphore;

const CAPACITY: NonZeroUsize = NonZeroUsize::new(250_000).unwrap();
/// The rest wait here, and not for the connections that commits and heartbeats need.
const READS_AT_ONCE: usize = 16;
const READ_WAIT_LIMIT: Duration = Duration::from_secs(5);
const LATELY: Duration = Duration::from_secs(1);

pub(crate) struct Tables {
    store: Store,
    /// Each with when it was last committed or read.
    cache: Mutex<LruCache<GameId, (Arc<Table>, Instant)>>,
    reads: Semaphore,
}

impl Tables {
    pub(crate) fn new(store: Store) -> Self {
        Self { store, cache: Mutex::new(LruCache::sparse(CAPACITY)), reads: Semaphore::new(READS_AT_ONCE) }
    }

    pub(crate) fn cached(&self, game: GameId) -> Option<Arc<Table>> {
        self.cache.lock().get(&game).map(|(table, _)| Arc::clone(table))
    }

    /// Whether the cached table was in the log a moment ago.
    pub(crate) fn is_recent(&self, game: GameId) -> bool {
        self.cache.lock().peek(&game).is_some_and(|(_, at)| at.elapsed() < LATELY)
    }

    /// The table as of the log's head at some moment during this call.
    pub(crate) async fn fresh(&self, game: GameId) -> Result<Arc<Table>, ApiError> {
        let turn = tokio::time::timeout(READ_WAIT_LIMIT, self.reads.acquire()).await;
        let _turn = turn.map_err(|_| ApiError::new(Reason::Overloaded, "too many logs are waiting to be read"))?;
        let logs = self.store.logs();
        if let Some(mut table) = self.cached(game) {
            if let Since::Entries(entries) = logs.since(game, table.head()).await? {
                entries.iter().try_for_each(|entry| Arc::make_mut(&mut table).apply(entry))?;
                self.keep(game, &table);
                return Ok(table);
            }
            self.cache.lock().pop(&game);
        }
        let Some(table) = logs.load(game).await? else { return Err(self.store.games().absence(game).await) };
        let table = Arc::new(table);
        self.keep(game, &table);
        Ok(table)
    }

    /// Keeps a committed table unless a later one is kept. A finished game seldom gets another command.
    pub(crate) fn keep(&self, game: GameId, table: &Arc<Table>) {
        let mut cache = self.cache.lock();
        if table.outcome().is_some() {
            cache.pop(&game);
        } else if cache
            .peek(&game)
            .is_none_or(|(kept, _)| kept.head().seq < table.head().seq || Arc::ptr_eq(kept, table))
        {
            cache.put(game, (Arc::clone(table), Instant::now()));
        }
    }
}
