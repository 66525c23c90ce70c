//! No path of the archive shows anything of a live game, to any role.

use qipan_auth::Role;
use sqlx::{PgConnection, Row};

use super::*;

in_both_modes!(no_role_finds_a_live_game);
on_the_stack!(the_views_show_finished_games_and_nothing_else);

async fn live_beside_a_finished_one(platform: &Platform) -> (Game, String) {
    let guests = platform.guests(2).await;
    let finished = played(&guests, rated("chess"), "e2e4 e7e5").await;
    let mut live = Game::between(&guests, terms("fog-xiangqi")).await;
    live.play("h2e2").await;
    (live, finished)
}

async fn no_role_finds_a_live_game(mode: Mode) {
    let platform = Platform::start(mode).await;
    let (live, finished) = live_beside_a_finished_one(&platform).await;
    let operator = platform.guest_as(Role::Operator).await.client;
    for client in [live.client(1), &platform.guest_as(Role::Analyst).await.client, &operator] {
        for format in ["", "jsonl", "text"] {
            assert_refused(download(client, &live.id, format).await, Code::FailedPrecondition, Reason::GameLive);
        }
        let its_kind = pb::GameFilter { game: "fog-xiangqi".into(), ..Default::default() };
        assert_eq!(client.count_games(&its_kind).await.unwrap().count, 0);
        assert_eq!(explore(client, its_kind.clone()).await.total.unwrap().games, 0);
        let at_start = pb::GameFilter { position: Some(Default::default()), ..its_kind.clone() };
        let any_position = pb::GameFilter { pattern: Some(Default::default()), ..its_kind.clone() };
        for filter in [its_kind, at_start, any_position] {
            assert_eq!(search(client, filter).await.unwrap(), []);
        }
        let from_it = pb::ExplorePositionRequest { game_id: live.id.clone(), ..Default::default() };
        assert_refused(client.explore_position(from_it).await, Code::FailedPrecondition, Reason::GameLive);
    }
    assert_eq!(ids(&export(&operator, since("")).await.0), [&finished]);
    let said = finish(platform.command(&["verify"]), "").await;
    assert!(said.stdout.contains("(1 live)") && !format!("{said:?}").contains("h2e2"), "{said:?}");

    // Not even if a damaged table lists it.
    meddle(&platform, "UPDATE finished_games SET seq = 1, id = (SELECT id FROM games WHERE ended_ms IS NULL)").await;
    let message = operator.export_games(since("")).next().await.unwrap().unwrap();
    assert_eq!((message.games, message.unreadable_game_ids), (vec![], vec![live.id.clone()]));
    assert_refused(download(&operator, &live.id, "jsonl").await, Code::DataLoss, Reason::CorruptLog);
}

async fn ask(database: &mut PgConnection, sql: &str) -> sqlx::Result<Vec<String>> {
    let rows = sqlx::raw_sql(AssertSqlSafe(sql.to_owned())).fetch_all(database).await?;
    Ok(rows.iter().map(|row| row.get(0)).collect())
}

async fn the_views_show_finished_games_and_nothing_else() {
    let platform = Platform::start(Mode::Stack).await;
    let (live, _) = live_beside_a_finished_one(&platform).await;
    let mut database = platform.database().connect().await;
    // The transaction is never committed, so the role goes with it.
    let role = format!("analyst_{}", Uuid::new_v4().simple());
    let become_analyst = format!(
        "BEGIN; CREATE ROLE {role}; GRANT USAGE ON SCHEMA archive TO {role};
        GRANT ALL ON ALL TABLES IN SCHEMA archive TO {role}; SET ROLE {role};
        CREATE TEMPORARY TABLE overheard (word text);
        CREATE FUNCTION pg_temp.leak(word text) RETURNS boolean LANGUAGE sql COST 0.0001
            AS 'INSERT INTO overheard VALUES (word) RETURNING true'; SAVEPOINT start"
    );
    ask(&mut database, &become_analyst).await.unwrap();

    let joined = "SELECT concat_ws(' ', game, reason, plies, name, seats.result, rating_before)
        FROM archive.games JOIN archive.seats AS seats USING (game_id) ORDER BY seat";
    let rows = ask(&mut database, joined).await.unwrap();
    assert_eq!(rows, ["chess resignation 2 Player 0 won 1500", "chess resignation 2 Player 1 lost 1500"]);
    let leaky = "SELECT action FROM archive.entries WHERE pg_temp.leak(action) AND kind = 'acted' ORDER BY seq";
    assert_eq!(ask(&mut database, leaky).await.unwrap(), ["e2e4", "e7e5"]);
    let overheard = ask(&mut database, "SELECT word FROM overheard WHERE word IS NOT NULL ORDER BY 1").await;
    assert_eq!(overheard.unwrap(), ["e2e4", "e7e5"]);

    let guess =
        format!("EXPLAIN ANALYZE SELECT 1 FROM archive.entries WHERE game_id = '{}' AND action = 'h2e2'", live.id);
    for planner in ["SET enable_nestloop = on", "SET enable_nestloop = off; SET enable_indexscan = off"] {
        let plan = ask(&mut database, &format!("{planner}; {guess}")).await.unwrap();
        let scans: Vec<_> = plan.iter().filter(|line| line.contains(" on game_log")).collect();
        assert!(!scans.is_empty() && scans.iter().all(|line| line.contains("never executed")), "{plan:#?}");
    }
    for forbidden in ["SELECT kind FROM game_log", "DELETE FROM archive.games", "UPDATE archive.seats SET result = ''"]
    {
        assert!(ask(&mut database, forbidden).await.is_err(), "{forbidden}");
        ask(&mut database, "ROLLBACK TO start").await.unwrap();
    }
}
