//! Rectangular boards whose cells are named by a file letter and a rank number.

use crate::{Board, Cell, CellInfo, CellShape, Figure};

/// Cell 0 is at seat 0's lower left, and cells run along each rank: `index = rank * files + file`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    files: u8,
    ranks: u8,
    naming: Naming,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Naming {
    FromOne,
    FromZero,
    FromTop,
    Gtp,
}

impl Grid {
    /// `a1` is at the lower left.
    pub(crate) const fn new(files: u8, ranks: u8) -> Self {
        Self { files, ranks, naming: Naming::FromOne }
    }

    /// `a0` is at the lower left.
    pub(crate) const fn ranks_from_zero(self) -> Self {
        Self { naming: Naming::FromZero, ..self }
    }

    /// `a1` is at the top left.
    pub(crate) const fn ranks_from_top(self) -> Self {
        Self { naming: Naming::FromTop, ..self }
    }

    /// Capital letters without I: `Q16`.
    pub(crate) const fn gtp(self) -> Self {
        Self { naming: Naming::Gtp, ..self }
    }

    pub(crate) const fn files(self) -> i32 {
        self.files as i32
    }

    pub(crate) const fn ranks(self) -> i32 {
        self.ranks as i32
    }

    pub(crate) const fn size(self) -> usize {
        self.files as usize * self.ranks as usize
    }

    pub(crate) fn cells(self) -> impl DoubleEndedIterator<Item = Cell> + Clone {
        (0..self.size()).map(Cell::at)
    }

    /// Files and ranks count from 0 at the lower left, whatever their names.
    pub(crate) const fn cell(self, file: i32, rank: i32) -> Option<Cell> {
        if file >= 0 && file < self.files() && rank >= 0 && rank < self.ranks() {
            Some(Cell((rank * self.files() + file) as u16))
        } else {
            None
        }
    }

    pub(crate) const fn file_and_rank(self, cell: Cell) -> (i32, i32) {
        (cell.0 as i32 % self.files(), cell.0 as i32 / self.files())
    }

    pub(crate) const fn offset(self, cell: Cell, (files, ranks): (i32, i32)) -> Option<Cell> {
        let (file, rank) = self.file_and_rank(cell);
        self.cell(file + files, rank + ranks)
    }

    /// The steps along ranks and files from one cell to another.
    pub(crate) const fn distance(self, a: Cell, b: Cell) -> i32 {
        let (a, b) = (self.file_and_rank(a), self.file_and_rank(b));
        (a.0 - b.0).abs() + (a.1 - b.1).abs()
    }

    /// The cells from `from`, which is left out, to the edge.
    pub(crate) fn ray(self, from: Cell, direction: (i32, i32)) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.offset(from, direction), move |cell| self.offset(*cell, direction))
    }

    pub(crate) fn name(self, cell: Cell) -> String {
        let mut name = String::with_capacity(8);
        self.push_name(cell, &mut name);
        name
    }

    /// Two names in a row: `h2e2`.
    pub(crate) fn pair_name(self, from: Cell, to: Cell) -> String {
        let mut name = self.name(from);
        self.push_name(to, &mut name);
        name
    }

    fn push_name(self, cell: Cell, text: &mut String) {
        let (file, rank) = self.file_and_rank(cell);
        let (letter, number) = match self.naming {
            Naming::FromOne => (b'a' + file as u8, rank + 1),
            Naming::FromZero => (b'a' + file as u8, rank),
            Naming::FromTop => (b'a' + file as u8, self.ranks() - rank),
            Naming::Gtp => (b'A' + file as u8 + u8::from(file >= 8), rank + 1),
        };
        text.push(letter.into());
        text.extend((number >= 10).then(|| char::from(b'0' + (number / 10) as u8)));
        text.push(char::from(b'0' + (number % 10) as u8));
    }

    /// Reads a cell, in either case, from the start of `text`, and returns the rest too.
    pub(crate) fn split_cell(self, text: &str) -> Option<(Cell, &str)> {
        let letter = text.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase();
        let (digits, rest) = text[1..].split_at(text[1..].bytes().take_while(u8::is_ascii_digit).count());
        let (file, number) = (i32::from(letter - b'a'), i32::from(digits.parse::<u8>().ok()?));
        let cell = match self.naming {
            Naming::FromOne => self.cell(file, number - 1),
            Naming::FromZero => self.cell(file, number),
            Naming::FromTop => self.cell(file, self.ranks() - number),
            Naming::Gtp if letter == b'i' => None,
            Naming::Gtp => self.cell(file - i32::from(letter > b'i'), number - 1),
        };
        Some((cell?, rest))
    }

    pub(crate) fn parse(self, text: &str) -> Option<Cell> {
        self.split_cell(text).and_then(|(cell, rest)| rest.is_empty().then_some(cell))
    }

    pub(crate) fn parse_pair(self, text: &str) -> Option<(Cell, Cell)> {
        let (from, rest) = self.split_cell(text)?;
        Some((from, self.parse(rest)?))
    }

    /// A board of squares.
    pub(crate) fn squares(self) -> Board {
        let info = |cell| {
            let (file, rank) = self.file_and_rank(cell);
            CellInfo { name: self.name(cell), x: file as f32, y: rank as f32 }
        };
        Board { shape: CellShape::Square, cells: self.cells().map(info).collect(), lines: vec![], regions: vec![] }
    }

    /// A board of points, with a `grid` line from end to end of each rank and file.
    pub(crate) fn points(self) -> Board {
        let line = |ends: [Option<Cell>; 2]| Figure::new("grid", ends.into_iter().flatten());
        let ranks = (0..self.ranks()).map(|rank| line([self.cell(0, rank), self.cell(self.files() - 1, rank)]));
        let files = (0..self.files()).map(|file| line([self.cell(file, 0), self.cell(file, self.ranks() - 1)]));
        Board { shape: CellShape::Point, lines: ranks.chain(files).collect(), ..self.squares() }
    }
}
