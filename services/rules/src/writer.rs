//! Group commit: what queued up during one statement goes into the next.

use std::collections::VecDeque;
use std::sync::Arc;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use qipan_log::Append;
use qipan_platform::Platform;
use qipan_server::trace;
use qipan_table::{GameId, PlayerId};
use qipan_wire::ApiError;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use crate::batching;
use crate::committer::{Committer, Job};
use crate::keyed_lock::KeyGuard;
use crate::pace::Pace;
use crate::stalls::Stalls;

const MAX_QUEUED: usize = 20_000;

/// Keeps a player's next command in a game waiting.
pub(crate) type RequestGuard = Arc<KeyGuard<(GameId, PlayerId)>>;

pub(crate) struct Writer {
    jobs: mpsc::Sender<Job>,
    stalls: Arc<Stalls>,
}

impl Writer {
    pub(crate) fn start(platform: &Platform, stalls: &Arc<Stalls>) -> Self {
        let (sender, jobs) = mpsc::channel(MAX_QUEUED);
        platform.lifecycle.spawn("writer", run(Committer::start(platform, stalls), jobs));
        Self { jobs: sender, stalls: Arc::clone(stalls) }
    }

    /// `true` once the entry is committed; `false` if another writer appended first. The entry is committed and
    /// published even if the caller goes away. `request` is held until then, or a player could fill the queue with
    /// calls that they cancel.
    pub(crate) async fn append(&self, append: Append, request: Option<RequestGuard>) -> Result<bool, ApiError> {
        let (done, outcome) = oneshot::channel();
        let traceparent = trace::traceparent(&tracing::Span::current());
        let job = Job { append, traceparent, done, _wait: self.stalls.wait(), _request: request };
        self.jobs.try_send(job).map_err(|error| match error {
            mpsc::error::TrySendError::Full(_) => self.stalls.refuse("too many commits are waiting"),
            mpsc::error::TrySendError::Closed(_) => ApiError::draining(),
        })?;
        // After any error the entry may still have been committed, so the caller is told to retry.
        outcome.await.map_err(|_| ApiError::draining())?
    }
}

async fn run(committer: Committer, mut jobs: mpsc::Receiver<Job>) {
    let (max_batch, max_commits) = committer.limits();
    let (mut waiting, mut commits) = (VecDeque::new(), FuturesUnordered::new());
    let mut pace = Pace::new(Instant::now(), committer.has_cheap_entries());
    loop {
        let (capacity, mut arrived) = (2 * max_batch - waiting.len(), Vec::new());
        let is_gathering = commits.is_empty() && !waiting.is_empty();
        tokio::select! {
            biased;
            Some((entries, began)) = commits.next() => pace.record(entries, began, Instant::now()),
            () = tokio::time::sleep_until(pace.next()), if is_gathering => {}
            1.. = jobs.recv_many(&mut arrived, capacity), if capacity > 0 => {}
            else => return,
        }
        waiting.extend(arrived.into_iter().chain(std::iter::from_fn(|| jobs.try_recv().ok())).take(capacity));
        while commits.len() < max_commits && pace.is_due(waiting.len(), commits.len(), Instant::now()) {
            let (batch, committer) = (batching::take(&mut waiting, max_batch, |job| job.append.listing.id), &committer);
            let began = Instant::now();
            commits.push(async move { (committer.commit(batch).await, began) });
        }
    }
}
