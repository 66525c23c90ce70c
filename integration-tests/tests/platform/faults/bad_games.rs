//! A game whose rules panic, or whose log is corrupt, fails by itself.

use crate::harness::*;

in_both_modes!(a_panic_in_the_rules_fails_that_game_alone);
on_the_stack!(a_corrupt_log_fails_that_game_alone);

async fn start(mode: Mode) -> (Platform, Vec<Guest>) {
    let setup = Platform::setup(mode).replicas(Service::Rules, 1).env("QIPAN_METRICS_LISTEN", "127.0.0.1:0");
    let platform = setup.start().await;
    let guests = platform.guests(2).await;
    (platform, guests)
}

async fn failures(platform: &Platform, service: Service) -> u64 {
    let log = platform.process(service, 0).log();
    let address = log.rsplit_once("metrics on http://").unwrap().1.split_once('/').unwrap().0;
    let (_, metrics) = http_get(address.parse().unwrap(), "/metrics").await.unwrap();
    let line = metrics.lines().find(|line| line.starts_with("qipan_game_failures_total"));
    line.map_or(0, |line| line.rsplit_once(' ').unwrap().1.parse().unwrap())
}

async fn until_failures_pass(platform: &Platform, service: Service, count: u64) {
    let what = format!("{service:?} to count a failure");
    eventually(&what, async || (failures(platform, service).await > count).then_some(())).await;
}

async fn unwatched(guests: &[Guest], terms: pb::Terms) -> String {
    let room = guests[0].client.create_room(terms).await.unwrap();
    guests[1].client.join_room(&room.id, None).await.unwrap().game_id
}

/// A game is made, shown, flagged, archived, settled and played again.
async fn assert_every_consumer_works(guests: &[Guest]) {
    let mut game = Game::begun(guests, pb::Terms { rated: true, ..per_move("xiangqi", 2000) }).await;
    assert_eq!(ending(&game.log().await).1.reason, "timeout");
    for guest in guests {
        guest.client.offer(&game.id, pb::OfferKind::Restart).await.unwrap();
    }
    game.until(|table| !table.next_game_id.is_empty()).await;
    Game::join(guests, &game.table().next_game_id).await;
    let request = || pb::GetResultRequest { game_id: game.id.clone() };
    let settled = eventually("the game to be settled", async || {
        guests[0].client.result_stub().get_result(request()).await.ok()?.into_inner().result
    });
    assert_eq!(settled.await.rating_changes.len(), 2);
}

async fn a_panic_in_the_rules_fails_that_game_alone(mode: Mode) {
    let (platform, guests) = start(mode).await;
    let mut game = Game::between(&guests, unclocked("fragile")).await;
    assert_eq!(failures(&platform, Service::Rules).await, 0);
    assert_refused(game.client(0).act(&game.id, &game.turn(), "crash").await, Code::DataLoss, Reason::CorruptLog);
    assert_eq!(failures(&platform, Service::Rules).await, 1);
    // Nothing was logged, so the game can go another way.
    game.play("pass").await;

    let before = failures(&platform, Service::Projection).await;
    let seq = game.client(1).act(&game.id, &game.turn(), "blind").await.unwrap();
    assert_refused(game.seats[0].watch.reach(seq).await, Code::DataLoss, Reason::CorruptLog);
    assert_refused(game.client(1).game(&game.id).await, Code::DataLoss, Reason::CorruptLog);
    until_failures_pass(&platform, Service::Projection, before).await;
    drop(game);

    let before = failures(&platform, Service::Rules).await;
    let unflaggable = Game::begun(&guests, per_move("fragile", 1000)).await.id;
    until_failures_pass(&platform, Service::Rules, before + 1).await;
    assert_every_consumer_works(&guests).await;
    assert_refused(guests[0].client.read_log(&unflaggable).await, Code::FailedPrecondition, Reason::GameLive);
}

async fn a_corrupt_log_fails_that_game_alone() {
    let (mut platform, guests) = start(Mode::Stack).await;
    platform.process_mut(Service::Clocks, 0).kill();
    let id = unwatched(&guests, per_move("xiangqi", 1000)).await;
    guests[0].client.game(&id).await.unwrap();
    platform.process_mut(Service::Rules, 0).kill();
    // Also a restart of that game, and a match that cannot be read.
    let damage = format!(
        "SET session_replication_role = replica; UPDATE game_log SET entry = '\\xff' WHERE game_id = '{id}';
        INSERT INTO restarts VALUES (gen_random_uuid(), '{id}');
        INSERT INTO matches (game_id, charter, sent_ms) VALUES (gen_random_uuid(), '\\xff', 0)"
    );
    sqlx::raw_sql(sqlx::AssertSqlSafe(damage)).execute(&mut platform.database().connect().await).await.unwrap();
    // With rules away, only the outbox can bring this match to it.
    let queued = unwatched(&guests, unclocked("xiangqi")).await;
    platform.process_mut(Service::Rules, 0).restart().await;
    platform.process_mut(Service::Clocks, 0).restart().await;

    until_failures_pass(&platform, Service::Rules, 0).await;
    until_failures_pass(&platform, Service::Matchmaking, 0).await;
    assert_refused(guests[0].client.act_as(&id, 0, 1, "h2e2").await, Code::DataLoss, Reason::CorruptLog);
    assert_refused(guests[0].client.game(&id).await, Code::DataLoss, Reason::CorruptLog);
    until_failures_pass(&platform, Service::Projection, 0).await;
    Game::join(&guests, &queued).await.play("h2e2").await;
    assert_every_consumer_works(&guests).await;
}
