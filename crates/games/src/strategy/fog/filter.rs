//! A particle filter: each state is carried forward by every move that fits what the seat then saw, and weighted by how
//! likely the enemy was to make it. While they are few it keeps them all.

use foldhash::HashMap;

use super::reach::Reach;
use super::repair::Repair;
use super::{Army, Cells, Fogged, Seen, bit, each, union};
use crate::strategy::WINNING_GAIN;
use crate::{Chance, Knowledge, Odds, Seat, State, Tracker, View, Witnessed};

/// A move that looks better by this much is taken to be e times as likely, within the bounds.
const TEMPERATURE: f32 = 70.0;
const GAIN_BOUNDS: (i32, i32) = (-120, 260);
const CHECK_APPEAL: f32 = 2.0;
const WIN_APPEAL: f32 = 20_000.0;
/// Weighing all the moves of one state costs as much as looking at this many.
const STATES_PER_PARENT: usize = 8;
/// A repaired state counts for this much if the seat is in check there, which only the last move could have brought about.
const REPAIRED_CHECK: f32 = 0.1;
/// Once fewer than one in this many samples are left, repaired ones make up that number.
const FEWEST: usize = 4;
/// The repaired ones together weigh as much as this many that were left.
const REPAIRS_WEIGH: f32 = 3.0;
/// A state in which the seat may lose at once is searched this many times as often as its weight alone would have it.
const DANGER: f32 = 4.0;
/// The share of the odds that is kept for what no sample shows, where they are not complete.
const DOUBT: f32 = 0.04;

pub(crate) struct Filter<R> {
    start: R,
    seat: Seat,
    /// The actions that it has followed.
    plies: usize,
    /// Their weights add up to 1.
    states: Vec<(f32, R)>,
    is_complete: bool,
    reach: Reach,
    /// As of the last view, or none if that is not known.
    own: Cells,
    clear: Cells,
    /// Where an enemy has just taken a piece, and so stands.
    lost: Cells,
}

fn normalise<T>(items: &mut [(f32, T)], total: f32) {
    let scale = total / items.iter().map(|(weight, _)| weight).sum::<f32>();
    items.iter_mut().for_each(|(weight, _)| *weight = (*weight * scale).max(1e-20));
}

/// Keeps about `count`, none twice, so that each one's expected weight stays the same: those above a threshold as they
/// are, and a systematic sample of the others at that threshold.
fn thin<T>(items: &mut Vec<(f32, T)>, count: usize, chance: &mut dyn Chance) {
    if items.len() <= count {
        return;
    }
    let mut threshold = f32::MAX;
    for _ in 0..4 {
        let light = items.iter().map(|(weight, _)| *weight).filter(|weight| *weight < threshold);
        let (number, sum) = light.fold((0, 0.0), |(number, sum), weight| (number + 1, sum + weight));
        threshold = sum / (count + number).saturating_sub(items.len()).max(1) as f32;
    }
    let mut due = chance.uniform() * threshold;
    items.retain_mut(|(weight, _)| {
        due -= weight.min(threshold);
        *weight = weight.max(threshold);
        let is_kept = due <= 0.0;
        due += if is_kept { threshold } else { 0.0 };
        is_kept
    });
}

impl<R: Fogged> Filter<R> {
    pub(crate) fn new(start: &R, seat: Seat) -> Self {
        let (reach, own) = (Reach::at(start.army(seat.opponent())), union(&start.army(seat)));
        let states = vec![(1.0, start.clone())];
        Self { start: start.clone(), seat, plies: 0, states, is_complete: true, reach, own, lost: 0, clear: 0 }
    }

    fn enemy(&self) -> Seat {
        self.seat.opponent()
    }

    /// Where an enemy must stand for having taken a piece with the last of these actions, if that is certain.
    fn captor(&self, history: &[Witnessed], seen: &Seen) -> Cells {
        let lost = self.own & !union(&seen.own);
        let [.., own, last] = history else { return 0 };
        let is_capture = last.seat != self.seat && last.fact("captured").is_some() && lost.count_ones() == 1;
        let is_in_passing =
            matches!(own.path[..], [from, to] if bit(to) == lost && R::may_be_taken_in_passing(from, to));
        if is_capture && !is_in_passing { lost } else { 0 }
    }

    fn follow_own(&mut self, ply: &Witnessed, chance: &mut dyn Chance) {
        let action = ply.action.as_ref().and_then(|text| self.start.parse(text).ok());
        self.states.retain_mut(|(_, state)| {
            let is_legal =
                |action: &&R::Action| state.to_act().contains(ply.seat) && state.check(ply.seat, action).is_ok();
            action.as_ref().filter(is_legal).map(|action| state.play(ply.seat, action, chance)).is_some()
        });
    }

    /// Each enemy move from each state that changes just what the seat saw change, with the chance of both together.
    fn enemy_moves(&self, seen: &Seen) -> Vec<(f32, (usize, R::Action))> {
        let (enemy, mut moves, mut actions) = (self.enemy(), Vec::new(), Vec::new());
        let to_move = self.states.iter().enumerate().filter(|(_, (_, state))| state.to_act().contains(enemy));
        for (parent, (weight, state)) in to_move {
            let ((watched, changed), first, mut total) = (seen.changes(state), moves.len(), 0.0);
            state.actions(enemy, &mut actions);
            let fits = |action: &R::Action| state.touched(action) & watched == changed;
            if actions.iter().any(fits) {
                let weighed = actions.drain(..).map(|action| (appeal(state, &action), (parent, action)));
                moves.extend(weighed.inspect(|(appeal, _)| total += appeal).filter(|(_, (_, action))| fits(action)));
                moves[first..].iter_mut().for_each(|(appeal, _)| *appeal *= weight / total);
            }
            actions.clear();
        }
        moves
    }

    /// Returns the states that it looked at.
    fn follow_enemy(&mut self, seen: &Seen, samples: usize, chance: &mut dyn Chance) -> u64 {
        let (enemy, mut moves) = (self.enemy(), self.enemy_moves(seen));
        // With the same sight as before nearly all of them fit, so there is no need to play them all.
        if seen.sight.clear == self.clear && moves.len() > 2 * samples {
            self.is_complete = false;
            thin(&mut moves, 2 * samples, chance);
        }
        let looked_at = (STATES_PER_PARENT * self.states.len() + moves.len()) as u64;
        let played = |(parent, action): &(usize, R::Action), chance: &mut dyn Chance| {
            let mut state = self.states[*parent].1.clone();
            state.play(enemy, action, chance);
            state
        };
        let (mut children, mut places) = (Vec::<(f32, _)>::new(), HashMap::default());
        for (weight, made) in moves {
            let child = played(&made, chance);
            if seen.fits(&child) {
                let place = *places.entry(child.key()).or_insert(children.len());
                children.extend((place == children.len()).then_some((0.0, made)));
                children[place].0 += weight;
            }
        }
        self.is_complete &= children.len() <= samples;
        thin(&mut children, samples, chance);
        self.states = children.iter().map(|(weight, made)| (*weight, played(made, chance))).collect();
        looked_at
    }

    fn see(&mut self, seen: Option<&Seen>) {
        if let Some(seen) = seen {
            self.states.retain(|(_, state)| seen.fits(state));
            self.reach.narrow(seen);
        }
        (self.own, self.clear) = seen.map_or((0, 0), |seen| (union(&seen.own), seen.sight.clear));
        normalise(&mut self.states, 1.0);
        if self.states.is_empty() && std::mem::take(&mut self.is_complete) {
            // Nothing fits the usual start, so the game began from a composed position.
            self.reach = Reach::anywhere::<R>(self.enemy());
            seen.inspect(|seen| self.reach.narrow(seen));
        }
    }

    /// `old` holds the enemy's armies as they were believed to be before the views that ruled most of them out.
    fn replenish(&mut self, base: R, seen: &Seen, mut old: Vec<(f32, Army)>, wanted: usize, chance: &mut dyn Chance) {
        old.push((1e-3, base.army(self.enemy())));
        thin(&mut old, wanted, chance);
        let (repair, rounds) =
            (Repair { base: &base, seen, reach: &self.reach, lost: self.lost }, wanted.div_ceil(old.len().max(1)));
        let tries = old.iter().cycle().take(rounds * old.len());
        let mut repaired: Vec<_> =
            tries.filter_map(|(weight, army)| Some((*weight, repair.of(army, chance)?))).collect();
        repaired.iter_mut().filter(|(_, state)| state.is_in_check()).for_each(|(weight, _)| *weight *= REPAIRED_CHECK);
        if repaired.is_empty() && self.states.is_empty() {
            self.reach = Reach::anywhere::<R>(self.enemy());
            self.reach.narrow(seen);
            repaired.push((1.0, base));
        }
        normalise(&mut repaired, REPAIRS_WEIGH / self.states.len().max(1) as f32);
        self.states.append(&mut repaired);
        normalise(&mut self.states, 1.0);
    }
}

/// How likely a move is beside the others.
fn appeal<R: Fogged>(state: &R, action: &R::Action) -> f32 {
    let gain = match state.gain(action) {
        WINNING_GAIN.. => return WIN_APPEAL,
        // The enemy may not know that the piece is guarded.
        ..0 => 0,
        gain => gain,
    };
    let gain = (gain + state.improvement(action)).clamp(GAIN_BOUNDS.0, GAIN_BOUNDS.1);
    (gain as f32 / TEMPERATURE).exp() * if state.checks(action) { CHECK_APPEAL } else { 1.0 }
}

impl<R: Fogged> Tracker for Filter<R> {
    fn update(
        &mut self,
        known: &Knowledge,
        views: &[(usize, View)],
        samples: usize,
        chance: &mut dyn Chance,
    ) -> Option<u64> {
        if known.history.len() < self.plies {
            *self = Self::new(&self.start, self.seat);
        }
        let (enemy, seat, mut looked_at) = (self.enemy(), self.seat, 0);
        let now = Seen::read::<R>(&known.view, seat);
        let old = self.states.iter().map(|(weight, state)| (*weight, state.army(enemy))).collect();
        for (plies, ply) in (1..).zip(&known.history).skip(self.plies) {
            let earlier = views.iter().find(|(after, _)| *after == plies).map(|(_, view)| Seen::read::<R>(view, seat));
            let seen = if plies == known.history.len() { Some(&now) } else { earlier.as_ref() };
            self.lost = seen.map_or(0, |seen| self.captor(&known.history[..plies], seen));
            if ply.seat == seat {
                self.follow_own(ply, chance);
            } else {
                self.reach.spread::<R>(enemy, self.own, ply.fact("captured").is_some());
                match seen {
                    Some(seen) => looked_at += self.follow_enemy(seen, samples, chance),
                    None => self.states.clear(),
                }
            }
            self.see(seen);
        }
        self.plies = known.history.len();
        self.see(Some(&now));
        let base = self.start.imagine(known, chance)?;
        self.reach.count::<R>(&base.army(enemy), &now);
        let wanted = samples.div_ceil(FEWEST).saturating_sub(self.states.len());
        if wanted > 0 && !self.is_complete {
            self.replenish(base, &now, old, wanted, chance);
        }
        Some(looked_at)
    }

    fn worlds(&self, count: usize, chance: &mut dyn Chance) -> Vec<(f32, State)> {
        let stress = |state: &R| if state.is_in_check() { DANGER } else { 1.0 };
        let mut drawn: Vec<_> = self.states.iter().map(|(weight, state)| (weight * stress(state), state)).collect();
        thin(&mut drawn, count, chance);
        chance.shuffle(&mut drawn);
        drawn.iter_mut().for_each(|(weight, state)| *weight /= stress(state));
        normalise(&mut drawn, 1.0);
        drawn.into_iter().take(count).map(|(weight, state)| (weight, State::new(state.clone()))).collect()
    }

    fn odds(&self) -> Vec<Odds> {
        let (doubt, mut odds) = (if self.is_complete { 0.0 } else { DOUBT }, Vec::new());
        let armies: Vec<_> = self.states.iter().map(|(weight, state)| (*weight, state.army(self.enemy()))).collect();
        for (kind, piece) in (0..).map_while(|kind| Some((kind, R::piece(self.enemy(), kind)?))) {
            let sampled = armies.iter().fold(0, |all, (_, army)| all | army[kind]);
            let cells = (sampled | self.reach.cells[kind]) & !self.clear;
            let held = |cells: Cells| -> f32 {
                armies.iter().map(|(weight, army)| weight * (army[kind] & cells).count_ones() as f32).sum()
            };
            let spread = doubt * held(cells).max(doubt) / cells.count_ones() as f32;
            let of_cell = |cell| Odds { cell, piece, chance: (1.0 - doubt) * held(bit(cell)) + spread };
            odds.extend(each(cells).map(of_cell).filter(|odds| odds.chance > 0.0));
        }
        odds
    }

    fn is_complete(&self) -> bool {
        self.is_complete
    }
}
