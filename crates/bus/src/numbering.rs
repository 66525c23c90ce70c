//! Finds the commits that the bus has lost without saying so, as a cluster may between two of its nodes.

use std::collections::HashMap;

use qipan_wire::internal::Commits;

use crate::Delivery;

/// Each start of a rules replica is a new sender.
const SENDERS_KEPT: usize = 10_000;

/// The last number heard from each sender.
#[derive(Default)]
pub struct Numbering(HashMap<u64, u64>);

impl Numbering {
    /// Whether something from the same sender should have come before this, and has not.
    pub fn is_skipped_by(&mut self, delivery: &Delivery<Commits>) -> bool {
        let Delivery::Message(news) = delivery else { return false };
        if self.0.len() == SENDERS_KEPT {
            self.0.clear();
        }
        news.number > 0 && self.0.insert(news.sender, news.number).is_some_and(|last| news.number - 1 > last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_in_one_senders_numbers_is_found_once() {
        let mut numbering = Numbering::default();
        let heard = [(7, 40), (8, 1), (7, 41), (7, 0), (7, 43), (8, 2), (7, 44)];
        let news = heard.map(|(sender, number)| Delivery::Message(Commits { sender, number, commits: vec![] }));
        let skips = news.map(|news| numbering.is_skipped_by(&news));
        assert_eq!(skips, [false, false, false, false, true, false, false]);
    }
}
