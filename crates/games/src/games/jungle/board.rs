//! Where the animals stand, and how they move.

use super::animal::{Animal, Kind};
use super::terrain::{GRID, Terrain};
use crate::kit::{Bitboard, fen};
use crate::{Cell, Rule, Seat, SetupError};

const DIRECTIONS: [(i32, i32); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];

#[derive(Clone, Debug)]
pub(super) struct Animals {
    cells: [Option<Animal>; GRID.size()],
    /// By seat.
    held: [Bitboard<{ GRID.size() }>; 2],
}

impl Animals {
    pub(super) fn read(field: Option<&str>) -> Result<Self, SetupError> {
        let mut animals = Self { cells: [None; GRID.size()], held: Default::default() };
        for (cell, token) in fen::read_ranks(GRID, field)? {
            let animal = Animal::from_code(token).ok_or_else(|| fen::unknown_piece(token))?;
            let name = animal.info().name.en;
            if animals.contains(animal) {
                return Err(SetupError::position(format!("there is more than one {name}")));
            }
            check_terrain(animal, cell)
                .map_err(|rule| SetupError::position(format!("the {name} is on {}, but {rule}", GRID.name(cell))))?;
            animals.cells[cell.index()] = Some(animal);
            animals.held[animal.seat.index()] |= Bitboard::of(cell);
        }
        if animals.all().next().is_none() {
            return Err(SetupError::position("the board is empty"));
        }
        Ok(animals)
    }

    pub(super) fn write(&self) -> String {
        fen::write_ranks(GRID, |cell| self.at(cell).map(|animal| animal.info().code))
    }

    pub(super) fn at(&self, cell: Cell) -> Option<Animal> {
        self.cells[cell.index()]
    }

    pub(super) fn contains(&self, animal: Animal) -> bool {
        self.cells.contains(&Some(animal))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (Cell, Animal)> {
        (self.held[0] | self.held[1]).iter().filter_map(|cell| Some((cell, self.at(cell)?)))
    }

    pub(super) fn of(&self, seat: Seat) -> impl Iterator<Item = (Cell, Animal)> {
        self.held[seat.index()].iter().filter_map(|cell| Some((cell, self.at(cell)?)))
    }

    /// Returns the animal that was taken.
    pub(super) fn make_move(&mut self, from: Cell, to: Cell) -> Option<Animal> {
        let mover = self.cells[from.index()].take();
        self.held =
            self.held.map(|held| if held.contains(from) { held.without(from).with(to) } else { held.without(to) });
        std::mem::replace(&mut self.cells[to.index()], mover)
    }

    pub(super) fn targets(&self, animal: Animal, from: Cell) -> impl Iterator<Item = Cell> {
        DIRECTIONS.into_iter().filter_map(move |direction| {
            landing(animal, from, direction).filter(|to| self.check_way(animal, from, direction, *to).is_ok())
        })
    }

    pub(super) fn check_move(&self, animal: Animal, from: Cell, to: Cell) -> Result<(), Rule> {
        check_terrain(animal, to)?;
        match DIRECTIONS.into_iter().find(|direction| landing(animal, from, *direction) == Some(to)) {
            Some(direction) => self.check_way(animal, from, direction, to),
            None => Err(Rule::new(
                "animal-move",
                "an animal moves one cell along a rank or file; only lions and tigers leap the water",
            )),
        }
    }

    /// Whether an animal of `seat` could take the one on `cell`.
    pub(super) fn attacks(&self, seat: Seat, cell: Cell) -> bool {
        self.of(seat).any(|(from, animal)| self.targets(animal, from).any(|to| to == cell))
    }

    fn check_way(&self, animal: Animal, from: Cell, direction: (i32, i32), to: Cell) -> Result<(), Rule> {
        check_terrain(animal, to)?;
        let mut swimmers = GRID.ray(from, direction).take_while(|cell| *cell != to).filter_map(|cell| self.at(cell));
        if swimmers.any(|rat| rat.seat != animal.seat) {
            return Err(Rule::new("leap-blocked", "an enemy rat is in the way of the leap"));
        }
        let Some(prey) = self.at(to) else { return Ok(()) };
        if prey.seat == animal.seat {
            Err(Rule::new("own-piece-there", "that cell holds an animal of your own"))
        } else if Terrain::of(from) == Terrain::Water && prey.kind != Kind::Rat {
            Err(Rule::new("swimming-rat", "a swimming rat takes only a rat"))
        } else if Terrain::of(to) == Terrain::Trap(animal.seat) {
            Ok(())
        } else {
            animal.kind.takes(prey.kind)
        }
    }
}

/// The next cell, or for an animal that leaps, the next dry one.
fn landing(animal: Animal, from: Cell, direction: (i32, i32)) -> Option<Cell> {
    GRID.ray(from, direction).find(|cell| !animal.kind.leaps() || Terrain::of(*cell) != Terrain::Water)
}

fn check_terrain(animal: Animal, cell: Cell) -> Result<(), Rule> {
    match Terrain::of(cell) {
        Terrain::Water if animal.kind != Kind::Rat => Err(Rule::new("only-rats-swim", "only a rat swims")),
        Terrain::Den(owner) if owner == animal.seat => Err(Rule::new("own-den", "no animal enters its own den")),
        _ => Ok(()),
    }
}
