//! Ratings, coins, the feed of results and operators' rulings, as clients meet them.

use futures::future::join_all;
use qipan_auth::Role;
use qipan_client::{Change, ResultFeed};
use qipan_results::store::STARTING_GRANT;

use crate::harness::*;

in_both_modes!(
    rated_games_make_ratings_a_history_and_a_leaderboard,
    the_leaderboard_skips_any_number_of_erased_players,
    games_that_end_at_once_never_overdraw_a_player,
    the_feed_is_filtered_resumed_and_told_of_corrections,
    a_ruling_ends_a_live_game_before_its_watchers,
    rulings_put_ratings_and_coins_right_once,
    bad_requests_about_results_are_refused,
);

async fn start(mode: Mode) -> Platform {
    Platform::setup(mode).replicas(Service::Matchmaking, 2).start().await
}

fn rated(game: &str) -> pb::Terms {
    pb::Terms { rated: true, ..terms(game) }
}

/// Plays a game that `loser` resigns, and waits for its result.
async fn beat(winner: &Guest, loser: &Guest, terms: pb::Terms) -> pb::GameResult {
    let game = Game::begun(&[winner.clone(), loser.clone()], terms).await;
    loser.client.resign(&game.id).await.unwrap();
    winner.client.result(&game.id).await.unwrap()
}

async fn rating(guest: &Guest) -> pb::Rating {
    guest.client.ratings("").await.unwrap().pop().unwrap()
}

/// The whole ledger, oldest first, once it has been checked against the balance.
async fn ledger(guest: &Guest) -> Vec<(pb::CoinEntryKind, i64)> {
    let (mut entries, mut request) = (Vec::new(), pb::ListCoinEntriesRequest { page_size: 2, ..Default::default() });
    while entries.is_empty() || !request.page_token.is_empty() {
        let page = guest.client.coin_entries(request.clone()).await.unwrap();
        entries.extend(page.entries);
        request.page_token = page.next_page_token;
    }
    let mut balance = 0;
    for (number, entry) in (1..).zip(entries.iter().rev()) {
        balance += entry.amount;
        assert_eq!((entry.number, entry.balance), (number, balance));
    }
    assert_eq!(guest.client.balance().await.unwrap(), balance);
    entries.iter().rev().map(|entry| (entry.kind(), entry.amount)).collect()
}

async fn rated_games_make_ratings_a_history_and_a_leaderboard(mode: Mode) {
    let platform = start(mode).await;
    let [ada, bo, cy] = &platform.guests(3).await[..] else { panic!("not three guests") };
    assert!(!beat(ada, bo, terms("chess")).await.rated && !beat(ada, bo, rated("jungle")).await.rated);
    assert_eq!(ada.client.ratings("").await.unwrap(), []);

    let board = async |page_token: &str| {
        let request = pb::ListLeadersRequest { game: "chess".into(), page_size: 1, page_token: page_token.into() };
        cy.client.leaders(request).await.unwrap()
    };
    let mut results = Vec::new();
    for round in 0..10 {
        assert_eq!(board("").await.leaders, []);
        let (winner, loser) = if round % 3 == 1 { (bo, ada) } else { (ada, bo) };
        results.push(beat(winner, loser, rated("chess")).await);
    }
    assert_eq!(
        results[0].rating_changes.iter().map(|it| it.rating_after.round()).collect::<Vec<_>>(),
        [1662.0, 1338.0]
    );
    beat(cy, bo, rated("chess")).await;
    assert!(rating(cy).await.provisional && !rating(ada).await.provisional);

    let first = board("").await;
    let second = board(&first.next_page_token).await;
    let line =
        |leader: &pb::Leader| (leader.place, leader.player.clone().unwrap(), leader.rating.as_ref().unwrap().games);
    let lines: Vec<_> = first.leaders.iter().chain(&second.leaders).map(line).collect();
    assert_eq!(lines, [(1, ada.player.clone(), 10), (2, bo.player.clone(), 11)]);
    assert_eq!(second.next_page_token, "");

    let (player_id, game) = (ada.player.id.clone(), "chess".to_owned());
    let request = pb::ListRatingHistoryRequest { player_id, game, page_size: 6, page_token: String::new() };
    let newer = cy.client.rating_history(request.clone()).await.unwrap();
    let request = pb::ListRatingHistoryRequest { page_token: newer.next_page_token, ..request };
    let history = [newer.entries, cy.client.rating_history(request).await.unwrap().entries].concat();
    assert!(history.iter().rev().map(|entry| &entry.game_id).eq(results.iter().map(|result| &result.game_id)));
    let changes: Vec<_> = history.iter().map(|entry| entry.change.unwrap()).collect();
    assert!(changes.windows(2).all(|pair| pair[0].rating_before == pair[1].rating_after));
    assert_eq!(changes[0].rating_after, rating(ada).await.rating);

    let operator = platform.guest_as(Role::Operator).await.client;
    let top = async || line(&board("").await.leaders[0]);
    operator.ban_player(&ada.player.id, "engine use", None).await.unwrap();
    assert_eq!(top().await, (1, bo.player.clone(), 11));
    operator.unban_player(&ada.player.id).await.unwrap();
    assert_eq!(top().await, lines[0]);
    operator.erase_player(&ada.player.id).await.unwrap();
    assert_eq!(top().await, (1, bo.player.clone(), 11));
}

async fn the_leaderboard_skips_any_number_of_erased_players(mode: Mode) {
    const PLAYER: &str = "INSERT INTO players (id, display_name, created_ms, erased_ms) VALUES ($1, 'P', 0, $2)";
    const RATING: &str = "INSERT INTO ratings VALUES ($1, 'chess', $2, 50, 0.06, 20, $3, $3 + 3600000)";
    let platform = start(mode).await;
    let (db, mut shown) = (platform.db(), Vec::new());
    let mut transaction = db.begin().await.unwrap();
    for place in 0..400 {
        let (id, erased) = (uuid::Uuid::new_v4(), (place % 300 != 299 && place != 60).then_some(1_i64));
        transaction.query(PLAYER, &[&id, &erased]).execute().await.unwrap();
        transaction.query(RATING, &[&id, &f64::from(2500 - place), &now_ms()]).execute().await.unwrap();
        shown.extend(erased.is_none().then(|| id.to_string()));
    }
    transaction.commit().await.unwrap();
    let request = pb::ListLeadersRequest { game: "chess".to_owned(), page_size: 3, ..Default::default() };
    let board = platform.guest("Reader").await.client.leaders(request).await.unwrap();
    assert_eq!(Vec::from_iter(board.leaders.into_iter().map(|leader| leader.player.unwrap().id)), shown);
}

async fn games_that_end_at_once_never_overdraw_a_player(mode: Mode) {
    let platform = start(mode).await;
    let (loser, winners) = (platform.guest("Lu").await, platform.guests(5).await);
    let sit = async |winner: &Guest| Game::begun(&[winner.clone(), loser.clone()], terms("fanfan")).await;
    let games = join_all(winners.iter().map(sit)).await;
    let resign = async |game: &Game| {
        loser.client.resign(&game.id).await.unwrap();
        loser.client.result(&game.id).await.unwrap().coin_changes
    };
    let mut changes = join_all(games.iter().map(resign)).await;
    for (winner, change) in winners.iter().zip(&changes) {
        assert_eq!(winner.client.balance().await.unwrap(), STARTING_GRANT + change[0]);
    }
    changes.sort();
    assert_eq!(changes, [[0, 0], [0, 0], [1900, -2000], [3800, -4000], [3800, -4000]]);
    let amounts: Vec<_> = ledger(&loser).await.into_iter().map(|(_, amount)| amount).collect();
    assert_eq!(amounts, [STARTING_GRANT, -4000, -4000, -2000]);
}

async fn the_feed_is_filtered_resumed_and_told_of_corrections(mode: Mode) {
    let platform = start(mode).await;
    let (operator, analyst) = (platform.guest_as(Role::Operator).await, platform.guest_as(Role::Analyst).await);
    let (ada, bo) = (platform.guest("Ada").await, platform.guest("Bo").await);
    let open = async |request| analyst.client.watch_results(request).await.unwrap();
    let expect = async |feed: &mut ResultFeed, results: &[&pb::GameResult]| {
        for result in results {
            assert_eq!(&feed.next().await.unwrap(), *result);
        }
    };
    let chess = beat(&ada, &bo, rated("chess")).await;
    let mut all = open(Default::default()).await;
    let mut fresh = open(pb::WatchResultsRequest { from_now: true, ..Default::default() }).await;
    expect(&mut all, &[&chess]).await;
    let cursor = all.cursor().to_owned();

    let go = beat(&bo, &ada, terms("go")).await;
    let seq = operator.client.void_game(&chess.game_id, "a test game").await.unwrap();
    let voided = ada.client.result(&chess.game_id).await.unwrap();
    assert_eq!((voided.seq, voided.end_time_ms, voided.rated), (seq, chess.end_time_ms, false));
    assert_eq!(voided.ruling_reason, "a test game");

    let mut resumed = open(pb::WatchResultsRequest { cursor, ..Default::default() }).await;
    for feed in [&mut all, &mut fresh, &mut resumed] {
        expect(feed, &[&go, &voided]).await;
    }
    expect(&mut open(pb::WatchResultsRequest { game: "go".into(), ..Default::default() }).await, &[&go]).await;
    let one_game = pb::WatchResultsRequest { game_id: chess.game_id.clone(), ..Default::default() };
    expect(&mut open(one_game).await, &[&chess, &voided]).await;

    // As after a restore: the cursor is of a result that the feed does not have.
    let mut first = open(pb::WatchResultsRequest { from_now: true, ..Default::default() }).await;
    let cursor = format!("ff.{}", first.cursor().split_once('.').unwrap().1);
    let later = beat(&ada, &bo, terms("go")).await;
    expect(&mut first, &[&later]).await;
    expect(&mut open(pb::WatchResultsRequest { cursor, ..Default::default() }).await, &[&later]).await;
}

async fn a_ruling_ends_a_live_game_before_its_watchers(mode: Mode) {
    let platform = start(mode).await;
    let operator = platform.guest_as(Role::Operator).await;
    let mut game = Game::start(&platform, rated("fog-xiangqi")).await;
    game.play("h2e2 a6a5").await;
    let qipan = async |args: &[&str]| {
        let mut command = platform.command(args);
        command.env("QIPAN_TOKEN", &operator.token);
        finish(command, "").await.success()
    };
    let said = qipan(&["admin", "adjudicate", &game.id, "--ranks", "2,1", "--reason", "outside help"]).await;
    assert!(said.ends_with("Seat 0: rating 1500 -> 1338\nSeat 1: rating 1500 -> 1662\n"), "{said}");
    let notice = loop {
        if let Change::Update(notices) = game.seats[0].watch.next().await.unwrap().unwrap()
            && let Some(notice) = notices.into_iter().find(|notice| notice.kind() == pb::NoticeKind::Adjudicated)
        {
            break notice;
        }
    };
    assert_eq!((notice.ruling_reason.as_str(), game.outcome().await.winners), ("outside help", vec![1]));
    assert!(game.view(0).fog.is_empty() && game.view(0).history[1].action == "a6a5" && game.table().seed.len() == 32);
    assert_refused(game.client(0).resign(&game.id).await, Code::FailedPrecondition, Reason::GameOver);

    qipan(&["admin", "void", &game.id, "--reason", "on appeal"]).await;
    game.until(|table| table.ruling_reason == "on appeal").await;
    assert_eq!(game.outcome().await.reason, "voided");
    let log = game.log().await;
    let Some(pb::event::Kind::Ruled(ruled)) = events(&log).last() else { panic!("the log ends with no ruling") };
    assert_eq!(ruled.operator_id, operator.player.id);
    let replay = qipan(&["replay", &game.id]).await;
    assert!(replay.contains("* an operator voids the game: on appeal\nResult: none (voided)\n"), "{replay}");

    if mode == Mode::Stack {
        let row = sqlx::query_as("SELECT reason, winners, (SELECT count(*) FROM live_players) FROM games");
        let row: (String, i16, i64) = row.fetch_one(&mut platform.database().connect().await).await.unwrap();
        assert_eq!(row, ("voided".to_owned(), 0, 0));
    }
}

async fn rulings_put_ratings_and_coins_right_once(mode: Mode) {
    use pb::CoinEntryKind::{Correction, Game as Played, Grant};
    let platform = start(mode).await;
    let operator = platform.guest_as(Role::Operator).await.client;
    let [ada, bo, cy] = &platform.guests(3).await[..] else { panic!("not three guests") };
    let game_id = beat(ada, bo, rated("fanfan")).await.game_id;
    beat(cy, ada, terms_with("fanfan", &[("stake", "20")])).await;
    beat(cy, ada, terms("fanfan")).await;
    assert_eq!(ada.client.balance().await.unwrap(), 1800);

    let request = pb::VoidGameRequest { game_id: game_id.clone(), reason: "collusion".into(), request_id: "1".into() };
    let void = async |_| operator.retry(|| async { operator.ruling_stub().void_game(request.clone()).await }).await;
    let seqs: Vec<_> = join_all((0..8).map(void)).await.into_iter().map(|reply| reply.unwrap().seq).collect();
    let result = operator.result(&game_id).await.unwrap();
    assert_eq!((seqs, result.coin_changes), (vec![result.seq; 8], vec![-1800, 4000]));
    assert_eq!(
        ledger(ada).await,
        [(Grant, 10_000), (Played, 3800), (Played, -8000), (Played, -4000), (Correction, -1800)]
    );
    assert_eq!(ledger(bo).await, [(Grant, 10_000), (Played, -4000), (Correction, 4000)]);
    for guest in [ada, bo] {
        let pb::Rating { rating, deviation, games, .. } = rating(guest).await;
        assert_eq!((rating, deviation, games), (1500.0, 350.0, 0));
    }

    // Two rulings in a row, the second perhaps before the first is settled.
    operator.adjudicate_game(&game_id, &[1, 1], "a draw").await.unwrap();
    operator.adjudicate_game(&game_id, &[2, 1], "no, a win").await.unwrap();
    assert_eq!(operator.result(&game_id).await.unwrap().ruling_reason, "no, a win");
    let winner = rating(bo).await;
    assert_eq!((winner.rating.round(), winner.games), (1662.0, 1));
    let request = pb::ListRatingHistoryRequest { game: "fanfan".into(), ..Default::default() };
    let history = bo.client.rating_history(request).await.unwrap().entries;
    assert_eq!(history.iter().map(|entry| entry.correction).collect::<Vec<_>>(), [true, true, true, false]);
}

async fn bad_requests_about_results_are_refused(mode: Mode) {
    let platform = start(mode).await;
    let (operator, analyst) = (platform.guest_as(Role::Operator).await, platform.guest_as(Role::Analyst).await);
    let (operator, analyst) = (operator.client, analyst.client);
    let game = Game::start(&platform, terms("four-junqi")).await;
    let (id, player, nobody) = (&game.id, game.client(0), &uuid::Uuid::now_v7().to_string());
    let invalid = |result: Result<(), qipan_client::Error>, field: &str| {
        let message = assert_refused(result, Code::InvalidArgument, Reason::InvalidField);
        assert!(message.starts_with(field), "{message}");
    };
    let forbidden = |result: Result<(), _>| assert_refused::<()>(result, Code::PermissionDenied, Reason::RoleRequired);

    forbidden(analyst.void_game(id, "why").await.map(drop));
    forbidden(player.adjudicate_game(id, &[1, 2, 1, 2], "why").await.map(drop));
    invalid(operator.void_game(id, " ").await.map(drop), "reason");
    invalid(operator.void_game(id, &"x".repeat(201)).await.map(drop), "reason");
    invalid(operator.adjudicate_game(id, &[], "why").await.map(drop), "ranks must give each");
    invalid(operator.adjudicate_game(id, &[1, 2, 3, 4], "why").await.map(drop), "ranks must give allies");
    assert_refused(operator.void_game(nobody, "why").await, Code::NotFound, Reason::GameNotFound);
    assert_refused(player.result(nobody).await, Code::NotFound, Reason::GameNotFound);
    assert_refused(player.result(id).await, Code::FailedPrecondition, Reason::GameLive);

    forbidden(player.watch_results(Default::default()).await.map(drop));
    for cursor in ["x", "1", "-1.1", "1.1.1"] {
        let request = pb::WatchResultsRequest { cursor: cursor.into(), ..Default::default() };
        invalid(analyst.watch_results(request).await.map(drop), "cursor");
    }

    let board = |game: &str, page_size, token: &str| {
        player.leaders(pb::ListLeadersRequest { game: game.into(), page_size, page_token: token.into() })
    };
    invalid(board("go", 201, "").await.map(drop), "page_size");
    invalid(board("go", 0, &format!("1.7ff8000000000000.{nobody}")).await.map(drop), "page_token");
    assert_refused(board("backgammon", 0, "").await, Code::InvalidArgument, Reason::UnknownGame);

    let of = |player_id: &str| pb::ListCoinEntriesRequest { player_id: player_id.into(), ..Default::default() };
    let other = &game.seats[1].guest.player.id;
    forbidden(player.coin_entries(of(other)).await.map(drop));
    assert_eq!(operator.coin_entries(of(other)).await.unwrap().entries[0].amount, STARTING_GRANT);
    assert_refused(operator.coin_entries(of(nobody)).await, Code::NotFound, Reason::PlayerNotFound);
}
