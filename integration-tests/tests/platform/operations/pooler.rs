//! PgBouncer in transaction mode. The fault harness runs behind it too.

use futures::future::join_all;

use super::serve_on;
use crate::harness::*;

on_the_stack!(migrating_playing_and_searching_work_behind_a_pooler_and_leave_nothing_on_its_connections);

async fn migrating_playing_and_searching_work_behind_a_pooler_and_leave_nothing_on_its_connections() {
    let postgres = Postgres::start().await;
    let pooler = PgBouncer::start(postgres.port()).await;
    let url = url_at(&[pooler.port()]);
    let migrate =
        async |_| finish(qipan(&["migrate", "--database-url", &url, "--role-prefix", "qipan"]), "").await.success();
    join_all((0..3).map(migrate)).await;
    finish(qipan(&["admin", "partitions", "list", "--database-url", &url]), "").await.success();

    let platform = serve_on(&url).await;
    let guests = platform.guests(2).await;
    let play = async |seed| Game::between(&guests, unclocked("tic-tac-toe")).await.play_out(seed).await;
    join_all((0..8).map(play)).await;
    // By the stub, which does not try again.
    let search = async || {
        guests[0]
            .client
            .archive_stub()
            .search_games(pb::SearchGamesRequest::default())
            .await
            .unwrap()
            .into_inner()
            .games
            .len()
    };
    eventually("every game to be listed", async || (search().await == 8).then_some(())).await;
    for _ in 0..20 {
        assert_eq!(join_all((0..4).map(|_| search())).await, [8; 4]);
    }
    drop(platform);

    const LEFT: &str = "SELECT (SELECT count(*) FROM pg_settings WHERE source = 'session' AND name NOT IN ('TimeZone', 'DateStyle', 'client_encoding'))
        + (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())";
    let db = qipan_db::Db::postgres(&url, 2).unwrap();
    for _ in 0..30 {
        assert_eq!(db.read(LEFT, &[]).one::<i64>().await.unwrap(), 0);
    }
}
