//! A board as lines of three points, drawn on a grid.

use super::Points;
use crate::kit::Grid;
use crate::{Board, Cell, CellInfo, CellShape, Figure};

/// The points are the grid's cells that lie on a line, numbered in the grid's order.
#[derive(Debug)]
pub(super) struct Plan {
    pub(super) grid: Grid,
    /// The grid cell of each point.
    places: Vec<Cell>,
    lines: Vec<[Cell; 3]>,
    line_sets: Vec<Points>,
    neighbours: Vec<Points>,
}

impl Plan {
    /// Each line names its points from one end to the other.
    pub(super) fn new(grid: Grid, lines: &[[&str; 3]]) -> Self {
        let is_named = |cell: &Cell| lines.as_flattened().contains(&grid.name(*cell).as_str());
        let places: Vec<_> = grid.cells().filter(is_named).collect();
        let point = |name: &str| Cell::at(places.iter().take_while(|place| grid.name(**place) != name).count());
        let lines: Vec<_> = lines.iter().map(|line| line.map(point)).collect();
        let mut neighbours = vec![Points::NONE; places.len()];
        for [a, b, c] in lines.iter().copied() {
            for (from, to) in [(a, b), (b, a), (b, c), (c, b)] {
                neighbours[from.index()] = neighbours[from.index()].with(to);
            }
        }
        let line_sets = lines.iter().map(|line| line.iter().copied().collect()).collect();
        Self { grid, places, lines, line_sets, neighbours }
    }

    pub(super) fn points(&self) -> Points {
        crate::kit::Bitboard((1 << self.places.len()) - 1)
    }

    pub(super) fn lines(&self) -> &[Points] {
        &self.line_sets
    }

    pub(super) fn neighbours(&self, point: Cell) -> Points {
        self.neighbours[point.index()]
    }

    /// The point on a cell of the grid.
    pub(super) fn point_at(&self, place: Cell) -> Option<Cell> {
        self.places.binary_search(&place).ok().map(Cell::at)
    }

    pub(super) fn name(&self, point: Cell) -> String {
        self.grid.name(self.places[point.index()])
    }

    pub(super) fn parse(&self, text: &str) -> Option<Cell> {
        self.point_at(self.grid.parse(text)?)
    }

    pub(super) fn parse_pair(&self, text: &str) -> Option<(Cell, Cell)> {
        let (from, to) = self.grid.parse_pair(text)?;
        self.point_at(from).zip(self.point_at(to))
    }

    pub(super) fn board(&self) -> Board {
        let info = |place: &Cell| {
            let (file, rank) = self.grid.file_and_rank(*place);
            CellInfo { name: self.grid.name(*place), x: file as f32, y: rank as f32 }
        };
        Board {
            shape: CellShape::Point,
            cells: self.places.iter().map(info).collect(),
            lines: self.lines.iter().map(|line| Figure::new("grid", *line)).collect(),
            regions: Vec::new(),
        }
    }
}
