//! Background work, and the two steps in which a process ends.

use std::fmt::Display;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::time::{Instant, MissedTickBehavior};
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};
use tokio_util::task::TaskTracker;

use crate::{FAST_HEARTBEAT, HeartbeatRate};

const LAST_WORK_LIMIT: Duration = Duration::from_secs(1);

/// First the process *drains*: it takes no new call, and its streams end. Once the calls in flight have been
/// answered, it *stops* the background work that they needed.
#[derive(Clone, Debug, Default)]
pub struct Lifecycle {
    draining: CancellationToken,
    stopping: CancellationToken,
    tasks: TaskTracker,
    pub(crate) upgraded: TaskTracker,
    has_failed: Arc<AtomicBool>,
}

impl Lifecycle {
    pub fn drain(&self) {
        self.draining.cancel();
    }

    pub fn is_draining(&self) -> bool {
        self.draining.is_cancelled()
    }

    /// Each poll takes a lock that all of these share, so a busy task wraps it in [`PollOnWake`](crate::PollOnWake).
    pub fn draining(&self) -> WaitForCancellationFutureOwned {
        self.draining.clone().cancelled_owned()
    }

    /// Ends the background work. `false` if any of it had panicked.
    pub async fn stop(&self) -> bool {
        self.drain();
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        !self.has_failed.load(Ordering::Relaxed)
    }

    /// Runs work that the service cannot do without: if it panics, the process ends and can be restarted.
    pub fn spawn(&self, name: &'static str, work: impl Future<Output = ()> + Send + 'static) {
        self.spawn_boxed(name, work.boxed());
    }

    /// Not generic, so that tokio's task code is compiled once and not for every task.
    fn spawn_boxed(&self, name: &'static str, work: BoxFuture<'static, ()>) {
        let this = self.clone();
        self.tasks.spawn(async move {
            if let Some(Err(_)) = this.stopping.run_until_cancelled(AssertUnwindSafe(work).catch_unwind()).await {
                tracing::error!(name, "background work panicked");
                this.has_failed.store(true, Ordering::Relaxed);
                this.drain();
            }
        });
    }

    /// Serves a connection that has left HTTP, such as a WebSocket. Its calls in flight are waited for like any other's.
    pub fn spawn_upgraded(&self, connection: impl Future<Output = ()> + Send + 'static) {
        self.upgraded.spawn(connection);
    }

    /// Runs `work` once the process drains. Stopping waits for it, but only briefly.
    pub fn on_drain(&self, work: impl Future<Output = ()> + Send + 'static) {
        let draining = self.draining();
        self.tasks.spawn(async move {
            draining.await;
            if tokio::time::timeout(LAST_WORK_LIMIT, work).await.is_err() {
                tracing::warn!("the last work before shutdown did not finish in time");
            }
        });
    }

    /// Runs a task now and then every `period`. Of consecutive failures, only the first is logged.
    pub fn every<E: Display, F: Future<Output = Result<(), E>> + Send>(
        &self,
        name: &'static str,
        period: Duration,
        task: impl FnMut() -> F + Send + 'static,
    ) {
        self.repeat(name, period, |_| true, task);
    }

    /// As [`Lifecycle::every`], but at the current heartbeat rate.
    pub fn every_heartbeat<E: Display, F: Future<Output = Result<(), E>> + Send>(
        &self,
        name: &'static str,
        heartbeat_rate: HeartbeatRate,
        task: impl FnMut() -> F + Send + 'static,
    ) {
        self.repeat(name, FAST_HEARTBEAT, move |last_run| heartbeat_rate.is_due(last_run), task);
    }

    fn repeat<E: Display, F: Future<Output = Result<(), E>> + Send>(
        &self,
        name: &'static str,
        tick: Duration,
        is_due: impl Fn(Option<Instant>) -> bool + Send + 'static,
        mut task: impl FnMut() -> F + Send + 'static,
    ) {
        self.spawn(name, async move {
            let mut ticks = tokio::time::interval(tick);
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            let (mut was_failing, mut last_run) = (false, None);
            loop {
                ticks.tick().await;
                if !is_due(last_run) {
                    continue;
                }
                last_run = Some(Instant::now());
                let result = task().await;
                match &result {
                    Err(error) if !was_failing => tracing::warn!(task = name, %error, "failing"),
                    Ok(()) if was_failing => tracing::info!(task = name, "working again"),
                    _ => {}
                }
                was_failing = result.is_err();
            }
        });
    }
}
