//! Choosing one action for all the states that a seat cannot tell apart.
//!
//! Each action is searched in many of them, so it must do well against what the seat cannot see. The enemy cannot see
//! everything either: where a piece moves out of its sight, it is as likely as not to answer as if that piece were not
//! there. That makes an unseen threat worth more than a seen one. An action also gains by how many states its new view
//! would tell apart.

use std::collections::BTreeMap;

use qipan_games::{Chance, Model, Move, Seat, State, Tracker};

use crate::alpha_beta::AlphaBeta;
use crate::budget::{Budget, Stopped};
use crate::score::{ANY, DECISIVE, WIN, expected};
use crate::task::{Rated, Task, gumbel};

/// A first look, which follows only captures, goes through this many states before any is searched deeper.
const MAX_WORLDS: usize = 512;
/// The first state may take this many times the budget.
const FIRST_STATE: f32 = 8.0;
/// After so many states, so many actions are kept.
const CULLS: [(usize, usize); 4] = [(3, 20), (8, 14), (20, 10), (50, 8)];
/// The actions that are searched deeper.
const FINALISTS: usize = 5;
/// How often the enemy is taken to miss a move that it cannot see.
const UNAWARE: f32 = 0.5;
/// What each nat of news is worth, as a share of the game.
const SCOUTING: f32 = 0.004;
/// Actions that are this close are played about as often as each other, so that the enemy cannot count on one.
const MIXING: f32 = 0.002;
/// The share of an action's worth that grows evenly with its value, so that a side far ahead still presses on.
const EVEN_SHARE: f32 = 0.15;
const EVEN_RANGE: f32 = 8000.0;
/// For each action by which an ending is still off, up to three.
const DOUBT: f32 = 0.001;
/// An action that scores this much wins at once in every state.
const WON: f32 = 0.9999;

#[derive(Default)]
struct Mean {
    sum: f32,
    weight: f32,
}

impl Mean {
    fn add(&mut self, weight: f32, value: f32) {
        (self.sum, self.weight) = (self.sum + weight * value, self.weight + weight);
    }

    fn get(&self) -> Option<f32> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

#[derive(Default)]
struct Line {
    action: String,
    gain: i32,
    liking: f32,
    /// By state, at the first look. `None` where the action is not legal.
    first: Vec<Option<f32>>,
    mean: Mean,
    /// By how much the deepest search differs from the first look, in the states that it reached.
    correction: f32,
    /// The weight of each view that it may lead to.
    sights: BTreeMap<u64, f32>,
}

impl Line {
    fn score(&self) -> Option<f32> {
        self.mean.get().map(|mean| mean + self.correction)
    }

    fn wins(&self) -> bool {
        self.mean.get().is_some_and(|mean| mean > WON)
    }

    fn appeal(&self) -> f32 {
        let news: f32 =
            self.sights.values().map(|weight| weight / self.mean.weight).map(|share| -share * share.ln()).sum();
        match self.score() {
            None => f32::MIN,
            Some(_) if self.wins() => f32::MAX,
            Some(score) => score + self.liking + SCOUTING * news,
        }
    }
}

/// A seat's view is the same in all the states, so its chances can be averaged over them, where values could not.
fn worth(value: i32) -> f32 {
    if value.abs() > DECISIVE {
        let doubt = DOUBT * (WIN - 1 - value.abs()).min(3) as f32;
        return if value > 0 { 1.0 - doubt } else { doubt };
    }
    let even = (value as f32 / EVEN_RANGE).clamp(-0.5, 0.5);
    (1.0 - EVEN_SHARE) * expected(value as f32) + EVEN_SHARE * (0.5 + even / 2.0)
}

struct Search<'a, 'b> {
    tree: AlphaBeta<'a, 'b>,
    seat: Seat,
}

impl Search<'_, '_> {
    /// What an action is worth in one state, and the key of the view that it leads to.
    fn judge(&mut self, model: &mut dyn Model, action: &str, depth: i32) -> Result<Option<(f32, u64)>, Stopped> {
        let Some(played) = model.find(action) else { return Ok(None) };
        model.make(played, 0);
        let judged = self.judge_made(model, depth).map(|worth| Some((worth, model.sight_key(self.seat))));
        model.unmake();
        judged
    }

    fn judge_made(&mut self, model: &mut dyn Model, depth: i32) -> Result<f32, Stopped> {
        let aware = self.tree.value(model, self.seat, 1, depth, ANY)?;
        if model.mover().is_none() || aware.abs() > DECISIVE || depth < 0 || !model.overlook() {
            return Ok(worth(aware));
        }
        let reply = if depth == 0 { Ok(None) } else { self.best_reply(model, depth - 1) };
        model.unmake();
        let unaware = match reply?.and_then(|reply| model.find(&reply)) {
            Some(reply) => self.tree.after(model, reply, self.seat, 1, depth - 1, ANY)?,
            // The first look only asks what the move threatens, and counts that beside what it allows.
            None => {
                let (enemy, standing) = (self.seat.opponent(), model.evaluate(self.seat));
                let threat =
                    -self.tree.after_pass(model, enemy, 1, 0, (ANY.0, -standing))?.unwrap_or(-standing) - standing;
                if aware < standing { aware + threat.clamp(0, 300) } else { aware + threat.max(0) }
            }
        };
        Ok((1.0 - UNAWARE) * worth(aware) + UNAWARE * worth(unaware.max(aware)))
    }

    fn best_reply(&mut self, model: &mut dyn Model, depth: i32) -> Result<Option<String>, Stopped> {
        let (mut replies, mut best) = (Vec::new(), None::<(i32, Move)>);
        model.list(false, &mut replies);
        replies.sort_by_key(|reply| -reply.gain);
        for reply in replies {
            let alpha = best.map_or(ANY.0, |(value, _)| value);
            let value = self.tree.after(model, reply, self.seat.opponent(), 1, depth.min(1), (alpha, ANY.1))?;
            best = if value > alpha { Some((value, reply)) } else { best };
        }
        Ok(best.map(|(_, reply)| model.text(reply)))
    }

    /// Each line's judgement in one state, up to where the search is stopped.
    fn judge_all(&mut self, world: &State, lines: &[Line], depth: i32) -> Vec<Option<(f32, u64)>> {
        let mut model = world.model(self.seat);
        lines.iter().map_while(|line| self.judge(&mut *model, &line.action, depth).ok()).collect()
    }
}

/// Sorts the lines, and moves all but the best `count` and the wanted one to the front of `dropped`.
fn cull(lines: &mut Vec<Line>, count: usize, wanted: Option<&str>, dropped: &mut Vec<Line>) {
    lines.sort_by(|one, other| other.appeal().total_cmp(&one.appeal()));
    let worse = lines.extract_if(count.min(lines.len()).., |line| Some(&*line.action) != wanted);
    dropped.splice(..0, worse);
}

pub(crate) fn rate(
    task: &Task<'_>,
    state: &State,
    tracker: &dyn Tracker,
    budget: &mut Budget<'_>,
    chance: &mut dyn Chance,
) -> Vec<Rated> {
    let (worlds, mut model) = (tracker.worlds(MAX_WORLDS, chance), state.model(task.seat));
    let line = |action: String| {
        let gain = model.find(&action).map_or(0, |played| played.gain);
        let liking = expected(task.style.liking(gain, chance)) - 0.5;
        let mixing = if task.also.is_some() { 0.0 } else { MIXING * gumbel(chance) };
        Line { action, gain, liking: liking + mixing, ..Line::default() }
    };
    let (mut lines, mut dropped): (Vec<_>, _) = (state.listed(task.seat).into_iter().map(line).collect(), Vec::new());
    // Those that matter most come first, in case not even one state can be finished.
    lines.sort_by_key(|line| (Some(&*line.action) != task.also, -line.gain));
    let (mut search, mut depths) =
        (Search { tree: AlphaBeta::new(budget, task.teams), seat: task.seat }, task.style.depths());
    let (first_depth, mut seen) = (depths.next().unwrap_or(0), 0);
    for (weight, world) in &worlds {
        // However much following the belief has taken, no move is chosen unseen.
        search.tree.budget.until = if seen == 0 { search.tree.budget.spent() + FIRST_STATE } else { 1.0 };
        let judged = search.judge_all(world, &lines, first_depth);
        let is_stopped = judged.len() < lines.len();
        // A state that is half done counts only if it is the first.
        for (line, judged) in lines.iter_mut().zip(judged).filter(|_| !is_stopped || seen == 0) {
            line.first.push(judged.map(|(worth, _)| worth));
            if let Some((worth, sight)) = judged {
                line.mean.add(*weight, worth);
                *line.sights.entry(sight).or_default() += weight;
            }
        }
        if is_stopped {
            break;
        }
        seen += 1;
        if let Some((_, count)) = CULLS.iter().find(|(after, _)| *after == seen) {
            cull(&mut lines, *count, task.also, &mut dropped);
        }
    }
    search.tree.budget.until = 1.0;
    for depth in depths.skip(1) {
        cull(&mut lines, if seen < CULLS[1].0 { 2 * FINALISTS } else { FINALISTS }, task.also, &mut dropped);
        let is_won = lines.first().is_some_and(Line::wins) && task.also.is_none();
        if is_won || !deepen(&mut search, &worlds[..seen], &mut lines, depth) {
            break;
        }
    }
    cull(&mut lines, usize::MAX, None, &mut dropped);
    let finalists = lines
        .into_iter()
        .map(|line| Rated { score: line.score().map(|score| score.clamp(0.0, 1.0)), action: line.action });
    finalists.chain(dropped.into_iter().map(|line| Rated { action: line.action, score: None })).collect()
}

/// Corrects the lines by a search of `depth`, as far as the states that it reaches speak for all. Returns whether it
/// reached them all.
fn deepen(search: &mut Search<'_, '_>, worlds: &[(f32, State)], lines: &mut [Line], depth: i32) -> bool {
    /// A correction from this many states counts for half.
    const HALF_TRUST: f32 = 12.0;
    let (mut differences, mut done) = (Vec::from_iter(lines.iter().map(|_| Mean::default())), 0);
    for (index, (weight, world)) in worlds.iter().enumerate() {
        let judged = search.judge_all(world, lines, depth);
        if judged.len() < lines.len() {
            break;
        }
        for ((line, difference), judged) in lines.iter().zip(&mut differences).zip(judged) {
            judged.zip(line.first[index]).inspect(|((deep, _), first)| difference.add(*weight, deep - first));
        }
        done += 1;
    }
    let trust = if done == worlds.len() { 1.0 } else { done as f32 / (done as f32 + HALF_TRUST) };
    for (line, difference) in lines.iter_mut().zip(differences) {
        line.correction += trust * (difference.get().unwrap_or(line.correction) - line.correction);
    }
    done == worlds.len() && done > 0
}
