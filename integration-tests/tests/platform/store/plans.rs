//! Postgres's plans in a rush that its statistics know nothing of.

use sqlx::AssertSqlSafe;

use crate::harness::*;

on_the_stack!(one_players_rooms_and_tickets_are_found_without_reading_everyones);

const QUIET_PAST: &str = "INSERT INTO rooms (id, host_id, game, terms, seats, state, version, created_ms, life_ms, touched_ms)
        SELECT gen_random_uuid(), gen_random_uuid(), 'go', '', '', 'closed', 1, 0, 2000, 0 FROM generate_series(1, 5000);
    INSERT INTO tickets (id, player_id, game, terms, rating, state, created_ms, life_ms, touched_ms)
        SELECT id, host_id, game, terms, 0, 'expired', 0, 2000, 0 FROM rooms;
    ANALYZE";

async fn one_players_rooms_and_tickets_are_found_without_reading_everyones() {
    let database = Database::migrated().await;
    let mut connection = database.connect().await;
    sqlx::raw_sql(QUIET_PAST).execute(&mut connection).await.unwrap();
    for (rows, key) in [
        ("rooms WHERE state = 'open'", "host_id"),
        ("rooms WHERE state = 'open'", "id"),
        ("tickets WHERE state = 'waiting'", "player_id"),
        ("tickets WHERE state = 'waiting'", "id"),
    ] {
        let explain = format!("EXPLAIN SELECT 1 FROM {rows} AND {key} = ANY (ARRAY(SELECT gen_random_uuid()))");
        let plan: Vec<String> = sqlx::query_scalar(AssertSqlSafe(explain)).fetch_all(&mut connection).await.unwrap();
        assert!(plan.concat().contains(&format!("Index Cond: ({key} = ")), "{plan:#?}");
    }
}
