//! Board geometry: enough for a client to draw any game without knowing it.

use serde::Serialize;

use crate::{Cell, Side};

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub shape: CellShape,
    pub cells: Vec<CellInfo>,
    /// Strokes through cells, in order: `grid`, `palace`, `road`, `rail`, `snake`, ...
    pub lines: Vec<Figure>,
    /// Cells that look or act alike: `palace`, `river`, `star`, `camp`, `water`, ...
    pub regions: Vec<Figure>,
}

impl Board {
    /// The cell's name in action text; empty for a cell that is not on this board.
    pub fn name(&self, cell: Cell) -> &str {
        self.cells.get(cell.index()).map_or("", |info| &info.name)
    }

    pub fn find(&self, name: &str) -> Option<Cell> {
        self.cells.iter().position(|info| info.name.eq_ignore_ascii_case(name)).map(Cell::at)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CellShape {
    /// Pieces stand where lines meet.
    Point,
    Square,
    Hexagon,
}

/// A cell's centre as seat 0 sees it: `x` grows to the right and `y` upward, and neighbours are about 1 apart.
#[derive(Clone, Debug, PartialEq)]
pub struct CellInfo {
    pub name: String,
    pub x: f32,
    pub y: f32,
}

/// A line or a region.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    pub kind: &'static str,
    pub cells: Vec<Cell>,
    /// The side that it belongs to, if any.
    pub side: Option<Side>,
}

impl Figure {
    pub fn new(kind: &'static str, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { kind, cells: cells.into_iter().collect(), side: None }
    }

    #[must_use]
    pub fn of(self, side: Side) -> Self {
        Self { side: Some(side), ..self }
    }
}
