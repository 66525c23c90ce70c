//! Commits one batch of entries. After a failure it finds out what became of each, without adding to the database's
//! trouble.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures::future::join_all;
use qipan_log::{Append, Appended, Log, StoreError};
use qipan_platform::Platform;
use qipan_server::metrics;
use qipan_table::Seq;
use qipan_wire::{ApiError, Reason};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{Instant, sleep};

use crate::publisher::Publisher;
use crate::stalls::Stalls;
use crate::writer::RequestGuard;

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(400);
/// How many entries of refused batches are tried alone at once. With two, one locked game does not hold up the rest.
const ALONE_AT_ONCE: usize = 2;
/// Once so many entries have failed alone with no success between, the fault is no single game's. No more are tried
/// alone until a batch succeeds.
const MAX_FAILURES_ALONE: u32 = 3;

pub(crate) struct Job {
    pub(crate) append: Append,
    pub(crate) traceparent: String,
    pub(crate) _wait: qipan_platform::Wait,
    pub(crate) _request: Option<RequestGuard>,
    /// Told whether the entry was committed. After an error, that is unknown.
    pub(crate) done: oneshot::Sender<Result<bool, ApiError>>,
}

#[derive(Clone)]
pub(crate) struct Committer {
    log: Log,
    publisher: Publisher,
    stalls: Arc<Stalls>,
    failures_in_a_row: Arc<AtomicU32>,
    failures_alone: Arc<AtomicU32>,
    alone: Arc<Semaphore>,
}

impl Committer {
    pub(crate) fn start(platform: &Platform, stalls: &Arc<Stalls>) -> Self {
        Self {
            log: platform.log.clone(),
            publisher: Publisher::start(platform),
            stalls: Arc::clone(stalls),
            failures_in_a_row: Arc::default(),
            failures_alone: Arc::default(),
            alone: Arc::new(Semaphore::new(ALONE_AT_ONCE)),
        }
    }

    /// The most entries in a batch, and the most batches at once.
    pub(crate) fn limits(&self) -> (usize, usize) {
        (self.log.appender.max_batch(), self.log.appender.max_concurrent_commits())
    }

    pub(crate) fn has_cheap_entries(&self) -> bool {
        self.log.appender.has_cheap_entries()
    }

    /// Returns when the next batch may start, with the number of entries that the first attempt appended.
    pub(crate) async fn commit(&self, batch: Vec<Job>) -> usize {
        let began = Instant::now();
        let error = match self.stalls.time(self.append(&batch)).await {
            Ok(appended) => {
                self.failures_in_a_row.store(0, Ordering::Relaxed);
                metrics().commit(batch.len(), began.elapsed());
                self.answer(batch, &appended);
                return appended.games.len();
            }
            Err(error) => error,
        };
        metrics().commit_failed();
        tracing::warn!(%error, entries = batch.len(), "a commit failed, and is tried again");
        if error.may_be_game_specific() {
            tokio::spawn(self.clone().retry_each_alone(batch));
            self.back_off(&error).await;
        } else {
            self.back_off(&error).await;
            // The error has reached the callers.
            self.retry(batch).await.ok();
        }
        0
    }

    async fn append(&self, batch: &[Job]) -> Result<Appended, StoreError> {
        self.log.appender.append(&Vec::from_iter(batch.iter().map(|job| &job.append))).await
    }

    /// One bad game must not slow the others down, so its failures cause no pause.
    async fn back_off(&self, error: &StoreError) {
        if !error.is_game_specific() {
            let failures = self.failures_in_a_row.fetch_add(1, Ordering::Relaxed);
            sleep(LONGEST_PAUSE.min(FIRST_PAUSE * 2_u32.pow(failures.min(8)))).await;
        }
    }

    fn answer(&self, batch: Vec<Job>, appended: &Appended) {
        self.failures_alone.store(0, Ordering::Relaxed);
        let mut committed = Vec::with_capacity(appended.games.len());
        for Job { append, traceparent, done, .. } in batch {
            let is_committed = appended.games.binary_search(&append.listing.id).is_ok();
            // The caller may have gone.
            done.send(Ok(is_committed)).ok();
            committed.extend(is_committed.then_some((append, traceparent)));
        }
        self.publisher.enqueue(appended.outbox, committed);
    }

    /// Appends a batch whose first attempt may have been committed after all, and answers its callers.
    async fn retry(&self, batch: Vec<Job>) -> Result<(), StoreError> {
        match self.stalls.time(self.append_again(&batch)).await {
            Ok(appended) => {
                self.answer(batch, &appended);
                Ok(())
            }
            Err(error) => {
                self.stalls.record_failure(&error);
                tracing::warn!(%error, entries = batch.len(), "a commit failed twice");
                fail(batch);
                Err(error)
            }
        }
    }

    /// A conflict counts as a success if the stored entry is this one.
    async fn append_again(&self, batch: &[Job]) -> Result<Appended, StoreError> {
        let mut appended = self.append(batch).await?;
        let mut found = Vec::new();
        for Job { append: Append { listing, entry, .. }, .. } in batch {
            let before = Seq(listing.summary.head.seq.0 - 1);
            if appended.games.binary_search(&listing.id).is_err()
                && self.log.entries.encoded(listing.id, before, 1).await?.first() == Some(entry)
            {
                found.push(listing.id);
            }
        }
        appended.games.extend(found);
        appended.games.sort_unstable();
        Ok(appended)
    }

    /// So that one game's fault fails no other.
    async fn retry_each_alone(self, batch: Vec<Job>) {
        let failures = &self.failures_alone;
        let retry = async |job| {
            let _permit = self.alone.acquire().await;
            if failures.load(Ordering::Relaxed) >= MAX_FAILURES_ALONE {
                self.stalls.record_failure(&StoreError::timed_out());
                fail(vec![job]);
            } else if self.retry(vec![job]).await.is_err_and(|error| !error.is_game_specific()) {
                failures.fetch_add(1, Ordering::Relaxed);
            }
        };
        join_all(batch.into_iter().map(retry)).await;
    }
}

/// The cause has been logged once for the batch.
fn fail(batch: Vec<Job>) {
    for job in batch {
        job.done.send(Err(ApiError::new(Reason::TryAgain, "the database did not take the commit: try again"))).ok();
    }
}
