//! Where each cell goes, in a picture or on a grid of characters, and how its name can be read off the edges.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use qipan_wire::pb;

/// The regions that show which end of the board is a side's own.
const HOME_REGIONS: [&str; 5] = ["palace", "territory", "base", "home", "den"];
/// No board is drawn larger than this many cells each way, whatever its coordinates.
const MAX_SPAN: f32 = 64.0;
const TOLERANCE: f32 = 0.05;

/// A cell's place, from the top left. Columns count half cells, since rows of hexagons are staggered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridPoint {
    pub column: usize,
    pub row: usize,
}

/// The parts of cells' names that a whole column or row shares.
pub struct Edges {
    pub columns: BTreeMap<usize, String>,
    pub rows: BTreeMap<usize, String>,
}

pub struct Layout {
    /// By cell: its centre from the top left, in cells.
    pub points: Vec<(f32, f32)>,
    /// By cell.
    pub spots: Vec<GridPoint>,
    /// `None` where the names do not follow columns and rows.
    pub edges: Option<Edges>,
    pub is_staggered: bool,
}

impl Layout {
    /// The board is turned so that `seat`'s own end is at the bottom.
    pub fn new(described: &pb::DescribeGameResponse, view: &pb::GameView, seat: Option<u32>) -> Self {
        // Stones and counters have no end of their own; two armies face each other.
        let has_armies = described.game.as_ref().is_some_and(|game| game.pieces.len() > game.max_seats as usize);
        let facing = seat.filter(|seat| *seat > 0).map(|seat| side_of(view, seat).unwrap_or(seat));
        let is_duel = described.teams.len() == 2 && has_armies;
        Self::facing(described.board.as_ref().unwrap_or(&pb::Board::default()), facing, is_duel)
    }

    fn facing(board: &pb::Board, facing: Option<u32>, is_duel: bool) -> Self {
        let is_staggered = board.cells.iter().any(|cell| (cell.x - cell.x.round()).abs() > TOLERANCE);
        let home = |side| angle_to_home(board, side, if is_staggered { 6 } else { 4 });
        let angle = facing.and_then(|side| home(side).or(is_duel.then_some(TAU / 2.0))).unwrap_or(0.0);
        let points: Vec<_> = board.cells.iter().map(|cell| rotated((cell.x, cell.y), angle)).collect();
        let left = points.iter().map(|point| point.0).fold(f32::INFINITY, f32::min);
        let top = points.iter().map(|point| point.1).fold(f32::NEG_INFINITY, f32::max);
        let row_height = if is_staggered { 0.75_f32.sqrt() } else { 1.0 };
        let spot = |(x, y): &(f32, f32)| GridPoint {
            column: ((x - left).min(MAX_SPAN) * 2.0).round() as usize,
            row: ((top - y).min(MAX_SPAN) / row_height).round() as usize,
        };
        let spots: Vec<_> = points.iter().map(spot).collect();
        let edges = [false, true].into_iter().find_map(|is_swapped| edges(board, &spots, is_swapped));
        Self { points: points.iter().map(|(x, y)| (x - left, top - y)).collect(), spots, edges, is_staggered }
    }

    pub fn spot(&self, cell: u32) -> Option<GridPoint> {
        self.spots.get(cell as usize).copied()
    }

    /// The greatest column and row.
    pub fn corner(&self) -> GridPoint {
        let most = |part: fn(&GridPoint) -> usize| self.spots.iter().map(part).max().unwrap_or(0);
        GridPoint { column: most(|spot| spot.column), row: most(|spot| spot.row) }
    }
}

/// The side that a seat plays, once colours are assigned.
pub fn side_of(view: &pb::GameView, seat: u32) -> Option<u32> {
    view.surroundings.as_ref()?.sides.get(seat as usize).copied()
}

fn rotated((x, y): (f32, f32), angle: f32) -> (f32, f32) {
    let (sin, cos) = angle.sin_cos();
    (x * cos - y * sin, x * sin + y * cos)
}

/// Of the `ways` to turn the board, the first that puts the side's home lowest.
fn angle_to_home(board: &pb::Board, side: u32, ways: u8) -> Option<f32> {
    let is_home = |region: &&pb::Figure| region.side == Some(side) && HOME_REGIONS.contains(&region.kind.as_str());
    let home = board.regions.iter().filter(is_home).flat_map(|region| &region.cells);
    let home = centre(home.filter_map(|cell| board.cells.get(*cell as usize)))?;
    let middle = centre(board.cells.iter())?;
    let height = |angle| rotated((home.0 - middle.0, home.1 - middle.1), angle).1;
    let angles = (0..ways).map(|way| TAU * f32::from(way) / f32::from(ways));
    angles.reduce(|best, angle| if height(angle) < height(best) - TOLERANCE { angle } else { best })
}

fn centre<'a>(cells: impl Iterator<Item = &'a pb::Cell>) -> Option<(f32, f32)> {
    let (x, y, count) = cells.fold((0.0, 0.0, 0.0), |(x, y, count), cell| (x + cell.x, y + cell.y, count + 1.0));
    (count > 0.0).then(|| (x / count, y / count))
}

/// Each name's first part labels its column and the second its row, or the other way round.
fn edges(board: &pb::Board, spots: &[GridPoint], is_swapped: bool) -> Option<Edges> {
    let mut edges = Edges { columns: BTreeMap::new(), rows: BTreeMap::new() };
    for (cell, spot) in board.cells.iter().zip(spots) {
        let starts_with_digit = cell.name.starts_with(|c: char| c.is_ascii_digit());
        let (first, second) = cell.name.split_at(cell.name.find(|c: char| c.is_ascii_digit() != starts_with_digit)?);
        let (column, row) = if is_swapped { (second, first) } else { (first, second) };
        for (labels, at, label) in [(&mut edges.columns, spot.column, column), (&mut edges.rows, spot.row, row)] {
            if labels.entry(at).or_insert_with(|| label.to_owned()) != label {
                return None;
            }
        }
    }
    Some(edges)
}
