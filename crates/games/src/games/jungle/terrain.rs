//! Dens, traps and water.

use super::SEATS;
use crate::kit::Grid;
use crate::{Board, Cell, Figure, Seat};

pub(super) const GRID: Grid = Grid::new(7, 9);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Terrain {
    Land,
    Water,
    /// Guards that seat's den.
    Trap(Seat),
    Den(Seat),
}

impl Terrain {
    pub(super) fn of(cell: Cell) -> Self {
        match GRID.file_and_rank(cell) {
            (3, 0) => Self::Den(Seat::FIRST),
            (3, 8) => Self::Den(Seat::SECOND),
            (2 | 4, 0) | (3, 1) => Self::Trap(Seat::FIRST),
            (2 | 4, 8) | (3, 7) => Self::Trap(Seat::SECOND),
            (1 | 2 | 4 | 5, 3..=5) => Self::Water,
            _ => Self::Land,
        }
    }
}

pub(super) fn den(seat: Seat) -> Cell {
    Cell::at(if seat == Seat::FIRST { 3 } else { GRID.size() - 4 })
}

pub(super) fn board() -> Board {
    let region = |kind, terrain| Figure::new(kind, GRID.cells().filter(move |cell| Terrain::of(*cell) == terrain));
    let mut regions = vec![region("water", Terrain::Water)];
    for seat in SEATS {
        regions.push(region("den", Terrain::Den(seat)).of(seat.into()));
        regions.push(region("trap", Terrain::Trap(seat)).of(seat.into()));
    }
    Board { regions, ..GRID.squares() }
}
