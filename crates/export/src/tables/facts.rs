//! What the rows of one game are made from.

use std::collections::BTreeMap;

use qipan_games::{BySeat, Chance, LoggedChance, Millis, Seat, State};
use qipan_records::{Cause, Fault};
use qipan_table::{ClockReading, CorruptLog, Entry, Event, Head, Imported, Table, Timestamp};
use qipan_wire::pb;

use super::observer::{Observed, Observer};
use crate::entries;
use crate::main_line::start;

/// One action, even if it was taken back.
#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub head: Head,
    /// From 1. After a takeback, the number is used again.
    pub ply: u32,
    pub seat: Seat,
    pub text: String,
    pub draws: Vec<u32>,
    /// Those of its outcomes that were dice, as they showed.
    pub dice: Vec<u32>,
    /// What its clock was charged. Unknown for an action that the game inherited.
    pub think: Option<Millis>,
    pub lag_credit: Millis,
    pub outage_credit: Millis,
    /// The seat's own, afterwards.
    pub clock: Option<ClockReading>,
    pub is_taken_back: bool,
    pub comment: String,
    /// Only if an [`Observer`] was there. An inherited action was no decision in this game, and has none.
    pub observed: Option<Observed>,
}

pub(crate) struct Facts<'a> {
    pub summary: &'a pb::GameSummary,
    pub game: &'a pb::ArchivedGame,
    pub table: Table,
    pub log: Vec<Entry>,
    pub actions: Vec<Action>,
}

/// A game, one of its seats, and perhaps an action of that seat's.
pub(crate) struct Row<'a> {
    pub game: &'a Facts<'a>,
    pub seat: usize,
    pub action: Option<&'a Action>,
}

impl<'a> Facts<'a> {
    pub fn of(game: &'a pb::ArchivedGame, observer: Option<&mut Observer>) -> Result<Self, Fault> {
        let (summary, log) =
            (game.summary.as_ref().ok_or_else(|| Cause::invalid_log("the summary is missing"))?, entries(game)?);
        let (mut actions, table) = walk(&log, observer).map_err(Cause::invalid_log)?;
        let notes: BTreeMap<_, _> = game.notes.iter().flat_map(|notes| &notes.entries).map(|n| (n.seq, n)).collect();
        for action in &mut actions {
            let note = notes.get(&action.head.seq.0);
            action.comment = note.map(|note| note.comment.clone()).unwrap_or_default();
            if table.charter().imported == Some(Imported::Record) {
                action.think = note.and_then(|note| note.think_ms).map(Millis);
            }
        }
        Ok(Self { summary, game, table, log, actions })
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.log.iter().flat_map(|entry| &entry.events)
    }

    /// The true position before the first action.
    pub fn start_position(&self) -> Option<String> {
        Some(start(self.log.first()?).ok()?.position())
    }
}

/// Gives logged outcomes back, and notes which of them the rules take as dice.
struct Rolls<'a> {
    source: LoggedChance<'a>,
    dice: &'a mut Vec<u32>,
}

impl Chance for Rolls<'_> {
    fn below(&mut self, bound: u32) -> u32 {
        self.source.below(bound)
    }

    fn die(&mut self) -> u8 {
        let roll = self.source.die();
        self.dice.push(roll.into());
        roll
    }
}

impl Action {
    /// Plays it, to learn its dice.
    fn play(&mut self, state: &mut State) -> Result<(), CorruptLog> {
        let mut rolls = Rolls { source: LoggedChance::new(&self.draws), dice: &mut self.dice };
        state.play(self.seat, &self.text, &mut rolls).map(drop).map_err(|_| CorruptLog("an action is not legal"))
    }
}

fn clock(table: &Table, seat: Seat) -> Option<ClockReading> {
    table.seat_statuses().nth(seat.index()).map(|status| status.clock)
}

/// Every action of a log in order, and its fold.
pub(crate) fn actions(log: &[Entry]) -> Result<(Vec<Action>, Table), Fault> {
    walk(log, None).map_err(|fault| Cause::invalid_log(fault).into())
}

fn walk(log: &[Entry], mut observer: Option<&mut Observer>) -> Result<(Vec<Action>, Table), CorruptLog> {
    let (first, rest) = log.split_first().ok_or(CorruptLog("it is empty"))?;
    let mut table = Table::from_first_entry(first)?;
    let mut walk = Walk { actions: Vec::new(), standing: Vec::new() };
    if let Some(observer) = &mut observer {
        observer.begin(table.charter())?;
    }
    if table.plies() > 0 {
        let mut state = start(first)?;
        for event in &first.events {
            if let Some(inherited) = walk.note(first.head, event) {
                inherited.play(&mut state)?;
                observer.iter_mut().for_each(|observer| observer.witness(&state));
            } else if let Event::Forfeited { seat, cause } = event {
                state.forfeit(*seat, *cause);
            }
        }
    }
    // When each seat's turn began, before any outage moved it on.
    let mut began = BySeat::<Option<Timestamp>>::from_fn(|seat| clock(&table, seat)?.running_since);
    for entry in rest {
        let (known, mut before) = (walk.actions.len(), None);
        table.apply_visiting(entry, |table, event| {
            observer.iter_mut().for_each(|observer| observer.witness(table.true_state()));
            if let Some(action) = walk.note(entry.head, event) {
                action.observed = observer.as_ref().and_then(|it| it.observe(table.true_state(), action.seat));
                let since = clock(table, action.seat).and_then(|clock| clock.running_since).unwrap_or(entry.head.at);
                action.think = Some(entry.head.at.since(since) - action.lag_credit);
                action.outage_credit = since.since(began[action.seat].unwrap_or(since));
                if !action.draws.is_empty() {
                    action.play(&mut table.true_state().clone())?;
                }
            }
            if matches!(event, Event::Acted { .. } | Event::Forfeited { .. } | Event::TookBack { .. }) {
                before = Some((event.seat(), table.to_act()));
            }
            Ok(())
        })?;
        for action in &mut walk.actions[known..] {
            action.clock = clock(&table, action.seat);
        }
        // Every seat to act starts a new turn, unless it was already to act and this entry is about another seat.
        if let Some((about, were_to_act)) = before {
            let is_new = |seat: &Seat| about.is_none_or(|about| about == *seat) || !were_to_act.contains(*seat);
            table.to_act().iter().filter(is_new).for_each(|seat| began[seat] = Some(entry.head.at));
        }
    }
    Ok((walk.actions, table))
}

struct Walk {
    actions: Vec<Action>,
    /// The indices in `actions` of those that have not been taken back.
    standing: Vec<usize>,
}

impl Walk {
    /// Returns the new action, if the event is one.
    fn note(&mut self, head: Head, event: &Event) -> Option<&mut Action> {
        match event {
            Event::Acted { seat, action, draws, lag_credit } => {
                self.standing.push(self.actions.len());
                self.actions.push(Action {
                    head,
                    ply: self.standing.len() as u32,
                    seat: *seat,
                    text: action.clone(),
                    draws: draws.clone(),
                    dice: Vec::new(),
                    think: None,
                    lag_credit: *lag_credit,
                    outage_credit: Millis::ZERO,
                    clock: None,
                    is_taken_back: false,
                    comment: String::new(),
                    observed: None,
                });
                self.actions.last_mut()
            }
            Event::TookBack { plies } => {
                for undone in self.standing.drain(self.standing.len().min(*plies as usize)..) {
                    self.actions[undone].is_taken_back = true;
                }
                None
            }
            _ => None,
        }
    }
}
