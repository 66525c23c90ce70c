//! The positions that a game went through. It replays only the rules, which costs a fraction of folding a table.

use std::ops::ControlFlow;

use qipan_games::{LoggedChance, Seat, State};
use qipan_records::{Cause, Fault};
use qipan_table::{CorruptLog, Entry, Event, Table};

/// Who acted in a position, and the canonical text.
pub type Next<'a> = Option<(Seat, &'a str)>;

/// Visits the position before each action that stands, any that a forfeit changed, and the last.
pub fn replay_main_line<'a, T>(
    log: &'a [Entry],
    mut visit: impl FnMut(&State, Next<'a>) -> ControlFlow<T>,
) -> Result<Option<T>, Fault> {
    let corrupt = |fault: CorruptLog| Fault::from(Cause::invalid_log(fault));
    let mut state = log.first().ok_or(CorruptLog("it is empty")).and_then(start).map_err(corrupt)?;
    for event in standing(log) {
        match event {
            Event::Acted { seat, action, draws, .. } => {
                if let ControlFlow::Break(found) = visit(&state, Some((*seat, action))) {
                    return Ok(Some(found));
                }
                let played = state.play(*seat, action, &mut LoggedChance::new(draws));
                played.map_err(|_| corrupt(CorruptLog("an action is not legal")))?;
            }
            Event::Forfeited { seat, cause } => {
                let mut after = state.clone();
                after.forfeit(*seat, *cause);
                if after.outcome().is_some() {
                    break;
                }
                if after.identity() != state.identity()
                    && let ControlFlow::Break(found) = visit(&state, None)
                {
                    return Ok(Some(found));
                }
                state = after;
            }
            _ => {}
        }
    }
    Ok(visit(&state, None).break_value())
}

/// The actions that were not taken back, and the forfeits.
fn standing(log: &[Entry]) -> Vec<&Event> {
    let (mut line, mut action_places) = (Vec::new(), Vec::new());
    for event in log.iter().flat_map(|entry| &entry.events) {
        match event {
            Event::Acted { .. } => {
                action_places.push(line.len());
                line.push(event);
            }
            Event::Forfeited { .. } => line.push(event),
            Event::TookBack { plies } => {
                line.truncate(action_places.get(*plies as usize).copied().unwrap_or(line.len()));
                action_places.truncate(*plies as usize);
            }
            _ => {}
        }
    }
    line
}

/// The state before any action, even one that the game inherited.
pub(crate) fn start(first: &Entry) -> Result<State, CorruptLog> {
    let created = Entry { events: first.events.iter().take(1).cloned().collect(), ..first.clone() };
    // Only a game that is over at its start needs the rest of the entry.
    Ok(Table::from_first_entry(&created).or_else(|_| Table::from_first_entry(first))?.true_state().clone())
}
