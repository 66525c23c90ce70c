//! Alpha-beta in one state, with every other team playing against the searching seat.

use std::cmp::Reverse;

use qipan_games::{Chance, FastChance, Outcome, Seat, SeatSet, State};

/// Beyond any evaluation. A win counts for less with each action that it takes.
const WIN: i32 = 30_000;
pub(crate) const DECISIVE: i32 = 20_000;
const PER_PLY: i32 = 20;
pub(crate) const WIN_AT_ONCE: i32 = WIN - PER_PLY;
const CAPTURES_FOLLOWED: i32 = 4;
const POSITIONS_PER_CHECK: u64 = 32;

pub struct Limits<'a> {
    /// The most positions to look at. With only this limit, a seed gives the same action on any machine.
    pub positions: u64,
    /// Asked every few positions.
    pub is_late: &'a dyn Fn() -> bool,
}

/// The limits have been reached.
pub(crate) struct Stopped;

pub(crate) struct Tree<'a> {
    pub(crate) limits: &'a Limits<'a>,
    pub(crate) seat: Seat,
    /// The seat and its allies.
    pub(crate) team: SeatSet,
    pub(crate) positions: u64,
    /// Decides the dice. Every line rolls the same at the same ply, so that luck favours none of them.
    pub(crate) dice_seed: u64,
    /// Some line was cut off at the depth asked for, so a deeper search could differ.
    pub(crate) is_cut: bool,
    /// By ply, the index of the last quiet action that refuted a line.
    pub(crate) killers: Vec<usize>,
}

impl Tree<'_> {
    pub(crate) fn dice(&self, ply: i32) -> impl Chance + use<> {
        FastChance::new(self.dice_seed.wrapping_add(ply as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// Exact between `alpha` and `beta`, and otherwise a bound. At a `depth` of 0 or less only captures are tried.
    pub(crate) fn value(&mut self, state: &State, ply: i32, depth: i32, window: (i32, i32)) -> Result<i32, Stopped> {
        self.positions += 1;
        let is_late = self.positions.is_multiple_of(POSITIONS_PER_CHECK) && (self.limits.is_late)();
        if is_late || self.positions > self.limits.positions {
            return Err(Stopped);
        }
        let Some(mover) = state.to_act().first() else {
            return Ok(state.outcome().map_or(0, |outcome| self.result(outcome, ply)));
        };
        // Seen from the mover's side.
        let sign = if self.team.contains(mover) { 1 } else { -1 };
        let (alpha, beta) = if sign > 0 { window } else { (-window.1, -window.0) };
        let mut best = -2 * WIN;
        if depth <= 0 {
            self.is_cut = true;
            best = sign * state.evaluate(self.seat).clamp(-DECISIVE, DECISIVE);
            if best >= beta || depth <= -CAPTURES_FOLLOWED {
                return Ok(sign * best);
            }
        }
        let choices = state.choices(mover, &mut self.dice(ply));
        let killer = self.killers.get(ply as usize).copied();
        let priority = |index| (2 * choices.gain(index) + i32::from(depth > 0 && Some(index) == killer), index);
        let mut order: Vec<_> = (0..choices.count()).map(priority).filter(|(gain, _)| depth > 0 || *gain > 0).collect();
        order.sort_by_key(|(gain, _)| Reverse(*gain));
        for (gain, index) in order {
            let alpha = alpha.max(best);
            let window = if sign > 0 { (alpha, beta) } else { (-beta, -alpha) };
            let next = choices.after(index, &mut self.dice(ply));
            best = best.max(sign * self.value(&next, ply + 1, depth - 1, window)?);
            if best >= beta {
                if let Some(killer) = self.killers.get_mut(ply as usize).filter(|_| gain <= 1) {
                    *killer = index;
                }
                break;
            }
        }
        Ok(sign * best)
    }

    /// From a loss to every other team up to a win over all of them.
    fn result(&self, outcome: &Outcome, ply: i32) -> i32 {
        let Some(own) = outcome.ranks.get(self.seat.index()) else { return 0 };
        let rivals = SeatSet::all(outcome.ranks.len()).minus(self.team);
        let beaten: i32 = rivals.iter().map(|rival| outcome.ranks[rival.index()].cmp(own) as i32).sum();
        (WIN - PER_PLY * ply) * beaten / rivals.len().max(1) as i32
    }
}
