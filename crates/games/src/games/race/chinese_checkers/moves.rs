//! Where one piece can go, and by which way.

use super::star::{self, HOLES, Holes};
use crate::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Jumps {
    /// Over a piece at any distance, to as far beyond it.
    Long,
    Adjacent,
}

/// Whether any number of steps and jumps lead from one of `starts` to one of `ends`, while `fixed` pieces stay put.
pub(super) fn connects(starts: Holes, ends: Holes, fixed: Holes, jumps: Jumps) -> bool {
    let (mut reached, mut frontier) = (starts, starts);
    while !frontier.is_empty() && frontier.intersection(ends).is_empty() {
        let onward = |from| {
            let piece = Lifted::new(from, fixed, jumps);
            piece.steps().chain(piece.jumps_from(from)).collect()
        };
        frontier = frontier.iter().map(onward).fold(Holes::default(), Holes::union).minus(reached);
        reached = reached.union(frontier);
    }
    !frontier.is_empty()
}

/// A piece lifted from its hole, which therefore neither blocks a jump nor can be jumped over.
pub(super) struct Lifted {
    from: Cell,
    others: Holes,
    jumps: Jumps,
}

impl Lifted {
    pub(super) fn new(from: Cell, occupied: Holes, jumps: Jumps) -> Self {
        Self { from, others: occupied.without(from), jumps }
    }

    /// Whether it has a destination that is not `closed`.
    pub(super) fn can_move(&self, closed: Holes) -> bool {
        self.steps().any(|hole| !closed.contains(hole)) || !self.destinations().minus(closed).is_empty()
    }

    pub(super) fn destinations(&self) -> Holes {
        self.search(|_, _| ()).without(self.from).union(self.steps().collect())
    }

    /// The holes that the piece touches on a shortest way to one of its destinations, both ends included.
    pub(super) fn path(&self, to: Cell) -> Vec<Cell> {
        // A step's end is never found by jumping, and so leads straight back to the start.
        let mut before = [self.from; HOLES];
        self.search(|hole, landing| before[landing.index()] = hole);
        let back = |hole: &Cell| (*hole != self.from).then(|| before[hole.index()]);
        let mut path: Vec<_> = std::iter::successors(Some(to), back).collect();
        path.reverse();
        path
    }

    fn steps(&self) -> impl Iterator<Item = Cell> {
        star::neighbours(self.from).filter(|hole| !self.others.contains(*hole))
    }

    fn jumps_from(&self, hole: Cell) -> impl Iterator<Item = Cell> {
        let reach = if self.jumps == Jumps::Long { usize::MAX } else { 1 };
        star::rays(hole).filter_map(move |mut ray| {
            let gap = ray.by_ref().take(reach).position(|hole| self.others.contains(hole))?;
            ray.take_while(|hole| !self.others.contains(*hole)).nth(gap)
        })
    }

    /// Every hole that chains of jumps reach, breadth first. `found` is told the first jump into each.
    fn search(&self, mut found: impl FnMut(Cell, Cell)) -> Holes {
        let mut reached = Holes::default().with(self.from);
        let mut frontier = reached;
        while !frontier.is_empty() {
            for hole in std::mem::take(&mut frontier).iter() {
                for landing in self.jumps_from(hole) {
                    if !reached.contains(landing) {
                        (reached, frontier) = (reached.with(landing), frontier.with(landing));
                        found(hole, landing);
                    }
                }
            }
        }
        reached
    }
}
