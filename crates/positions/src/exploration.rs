//! What games played from one position, and how they ended.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;

use qipan_export::{Next, entries, replay_main_line};
use qipan_games::{BySeat, FastChance, Notation, Seat, SeatSet, Viewpoint};
use qipan_records::Fault;
use qipan_wire::{ApiError, pb};

use crate::{Facts, GameFilter, INDEXED_PLIES, Position};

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
    /// The mean rating and the number of the best games, from the best.
    samples: Vec<(f32, i64)>,
}

impl Tally {
    #[inline]
    fn add(&mut self, number: i64, facts: &Facts) {
        self.games += 1;
        match facts.winners {
            None => self.no_result += 1,
            Some(0) => self.draws += 1,
            Some(mut winners) => {
                while let Some(seat) = Seat::new(winners.trailing_zeros() as usize) {
                    self.wins[seat] += 1;
                    winners &= winners - 1;
                }
            }
        }
        let is_rated = facts.mean_rating.is_finite();
        if is_rated {
            self.with_ratings += 1;
            self.rating_sum += f64::from(facts.mean_rating);
        }
        self.offer((if is_rated { facts.mean_rating } else { f32::MIN }, number));
    }

    #[inline]
    fn offer(&mut self, sample: (f32, i64)) {
        if self.samples.get(SAMPLES - 1).is_none_or(|worst| sample > *worst) {
            self.samples.insert(self.samples.partition_point(|better| *better > sample), sample);
            self.samples.truncate(SAMPLES);
        }
    }

    fn merge(mut self, other: &Self) -> Self {
        self.games += other.games;
        self.wins = BySeat::from_fn(|seat| self.wins[seat] + other.wins[seat]);
        self.draws += other.draws;
        self.no_result += other.no_result;
        self.with_ratings += other.with_ratings;
        self.rating_sum += other.rating_sum;
        other.samples.iter().for_each(|sample| self.offer(*sample));
        self
    }

    fn sample_numbers(&self, count: usize) -> impl Iterator<Item = i64> + '_ {
        self.samples.iter().take(count).map(|(_, number)| *number)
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

    /// Counts games that all played `next`. It is quickest if the latest come first.
    pub fn add<'a>(&mut self, next: Next<'_>, games: impl Iterator<Item = (i64, &'a Facts)>) {
        let mut games = games.peekable();
        let tally = match next {
            _ if games.peek().is_none() => return,
            Some((seat, action)) => self.by_action.entry((seat, action.to_owned())).or_default(),
            None => &mut self.ended,
        };
        games.for_each(|(number, facts)| tally.add(number, facts));
    }

    /// Counts a game as the index would, by replaying it. Returns whether it counted.
    pub fn add_game(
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
        Ok(found.flatten().map(|next| self.add(next, [(number, &Facts::of(game))].into_iter())).is_some())
    }

    fn total(&self) -> Tally {
        self.by_action.values().fold(self.ended.clone(), Tally::merge)
    }

    fn most_played(&self, count: usize) -> Vec<(&(Seat, String), &Tally)> {
        let mut actions: Vec<_> = self.by_action.iter().collect();
        actions.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.games));
        actions.truncate(count);
        actions
    }

    /// The games that an answer with `max_actions` names.
    pub fn samples(&self, max_actions: usize) -> BTreeSet<i64> {
        let (total, actions) = (self.total(), self.most_played(max_actions));
        let of_actions = actions.iter().flat_map(|(_, tally)| tally.sample_numbers(SAMPLES_OF_AN_ACTION));
        total.sample_numbers(SAMPLES).chain(of_actions).collect()
    }

    /// The games whose summaries an answer holds.
    pub fn best_samples(&self) -> Vec<i64> {
        self.total().sample_numbers(SAMPLES).collect()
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
