//! Two releases share one database: during an upgrade, and after a rollback.

use futures::future::join_all;
use prost::Message;
use sqlx::PgConnection;
use uuid::Uuid;

use super::{actions, execute, kill_backends, restart_backends};
use crate::harness::*;

on_the_stack!(
    a_release_runs_and_starts_on_a_newer_schema,
    a_migration_gives_way_to_a_long_transaction,
    a_replica_hands_on_a_game_of_newer_rules_and_harms_nothing,
);

/// All that a migration may do to what an older release uses.
const NEXT_MIGRATION: &str = "
    DO $$ DECLARE name text; BEGIN
        FOR name IN SELECT oid::regclass FROM pg_class WHERE relkind IN ('r', 'p') AND NOT relispartition
            AND relnamespace = current_schema::regnamespace AND relname <> '_sqlx_migrations'
        LOOP
            EXECUTE format('ALTER TABLE %s ADD COLUMN novelty integer NOT NULL DEFAULT 0', name);
            COMMIT;
        END LOOP;
        CREATE TABLE novelties (id integer);
        INSERT INTO _sqlx_migrations VALUES (9999, 'novelties', now(), true, '', 0);
    END $$";

async fn a_release_runs_and_starts_on_a_newer_schema() {
    let mut platform = Platform::start(Mode::Stack).await;
    let rated = || pb::Terms { rated: true, ..terms("xiangqi") };
    let mut game = Game::start(&platform, rated()).await;
    game.play("h2e2").await;
    let mut database = platform.database().connect().await;
    execute(&mut database, NEXT_MIGRATION).await.unwrap();
    game.play("h9g7").await;
    let mut second = Game::start(&platform, rated()).await;

    kill_backends(&mut platform);
    platform.database().migrate().await;
    restart_backends(&mut platform).await;
    game.play("h0g2").await;
    second.play("b2e2 b9c7").await;
    for (mut game, played) in [(game, "h2e2 h9g7 h0g2"), (second, "b2e2 b9c7")] {
        game.client(0).resign(&game.id).await.unwrap();
        assert_eq!(actions(&game.log().await), played);
    }
    eventually("both games to be rated", async || {
        let ratings = sqlx::query("SELECT 1 FROM ratings").fetch_all(&mut database).await.unwrap();
        (ratings.len() == 4).then_some(())
    })
    .await;
}

async fn a_migration_gives_way_to_a_long_transaction() {
    let database = Database::migrated().await;
    let (mut holder, mut observer) = (database.connect().await, database.connect().await);
    // Every run needs this table, whether or not it has anything to apply.
    execute(&mut holder, "BEGIN; LOCK TABLE _sqlx_migrations").await.unwrap();
    let migrate = |more: &[&str]| {
        let mut command = qipan(&["migrate", "--database-url", &database.url()]);
        command.args(more);
        finish(command, "")
    };
    let refused = migrate(&[]).await;
    assert!(refused.code == Some(1) && refused.stderr.contains("a long transaction"), "{refused:?}");

    let release_after_two_tries = async {
        const WAITING: &str = "SELECT pid FROM pg_locks WHERE NOT granted
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
        let mut tries = std::collections::HashSet::<i32>::new();
        eventually("a second try", async || {
            tries.extend(sqlx::query_scalar::<_, i32>(WAITING).fetch_all(&mut observer).await.unwrap());
            (tries.len() > 1).then_some(())
        })
        .await;
        execute(&mut holder, "COMMIT").await.unwrap();
    };
    let (patient, ()) = tokio::join!(migrate(&["--wait", "5m"]), release_after_two_tries);
    assert!(patient.stderr.contains("lock timeout"), "{patient:?}");
    patient.success();
}

/// Rewrites the revision of the rules under which a game was created.
async fn shift_revision(database: &mut PgConnection, game: &Game, by: i32) {
    let id: Uuid = game.id.parse().unwrap();
    let first = sqlx::query_scalar("SELECT entry FROM game_log WHERE game_id = $1 AND seq = 1").bind(id);
    let bytes: Vec<u8> = first.fetch_one(&mut *database).await.unwrap();
    let mut entry = pb::LogEntry::decode(&*bytes).unwrap();
    let Some(pb::event::Kind::Created(created)) = &mut entry.events[0].kind else { panic!("{entry:?}") };
    created.revision = created.revision.strict_add_signed(by);
    execute(database, "SET session_replication_role = replica").await.unwrap();
    let rewrite = sqlx::query("UPDATE game_log SET entry = $2 WHERE game_id = $1 AND seq = 1");
    rewrite.bind(id).bind(entry.encode_to_vec()).execute(database).await.unwrap();
}

/// A replica that has a game in its cache never reads the first entry again, so it stands for the newer release.
async fn a_replica_hands_on_a_game_of_newer_rules_and_harms_nothing() {
    const NEW: usize = 0;
    const OLD: usize = 1;
    let mut platform = Platform::start(Mode::Stack).await;
    let (guests, mut database) = (platform.guests(2).await, platform.database().connect().await);
    platform.process_mut(Service::Rules, OLD).kill();
    // Enough that the gateway tries the old replica first for some.
    let mut games = join_all((0..8).map(|_| Game::between(&guests, unclocked("xiangqi")))).await;
    for game in &mut games {
        game.play("h2e2").await;
        shift_revision(&mut database, game, 1).await;
    }
    platform.process_mut(Service::Rules, OLD).restart().await;
    let old = platform.direct(Service::Rules, OLD, &guests[1]).await;
    let resign = |game: &Game| pb::ResignRequest { game_id: game.id.clone(), ..Default::default() };
    assert_refused(old.play_stub().resign(resign(&games[0])).await, Code::Unavailable, Reason::NewerRelease);
    // Until then the gateway holds the old replica's death against it.
    past(now_ms() + 2500).await;
    for game in &mut games {
        // By the stub, which does not try again.
        let (game_id, turn) = (game.id.clone(), game.turn().token);
        let request = pb::SubmitActionRequest { game_id, turn, action: "h9g7".into(), ..Default::default() };
        let seq = game.client(1).play_stub().submit_action(request).await.unwrap().into_inner().seq;
        game.reach(seq).await;
    }

    // After a rollback the game waits, even past a deadline, and other games go on.
    platform.process_mut(Service::Rules, NEW).kill();
    let mut game = games.remove(0);
    eventually("the gateway to miss the new replica", async || {
        let refusal = qipan_client::Error::from(game.client(1).play_stub().resign(resign(&game)).await.unwrap_err());
        (refusal.reason() == Some(Reason::NewerRelease)).then_some(())
    })
    .await;
    execute(&mut database, &format!("UPDATE games SET deadline_ms = 1 WHERE id = '{}'", game.id)).await.unwrap();
    platform.process_mut(Service::Clocks, 0).kill();
    platform.process_mut(Service::Clocks, 0).restart().await;
    let old = platform.process(Service::Rules, OLD);
    let is_passed_over = |line: &str| line.contains("not enforced") && line.contains(&game.id);
    eventually("an attempt to enforce the deadline", async || old.log().lines().any(is_passed_over).then_some(()))
        .await;
    old.ready().await;
    Game::between(&guests, terms("go")).await.play("Q16").await;

    shift_revision(&mut database, &game, -1).await;
    game.play("h0g2").await;
    game.client(1).resign(&game.id).await.unwrap();
    let log = game.log().await;
    assert_eq!((actions(&log).as_str(), log.len()), ("h2e2 h9g7 h0g2", 5));
}
