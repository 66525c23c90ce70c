//! How an action turned out, against how it could have. Both are measured by the same short search, so luck is zero on
//! average however badly that search judges.

use qipan_games::{BySeat, Model, Move, Seat, State};

use crate::alpha_beta::AlphaBeta;
use crate::budget::{Budget, Limits};
use crate::max_n::MaxN;
use crate::score::{ANY, Teams, expected};

/// A short search that needs more is replaced by the evaluation.
const MAX_POSITIONS: u64 = 4000;

/// The outcome of a move of `seat` that led to `after`.
pub(crate) fn actual_outcome(model: &mut dyn Model, played: Move, seat: Seat, after: &State) -> Option<usize> {
    model.outcome_of(played, &after.true_report()?).or_else(|| {
        let key = after.model(seat).key();
        let possible = model.outcomes(played).into_iter().enumerate().filter(|(_, chance)| *chance > 0.0);
        possible.map(|(outcome, _)| outcome).find(|outcome| {
            model.make(played, *outcome);
            let is_it = model.key() == key;
            model.unmake();
            is_it
        })
    })
}

/// Of values with their weights.
fn mean(values: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (sum, total) = values.fold((0.0, 0.0), |(sum, total), (weight, value)| (sum + weight * value, total + weight));
    sum / f32::max(total, f32::MIN_POSITIVE)
}

pub(crate) struct Appraiser<'a> {
    pub(crate) teams: &'a Teams,
    pub(crate) seat: Seat,
    pub(crate) action: &'a str,
}

impl Appraiser<'_> {
    /// Each seat's expected result after a move.
    fn scores(&self, model: &mut dyn Model, played: Move, outcome: usize, depth: i32) -> BySeat<f32> {
        let limits = Limits::positions(MAX_POSITIONS);
        let budget = &mut Budget::new(&limits, 1.0);
        model.make(played, outcome);
        let scores = if self.teams.are_two() {
            let value = AlphaBeta::new(budget, self.teams).value(model, self.seat, 0, depth, ANY);
            self.shared(expected(value.unwrap_or_else(|_| model.evaluate(self.seat)) as f32), |score| 1.0 - score)
        } else {
            let values = MaxN { budget, teams: self.teams, first: self.seat }.values(model, depth).unwrap_or_default();
            BySeat::from_fn(|seat| expected(values[seat]))
        };
        model.unmake();
        scores
    }

    fn shared(&self, own: f32, opposite: impl Fn(f32) -> f32) -> BySeat<f32> {
        BySeat::from_fn(|seat| if self.teams.are_allied(seat, self.seat) { own } else { opposite(own) })
    }

    /// `None` unless the action was up to chance.
    pub(crate) fn of_chance(&self, before: &State, after: &State) -> Option<BySeat<f32>> {
        let model = &mut *before.model(self.seat);
        let played = model.find(self.action).filter(|played| played.is_chance)?;
        let actual = actual_outcome(model, played, self.seat, after)?;
        let chances = model.outcomes(played).into_iter().enumerate();
        let possible = Vec::from_iter(
            chances
                .filter(|(outcome, chance)| *chance > 0.0 || *outcome == actual)
                .map(|(outcome, chance)| (outcome, chance, self.scores(model, played, outcome, 1))),
        );
        let (_, _, actual) = possible.iter().find(|(outcome, ..)| *outcome == actual)?;
        let expected = |seat| mean(possible.iter().map(|(_, chance, scores)| (*chance, scores[seat])));
        Some(BySeat::from_fn(|seat| actual[seat] - expected(seat)))
    }

    /// What the action gained in the truth, beyond what it gained in the states believed.
    pub(crate) fn in_fog(&self, truth: &State, worlds: &[(f32, State)]) -> Option<BySeat<f32>> {
        let gain = |world: &State| {
            let model = &mut *world.model(self.seat);
            let played = model.find(self.action)?;
            Some(self.scores(model, played, 0, 0)[self.seat] - expected(model.evaluate(self.seat) as f32))
        };
        let believed = mean(worlds.iter().filter_map(|(weight, world)| Some((*weight, gain(world)?))));
        Some(self.shared(gain(truth)? - believed, |luck| -luck))
    }
}
