//! The draw at a position's third occurrence.

use super::men::Men;
use crate::kit::Trail;

const OCCURRENCE_LIMIT: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct History {
    seen: Trail<Men>,
    occurrences: usize,
}

impl History {
    /// Begins at the start, or after an action that no earlier position can follow.
    pub(super) fn beginning_with(men: Men) -> Self {
        Self { seen: Trail::default().push_front(men), occurrences: 1 }
    }

    pub(super) fn push(&mut self, men: Men) {
        self.seen.push_front_mut(men);
        self.occurrences = self.seen.iter().filter(|seen| **seen == men).count();
    }

    pub(super) fn is_drawn(&self) -> bool {
        self.occurrences >= OCCURRENCE_LIMIT
    }
}
