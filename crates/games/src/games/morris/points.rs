//! Sets of points as bitboards.

use std::ops::{BitAnd, BitOr, Sub};

use crate::{Cell, CellSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Points(u32);

impl Points {
    pub(super) const NONE: Self = Self(0);

    pub(super) const fn first(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    pub(super) const fn with(self, point: Cell) -> Self {
        Self(self.0 | 1 << point.0)
    }

    pub(super) const fn without(self, point: Cell) -> Self {
        Self(self.0 & !(1 << point.0))
    }

    pub(super) const fn contains(self, point: Cell) -> bool {
        self.0 & 1 << point.0 != 0
    }

    pub(super) const fn covers(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(super) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(super) fn iter(mut self) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let lowest = (!self.is_empty()).then(|| Cell(self.0.trailing_zeros() as u16))?;
            self = self.without(lowest);
            Some(lowest)
        })
    }
}

impl FromIterator<Cell> for Points {
    fn from_iter<I: IntoIterator<Item = Cell>>(points: I) -> Self {
        points.into_iter().fold(Self::NONE, Self::with)
    }
}

impl From<Points> for CellSet {
    fn from(points: Points) -> Self {
        Self::from_bits(points.0.into())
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
