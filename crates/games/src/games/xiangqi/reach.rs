//! Where each way of moving leads from each point, tabulated at compile time.

use super::piece::Colour;
use super::points::{GRID, POINTS, Points};
use crate::Cell;
use crate::kit::Bitboard;

/// Files to the right, and ranks upward.
pub(super) type Offset = (i32, i32);

/// The two along which cell numbers rise come first.
pub(super) const ORTHOGONAL: [Offset; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
pub(super) const DIAGONAL: [Offset; 4] = [(1, 1), (1, -1), (-1, -1), (-1, 1)];

/// Points that are reached only while `block` is empty.
#[derive(Clone, Copy)]
pub(super) struct Leap {
    pub(super) block: Points,
    pub(super) ends: Points,
}

/// Everything that is tabulated for one point.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    rays: [Points; 4],
    pub(super) rank_and_file: Points,
    pub(super) orthogonal: Points,
    pub(super) diagonal: Points,
    /// By colour.
    forward: [Points; 2],
    sideways: Points,
    pub(super) horse: [Leap; 4],
    /// Where a horse that attacks this point stands. Its leg is beside this point's corner, not its side.
    pub(super) horse_origins: [Leap; 4],
    pub(super) elephant: [Leap; 4],
}

static TABLE: [Reach; POINTS] = {
    let mut table = [Reach::tabulate(Cell(0)); POINTS];
    let mut index = 1;
    while index < POINTS {
        table[index] = Reach::tabulate(Cell::at(index));
        index += 1;
    }
    table
};

/// The points at these offsets that are on the board.
const fn around(cell: Cell, mut offsets: &[Offset]) -> Points {
    let mut bits = 0;
    while let [offset, rest @ ..] = offsets {
        if let Some(point) = GRID.offset(cell, *offset) {
            bits |= Points::of(point).0;
        }
        offsets = rest;
    }
    Bitboard(bits)
}

const fn leap(cell: Cell, block: Offset, ends: &[Offset]) -> Leap {
    Leap { block: around(cell, &[block]), ends: around(cell, ends) }
}

impl Reach {
    const fn tabulate(cell: Cell) -> Self {
        let unset = [Leap { block: Points::NONE, ends: Points::NONE }; 4];
        let mut reach = Self {
            rays: [Points::NONE; 4],
            rank_and_file: Points::NONE,
            orthogonal: around(cell, &ORTHOGONAL),
            diagonal: around(cell, &DIAGONAL),
            forward: [around(cell, &[(0, 1)]), around(cell, &[(0, -1)])],
            sideways: around(cell, &[(-1, 0), (1, 0)]),
            horse: unset,
            horse_origins: unset,
            elephant: unset,
        };
        let mut way = 0;
        while way < 4 {
            let (x, y) = ORTHOGONAL[way];
            reach.horse[way] = leap(cell, (x, y), &[(2 * x + y, 2 * y + x), (2 * x - y, 2 * y - x)]);
            let mut point = cell;
            while let Some(next) = GRID.offset(point, (x, y)) {
                reach.rays[way].0 |= Points::of(next).0;
                point = next;
            }
            reach.rank_and_file.0 |= reach.rays[way].0;
            let (x, y) = DIAGONAL[way];
            reach.horse_origins[way] = leap(cell, (x, y), &[(2 * x, y), (x, 2 * y)]);
            reach.elephant[way] = leap(cell, (x, y), &[(2 * x, 2 * y)]);
            way += 1;
        }
        reach
    }

    pub(super) fn of(cell: Cell) -> &'static Self {
        &TABLE[cell.index()]
    }

    #[inline]
    pub(super) fn rays(&self) -> [Ray; 4] {
        let [up, right, down, left] = self.rays;
        [Ray::rising(up), Ray::rising(right), Ray::falling(down), Ray::falling(left)]
    }

    pub(super) fn ray_ahead(&self, colour: Colour) -> Ray {
        if colour == Colour::Red { Ray::rising(self.rays[0]) } else { Ray::falling(self.rays[2]) }
    }

    pub(super) fn soldier(&self, colour: Colour, has_crossed: bool) -> Points {
        self.forward[colour as usize] | if has_crossed { self.sideways } else { Points::NONE }
    }

    /// The four lines, each up to and including its first piece.
    #[inline]
    pub(super) fn slides(&self, occupied: Points) -> Points {
        self.rays().iter().fold(Points::NONE, |all, ray| all | ray.stretch(occupied))
    }

    /// The second piece on each of the four lines, given the [`Reach::slides`].
    #[inline]
    pub(super) fn behind_screens(&self, slides: Points, occupied: Points) -> Points {
        self.slides(occupied - slides) & (occupied - slides)
    }
}

/// The ends of the leaps that nothing blocks.
#[inline]
pub(super) fn unblocked(leaps: &[Leap; 4], occupied: Points) -> Points {
    leaps.iter().fold(Points::NONE, |all, leap| if leap.block.meets(occupied) { all } else { all | leap.ends })
}

/// The points from one, which is left out, to the edge of the board.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub(super) points: Points,
    is_rising: bool,
}

impl Ray {
    const fn rising(points: Points) -> Self {
        Self { points, is_rising: true }
    }

    const fn falling(points: Points) -> Self {
        Self { points, is_rising: false }
    }

    /// The ray up to and including its first piece.
    #[inline]
    pub(super) fn stretch(self, occupied: Points) -> Points {
        let pieces = (self.points & occupied).0;
        let near = if self.is_rising { pieces ^ pieces.wrapping_sub(1) } else { u128::MAX << (pieces | 1).ilog2() };
        self.points & Bitboard(near)
    }
}
