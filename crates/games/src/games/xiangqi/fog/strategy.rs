//! What a bot believes of the fog, and makes of it.

use std::sync::LazyLock;

use super::{FogXiangqi, QUIET_PLIES_TO_DRAW, Vision};
use crate::games::xiangqi::legality::Check;
use crate::games::xiangqi::piece::{Colour, Kind, Man};
use crate::games::xiangqi::points::{Move, POINTS, Points};
use crate::games::xiangqi::reach::{Reach, unblocked};
use crate::games::xiangqi::{evaluation, guess, strategy};
use crate::kit::Bitboard;
use crate::strategy::fog::{self, Army, Cells, Filter, Fogged, Sight};
use crate::strategy::{faded, weighed, weights};
use crate::{Cell, Chance, Knowledge, Piece, Seat, Strategy, Tally, Tracker, Weights};

static WEIGHTS: LazyLock<Weights> = weights!(evaluation::TERMS, "weights.txt");

/// By colour.
static RANGES: LazyLock<[Army; 2]> = LazyLock::new(|| {
    Colour::BOTH
        .map(|colour| Kind::ALL.map(|kind| Points::ALL.filter(|cell| Man { colour, kind }.can_stand_on(cell)).0))
});

impl Strategy for FogXiangqi {
    fn imagine(&self, known: &Knowledge, chance: &mut dyn Chance) -> Option<Self> {
        let position = guess::in_fog(known, |board| Vision::of(board, Colour::of(known.seat)), chance)?;
        Some(Self { position, ..*self })
    }

    fn tracker(&self, seat: Seat) -> Option<Box<dyn Tracker>> {
        Some(Box::new(Filter::new(self, seat)))
    }

    fn evaluate(&self, seat: Seat) -> i32 {
        let quiet_plies = if self.auto_end { self.position.quiet_plies } else { 0 };
        faded(weighed(self, seat), quiet_plies, QUIET_PLIES_TO_DRAW)
    }

    fn weights(&self) -> Option<&'static Weights> {
        Some(&WEIGHTS)
    }

    fn features(&self, seat: Seat, tally: &mut impl Tally) {
        evaluation::features(&self.position, Colour::of(seat), tally);
    }

    fn captures(&self, _: Seat, _: &mut dyn Chance, actions: &mut Vec<Move>) {
        strategy::captures(&self.position, Check::Ignored, actions);
    }

    fn may_check(&self, step: &Move) -> bool {
        strategy::may_check(&self.position, *step)
    }

    fn gain(&self, step: &Move) -> i32 {
        strategy::gain(&self.position, *step)
    }

    fn key(&self) -> u64 {
        self.position.key()
    }

    fn is_in_check(&self) -> bool {
        self.position.board.is_in_check(self.position.turn)
    }

    fn passed(&self) -> Option<Self> {
        Some(Self { position: self.position.passed(), ..*self })
    }

    fn overlooking(&self, step: &Move) -> Option<Self> {
        let board = &self.position.board;
        if board.kind_at(step.to) == Some(Kind::General) || self.position.last_move_is_irreversible() {
            return None;
        }
        let Vision { clear, shapes } = Vision::of(board, self.position.turn);
        (!(clear | shapes).contains(step.to)).then(|| {
            let mut pictured = self.clone();
            pictured.position.board.lift(step.to);
            pictured
        })
    }

    fn sight_key(&self, seat: Seat) -> u64 {
        fog::sight_key(self, seat)
    }
}

impl Fogged for FogXiangqi {
    const BOARD: Cells = Points::ALL.0;

    fn piece(seat: Seat, kind: usize) -> Option<Piece> {
        Kind::ALL.get(kind).map(|&kind| Man { colour: Colour::of(seat), kind }.shown())
    }

    fn range(seat: Seat, kind: usize) -> Cells {
        RANGES[Colour::of(seat) as usize][kind]
    }

    fn steps(seat: Seat, kind: usize, from: Cell, obstacles: Cells, captures: bool) -> Cells {
        let (colour, reach, obstacles) = (Colour::of(seat), Reach::of(from), Bitboard(obstacles));
        let points = match Kind::ALL[kind] {
            Kind::General => reach.orthogonal,
            Kind::Advisor => reach.diagonal,
            Kind::Elephant => unblocked(&reach.elephant, obstacles),
            Kind::Horse => unblocked(&reach.horse, obstacles),
            Kind::Cannon if captures => reach.slides(obstacles) | (reach.rank_and_file & obstacles),
            Kind::Chariot | Kind::Cannon => reach.slides(obstacles),
            Kind::Soldier => reach.soldier(colour, !colour.half().contains(from)),
        };
        points.0
    }

    fn touched(&self, step: &Move) -> Cells {
        Points::of(step.from).with(step.to).0
    }

    fn improvement(&self, step: &Move) -> i32 {
        let (board, turn) = (&self.position.board, self.position.turn);
        let Some((kind, target)) = board.kind_at(step.from).zip(board.general(!turn)) else { return 0 };
        WEIGHTS.sum(|sum| {
            evaluation::place(kind, step.to, turn, target, 1, sum);
            evaluation::place(kind, step.from, turn, target, -1, sum);
        })
    }

    fn checks(&self, step: &Move) -> bool {
        self.may_check(step) && self.position.board.after(*step).is_in_check(!self.position.turn)
    }

    fn army(&self, seat: Seat) -> Army {
        let board = &self.position.board;
        Kind::ALL.map(|kind| (board.side(Colour::of(seat)) & board.all(kind)).0)
    }

    fn set_army(&mut self, seat: Seat, army: &Army) {
        let (colour, old) = (Colour::of(seat), self.army(seat));
        let board = &mut self.position.board;
        for cell in old.iter().zip(army).flat_map(|(old, new)| Bitboard::<POINTS>(old & !new)) {
            board.lift(cell);
        }
        for (kind, (old, new)) in Kind::ALL.into_iter().zip(old.iter().zip(army)) {
            Bitboard::<POINTS>(new & !old).iter().for_each(|cell| board.put(cell, Man { colour, kind }));
        }
    }

    fn sight(&self, seat: Seat) -> Sight {
        let Vision { clear, shapes } = Vision::of(&self.position.board, Colour::of(seat));
        Sight { clear: clear.0, shapes: shapes.0 }
    }
}
