//! The stored form of a log.

use std::collections::BTreeSet;

use prost::Message;
use qipan_games::{ByoYomi, Millis, TimeControl};
use qipan_table::{Audience, Event, Table};
use qipan_wire::log::{self, Unreadable};
use qipan_wire::pb::event::Kind;
use qipan_wire::{ApiError, Reason, pb, reason_of, terms};
use tonic::{Code, Status};

use crate::play::{Played, games, snapshot};

#[test]
fn a_log_round_trips_through_bytes_and_replays_to_the_same_table() {
    let mut kinds = BTreeSet::new();
    for (case, played) in games() {
        let read: Vec<_> = played.entries().map(|entry| log::from_bytes(&log::to_bytes(entry)).unwrap()).collect();
        assert!(read.iter().eq(played.entries()), "{case}");
        let whole = |table: &Table| {
            (format!("{table:?}"), table.true_state().position(), snapshot(table, Audience::SPECTATORS))
        };
        assert_eq!(whole(&Table::replay(&read).unwrap()), whole(played.table()), "{case}");
        kinds.extend(read.iter().flat_map(|entry| &entry.events).map(Event::kind));
    }
    assert_eq!(kinds.len(), 21, "some kind of event was never stored: {kinds:?}");
}

#[test]
fn every_kind_of_clock_round_trips() {
    let (minute, byo_yomi) = (Millis::minutes(1), Some(ByoYomi { periods: 3, period: Millis::seconds(30) }));
    for clock in [
        TimeControl::NONE,
        TimeControl::per_move(Millis::days(14)),
        TimeControl { byo_yomi, ..TimeControl::NONE },
        TimeControl { increment: Some(Millis(1)), ..TimeControl::total(minute) },
        TimeControl { deployment: Some(Millis::minutes(3)), ..TimeControl::per_move(minute) },
    ] {
        let sent = pb::Terms { game: "junqi".into(), clock: Some(terms::encode_clock(&clock)), ..Default::default() };
        let received = pb::Terms::decode(&sent.encode_to_vec()[..]).unwrap();
        assert_eq!(terms::decode(&received).unwrap().clock, clock);
    }
}

fn creation() -> pb::LogEntry {
    log::encode(&Played::scripted("go", None, 1, "").steps[0].entry)
}

fn read(entry: &pb::LogEntry) -> Unreadable {
    log::from_bytes(&entry.encode_to_vec()).unwrap_err()
}

fn read_creation(change: impl FnOnce(&mut pb::Created)) -> Unreadable {
    let mut entry = creation();
    let Some(Kind::Created(created)) = &mut entry.events[0].kind else { panic!("not the creation") };
    change(created);
    read(&entry)
}

fn read_terms(change: impl FnOnce(&mut pb::Terms)) -> Unreadable {
    read_creation(|created| change(created.charter.as_mut().unwrap().terms.as_mut().unwrap()))
}

fn read_event(kind: Kind) -> Unreadable {
    read(&pb::LogEntry { events: vec![pb::Event { kind: Some(kind) }], ..creation() })
}

#[test]
fn what_a_newer_release_wrote_is_never_called_corrupt() {
    // Field 5, an event, holding an empty message in its field 99.
    let unknown_event = [creation().encode_to_vec(), vec![0x2a, 3, 0x9a, 0x06, 0]].concat();
    for (error, what) in [
        (read(&pb::LogEntry { version: log::VERSION + 1, ..creation() }), "an entry"),
        (log::from_bytes(&unknown_event).unwrap_err(), "an event"),
        (read_event(Kind::Forfeited(pb::Forfeited { seat: 0, cause: 99 })), "an event"),
        (read_event(Kind::Offered(pb::Offered { seat: 0, kind: 99 })), "an event"),
        (read_event(Kind::Answered(pb::Answered { seat: 0, kind: 1, answer: 99 })), "an event"),
        (read_terms(|terms| terms.game = "backgammon".into()), "a game"),
        (read_terms(|terms| _ = terms.options.insert("scoring".into(), "japanese".into())), "an option"),
        (read_terms(|terms| _ = terms.options.insert("ko".into(), "situational".into())), "an option"),
        (read_creation(|created| created.revision += 1), "a revision of the rules"),
    ] {
        assert_eq!(error, Unreadable::Newer(what));
        let status = Status::from(ApiError::from(error));
        assert_eq!((status.code(), reason_of(&status)), (Code::Unavailable, Some(Reason::NewerRelease)));
    }
}

#[test]
fn a_damaged_entry_is_corrupt() {
    let bytes = creation().encode_to_vec();
    for error in [
        log::from_bytes(&bytes[..bytes.len() - 1]).unwrap_err(),
        read(&pb::LogEntry { receipt: Some(pb::Receipt::default()), ..creation() }),
        read_event(Kind::Aborted(pb::Aborted { seat: 6 })),
        read_creation(|created| created.seed.truncate(31)),
        read_creation(|created| created.charter = None),
        read_creation(|created| created.charter.as_mut().unwrap().player_ids[0] = "nobody".into()),
    ] {
        assert!(matches!(error, Unreadable::Corrupt(_)), "{error:?}");
        assert_eq!(ApiError::from(error).code(), Code::DataLoss);
    }
}

#[test]
fn a_log_with_any_one_byte_changed_is_refused_or_can_be_shown() {
    let played = Played::scripted("aeroplane", None, 1, "roll");
    let stored: Vec<_> = played.entries().map(log::to_bytes).collect();
    let mut refused = 0;
    for (entry, at) in stored.iter().enumerate().flat_map(|(entry, bytes)| (0..bytes.len()).map(move |at| (entry, at)))
    {
        for mask in [0x01, 0x08, 0x80] {
            let mut damaged = stored.clone();
            damaged[entry][at] ^= mask;
            let entries: Result<Vec<_>, _> = damaged.iter().map(|bytes| log::from_bytes(bytes)).collect();
            match entries.and_then(|entries| Ok(Table::replay(&entries)?)) {
                Ok(table) => assert_eq!(snapshot(&table, Audience::SPECTATORS).history.len(), table.plies() as usize),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 0);
}
