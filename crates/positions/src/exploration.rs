//! What games played from one position, and how they ended.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;

use qipan_export::{Next, entries, replay_main_line};
use qipan_games::{BySeat, FastChance, Notation, Seat, SeatSet, Viewpoint};
use qipan_records::Fault;
use qipan_wire::{ApiError, pb};

use crate::{Facts, GameFilter, INDEXED_PLIES, Position, Postings};

/// The most actions that an answer lists, which is more than a go board has points.
const MAX_ACTIONS: usize = 500;
const DEFAULT_ACTIONS: usize = 30;
const SAMPLES: usize = 5;
const SAMPLES_OF_AN_ACTION: usize = 3;

#[derive(Clone, Default)]
struct Tally {
    games: u64,
    wins: BySeat<u64>,
    draws: u64,
    no_result: u64,
    with_ratings: u64,
    rating_sum: f64,
    /// From the best.
    samples: Vec<Sample>,
}

/// The greater is the better. Anyone may import a game and claim any rating for it, so those played here come first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Sample {
    has_result: bool,
    was_played_here: bool,
    mean_rating: f32,
    number: i64,
}

impl Tally {
    #[inline]
    fn add(&mut self, number: i64, facts: &Facts) {
        self.games += 1;
        // Without branches, since results are unpredictable.
        self.no_result += u64::from(facts.winners.is_none());
        self.draws += u64::from(facts.winners == Some(0));
        let winners = facts.winners.unwrap_or(0);
        self.wins = BySeat::from_fn(|seat| self.wins[seat] + u64::from(winners >> seat.index() & 1));
        // So an operator can take a false rating out by voiding its game.
        let has_result = facts.winners.is_some();
        let is_rated = has_result && facts.mean_rating.is_finite();
        if is_rated {
            self.with_ratings += 1;
            self.rating_sum += f64::from(facts.mean_rating);
        }
        let mean_rating = if is_rated { facts.mean_rating } else { f32::MIN };
        self.offer(Sample { has_result, was_played_here: !facts.is_imported, mean_rating, number });
    }

    #[inline]
    fn offer(&mut self, sample: Sample) {
        if self.samples.get(SAMPLES - 1).is_none_or(|worst| sample > *worst) {
            self.samples.insert(self.samples.partition_point(|better| *better > sample), sample);
            self.samples.truncate(SAMPLES);
        }
    }

    fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.wins = BySeat::from_fn(|seat| self.wins[seat] + other.wins[seat]);
        self.draws += other.draws;
        self.no_result += other.no_result;
        self.with_ratings += other.with_ratings;
        self.rating_sum += other.rating_sum;
        other.samples.iter().for_each(|sample| self.offer(*sample));
    }

    fn sample_numbers(&self, count: usize) -> impl Iterator<Item = i64> + '_ {
        self.samples.iter().take(count).map(|sample| sample.number)
    }

    fn encode(&self, seats: usize, sample_game_ids: Vec<String>) -> pb::GameTally {
        pb::GameTally {
            games: self.games,
            wins: SeatSet::all(seats).iter().map(|seat| self.wins[seat]).collect(),
            draws: self.draws,
            no_result: self.no_result,
            // To the hundredth, so that it does not depend on the order of the games.
            mean_rating: (self.with_ratings > 0)
                .then(|| (self.rating_sum / self.with_ratings as f64 * 100.0).round() / 100.0),
            sample_game_ids,
        }
    }
}

pub struct Samples {
    pub all: BTreeSet<i64>,
    /// Those whose summaries the answer holds.
    pub best: Vec<i64>,
}

/// A game goes by a number: that of its result, or its place in a file.
#[derive(Default)]
pub struct Exploration {
    by_action: BTreeMap<(Seat, String), Tally>,
    ended: Tally,
}

impl Exploration {
    /// Checks a request's `max_actions`.
    pub fn max_actions(asked: u32) -> Result<usize, ApiError> {
        match asked as usize {
            0 => Ok(DEFAULT_ACTIONS),
            asked @ ..=MAX_ACTIONS => Ok(asked),
            _ => Err(ApiError::field("max_actions", format_args!("must be at most {MAX_ACTIONS}"))),
        }
    }

    /// Counts the games that `passing` gives facts for. `among` narrows them to those numbers.
    pub fn of<'a>(postings: &Postings, among: Option<&[i64]>, passing: impl Fn(i64) -> Option<&'a Facts>) -> Self {
        let (mut tallies, mut exploration) = (vec![Tally::default(); postings.actions().len()], Self::default());
        postings.visit(among, |number, action| {
            if let Some(facts) = passing(number) {
                tallies[action].add(number, facts);
            }
        });
        for (next, tally) in postings.actions().zip(tallies).filter(|(_, tally)| tally.games > 0) {
            *exploration.tally_of(next) = tally;
        }
        exploration
    }

    /// Adds the counts of other games.
    pub fn merge(&mut self, other: &Self) {
        self.ended.merge(&other.ended);
        other.by_action.iter().for_each(|((seat, action), tally)| self.tally_of(Some((*seat, action))).merge(tally));
    }

    fn tally_of(&mut self, next: Next<'_>) -> &mut Tally {
        match next {
            Some((seat, action)) => self.by_action.entry((seat, action.to_owned())).or_default(),
            None => &mut self.ended,
        }
    }

    /// Counts a game as the index would, by replaying it. Returns whether it counted.
    pub(crate) fn add_game(
        &mut self,
        position: &Position,
        filter: &GameFilter,
        number: i64,
        game: &pb::ArchivedGame,
    ) -> Result<bool, Fault> {
        if !filter.passes_all_but_target(game) {
            return Ok(false);
        }
        let log = entries(game)?;
        let found = replay_main_line(&log, |state, next| match state.plies() {
            INDEXED_PLIES.. => ControlFlow::Break(None),
            _ => position.visit(state, next).map_or(ControlFlow::Continue(()), |next| ControlFlow::Break(Some(next))),
        })?;
        Ok(found.flatten().map(|next| self.tally_of(next).add(number, &Facts::of(game))).is_some())
    }

    fn total(&self) -> Tally {
        let mut total = self.ended.clone();
        self.by_action.values().for_each(|tally| total.merge(tally));
        total
    }

    fn most_played(&self, count: usize) -> Vec<(&(Seat, String), &Tally)> {
        let mut actions: Vec<_> = self.by_action.iter().collect();
        actions.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.games));
        actions.truncate(count);
        actions
    }

    /// The games that an answer with `max_actions` names.
    pub fn samples(&self, max_actions: usize) -> Samples {
        let (best, actions) = (Vec::from_iter(self.total().sample_numbers(SAMPLES)), self.most_played(max_actions));
        let of_actions = actions.iter().flat_map(|(_, tally)| tally.sample_numbers(SAMPLES_OF_AN_ACTION));
        Samples { all: of_actions.chain(best.iter().copied()).collect(), best }
    }

    /// `summaries` are those of [`Exploration::samples`]. A game that is not among them is named as no sample.
    pub fn answer(
        &self,
        position: &Position,
        notation: &Notation,
        max_actions: usize,
        summaries: &HashMap<i64, pb::GameSummary>,
    ) -> pb::ExplorePositionResponse {
        let total = self.total();
        // Games with more seats than the filter's options give can have the same position.
        let winners = SeatSet::all(Seat::LIMIT).iter().filter(|seat| total.wins[*seat] > 0);
        let seats = winners.map(|seat| seat.index() + 1).fold(position.seats, usize::max);
        let samples = |tally: &Tally, count| -> Vec<_> {
            tally.sample_numbers(count).filter_map(|number| summaries.get(&number)).collect()
        };
        let encode = |tally: &Tally, count| {
            tally.encode(seats, samples(tally, count).iter().map(|summary| summary.game_id.clone()).collect())
        };
        let explored = |((seat, action), tally): (&(Seat, String), &Tally)| {
            // Under other options, or another truth, the action may not be legal here.
            let mut after = position.state.clone();
            let played = after.play(*seat, action, &mut FastChance::new(0)).ok();
            let text = played.and_then(|_| after.written(Viewpoint::Seat(*seat), notation));
            pb::ExploredAction {
                seat: (*seat).into(),
                action: action.clone(),
                text: text.unwrap_or_else(|| action.clone()),
                tally: Some(encode(tally, SAMPLES_OF_AN_ACTION)),
            }
        };
        pb::ExplorePositionResponse {
            position: position.text.clone(),
            total: Some(encode(&total, SAMPLES)),
            actions: self.most_played(max_actions).into_iter().map(explored).collect(),
            actions_left_out: self.by_action.len().saturating_sub(max_actions) as u32,
            sample_games: samples(&total, SAMPLES).into_iter().cloned().collect(),
            pending: 0,
        }
    }
}
