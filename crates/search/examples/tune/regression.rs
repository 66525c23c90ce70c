//! Logistic regression by reweighted least squares, with one step for each round of games.

use qipan_games::Weights;
use qipan_search::{SCALE, expected};

use crate::self_play::Sample;

/// What each round leaves of the rounds before it, whose targets came from worse weights.
const MEMORY: f32 = 0.88;
/// A weight's guess counts as much as this many even positions that have its feature.
const GUESS_WORTH: f32 = 500.0;
/// In a smooth term, so does the rule that two neighbours move alike.
const SMOOTH_WORTH: f32 = 2000.0;
/// A lopsided position still counts this much beside an even one, so that no step is huge.
const LEAST_WORTH: f32 = 0.15;
const SWEEPS: usize = 80;

/// The normal equations, in how far each weight is from its guess.
pub(crate) struct Regression {
    weights: &'static Weights,
    guesses: Vec<i32>,
    products: Vec<Vec<f32>>,
    targets: Vec<f32>,
    solution: Vec<f32>,
}

impl Regression {
    pub(crate) fn new(weights: &'static Weights) -> Self {
        let guesses = weights.guesses();
        guesses.iter().enumerate().for_each(|(feature, guess)| weights.set(feature, *guess));
        let zeros = vec![0.0; guesses.len()];
        Self { weights, products: vec![zeros.clone(); guesses.len()], targets: zeros.clone(), solution: zeros, guesses }
    }

    pub(crate) fn learn<'a>(&mut self, samples: impl Iterator<Item = &'a Sample>) {
        self.products.iter_mut().flatten().chain(&mut self.targets).for_each(|sum| *sum *= MEMORY);
        samples.for_each(|sample| self.add(sample));
        self.solve();
        for (feature, (guess, change)) in self.guesses.iter().zip(&self.solution).enumerate() {
            self.weights.set(feature, guess + change.round() as i32);
        }
    }

    fn add(&mut self, Sample { features, value, target }: &Sample) {
        let mut sorted = features.clone();
        sorted.sort_unstable();
        let merged = sorted.chunk_by(|one, other| one.0 == other.0).filter_map(|same| {
            let parts: i32 = same.iter().map(|(_, parts)| parts).sum();
            (parts != 0).then_some((same[0].0, parts as f32 / Weights::PARTS as f32))
        });
        let (counts, predicted) = (Vec::from_iter(merged), expected(*value as f32));
        let worth = (4.0 * predicted * (1.0 - predicted)).max(LEAST_WORTH);
        let change = |feature| (self.weights.get(feature) - self.guesses[feature]) as f32;
        let now: f32 = counts.iter().map(|(feature, count)| change(*feature) * count).sum();
        let wanted = now + 4.0 * SCALE * (target - predicted) / worth;
        for (feature, count) in &counts {
            self.targets[*feature] += worth * count * wanted;
            let row = &mut self.products[*feature];
            counts.iter().for_each(|(other, times)| row[*other] += worth * count * times);
        }
    }

    /// By coordinate descent, from the last solution.
    fn solve(&mut self) {
        let (mut left, smooth) = (self.targets.clone(), self.weights.smooth());
        let take = |left: &mut [f32], feature: usize, step: f32| {
            left.iter_mut().zip(&self.products[feature]).for_each(|(left, product)| *left -= step * product);
        };
        self.solution.iter().enumerate().for_each(|(feature, weight)| take(&mut left, feature, *weight));
        for feature in (0..SWEEPS).flat_map(|_| 0..self.guesses.len()) {
            let before = feature.checked_sub(1).filter(|before| smooth[*before]);
            let neighbours = before.into_iter().chain(smooth[feature].then_some(feature + 1));
            let priors = neighbours.map(|other| (SMOOTH_WORTH, self.solution[other])).chain([(GUESS_WORTH, 0.0)]);
            let (pull, worth) = priors
                .fold((left[feature], self.products[feature][feature]), |sums, (worth, wanted)| {
                    (sums.0 + worth * (wanted - self.solution[feature]), sums.1 + worth)
                });
            let step = pull / worth;
            self.solution[feature] += step;
            take(&mut left, feature, step);
        }
    }
}
