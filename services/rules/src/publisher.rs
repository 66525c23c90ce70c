//! Publishes commits on the bus. Each also has a row in the outbox, and is published again from there if that fails.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use parking_lot::Mutex;
use qipan_bus::{Ack, BusError, topics};
use qipan_games::Millis;
use qipan_log::{Append, OutboxId, StoreError};
use qipan_platform::Platform;
use qipan_wire::bus::{Listing, encode_ids};
use qipan_wire::internal::{Commit, Commits};
use tokio::sync::mpsc;

const MAX_QUEUED: usize = 1024;
/// Beyond this, commits are left for the outbox sweep. It is below the NATS client's own limit, at which a send would
/// deadlock, waiting for acknowledgements that this task is not polling.
const MAX_UNACKNOWLEDGED: usize = 1024;
/// With the rest of each commit, well under the 1 MiB that NATS allows a message.
const MAX_ENTRY_BYTES: usize = 512 << 10;
const MAX_COMMITS: usize = 500;
const SWEEP: Duration = Duration::from_millis(250);
/// Any replica may republish an outbox row of this age. This plus [`SWEEP`] is less than the shortest gap that counts
/// as an outage.
const STALE: Millis = Millis(600);
const CLAIMED_AT_ONCE: u32 = 200;

/// Committed entries, each with the `traceparent` of the command that caused it.
type CommittedEntries = Vec<(Append, String)>;

#[derive(Clone)]
pub(crate) struct Publisher(mpsc::Sender<(OutboxId, CommittedEntries)>);

#[derive(Clone)]
struct PublishTask {
    platform: Platform,
    acknowledged: Arc<Mutex<Vec<OutboxId>>>,
}

impl Publisher {
    pub(crate) fn start(platform: &Platform) -> Self {
        let (sender, queue) = mpsc::channel(MAX_QUEUED);
        let task = PublishTask { platform: platform.clone(), acknowledged: Arc::default() };
        platform.lifecycle.spawn("publisher", task.clone().run(queue));
        platform.lifecycle.every("outbox", SWEEP, move || task.clone().sweep());
        let outbox = Arc::clone(&platform.log.outbox);
        platform.measure_backlog("commits", move || {
            let outbox = outbox.clone();
            async move { outbox.oldest().await }
        });
        Self(sender)
    }

    pub(crate) fn enqueue(&self, outbox: OutboxId, committed: CommittedEntries) {
        if !committed.is_empty() && self.0.try_send((outbox, committed)).is_err() {
            tracing::debug!("the publisher is behind: leaving a commit to the outbox");
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum SweepError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Bus(#[from] BusError),
}

impl PublishTask {
    /// Sends in the order of the commits, and waits for no acknowledgement before the next.
    async fn run(self, mut queue: mpsc::Receiver<(OutboxId, CommittedEntries)>) {
        let (mut acks, mut number) = (FuturesUnordered::new(), 0);
        let sender = self.platform.clock.new_id().as_u64_pair().1;
        loop {
            tokio::select! {
                // Only the queue adds acknowledgements to wait for, so they cannot starve it.
                biased;
                Some(acked) = acks.next() => match acked {
                    Ok(outbox) => self.acknowledged.lock().push(outbox),
                    Err(error) => tracing::debug!(%error, "leaving a commit to the outbox"),
                },
                Some((outbox, committed)) = queue.recv() => {
                    self.send_notifications(&committed).await;
                    let numbered = messages(committed.into_iter().map(commit).collect()).map(|message| {
                        number += 1;
                        Commits { sender, number, ..message }
                    });
                    let sent = self.publish(numbered.collect()).await;
                    if acks.len() < MAX_UNACKNOWLEDGED {
                        acks.push(async move { futures::future::try_join_all(sent?).await.map(|_| outbox) });
                    }
                }
                else => return,
            }
        }
    }

    async fn send_notifications(&self, committed: &CommittedEntries) {
        let restarted: Vec<_> =
            committed.iter().filter_map(|(row, _)| row.next_game.and(Some(row.listing.id.0))).collect();
        if !restarted.is_empty() {
            self.platform.bus.notify(topics::RESTARTS, &encode_ids(restarted)).await;
        }
        let ended: Vec<_> = committed.iter().filter(|(row, _)| row.ending.is_some()).collect();
        if !ended.is_empty() {
            let mut notification = encode_ids(ended.iter().map(|(row, _)| row.listing.id.0));
            self.platform.bus.notify(topics::FINISHED, &notification).await;
            notification
                .traceparents
                .extend(ended.iter().map(|(_, trace)| trace).filter(|trace| !trace.is_empty()).cloned());
            self.platform.bus.notify(topics::ENDINGS, &notification).await;
        }
    }

    async fn publish(&self, messages: Vec<Commits>) -> Result<Vec<Ack>, BusError> {
        let mut acks = Vec::new();
        for mut message in messages {
            acks.push(self.platform.bus.publish(topics::COMMITS, &message).await?);
            for commit in &mut message.commits {
                let Commit { game_id, summary, traceparent, .. } = std::mem::take(commit);
                *commit = Commit { game_id, summary, traceparent, ..Commit::default() };
            }
            self.platform.bus.notify(topics::HEADS, &message).await;
        }
        Ok(acks)
    }

    /// Clears what has been acknowledged, and republishes the present heads of the games in stale entries.
    async fn sweep(self) -> Result<(), SweepError> {
        let outbox = &self.platform.log.outbox;
        let acknowledged = std::mem::take(&mut *self.acknowledged.lock());
        if !acknowledged.is_empty() {
            outbox.clear(&acknowledged).await?;
        }
        // A replica that cannot reach the bus must not claim rows that another could publish.
        self.platform.bus.ping().await?;
        let now = self.platform.clock.now();
        loop {
            let (ids, games): (Vec<_>, Vec<_>) =
                outbox.claim(now - STALE, now, CLAIMED_AT_ONCE).await?.into_iter().unzip();
            if ids.is_empty() {
                return Ok(());
            }
            let mut games = games.concat();
            games.sort_unstable();
            games.dedup();
            let heads = self.platform.log.games.get(&games).await?;
            let messages = messages(heads.into_iter().map(Listing::into_commit).collect());
            futures::future::try_join_all(self.publish(messages.collect()).await?).await?;
            outbox.clear(&ids).await?;
        }
    }
}

fn commit((Append { listing, previous_at, entry, .. }, traceparent): (Append, String)) -> Commit {
    Commit { entry, previous_time_ms: previous_at.0, traceparent, ..listing.into_commit() }
}

fn messages(mut commits: Vec<Commit>) -> impl Iterator<Item = Commits> {
    std::iter::from_fn(move || {
        let mut bytes = 0;
        let fits = |commit: &&Commit| {
            bytes += commit.entry.len();
            bytes <= MAX_ENTRY_BYTES
        };
        let count = commits.iter().take(MAX_COMMITS).take_while(fits).count().max(1);
        let rest = (!commits.is_empty()).then(|| commits.split_off(count))?;
        Some(Commits { commits: std::mem::replace(&mut commits, rest), ..Default::default() })
    })
}
