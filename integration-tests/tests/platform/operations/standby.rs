//! The archive's reads on a standby.

use qipan_db::Db;

use super::until_replayed;
use crate::harness::*;

on_the_stack!(long_reads_use_the_standby_only_while_it_is_up_to_date, the_archive_answers_from_a_standby);

async fn long_reads_use_the_standby_only_while_it_is_up_to_date() {
    let primary = Postgres::start().await;
    primary.execute("CREATE TABLE t (n integer)").await;
    let mut standby = primary.start_standby().await;
    let url = format!("{}&target_session_attrs=prefer-standby", url_at(&[primary.port(), standby.port()]));
    let db = Db::postgres(&primary.url(), 4).unwrap().with_standby(&url, 4).unwrap().for_long_reads();
    let read = async || db.read("SELECT pg_is_in_recovery(), count(*) FROM t", &[]).one::<(bool, i64)>().await;
    let write = async || db.write("INSERT INTO t VALUES (1)", &[]).execute().await.unwrap();
    write().await;
    until_replayed(&primary, &standby).await;
    eventually("a read on the standby", async || (read().await.unwrap() == (true, 1)).then_some(())).await;

    standby.execute("SELECT pg_wal_replay_pause()").await;
    let is_paused =
        async || standby.number("SELECT count(*) WHERE pg_get_wal_replay_pause_state() = 'paused'").await == 1;
    eventually("the standby to pause", async || is_paused().await.then_some(())).await;
    write().await;
    assert_eq!(read().await.unwrap(), (false, 2));
    standby.execute("SELECT pg_wal_replay_resume()").await;
    eventually("the standby to be used again", async || (read().await.unwrap() == (true, 2)).then_some(())).await;
    standby.crash();
    assert_eq!(read().await.unwrap(), (false, 2));
}

async fn the_archive_answers_from_a_standby() {
    const SCANS: &str =
        "SELECT count(*) FROM pg_stat_user_tables WHERE relname = 'finished_games' AND seq_scan + idx_scan > 0";
    let primary = Postgres::start().await;
    let standby = primary.start_standby().await;
    let setup = Platform::setup(Mode::Embedded).env("QIPAN_DATABASE_URL", &primary.url());
    let platform = setup.env("QIPAN_STANDBY_URL", &standby.url()).start().await;
    let mut game = Game::start(&platform, unclocked("tic-tac-toe")).await;
    game.play_out(1).await;
    eventually("a search on the standby", async || {
        let found = game.client(0).archive_stub().search_games(pb::SearchGamesRequest::default()).await.unwrap();
        (found.get_ref().games.len() == 1 && standby.number(SCANS).await == 1).then_some(())
    })
    .await;
    assert!(
        finish(qipan(&["verify", "--database-url", &standby.url()]), "").await.success().contains("1 game verified")
    );
}
