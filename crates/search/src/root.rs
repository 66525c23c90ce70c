//! Iterative deepening, averaged over several states that could be the truth.

use std::cmp::Reverse;

use qipan_games::{Chance, FastChance, Knowledge, SeatSet, State};

use crate::tree::{DECISIVE, Limits, Stopped, Tree, WIN_AT_ONCE};

const MAX_DEPTH: i32 = 40;
/// How many states are sampled in a game with dice or hidden pieces.
const WORLDS: usize = 12;
/// With several states or more than [`WIDE`] actions, the worst actions are dropped after each depth, down to this
/// many.
const FEWEST_KEPT: usize = 6;
const WIDE: usize = 100;
const ANY: (i32, i32) = (-i32::MAX, i32::MAX);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchResult {
    /// The best first. There is at least one.
    pub actions: Vec<String>,
    /// How far the seat is ahead after the best, with about 100 for a pawn. `None` if there was no choice or no time.
    pub lead: Option<i32>,
}

struct Line {
    action: String,
    /// After the action in each world, where it is legal there.
    states: Vec<Option<State>>,
    value: Option<i32>,
}

/// `None` if no state fits the knowledge.
pub fn search(known: &Knowledge, limits: &Limits<'_>, seed: u64) -> Option<SearchResult> {
    let chance: &mut dyn Chance = &mut FastChance::new(seed);
    let mut worlds = vec![known.imagine(chance)?];
    let choices = worlds[0].choices(known.seat, chance);
    let mut actions: Vec<_> = (0..choices.count()).map(|index| choices.text(index)).collect();
    drop(choices);
    if actions.len() <= 1 {
        return (!actions.is_empty()).then_some(SearchResult { actions, lead: None });
    }
    // Shuffled so that the bot varies its play among equally good actions.
    chance.shuffle(&mut actions);

    let traits = known.game.traits;
    let rolls = known.history.iter().any(|ply| ply.facts.iter().any(|(name, _)| name == "die"));
    for _ in (1..WORLDS).take_while(|_| (traits.hidden_information || rolls) && !(limits.is_late)()) {
        worlds.extend(if traits.hidden_information { known.imagine(chance) } else { worlds.first().cloned() });
    }
    let teams = known.game.layout(&known.options).ok()?.teams;
    let is_ally = |seat: &qipan_games::Seat| teams.get(seat.index()) == teams.get(known.seat.index());
    let team = SeatSet::all(teams.len()).iter().filter(is_ally).collect();
    let killers = vec![0; 2 * MAX_DEPTH as usize];
    let mut tree = Tree { limits, seat: known.seat, team, positions: 0, dice_seed: seed, is_cut: true, killers };
    let mut line = |action: String| {
        let after = |world: &State| {
            let mut state = world.clone();
            state.play(known.seat, &action, chance).ok().map(|_| state)
        };
        Line { states: worlds.iter().map(after).collect(), action, value: None }
    };
    let mut lines: Vec<_> = actions.into_iter().map(&mut line).collect();

    let mut kept = lines.len();
    for depth in 0..MAX_DEPTH {
        tree.is_cut = false;
        let searched = deepen(&mut tree, &mut lines[..kept], depth, seed);
        let is_decided = worlds.len() == 1 && lines[0].value.is_some_and(|value| value.abs() > DECISIVE);
        if searched.is_err()
            || !tree.is_cut
            || (is_decided && kept == lines.len())
            || lines[0].value == Some(WIN_AT_ONCE)
        {
            break;
        }
        if worlds.len() > 1 || lines.len() > WIDE {
            kept = kept.div_ceil(if kept > WIDE { 8 } else { 2 }).max(FEWEST_KEPT).min(kept);
        }
    }
    Some(SearchResult { lead: lines[0].value, actions: lines.into_iter().map(|line| line.action).collect() })
}

/// Evaluates the lines in order, and sorts those that it finished. The previous depth's best is evaluated first, so the
/// result is sound even if the search stops early.
fn deepen(tree: &mut Tree<'_>, lines: &mut [Line], depth: i32, seed: u64) -> Result<(), Stopped> {
    let (mut best, mut done) = (ANY.0, 0);
    let searched = lines.iter_mut().try_for_each(|line| {
        // Alpha-beta bounds are not valid for an average, so several worlds are searched with a full window.
        let window = if line.states.len() == 1 { (best, ANY.1) } else { ANY };
        let (mut sum, mut count) = (0, 0);
        for (world, state) in (0..).zip(&line.states) {
            let Some(state) = state else { continue };
            tree.dice_seed = seed.wrapping_add(1000 * world);
            sum += tree.value(state, 1, depth, window)?;
            count += 1;
        }
        line.value = sum.checked_div(count);
        best = best.max(line.value.unwrap_or(best));
        done += 1;
        Ok(())
    });
    lines[..done].sort_by_key(|line| Reverse(line.value));
    searched
}
