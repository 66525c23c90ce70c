//! Group commit: what queued up during one statement goes into the next.

use std::collections::VecDeque;
use std::sync::Arc;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use qipan_log::{Append, Appender, Entries, StoreError};
use qipan_platform::Platform;
use qipan_server::{metrics, trace};
use qipan_table::Seq;
use qipan_wire::{ApiError, Reason};
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use crate::batching;
use crate::publisher::Publisher;
use crate::stalls::Stalls;

const MAX_QUEUED: usize = 20_000;

struct Job {
    append: Append,
    traceparent: String,
    done: oneshot::Sender<Result<bool, StoreError>>,
}

pub(crate) struct Writer(mpsc::Sender<Job>);

impl Writer {
    pub(crate) fn start(platform: &Platform) -> Self {
        let (sender, jobs) = mpsc::channel(MAX_QUEUED);
        let committer = Committer {
            entries: Arc::clone(&platform.log.entries),
            publisher: Publisher::start(platform),
            stalls: Stalls::start(platform),
        };
        platform.lifecycle.spawn("writer", committer.run(jobs));
        Self(sender)
    }

    /// `true` once the entry is committed; `false` if another writer appended first. The entry is committed and
    /// published even if the caller goes away.
    pub(crate) async fn append(&self, append: Append) -> Result<bool, ApiError> {
        let (done, outcome) = oneshot::channel();
        let job = Job { append, traceparent: trace::traceparent(&tracing::Span::current()), done };
        self.0.try_send(job).map_err(|error| match error {
            mpsc::error::TrySendError::Full(_) => ApiError::new(Reason::Overloaded, "too many commits are waiting"),
            mpsc::error::TrySendError::Closed(_) => ApiError::draining(),
        })?;
        // After any error the entry may still have been committed, so the caller is told to retry.
        outcome.await.map_err(|_| ApiError::draining())?.map_err(ApiError::try_again)
    }
}

#[derive(Clone)]
struct Committer {
    entries: Arc<dyn Entries>,
    publisher: Publisher,
    stalls: Arc<Stalls>,
}

impl Committer {
    async fn run(self, mut jobs: mpsc::Receiver<Job>) {
        let first = self.entries.appender();
        let max_batch = first.max_batch();
        let mut idle: Vec<_> =
            (1..first.max_concurrent_commits()).map(|_| self.entries.appender()).chain([first]).collect();
        let (mut waiting, mut commits) = (VecDeque::new(), FuturesUnordered::new());
        loop {
            let (capacity, mut arrived) = (2 * max_batch - waiting.len(), Vec::new());
            tokio::select! {
                biased;
                Some(appender) = commits.next() => idle.push(appender),
                1.. = jobs.recv_many(&mut arrived, capacity), if capacity > 0 => {}
                else => return,
            }
            waiting.extend(arrived.into_iter().chain(std::iter::from_fn(|| jobs.try_recv().ok())).take(capacity));
            while batching::is_due(waiting.len(), commits.len())
                && let Some(mut appender) = idle.pop()
            {
                let (batch, this) = (batching::take(&mut waiting, max_batch, |job| job.append.listing.id), &self);
                let next = batching::spacing_after(batch.len()).map(|spacing| Instant::now() + spacing);
                commits.push(async move {
                    this.commit(&mut *appender, batch).await;
                    if let Some(next) = next.filter(|next| *next > Instant::now()) {
                        tokio::time::sleep_until(next).await;
                    }
                    appender
                });
            }
        }
    }

    async fn commit(&self, appender: &mut dyn Appender, batch: Vec<Job>) {
        let rows: Vec<_> = batch.iter().map(|job| &job.append).collect();
        let began = Instant::now();
        let appended = match self.stalls.time(appender.append(&rows)).await {
            Ok(appended) => appended,
            Err(error) => {
                metrics().commit_failed();
                tracing::warn!(%error, entries = batch.len(), "a commit's fate is unknown: trying each entry alone");
                return batch.into_iter().for_each(|job| drop(tokio::spawn(self.clone().retry_alone(job))));
            }
        };
        metrics().commit(batch.len(), began.elapsed());
        let mut committed = Vec::with_capacity(appended.games.len());
        for Job { append, traceparent, done } in batch {
            let is_committed = appended.games.binary_search(&append.listing.id).is_ok();
            // The caller may have gone.
            done.send(Ok(is_committed)).ok();
            committed.extend(is_committed.then_some((append, traceparent)));
        }
        self.publisher.enqueue(appended.outbox, committed);
    }

    /// After a failed batch, appends one entry by itself, so that one game's fault fails no other. The batch may have
    /// been committed after all, so on a conflict it checks whether the stored entry is this one.
    async fn retry_alone(self, Job { append, traceparent, done }: Job) {
        let outcome = async {
            let appended = self.entries.appender().append(&[&append]).await?;
            let (game, before) = (append.listing.id, Seq(append.listing.summary.head.seq.0 - 1));
            let is_ours = !appended.games.is_empty()
                || self.entries.encoded(game, before, 1).await?.first() == Some(&append.entry);
            if is_ours {
                self.publisher.enqueue(appended.outbox, vec![(append, traceparent)]);
            }
            Ok(is_ours)
        };
        done.send(outcome.await.inspect_err(|error| self.stalls.record_failure(error))).ok();
    }
}
