//! Makes a game from elsewhere fit to keep: checked, marked as imported, and naming nobody on this platform.

use prost::Message;
use qipan_games::{Millis, TimeControl};
use qipan_records::Fault;
use qipan_records::limits::{MAX_TAGS, MAX_TEXT_BYTES};
use qipan_table::{Event, Imported, PlayerId, Table, Timestamp, Uuid};
use qipan_wire::pb::event::Kind;
use qipan_wire::{field, pb};
use sha2::{Digest, Sha256};

use crate::record::is_reason;
use crate::rewrite::{Named, nobody, rewrite_ids, uuid_of};
use crate::{Verified, calendar, verify};

/// For a clock that is wrong where the file was made.
const LEEWAY: Millis = Millis::days(1);
const MAX_NAME_BYTES: usize = 1024;

#[derive(Clone, Debug)]
pub struct Admitted {
    pub log: Verified,
    /// By seat: the name, and the id that the file gave.
    pub seats: Vec<(String, Option<PlayerId>)>,
    pub notes: pb::Notes,
    /// The same for the same game, whatever its id, the file's format and the time of the import.
    pub fingerprint: Uuid,
}

pub fn admit(mut game: pb::ArchivedGame, now: Timestamp) -> Result<Admitted, Fault> {
    let summary = game.summary.as_mut().ok_or("the summary is missing")?;
    let claim = |seat: &pb::SeatSummary| {
        let id = if summary.imported { &seat.claimed_player_id } else { &seat.player_id };
        Ok((seat.name.clone(), field::optional_id("a player's id", id).map_err(|error| error.message)?))
    };
    let seats = summary.seats.iter().map(claim).collect::<Result<Vec<_>, Fault>>()?;
    let notes = game.notes.take().unwrap_or_default();
    check_texts(&seats, &notes)?;
    disown(&mut game);
    let log = verify(&game)?;
    check_terms(&log, now)?;
    let is_in_order = notes.entries.is_sorted_by(|a, b| a.seq < b.seq);
    if !is_in_order || notes.entries.last().is_some_and(|last| last.seq as usize > game.log.len()) {
        return Err("its notes must follow the entries of its log".into());
    }
    let fingerprint = fingerprint(game.log, &log.table, &seats, &notes);
    Ok(Admitted { log, seats, notes, fingerprint })
}

/// Cuts every tie to this platform's players, games and ratings.
fn disown(game: &mut pb::ArchivedGame) {
    let mut seated = Vec::<String>::new();
    rewrite_ids(&mut game.log, |named, id| {
        if named != Named::Seated {
            return Uuid::nil().to_string();
        }
        seated.push(id.to_owned());
        // One player who holds every seat still does.
        nobody(if seated.first().is_some_and(|first| first == id) { 0 } else { seated.len() - 1 }).to_string()
    });
    let first = game.log.first_mut().and_then(|entry| entry.events.first_mut()?.kind.as_mut());
    if let Some(Kind::Created(pb::Created { charter: Some(charter), .. })) = first {
        if charter.imported == 0 {
            charter.set_imported(pb::Imported::Log);
        }
        (charter.organiser_id, charter.previous_game_id) = (String::new(), String::new());
        charter.terms.iter_mut().for_each(|terms| terms.rated = false);
    }
    if let Some(summary) = &mut game.summary {
        (summary.imported, summary.rated) = (true, false);
        summary.terms.iter_mut().for_each(|terms| terms.rated = false);
        summary.seats.iter_mut().for_each(|seat| seat.player_id.clear());
    }
}

fn check_terms(Verified { entries, table }: &Verified, now: Timestamp) -> Result<(), Fault> {
    let charter = table.charter();
    charter.check().map_err(|error| error.to_string())?;
    if charter.imported == Some(Imported::Record) && charter.terms.clock != TimeControl::NONE {
        return Err("a record has no clock".into());
    }
    if table.created_at() < calendar::EARLIEST || table.head().at > now + LEEWAY {
        return Err("its times must be from the year 1 to today".into());
    }
    let is_odd = |event: &Event| {
        let is_rank = |rank: &u8| (1..=charter.players.len()).contains(&usize::from(*rank));
        matches!(event, Event::Stated(outcome) if !is_reason(&outcome.reason) || outcome.stakes.is_some()
            || !outcome.scores.is_empty() || !outcome.ranks.iter().all(is_rank))
    };
    if entries.iter().flat_map(|entry| &entry.events).any(is_odd) {
        return Err("a stated result has only places, winners and a reason in lower case".into());
    }
    Ok(())
}

fn check_texts(seats: &[(String, Option<PlayerId>)], notes: &pb::Notes) -> Result<(), Fault> {
    let pb::Notes { tags, comment, entries, reason, margin } = notes;
    if seats.iter().any(|(name, _)| name.len() > MAX_NAME_BYTES) {
        return Err(format!("a player's name is longer than {MAX_NAME_BYTES} bytes").into());
    }
    let lines = seats.iter().map(|(name, _)| name).chain(tags.keys()).chain(tags.values()).chain([reason]);
    let comments = entries.iter().map(|note| &note.comment).chain([comment]);
    for (text, may_break) in lines.map(|text| (text, false)).chain(comments.map(|text| (text, true))) {
        if text.len() > MAX_TEXT_BYTES {
            return Err(format!("a comment, name or tag is longer than {MAX_TEXT_BYTES} bytes").into());
        }
        let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if text.chars().any(|c| is_unsafe(c) && !(may_break && c == '\n')) {
            return Err("a comment, name or tag holds a control character".into());
        }
    }
    if tags.len() > MAX_TAGS {
        return Err(format!("the game has more than {MAX_TAGS} tags").into());
    }
    if margin.is_some_and(|margin| !(margin.is_finite() && margin > 0.0)) {
        return Err("a margin must be a positive number".into());
    }
    Ok(())
}

fn fingerprint(
    mut log: Vec<pb::LogEntry>,
    table: &Table,
    seats: &[(String, Option<PlayerId>)],
    notes: &pb::Notes,
) -> Uuid {
    if table.charter().imported == Some(Imported::Record) {
        log.iter_mut().for_each(|entry| entry.time_ms = 0);
    }
    // A player with an id is the same player under a new name.
    let seat = |(name, id): &(String, Option<PlayerId>)| pb::SeatSummary {
        name: id.map_or_else(|| name.clone(), |id| id.to_string()),
        ..Default::default()
    };
    let summary = pb::GameSummary { seats: seats.iter().map(seat).collect(), ..Default::default() };
    let whole = pb::ArchivedGame { summary: Some(summary), seed_hash: String::new(), notes: Some(notes.clone()), log };
    uuid_of(&Sha256::digest(whole.encode_to_vec()))
}
