//! Finds the commits that the bus has lost without saying so, as a cluster may between two of its nodes.

use std::collections::HashMap;

/// Each start of a rules replica is a new sender.
const SENDERS_KEPT: usize = 10_000;

/// The last number heard from each sender.
#[derive(Default)]
pub(crate) struct Numbering(HashMap<u64, u64>);

/// A message's place among those of its sender. They count from 1, and 0 has no place.
pub(crate) struct Number {
    pub(crate) sender: u64,
    pub(crate) number: u64,
}

impl Numbering {
    /// Whether something from the same sender should have come before this, and has not.
    pub(crate) fn is_skipped_by(&mut self, Number { sender, number }: Number) -> bool {
        if self.0.len() == SENDERS_KEPT {
            self.0.clear();
        }
        number > 0 && self.0.insert(sender, number).is_some_and(|last| number - 1 > last)
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;
    use qipan_wire::internal::Commits;

    use crate::{Bus, Delivery, topics};

    #[tokio::test]
    async fn a_hole_in_one_senders_numbers_is_followed_by_one_gap() {
        let bus = Bus::in_process();
        let mut commits = bus.subscribe(topics::COMMITS).await.unwrap();
        for (sender, number) in [(7, 40), (8, 1), (7, 41), (7, 0), (7, 43), (8, 2), (7, 44)] {
            bus.hint(topics::COMMITS, &Commits { sender, number, commits: vec![] }).await;
        }
        let number = |delivery| match delivery {
            Delivery::Message(Commits { number, .. }) => Some(number),
            Delivery::Gap => None,
        };
        let heard: Vec<_> = std::iter::from_fn(|| commits.next().now_or_never()).map(number).collect();
        assert_eq!(heard, [Some(40), Some(1), Some(41), Some(0), Some(43), None, Some(2), Some(44)]);
    }
}
