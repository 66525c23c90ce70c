//! Black's forbidden points in renju.

use super::colour::{Colour, Stones};
use super::five_board::{ALL, GRID};
use super::points::Points;
use super::surface::Surface;
use crate::Cell;
use crate::kit::Grid;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Foul {
    Overline,
    DoubleFour,
    DoubleThree,
}

impl Foul {
    pub(super) const fn reason(self) -> &'static str {
        match self {
            Self::Overline => "overline",
            Self::DoubleFour => "double-four",
            Self::DoubleThree => "double-three",
        }
    }
}

/// The foul that a black stone on this empty point would be.
pub(super) fn foul_at(stones: &Stones, cell: Cell) -> Option<Foul> {
    match Lines::new(stones).judge(cell, 0) {
        Verdict::Foul(foul) => Some(foul),
        Verdict::Five | Verdict::Plain => None,
    }
}

pub(super) fn forbidden_points(stones: &Stones) -> Points {
    let mut lines = Lines::new(stones);
    (ALL - stones.occupied()).iter().filter(|cell| matches!(lines.judge(*cell, 0), Verdict::Foul(_))).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Five,
    Foul(Foul),
    Plain,
}

/// One straight line of the board, a bit for each point. Bit 0 is never a point, so every run has a bit below it.
#[derive(Clone, Copy, Default)]
struct Line {
    black: u32,
    empty: u32,
}

impl Line {
    fn with_black(self, bit: u32) -> Self {
        Self { black: self.black | 1 << bit, empty: self.empty & !(1 << bit) }
    }

    /// The bits just below and just above the run of black stones through `bit`.
    fn ends(self, bit: u32) -> [u32; 2] {
        [bit - (self.black << (31 - bit)).leading_ones(), bit + (self.black >> bit).trailing_ones()]
    }

    fn run(self, bit: u32) -> u32 {
        let [below, above] = self.ends(bit);
        above - below - 1
    }

    /// Each empty end of the run through `bit`, with the line as a black stone there would leave it.
    fn extensions(self, bit: u32) -> impl Iterator<Item = (u32, Self)> {
        let empty_ends = self.ends(bit).into_iter().filter(move |end| self.empty & (1 << end) != 0);
        empty_ends.map(move |end| (end, self.with_black(end)))
    }

    fn ways_to_five(self, bit: u32) -> usize {
        self.extensions(bit).filter(|(_, longer)| longer.run(bit) == 5).count()
    }

    fn is_straight_four(self, bit: u32) -> bool {
        self.run(bit) == 4 && self.ways_to_five(bit) == 2
    }

    /// A straight four is one four, though it has two ways to five; `X.XXX.X` is two.
    fn fours(self, bit: u32) -> usize {
        if self.is_straight_four(bit) { 1 } else { self.ways_to_five(bit) }
    }

    fn ways_to_straight_four(self, bit: u32) -> impl Iterator<Item = u32> {
        self.extensions(bit).filter(move |(_, longer)| longer.is_straight_four(bit)).map(|(end, _)| end)
    }
}

/// Whether a three is real is asked of its next stone in turn, this many stones deep. There a three is taken as real, so
/// that no composed position can make the work grow without bound.
const MAX_DEPTH: u32 = 6;
const DIAGONALS: usize = 2 * GRID.files() as usize - 1;

/// The whole board, once along each of [`Surface::AXES`].
struct Lines([[Line; DIAGONALS]; 4]);

impl Lines {
    fn new(stones: &Stones) -> Self {
        let mut lines = Self([[Line::default(); DIAGONALS]; 4]);
        for cell in (ALL - stones[Colour::White]).iter() {
            lines.set(cell, stones[Colour::Black].contains(cell));
        }
        lines
    }

    /// For each axis, the line that the cell is on and its bit there.
    fn places(cell: Cell) -> [(usize, u32); 4] {
        let (file, rank) = GRID.file_and_rank(cell);
        let place = |line: i32, along: i32| (line as usize, along as u32 + 1);
        [place(rank, file), place(file, rank), place(file - rank + GRID.ranks() - 1, file), place(file + rank, file)]
    }

    /// Makes a point black or empty.
    fn set(&mut self, cell: Cell, is_black: bool) {
        for (lines, (index, bit)) in self.0.iter_mut().zip(Self::places(cell)) {
            let line = &mut lines[index];
            *line = if is_black {
                line.with_black(bit)
            } else {
                Line { black: line.black & !(1 << bit), empty: line.empty | 1 << bit }
            };
        }
    }

    /// What a black stone on this empty point would be. Leaves the board as it was.
    fn judge(&mut self, cell: Cell, depth: u32) -> Verdict {
        let places = Self::places(cell);
        let through: [(Line, u32); 4] = std::array::from_fn(|axis| {
            let (index, bit) = places[axis];
            (self.0[axis][index].with_black(bit), bit)
        });
        if through.iter().all(|(line, _)| line.black.count_ones() < 3) {
            return Verdict::Plain;
        }
        let runs = through.map(|(line, bit)| line.run(bit));
        if runs.contains(&5) {
            Verdict::Five
        } else if runs.iter().any(|run| *run > 5) {
            Verdict::Foul(Foul::Overline)
        } else if through.iter().map(|(line, bit)| line.fours(*bit)).sum::<usize>() >= 2 {
            Verdict::Foul(Foul::DoubleFour)
        } else if self.makes_two_threes(cell, through, depth) {
            Verdict::Foul(Foul::DoubleThree)
        } else {
            Verdict::Plain
        }
    }

    /// A three counts only if a stone that is neither a foul nor a five turns it into a straight four.
    fn makes_two_threes(&mut self, cell: Cell, through: [(Line, u32); 4], depth: u32) -> bool {
        if through.iter().filter(|(line, bit)| line.ways_to_straight_four(*bit).next().is_some()).count() < 2 {
            return false;
        }
        self.set(cell, true);
        let mut threes = through.iter().zip(Grid::AXES).filter(|&(&(line, bit), &(files, ranks))| {
            line.ways_to_straight_four(bit).any(|end| {
                let distance = end as i32 - bit as i32;
                let point = GRID.offset(cell, (files * distance, ranks * distance));
                point.is_some_and(|point| depth == MAX_DEPTH || self.judge(point, depth + 1) == Verdict::Plain)
            })
        });
        let has_two = threes.nth(1).is_some();
        self.set(cell, false);
        has_two
    }
}
