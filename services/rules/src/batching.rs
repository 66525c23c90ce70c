//! Which of the waiting entries go into the next commit.

use std::collections::VecDeque;

use crate::pace::FULL_COMMIT;

/// Takes the next batch, sorted by game so that commits cannot deadlock. A second entry for a game stays in the queue.
/// A long queue is halved, so that the services downstream can work on the first half while the second is committed.
pub(crate) fn take<T, K: Ord>(waiting: &mut VecDeque<T>, max_batch: usize, game: impl Fn(&T) -> K) -> Vec<T> {
    let size = waiting.len().div_ceil(2).max(FULL_COMMIT).min(max_batch).min(waiting.len());
    let mut batch: Vec<_> = waiting.drain(..size).collect();
    batch.sort_by_key(&game);
    let mut last = None;
    let is_second_of_game = |entry: &mut T| last.replace(game(entry)) == Some(game(entry));
    batch.extract_if(.., is_second_of_game).for_each(|entry| waiting.push_front(entry));
    batch
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_is_sorted_and_leaves_a_games_second_entry_for_the_next() {
        let mut waiting = VecDeque::from([(7, 'a'), (3, 'b'), (7, 'c'), (5, 'd')]);
        assert_eq!(take(&mut waiting, 500, |entry| entry.0), [(3, 'b'), (5, 'd'), (7, 'a')]);
        assert_eq!(waiting, [(7, 'c')]);
    }

    #[test]
    fn a_short_queue_is_taken_whole_and_a_long_one_by_its_older_half() {
        for (length, taken) in [(1, 1), (64, 64), (80, 64), (201, 101), (5000, 500)] {
            let mut waiting: VecDeque<_> = (0..length).collect();
            assert_eq!(take(&mut waiting, 500, |game| *game), Vec::from_iter(0..taken));
            assert_eq!(waiting, Vec::from_iter(taken..length));
        }
    }
}
