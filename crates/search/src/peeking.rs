//! Whether an action fits the hidden truth better than it fits the states that its seat could not tell from the truth.
//!
//! An honest player chooses by how each action does on average over those states, and a peeker at some turns by how it
//! does in the truth. An action's evidence is how much likelier the truth becomes once a peeker has chosen it. For an
//! honest player that ratio is at most 1 on average. Where each action shows something new, as a flip does, so is the
//! product of the ratios, and by Ville's inequality it seldom gets large. In fog one secret may count at many turns.

use std::iter::Sum;
use std::ops::AddAssign;

use qipan_games::{Chance, Model, Move, Seat, State};

use crate::alpha_beta::AlphaBeta;
use crate::outcomes;
use crate::score::ANY;

/// The share of its turns at which a peeker is taken to look.
const PEEKING: f32 = 0.25;
/// It then gives up its honest choice for an action that does about this much better.
const TEMPTING: f32 = 100.0;
/// An action that does better on average by this much is taken to be chosen e times as often.
const HONEST_TEMPERATURE: f32 = 50.0;
/// The same for one that a peeker has seen to do better.
const PEEKER_TEMPERATURE: f32 = 20.0;
/// No action is taken to do better or worse than this.
const MAX_VALUE: i32 = 3000;
/// The share of an honest player's choices that a short search cannot explain.
const UNEXPLAINED: f32 = 0.15;
/// The share of the belief that goes to the truth, since a player may infer more than the belief does. So no one action
/// makes the truth more than ten times as likely.
const DOUBT: f32 = 0.1;
/// How many times the other actions' outcomes are drawn.
const DRAWS: usize = 32;

/// How many times as likely some actions are from a peeker as from an honest player, as a power of ten.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Evidence(pub f32);

impl Evidence {
    const OUTSTANDING: f32 = 3.0;
    const MOST_IN_ONE_GAME: f32 = 1.0;

    /// What one game's actions count for in all. One secret may count at many turns, so no game is enough by itself.
    #[must_use]
    pub fn in_one_game(self) -> Self {
        Self(self.0.min(Self::MOST_IN_ONE_GAME))
    }

    pub fn stands_out(self) -> bool {
        self.0 >= Self::OUTSTANDING
    }

    /// `honest` is the chance that an honest player chooses the action. The others are a peeker's chances at a turn at which it
    /// looks: in the truth, and on average.
    fn of(honest: f32, in_truth: f32, on_average: f32) -> Self {
        // Players take more risks than the short search would, so no action is taken to mark a peeker by itself.
        let chance = |looking: f32| (1.0 - PEEKING) * honest.max(on_average) + PEEKING * looking;
        Self((chance(in_truth) / chance(DOUBT * in_truth + (1.0 - DOUBT) * on_average)).log10())
    }
}

impl AddAssign for Evidence {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sum for Evidence {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|each| each.0).sum())
    }
}

/// The chance of choosing each of the actions with these values.
fn softmax(values: &[f32], temperature: f32) -> Vec<f32> {
    let best = values.iter().copied().fold(f32::MIN, f32::max);
    let weights = Vec::from_iter(values.iter().map(|value| ((value - best) / temperature).exp()));
    let total: f32 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

/// The same for an honest player, by their mean values.
fn honest(means: &[f32]) -> Vec<f32> {
    let chances = softmax(means, HONEST_TEMPERATURE).into_iter();
    chances.map(|chance| (1.0 - UNEXPLAINED) * chance + UNEXPLAINED / means.len() as f32).collect()
}

/// The chance that a peeker who has seen these values chooses the first action.
fn looking(honest: &[f32], values: &[f32]) -> f32 {
    let best = values.iter().copied().fold(f32::MIN, f32::max);
    let kept = |(chance, value): (&f32, &f32)| chance / (1.0 + ((best - value - TEMPTING) / PEEKER_TEMPERATURE).exp());
    let kept = Vec::from_iter(honest.iter().zip(values).map(kept));
    kept[0] + (1.0 - kept.iter().sum::<f32>()).max(0.0) * softmax(values, PEEKER_TEMPERATURE)[0]
}

/// The chance of each outcome of one action, and its value then.
type Outcomes = Vec<(f32, f32)>;

fn mean(outcomes: &Outcomes) -> f32 {
    outcomes.iter().map(|(chance, value)| chance * value).sum()
}

fn drawn(outcomes: &Outcomes, chance: &mut dyn Chance) -> f32 {
    let mut due = chance.uniform();
    let is_drawn = |(chance, _): &&(f32, f32)| {
        due -= chance;
        due < 0.0
    };
    outcomes.iter().find(is_drawn).map_or_else(|| mean(outcomes), |(_, value)| *value)
}

pub(crate) struct Inspector<'a, 'b> {
    pub(crate) tree: AlphaBeta<'a, 'b>,
    pub(crate) seat: Seat,
    pub(crate) action: &'a str,
}

impl Inspector<'_, '_> {
    /// Once the captures are over. `None` when the budget is.
    fn value(&mut self, model: &mut dyn Model, played: Move, outcome: usize) -> Option<f32> {
        model.make(played, outcome);
        let value = self.tree.value(model, self.seat, 1, 0, ANY);
        model.unmake();
        Some(value.ok()?.clamp(-MAX_VALUE, MAX_VALUE) as f32)
    }

    fn outcomes(&mut self, model: &mut dyn Model, played: Move) -> Option<Outcomes> {
        let possible = outcomes::possible(model, played).into_iter();
        possible.map(|(outcome, chance)| Some((chance, self.value(model, played, outcome)?))).collect()
    }

    /// `None` unless the action was up to chance.
    pub(crate) fn of_chance(&mut self, before: &State, after: &State, chance: &mut dyn Chance) -> Option<Evidence> {
        let (model, mut others) = (&mut *before.model(self.seat), Vec::new());
        model.list(false, &mut others);
        others.retain(|other| model.text(*other) != self.action);
        let played = model.find(self.action)?;
        let actual = outcomes::actual(model, played, self.seat, after)?;
        let (actual, all) = (self.value(model, played, actual)?, [played].into_iter().chain(others));
        let all = all.map(|each| self.outcomes(model, each)).collect::<Option<Vec<_>>>()?;
        let mut draws = Vec::from_iter((0..DRAWS).map(|_| Vec::from_iter(all.iter().map(|each| drawn(each, chance)))));
        let honest = honest(&Vec::from_iter(all.iter().map(mean)));
        let mut chosen = |value: f32| {
            draws.iter_mut().for_each(|values| values[0] = value);
            draws.iter().map(|values| looking(&honest, values)).sum::<f32>() / DRAWS as f32
        };
        let on_average = all[0].iter().map(|(chance, value)| chance * chosen(*value)).sum();
        Some(Evidence::of(honest[0], chosen(actual), on_average))
    }

    /// The weights of `worlds` add up to 1.
    pub(crate) fn in_fog(&mut self, truth: &State, worlds: &[(f32, State)]) -> Option<Evidence> {
        let mut actions = truth.listed(self.seat);
        actions.sort_by_key(|action| action != self.action);
        let mut values = |world: &State| {
            let model = &mut *world.model(self.seat);
            let value = |action: &String| match model.find(action) {
                Some(played) => self.value(model, played, 0),
                None => Some(-MAX_VALUE as f32),
            };
            actions.iter().map(value).collect::<Option<Vec<_>>>()
        };
        let in_truth = values(truth)?;
        let believed =
            worlds.iter().map(|(weight, world)| Some((weight, values(world)?))).collect::<Option<Vec<_>>>()?;
        let mean = |of: &dyn Fn(&[f32]) -> f32| believed.iter().map(|(weight, values)| *weight * of(values)).sum();
        let honest = honest(&Vec::from_iter((0..actions.len()).map(|action| mean(&|values| values[action]))));
        Some(Evidence::of(honest[0], looking(&honest, &in_truth), mean(&|values| looking(&honest, values))))
    }
}
