//! Where the pieces stand, and how they move.

use std::ops::{Index, IndexMut};

use super::man::{Colour, Kind, Man};
use crate::kit::Grid;
use crate::{Cell, Chance};

pub(super) const GRID: Grid = Grid::new(8, 4);
const DIRECTIONS: [(i32, i32); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Square {
    #[default]
    Empty,
    FaceDown(Man),
    FaceUp(Man),
}

impl Square {
    pub(super) fn man(self) -> Option<Man> {
        match self {
            Self::Empty => None,
            Self::FaceDown(man) | Self::FaceUp(man) => Some(man),
        }
    }

    pub(super) fn face_up(self) -> Option<Man> {
        match self {
            Self::FaceUp(man) => Some(man),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Squares([Square; GRID.size()]);

impl Squares {
    /// The whole set, shuffled and laid from `a1` along each rank.
    pub(super) fn dealt(lay: fn(Man) -> Square, chance: &mut dyn Chance) -> Self {
        let mut squares = Self::default();
        for (square, man) in squares.0.iter_mut().zip(Man::repeated(|man| man.kind.in_a_set())) {
            *square = lay(man);
        }
        chance.shuffle(&mut squares.0);
        squares
    }

    /// Face-up and face-down alike.
    pub(super) fn men(&self) -> impl Iterator<Item = Man> {
        self.0.iter().filter_map(|square| square.man())
    }

    pub(super) fn face_up_men(&self) -> impl Iterator<Item = Man> {
        self.0.iter().filter_map(|square| square.face_up())
    }

    pub(super) fn face_down_cells(&self) -> impl Iterator<Item = Cell> {
        GRID.cells().filter(|cell| matches!(self[*cell], Square::FaceDown(_)))
    }

    pub(super) fn moves(&self, colour: Colour) -> impl Iterator<Item = (Cell, Cell)> {
        let own = move |from| Some((from, self[from].face_up().filter(|man| man.colour == colour)?));
        GRID.cells().filter_map(own).flat_map(move |(from, man)| {
            let steps = DIRECTIONS.into_iter().filter_map(move |direction| GRID.offset(from, direction));
            let reach = steps.chain(self.shots(man, from));
            reach.filter(move |to| self.check_move(man, from, *to).is_ok()).map(move |to| (from, to))
        })
    }

    /// Never looks under a face-down piece, so a refusal betrays nothing.
    pub(super) fn check_move(&self, man: Man, from: Cell, to: Cell) -> Result<(), &'static str> {
        let is_step = DIRECTIONS.iter().any(|direction| GRID.offset(from, *direction) == Some(to));
        match self[to] {
            Square::FaceDown(_) => Err("a face-down piece cannot be taken"),
            Square::FaceUp(target) if target.colour == man.colour => Err("that cell holds a piece of your own"),
            Square::FaceUp(_) if self.shots(man, from).any(|hit| hit == to) => Ok(()),
            Square::FaceUp(target) if is_step || man.kind == Kind::Cannon => man.kind.takes(target.kind),
            Square::Empty if is_step => Ok(()),
            _ => Err("a piece moves one cell along a rank or file"),
        }
    }

    /// For a cannon, the piece behind the first one in each direction.
    fn shots(&self, man: Man, from: Cell) -> impl Iterator<Item = Cell> {
        let directions: &[_] = if man.kind == Kind::Cannon { &DIRECTIONS } else { &[] };
        directions.iter().filter_map(move |way| GRID.ray(from, *way).filter(|cell| self[*cell] != Square::Empty).nth(1))
    }
}

impl Index<Cell> for Squares {
    type Output = Square;

    fn index(&self, cell: Cell) -> &Square {
        &self.0[cell.index()]
    }
}

impl IndexMut<Cell> for Squares {
    fn index_mut(&mut self, cell: Cell) -> &mut Square {
        &mut self.0[cell.index()]
    }
}
