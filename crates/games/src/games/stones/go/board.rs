//! The board of each size, and its handicap stones.

use std::sync::OnceLock;

use crate::games::stones::colour::{Colour, Stones};
use crate::games::stones::goban::Goban;
use crate::games::stones::graph::Graph;
use crate::games::stones::points::Points;
use crate::games::stones::square::Stars;
use crate::kit::Grid;
use crate::{Options, SetupError};

pub(super) const MIN_SIZE: u8 = 5;
pub(super) const MAX_SIZE: u8 = 25;

/// The board as the options set it up.
pub(super) fn set_up(options: &Options) -> Result<Goban<Grid>, SetupError> {
    let size = options.number::<u8>("size")?.clamp(MIN_SIZE, MAX_SIZE);
    let grid = Grid::new(size, size).gtp();
    let mut stones = Stones::default();
    stones[Colour::Black] = handicap_stones(grid, options.number("handicap")?)?;
    let turn = if stones[Colour::Black].is_empty() { Colour::Black } else { Colour::White };
    Ok(Goban::new(grid, graph(grid), stones, turn))
}

fn graph(grid: Grid) -> &'static Graph {
    static BY_SIZE: [OnceLock<Graph>; MAX_SIZE as usize + 1] = [const { OnceLock::new() }; _];
    let neighbours =
        |cell| [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter().filter_map(|step| grid.offset(cell, step)).collect();
    BY_SIZE[grid.files() as usize].get_or_init(|| Graph::new(Points::first(grid.size()), neighbours))
}

/// The usual fixed placement. A handicap of one is only the right to move first.
fn handicap_stones(grid: Grid, count: usize) -> Result<Points, SetupError> {
    if count < 2 {
        return Ok(Points::EMPTY);
    }
    let Stars { corners, sides, centre } = Stars::of(grid);
    let room = corners.len() + if sides.is_empty() { 0 } else { sides.len() + 1 };
    if count > room {
        let size = grid.files();
        return Err(SetupError::option("handicap", format!("a {size}x{size} board has room for {room} fixed stones")));
    }
    let centre = centre.filter(|_| count > 4 && count % 2 == 1);
    Ok(centre.into_iter().chain(corners).chain(sides).take(count).collect())
}
