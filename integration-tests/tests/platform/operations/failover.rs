//! A new primary, while the connections to the old one stay open.

use qipan_db::{Db, Error};

use super::{actions, serve_on, until_replayed};
use crate::harness::*;

on_the_stack!(
    a_read_only_database_is_unready_and_play_resumes_on_the_new_primary,
    play_moves_to_the_new_primary_though_the_old_one_still_takes_writes,
    an_old_primary_is_never_used_again,
    calls_that_hang_on_a_frozen_primary_end_once_another_is_promoted,
    a_process_that_can_reach_only_the_old_primary_hears_of_the_new_one,
    games_are_settled_while_every_table_is_published,
);

const MOVES: &str = "SELECT count(action) FROM game_log";

async fn a_read_only_database_is_unready_and_play_resumes_on_the_new_primary() {
    let old = Postgres::start().await;
    let new = old.start_standby().await;
    let url = format!("{}&target_session_attrs=read-write", url_at(&[new.port(), old.port()]));
    let nats = Nats::start().await;
    let platform = serve_on(&url).await;
    let clocks = clocks(&url, &nats).await;
    let mut game = Game::start(&platform, unclocked("xiangqi")).await;
    game.play("h2e2").await;

    old.execute("ALTER SYSTEM SET default_transaction_read_only = on").await;
    old.execute("SELECT pg_reload_conf()").await;
    until_unready(&clocks, "read-only").await;
    until_replayed(&old, &new).await;
    new.execute("SELECT pg_promote()").await;
    game.play("h9g7").await;
    clocks.ready().await;
    game.client(0).resign(&game.id).await.unwrap();
    assert_eq!(actions(&game.log().await), "h2e2 h9g7");
    assert_eq!((old.number(MOVES).await, new.number(MOVES).await), (1, 2));
}

async fn play_moves_to_the_new_primary_though_the_old_one_still_takes_writes() {
    let old = Postgres::start().await;
    let new = old.start_standby().await;
    let platform = serve_on(&url_at(&[old.port(), new.port()])).await;
    let mut game = Game::start(&platform, unclocked("xiangqi")).await;
    game.play("h2e2").await;
    until_replayed(&old, &new).await;
    new.execute("SELECT pg_promote()").await;
    eventually("the promotion to be noticed", async || platform.logs().contains("a new primary").then_some(())).await;
    game.play("h9g7 h0g2 i9h9").await;
    assert_eq!((old.number(MOVES).await, new.number(MOVES).await), (1, 4));
}

async fn calls_that_hang_on_a_frozen_primary_end_once_another_is_promoted() {
    let old = Postgres::start().await;
    let new = old.start_standby().await;
    // Longer than a call may take.
    let db = Db::postgres(&format!("{}&connect_timeout=60", url_at(&[old.port(), new.port()])), 2).unwrap();
    let number = async |sql| db.read(sql, &[]).one::<i32>().await;
    let backend = number("SELECT pg_backend_pid()").await.unwrap();
    let signal = |name: &str| shell(&format!("kill -s {name} {backend} $(ps -o ppid= -p {backend})")).unwrap();
    signal("STOP");
    let (hung, ()) = tokio::join!(number("SELECT 1"), new.execute("SELECT pg_promote()"));
    let port = number("SELECT inet_server_port()").await;
    signal("CONT");
    assert!(hung.is_err());
    assert_eq!(port.unwrap(), i32::from(new.port()));
}

async fn an_old_primary_is_never_used_again() {
    let old = Postgres::start().await;
    let mut new = old.start_standby().await;
    new.execute("SELECT pg_promote()").await;
    let db = Db::postgres(&url_at(&[old.port(), new.port()]), 4).unwrap();
    let port = async || db.read("SELECT inet_server_port()", &[]).one::<i32>().await;
    assert_eq!(port().await.unwrap(), i32::from(new.port()));

    new.crash();
    let refusal = eventually("both hosts to be tried", async || {
        Some(port().await.unwrap_err()).filter(|error| matches!(error, Error::NoServer(_)))
    })
    .await;
    assert!(refusal.to_string().contains("old primary"), "{refusal}");
    new.launch().await;
    assert_eq!(port().await.unwrap(), i32::from(new.port()));
}

async fn a_process_that_can_reach_only_the_old_primary_hears_of_the_new_one() {
    let (old, nats) = tokio::join!(Postgres::start(), Nats::start());
    finish(qipan(&["migrate", "--database-url", &old.url()]), "").await.success();
    let (new, behind) = (old.start_standby().await, clocks(&old.url(), &nats).await);
    new.execute("SELECT pg_promote()").await;
    let _ahead = clocks(&new.url(), &nats).await;
    until_unready(&behind, "old primary").await;
}

async fn games_are_settled_while_every_table_is_published() {
    const WITHOUT_IDENTITY: &str = "SELECT relname::text FROM pg_class
        WHERE relkind = 'r' AND relnamespace = current_schema::regnamespace AND relreplident = 'd'
            AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary)";
    let platform = Platform::start(Mode::Stack).await;
    let mut database = platform.database().connect().await;
    super::execute(&mut database, "CREATE PUBLICATION everything FOR ALL TABLES").await.unwrap();
    let game = Game::begun(&platform.guests(2).await, terms("xiangqi")).await;
    game.client(0).resign(&game.id).await.unwrap();
    eventually("the result", async || game.client(0).result(&game.id).await.ok()).await;
    let tables: Vec<String> = sqlx::query_scalar(WITHOUT_IDENTITY).fetch_all(&mut database).await.unwrap();
    assert_eq!(tables, [""; 0]);
}

/// The one service that never writes.
async fn clocks(database_url: &str, nats: &Nats) -> Process {
    let (database_url, nats_url) = (database_url.to_owned(), nats.url_of("clocks"));
    let command = move || {
        qipan(&[
            "service",
            "clocks",
            "--token-secret",
            SECRET,
            "--database-url",
            &database_url,
            "--nats-url",
            &nats_url,
        ])
    };
    let process = Process::start("clocks", command).await;
    process.ready().await;
    process
}

async fn until_unready(process: &Process, cause: &str) {
    let is_explained = |(status, text): &(u16, String)| *status == 503 && text.contains(cause);
    eventually(cause, async || http_get(process.address(), "/readyz").await.filter(is_explained)).await;
}
