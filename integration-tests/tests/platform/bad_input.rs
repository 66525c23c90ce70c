//! Bad input gets a precise refusal, and writes nothing. The games are unclocked, so that nothing else writes either.

use qipan_auth::{Caller, Role, Secret, Tokens};
use qipan_table::Timestamp;

use crate::harness::*;

in_both_modes!(
    bad_requests_to_the_referee_are_refused,
    bad_tokens_are_refused_by_every_service,
    unknown_ids_are_not_found,
    impossible_terms_open_no_room,
    an_illegal_deployment_is_explained_to_its_owner_alone,
);

const INVALID: Code = Code::InvalidArgument;

async fn assert_unchanged(game: &Game) {
    for seat in 0..game.seats.len() {
        assert_eq!(&game.client(seat).game(&game.id).await.unwrap(), game.view(seat));
    }
}

async fn bad_requests_to_the_referee_are_refused(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, unclocked("xiangqi")).await;
    let (red, black, outsider) = (game.client(0), game.client(1), &platform.guest("Outsider").await.client);
    let (id, turn) = (&game.id, game.turn().token);
    let good = || pb::SubmitActionRequest { game_id: id.clone(), action: "h2e2".into(), turn, ..Default::default() };
    let action = |text: &str| pb::SubmitActionRequest { action: text.to_owned(), ..good() };
    let seat = |seat| pb::SubmitActionRequest { seat: Some(seat), ..good() };
    let request_id = |text: &str| pb::SubmitActionRequest { request_id: text.to_owned(), ..good() };
    for (client, request, code, reason) in [
        (red, action("a0a5"), INVALID, Reason::IllegalAction),
        (red, action("h9g7"), INVALID, Reason::IllegalAction),
        (red, action(""), INVALID, Reason::MalformedAction),
        (red, action("z9z9"), INVALID, Reason::MalformedAction),
        (red, action("炮二\0\u{1b}[2J"), INVALID, Reason::MalformedAction),
        (red, action(&"h".repeat(5000)), INVALID, Reason::MalformedAction),
        (red, action(&"h".repeat(70_000)), Code::ResourceExhausted, Reason::LimitReached),
        (red, action(&"h".repeat(5_000_000)), Code::ResourceExhausted, Reason::LimitReached),
        (red, pb::SubmitActionRequest { turn: 0, ..good() }, Code::Aborted, Reason::StaleTurn),
        (red, pb::SubmitActionRequest { turn: u32::MAX, ..good() }, Code::Aborted, Reason::StaleTurn),
        (red, pb::SubmitActionRequest { lag_ticket: "1.500.00".into(), ..good() }, INVALID, Reason::InvalidField),
        (red, request_id(&"x".repeat(65)), INVALID, Reason::InvalidField),
        (red, request_id("a\0b"), INVALID, Reason::InvalidField),
        (red, seat(u32::MAX), INVALID, Reason::InvalidField),
        (black, action("h9g7"), Code::FailedPrecondition, Reason::NotYourTurn),
        (black, seat(0), Code::PermissionDenied, Reason::NotYourSeat),
        (outsider, good(), Code::PermissionDenied, Reason::NotSeated),
    ] {
        let message = assert_refused(client.play_stub().submit_action(request).await, code, reason);
        assert!(message.len() < 300 && !message.contains(char::is_control), "{message:?}");
    }
    assert_refused(outsider.resign(id).await, Code::PermissionDenied, Reason::NotSeated);
    assert_refused(outsider.abort(id).await, Code::PermissionDenied, Reason::NotSeated);
    assert_refused(red.offer(id, pb::OfferKind::Unspecified).await, INVALID, Reason::InvalidField);
    assert_refused(red.offer(id, pb::OfferKind::Takeback).await, Code::FailedPrecondition, Reason::NotNow);
    assert_refused(red.answer(id, 1, pb::Answer::Unspecified).await, INVALID, Reason::InvalidField);
    assert_refused(red.answer(id, 1, pb::Answer::Accept).await, Code::Aborted, Reason::OfferGone);
    assert_unchanged(&game).await;

    game.play("H2-E2").await;
    let turn = game.turn();
    game.client(0).resign(&game.id).await.unwrap();
    assert_refused(game.client(1).act(&game.id, &turn, "h9g7").await, Code::FailedPrecondition, Reason::GameOver);
    let log = game.log().await;
    assert_eq!((log.len(), &acted(&log)[0].action[..]), (3, "h2e2"));
}

async fn bad_tokens_are_refused_by_every_service(mode: Mode) {
    let platform = Platform::start(mode).await;
    let game = Game::start(&platform, unclocked("xiangqi")).await;
    let (red, black) = (&game.seats[0].guest, &game.seats[1].guest);
    let caller = |life_ms| Caller {
        player: red.player.id.parse().unwrap(),
        role: Role::Player,
        credential: qipan_auth::Credential::Console,
        expires: Timestamp(now_ms() + life_ms),
    };
    let elsewhere = Tokens::new(&Secret::generate().unwrap()).unwrap();
    let (claims, _) = red.token.rsplit_once('.').unwrap();
    let (_, others_signature) = black.token.rsplit_once('.').unwrap();
    let with = |token: &str| platform.client().with_token(token).unwrap();
    for (client, reason) in [
        (platform.client().clone(), Reason::TokenMissing),
        (with("nonsense"), Reason::TokenInvalid),
        (with(&elsewhere.issue(caller(3_600_000)).unwrap()), Reason::TokenInvalid),
        (with(&format!("{claims}.{others_signature}")), Reason::TokenInvalid),
        (with(&format!("{claims}.")), Reason::TokenInvalid),
        (with(&platform.tokens().issue(caller(-60_000)).unwrap()), Reason::TokenExpired),
    ] {
        for refusal in [
            client.act(&game.id, &game.turn(), "h2e2").await.map(drop),
            client.resign(&game.id).await.map(drop),
            client.game(&game.id).await.map(drop),
            client.watch_game(&game.id).await.map(drop),
            client.create_room(terms("go")).await.map(drop),
            client.list_rooms(Default::default()).await.map(drop),
            client.players(&[]).await.map(drop),
            client.sync_time().await.map(drop),
            client.read_log(&game.id).await.map(drop),
        ] {
            assert_refused(refusal, Code::Unauthenticated, reason);
        }
    }
    assert_unchanged(&game).await;
    assert_eq!(red.client.list_rooms(Default::default()).await.unwrap().rooms, []);
}

async fn unknown_ids_are_not_found(mode: Mode) {
    let platform = Platform::start(mode).await;
    let client = platform.guest("Ada").await.client;
    let unknown = uuid::Uuid::now_v7().to_string();
    for (id, code, no_game, no_room) in [
        (&unknown[..], Code::NotFound, Reason::GameNotFound, Reason::RoomNotFound),
        ("00000000-0000-0000-0000-000000000000", Code::NotFound, Reason::GameNotFound, Reason::RoomNotFound),
        ("", INVALID, Reason::InvalidField, Reason::InvalidField),
        ("棋盘\0", INVALID, Reason::InvalidField, Reason::InvalidField),
    ] {
        let clocks = client.clock_stub().get_clocks(pb::GetClocksRequest { game_id: id.to_owned() }).await;
        assert_refused(clocks, code, no_game);
        assert_refused(client.act_as(id, 0, 1, "h2e2").await, code, no_game);
        assert_refused(client.game(id).await, code, no_game);
        assert_refused(client.watch_game(id).await.map(drop), code, no_game);
        assert_refused(client.read_log(id).await, code, no_game);
        assert_refused(client.join_room(id, None).await, code, no_room);
        assert_refused(client.leave_room(id).await, code, no_room);
        assert_refused(client.wait_for_game(pb::Room { id: id.to_owned(), ..Default::default() }).await, code, no_room);
    }
    assert_eq!(client.players(&[unknown]).await.unwrap(), []);
    for name in ["棋".repeat(41), "a\0b".to_owned(), "a\u{1b}[2J".to_owned()] {
        assert_refused(client.sign_in_guest(&name).await.map(drop), INVALID, Reason::InvalidField);
    }
}

async fn impossible_terms_open_no_room(mode: Mode) {
    let platform = Platform::start(mode).await;
    let client = platform.guest("Ada").await.client;
    let none = pb::TimeControl::default();
    let clock = |clock| pb::Terms { clock: Some(clock), ..terms("xiangqi") };
    let board = |pairs| terms_with("snakes-and-ladders", &[("board", pairs)]);
    for (terms, reason, cause) in [
        (terms("draughts"), Reason::UnknownGame, "draughts"),
        (terms_with("go", &[("colour", "red")]), Reason::InvalidOption, "colour"),
        (terms_with("go", &[("size", "1000")]), Reason::InvalidOption, "size"),
        (terms_with("chinese-checkers", &[("seats", "5")]), Reason::InvalidOption, "seats"),
        (terms_with("chinese-checkers", &[("seats", "6"), ("pieces", "15")]), Reason::InvalidOption, "pieces"),
        (board("10-20,20-10"), Reason::InvalidOption, "loop"),
        (board("10-101"), Reason::InvalidOption, "101"),
        (clock(pb::TimeControl { total_ms: 999, ..none }), Reason::InvalidClock, "total"),
        (clock(pb::TimeControl { per_move_ms: u32::MAX, ..none }), Reason::InvalidClock, "per move"),
        (clock(pb::TimeControl { increment_ms: 1000, ..none }), Reason::InvalidClock, "increment"),
        (clock(pb::TimeControl { byo_yomi_periods: 3, ..none }), Reason::InvalidClock, "byo-yomi"),
        (clock(pb::TimeControl { days_per_move: u32::MAX, ..none }), Reason::InvalidClock, "days"),
        (clock(pb::TimeControl { days_per_move: 1, total_ms: 1000, ..none }), Reason::InvalidClock, "days"),
        (clock(pb::TimeControl { deployment_ms: 1000, ..none }), Reason::InvalidClock, "deployment"),
        (pb::Terms { grace_ms: 1, ..terms("go") }, Reason::InvalidClock, "grace"),
    ] {
        let message = assert_refused(client.create_room(terms).await, INVALID, reason);
        assert!(message.contains(cause), "{message:?} does not name {cause:?}");
    }
    let room = |terms, seat, one_device| pb::CreateRoomRequest { terms, seat, one_device, ..Default::default() };
    let rated = pb::Terms { rated: true, ..terms("go") };
    for (request, code, reason) in [
        (room(None, None, false), INVALID, Reason::InvalidField),
        (room(Some(terms("go")), Some(2), false), INVALID, Reason::InvalidField),
        (room(Some(terms("fog-xiangqi")), None, true), Code::FailedPrecondition, Reason::NotAllowed),
        (room(Some(rated), None, true), Code::FailedPrecondition, Reason::NotAllowed),
    ] {
        assert_refused(client.create_room_with(request).await, code, reason);
    }
    assert_refused(client.describe(&terms("draughts")).await, INVALID, Reason::UnknownGame);
    assert_eq!(client.list_rooms(Default::default()).await.unwrap().rooms, []);
    let live = client.view_stub().list_live_games(pb::ListLiveGamesRequest::default()).await.unwrap();
    assert_eq!(live.into_inner().games, []);
}

async fn an_illegal_deployment_is_explained_to_its_owner_alone(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, unclocked("junqi")).await;
    let turns = [0, 1].map(|seat| game.seats[seat].watch.turn().unwrap().clone());
    for (deployment, rule) in [
        ("XGDDB BRR TTCC CPP PEEMX LFLLE", "bomb"),
        ("MGDDB BRR TTCC CPP PEEXX FLLLE", "flag"),
        ("MGDDB LRR TTCC CPP PEEXX BFLLE", "mine"),
    ] {
        let message =
            assert_refused(game.client(1).act(&game.id, &turns[1], deployment).await, INVALID, Reason::IllegalAction);
        assert!(message.contains(rule), "{message:?} does not name the {rule}");
    }
    assert_unchanged(&game).await;

    // Both deploy at once, and neither makes the other's turn stale.
    let deploy = async |seat: usize| {
        game.client(seat).act(&game.id, &turns[seat], "MGDDB BRR TTCC CPP PEEXX LFLLE").await.unwrap()
    };
    let (first, second) = tokio::join!(deploy(0), deploy(1));
    game.reach(first.max(second)).await;
    for seat in [0, 1] {
        assert_eq!((game.view(seat).pieces.len(), known_pieces(game.view(seat)).len()), (50, 25));
    }
}
