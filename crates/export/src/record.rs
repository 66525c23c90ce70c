//! Records to logs, and logs to records.

use std::collections::BTreeMap;
use std::sync::Arc;

use qipan_games::{Chance, Forfeit, LoggedChance, Millis, Outcome, Seat, SeatSet, Seed, State, TimeControl};
use qipan_records::{Cause, Draft, Ending, Fault, Header, Move, Record};
use qipan_table::{Charter, Entry, Event, GameId, Head, IDLE_LIMIT, Imported, Seq, Table, Terms, Timestamp};
use qipan_wire::pb;

use crate::rewrite::placeholder_player;
use crate::{assemble, calendar, complete, date, entries};

/// The reason of a result whose record gives none, or gives words that may name somebody.
const UNKNOWN: &str = "unknown";
const UNFINISHED: &str = "unfinished";
const MAX_REASON_BYTES: usize = 32;

/// A record as a finished game with no clock. Its id is nil unless the record gives one.
pub fn from_record(record: &Record, now: Timestamp) -> Result<pb::ArchivedGame, Fault> {
    let (header, (log, notes, _)) = (record.header(), log_of(record, now)?);
    let table = Table::replay(&log).map_err(|fault| Cause::invalid_log(fault.0))?;
    let id =
        header.id.as_deref().map(str::parse).transpose().map_err(|_| Cause::invalid_log("its id is not a UUID"))?;
    let mut game = assemble(id.unwrap_or(GameId(Default::default())), &log, &table)?;
    if let Some(summary) = &mut game.summary {
        for ((seat, seated), name) in table.charter().seats().iter().zip(&mut summary.seats).zip(&header.players) {
            (seated.name, seated.bot) = (name.clone(), header.bots.contains(seat));
        }
        complete(summary, Some(&notes), &table);
    }
    Ok(pb::ArchivedGame { notes: Some(notes), ..game })
}

/// A record's log, the notes that a log cannot hold, and the final state.
pub(crate) fn log_of(record: &Record, now: Timestamp) -> Result<(Vec<Entry>, pb::Notes, State), Fault> {
    let header = record.header();
    let mut chance = RecordingChance { source: LoggedChance::new(&header.chance), drawn: Vec::new() };
    let mut state = header.start(&mut chance)?;
    let mut at = date::start(&header.tags, now);
    let latest = now.max(at);

    let mut log = Vec::<Entry>::with_capacity(record.plies().len() + 2);
    let mut add = |at, event, ended: Option<&Outcome>| {
        let events = std::iter::once(event).chain(ended.cloned().map(Event::Ended)).collect();
        let seq = Seq(log.len() as u32 + 1);
        log.push(Entry { head: Head { seq, at }, receipt: None, events });
        seq.0
    };
    let (charter, revision) = (Arc::new(charter(header)), header.revision);
    add(
        at,
        Event::Created { charter, revision, seed: Seed([0; 32]), draws: chance.take(), first_action: None },
        state.outcome(),
    );
    let mut notes = pb::Notes { tags: header.tags.clone(), comment: header.comment.clone(), ..Default::default() };
    for ply in record.plies() {
        let seat = ply.seat;
        let event = if let Some(cause) = Forfeit::from_action(&ply.action) {
            state.forfeit(seat, cause);
            Event::Forfeited { seat, cause }
        } else {
            let action = state.play(seat, &ply.action, &mut chance).map_err(Cause::invalid_log)?;
            Event::Acted { seat, action, draws: chance.take(), lag_credit: Millis::ZERO }
        };
        at = latest.min(at + ply.think.unwrap_or_default().min(IDLE_LIMIT));
        let seq = add(at, event, state.outcome());
        if !ply.comment.is_empty() || ply.think.is_some() {
            notes.entries.push(pb::EntryNote {
                seq,
                comment: ply.comment.clone(),
                think_ms: ply.think.map(|span| span.0),
            });
        }
    }
    if let Some(stated) = stated(header, state.outcome()) {
        add(at, Event::Stated(stated.clone()), state.outcome().is_none().then_some(&stated));
    }
    if let Some(ending) = &header.ending {
        notes.margin = ending.margin;
        notes.reason =
            if is_reason(&ending.reason) && ending.reason != UNKNOWN { "" } else { &ending.reason }.to_owned();
    }
    Ok((log, notes, state))
}

/// The actions that were not taken back, with the players' names and the result. Offers and clocks are left out.
pub fn to_record(game: &pb::ArchivedGame) -> Result<Record, Fault> {
    let (log, summary) =
        (entries(game)?, game.summary.as_ref().ok_or_else(|| Cause::invalid_log("the summary is missing"))?);
    let table = Table::replay(&log).map_err(|fault| Cause::invalid_log(fault.0))?;
    draft_of(&log, &table, summary, game.notes.clone().unwrap_or_default())?.check()
}

/// `table` is the fold of `log`.
pub(crate) fn draft_of<'a>(
    log: &'a [Entry],
    table: &Table,
    summary: &pb::GameSummary,
    notes: pb::Notes,
) -> Result<Draft<'a>, Fault> {
    let Some(Event::Created { charter, draws, .. }) = log.first().and_then(|first| first.events.first()) else {
        return Err(Cause::invalid_log("the log does not start with the game's creation").into());
    };
    let outcome = table.outcome().ok_or_else(|| Cause::invalid_log("the game is not over"))?;
    let is_record = charter.imported == Some(Imported::Record);
    let mut line = main_line(log, &notes.entries, is_record)?;
    // With two seats, a final forfeit is already implied by the result.
    if !is_record && charter.players.len() == 2 {
        line.pop_if(|(written, _)| written.text.starts_with(Forfeit::PREFIX));
    }

    let mut draft = Draft::new(charter.terms.game);
    draft.set_revision(table.revision());
    let header = &mut draft.header;
    header.id = summary.game_id.parse().ok().filter(|id: &GameId| !id.0.is_nil()).map(|id| id.to_string());
    header.bots = (0..).zip(&summary.seats).filter(|(_, seat)| seat.bot).filter_map(|(at, _)| Seat::new(at)).collect();
    (header.options, header.position) = (charter.terms.options.clone(), charter.position.clone());
    header.players = summary.seats.iter().map(|seat| seat.name.clone()).collect();
    header.chance = draws.iter().chain(line.iter().flat_map(|(_, draws)| *draws)).copied().collect();
    header.ending = (!outcome.ranks.is_empty()).then(|| {
        let (winners, reason) = (outcome.winners, outcome.reason.to_string());
        if is_record && table.ruling().is_none() {
            Ending { winners, reason: if reason == UNKNOWN { notes.reason } else { reason }, margin: notes.margin }
        } else {
            Ending { winners, reason, margin: outcome.margin() }
        }
    });
    // A reader would take such a tag for a part of the game.
    let is_ours = |name: &str| name.get(..5).is_some_and(|prefix| prefix.eq_ignore_ascii_case("qipan"));
    header.tags = notes.tags.into_iter().filter(|(name, _)| !is_ours(name)).collect();
    if !is_record {
        let (year, month, day) = calendar::day_of(table.created_at());
        header.tags.insert("Date".to_owned(), format!("{year:04}.{month:02}.{day:02}"));
    }
    if let Some(game) = &summary.tournament {
        header.tags.extend((!game.name.is_empty()).then(|| ("Event".to_owned(), game.name.clone())));
        header.tags.insert("Round".to_owned(), format!("{}.{}", game.round, game.table));
    }
    header.comment = notes.comment;
    draft.moves = line.into_iter().map(|(written, _)| written).collect();
    Ok(draft)
}

/// The actions and forfeits that were not taken back, each with its chance outcomes.
fn main_line<'a>(
    log: &'a [Entry],
    notes: &[pb::EntryNote],
    is_record: bool,
) -> Result<Vec<(Move<'a>, &'a [u32])>, Fault> {
    let notes: BTreeMap<_, _> = notes.iter().map(|note| (note.seq, note)).collect();
    let actions = if is_record { Vec::new() } else { crate::tables::actions(log)?.0 };
    let (mut thinks, mut line, mut plies) = (actions.iter().map(|action| action.think), Vec::new(), 0);
    for (entry, event) in log.iter().flat_map(|entry| entry.events.iter().map(move |event| (entry, event))) {
        let note = notes.get(&entry.head.seq.0);
        let written = |text: Move<'a>, think: Option<Millis>| Move {
            seat: event.seat(),
            comment: note.map(|note| note.comment.clone()).unwrap_or_default(),
            think: think.or(note.and_then(|note| note.think_ms).map(Millis)),
            ..text
        };
        match event {
            Event::Acted { action, draws, .. } => {
                plies += 1;
                line.push((written(Move::new(action.as_str()), thinks.next().flatten()), draws.as_slice()));
            }
            Event::Forfeited { cause, .. } => {
                line.push((written(Move::new(cause.action()), None), &[][..]));
            }
            Event::TookBack { plies: kept } => {
                line.truncate(line.len() - (plies - kept) as usize);
                plies = *kept;
            }
            _ => {}
        }
    }
    Ok(line)
}

fn charter(header: &Header) -> Charter {
    let terms = Terms { clock: TimeControl::NONE, ..Terms::new(header.game, header.options.clone()) };
    let players = (0..header.players.len()).map(placeholder_player).collect();
    Charter { imported: Some(Imported::Record), position: header.position.clone(), ..Charter::new(terms, players) }
}

/// The record's result, unless the rules give the same.
fn stated(header: &Header, ruled: Option<&Outcome>) -> Option<Outcome> {
    let Some(Ending { winners, reason, margin: stated_margin }) = &header.ending else {
        return Some(Outcome { unrated: true, ..Outcome::ranked(&[], UNFINISHED) });
    };
    let is_same = |ruled: &Outcome| {
        (ruled.winners, &*ruled.reason) == (*winners, reason.as_str())
            && (stated_margin.is_none() || *stated_margin == ruled.margin())
    };
    let places = Outcome::ranked(&[*winners, SeatSet::all(header.players.len()).minus(*winners)], UNKNOWN);
    let reason = if is_reason(reason) { reason.clone().into() } else { UNKNOWN.into() };
    (!ruled.is_some_and(is_same)).then_some(Outcome { winners: *winners, reason, ..places })
}

/// Whether it is a few lower-case words joined by hyphens.
pub(crate) fn is_reason(text: &str) -> bool {
    (1..=MAX_REASON_BYTES).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
}

/// Remembers what has been drawn, so that each action can be logged with its own outcomes.
struct RecordingChance<'a> {
    source: LoggedChance<'a>,
    drawn: Vec<u32>,
}

impl RecordingChance<'_> {
    fn take(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.drawn)
    }
}

impl Chance for RecordingChance<'_> {
    fn below(&mut self, bound: u32) -> u32 {
        let outcome = self.source.below(bound);
        self.drawn.push(outcome);
        outcome
    }
}
