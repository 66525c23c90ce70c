//! The archive, through the gateway and the commands.

mod columns;
mod commands;
mod cursors;
mod exporting;
mod finding;
mod folders;
mod importing;
mod observations;
mod positions;
mod secrets;
mod upkeep;

use qipan_db::Db;
use qipan_export::testing::random_steps;
use qipan_games::registry;
use qipan_log::{Append, Appender};
use qipan_table::{Entry, GameId, Head};
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use uuid::Uuid;

use crate::harness::*;

fn sqlite_file(platform: &Platform) -> Option<std::path::PathBuf> {
    Some(platform.path("data/qipan.sqlite")).filter(|file| file.exists())
}

/// Runs statements behind the platform's back.
async fn meddle(platform: &Platform, sql: &str) {
    let sql = || sqlx::raw_sql(AssertSqlSafe(sql.to_owned()));
    if let Some(file) = sqlite_file(platform) {
        let mut connection = SqliteConnection::connect(file.to_str().unwrap()).await.unwrap();
        sql().execute(&mut connection).await.unwrap();
    } else {
        sql().execute(&mut platform.database().connect().await).await.unwrap();
    }
}

async fn number_from(platform: &Platform, sql: &'static str) -> i64 {
    if let Some(file) = sqlite_file(platform) {
        let mut connection = SqliteConnection::connect(file.to_str().unwrap()).await.unwrap();
        sqlx::query_scalar(sql).fetch_one(&mut connection).await.unwrap()
    } else {
        sqlx::query_scalar(sql).fetch_one(&mut platform.database().connect().await).await.unwrap()
    }
}

/// Writes `each` eventful games of every kind as the referee would, and waits until they are settled.
async fn fill(platform: &mut Platform, each: usize) -> Vec<(GameId, Vec<Entry>)> {
    let kinds = registry::all().iter().flat_map(|game| std::iter::repeat_n(*game, each));
    let games: Vec<_> =
        (1..).zip(kinds).map(|(seed, game)| (GameId(Uuid::now_v7()), random_steps(game, seed, 24).unwrap())).collect();
    // Their deadlines are long past, so no timer may see them before their ends.
    platform.process_mut(Service::Clocks, 0).kill();
    let store = match sqlite_file(platform) {
        Some(file) => Db::sqlite(&file),
        None => Db::postgres(&platform.database().url(), 1).unwrap(),
    };
    for index in 0..games.iter().map(|(_, steps)| steps.len()).max().unwrap() {
        let append = |(id, steps): &(GameId, Vec<qipan_table::Step>)| {
            let step = steps.get(index)?;
            let previous = index.checked_sub(1).map_or(Head::default(), |before| steps[before].entry.head);
            Some(Append::new(*id, previous, step).unwrap())
        };
        let batch: Vec<_> = games.iter().filter_map(append).collect();
        assert_eq!(store.append(&batch.iter().collect::<Vec<_>>()).await.unwrap().games.len(), batch.len());
    }
    store.close().await;
    platform.process_mut(Service::Clocks, 0).restart().await;
    let client = platform.guest("Clerk").await.client;
    for (id, _) in &games {
        client.result(&id.to_string()).await.unwrap();
    }
    games.into_iter().map(|(id, steps)| (id, steps.into_iter().map(|step| step.entry).collect())).collect()
}

/// Plays the actions, has seat 1 resign unless they end the game, and waits until it is settled.
async fn played(guests: &[Guest], terms: pb::Terms, actions: &str) -> String {
    let mut game = Game::between(guests, terms).await;
    game.play(actions).await;
    if game.table().outcome.is_none() {
        game.client(1).resign(&game.id).await.unwrap();
    }
    game.client(0).result(&game.id).await.unwrap();
    game.id
}

fn rated(game: &str) -> pb::Terms {
    pb::Terms { rated: true, ..terms(game) }
}

fn summary(game: &pb::ArchivedGame) -> &pb::GameSummary {
    game.summary.as_ref().unwrap()
}

fn ids(games: &[pb::ArchivedGame]) -> Vec<&str> {
    games.iter().map(|game| summary(game).game_id.as_str()).collect()
}

/// Every game of an export, and its last cursor.
async fn export(client: &Client, request: pb::ExportGamesRequest) -> (Vec<pb::ArchivedGame>, String) {
    let (mut export, mut games) = (client.export_games(request), Vec::new());
    while let Some(message) = export.next().await.unwrap() {
        assert_eq!(message.unreadable_game_ids, [""; 0]);
        games.extend(message.games);
    }
    (games, export.cursor().to_owned())
}

fn since(cursor: &str) -> pb::ExportGamesRequest {
    pb::ExportGamesRequest { cursor: cursor.to_owned(), ..Default::default() }
}

fn file(text: impl Into<Vec<u8>>) -> pb::ImportGamesRequest {
    pb::ImportGamesRequest { file: text.into(), ..Default::default() }
}

/// The id of a file's one game.
async fn import(client: &Client, text: impl Into<Vec<u8>>) -> String {
    let [game]: [pb::ImportedGame; 1] = client.import_games(file(text)).await.unwrap().try_into().unwrap();
    assert_eq!(game.status(), pb::ImportStatus::Imported, "{}", game.cause);
    game.game_id
}

/// Games of chess that differ only in their round.
fn rounds(count: usize) -> String {
    (0..count).map(|round| format!("[Round \"{round}\"]\n\n1. e4 1-0\n\n")).collect()
}

async fn download(client: &Client, id: &str, format: &str) -> Result<pb::DownloadGameResponse, qipan_client::Error> {
    client
        .download_game(pb::DownloadGameRequest { game_id: id.into(), format: format.into(), ..Default::default() })
        .await
}

/// What was played from a position, once the index has every result.
pub async fn explore(client: &Client, filter: pb::GameFilter) -> pb::ExplorePositionResponse {
    let request = pb::ExplorePositionRequest { filter: Some(filter), ..Default::default() };
    let ask = async || Some(client.explore_position(request.clone()).await.unwrap()).filter(|it| it.pending == 0);
    eventually("the index", ask).await
}

async fn search(client: &Client, filter: pb::GameFilter) -> Result<Vec<pb::GameSummary>, qipan_client::Error> {
    Ok(client.search_games(pb::SearchGamesRequest { filter: Some(filter), ..Default::default() }).await?.games)
}
