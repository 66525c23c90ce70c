//! A search for more than two teams, in which each seat does what is best for itself.

use qipan_games::{BySeat, Chance, Model, Move, Seat};

use crate::budget::{Budget, Stopped};
use crate::outcomes;
use crate::root::first_moves;
use crate::score::{Teams, expected};
use crate::task::{Rated, Task};

/// How many moves are followed, of those that look best: the first seat's at the root, its later ones, and another's.
const ROOT_WIDTH: usize = 8;
const OWN_WIDTH: usize = 3;
const OTHERS_WIDTH: usize = 1;
/// So few moves are all followed.
const FEW: usize = 4;
/// What the first place is worth, and the last less.
const ENDING: f32 = 12_000.0;

pub(crate) struct MaxN<'a, 'b> {
    pub(crate) budget: &'a mut Budget<'b>,
    pub(crate) teams: &'a Teams,
    pub(crate) first: Seat,
}

impl MaxN<'_, '_> {
    pub(crate) fn values(&mut self, model: &mut dyn Model, depth: i32) -> Result<BySeat<f32>, Stopped> {
        self.budget.step()?;
        let (teams, mut moves) = (self.teams, Vec::new());
        let each = |value: &dyn Fn(_) -> f32| {
            BySeat::from_fn(|seat| if teams.seats().contains(seat) { value(seat) } else { 0.0 })
        };
        let Some(mover) = model.mover() else {
            return Ok(each(&|seat| ENDING * (2.0 * teams.result(seat, |seat| model.place(seat)) - 1.0)));
        };
        if depth > 0 {
            model.list(false, &mut moves);
        }
        if moves.len() > FEW {
            self.budget.charge(moves.len() as u64)?;
            moves.sort_by_cached_key(|played| {
                model.make(*played, 0);
                let looks = model.evaluate(mover);
                model.unmake();
                -looks
            });
            moves.truncate(if mover == self.first { OWN_WIDTH } else { OTHERS_WIDTH });
        }
        let mut best: Option<BySeat<f32>> = None;
        for played in moves {
            let values = self.after(model, played, depth - 1)?;
            best = best.filter(|best| best[mover] >= values[mover]).or(Some(values));
        }
        Ok(best.unwrap_or_else(|| each(&|seat| model.evaluate(seat) as f32)))
    }

    fn after(&mut self, model: &mut dyn Model, played: Move, depth: i32) -> Result<BySeat<f32>, Stopped> {
        let mut mean = BySeat::<f32>::default();
        for (outcome, chance) in outcomes::possible(model, played) {
            model.make(played, outcome);
            let values = self.values(model, depth);
            model.unmake();
            let values = values?;
            mean = BySeat::from_fn(|seat| mean[seat] + chance * values[seat]);
        }
        Ok(mean)
    }
}

pub(crate) fn rate(
    task: &Task<'_>,
    model: &mut dyn Model,
    budget: &mut Budget<'_>,
    chance: &mut dyn Chance,
) -> Vec<Rated> {
    let moves = first_moves(task, model, chance);
    let mut lines: Vec<_> = moves
        .into_iter()
        .map(|(played, is_wanted)| (played, is_wanted, task.style.liking(played.gain, chance), None))
        .collect();
    let mut search = MaxN { budget, teams: task.teams, first: task.seat };
    for depth in task.style.depths().map(|depth| depth.max(0)) {
        search.budget.until = if depth == 0 { 4.0 } else { 1.0 };
        let values = lines.iter().map(|(played, ..)| Ok(search.after(model, *played, depth)?[task.seat]));
        let Ok(values) = values.collect::<Result<Vec<f32>, Stopped>>() else { break };
        lines.iter_mut().zip(values).for_each(|(line, value)| line.3 = Some(value));
        let liked = |(_, _, liking, value): &(Move, bool, f32, Option<f32>)| liking + value.unwrap_or(0.0);
        lines.sort_by(|one, other| liked(other).total_cmp(&liked(one)));
        lines = lines
            .into_iter()
            .enumerate()
            .filter(|(index, line)| *index < ROOT_WIDTH || line.1)
            .map(|(_, line)| line)
            .collect();
    }
    lines
        .into_iter()
        .map(|(played, _, _, value)| Rated { action: model.text(played), score: value.map(expected) })
        .collect()
}
