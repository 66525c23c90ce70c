//! The squares that each piece attacks, from tables made at compile time.

use super::kind::Kind;
use super::squares::Squares;
use super::{CELLS, GRID, SEATS};
use crate::{Cell, Seat};

/// Files to the right and ranks forward, as sente sees them.
type Offset = (i32, i32);
type ByCell = [Squares; CELLS];

/// Each direction is opposite to the one at the mirrored index. The first four lead to higher cells.
const DIRECTIONS: [Offset; 8] = [(0, 1), (1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1), (-1, 0), (0, -1)];

const fn steps(kind: Kind) -> &'static [Offset] {
    match kind {
        Kind::Rook | Kind::Bishop | Kind::Lance => &[],
        Kind::Pawn => &[(0, 1)],
        Kind::Knight => &[(-1, 2), (1, 2)],
        Kind::Silver => &[(-1, 1), (0, 1), (1, 1), (-1, -1), (1, -1)],
        Kind::King | Kind::Dragon | Kind::Horse => &DIRECTIONS,
        Kind::Gold | Kind::PromotedSilver | Kind::PromotedKnight | Kind::PromotedLance | Kind::Tokin => {
            &[(-1, 1), (0, 1), (1, 1), (-1, 0), (1, 0), (0, -1)]
        }
    }
}

/// Indices into [`DIRECTIONS`].
const fn slides(owner: Seat, kind: Kind) -> &'static [usize] {
    match kind {
        Kind::Rook | Kind::Dragon => &[0, 1, 6, 7],
        Kind::Bishop | Kind::Horse => &[2, 3, 4, 5],
        Kind::Lance if owner.index() == 0 => &[0],
        Kind::Lance => &[7],
        _ => &[],
    }
}

/// For each cell, the squares within `range` repeats of `offset`.
const fn table(offset: Offset, range: i32) -> ByCell {
    let mut table = [Squares::NONE; CELLS];
    let mut from = 0;
    while from < CELLS {
        let mut distance = 1;
        while distance <= range
            && let Some(to) = GRID.offset(Cell::at(from), (offset.0 * distance, offset.1 * distance))
        {
            table[from] = table[from].union(Squares::of(to));
            distance += 1;
        }
        from += 1;
    }
    table
}

const fn merged(mut table: ByCell, other: &ByCell) -> ByCell {
    let mut cell = 0;
    while cell < CELLS {
        table[cell] = table[cell].union(other[cell]);
        cell += 1;
    }
    table
}

/// By direction.
static RAYS: [ByCell; 8] = {
    let mut rays = [[Squares::NONE; CELLS]; 8];
    let mut direction = 0;
    while direction < rays.len() {
        rays[direction] = table(DIRECTIONS[direction], 8);
        direction += 1;
    }
    rays
};

/// By owner and kind, what a piece attacks on an empty board.
static RANGES: [[ByCell; Kind::ALL.len()]; 2] = [ranges(SEATS[0], 1), ranges(SEATS[1], -1)];

const fn ranges(owner: Seat, forward: i32) -> [ByCell; Kind::ALL.len()] {
    let mut ranges = [[Squares::NONE; CELLS]; Kind::ALL.len()];
    let mut kind = 0;
    while kind < ranges.len() {
        let (mut steps, mut slides) = (steps(Kind::ALL[kind]), slides(owner, Kind::ALL[kind]));
        while let [(files, ranks), rest @ ..] = steps {
            ranges[kind] = merged(ranges[kind], &table((*files, *ranks * forward), 1));
            steps = rest;
        }
        while let [direction, rest @ ..] = slides {
            ranges[kind] = merged(ranges[kind], &RAYS[*direction]);
            slides = rest;
        }
        kind += 1;
    }
    ranges
}

pub(super) fn is_slider(kind: Kind) -> bool {
    !slides(Seat::FIRST, kind).is_empty()
}

/// What a piece attacks on an empty board.
pub(super) fn range(owner: Seat, kind: Kind, from: Cell) -> Squares {
    RANGES[owner.index()][kind as usize][from.index()]
}

#[inline]
pub(super) fn attacks(owner: Seat, kind: Kind, from: Cell, occupied: Squares) -> Squares {
    slides(owner, kind).iter().fold(range(owner, kind, from), |attacks, &direction| {
        let blockers = RAYS[direction][from.index()] & occupied;
        let nearest = if direction < 4 { blockers.lowest() } else { blockers.highest() };
        nearest.map_or(attacks, |blocker| attacks - RAYS[direction][blocker.index()])
    })
}

/// The squares from which a piece of `attacker`'s that does not slide could attack `target`.
pub(super) fn vicinity(attacker: Seat, target: Cell) -> Squares {
    range(attacker, Kind::King, target) | range(attacker.opponent(), Kind::Knight, target)
}

fn direction(from: Cell, to: Cell) -> Option<usize> {
    RAYS.iter().position(|rays| rays[from.index()].has(to))
}

/// The ray from `from` that holds `through`, if there is one.
pub(super) fn ray(from: Cell, through: Cell) -> Squares {
    direction(from, through).map_or(Squares::NONE, |direction| RAYS[direction][from.index()])
}

/// Empty unless the two are on one line.
pub(super) fn between(from: Cell, to: Cell) -> Squares {
    direction(from, to).map_or(Squares::NONE, |ahead| RAYS[ahead][from.index()] & RAYS[7 - ahead][to.index()])
}
