//! How an action turned out, against how it could have. Both are measured by the same short search, so luck is zero on
//! average however badly that search judges, as long as the odds are right.

use qipan_games::{BySeat, Cell, Chance, Model, Move, Seat, State, Viewer};

use crate::alpha_beta::AlphaBeta;
use crate::budget::{Budget, Limits};
use crate::max_n::MaxN;
use crate::outcomes;
use crate::score::{ANY, Teams, expected};

/// A short search that needs more is replaced by the evaluation.
const MAX_POSITIONS: u64 = 4000;
/// A capture of a face-down piece is compared with this many deals.
const DEALS: usize = 32;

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
    /// Each seat's expected result.
    fn scores(&self, model: &mut dyn Model, depth: i32) -> BySeat<f32> {
        let limits = Limits::positions(MAX_POSITIONS);
        let budget = &mut Budget::new(&limits, 1.0);
        if !self.teams.are_two() {
            let values = MaxN { budget, teams: self.teams, first: self.seat }.values(model, depth).unwrap_or_default();
            return BySeat::from_fn(|seat| expected(values[seat]));
        }
        let value = AlphaBeta::new(budget, self.teams).value(model, self.seat, 0, depth, ANY);
        self.shared(expected(value.unwrap_or_else(|_| model.evaluate(self.seat)) as f32), |score| 1.0 - score)
    }

    fn scores_after(&self, model: &mut dyn Model, played: Move, outcome: usize, depth: i32) -> BySeat<f32> {
        model.make(played, outcome);
        let scores = self.scores(model, depth);
        model.unmake();
        scores
    }

    fn shared(&self, own: f32, opposite: impl Fn(f32) -> f32) -> BySeat<f32> {
        BySeat::from_fn(|seat| if self.teams.are_allied(seat, self.seat) { own } else { opposite(own) })
    }

    /// `None` unless the action was up to chance, or took a face-down piece.
    pub(crate) fn of_chance(&self, before: &State, after: &State, chance: &mut dyn Chance) -> Option<BySeat<f32>> {
        let (model, report) = (&mut *before.model(self.seat), after.true_report()?);
        let played = model.find(self.action)?;
        let is_unknown = |cell: &Cell| before.odds(self.seat).iter().any(|odds| odds.cell == *cell);
        if played.gain != 0 && model.outcome_of(played, &report).is_none() && report.path.last().is_some_and(is_unknown)
        {
            return Some(self.of_deal(before, after, chance));
        }
        let actual = outcomes::actual(model, played, self.seat, after)?;
        let (actual, possible) = (self.scores_after(model, played, actual, 1), outcomes::possible(model, played));
        let scored = |(outcome, chance)| (chance, self.scores_after(model, played, outcome, 1));
        let possible = Vec::from_iter(possible.into_iter().map(scored));
        let expected = |seat| mean(possible.iter().map(|(chance, scores)| (*chance, scores[seat])));
        Some(BySeat::from_fn(|seat| actual[seat] - expected(seat)))
    }

    /// For an action that takes a face-down piece, whose kind a model leaves in doubt.
    fn of_deal(&self, before: &State, after: &State, chance: &mut dyn Chance) -> BySeat<f32> {
        let score = |state: &State| self.scores(&mut *state.model(self.seat), 1)[self.seat];
        let dealt = (0..DEALS).filter_map(|_| {
            let mut twin = before.redraw_unseen(Viewer::Seat(self.seat), chance);
            twin.play(self.seat, self.action, chance).ok().map(|_| (1.0, score(&twin)))
        });
        self.shared(score(after) - mean(dealt), |luck| -luck)
    }

    /// What the action gained in the truth, beyond what it gained in the states believed.
    pub(crate) fn in_fog(&self, truth: &State, worlds: &[(f32, State)]) -> Option<BySeat<f32>> {
        let gain = |world: &State| {
            let model = &mut *world.model(self.seat);
            let played = model.find(self.action)?;
            Some(self.scores_after(model, played, 0, 0)[self.seat] - expected(model.evaluate(self.seat) as f32))
        };
        let believed = mean(worlds.iter().filter_map(|(weight, world)| Some((*weight, gain(world)?))));
        Some(self.shared(gain(truth)? - believed, |luck| -luck))
    }
}
