use std::ops::ControlFlow;
use std::sync::LazyLock;

use qipan_export::testing::random_game;
use qipan_export::{Admitted, FileHints, GameFile, ReadGame, assemble, jsonl};
use qipan_games::registry;
use qipan_records::Refusal;
use qipan_table::{GameId, Timestamp, Uuid};
use qipan_wire::pb;
pub use qipan_wire::pb::event::Kind;

/// In 2026.
pub const NOW: Timestamp = Timestamp(1_790_000_000_000);
const SEEDS: u64 = 8;

/// Several of every kind of game.
pub static GAMES: LazyLock<Vec<pb::ArchivedGame>> = LazyLock::new(|| {
    let kinds = registry::all().iter().flat_map(|game| (0..SEEDS).map(move |_| *game));
    (1..).zip(kinds).map(|(seed, game)| random_game(game, seed, 20 + seed as u32 % 50).unwrap()).collect()
});

pub fn summary(game: &pb::ArchivedGame) -> &pb::GameSummary {
    game.summary.as_ref().unwrap()
}

pub fn label(game: &pb::ArchivedGame) -> String {
    format!("{} {}", summary(game).terms.as_ref().unwrap().game, summary(game).game_id)
}

pub fn events(game: &pb::ArchivedGame) -> impl Iterator<Item = &Kind> {
    game.log.iter().flat_map(|entry| &entry.events).filter_map(|event| event.kind.as_ref())
}

pub fn line(game: &pb::ArchivedGame) -> String {
    let mut bytes = Vec::new();
    jsonl::write(game, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn read(bytes: impl AsRef<[u8]>) -> Vec<Result<ReadGame, Refusal>> {
    let mut games = Vec::new();
    let keep = |game| {
        games.push(game);
        ControlFlow::Continue(())
    };
    GameFile::open(bytes.as_ref(), FileHints::default()).unwrap().read(NOW, keep).unwrap();
    games
}

pub fn read_one(bytes: impl AsRef<[u8]>) -> pb::ArchivedGame {
    let [game]: [Result<ReadGame, Refusal>; 1] = read(bytes).try_into().unwrap();
    game.unwrap().game
}

/// The game as the platform would export it after keeping it.
pub fn kept(Admitted { log, summary, notes, .. }: &Admitted) -> pb::ArchivedGame {
    let mut game = assemble(GameId(Uuid::max()), &log.entries, &log.table).unwrap();
    game.summary.as_mut().unwrap().seats.clone_from(&summary.seats);
    pb::ArchivedGame { notes: Some(notes.clone()), ..game }
}
