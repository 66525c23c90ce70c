//! The draw at a position's third occurrence.

use super::men::Men;
use crate::kit::CountedTrail;

const OCCURRENCE_LIMIT: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct History {
    seen: CountedTrail<Men>,
    occurrences: usize,
}

impl History {
    /// Begins at the start, or after an action that no earlier position can follow.
    pub(super) fn beginning_with(men: Men) -> Self {
        let mut history = Self { seen: CountedTrail::default(), occurrences: 0 };
        history.push(men);
        history
    }

    pub(super) fn push(&mut self, men: Men) {
        self.seen.push(men);
        self.occurrences = self.seen.count(&men);
    }

    pub(super) fn is_drawn(&self) -> bool {
        self.occurrences >= OCCURRENCE_LIMIT
    }
}
