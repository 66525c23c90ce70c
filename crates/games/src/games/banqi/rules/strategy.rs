//! What a bot believes of the face-down pieces, and how it searches them.

use std::sync::LazyLock;

use super::{Action, Banqi, QUIET_PLY_LIMIT};
use crate::games::banqi::board::{GRID, Square};
use crate::games::banqi::evaluation;
use crate::games::banqi::man::Man;
use crate::games::banqi::position::Position;
use crate::strategy::{even_odds, faded, hash, weighed, weights};
use crate::{Chance, FastChance, Knowledge, MAX_OUTCOMES, Odds, Rules, Seat, Strategy, Tally, Viewer, Weights};

static WEIGHTS: LazyLock<Weights> = weights!(evaluation::TERMS, "weights.txt");
static OPEN_WEIGHTS: LazyLock<Weights> = weights!(evaluation::TERMS, "open-weights.txt");

impl Banqi {
    /// By [`Man::index`].
    fn face_down(&self) -> [u8; MAX_OUTCOMES] {
        let (squares, mut counts) = (&self.position.squares, [0; MAX_OUTCOMES]);
        squares.face_down_cells().filter_map(|cell| squares[cell].man()).for_each(|man| counts[man.index()] += 1);
        counts
    }
}

impl Strategy for Banqi {
    fn imagine(&self, known: &Knowledge, chance: &mut dyn Chance) -> Option<Self> {
        let progress: &[_] = if self.flip_resets { &["captured", "revealed"] } else { &["captured"] };
        let position = Position::seen(known, Man::distinct().next()?, known.plies_since(progress))?;
        let own_capture = known.history.last().filter(|ply| ply.seat == known.seat && ply.fact("captured").is_some());
        let chaining = own_capture.and_then(|ply| ply.path.last().copied());
        let mut game = Self { position, chaining, ..self.clone() };
        for piece in known.beside() {
            game.captured[Man::from_code(piece.code)?.index()] += 1;
        }
        if let Some(wager) = &mut game.wager {
            let multiplier = known.history.iter().rev().find_map(|ply| ply.fact("multiplier"));
            wager.resume(multiplier, &game.position.squares).ok()?;
        }
        Some(game.redraw_unseen(Viewer::Spectator, chance))
    }

    fn odds(&self, _: Seat) -> Vec<Odds> {
        let pool = Vec::from_iter(Man::distinct().map(Man::piece).zip(self.face_down()));
        even_odds(self.position.squares.face_down_cells(), &pool)
    }

    fn evaluate(&self, seat: Seat) -> i32 {
        faded(weighed(self, seat), if self.auto_end { self.position.quiet_plies } else { 0 }, QUIET_PLY_LIMIT)
    }

    fn weights(&self) -> Option<&'static Weights> {
        Some(if self.is_open { &OPEN_WEIGHTS } else { &WEIGHTS })
    }

    fn features(&self, seat: Seat, tally: &mut impl Tally) {
        if let Some(colour) = self.position.colour_of(seat) {
            evaluation::features(&self.position.squares, colour, self.position.turn == seat, tally);
        }
    }

    fn captures(&self, seat: Seat, _: &mut dyn Chance, actions: &mut Vec<Action>) {
        actions.extend(self.moves(seat).map(|(from, to)| Action::Move(from, to)));
    }

    fn gain(&self, action: &Action) -> i32 {
        let Action::Move(_, to) = action else { return 0 };
        self.position.squares[*to].face_up().map_or(0, |man| evaluation::VALUES[man.kind as usize])
    }

    fn key(&self) -> u64 {
        let shown: [u8; GRID.size()] =
            std::array::from_fn(|index| match self.position.squares[crate::Cell::at(index)] {
                Square::Empty => 0,
                Square::FaceDown(_) => 1,
                Square::FaceUp(man) => 2 + man.index() as u8,
            });
        hash((shown, self.captured, self.position.turn, self.chaining))
    }

    fn is_chance(&self, action: &Action) -> bool {
        matches!(*action, Action::Flip(to) | Action::Move(_, to) if matches!(self.position.squares[to], Square::FaceDown(_)))
    }

    fn outcomes(&self, _: &Action) -> [u8; MAX_OUTCOMES] {
        self.face_down()
    }

    fn play_outcome(&mut self, seat: Seat, action: &Action, outcome: usize) {
        let squares = &mut self.position.squares;
        let holder =
            squares.face_down_cells().find(|cell| squares[*cell].man().is_some_and(|man| man.index() == outcome));
        if let (Action::Flip(to) | Action::Move(_, to), Some(holder)) = (*action, holder) {
            (squares[to], squares[holder]) = (squares[holder], squares[to]);
        }
        self.play(seat, action, &mut FastChance::new(0));
    }

    fn passed(&self) -> Option<Self> {
        self.can_wait().then(|| {
            let mut next = self.clone();
            next.position.turn = self.position.turn.opponent();
            next
        })
    }

    fn can_wait(&self) -> bool {
        self.flips().next().is_some()
    }
}
