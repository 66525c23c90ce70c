//! Keeps a peer that has gone silent from holding a Postgres connection or a lock for ever, at either end.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use sqlx::pool::PoolConnection;
use sqlx::postgres::PgPoolOptions;
use sqlx::{Connection, Executor, PgConnection, PgPool, Postgres};

/// A process that freezes inside a transaction loses its locks then. No call may last that long anyway.
const SETTINGS: &str = "SET idle_in_transaction_session_timeout = '5s'";
const PING_LIMIT: Duration = Duration::from_secs(1);
const IDLE: Duration = Duration::from_secs(1);
const SLOW: Duration = Duration::from_millis(500);
const WARY_FOR_MS: u64 = 5000;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);
static WARY_UNTIL_MS: AtomicU64 = AtomicU64::new(0);

/// A ping costs a round trip, so a connection in steady use gets none of ours. sqlx pings each that is released, but
/// with no time limit, and a silent one would never come back to the pool; so after a slow call, ours goes first.
pub(crate) fn guard(pool: PgPoolOptions) -> PgPoolOptions {
    pool.test_before_acquire(false)
        .after_connect(|connection, _| Box::pin(async move { connection.execute(SETTINGS).await.map(drop) }))
        .before_acquire(|connection, meta| Box::pin(ping_if(meta.idle_for > IDLE, connection)))
        .after_release(|connection, _| Box::pin(ping_if(now_ms() < WARY_UNTIL_MS.load(Ordering::SeqCst), connection)))
}

async fn ping_if(is_in_doubt: bool, connection: &mut PgConnection) -> sqlx::Result<bool> {
    if is_in_doubt {
        tokio::time::timeout(PING_LIMIT, connection.ping()).await.map_err(std::io::Error::from)??;
    }
    Ok(true)
}

/// A connection that stays out of the pool between calls. That spares each a ping, and keeps one backend's caches warm.
#[derive(Debug)]
pub(crate) struct Kept {
    connection: PoolConnection<Postgres>,
    since: Instant,
}

impl Kept {
    pub(crate) fn new(connection: PoolConnection<Postgres>) -> Self {
        Self { connection, since: Instant::now() }
    }

    pub(crate) async fn or_acquire(kept: Option<Self>, pool: &PgPool) -> sqlx::Result<PoolConnection<Postgres>> {
        if let Some(Self { mut connection, since }) = kept {
            match ping_if(since.elapsed() > IDLE, &mut connection).await {
                Ok(_) => return Ok(connection),
                // The pool would wait for it, and can open another.
                Err(_) => drop(connection.detach()),
            }
        }
        pool.acquire().await
    }
}

fn now_ms() -> u64 {
    START.elapsed().as_millis() as u64
}

/// Times a call, however that ends.
pub(crate) struct Stopwatch(Instant);

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self(Instant::now())
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        if self.0.elapsed() > SLOW {
            WARY_UNTIL_MS.store(now_ms() + WARY_FOR_MS, Ordering::SeqCst);
        }
    }
}
