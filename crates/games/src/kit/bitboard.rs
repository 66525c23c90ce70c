//! Sets of the points of a board that has fewer than 128.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub};

use crate::{Cell, CellSet};

/// Cell `n` is bit `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bitboard<const POINTS: usize>(pub(crate) u128);

impl<const POINTS: usize> Bitboard<POINTS> {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self((1 << POINTS) - 1);

    pub(crate) const fn of(cell: Cell) -> Self {
        Self(1 << cell.0)
    }

    pub(crate) const fn with(self, cell: Cell) -> Self {
        Self(self.0 | Self::of(cell).0)
    }

    pub(crate) const fn without(self, cell: Cell) -> Self {
        Self(self.0 & !Self::of(cell).0)
    }

    pub(crate) const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) const fn covers(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) fn iter(self) -> Ascending {
        self.into_iter()
    }

    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn contains(self, cell: Cell) -> bool {
        self.meets(Self::of(cell))
    }

    pub(crate) const fn first(self) -> Option<Cell> {
        if self.is_empty() { None } else { Some(Cell(self.0.trailing_zeros() as u16)) }
    }

    pub(crate) fn filter(self, mut keep: impl FnMut(Cell) -> bool) -> Self {
        self.into_iter().filter(|cell| keep(*cell)).collect()
    }
}

impl<const POINTS: usize> BitAnd for Bitboard<POINTS> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<const POINTS: usize> BitOr for Bitboard<POINTS> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<const POINTS: usize> Sub for Bitboard<POINTS> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl<const POINTS: usize> BitAndAssign for Bitboard<POINTS> {
    fn bitand_assign(&mut self, other: Self) {
        self.0 &= other.0;
    }
}

impl<const POINTS: usize> BitOrAssign for Bitboard<POINTS> {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl<const POINTS: usize> From<Bitboard<POINTS>> for CellSet {
    fn from(points: Bitboard<POINTS>) -> Self {
        Self::from_bits(points.0)
    }
}

impl<const POINTS: usize> FromIterator<Cell> for Bitboard<POINTS> {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, |points, cell| points | Self::of(cell))
    }
}

impl<const POINTS: usize> IntoIterator for Bitboard<POINTS> {
    type Item = Cell;
    type IntoIter = Ascending;

    fn into_iter(self) -> Ascending {
        Ascending(self.0)
    }
}

pub(crate) struct Ascending(u128);

impl Iterator for Ascending {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        let cell = Cell(self.0.trailing_zeros() as u16);
        self.0 &= self.0.checked_sub(1)?;
        Some(cell)
    }
}
