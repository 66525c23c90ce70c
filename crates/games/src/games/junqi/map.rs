//! The two boards: posts, roads and rails.
//!
//! Cells run through each seat's territory as that seat reads it, front row first and left to right, and then
//! through the centre. So one deployment text fits every seat.

use std::sync::LazyLock;

use crate::kit::{Grid, fen};
use crate::{Board, Cell, CellInfo, CellShape, Figure, Seat, SeatSet, SetupError};

pub(super) const MAX_POSTS: usize = 129;
const ROWS: usize = 6;
const COLUMNS: usize = 5;
const TERRITORY: usize = ROWS * COLUMNS;

pub(super) static TWO: LazyLock<Map> = LazyLock::new(Map::for_two);
pub(super) static FOUR: LazyLock<Map> = LazyLock::new(Map::for_four);

/// A place in a territory. Row 1 is the front, and column 1 is at its owner's left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spot {
    pub(super) row: usize,
    column: usize,
}

impl Spot {
    fn at(index: usize) -> Self {
        Self { row: index / COLUMNS + 1, column: index % COLUMNS + 1 }
    }

    fn all() -> impl Iterator<Item = Self> {
        (0..TERRITORY).map(Self::at)
    }

    /// The 25 places that pieces start on.
    pub(super) fn starting() -> impl Iterator<Item = Self> {
        Self::all().filter(|spot| !spot.is_camp())
    }

    pub(super) fn cell(self, seat: Seat) -> Cell {
        post(seat.index(), self.row, self.column)
    }

    fn is_camp(self) -> bool {
        matches!((self.row, self.column), (2 | 4, 2 | 4) | (3, 3))
    }

    pub(super) fn is_headquarters(self) -> bool {
        matches!((self.row, self.column), (6, 2 | 4))
    }

    pub(super) fn has_road_to(self, other: Self) -> bool {
        match (self.row.abs_diff(other.row), self.column.abs_diff(other.column)) {
            (0, 1) | (1, 0) => true,
            (1, 1) => self.is_camp() || other.is_camp(),
            _ => false,
        }
    }
}

fn post(territory: usize, row: usize, column: usize) -> Cell {
    Cell::at(territory * TERRITORY + (row - 1) * COLUMNS + column - 1)
}

/// The rail of a column, from its rear end to the front row. The middle column has none behind the front.
fn approach(territory: usize, column: usize) -> impl DoubleEndedIterator<Item = Cell> {
    (1..=if column == 3 { 1 } else { 5 }).rev().map(move |row| post(territory, row, column))
}

/// The rail from one territory's column, over `between`, into the territory that faces it.
fn crossing(near: usize, far: usize, column: usize, between: &[Cell]) -> Vec<Cell> {
    approach(near, column).chain(between.iter().copied()).chain(approach(far, COLUMNS + 1 - column).rev()).collect()
}

/// The ways out of one post.
#[derive(Clone, Debug, Default)]
pub(super) struct Exits {
    /// By road or rail.
    pub(super) neighbours: Vec<Cell>,
    /// Each straight run along a rail, nearest post first.
    pub(super) runs: Vec<Vec<Cell>>,
}

#[derive(Debug)]
pub(super) struct Map {
    pub(super) seats: SeatSet,
    /// Names the posts, and frames position text.
    grid: Grid,
    /// Each post's cell of the grid.
    places: Vec<Cell>,
    exits: Vec<Exits>,
    lines: Vec<Figure>,
}

impl Map {
    fn for_two() -> Self {
        let near = || Spot::all().map(|spot| (spot.column as i32 - 1, 6 - spot.row as i32));
        let places = near().chain(near().map(|(file, rank)| (4 - file, 11 - rank)));
        let mut map = Self::new(2, Grid::new(5, 12), places);
        for column in [1, 3, 5] {
            map.lay_rail(crossing(0, 1, column, &[]));
        }
        map.lay_territories();
        map
    }

    fn for_four() -> Self {
        let rotated = |place, quarters| (0..quarters).fold(place, |(file, rank): (i32, i32), _| (16 - rank, file));
        let south = || Spot::all().map(|spot| (5 + spot.column as i32, 6 - spot.row as i32));
        let territories = (0..4).flat_map(|quarters| south().map(move |place| rotated(place, quarters)));
        let centre = [6, 8, 10].into_iter().flat_map(|rank| [6, 8, 10].map(|file| (file, rank)));
        let mut map = Self::new(4, Grid::new(17, 17), territories.chain(centre));
        for (near, column) in [0, 1].into_iter().flat_map(|near| [1, 3, 5].map(|column| (near, column))) {
            let places = [6, 8, 10].map(|rank| rotated((5 + column as i32, rank), near));
            let central = |(file, rank)| map.post_at(map.grid.cell(file, rank)?);
            let between: Vec<_> = places.into_iter().filter_map(central).collect();
            map.lay_rail(crossing(near, near + 2, column, &between));
        }
        for territory in 0..4 {
            let next = (territory + 1) % 4;
            map.connect(&approach(territory, 5).chain(approach(next, 1).rev()).collect::<Vec<_>>());
            map.lines.push(Figure::new("arc", [post(territory, 1, 5), post(next, 1, 1)]));
        }
        map.lay_territories();
        map
    }

    fn new(seats: usize, grid: Grid, places: impl Iterator<Item = (i32, i32)>) -> Self {
        let places: Vec<_> = places.filter_map(|(file, rank)| grid.cell(file, rank)).collect();
        let exits = vec![Exits::default(); places.len()];
        Self { seats: SeatSet::all(seats), grid, places, exits, lines: Vec::new() }
    }

    /// Comes last, since roads go only where there is no rail.
    fn lay_territories(&mut self) {
        for seat in self.seats.iter() {
            for row in [1, 5] {
                self.lay_rail((1..=COLUMNS).map(|column| post(seat.index(), row, column)).collect());
            }
            for (a, b) in Spot::all().flat_map(|a| Spot::all().map(move |b| (a, b))) {
                if a.has_road_to(b) && self.join(a.cell(seat), b.cell(seat)) {
                    self.lines.push(Figure::new("road", [a.cell(seat), b.cell(seat)]));
                }
            }
        }
    }

    fn lay_rail(&mut self, line: Vec<Cell>) {
        self.connect(&line);
        self.lines.push(Figure::new("rail", line));
    }

    /// Lets pieces run both ways along `line`.
    fn connect(&mut self, line: &[Cell]) {
        for pair in line.windows(2) {
            self.join(pair[0], pair[1]);
        }
        for (at, cell) in line.iter().enumerate() {
            let both_ways = [line[at + 1..].to_vec(), line[..at].iter().rev().copied().collect()];
            self.exits[cell.index()].runs.extend(both_ways.into_iter().filter(|run| !run.is_empty()));
        }
    }

    /// Whether the edge is new.
    fn join(&mut self, a: Cell, b: Cell) -> bool {
        let is_new = !self.exits(a).neighbours.contains(&b);
        if is_new {
            self.exits[a.index()].neighbours.push(b);
            self.exits[b.index()].neighbours.push(a);
        }
        is_new
    }

    pub(super) fn exits(&self, cell: Cell) -> &Exits {
        &self.exits[cell.index()]
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        (0..self.places.len()).map(Cell::at)
    }

    /// Whose territory a post is in, and where; `None` in the centre.
    pub(super) fn spot(&self, cell: Cell) -> Option<(Seat, Spot)> {
        let seat = Seat::new(cell.index() / TERRITORY).filter(|seat| self.seats.contains(*seat))?;
        Some((seat, Spot::at(cell.index() % TERRITORY)))
    }

    pub(super) fn is_camp(&self, cell: Cell) -> bool {
        self.spot(cell).is_some_and(|(_, spot)| spot.is_camp())
    }

    /// The seat whose headquarters this is, if it is one.
    pub(super) fn headquarters_of(&self, cell: Cell) -> Option<Seat> {
        self.spot(cell).filter(|(_, spot)| spot.is_headquarters()).map(|(seat, _)| seat)
    }

    fn post_at(&self, place: Cell) -> Option<Cell> {
        self.places.iter().position(|other| *other == place).map(Cell::at)
    }

    /// About as many steps as the way from one post to another takes.
    pub(super) fn distance(&self, from: Cell, to: Cell) -> i32 {
        self.grid.distance(self.places[from.index()], self.places[to.index()])
    }

    pub(super) fn name(&self, cell: Cell) -> String {
        self.grid.name(self.places[cell.index()])
    }

    pub(super) fn names(&self, cells: impl IntoIterator<Item = Cell>) -> String {
        cells.into_iter().map(|cell| self.name(cell)).collect::<Vec<_>>().join(",")
    }

    pub(super) fn pair_name(&self, from: Cell, to: Cell) -> String {
        self.grid.pair_name(self.places[from.index()], self.places[to.index()])
    }

    pub(super) fn parse(&self, text: &str) -> Option<Cell> {
        self.post_at(self.grid.parse(text)?)
    }

    pub(super) fn parse_pair(&self, text: &str) -> Option<(Cell, Cell)> {
        let (from, to) = self.grid.parse_pair(text)?;
        self.post_at(from).zip(self.post_at(to))
    }

    /// The occupied posts in ascending order, each with its token.
    pub(super) fn read_ranks<'a>(&self, field: Option<&'a str>) -> Result<Vec<(Cell, &'a str)>, SetupError> {
        let no_post = |place| SetupError::position(format!("{} is not a post", self.grid.name(place)));
        let mut tokens = fen::read_ranks(self.grid, field)?;
        for (cell, _) in &mut tokens {
            *cell = self.post_at(*cell).ok_or_else(|| no_post(*cell))?;
        }
        tokens.sort_unstable();
        Ok(tokens)
    }

    pub(super) fn write_ranks(&self, token: impl Fn(Cell) -> Option<String>) -> String {
        fen::write_ranks(self.grid, |place| token(self.post_at(place)?))
    }

    pub(super) fn board(&self) -> Board {
        let info = |cell: Cell| {
            let (file, rank) = self.grid.file_and_rank(self.places[cell.index()]);
            // Two territories are drawn a row apart, for the frontier.
            let gap = i32::from(self.seats.len() == 2 && cell.index() >= TERRITORY);
            CellInfo { name: self.name(cell), x: file as f32, y: (rank + gap) as f32 }
        };
        let regions = self.seats.iter().flat_map(|seat| {
            let region = |kind, test: fn(Spot) -> bool| {
                Figure::new(kind, Spot::all().filter(|spot| test(*spot)).map(|spot| spot.cell(seat))).of(seat.into())
            };
            [
                region("territory", |_| true),
                region("camp", Spot::is_camp),
                region("headquarters", Spot::is_headquarters),
            ]
        });
        Board {
            shape: CellShape::Point,
            cells: self.cells().map(info).collect(),
            lines: self.lines.clone(),
            regions: regions.collect(),
        }
    }
}
