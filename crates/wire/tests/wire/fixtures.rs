//! One finished log for each revision of each game, which every later release must replay to the same end.
//!
//! A file holds the final position, the outcome, and then an entry a line in hex. Never edit or replace one: a change
//! of rules needs a new revision. `QIPAN_WRITE_MISSING_LOGS=1` writes the files of newest revisions that have none.

use std::fs;
use std::path::Path;

use qipan_games::testing::{self, Case};
use qipan_games::{Game, Outcome, registry};
use qipan_table::Table;
use qipan_wire::log;

use crate::play::Played;

const PLIES: u32 = 48;

fn ending(table: &Table) -> [String; 2] {
    let Outcome { reason, ranks, scores, .. } = table.outcome().expect("the game is not over");
    [format!("position {}", table.true_state().position()), format!("outcome {reason} {ranks:?} {scores:?}")]
}

/// Prefers a game that ends on the board.
fn record(case: &Case, first_seed: u64) -> String {
    let play = |seed| Played::at_random(case, seed, PLIES);
    let ends_on_the_board = |played: &Played| {
        played.entries().any(|entry| entry.events.iter().map(|event| event.kind()).eq(["acted", "ended"]))
    };
    let played = (first_seed..first_seed + 200).map(play).find(ends_on_the_board).unwrap_or_else(|| play(first_seed));
    let entries = played.entries().map(|entry| hex::encode(log::to_bytes(entry)));
    ending(played.table()).into_iter().chain(entries).map(|line| line + "\n").collect()
}

#[test]
fn every_games_stored_log_replays_to_its_recorded_end() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wire/stored");
    let path = |game: &Game, revision: u32| match revision {
        1 => folder.join(format!("{}.txt", game.id)),
        _ => folder.join(format!("{}.{revision}.txt", game.id)),
    };
    if std::env::var_os("QIPAN_WRITE_MISSING_LOGS").is_some() {
        for (seed, case) in (0..).zip(testing::cases().iter().filter(|case| case.is_default())) {
            if !path(case.game, case.revision).exists() {
                fs::write(path(case.game, case.revision), record(case, seed)).unwrap();
            }
        }
    }
    let revisions =
        || registry::all().iter().flat_map(|game| (1..=game.revision).map(move |revision| (game, revision)));
    for (game, revision) in revisions() {
        let name = format!("{}, revision {revision}", game.id);
        let text = fs::read_to_string(path(game, revision))
            .unwrap_or_else(|error| panic!("{name}: {error}; write it with QIPAN_WRITE_MISSING_LOGS=1"));
        let lines: Vec<_> = text.lines().collect();
        let entries: Result<Vec<_>, _> =
            lines[2..].iter().map(|line| log::from_bytes(&hex::decode(line).unwrap())).collect();
        let table = entries.and_then(|entries| Ok(Table::replay(&entries)?));
        let table = table.unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!((table.charter().terms.game.id, table.revision()), (game.id, revision));
        assert_eq!(ending(&table), lines[..2], "{name}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), revisions().count(), "a stored log's game or revision is gone");
}
