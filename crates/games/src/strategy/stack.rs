//! The model that any game has: a copy of its state for each move of the line.

use super::{MAX_OUTCOMES, Model, Move, Strategy, hash};
use crate::{BySeat, FastChance, Seat, Weights};

/// This many moves of a line are judged by the rules on repetition.
const PLIES_WITH_HISTORY: usize = 2;

pub(crate) struct Stack<R: Strategy> {
    top: Frame<R>,
    below: Vec<Frame<R>>,
    /// The actions that each frame has listed, from the lowest frame up.
    actions: Vec<R::Action>,
    chance: FastChance,
}

struct Frame<R> {
    rules: R,
    mover: Option<Seat>,
    places: BySeat<u8>,
    /// Where its actions begin.
    first: usize,
    /// The action that led to it.
    last: Option<u32>,
}

impl<R: Strategy> Frame<R> {
    fn new(rules: R, first: usize, last: Option<u32>) -> Self {
        let (mover, places) = match rules.outcome() {
            None => (rules.to_act().first(), BySeat::default()),
            Some(outcome) => (None, BySeat::from_fn(|seat| outcome.ranks.get(seat.index()).copied().unwrap_or(0))),
        };
        Self { rules, mover, places, first, last }
    }
}

impl<R: Strategy> Stack<R> {
    /// Where several seats may act, `seat` goes first.
    pub(crate) fn boxed(rules: R, seat: Seat) -> Box<dyn Model> {
        let mut top = Frame::new(rules, 0, None);
        top.mover = top.mover.map(|first| if top.rules.to_act().contains(seat) { seat } else { first });
        Box::new(Self { top, below: Vec::new(), actions: Vec::new(), chance: FastChance::new(0) })
    }

    fn push(&mut self, rules: R, last: Option<u32>) {
        self.below.push(std::mem::replace(&mut self.top, Frame::new(rules, self.actions.len(), last)));
    }

    fn described(&self, index: usize, gain: i32) -> Move {
        let action = &self.actions[index];
        Move { handle: index as u32, id: hash(action) as u16, gain, is_chance: self.top.rules.is_chance(action) }
    }

    fn action(&self, played: Move) -> &R::Action {
        &self.actions[played.handle as usize]
    }
}

impl<R: Strategy> Model for Stack<R> {
    fn mover(&self) -> Option<Seat> {
        self.top.mover
    }

    fn place(&self, seat: Seat) -> u8 {
        self.top.places[seat]
    }

    fn evaluate(&self, seat: Seat) -> i32 {
        self.top.rules.evaluate(seat)
    }

    fn features(&self, seat: Seat, features: &mut Vec<(usize, i32)>) -> Option<&'static Weights> {
        self.top.rules.features(seat, features);
        self.top.rules.weights()
    }

    fn key(&self) -> u64 {
        self.top.rules.key()
    }

    fn is_in_check(&self) -> bool {
        self.top.rules.is_in_check()
    }

    fn list(&mut self, only_gains: bool, moves: &mut Vec<Move>) {
        let Some(seat) = self.top.mover else { return };
        self.actions.truncate(self.top.first);
        if only_gains {
            self.top.rules.captures(seat, &mut self.chance, &mut self.actions);
        } else {
            self.top.rules.candidates(seat, &mut self.chance, &mut self.actions);
        }
        for index in self.top.first..self.actions.len() {
            let gain = self.top.rules.gain(&self.actions[index]);
            if gain > 0 || !only_gains {
                moves.push(self.described(index, gain));
            }
        }
    }

    fn find(&mut self, text: &str) -> Option<Move> {
        let rules = &self.top.rules;
        let action = rules.parse(&text.to_ascii_lowercase()).ok()?;
        rules.check(self.top.mover?, &action).ok()?;
        let gain = rules.gain(&action);
        self.actions.push(action);
        Some(self.described(self.actions.len() - 1, gain))
    }

    fn text(&self, played: Move) -> String {
        self.top.rules.text(self.action(played))
    }

    fn outcomes(&self, played: Move) -> [f32; MAX_OUTCOMES] {
        let ways = self.top.rules.outcomes(self.action(played)).map(f32::from);
        let all: f32 = ways.iter().sum();
        ways.map(|ways| ways / all)
    }

    fn make(&mut self, played: Move, outcome: usize) {
        let (mut rules, seat) = (self.top.rules.clone(), self.top.mover.unwrap_or(Seat::FIRST));
        let action = &self.actions[played.handle as usize];
        if self.below.len() == PLIES_WITH_HISTORY {
            rules.forget_history();
        }
        if played.is_chance {
            rules.play_outcome(seat, action, outcome);
        } else {
            rules.play(seat, action, &mut self.chance);
        }
        self.push(rules, Some(played.handle));
    }

    fn unmake(&mut self) {
        if let Some(frame) = self.below.pop() {
            self.actions.truncate(self.top.first);
            self.top = frame;
        }
    }

    fn may_check(&self, played: Move) -> bool {
        self.top.rules.may_check(self.action(played))
    }

    fn may_pass(&self) -> bool {
        self.top.rules.passed().is_some()
    }

    fn pass(&mut self) -> bool {
        self.top.rules.passed().map(|rules| self.push(rules, None)).is_some()
    }

    fn can_wait(&self) -> bool {
        self.top.rules.can_wait()
    }

    fn overlook(&mut self) -> bool {
        let pictured = self.top.last.and_then(|last| self.top.rules.overlooking(&self.actions[last as usize]));
        pictured.map(|rules| self.push(rules, None)).is_some()
    }

    fn sight_key(&self, seat: Seat) -> u64 {
        self.top.rules.sight_key(seat)
    }
}
