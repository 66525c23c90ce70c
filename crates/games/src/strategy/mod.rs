//! What a game tells the bots and the review: what a seat can believe, and what is worth a look.

mod belief;
pub(crate) mod fog;
mod knowledge;
mod model;
mod playouts;
mod stack;
mod weights;

use std::hash::{BuildHasher, Hash};

pub(crate) use belief::even_odds;
pub use belief::{Belief, Odds, Tracker};
pub use knowledge::{Knowledge, Witnessed};
pub use model::{MAX_OUTCOMES, Model, Move};
pub use playouts::{MARGIN_SHARE, Playouts, Prior};
pub(crate) use stack::Stack;
pub use weights::{Tally, Weights};
pub(crate) use weights::{Term, terms, weights};

use crate::{Chance, LoggedChance, Rules, Seat};

/// The [`Strategy::gain`] of an action that wins the game.
pub(crate) const WINNING_GAIN: i32 = 5000;

/// With the provided methods, a game without secrets or chance is searched by its endings alone.
///
/// Where pieces lie face-down, no method but `play_outcome` may look at which lies where.
pub trait Strategy: Rules {
    /// Called on the game's start: a state that fits all that a seat knows. The provided way replays the history,
    /// which serves any game that has no deal and whose dice are reported as `die`.
    fn imagine(&self, known: &Knowledge, chance: &mut dyn Chance) -> Option<Self> {
        known.replay(self.clone(), chance)
    }

    /// Called on the game's start, for a game whose actions are not all seen.
    fn tracker(&self, _seat: Seat) -> Option<Box<dyn Tracker>> {
        None
    }

    /// What each piece that `seat` cannot identify may be, in a game without a tracker.
    fn odds(&self, _seat: Seat) -> Vec<Odds> {
        Vec::new()
    }

    /// The game as `seat` searches it. The provided one goes by the methods below.
    fn model(&self, seat: Seat) -> Box<dyn Model> {
        Stack::boxed(self.clone(), seat)
    }

    /// For a game that is better judged by playing it out than by `evaluate`.
    fn playouts(&self, _chance: &mut dyn Chance) -> Option<Box<dyn Playouts>> {
        None
    }

    /// How far `seat` is ahead in a game that is not over, with about 100 for a pawn.
    fn evaluate(&self, seat: Seat) -> i32 {
        weighed(self, seat)
    }

    /// For a game that is evaluated by its `features`.
    fn weights(&self) -> Option<&'static Weights> {
        None
    }

    fn features(&self, _seat: Seat, _tally: &mut impl Tally) {}

    /// Appends the legal actions that are worth a look, at least one, and the likeliest first.
    fn candidates(&self, seat: Seat, _chance: &mut dyn Chance, actions: &mut Vec<Self::Action>) {
        self.actions(seat, actions);
    }

    /// Appends at least those of the candidates that gain.
    fn captures(&self, seat: Seat, chance: &mut dyn Chance, actions: &mut Vec<Self::Action>) {
        self.candidates(seat, chance, actions);
    }

    /// About what a capture wins, or less than 0 if it loses more. A search plays those that gain before it evaluates.
    fn gain(&self, _action: &Self::Action) -> i32 {
        0
    }

    /// The same for the same position. The provided one is slow.
    fn key(&self) -> u64 {
        hash(self.identity())
    }

    fn is_chance(&self, _action: &Self::Action) -> bool {
        false
    }

    /// How many ways lead to each outcome of an action that is up to chance. The provided ones are a die's.
    fn outcomes(&self, _action: &Self::Action) -> [u8; MAX_OUTCOMES] {
        std::array::from_fn(|face| u8::from(face < 6))
    }

    fn play_outcome(&mut self, seat: Seat, action: &Self::Action, outcome: usize) {
        self.play(seat, action, &mut LoggedChance::new(&[outcome as u32]));
    }

    /// Whether the seat to act must answer a threat to end the game.
    fn is_in_check(&self) -> bool {
        false
    }

    /// `false` spares a search from playing a quiet action only to see whether it checks. It may miss rare checks.
    fn may_check(&self, _action: &Self::Action) -> bool {
        true
    }

    /// Drops the earlier positions, where they are slow to keep. Deep in a line, a search sees repetitions itself.
    fn forget_history(&mut self) {}

    /// The state if the seat to act did nothing, where having to act is seldom a drawback.
    fn passed(&self) -> Option<Self> {
        None
    }

    /// Whether it can as good as pass, by turning up some piece that is out of the way.
    fn can_wait(&self) -> bool {
        false
    }

    /// In fog, after `action`: the state without the piece that has moved, if the seat to act cannot see that piece.
    fn overlooking(&self, _action: &Self::Action) -> Option<Self> {
        None
    }

    /// In fog: the same for the states in which `seat` sees the same.
    fn sight_key(&self, _seat: Seat) -> u64 {
        0
    }
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(value)
}

pub(crate) fn weighed<R: Strategy>(rules: &R, seat: Seat) -> i32 {
    rules.weights().map_or(0, |weights| weights.sum(|sum| rules.features(seat, sum)))
}

/// A lead counts for less as a draw for want of progress comes near, so that the side ahead makes some.
pub(crate) fn faded(lead: i32, quiet_plies: u32, limit: u32) -> i32 {
    lead * (3 * limit - 2 * quiet_plies.min(limit)) as i32 / (3 * limit) as i32
}
