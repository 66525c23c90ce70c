//! Looks at the servers through new connections. It learns of a promotion, and cancels statements that have run out of
//! time.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use sqlx::{PgConnection, Row};
use tokio::sync::watch;
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep, timeout};

use super::servers::Servers;
use crate::Result;
use crate::time_limit::{ACQUIRE_LIMIT, CALL_LIMIT, until};

/// Starts every statement that has a time limit, so that no other is ever cancelled, such as a backup's.
pub(crate) const TIME_LIMITED: &str = "/* qipan */ ";
/// A statement that is still running after this long is seen by [`Monitor::nothing_is_running`].
pub(super) const LONG_RUNNING: Duration = Duration::from_millis(500);
const ROUTINE_PAUSE: Duration = Duration::from_secs(5);
const CLOSE_PAUSE: Duration = Duration::from_millis(300);

pub(super) struct Monitor {
    /// How many calls are slow.
    slow_calls: watch::Sender<usize>,
    checks: Arc<Checks>,
    task: AbortHandle,
}

/// The last check of each host.
type Checks = watch::Sender<Vec<Option<Check>>>;

#[derive(Clone, Copy)]
struct Check {
    began: Instant,
    /// How many statements had been running for long. `None` if the host could not be used.
    running: Option<i64>,
}

pub(super) struct SlowCall<'a>(&'a Monitor);

impl Monitor {
    pub(super) fn start(servers: Arc<Servers>) -> Self {
        let (slow_calls, checks) = (watch::Sender::new(0), Arc::new(Checks::new(vec![None; servers.host_count()])));
        let (counts, reports) = (slow_calls.subscribe(), Arc::clone(&checks));
        let task = tokio::spawn(async move {
            join_all((0..servers.host_count()).map(|host| watch_host(&servers, host, counts.clone(), &reports))).await
        });
        Self { slow_calls, checks, task: task.abort_handle() }
    }

    /// Has the servers checked often, until the result is dropped.
    pub(super) fn watch_closely(&self) -> SlowCall<'_> {
        self.slow_calls.send_modify(|count| *count += 1);
        SlowCall(self)
    }

    /// Waits until the server is seen to be running none of this login's statements for long. A connection that is still
    /// silent then has been cut off, and replacing it adds no work to the server.
    pub(super) async fn nothing_is_running(&self) {
        let asked = Instant::now();
        let is_quiet = |checks: &Vec<Option<Check>>| {
            let fresh =
                checks.iter().map(|check| check.filter(|check| check.began >= asked).map(|check| check.running));
            fresh.collect::<Option<Vec<_>>>().is_some_and(|counts| counts.into_iter().max() == Some(Some(0)))
        };
        // This holds the sender, so it cannot fail.
        self.checks.subscribe().wait_for(is_quiet).await.ok();
    }
}

impl Drop for SlowCall<'_> {
    fn drop(&mut self) {
        self.0.slow_calls.send_modify(|count| *count -= 1);
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Each host has a loop of its own, so that a frozen one does not delay the news from another.
async fn watch_host(servers: &Servers, host: usize, mut slow_calls: watch::Receiver<usize>, checks: &Checks) {
    loop {
        let is_any_slow = timeout(ROUTINE_PAUSE, slow_calls.wait_for(|count| *count > 0)).await.is_ok();
        let began = Instant::now();
        let running = check(servers, host).await;
        if let Err(error) = &running {
            tracing::debug!(%error, host, "a host was not checked");
        }
        checks.send_modify(|checks| checks[host] = Some(Check { began, running: running.ok() }));
        if is_any_slow {
            sleep(CLOSE_PAUSE).await;
        }
    }
}

async fn check(servers: &Servers, host: usize) -> Result<i64> {
    let mut session = servers.probe(host, ACQUIRE_LIMIT).await?;
    let running = until(Instant::now() + CALL_LIMIT, cancel_overdue(&mut session.raw)).await;
    session.close().await;
    running.inspect_err(|error| tracing::warn!(%error, "overdue statements cannot be cancelled"))
}

/// Cancels this login's overdue statements, those of a process that has died too, and counts the long-running ones.
///
/// `statement_timeout` would need a session setting. A commit that waits for the WAL or a synchronous standby is left
/// alone: a cancel skips the wait for the standby, so the commit would show although a failover would lose it.
async fn cancel_overdue(connection: &mut PgConnection) -> sqlx::Result<i64> {
    let (limit, long) = (CALL_LIMIT.as_millis(), LONG_RUNNING.as_millis());
    let sql = format!(
        "SELECT count(*), count(CASE
            WHEN xact_start < now() - interval '{limit} ms' AND coalesce(wait_event, '') !~* '^(SyncRep|WAL)'
            THEN pg_cancel_backend(pid) END)
        FROM pg_stat_activity
        WHERE datname = current_database() AND usename = session_user AND state = 'active'
            AND backend_type = 'client backend' AND wait_event_type IS DISTINCT FROM 'Client'
            AND starts_with(query, '{TIME_LIMITED}')
            AND query_start < now() - interval '{long} ms'"
    );
    let row = sqlx::Executor::fetch_one(connection, sqlx::raw_sql(sqlx::AssertSqlSafe(sql))).await?;
    if let cancelled @ 1.. = row.try_get::<i64, _>(1)? {
        tracing::warn!(cancelled, "statements ran out of time, and were cancelled");
    }
    row.try_get(0)
}
