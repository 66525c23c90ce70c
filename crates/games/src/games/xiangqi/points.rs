//! Sets of the board's 90 points, and moves between them.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

use crate::kit::Grid;
use crate::{ActionError, Cell, CellSet};

pub(super) const GRID: Grid = Grid::new(9, 10).ranks_from_zero();
pub(super) const POINTS: usize = GRID.size();

/// Cell `n` is bit `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Points(pub(super) u128);

impl Points {
    pub(super) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self((1 << POINTS) - 1);

    pub(super) const fn of(cell: Cell) -> Self {
        Self(1 << cell.0)
    }

    /// From the lower left to the upper right, each a file and a rank.
    pub(super) const fn rectangle(low: (u32, u32), high: (u32, u32)) -> Self {
        let row = (2 << high.0) - (1 << low.0);
        let (mut bits, mut rank) = (0, low.1);
        while rank <= high.1 {
            bits |= row << (rank * GRID.files() as u32);
            rank += 1;
        }
        Self(bits)
    }

    pub(super) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) const fn contains(self, cell: Cell) -> bool {
        self.meets(Self::of(cell))
    }

    pub(super) const fn first(self) -> Option<Cell> {
        if self.is_empty() { None } else { Some(Cell(self.0.trailing_zeros() as u16)) }
    }

    pub(super) fn filter(self, mut keep: impl FnMut(Cell) -> bool) -> Self {
        self.into_iter().filter(|cell| keep(*cell)).collect()
    }

    /// Where the pieces on these points are after the move. A captured one drops out.
    pub(super) fn after(self, Move { from, to }: Move) -> Self {
        if self.contains(from) { (self - Self::of(from)) | Self::of(to) } else { self - Self::of(to) }
    }
}

impl BitAnd for Points {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Points {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitAndAssign for Points {
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

impl BitOrAssign for Points {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl From<Points> for CellSet {
    fn from(points: Points) -> Self {
        Self::from_bits(points.0)
    }
}

impl FromIterator<Cell> for Points {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, |points, cell| points | Self::of(cell))
    }
}

impl IntoIterator for Points {
    type Item = Cell;
    type IntoIter = Ascending;

    fn into_iter(self) -> Ascending {
        Ascending(self)
    }
}

pub(super) struct Ascending(Points);

impl Iterator for Ascending {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        let cell = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(cell)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Move {
    pub(super) from: Cell,
    pub(super) to: Cell,
}

impl Move {
    pub(super) fn parse(text: &str) -> Result<Self, ActionError> {
        let (from, to) = GRID.parse_pair(text).ok_or(ActionError::malformed("two points from a0 to i9, as in h2e2"))?;
        Ok(Self { from, to })
    }

    pub(super) fn text(self) -> String {
        GRID.pair_name(self.from, self.to)
    }

    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }
}
