//! Chains, liberties and areas on a board of any shape.

use std::fmt;

use super::colour::{Colour, Stones};
use super::points::Points;
use crate::Cell;

/// The cells that stones may stand on, and which of them touch.
pub(super) struct Graph {
    cells: Points,
    neighbours: Vec<Vec<Cell>>,
}

impl Graph {
    pub(super) fn new(cells: Points, neighbours: impl Fn(Cell) -> Vec<Cell>) -> Self {
        let count = cells.iter().last().map_or(0, |last| last.index() + 1);
        Self { cells, neighbours: (0..count).map(Cell::at).map(neighbours).collect() }
    }

    pub(super) fn cells(&self) -> Points {
        self.cells
    }

    pub(super) fn neighbours(&self, cell: Cell) -> impl ExactSizeIterator<Item = Cell> + '_ {
        self.neighbours[cell.index()].iter().copied()
    }

    /// Every cell that touches one of `points`.
    pub(super) fn around(&self, points: Points) -> Points {
        points.iter().flat_map(|cell| self.neighbours(cell)).collect()
    }

    /// The cells of `within` that are joined, through `within`, to one of `seeds` that is in it.
    pub(super) fn flood(&self, seeds: Points, within: Points) -> Points {
        let mut reached = seeds & within;
        let mut frontier = reached;
        while !frontier.is_empty() {
            frontier = (self.around(frontier) & within) - reached;
            reached = reached | frontier;
        }
        reached
    }

    /// The chain of the stone on `start`, if it has no liberty. Stops at the first liberty, so it is mostly quick.
    pub(super) fn smothered(&self, stones: &Stones, start: Cell) -> Option<Points> {
        let colour = stones.at(start)?;
        let mut chain = Points::from(start);
        let mut unvisited = chain;
        while let Some(cell) = unvisited.pop() {
            for neighbour in self.neighbours(cell) {
                if stones.at(neighbour)? == colour && !chain.contains(neighbour) {
                    chain.insert(neighbour);
                    unvisited.insert(neighbour);
                }
            }
        }
        Some(chain)
    }

    /// For Black and White, the empty cells that only that colour reaches.
    pub(super) fn territories(&self, stones: &Stones) -> [Points; 2] {
        let empty = self.cells - stones.occupied();
        let [black, white] = Colour::BOTH.map(|colour| self.flood(self.around(stones[colour]), empty));
        [black - white, white - black]
    }

    /// For Black and White, stones plus territory.
    pub(super) fn areas(&self, stones: &Stones) -> [usize; 2] {
        let territories = self.territories(stones);
        Colour::BOTH.map(|colour| stones[colour].len() + territories[colour.index()].len())
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph").field("cells", &self.cells.len()).finish_non_exhaustive()
    }
}
