//! The 7-3 and 17-5 rules, which stop an animal from going round the same cells for ever.

use super::animal::Kind;
use super::terrain::Terrain;
use crate::{Cell, Rule};

const SHORT_SPAN: usize = 7;
const SHORT_SPAN_VISITS: usize = 3;
const LONG_SPAN: usize = 17;
const LONG_SPAN_CELLS: u32 = 5;

/// One side's latest moves, newest first: which animal entered which cell. A side has one animal of each kind.
#[derive(Clone, Debug, Default)]
pub(super) struct RecentMoves([Option<(Kind, Cell)>; LONG_SPAN]);

impl RecentMoves {
    pub(super) fn push(&mut self, kind: Kind, to: Cell) {
        self.0.rotate_right(1);
        self.0[0] = Some((kind, to));
    }

    /// Whether the animal may enter `to` now; if not, the rule that says so.
    pub(super) fn check(&self, kind: Kind, to: Cell, is_attacked: impl Fn() -> bool) -> Result<(), Rule> {
        if self.breaks_17_5(kind, to) {
            Err(Rule::new(
                "stalling-17-5",
                "17-5: after 17 moves by one animal within five cells, it may not enter those cells",
            ))
        } else if self.breaks_7_3(kind, to) && !is_attacked() {
            Err(Rule::new(
                "stalling-7-3",
                "7-3: an animal may not enter a cell that it entered three times in its side's last seven moves",
            ))
        } else {
            Ok(())
        }
    }

    fn breaks_7_3(&self, kind: Kind, to: Cell) -> bool {
        self.0[SHORT_SPAN - 1].is_some()
            && self.entered(kind, SHORT_SPAN).filter(|cell| *cell == to).count() >= SHORT_SPAN_VISITS
            && !self.entered(kind, SHORT_SPAN).any(is_trap)
    }

    fn breaks_17_5(&self, kind: Kind, to: Cell) -> bool {
        let entered = || self.entered(kind, LONG_SPAN);
        self.0.iter().all(|made| made.is_some_and(|(mover, _)| mover == kind))
            && entered().any(|cell| cell == to)
            && entered().fold(0u64, |cells, cell| cells | 1 << cell.index()).count_ones() <= LONG_SPAN_CELLS
            && !entered().any(is_trap)
    }

    /// The cells that one animal entered in its side's last `span` moves.
    fn entered(&self, kind: Kind, span: usize) -> impl Iterator<Item = Cell> {
        self.0[..span].iter().flatten().filter(move |(mover, _)| *mover == kind).map(|(_, cell)| *cell)
    }
}

fn is_trap(cell: Cell) -> bool {
    matches!(Terrain::of(cell), Terrain::Trap(_))
}
