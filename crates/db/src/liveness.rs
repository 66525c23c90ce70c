//! Time limits, so that a peer that has gone silent cannot hold a Postgres connection or a lock for ever.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use sqlx::pool::PoolConnection;
use sqlx::postgres::PgPoolOptions;
use sqlx::{Connection, Executor, PgConnection, PgPool, Postgres};

use crate::{Error, Result};

/// For one statement, or for a whole transaction.
pub(crate) const CALL_LIMIT: Duration = Duration::from_secs(5);
/// A process that freezes inside a transaction loses its locks then. No call may last that long anyway.
const SETTINGS: &str = "SET idle_in_transaction_session_timeout = '5s'";
const PING_LIMIT: Duration = Duration::from_secs(1);
const IDLE: Duration = Duration::from_secs(1);
const SLOW: Duration = Duration::from_millis(500);
/// For how long after a slow call each connection is pinged as it is released.
const PING_AFTER_SLOW_MS: u64 = 5000;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);
static PING_UNTIL_MS: AtomicU64 = AtomicU64::new(0);

/// Puts the usual time limit on a call that uses sqlx directly.
pub async fn in_time<T>(call: impl Future<Output = Result<T>>) -> Result<T> {
    until(tokio::time::Instant::now() + CALL_LIMIT, call).await
}

pub(crate) async fn until<T>(deadline: tokio::time::Instant, call: impl Future<Output = Result<T>>) -> Result<T> {
    // Boxed, since a query's future is large and would swell every future that awaits it.
    let mut call = Box::pin(call);
    // Declared last, so that it is dropped before the call's connection goes back to the pool.
    let _guard = SlowCallGuard::start();
    tokio::time::timeout_at(deadline, &mut call).await.map_err(|_| Error::TimedOut)?
}

/// sqlx pings each connection that is released, but with no time limit, so a silent one would never come back to the
/// pool. After a slow call, a ping with a limit goes first. A connection in steady use is spared that round trip.
pub(crate) fn guard(pool: PgPoolOptions) -> PgPoolOptions {
    pool.test_before_acquire(false)
        .after_connect(|connection, _| Box::pin(async move { connection.execute(SETTINGS).await.map(drop) }))
        .before_acquire(|connection, meta| Box::pin(ping_if(meta.idle_for > IDLE, connection)))
        .after_release(|connection, _| Box::pin(ping_if(now_ms() < PING_UNTIL_MS.load(Ordering::SeqCst), connection)))
}

async fn ping_if(is_in_doubt: bool, connection: &mut PgConnection) -> sqlx::Result<bool> {
    if is_in_doubt {
        tokio::time::timeout(PING_LIMIT, connection.ping()).await.map_err(std::io::Error::from)??;
    }
    Ok(true)
}

/// A connection that stays out of the pool between calls. That spares each a ping, and keeps one backend's caches warm.
#[derive(Debug)]
pub struct PinnedConnection {
    connection: PoolConnection<Postgres>,
    since: Instant,
}

impl PinnedConnection {
    pub fn new(connection: PoolConnection<Postgres>) -> Self {
        Self { connection, since: Instant::now() }
    }

    pub async fn or_acquire(pinned: Option<Self>, pool: &PgPool) -> sqlx::Result<PoolConnection<Postgres>> {
        if let Some(Self { mut connection, since }) = pinned {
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

/// When it is dropped after a slow call, however that ended, it turns on the pings of released connections.
pub(crate) struct SlowCallGuard(Instant);

impl SlowCallGuard {
    pub(crate) fn start() -> Self {
        Self(Instant::now())
    }
}

impl Drop for SlowCallGuard {
    fn drop(&mut self) {
        if self.0.elapsed() > SLOW {
            PING_UNTIL_MS.store(now_ms() + PING_AFTER_SLOW_MS, Ordering::SeqCst);
        }
    }
}
