//! Export then import is the identity, for every game.

use std::collections::BTreeSet;

use qipan_export::{admit, download, entries, formats_of, from_record, to_record, verify};
use qipan_games::registry;
use qipan_records::{Format, Record, Writer, XiangqiMoves};
use qipan_table::{Event, Table};

use crate::support::*;

fn text(record: &Record) -> String {
    String::from_utf8(Writer::new(Format::find("actions").unwrap()).unwrap().write(record).unwrap().bytes).unwrap()
}

#[test]
fn the_sample_has_every_kind_of_event() {
    let logs = GAMES.iter().flat_map(|game| entries(game).unwrap());
    let kinds: BTreeSet<_> = logs.flat_map(|entry| entry.events).map(|event| event.kind()).collect();
    let wanted = "acted resignation timeout offered accepted declined draw-agreed took-back restart-agreed \
        disconnected reconnected time-credited voided adjudicated ended";
    assert_eq!(wanted.split(' ').filter(|kind| !kinds.contains(kind)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(registry::all().len() * 8, GAMES.len());
}

#[test]
fn json_lines_lose_nothing() {
    let file: String = GAMES.iter().map(line).collect();
    let found = read(file);
    assert_eq!(found.len(), GAMES.len());
    assert!(GAMES.iter().step_by(8).all(|game| line(game) == line(&read_one(line(game)))));
    for (game, found) in GAMES.iter().zip(found) {
        assert!(found.unwrap().game == *game, "{}", label(game));
    }
}

#[test]
fn an_imported_log_differs_only_in_whom_it_names() {
    let is_plain =
        |event: &&Event| !matches!(event, Event::Created { .. } | Event::Ruled(_) | Event::RestartAgreed { .. });
    for game in GAMES.iter() {
        let before = verify(game).unwrap_or_else(|fault| panic!("{}: {fault}", label(game)));
        let after = admit(game.clone(), NOW).unwrap_or_else(|fault| panic!("{}: {fault}", label(game)));
        assert_eq!(before.entries.len(), after.log.entries.len());
        for (old, new) in before.entries.iter().zip(&after.log.entries) {
            assert_eq!((old.head, &old.receipt, old.events.len()), (new.head, &new.receipt, new.events.len()));
            assert!(old.events.iter().filter(is_plain).eq(new.events.iter().filter(is_plain)), "{}", label(game));
        }
        let facts = |table: &Table| {
            let clocks: Vec<_> = table.seat_statuses().collect();
            (table.true_state().position(), table.outcome().cloned(), table.seed_commitment(), clocks)
        };
        assert_eq!(facts(&before.table), facts(&after.log.table), "{}", label(game));
        assert_eq!(before.table.charter().terms, after.log.table.charter().terms);

        let again = admit(kept(&after), NOW).unwrap();
        assert!(kept(&again) == kept(&after), "{}", label(game));
        assert_eq!(again.fingerprint, after.fingerprint, "{}", label(game));
    }
}

#[test]
fn a_log_makes_a_record_and_the_record_survives_an_import() {
    for game in GAMES.iter() {
        let record = to_record(game).unwrap_or_else(|fault| panic!("{}: {fault}", label(game)));
        let (table, actions) = (verify(game).unwrap().table, record.plies().iter());
        assert_eq!(actions.filter(|ply| !ply.action.starts_with("forfeit:")).count(), table.plies() as usize);
        if let Some(outcome) = table.outcome().filter(|outcome| !outcome.ranks.is_empty()) {
            let ending = record.header().ending.as_ref().unwrap();
            assert_eq!((ending.winners, &*ending.reason), (outcome.winners, &*outcome.reason), "{}", label(game));
        }

        let imported = admit(from_record(&record, NOW).unwrap(), NOW).unwrap();
        assert_eq!(imported.log.table.plies(), table.plies());
        let copy = text(&to_record(&kept(&imported)).unwrap());
        let copy = copy.replace(&qipan_table::Uuid::max().to_string(), &summary(game).game_id);
        assert_eq!(copy, text(&record), "{}", label(game));
    }
}

#[test]
fn every_format_that_is_offered_can_be_read_back() {
    for game in GAMES.iter().filter(|game| summary(game).plies > 3).step_by(3) {
        let table = verify(game).unwrap().table;
        let rules = table.charter().terms.game;
        let actions = |record: Record| record.plies().iter().map(|ply| ply.action.clone()).collect::<Vec<_>>();
        for format in formats_of(rules) {
            let file = download(game, rules, format, XiangqiMoves::default());
            let found = read_one(file.unwrap_or_else(|error| panic!("{} as {format}: {error}", label(game))).content);
            let id = if format == "transcript" {
                qipan_table::Uuid::nil().to_string()
            } else {
                summary(game).game_id.clone()
            };
            assert_eq!((&summary(&found).game_id, summary(&found).revision), (&id, rules.revision), "{format}");
            let [found, wanted] = [&found, game].map(|game| actions(to_record(game).unwrap()));
            assert_eq!(found, wanted, "{} as {format}", label(game));
        }
    }
    assert_eq!(formats_of(registry::find("chess").unwrap()), ["pgn", "text", "actions", "jsonl"]);
}
