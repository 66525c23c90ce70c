//! The steps that actions are made of, numbered in blocks: points, moves, drops, and then words.

use qipan_games::{Board, Cell, Game, Gesture, Options};

/// Ends an action that may pick any number of cells.
pub const DONE: &str = "done";

pub struct Numbering {
    cells: u32,
    first_move: u32,
    first_drop: u32,
    first_word: u32,
    drops: &'static [&'static str],
    words: Vec<&'static str>,
}

impl Numbering {
    pub fn new(game: &Game, options: &Options, board: &Board) -> Self {
        use Gesture::{Deployment, Move, Point, Points, Removal};
        let has = |gestures: &[Gesture]| gestures.iter().any(|gesture| game.uses(options, *gesture));
        let (cells, declared) = (board.cells.len() as u32, &game.vocabulary);
        let first_move = if has(&[Point, Points, Removal, Deployment]) { cells } else { 0 };
        let first_drop = first_move + if has(&[Move]) { cells * cells } else { 0 };
        let first_word = first_drop + declared.drops.len() as u32 * cells;
        let mut words = [declared.buttons, declared.qualifiers].concat();
        words.extend((has(&[Points]) && !declared.qualifiers.is_empty()).then_some(DONE));
        Self { cells, first_move, first_drop, first_word, drops: declared.drops, words }
    }

    pub fn count(&self) -> usize {
        self.first_word as usize + self.words.len()
    }

    pub fn point(&self, cell: Cell) -> u32 {
        cell.0.into()
    }

    /// The number of the move from `from` to cell 0. The other cells follow.
    pub fn moves_from(&self, from: Cell) -> u32 {
        self.first_move + u32::from(from.0) * self.cells
    }

    /// As [`Numbering::moves_from`], for a drop.
    pub fn drops_of(&self, prefix: &str) -> Option<u32> {
        Some(self.first_drop + self.drops.iter().position(|drop| *drop == prefix)? as u32 * self.cells)
    }

    pub fn word(&self, text: &str) -> Option<u32> {
        Some(self.first_word + self.words.iter().position(|word| *word == text)? as u32)
    }

    pub fn word_of(&self, number: u32) -> Option<&'static str> {
        self.words.get(number.checked_sub(self.first_word)? as usize).copied()
    }

    /// The cell that `number` picks in the run of cells that begins at `first`.
    pub fn cell_after(&self, first: u32, number: u32) -> Option<Cell> {
        number.checked_sub(first).filter(|cell| *cell < self.cells).map(|cell| Cell(cell as u16))
    }

    /// The origin and the target that a step names.
    pub fn cells_of(&self, number: u32) -> [Option<Cell>; 2] {
        let cell = |index: u32| Some(Cell(index as u16));
        let is_move = (self.first_move..self.first_drop).contains(&number);
        let from = if is_move { cell((number - self.first_move) / self.cells) } else { None };
        [from, cell(number % self.cells).filter(|_| number < self.first_word)]
    }

    /// The canonical text, if the step is a whole action. `number` must be below the count.
    pub fn name(&self, board: &Board, number: u32) -> String {
        let drop = number.checked_sub(self.first_drop).and_then(|at| self.drops.get((at / self.cells) as usize));
        let word = self.word_of(number).or(drop.copied());
        word.into_iter().chain(self.cells_of(number).into_iter().flatten().map(|cell| board.name(cell))).collect()
    }
}
