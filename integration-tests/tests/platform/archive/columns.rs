//! Revisions, draws, bots, ratings and dates, in summaries, filters and views.

use pb::GameFilter;
use qipan_auth::Role;
use sqlx::Row;

use super::*;

in_both_modes!(
    filters_and_views_know_bots_draws_and_imported_ratings,
    imports_of_release_1_are_indexed_and_stay_duplicates,
);

const MASTERS: &str = "[RedElo \"2410\"]\n[BlackElo \"2385\"]\n\n1. C2.5 H8+7 1/2-1/2";

/// The one column of a query of the views, which `archive.` names.
async fn ask(platform: &Platform, sql: &str) -> Vec<String> {
    if let Some(file) = sqlite_file(platform) {
        let mut connection = SqliteConnection::connect(file.to_str().unwrap()).await.unwrap();
        let rows = sqlx::raw_sql(AssertSqlSafe(sql.replace("archive.", "archive_"))).fetch_all(&mut connection).await;
        return rows.unwrap().iter().map(|row| row.get(0)).collect();
    }
    let rows = sqlx::raw_sql(AssertSqlSafe(sql.to_owned())).fetch_all(&mut platform.database().connect().await).await;
    rows.unwrap().iter().map(|row| row.get(0)).collect()
}

async fn found(client: &Client, set: impl FnOnce(&mut GameFilter)) -> Vec<String> {
    let mut filter = GameFilter::default();
    set(&mut filter);
    search(client, filter).await.unwrap().into_iter().map(|game| game.game_id).collect()
}

async fn filters_and_views_know_bots_draws_and_imported_ratings(mode: Mode) {
    let platform = Platform::start(mode).await;
    let (ada, operator) = (platform.guest("Random bot 1").await.client, platform.guest_as(Role::Operator).await.client);
    let with_bot = ada.play_bots(unclocked("jungle"), pb::BotLevel::Random).await.unwrap();
    ada.resign(&with_bot).await.unwrap();
    ada.result(&with_bot).await.unwrap();
    operator.adjudicate_game(&with_bot, &[2, 1], "so that it has a result").await.unwrap();
    assert_eq!(operator.result(&with_bot).await.unwrap().revision, 2);
    let masters = import(&operator, MASTERS).await;
    let half_rated = import(&operator, "[Date \"1999.12.31\"]\n[WhiteElo \"2700\"]\n\n1. e4 *").await;
    // A correction writes a game's rows again.
    operator.adjudicate_game(&masters, &[1, 1], "as it was").await.unwrap();
    operator.result(&masters).await.unwrap();

    assert_eq!(found(&ada, |_| {}).await, [&*with_bot, &half_rated, &masters]);
    assert_eq!(found(&ada, |f| f.bots = Some(true)).await, [&*with_bot]);
    assert_eq!(found(&ada, |f| f.bots = Some(false)).await, [&*half_rated, &masters]);
    assert_eq!(found(&ada, |f| (f.min_rating, f.max_rating) = (Some(2385.0), Some(2410.0))).await, [&*masters]);
    assert_eq!(found(&ada, |f| f.min_rating = Some(2386.0)).await, [""; 0]);
    assert_eq!(found(&ada, |f| f.max_rating = Some(2409.0)).await, [""; 0]);
    assert_eq!(found(&ada, |f| f.to_time_ms = Some(i64::MAX)).await, [&*with_bot, &half_rated]);

    let games = "SELECT game || ' ' || revision || ' ' || coalesce(winners, '-') || ' ' || bots || ' '
        || coalesce(CAST(min_rating AS integer), 0) || CASE WHEN ended_at IS NULL THEN ' undated' ELSE '' END
        FROM archive.games ORDER BY game";
    assert_eq!(ask(&platform, games).await, ["chess 1 - 0 0", "jungle 2 1 1 0", "xiangqi 2 draw 0 2385 undated"]);
    let seats = "SELECT revision || ' ' || seat || ' ' || coalesce(CAST(rating_before AS integer), 0)
        FROM archive.seats WHERE bot OR rating_before IS NOT NULL ORDER BY 1";
    assert_eq!(ask(&platform, seats).await, ["1 0 2700", "2 0 2410", "2 1 0", "2 1 2385"]);
    let entries = "SELECT DISTINCT game || ' ' || revision FROM archive.entries WHERE at IS NULL";
    assert_eq!(ask(&platform, entries).await, ["xiangqi 2"]);

    // A bot is still one under a pseudonym, and in a record that is imported again.
    let bots = |game: &pb::GameSummary| game.seats.iter().map(|seat| seat.bot).collect::<Vec<_>>();
    let hidden = export(&operator, pb::ExportGamesRequest { pseudonym_key: vec![7; 16], ..since("") }).await.0;
    assert_eq!(bots(summary(&hidden[0])), [false, true]);
    let copy = import(&operator, download(&ada, &with_bot, "text").await.unwrap().content).await;
    assert_eq!(bots(&download(&ada, &copy, "").await.unwrap().summary.unwrap()), [false, true]);
    assert_eq!(found(&ada, |f| (f.bots, f.imported) = (Some(true), Some(true))).await, [copy]);
    finish(platform.command(&["verify"]), "").await.success();
}

async fn imports_of_release_1_are_indexed_and_stay_duplicates(mode: Mode) {
    let platform = Platform::start(mode).await;
    let analyst = platform.guest_as(Role::Analyst).await.client;
    // Release 1 read it under revision 1, gave it the time of its import, and knew none of the newer columns.
    let first = import(&platform.guest("Ada").await.client, format!("[QipanRevision \"1\"]\n{MASTERS}")).await;
    let (mut games, now) = (export(&analyst, since("")).await.0, now_ms() | 1);
    games[0].log.iter_mut().for_each(|entry| entry.time_ms = now);
    games[0].summary.iter_mut().for_each(|summary| (summary.start_time_ms, summary.end_time_ms) = (now, now));
    let answers = analyst.import_games(pb::ImportGamesRequest { games, ..Default::default() }).await.unwrap();
    let old = answers[0].game_id.clone();
    let forget = "UPDATE import_seats SET rating = NULL;
        UPDATE imports SET undated = NULL, min_rating = NULL, max_rating = NULL";
    meddle(&platform, forget).await;

    assert_eq!(found(&analyst, |f| f.min_rating = Some(2000.0)).await, [&*old, &first]);
    assert_eq!(found(&analyst, |f| f.from_time_ms = Some(0)).await, [""; 0]);
    let listed = download(&analyst, &old, "").await.unwrap().summary.unwrap();
    assert_eq!((listed.undated, listed.revision, listed.seats[1].rating_before), (true, 1, Some(2385.0)));
    let again = analyst.import_games(file(MASTERS)).await.unwrap();
    assert_eq!((again[0].status(), &again[0].game_id), (pb::ImportStatus::Duplicate, &old));
}
