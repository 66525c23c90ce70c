//! Alpha-beta for two teams: a principal variation search with a transposition table, which follows captures and threats
//! beyond its depth and averages over chance.

use std::cmp::Reverse;
use std::ops::Range;

use qipan_games::{Model, Move, Seat};

use crate::budget::{Budget, Stopped};
use crate::score::{ANY, DECISIVE, Teams, WIN};
use crate::transpositions::{Bound, Entry, Transpositions};

const MAX_PLY: usize = 96;
/// How far beyond its depth a line of captures or threats is followed.
const QUIESCENCE: i32 = 7;
/// What a quiet move is taken to change at most, for each action of depth that is left.
const QUIET_SWING: i32 = 130;
/// An outcome of chance is searched exactly while it is within this of the window...
const CHANCE_MARGIN: i32 = 500;
/// ...and one that ends the game counts as this far from the evaluation.
const CHANCE_SWING: i32 = 2200;
const HISTORY_SIZE: usize = 1 << 12;

/// The least and the greatest value that matter. Outside them, a result is only a bound.
pub(crate) type Window = (i32, i32);

pub(crate) struct AlphaBeta<'a, 'b> {
    pub(crate) budget: &'a mut Budget<'b>,
    teams: &'a Teams,
    table: Transpositions,
    /// By team and id, how often a quiet move has refuted a line.
    history: Vec<[i32; 2]>,
    /// By ply, the last two quiet moves that did.
    killers: [[u16; 2]; MAX_PLY],
    /// The moves of every position of the line.
    moves: Vec<Move>,
    /// The keys of the positions that led here. A return to one counts as a draw.
    pub(crate) path: Vec<u64>,
    /// Threats add to the depth only before this ply.
    pub(crate) extension_plies: usize,
}

/// One position that is being searched.
#[derive(Clone, Copy)]
struct Node {
    mover: Seat,
    ply: usize,
    depth: i32,
    is_in_check: bool,
}

impl<'a, 'b> AlphaBeta<'a, 'b> {
    pub(crate) fn new(budget: &'a mut Budget<'b>, teams: &'a Teams) -> Self {
        let (table, history, killers) = (Transpositions::new(), vec![[0; 2]; HISTORY_SIZE], [[0; 2]; MAX_PLY]);
        Self { budget, teams, table, history, killers, moves: Vec::new(), path: Vec::new(), extension_plies: 4 }
    }

    /// The value for `seat`. The model is left as it was, even if the search is stopped.
    pub(crate) fn value(
        &mut self,
        model: &mut dyn Model,
        seat: Seat,
        ply: usize,
        depth: i32,
        window: Window,
    ) -> Result<i32, Stopped> {
        self.budget.step()?;
        let Some(mover) = model.mover() else { return Ok(self.teams.ending(model, seat, ply)) };
        let is_own = self.teams.are_allied(mover, seat);
        let (window, node) = (
            if is_own { window } else { (-window.1, -window.0) },
            Node { mover, ply, depth, is_in_check: model.is_in_check() },
        );
        let (moves, path) = (self.moves.len(), self.path.len());
        let value = match depth {
            _ if ply >= MAX_PLY || depth <= -QUIESCENCE => Ok(evaluate(model, mover)),
            ..=0 if !node.is_in_check => self.quiesce(model, node, window),
            _ => self.search(model, node, window),
        };
        self.moves.truncate(moves);
        self.path.truncate(path);
        value.map(|value| if is_own { value } else { -value })
    }

    /// The value for `seat` of a move at `ply`, searched `depth` further.
    pub(crate) fn after(
        &mut self,
        model: &mut dyn Model,
        played: Move,
        seat: Seat,
        ply: usize,
        depth: i32,
        window: Window,
    ) -> Result<i32, Stopped> {
        let chance = played.is_chance.then(|| (model.outcomes(played), evaluate(model, seat)));
        let mut searched = |tree: &mut Self, outcome, depth, window| {
            model.make(played, outcome);
            let value = tree.value(model, seat, ply + 1, depth, window);
            model.unmake();
            value
        };
        let Some((chances, now)) = chance else { return searched(self, 0, depth, window) };
        let bounded = |value: i32| value.clamp(now - CHANCE_SWING, now + CHANCE_SWING);
        let wide = (bounded(window.0) - CHANCE_MARGIN, bounded(window.1) + CHANCE_MARGIN);
        let outcomes = || chances.into_iter().enumerate().filter(|(_, chance)| *chance > 0.0);
        // Many outcomes cost as much as one or two more actions would.
        let reduced = depth - (outcomes().count() as i32 + 3) / 7;
        let depth = if depth > 0 { reduced.max(0) } else { depth - 1 };
        // Dice may bring a position back, and that is no draw.
        let path = std::mem::take(&mut self.path);
        let weighted =
            outcomes().map(|(outcome, chance)| Ok(chance * bounded(searched(self, outcome, depth, wide)?) as f32));
        let mean = weighted.sum::<Result<f32, Stopped>>();
        self.path = path;
        Ok(mean?.round() as i32)
    }

    /// The value for the mover of doing nothing, if it may.
    pub(crate) fn after_pass(
        &mut self,
        model: &mut dyn Model,
        mover: Seat,
        ply: usize,
        depth: i32,
        window: Window,
    ) -> Result<Option<i32>, Stopped> {
        if !model.pass() {
            return Ok(None);
        }
        // A return to an earlier position by way of a pass is no repetition.
        let path = std::mem::take(&mut self.path);
        let value = self.value(model, mover, ply + 1, depth, window);
        self.path = path;
        model.unmake();
        value.map(Some)
    }

    fn quiesce(
        &mut self,
        model: &mut dyn Model,
        Node { mover, ply, depth, .. }: Node,
        (alpha, beta): Window,
    ) -> Result<i32, Stopped> {
        let standing = evaluate(model, mover);
        if standing >= beta {
            return Ok(standing);
        }
        let (first, mut best) = (self.moves.len(), standing);
        model.list(true, &mut self.moves);
        self.moves[first..].sort_unstable_by_key(|played| Reverse(played.gain));
        for index in first..self.moves.len() {
            let played = self.moves[index];
            if standing + played.gain + 2 * QUIET_SWING <= alpha.max(best) {
                return Ok(best.max(standing + played.gain));
            }
            best = best.max(self.after(model, played, mover, ply, depth - 1, (alpha.max(best), beta))?);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    }

    fn search(&mut self, model: &mut dyn Model, node: Node, (alpha, beta): Window) -> Result<i32, Stopped> {
        let (Node { mover, ply, depth, .. }, key) = (node, model.key());
        if self.path.contains(&key) {
            return Ok(0);
        }
        let known = self.table.get(key, ply);
        if let Some(Entry { value, bound, .. }) = known.filter(|entry| i32::from(entry.depth) >= depth)
            && (bound == Bound::Exact || if bound == Bound::Lower { value >= beta } else { value <= alpha })
        {
            return Ok(value);
        }
        self.path.push(key);
        let (standing, can_wait) = (evaluate(model, mover), !node.is_in_check && model.can_wait());
        let mut best = ANY.0;
        if depth <= 3 && !node.is_in_check && beta - alpha == 1 && beta.abs() < DECISIVE {
            let least = standing - QUIET_SWING * depth;
            if least >= beta && model.may_pass() {
                return Ok(least);
            }
        }
        if can_wait {
            best = self.after_pass(model, mover, ply, (depth - 2).max(0), (alpha, beta))?.unwrap_or(best);
        } else if !node.is_in_check
            && standing >= beta
            && beta - alpha <= 2 * CHANCE_MARGIN + 1
            && beta.abs() < DECISIVE
        {
            let passed = self.after_pass(model, mover, ply, (depth - 3 - depth / 5).max(0), (beta - 1, beta))?;
            best = passed.filter(|value| *value >= beta).map_or(best, |value| value.min(standing));
        }
        if best >= beta {
            return Ok(best);
        }
        let first = self.moves.len();
        self.list(model, node, known.map(|entry| entry.best), can_wait);
        if self.moves.len() == first && !can_wait {
            return Ok(ply as i32 - WIN);
        }
        let (best, id) = self.try_moves(model, node, first, standing, best, (alpha, beta))?;
        let bound = if best >= beta {
            Bound::Lower
        } else if best <= alpha {
            Bound::Upper
        } else {
            Bound::Exact
        };
        self.table.put(Entry { key, value: best, best: id, depth: depth as i8, bound }, ply);
        Ok(best)
    }

    /// Appends the moves, the likeliest first. Where the mover can wait, a pass stands for all its quiet flips.
    fn list(&mut self, model: &mut dyn Model, Node { mover, ply, .. }: Node, best: Option<u16>, can_wait: bool) {
        const FIRST: i32 = 1 << 28;
        let (first, team) = (self.moves.len(), mover.index() % 2);
        model.list(false, &mut self.moves);
        if can_wait {
            self.moves.extract_if(first.., |played| played.is_chance && played.gain <= 0).for_each(drop);
        }
        let (history, killers) = (&self.history, self.killers[ply]);
        self.moves[first..].sort_by_cached_key(|played| match played.id {
            id if Some(id) == best => -3 * FIRST,
            _ if played.gain > 0 => -2 * FIRST - played.gain,
            id if killers.contains(&id) => -FIRST,
            id => -history[usize::from(id) % HISTORY_SIZE][team],
        });
    }

    /// Returns the best value, which is at least `best`, and the id of its move.
    fn try_moves(
        &mut self,
        model: &mut dyn Model,
        node: Node,
        first: usize,
        standing: i32,
        mut best: i32,
        (alpha, beta): Window,
    ) -> Result<(i32, u16), Stopped> {
        let (Node { mover, ply, depth, is_in_check }, count, mut best_id) = (node, self.moves.len() - first, 0);
        let is_extended = is_in_check && (count == 1 || (depth > 0 && ply < self.extension_plies));
        let next = depth - i32::from(!is_extended);
        // Where a side may pass, a quiet move seldom changes much.
        let is_calm = !is_in_check && depth <= 3 && model.may_pass();
        for (number, index) in (first..first + count).enumerate() {
            let (played, alpha) = (self.moves[index], alpha.max(best));
            let is_quiet = played.gain <= 0 && !is_in_check;
            let is_futile = standing + QUIET_SWING * depth <= alpha || number as i32 > 6 + 5 * depth * depth;
            if is_calm && is_quiet && is_futile && best > -DECISIVE && (played.is_chance || !gives_check(model, played))
            {
                best = best.max(standing.min(alpha));
                continue;
            }
            let reduction =
                if is_quiet && depth >= 3 && number >= 3 { (number.ilog2() * depth.ilog2() + 2) as i32 / 4 } else { 0 };
            let mut value = alpha + 1;
            if number > 0 && (reduction > 0 || !played.is_chance) {
                value = self.after(model, played, mover, ply, next - reduction, (alpha, alpha + 1))?;
            }
            if value > alpha && (number == 0 || reduction > 0 || played.is_chance || value < beta) {
                value = self.after(model, played, mover, ply, next, (alpha, beta))?;
            }
            if value > best {
                (best, best_id) = (value, played.id);
            }
            if best >= beta {
                if played.gain <= 0 {
                    self.remember(node, first..index);
                }
                break;
            }
        }
        Ok((best, best_id))
    }

    /// The quiet move after those that were `tried` has refuted a line.
    fn remember(&mut self, Node { mover, ply, depth, .. }: Node, tried: Range<usize>) {
        const MOST: i32 = 1 << 12;
        let (id, bonus) = (self.moves[tried.end].id, (8 * depth * depth).min(MOST / 4));
        let failed = self.moves[tried].iter().filter(|played| played.gain <= 0).map(|played| (played.id, -bonus));
        for (id, change) in failed.chain([(id, bonus)]) {
            let count = &mut self.history[usize::from(id) % HISTORY_SIZE][mover.index() % 2];
            *count += change - *count * bonus / MOST;
        }
        if self.killers[ply][0] != id {
            self.killers[ply] = [id, self.killers[ply][0]];
        }
    }
}

fn evaluate(model: &dyn Model, seat: Seat) -> i32 {
    model.evaluate(seat).clamp(CHANCE_SWING - DECISIVE, DECISIVE - CHANCE_SWING)
}

/// Or ends the game, as far as the model can tell beforehand.
fn gives_check(model: &mut dyn Model, played: Move) -> bool {
    if !model.may_check(played) {
        return false;
    }
    model.make(played, 0);
    let is_forcing = model.mover().is_none() || model.is_in_check();
    model.unmake();
    is_forcing
}
