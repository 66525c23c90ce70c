//! The pieces on the board, and how each moves when check is ignored.

use super::piece::{Colour, Kind, Man};
use super::points::{GRID, Move, POINTS, Points};
use super::reach::{Reach, unblocked};
use crate::{Cell, Rule};

/// A face-down piece stands here as the kind that it moves as, so nothing worked out from a board can betray it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Board {
    colours: [Points; 2],
    kinds: [Points; 7],
    face_down: Points,
    at: [Option<Kind>; POINTS],
    army: Army,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Army {
    Xiangqi,
    /// Pieces may be face-down, and face-up advisors and elephants go anywhere.
    Jieqi,
}

/// The kind that starts on a point.
pub(super) fn starting_kind(cell: Cell) -> Option<Kind> {
    let (file, rank) = GRID.file_and_rank(cell);
    match (file, rank.min(GRID.ranks() - 1 - rank)) {
        (0 | 8, 0) => Some(Kind::Chariot),
        (1 | 7, 0) => Some(Kind::Horse),
        (2 | 6, 0) => Some(Kind::Elephant),
        (3 | 5, 0) => Some(Kind::Advisor),
        (4, 0) => Some(Kind::General),
        (1 | 7, 2) => Some(Kind::Cannon),
        (0 | 2 | 4 | 6 | 8, 3) => Some(Kind::Soldier),
        _ => None,
    }
}

impl Board {
    pub(super) fn empty(army: Army) -> Self {
        let none = Points::NONE;
        Self { colours: [none; 2], kinds: [none; 7], face_down: none, at: [None; POINTS], army }
    }

    pub(super) fn opening(army: Army) -> Self {
        let mut board = Self::empty(army);
        for colour in Colour::BOTH {
            for (cell, kind) in colour.half().into_iter().filter_map(|cell| Some((cell, starting_kind(cell)?))) {
                board.put(cell, Man { colour, kind });
            }
        }
        board
    }

    pub(super) fn army(&self) -> Army {
        self.army
    }

    pub(super) fn side(&self, colour: Colour) -> Points {
        self.colours[colour as usize]
    }

    /// Of both colours.
    pub(super) fn all(&self, kind: Kind) -> Points {
        self.kinds[kind as usize]
    }

    pub(super) fn occupied(&self) -> Points {
        self.colours[0] | self.colours[1]
    }

    pub(super) fn face_down(&self) -> Points {
        self.face_down
    }

    pub(super) fn general(&self, colour: Colour) -> Option<Cell> {
        (self.side(colour) & self.all(Kind::General)).first()
    }

    pub(super) fn kind_at(&self, cell: Cell) -> Option<Kind> {
        self.at[cell.index()]
    }

    pub(super) fn man_at(&self, cell: Cell) -> Option<Man> {
        let colour = if self.side(Colour::Red).contains(cell) { Colour::Red } else { Colour::Black };
        self.kind_at(cell).map(|kind| Man { colour, kind })
    }

    /// The pieces on these points, in ascending order.
    pub(super) fn men(&self, points: Points) -> impl Iterator<Item = (Cell, Man)> {
        (points & self.occupied()).into_iter().filter_map(|cell| Some((cell, self.man_at(cell)?)))
    }

    /// Puts a piece, face-up, in place of any that is there.
    pub(super) fn put(&mut self, cell: Cell, man: Man) {
        self.lift(cell);
        self.colours[man.colour as usize] |= Points::of(cell);
        self.kinds[man.kind as usize] |= Points::of(cell);
        self.at[cell.index()] = Some(man.kind);
    }

    pub(super) fn turn_down(&mut self, cell: Cell) {
        self.face_down |= Points::of(cell);
    }

    pub(super) fn lift(&mut self, cell: Cell) -> Option<Man> {
        let man = self.man_at(cell)?;
        let others = Points::ALL - Points::of(cell);
        self.colours[man.colour as usize] &= others;
        self.kinds[man.kind as usize] &= others;
        self.face_down &= others;
        self.at[cell.index()] = None;
        Some(man)
    }

    pub(super) fn shift(&mut self, Move { from, to }: Move) {
        if let Some(man) = self.lift(from) {
            self.put(to, man);
        }
    }

    pub(super) fn after(&self, step: Move) -> Self {
        let mut next = self.clone();
        next.shift(step);
        next
    }

    /// Where the piece of this colour on `from` can move or capture.
    #[inline]
    pub(super) fn targets(&self, colour: Colour, from: Cell) -> Points {
        let Some(kind) = self.kind_at(from) else { return Points::NONE };
        self.reach(Man { colour, kind }, from, self.occupied()) - self.side(colour)
    }

    /// Where a piece could move or capture, if its own side's pieces were enemies.
    #[inline(always)]
    pub(super) fn covered(&self, colour: Colour, kind: Kind, from: Cell) -> Points {
        self.reach(Man { colour, kind }, from, self.occupied())
    }

    /// Whether an enemy could take the piece that makes a move.
    pub(super) fn can_take_back(&self, mover: Colour, step: Move) -> bool {
        let (reach, occupied) = (Reach::of(step.to), self.occupied().after(step));
        let leaps = unblocked(&reach.horse_origins, occupied) | unblocked(&reach.elephant, occupied);
        let near = (reach.rank_and_file | reach.diagonal | leaps) & self.side(!mover);
        self.men(near).any(|(from, man)| self.reach(man, from, occupied).contains(step.to))
    }

    #[inline(always)]
    fn reach(&self, Man { colour, kind }: Man, from: Cell, occupied: Points) -> Points {
        let reach = Reach::of(from);
        let confined = |home| if self.roams(from) { Points::ALL } else { home };
        match kind {
            Kind::General => {
                let facing = reach.ray_ahead(colour).stretch(occupied) & self.all(Kind::General);
                (reach.orthogonal & colour.palace()) | facing
            }
            Kind::Advisor => reach.diagonal & confined(colour.palace()),
            Kind::Elephant => unblocked(&reach.elephant, occupied) & confined(colour.half()),
            Kind::Horse => unblocked(&reach.horse, occupied),
            Kind::Chariot => reach.slides(occupied),
            Kind::Cannon => {
                let slides = reach.slides(occupied);
                (slides - occupied) | reach.behind_screens(slides, occupied)
            }
            Kind::Soldier => reach.soldier(colour, !colour.half().contains(from)),
        }
    }

    fn roams(&self, from: Cell) -> bool {
        self.army == Army::Jieqi && !self.face_down.contains(from)
    }

    /// The rule of movement that a move breaks. Beyond whether the move is possible, the answer depends only on the
    /// mover's own pieces, so it is safe in the fog.
    pub(super) fn check_movement(&self, colour: Colour, Move { from, to }: Move) -> Result<(), Rule> {
        let man = self
            .man_at(from)
            .filter(|man| man.colour == colour)
            .ok_or(Rule::new("not-your-piece", "you have no piece on that point"))?;
        if self.targets(colour, from).contains(to) {
            return Ok(());
        }
        if self.side(colour).contains(to) {
            return Err(Rule::new("own-piece-there", "a piece cannot end on a point that its own side holds"));
        }
        let is_blocked = || self.reach(man, from, Points::NONE).contains(to);
        Err(match man.kind {
            Kind::General => Rule::new(
                "general-move",
                "a general steps along a line inside its palace, or takes the other along an open file",
            ),
            Kind::Advisor if self.roams(from) => {
                Rule::new("one-diagonal-step", "an advisor steps one point diagonally")
            }
            Kind::Advisor => Rule::new("advisor-move", "an advisor steps one point diagonally, inside its palace"),
            Kind::Elephant if is_blocked() => Rule::new("elephant-blocked", "the elephant's eye is blocked"),
            Kind::Elephant if self.roams(from) => {
                Rule::new("two-diagonal-steps", "an elephant moves two points diagonally")
            }
            Kind::Elephant => {
                Rule::new("elephant-move", "an elephant moves two points diagonally, and never crosses the river")
            }
            Kind::Horse if is_blocked() => Rule::new("horse-blocked", "the horse's leg is blocked"),
            Kind::Horse => Rule::new("horse-move", "a horse moves one point along a line, then one diagonally outward"),
            Kind::Chariot if is_blocked() => Rule::new("chariot-blocked", "a chariot cannot jump"),
            Kind::Chariot => Rule::new("rank-or-file", "a chariot moves along a rank or a file"),
            Kind::Cannon if is_blocked() => Rule::new(
                "cannon-needs-screen",
                "a cannon moves over empty points, and captures over exactly one piece",
            ),
            Kind::Cannon => Rule::new("rank-or-file", "a cannon moves along a rank or a file"),
            Kind::Soldier => Rule::new("soldier-move", "a soldier steps forward, or sideways once across the river"),
        })
    }
}
