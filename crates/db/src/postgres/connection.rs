//! A connection that is in use. It keeps its slot in the pool for as long as the server works on its statement, even
//! after its caller has given up.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use sqlx::{AssertSqlSafe, Connection as _, PgConnection};
use tokio::runtime::Handle;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::monitor::{LONG_RUNNING, TIME_LIMITED};
use super::pool::{Pool, Slot};
use super::servers::Session;
use crate::{Error, Result, Timeline};

/// A process that freezes inside a transaction loses its locks after a while. No call may last that long anyway.
pub(crate) const BEGIN: &str =
    "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '5s'; SET LOCAL statement_timeout = '5s'";
/// A call that takes longer has the monitor look for the cause.
const SLOW: Duration = Duration::from_millis(500);

pub(crate) struct Connection {
    pool: Arc<Pool>,
    /// `None` once it is broken.
    held: Option<(Session, Slot)>,
    is_awaiting_reply: bool,
    is_in_transaction: bool,
}

impl Connection {
    pub(super) fn new(pool: Arc<Pool>, session: Session, slot: Slot) -> Self {
        Self { pool, held: Some((session, slot)), is_awaiting_reply: false, is_in_transaction: false }
    }

    /// `sql` starts with `BEGIN`. Dropping the connection rolls the transaction back.
    pub(crate) async fn begin(&mut self, sql: &str, deadline: Instant) -> Result<()> {
        self.is_in_transaction = true;
        self.execute(sql, deadline).await
    }

    pub(crate) async fn commit(&mut self, deadline: Instant) -> Result<()> {
        self.execute("COMMIT", deadline).await?;
        self.is_in_transaction = false;
        Ok(())
    }

    async fn execute(&mut self, sql: &str, deadline: Instant) -> Result<()> {
        let sql = sqlx::raw_sql(AssertSqlSafe(format!("{TIME_LIMITED}{sql}")));
        self.call(deadline, |raw| sqlx::Executor::execute(raw, sql)).await.map(drop)
    }

    pub(crate) async fn call<T>(
        &mut self,
        deadline: Instant,
        call: impl FnOnce(&mut PgConnection) -> BoxFuture<'_, sqlx::Result<T>>,
    ) -> Result<T> {
        let (pool, (session, _)) = (&self.pool, self.held.as_mut().ok_or(sqlx::Error::PoolClosed)?);
        let timeline = session.timeline;
        self.is_awaiting_reply = true;
        let mut pending = call(&mut session.raw);
        let reply = match timeout_at(deadline.min(Instant::now() + SLOW), &mut pending).await {
            Ok(reply) => reply,
            Err(_) => {
                let _watching = pool.monitor.watch_closely();
                tokio::select! {
                    reply = &mut pending => reply,
                    () = sleep_until(deadline) => return Err(Error::TimedOut),
                    () = superseded(pool, timeline) => return Err(Error::OldPrimary),
                }
            }
        };
        drop(pending);
        self.is_awaiting_reply = false;
        // What an old primary says may be out of date, and what it commits is lost.
        let result =
            if pool.servers.is_superseded(timeline) { Err(Error::OldPrimary) } else { reply.map_err(Error::from) };
        if result.as_ref().is_err_and(Error::ends_connection) {
            self.held = None;
            self.pool.discard_idle();
        }
        result
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let (Some((session, slot)), Ok(runtime)) = (self.held.take(), Handle::try_current()) else { return };
        if !self.is_awaiting_reply && !self.is_in_transaction {
            return self.pool.release(session);
        }
        let (pool, is_in_transaction) = (Arc::clone(&self.pool), self.is_in_transaction);
        runtime.spawn(async move {
            recover(&pool, session, is_in_transaction).await;
            drop(slot);
        });
    }
}

/// Waits until the server has finished with an abandoned call, or the connection turns out to lead nowhere.
async fn recover(pool: &Pool, mut session: Session, is_in_transaction: bool) {
    let mut finished = finish(&mut session.raw, is_in_transaction).boxed();
    let is_cut_off = async {
        sleep(SLOW).await;
        let _watching = pool.monitor.watch_closely();
        sleep(LONG_RUNNING).await;
        pool.monitor.nothing_is_running().await;
    };
    let is_usable = tokio::select! {
        finished = &mut finished => finished.is_ok(),
        () = superseded(pool, session.timeline) => false,
        () = is_cut_off => false,
    };
    drop(finished);
    if is_usable { pool.release(session) } else { pool.discard_idle() }
}

async fn finish(raw: &mut PgConnection, is_in_transaction: bool) -> sqlx::Result<()> {
    // An error from the server is the abandoned statement's, and nobody waits for it.
    while let Err(error) = raw.ping().await {
        if error.as_database_error().is_none() {
            return Err(error);
        }
    }
    if is_in_transaction {
        sqlx::Executor::execute(raw, sqlx::raw_sql("ROLLBACK")).await?;
    }
    Ok(())
}

async fn superseded(pool: &Pool, timeline: Option<Timeline>) {
    let mut latest = pool.servers.latest.subscribe();
    // The pool holds the sender, so this cannot fail.
    latest.wait_for(|latest| timeline.is_some() && *latest != timeline).await.ok();
}
