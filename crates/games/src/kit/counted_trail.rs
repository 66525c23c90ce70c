//! A history of positions that can be counted at a cost that does not grow with the game.

use std::hash::Hash;

use rpds::HashTrieMapSync;

use super::Trail;

/// Scanning this many positions is cheaper than keeping an index, and most games are shorter.
const WALKED: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct CountedTrail<T: Eq + Hash> {
    all: Trail<T>,
    index: Option<Box<Index<T>>>,
}

/// The first [`WALKED`], and the counts of those after them.
type Index<T> = (Trail<T>, HashTrieMapSync<T, usize>);

impl<T: Eq + Hash> Default for CountedTrail<T> {
    fn default() -> Self {
        Self { all: Trail::default(), index: None }
    }
}

impl<T: Copy + Eq + Hash> CountedTrail<T> {
    pub(crate) fn push(&mut self, item: T) {
        if self.all.len() >= WALKED {
            let (_, counts) = &mut **self.index.get_or_insert_with(|| Box::new((self.all.clone(), Default::default())));
            counts.insert_mut(item, counts.get(&item).map_or(1, |count| count + 1));
        }
        self.all.push_front_mut(item);
    }

    pub(crate) fn count(&self, item: &T) -> usize {
        let (walked, indexed) = match self.index.as_deref() {
            Some((first, counts)) => (first, counts.get(item).copied().unwrap_or(0)),
            None => (&self.all, 0),
        };
        indexed + walked.iter().filter(|other| *other == item).count()
    }

    /// Newest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.all.iter()
    }
}
