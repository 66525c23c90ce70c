//! The board: rings of hexagonal cells round a centre.

use std::fmt;
use std::sync::OnceLock;

use crate::games::stones::colour::{Colour, Stones};
use crate::games::stones::graph::Graph;
use crate::games::stones::points::Points;
use crate::games::stones::surface::{Direction, Surface};
use crate::kit::{Grid, fen};
use crate::{Board, Cell, CellInfo, CellShape, Figure, SetupError};

pub(super) const MIN_RINGS: u8 = 4;
/// The most whose files can each have a letter.
pub(super) const MAX_RINGS: u8 = 12;
/// Anticlockwise from the east.
pub(super) const DIRECTIONS: [Direction; 6] = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];

/// Files and ranks from the centre. Ranks are level and files lean to the left, so `a1` is the lower left corner.
type Place = (i32, i32);

/// How far a place lies towards each side of the hexagon, anticlockwise from the upper right.
fn reach((file, rank): Place) -> [i32; 6] {
    [file, rank, rank - file, -file, -rank, file - rank]
}

fn ring_of(place: Place) -> usize {
    reach(place).into_iter().fold(0, i32::max) as usize
}

pub(super) struct Hex {
    /// The rhombus that the hexagon is cut from. It gives the cells their names.
    frame: Grid,
    /// The frame's cell for each of the board's, in ascending order.
    in_frame: Vec<Cell>,
    /// The board's cell for each of the frame's that a stone can stand on.
    from_frame: Vec<Option<Cell>>,
    /// Ring 0 is the centre.
    rings: Vec<Points>,
    graph: OnceLock<Graph>,
}

impl Hex {
    pub(super) fn with_rings(rings: u8) -> &'static Self {
        static BY_RINGS: [OnceLock<Hex>; MAX_RINGS as usize + 1] = [const { OnceLock::new() }; _];
        let rings = rings.clamp(MIN_RINGS, MAX_RINGS);
        BY_RINGS[usize::from(rings)].get_or_init(|| Self::new(rings))
    }

    fn new(rings: u8) -> Self {
        let frame = Grid::new(2 * rings + 1, 2 * rings + 1);
        let mut hex = Self {
            frame,
            in_frame: Vec::new(),
            from_frame: vec![None; frame.size()],
            rings: vec![Points::EMPTY; usize::from(rings) + 1],
            graph: OnceLock::new(),
        };
        for framed in frame.cells() {
            let (ring, cell) = (ring_of(hex.place_in_frame(framed)), Cell::at(hex.in_frame.len()));
            if let Some(cells) = hex.rings.get_mut(ring) {
                cells.insert(cell);
                hex.in_frame.push(framed);
                hex.from_frame[framed.index()] = (ring > 0).then_some(cell);
            }
        }
        hex
    }

    fn place_in_frame(&self, framed: Cell) -> Place {
        let (file, rank) = self.frame.file_and_rank(framed);
        (file - self.frame.files() / 2, rank - self.frame.ranks() / 2)
    }

    fn place(&self, cell: Cell) -> Place {
        self.place_in_frame(self.in_frame[cell.index()])
    }

    fn all(&self) -> Points {
        Points::first(self.in_frame.len())
    }

    /// The centre is not among the graph's cells or anyone's neighbour, but it has neighbours.
    pub(super) fn graph(&self) -> &Graph {
        let neighbours = |cell| DIRECTIONS.iter().filter_map(|direction| self.step(cell, *direction)).collect();
        self.graph.get_or_init(|| Graph::new(self.all() - self.rings[0], neighbours))
    }

    pub(super) fn ring_count(&self) -> usize {
        self.rings.len() - 1
    }

    pub(super) fn ring(&self, number: usize) -> Points {
        self.rings[number]
    }

    pub(super) fn rim(&self) -> Points {
        self.ring(self.ring_count())
    }

    pub(super) fn ring_of(&self, cell: Cell) -> usize {
        ring_of(self.place(cell))
    }

    /// For each side of the cell's ring, anticlockwise from the upper right, whether it is on it. A corner is on two.
    pub(super) fn sides_of(&self, cell: Cell) -> [bool; 6] {
        let ring = self.ring_of(cell) as i32;
        reach(self.place(cell)).map(|reach| reach == ring)
    }

    /// The six corners of the board.
    pub(super) fn corners(&self) -> Points {
        self.rim().filter(|cell| self.sides_of(cell).into_iter().filter(|is_on| *is_on).count() == 2)
    }

    /// Two names in a row. Neither may be the centre.
    pub(super) fn parse_pair(&self, text: &str) -> Option<(Cell, Cell)> {
        let (from, to) = self.frame.parse_pair(text)?;
        Some((self.from_frame[from.index()]?, self.from_frame[to.index()]?))
    }

    /// From the top: each row's first cell, and the row as a board of its own.
    fn rows(&self) -> impl Iterator<Item = (usize, Grid)> {
        let rings = self.ring_count();
        (0..=2 * rings).scan(self.in_frame.len(), move |first, row| {
            let length = 2 * rings + 1 - row.abs_diff(rings);
            *first -= length;
            Some((*first, Grid::new(length as u8, 1)))
        })
    }

    pub(super) fn board(&self) -> Board {
        let info = |cell| {
            let (file, rank) = self.place(cell);
            CellInfo { name: self.name(cell), x: file as f32 - rank as f32 / 2.0, y: rank as f32 * 0.75_f32.sqrt() }
        };
        Board {
            shape: CellShape::Hexagon,
            cells: self.all().iter().map(info).collect(),
            lines: Vec::new(),
            regions: vec![Figure::new("centre", self.ring(0).iter())],
        }
    }
}

impl Surface for &Hex {
    const AXES: &'static [Direction] = &[DIRECTIONS[0], DIRECTIONS[1], DIRECTIONS[2]];

    fn step(self, from: Cell, direction: Direction) -> Option<Cell> {
        self.from_frame[self.frame.offset(self.in_frame[from.index()], direction)?.index()]
    }

    fn name(self, cell: Cell) -> String {
        self.frame.name(self.in_frame[cell.index()])
    }

    fn parse(self, text: &str) -> Option<Cell> {
        self.from_frame[self.frame.parse(text)?.index()]
    }

    fn read_stones(self, field: Option<&str>) -> Result<Stones, SetupError> {
        let texts: Vec<_> = field.ok_or_else(|| SetupError::position("the board is missing"))?.split('/').collect();
        if texts.len() != self.rows().count() {
            return Err(SetupError::position(format!(
                "the board has {} rows, not {}",
                texts.len(),
                self.rows().count()
            )));
        }
        let mut stones = Stones::default();
        for (number, ((first, row), text)) in (1..).zip(self.rows().zip(texts)) {
            let unreadable = |_| SetupError::position(format!("row {number} cannot be read as {} cells", row.files()));
            for (cell, token) in fen::read_ranks(row, Some(text)).map_err(unreadable)? {
                stones[Colour::read_stone(token)?].insert(Cell::at(first + cell.index()));
            }
        }
        if !(stones.occupied() & self.ring(0)).is_empty() {
            return Err(SetupError::position("nothing stands on the centre"));
        }
        Ok(stones)
    }

    fn write_stones(self, stones: &Stones) -> String {
        let write_row = |(first, row): (usize, Grid)| {
            fen::write_ranks(row, |cell| stones.at(Cell::at(first + cell.index())).map(Colour::code))
        };
        self.rows().map(write_row).collect::<Vec<_>>().join("/")
    }
}

impl fmt::Debug for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hex").field("rings", &self.ring_count()).finish_non_exhaustive()
    }
}
