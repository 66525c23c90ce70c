//! The 15x15 board of gomoku and renju.

use super::points::Points;
use crate::kit::Grid;

pub(super) const GRID: Grid = Grid::new(15, 15);
pub(super) const ALL: Points = Points::first(GRID.size());
