//! Writes the position index: a small segment for each batch of results, and a larger one for each run of neighbours.

use std::time::Duration;

use prost::Message;
use qipan_platform::Platform;
use qipan_positions::{DamagedIndex, GameFilter, Key, KeyRange, SegmentBuilder, merge_blocks, merge_games};
use qipan_wire::internal::PositionBlock;
use qipan_wire::{ApiError, Reason};
use tokio::task::spawn_blocking;

use super::{decode, replay};
use crate::store::{Among, ArchiveStore, Lease, NewSegment, Segment};
use crate::throttle::{Throttle, cut_batch};

const PERIOD: Duration = Duration::from_secs(1);
const BATCH_GAMES: u32 = 1024;
const BATCH_BYTES: usize = 6 << 20;
/// A query reads a block of every segment, so fewer are quicker. A replica loads a new one's games all at once, so none
/// has more results than this.
const MAX_SPAN: i64 = 1 << 17;
const MIN_MERGED: usize = 8;
/// A merge makes each of its segments at least this many times larger, which bounds how often a game is rewritten.
const MIN_GROWTH: i64 = 6;
/// A merge takes a range of keys at a time, of about this size.
const SLICE_BYTES: i64 = 1 << 20;
/// While games are being played, it pauses for this many times as long as each step took.
const PAUSE_FACTOR: u32 = 30;
/// Well within the lease.
const MAX_PAUSE: Duration = Duration::from_secs(10);
/// It may fall this many results behind before it stops pausing.
const MAX_LAG: i64 = 5000;

pub(crate) fn start(platform: &Platform, store: ArchiveStore) {
    platform.lifecycle.every("position index", PERIOD, move || catch_up(store.clone()));
}

async fn catch_up(store: ArchiveStore) -> Result<(), ApiError> {
    let ready = store.segments.ready().await?;
    let (head, covered) = (store.results.head().await?.number, covered(&ready));
    if covered >= head && to_merge(&ready).is_empty() && store.segments.unused().await?.is_empty() {
        return Ok(());
    }
    let Some(lease) = store.segments.take_lease(false).await? else { return Ok(()) };
    let indexer = Indexer { store: &store, lease, pace: Some(Pace { head, covered }) };
    indexer.finish(&mut |_| {}).await.map(drop)
}

/// Makes the whole index again, without pausing for play. `progress` is told how many results it covers.
pub async fn rebuild(store: &ArchiveStore, progress: &mut (dyn FnMut(u64) + Send)) -> Result<(), ApiError> {
    let interrupted =
        || ApiError::new(Reason::TryAgain, "another process has taken over the position index, and will finish it");
    crate::backfill::backfill_all(store.clone()).await?;
    let lease = store.segments.take_lease(true).await?.ok_or_else(interrupted)?;
    let is_whole = lease.retire_all().await? && Indexer { store, lease, pace: None }.finish(progress).await?;
    is_whole.then_some(()).ok_or_else(interrupted)
}

fn covered(ready: &[Segment]) -> i64 {
    ready.last().map_or(0, |last| last.through)
}

/// The newest segments, if they are enough to merge and of about one size.
fn to_merge(ready: &[Segment]) -> &[Segment] {
    let is_due = |run: &&[Segment]| {
        let span = covered(run) - run[0].after;
        span <= MAX_SPAN && run.iter().all(|segment| (segment.through - segment.after) * MIN_GROWTH <= span)
    };
    (0..(ready.len() + 1).saturating_sub(MIN_MERGED)).map(|first| &ready[first..]).find(is_due).unwrap_or_default()
}

/// Where the feed and the index stood when the indexer began.
struct Pace {
    head: i64,
    covered: i64,
}

impl Pace {
    /// Not if it is far behind, and has not been gaining on the feed by at least an eighth.
    fn may_pause(&self, head: i64, covered: i64) -> bool {
        let (indexed, arrived) = (covered - self.covered, head - self.head);
        head - covered <= MAX_LAG || indexed * 8 >= arrived * 9
    }
}

/// Its methods return `false` if it must stop, as when it has lost the lease.
struct Indexer<'a> {
    store: &'a ArchiveStore,
    lease: Lease,
    /// `None` if it never pauses.
    pace: Option<Pace>,
}

impl Indexer<'_> {
    async fn finish(self, progress: &mut (dyn FnMut(u64) + Send)) -> Result<bool, ApiError> {
        let is_done = self.run(progress).await;
        let released = self.lease.release().await;
        is_done.and_then(|is_done| Ok(released.map(|()| is_done)?))
    }

    /// Goes on until it has the results that there were at its start.
    async fn run(&self, progress: &mut (dyn FnMut(u64) + Send)) -> Result<bool, ApiError> {
        let goal = self.store.results.head().await?.number;
        loop {
            if !self.remove_unused().await? {
                return Ok(false);
            }
            let ready = self.store.segments.ready().await?;
            progress(covered(&ready).unsigned_abs());
            let may_go_on = match to_merge(&ready) {
                [] if covered(&ready) >= goal => return Ok(true),
                [] => self.add_batch(covered(&ready)).await?,
                run => self.merge(run).await?,
            };
            if !may_go_on {
                return Ok(false);
            }
        }
    }

    async fn remove_unused(&self) -> Result<bool, ApiError> {
        for segment in self.store.segments.unused().await? {
            if !self.lease.remove(segment).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn add_batch(&self, after: i64) -> Result<bool, ApiError> {
        let ArchiveStore { games, imports, results, .. } = self.store;
        let throttle = Throttle::start(self.store).await?;
        let through = results.head().await?.number.min(after + MAX_SPAN);
        // Until then, an import's ratings and date are missing.
        if through <= after || !imports.awaiting_backfill(1).await?.is_empty() {
            return Ok(false);
        }
        let limit = if self.pace.is_some() { throttle.batch(BATCH_GAMES) } else { BATCH_GAMES };
        let mut found =
            games.in_feed_order(&GameFilter::default(), Among::ALL, (after, through), through, limit).await?;
        let through = cut_batch(&mut found, limit, BATCH_BYTES).unwrap_or(through);
        let stored = games.load(found).await?;
        let build = move || {
            let mut builder = SegmentBuilder::default();
            for game in stored {
                let (number, summary) = (game.number, game.summary.clone());
                if replay(game, |game| builder.add(number, &game))?.is_none() {
                    builder.add_unreadable(number, summary);
                }
            }
            let (games, blocks) = builder.finish();
            Ok::<_, ApiError>((games.encode_to_vec(), encoded(blocks)))
        };
        let (games, blocks) = spawn_blocking(build).await.map_err(ApiError::internal)??;
        let is_published = self.lease.publish(NewSegment::new(after, through), &blocks, &games, &[]).await?;
        self.pause(throttle, through).await?;
        Ok(is_published)
    }

    async fn merge(&self, run: &[Segment]) -> Result<bool, ApiError> {
        let (segments, through) = (&self.store.segments, covered(run));
        let mut new = NewSegment::new(run[0].after, through);
        let slices = run.iter().map(|segment| segment.bytes).sum::<i64>() / SLICE_BYTES + 1;
        let bound = |slice: i64| (i128::from(slice) << 63) / i128::from(slices);
        for slice in 0..slices {
            let throttle = Throttle::start(self.store).await?;
            let (keys, mut blocks) = (Key(bound(slice) as i64)..=Key((bound(slice + 1) - 1) as i64), Vec::new());
            for segment in run {
                blocks.extend(segments.blocks(segment.id, &keys).await?);
            }
            let merge = move || {
                let blocks = blocks.iter().map(|block| decode(block)).collect::<Result<Vec<_>, _>>()?;
                merge_blocks(&blocks, &keys).map(encoded)
            };
            let blocks = spawn_blocking(merge).await.map_err(ApiError::internal)??;
            if !self.lease.write(&mut new, &blocks).await? {
                return Ok(false);
            }
            self.pause(throttle, through).await?;
        }
        let mut lists = Vec::new();
        for segment in run {
            let Some(games) = segments.games(segment.id).await? else { return Ok(false) };
            lists.push(games);
        }
        let merge = move || {
            let lists = lists.iter().map(|games| decode(games)).collect::<Result<_, _>>()?;
            Ok::<_, DamagedIndex>(merge_games(lists)?.encode_to_vec())
        };
        let games = spawn_blocking(merge).await.map_err(ApiError::internal)??;
        Ok(self.lease.publish(new, &[], &games, run).await?)
    }

    /// Leaves nearly all the time to play, unless results come so fast that the index would never catch up.
    async fn pause(&self, throttle: Throttle, covered: i64) -> Result<(), ApiError> {
        let Some(pace) = self.pace.as_ref().filter(|_| throttle.is_during_play) else { return Ok(()) };
        let (took, head) = (throttle.started.elapsed(), self.store.results.head().await?.number);
        if pace.may_pause(head, covered) {
            tokio::time::sleep((took * PAUSE_FACTOR).min(MAX_PAUSE)).await;
        }
        Ok(())
    }
}

fn encoded(blocks: Vec<(KeyRange, PositionBlock)>) -> Vec<(KeyRange, Vec<u8>)> {
    blocks.into_iter().map(|(keys, block)| (keys, block.encode_to_vec())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lag after a day. It indexes 5,000 games a second, and a thirty-first of that if it pauses.
    fn lag_after_a_day(backlog: i64, results_a_second: i64) -> i64 {
        let (pace, mut head, mut covered) = (Pace { head: backlog, covered: 0 }, backlog, 0);
        for _ in 0..86_400 {
            let rate = 5000 / if pace.may_pause(head, covered) { i64::from(PAUSE_FACTOR) + 1 } else { 1 };
            head += results_a_second;
            covered = head.min(covered + rate);
        }
        head - covered
    }

    #[test]
    fn the_index_catches_up_however_busy_play_is() {
        for (backlog, results_a_second) in [(0, 10), (0, 2000), (1_000_000, 0), (1_000_000, 150), (1_000_000, 2000)] {
            assert!(lag_after_a_day(backlog, results_a_second) <= 2 * MAX_LAG, "{backlog} {results_a_second}");
        }
        assert!(Pace { head: 1_000_000, covered: 0 }.may_pause(1_000_100, 1000));
    }
}
