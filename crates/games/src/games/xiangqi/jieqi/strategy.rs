//! What a bot believes of the face-down pieces, and makes of them.

use std::sync::LazyLock;

use super::{Jieqi, QUIET_PLIES_TO_DRAW, deal};
use crate::games::xiangqi::history::History;
use crate::games::xiangqi::legality::Check;
use crate::games::xiangqi::piece::{Colour, Kind, Man};
use crate::games::xiangqi::points::Move;
use crate::games::xiangqi::position::Position;
use crate::games::xiangqi::{evaluation, guess, strategy};
use crate::strategy::{Stack, even_odds, faded, weighed, weights};
use crate::{Chance, Knowledge, MAX_OUTCOMES, Model, Odds, Rules, Seat, Strategy, Tally, Viewpoint, Weights};

static WEIGHTS: LazyLock<Weights> = weights!(evaluation::TERMS, "weights.txt");

impl Jieqi {
    /// With the pieces that the seat took face-down counted as seen.
    fn known_to(&self, seat: Seat) -> Self {
        let mut game = self.clone();
        for captive in game.position.captives.iter_mut().flatten() {
            captive.was_face_down = !captive.is_known_to(Viewpoint::Seat(seat));
        }
        game
    }
}

impl Strategy for Jieqi {
    /// The moves that can be undone are, and are played again, for the rules on repetition to count them.
    fn imagine(&self, known: &Knowledge, chance: &mut dyn Chance) -> Option<Self> {
        let mut position = guess::face_down(known)?;
        deal(&mut position, Viewpoint::Seat(known.seat), chance);
        let reversible = known.history.iter().rev().take(known.plies_since(&["captured", "revealed"]) as usize);
        let steps: Vec<_> = reversible.map(|ply| Move::parse(ply.action.as_ref()?).ok()).collect::<Option<_>>()?;
        let (quiet_plies, round) = (position.quiet_plies, position.round);
        for step in &steps {
            position.board.shift(step.reversed());
            position.turn = !position.turn;
        }
        let mut game = Self { position, ..self.clone() };
        steps.iter().rev().for_each(|step| game.play(game.position.turn.seat(), step, chance));
        (game.position.quiet_plies, game.position.round) = (quiet_plies, round);
        Some(game)
    }

    fn odds(&self, seat: Seat) -> Vec<Odds> {
        let position = self.known_to(seat).position;
        let of_colour = |colour| {
            let counts = strategy::unseen(&position, colour);
            let pool = Kind::ALL.map(|kind| (Man { colour, kind }.shown(), counts[kind as usize]));
            even_odds((position.board.side(colour) & position.board.face_down()).iter(), &pool)
        };
        Colour::BOTH.map(of_colour).concat()
    }

    fn model(&self, seat: Seat) -> Box<dyn Model> {
        Stack::boxed(self.known_to(seat), seat)
    }

    fn evaluate(&self, seat: Seat) -> i32 {
        let quiet_plies = self.history.as_ref().map_or(0, |_| self.position.quiet_plies);
        faded(weighed(self, seat), quiet_plies, QUIET_PLIES_TO_DRAW)
    }

    fn weights(&self) -> Option<&'static Weights> {
        Some(&WEIGHTS)
    }

    fn features(&self, seat: Seat, tally: &mut impl Tally) {
        evaluation::features(&self.position, Colour::of(seat), tally);
    }

    fn captures(&self, _: Seat, _: &mut dyn Chance, actions: &mut Vec<Move>) {
        strategy::captures(&self.position, Check::Enforced, actions);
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

    fn is_chance(&self, step: &Move) -> bool {
        self.position.board.face_down().contains(step.from)
    }

    fn outcomes(&self, _: &Move) -> [u8; MAX_OUTCOMES] {
        let counts = strategy::unseen(&self.position, self.position.turn);
        std::array::from_fn(|kind| counts.get(kind).copied().unwrap_or(0))
    }

    fn play_outcome(&mut self, seat: Seat, step: &Move, outcome: usize) {
        let Position { board, faces, captives, turn, .. } = &mut self.position;
        let wanted = Man { colour: *turn, kind: Kind::ALL[outcome] };
        let holder =
            (board.side(*turn) & board.face_down()).iter().find(|cell| faces[cell.index()] == Some(wanted.kind));
        let captive = captives.iter_mut().flatten().find(|each| each.was_face_down && each.man == wanted);
        match (holder, captive, &mut faces[step.from.index()]) {
            (Some(holder), ..) => faces.swap(holder.index(), step.from.index()),
            (None, Some(captive), Some(face)) => std::mem::swap(&mut captive.man.kind, face),
            (None, ..) => {}
        }
        self.play(seat, step, &mut crate::FastChance::new(0));
    }

    fn is_in_check(&self) -> bool {
        self.position.board.is_in_check(self.position.turn)
    }

    fn forget_history(&mut self) {
        self.history = self.history.as_ref().map(|_| History::default());
    }

    fn passed(&self) -> Option<Self> {
        let history = self.history.as_ref().map(|_| History::default());
        Some(Self { position: self.position.passed(), runs: self.runs, history })
    }
}
