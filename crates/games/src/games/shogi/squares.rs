//! Sets of squares as bitboards.

use std::ops::{BitAnd, BitOr, Sub};

use super::{CELLS, GRID, SENTE};
use crate::{Cell, CellSet, Seat};

/// Cell `n` is bit `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Squares(u128);

impl Squares {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << CELLS) - 1);

    pub const fn of(cell: Cell) -> Self {
        Self(1 << cell.0)
    }

    pub const fn file_of(cell: Cell) -> Self {
        // Dividing by a full rank leaves one bit in each rank.
        const LEFT_FILE: u128 = Squares::ALL.0 / ((1 << GRID.files()) - 1);
        Self(LEFT_FILE << GRID.file_and_rank(cell).0)
    }

    /// The `count` ranks furthest from `seat`.
    #[inline]
    pub fn far_ranks(seat: Seat, count: usize) -> Self {
        let cells = count * GRID.files() as usize;
        let lowest = (1 << cells) - 1;
        Self(if seat == SENTE { lowest << (CELLS - cells) } else { lowest })
    }

    /// Each square's neighbour on the side away from `seat`.
    pub fn advanced(self, seat: Seat) -> Self {
        Self(if seat == SENTE { self.0 << GRID.files() } else { self.0 >> GRID.files() }) & Self::ALL
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn has(self, cell: Cell) -> bool {
        self.0 & Self::of(cell).0 != 0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn lowest(self) -> Option<Cell> {
        (!self.is_empty()).then(|| Cell(self.0.trailing_zeros() as u16))
    }

    pub fn highest(self) -> Option<Cell> {
        self.0.checked_ilog2().map(|bit| Cell(bit as u16))
    }

    /// Faster than [`Squares::iter`], since it works on one machine word at a time.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(Cell)) {
        for (mut word, first) in [(self.0 as u64, 0), ((self.0 >> 64) as u64, 64)] {
            while word != 0 {
                visit(Cell(first + word.trailing_zeros() as u16));
                word &= word - 1;
            }
        }
    }

    pub fn iter(mut self) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let cell = self.lowest()?;
            self.0 &= self.0 - 1;
            Some(cell)
        })
    }
}

/// The square that a pawn of `seat`'s comes to `cell` from.
pub(super) fn behind(cell: Cell, seat: Seat) -> Cell {
    let rank = GRID.files() as u16;
    Cell(if seat == SENTE { cell.0 - rank } else { cell.0 + rank })
}

/// The other side's camp.
pub(super) fn promotion_zone(seat: Seat) -> Squares {
    Squares::far_ranks(seat, 3)
}

impl BitOr for Squares {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitAnd for Squares {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Squares {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Cell> for Squares {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().map(Self::of).fold(Self::NONE, Self::union)
    }
}

impl From<Squares> for CellSet {
    fn from(squares: Squares) -> Self {
        Self::from_bits(squares.0)
    }
}
