//! When the next commit starts.
//!
//! A commit costs as much as several actions, so it can pay to let more gather. Commits that take longer than the
//! fastest show a busy machine or database. Then actions would queue anyway, and fuller commits shorten that queue.

use std::time::Duration;

use tokio::time::Instant;

/// A commit of this many entries is worth its cost, so they never wait for more.
pub(crate) const FULL_COMMIT: usize = 64;
/// A queue this long gets a second commit beside the first. A shorter one is better served by larger commits.
const LONG_QUEUE: usize = 128;
/// A smaller commit shows light load, however long it took.
const BUSY_COMMIT: usize = 8;
const SHORTEST_SPACING: Duration = Duration::from_millis(1);
const LONGEST_SPACING: Duration = Duration::from_millis(20);
/// Commits are spaced by this many times their delay.
const SPACING_PER_DELAY: u32 = 4;

pub(crate) struct Pace {
    /// The shortest recent commit. It creeps up, so that a slower database becomes the new normal.
    fastest: Duration,
    /// A moving average of how much longer than that the commits take.
    delay: Duration,
    next: Instant,
    /// Otherwise a commit is slow for its size alone, and gains little by growing.
    has_cheap_entries: bool,
}

impl Pace {
    pub(crate) fn new(now: Instant, has_cheap_entries: bool) -> Self {
        Self { fastest: Duration::MAX, delay: Duration::ZERO, next: now, has_cheap_entries }
    }

    /// When a commit may start that is not full.
    pub(crate) fn next(&self) -> Instant {
        self.next
    }

    pub(crate) fn is_due(&self, waiting: usize, commits_under_way: usize, now: Instant) -> bool {
        match commits_under_way {
            0 if now < self.next => waiting >= FULL_COMMIT,
            0 => waiting > 0,
            _ => waiting >= LONG_QUEUE,
        }
    }

    pub(crate) fn record(&mut self, entries: usize, began: Instant, ended: Instant) {
        // A commit that wrote nothing did not wait for the disk.
        if entries == 0 {
            return;
        }
        let took = ended - began;
        self.fastest = took.min(self.fastest.saturating_add(self.fastest / 4096));
        // One stall must not hold back the commits that follow it.
        let delay = (took - self.fastest).min(LONGEST_SPACING / SPACING_PER_DELAY);
        self.delay = (self.delay * 7 + delay) / 8;
        let spacing = match entries {
            1 => Duration::ZERO,
            BUSY_COMMIT.. if self.has_cheap_entries => (self.delay * SPACING_PER_DELAY).max(SHORTEST_SPACING),
            _ => SHORTEST_SPACING,
        };
        self.next = began + spacing;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time from the start of the last of these commits to the next. Each is its entries and its microseconds.
    fn spacing_after(commits: impl IntoIterator<Item = (usize, u64)>) -> Duration {
        let began = Instant::now();
        let mut pace = Pace::new(began, true);
        for (entries, took) in commits {
            pace.record(entries, began, began + Duration::from_micros(took));
        }
        pace.next() - began
    }

    fn times(count: usize, commit: (usize, u64)) -> impl Iterator<Item = (usize, u64)> {
        std::iter::once((1, 400)).chain(std::iter::repeat_n(commit, count))
    }

    #[test]
    fn only_large_commits_that_are_slower_than_they_can_be_are_held_back() {
        assert_eq!(spacing_after(times(100, (1, 50_000))), Duration::ZERO);
        assert_eq!(spacing_after(times(100, (BUSY_COMMIT - 1, 50_000))), SHORTEST_SPACING);
        assert_eq!(spacing_after(times(100, (30, 400))), SHORTEST_SPACING);
        assert_eq!(spacing_after(times(100, (30, 2_410))).as_millis(), 8);
        assert_eq!(spacing_after(times(1_000, (30, 50_000))).as_millis(), LONGEST_SPACING.as_millis() - 1);
    }

    #[test]
    fn neither_one_stall_nor_a_database_that_is_always_slow_counts_as_load() {
        assert_eq!(spacing_after(times(1, (30, 5_000_000))).as_millis(), 2);
        assert_eq!(spacing_after([(30, 9_000); 100]), SHORTEST_SPACING);
        assert_eq!(spacing_after(times(20_000, (30, 9_000))), SHORTEST_SPACING);
    }

    #[test]
    fn neither_a_commit_that_wrote_nothing_nor_a_large_one_in_sqlite_counts_as_load() {
        assert_eq!(spacing_after([(0, 200)].into_iter().chain([(30, 3_000); 100])), SHORTEST_SPACING);
        let began = Instant::now();
        let mut pace = Pace::new(began, false);
        times(100, (30, 3_000)).for_each(|(size, took)| pace.record(size, began, began + Duration::from_micros(took)));
        assert_eq!(pace.next() - began, SHORTEST_SPACING);
    }

    #[test]
    fn a_full_commit_never_waits_and_only_a_long_queue_gets_a_second_commit() {
        let began = Instant::now();
        let mut pace = Pace::new(began, true);
        assert!(pace.is_due(1, 0, began) && !pace.is_due(0, 0, began));
        pace.record(2, began, began);
        assert!(pace.is_due(FULL_COMMIT, 0, began) && !pace.is_due(FULL_COMMIT - 1, 0, began));
        assert!(pace.is_due(1, 0, pace.next()));
        assert!(pace.is_due(LONG_QUEUE, 1, began) && !pace.is_due(LONG_QUEUE - 1, 1, pace.next()));
    }
}
