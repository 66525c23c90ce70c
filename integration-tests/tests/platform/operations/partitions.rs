//! An old month leaves the database and comes back, with everything else still working.

use std::fs;

use prost::Message;
use qipan_auth::Role;
use sqlx::PgConnection;
use uuid::{NoContext, Uuid};

use super::{actions, execute};
use crate::harness::*;

on_the_stack!(an_old_month_is_exported_detached_and_attached_again, only_an_old_attached_month_can_be_detached);

const OLD_MONTH: &str = "CREATE TABLE game_log_2020_12 PARTITION OF game_log
    FOR VALUES FROM (first_game_id('2020-12-01 00:00+00')) TO (first_game_id('2021-01-01 00:00+00'))";
/// Its first and last second.
const OLD_TIMES: [u64; 2] = [1_606_780_800, 1_609_459_199];

fn rated() -> pb::Terms {
    pb::Terms { rated: true, ..terms("xiangqi") }
}

/// Agrees on a game as matchmaking does, under an id of long ago.
async fn old_game(database: &mut PgConnection, guests: &[Guest], time: u64) -> Game {
    let id = Uuid::new_v7(uuid::Timestamp::from_unix(NoContext, time, 0));
    let player_ids = guests.iter().map(|guest| guest.player.id.clone()).collect();
    let charter = pb::Charter { terms: Some(rated()), player_ids, ..Default::default() };
    let agree = sqlx::query("INSERT INTO matches VALUES ($1, $2, 0)").bind(id).bind(charter.encode_to_vec());
    agree.execute(database).await.unwrap();
    Game::join(guests, &id.to_string()).await
}

async fn play_to_the_end(game: &mut Game) -> Vec<pb::LogEntry> {
    game.play("h2e2 h9g7").await;
    game.client(0).resign(&game.id).await.unwrap();
    game.log().await
}

async fn partitions(platform: &Platform, words: &str) -> Finished {
    let words: Vec<_> = ["admin", "partitions"].into_iter().chain(words.split(' ')).collect();
    finish(platform.command(&words), "").await
}

async fn assert_fails(platform: &Platform, words: &str, cause: &str) {
    let finished = partitions(platform, words).await;
    assert!(matches!(finished.code, Some(1 | 2)) && finished.stderr.contains(cause), "{words}: {finished:?}");
}

/// The games that a search finds, which an export and the position index must agree with.
async fn listed(client: &Client) -> Vec<String> {
    let found = client.archive_stub().search_games(pb::SearchGamesRequest::default()).await.unwrap().into_inner();
    let mut found: Vec<_> = found.games.into_iter().map(|game| game.game_id).collect();
    let mut export = client.archive_stub().export_games(pb::ExportGamesRequest::default()).await.unwrap().into_inner();
    let mut exported = Vec::new();
    while let Some(batch) = export.message().await.unwrap() {
        assert_eq!(batch.unreadable_game_ids, [""; 0]);
        exported.extend(batch.games.into_iter().map(|game| game.summary.unwrap().game_id));
    }
    found.sort();
    exported.sort();
    assert_eq!(found, exported);
    let filter = pb::GameFilter { game: "xiangqi".into(), position: Some(Default::default()), ..Default::default() };
    assert_eq!(crate::archive::explore(client, filter.clone()).await.total.unwrap().games, found.len() as u64);
    assert_eq!(client.count_games(&filter).await.unwrap().count, found.len() as u64);
    found
}

async fn ratings(database: &mut PgConnection) -> Vec<(f64, i32)> {
    sqlx::query_as("SELECT rating, games FROM ratings ORDER BY player_id").fetch_all(database).await.unwrap()
}

async fn an_old_month_is_exported_detached_and_attached_again() {
    const DETACH: &str = "detach 2020-12 --export old.csv --drop";
    let platform = Platform::start(Mode::Stack).await;
    let (guests, analyst) = (platform.guests(2).await, platform.guest_as(Role::Analyst).await.client);
    let (mut database, file) = (platform.database().connect().await, platform.path("old.csv"));
    execute(&mut database, OLD_MONTH).await.unwrap();
    let mut first = old_game(&mut database, &guests, OLD_TIMES[0]).await;
    let mut last = old_game(&mut database, &guests, OLD_TIMES[1]).await;
    let (mut recent, mut live) = (Game::between(&guests, rated()).await, Game::start(&platform, terms("go")).await);
    let first_log = play_to_the_end(&mut first).await;
    assert_fails(&platform, DETACH, &format!("{} of that month is still live", last.id)).await;
    assert!(!file.exists());

    let entries = first_log.len() + play_to_the_end(&mut last).await.len();
    play_to_the_end(&mut recent).await;
    eventually("the games to be settled", async || {
        let due = sqlx::query("SELECT 1 FROM endings UNION ALL SELECT 1 FROM matches").fetch_all(&mut database).await;
        due.unwrap().is_empty().then_some(())
    })
    .await;
    let (all, rated) = (listed(&analyst).await, ratings(&mut database).await);
    assert_eq!(all, [first.id.as_str(), &last.id, &recent.id]);

    fs::write(&file, "something else").unwrap();
    assert_fails(&platform, DETACH, "differs").await;
    assert_eq!((fs::read_to_string(&file).unwrap().as_str(), &listed(&analyst).await), ("something else", &all));
    fs::remove_file(&file).unwrap();
    assert!(partitions(&platform, DETACH).await.success().contains(&format!("{entries} entries")));
    let export = fs::read_to_string(&file).unwrap();
    assert_eq!(export.lines().count(), 1 + entries);
    assert!(export.starts_with("game_id,seq,at,seat,kind,action,entry\n") && export.contains(",h9g7,"));
    assert!(partitions(&platform, "list").await.success().contains("2020-12  dropped"));

    let player = &guests[0].client;
    let refusals = [
        player.read_log(&first.id).await.map(drop),
        player.game(&last.id).await.map(drop),
        player.resign(&last.id).await.map(drop),
    ];
    for refusal in refusals {
        assert!(assert_refused(refusal, Code::NotFound, Reason::GameNotFound).contains("games of 2020-12"));
    }
    assert_eq!(listed(&analyst).await, [recent.id.as_str()]);
    live.play("Q16").await;
    for command in ["verify", "rebuild", "verify"] {
        finish(platform.command(&[command]), "").await.success();
    }
    assert_eq!((listed(&analyst).await, &ratings(&mut database).await), (vec![recent.id], &rated));

    assert_fails(&platform, DETACH, "detached already").await;
    assert_fails(&platform, "attach 2020-12", "its export is needed").await;
    fs::write(platform.path("short.csv"), export.trim_end().rsplit_once('\n').unwrap().0).unwrap();
    assert_fails(&platform, "attach 2020-12 --from short.csv", &format!("had {entries} entries")).await;
    partitions(&platform, "attach 2020-12 --from old.csv").await.success();
    for command in ["rebuild", "verify"] {
        finish(platform.command(&[command]), "").await.success();
    }
    assert_eq!((listed(&analyst).await, ratings(&mut database).await), (all, rated));
    assert_eq!(player.read_log(&first.id).await.unwrap(), first_log);
    assert_eq!(actions(&first_log), "h2e2 h9g7");
    execute(&mut database, "DELETE FROM game_log_2020_12").await.unwrap_err();

    // The same file serves again, and a table that was not dropped needs none.
    partitions(&platform, "detach 2020-12 --export old.csv").await.success();
    partitions(&platform, "attach 2020-12").await.success();
}

async fn only_an_old_attached_month_can_be_detached() {
    let (database, folder) = (Database::migrated().await, tempfile::TempDir::new().unwrap());
    let mut connection = database.connect().await;
    execute(&mut connection, OLD_MONTH).await.unwrap();
    const LAST_MONTH: &str = "SELECT to_char(now() AT TIME ZONE 'UTC' - interval '1 month', 'YYYY-MM')";
    let last_month: String = sqlx::query_scalar(LAST_MONTH).fetch_one(&mut connection).await.unwrap();
    for (month, file, cause) in [
        (last_month.as_str(), "out.csv", "the last cannot be detached"),
        ("2019-01", "out.csv", "no partition"),
        ("2020-13", "out.csv", "a year and a month"),
        ("2020-12'; --", "out.csv", "a year and a month"),
        ("2020-12", "missing/out.csv", "missing/out.csv"),
    ] {
        let mut command = qipan(&["admin", "partitions", "detach", month, "--export", file]);
        command.env("QIPAN_DATABASE_URL", database.url()).current_dir(&folder);
        let finished = finish(command, "").await;
        assert!(matches!(finished.code, Some(1 | 2)) && finished.stderr.contains(cause), "{month}: {finished:?}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    // An entry that comes between the check and the detaching would be in no file.
    let store = qipan_db::Db::postgres(&database.url(), 2).unwrap();
    let (mut partitions, month, mut export) = (
        qipan_log::Months::open(&store, qipan_log::Dependents { derived: &[], pending: &[] }).await.unwrap(),
        "2020-12".parse().unwrap(),
        Vec::new(),
    );
    partitions.export(month, &mut export).await.unwrap();
    let checked = partitions.check_export(month, &mut export.as_slice()).await.unwrap();
    const LATE: &str = "INSERT INTO game_log VALUES (first_game_id('2020-12-15'), 1, now(), NULL, 'ruled', NULL, '')";
    execute(&mut connection, LATE).await.unwrap();
    assert!(matches!(partitions.detach(checked).await, Err(qipan_log::MonthError::Grown)));
}
