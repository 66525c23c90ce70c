//! All that happens at the table besides moves.

use pb::Answer::{Accept, Decline, Withdraw};
use pb::OfferKind::{Draw, Restart, Takeback};

use crate::harness::*;

in_both_modes!(
    a_draw_needs_the_other_seats_consent,
    a_takeback_returns_the_turn_and_its_clock,
    a_restart_and_a_rematch_make_linked_games,
    a_game_can_be_aborted_until_both_have_moved,
    one_player_can_hold_every_seat,
    the_rest_play_on_when_one_of_many_resigns,
);

const NOT_NOW: Code = Code::FailedPrecondition;

/// Makes an offer, and returns its id once everyone has seen it.
async fn offer(game: &mut Game, seat: usize, kind: pb::OfferKind) -> u32 {
    let seq = game.client(seat).offer(&game.id, kind).await.unwrap();
    game.reach(seq).await;
    game.table().offers.iter().find(|offer| offer.kind() == kind && offer.seat == seat as u32).unwrap().id
}

async fn answer(game: &mut Game, seat: usize, offer: u32, answer: pb::Answer) {
    let seq = game.client(seat).answer(&game.id, offer, answer).await.unwrap();
    game.reach(seq).await;
}

async fn a_draw_needs_the_other_seats_consent(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("xiangqi")).await;
    let lapsing = offer(&mut game, 0, Draw).await;
    game.play("h2e2").await;
    assert_eq!(game.table().offers[0].awaiting, [1]);
    assert_refused(game.client(0).offer(&game.id, Draw).await, NOT_NOW, Reason::OfferOpen);
    assert_refused(game.client(0).answer(&game.id, lapsing, Accept).await, NOT_NOW, Reason::NotNow);
    game.play("h9g7").await;
    assert_refused(game.client(1).answer(&game.id, lapsing, Accept).await, Code::Aborted, Reason::OfferGone);

    for (seat, reply) in [(1, Decline), (0, Withdraw)] {
        let id = offer(&mut game, 0, Draw).await;
        answer(&mut game, seat, id, reply).await;
        assert_eq!((&game.table().offers[..], &game.table().outcome), (&[][..], &None));
    }
    assert_refused(game.client(0).offer(&game.id, Draw).await, Code::ResourceExhausted, Reason::TooManyOffers);

    let id = offer(&mut game, 1, Draw).await;
    answer(&mut game, 0, id, Accept).await;
    let log = game.log().await;
    assert_eq!((&ending(&log).1.reason[..], &ending(&log).1.ranks[..]), ("agreement", &[1, 1][..]));
}

async fn a_takeback_returns_the_turn_and_its_clock(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("xiangqi")).await;
    game.play("h2e2").await;
    let crossed = offer(&mut game, 0, Takeback).await;
    let (before, old_turn) = (game.view(1).clone(), game.turn());
    game.play("h9g7").await;
    assert_refused(game.client(1).answer(&game.id, crossed, Accept).await, Code::Aborted, Reason::OfferGone);

    let id = offer(&mut game, 1, Takeback).await;
    answer(&mut game, 0, id, Accept).await;
    assert_eq!((&game.view(1).pieces, &game.view(1).history), (&before.pieces, &before.history));
    assert_eq!(game.table().seats.iter().map(|seat| seat.deadline_ms.is_some()).collect::<Vec<_>>(), [false, true]);
    assert_refused(game.client(1).act(&game.id, &old_turn, "h9g7").await, Code::Aborted, Reason::StaleTurn);
    game.play("b9c7").await;
    game.client(0).resign(&game.id).await.unwrap();
    assert_eq!(acted(&game.log().await).len(), 3);

    let mut rated = Game::between(&game.guests(), pb::Terms { rated: true, ..terms("xiangqi") }).await;
    rated.play("h2e2").await;
    assert_refused(rated.client(0).offer(&rated.id, Takeback).await, NOT_NOW, Reason::NotAllowed);
}

/// Agrees on a new game, and checks that it is linked to the old one, whose stream ends.
async fn go_on(mut old: Game) -> (pb::Outcome, Game) {
    let stream = RawWatch::open(old.client(0), &old.id).await;
    let id = offer(&mut old, 0, Restart).await;
    answer(&mut old, 1, id, Accept).await;
    stream.end().await.unwrap();
    old.log().await;
    assert_refused(old.client(0).offer(&old.id, Restart).await, NOT_NOW, Reason::GameOver);

    let new = Game::join(&old.guests(), &old.table().next_game_id).await;
    let [was, is] = [&old, &new].map(|game| game.view(0).info.clone().unwrap());
    assert_eq!((&is.previous_game_id, &is.terms), (&old.id, &was.terms));
    assert!(is.player_ids.iter().eq(was.player_ids.iter().rev()));
    assert_ne!(is.seed_hash, was.seed_hash);
    assert_eq!(new.view(0).history, []);
    (old.outcome().await, new)
}

async fn a_restart_and_a_rematch_make_linked_games(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("tic-tac-toe")).await;
    game.play("b2").await;
    let (restarted, mut game) = go_on(game).await;
    assert_eq!((&restarted.reason[..], &restarted.ranks[..]), ("restart", &[][..]));

    game.play("a1 b1 a2 b2 a3").await;
    let (finished, mut game) = go_on(game).await;
    assert_eq!(finished.winners, [0]);
    game.play("b2").await;
}

async fn a_game_can_be_aborted_until_both_have_moved(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("xiangqi")).await;
    game.play("h2e2").await;
    game.client(1).abort(&game.id).await.unwrap();
    let outcome = game.outcome().await;
    assert_eq!((&outcome.reason[..], &outcome.ranks[..], outcome.unrated), ("aborted", &[][..], true));

    let mut game = Game::between(&game.guests(), terms("xiangqi")).await;
    game.play("h2e2 h9g7").await;
    assert_refused(game.client(1).abort(&game.id).await, NOT_NOW, Reason::NotNow);
}

async fn one_player_can_hold_every_seat(mode: Mode) {
    let platform = Platform::start(mode).await;
    let guest = platform.guest("Ada").await;
    let request = pb::CreateRoomRequest { terms: Some(terms("tic-tac-toe")), one_device: true, ..Default::default() };
    let room = guest.client.create_room_with(request).await.unwrap();
    let mut watch = guest.client.watch_game(&room.game_id).await.unwrap();
    assert_eq!(watch.view().info.as_ref().unwrap().your_seats, [0, 1]);

    for action in ["a1", "c3", "takeback", "b1", "a2", "b2", "a3"] {
        let seq = match action {
            "takeback" => guest.client.offer(&room.game_id, Takeback).await,
            _ => guest.client.act(&room.game_id, watch.turn().unwrap(), action).await,
        };
        watch.reach(seq.unwrap()).await.unwrap();
    }
    assert!(watch.view().history.iter().map(|ply| &ply.action).eq(["a1", "b1", "a2", "b2", "a3"]));
    assert_eq!(watch.outcome().unwrap().winners, [0]);
}

async fn the_rest_play_on_when_one_of_many_resigns(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms_with("chinese-checkers", &[("seats", "4")])).await;
    let mut rng = qipan_client::inputs::Rng::with_seed(1);
    assert!(game.begin().await);
    game.act(&game.random_action(&mut rng)).await;
    let seq = game.client(1).resign(&game.id).await.unwrap();
    game.reach(seq).await;
    assert_eq!(game.table().seats.iter().map(|seat| seat.out).collect::<Vec<_>>(), [false, true, false, false]);
    assert_refused(game.client(1).offer(&game.id, Draw).await, NOT_NOW, Reason::SeatOut);
    assert_refused(game.client(1).read_log(&game.id).await, NOT_NOW, Reason::GameLive);
    for seat in [2, 3, 0, 2] {
        assert_eq!(game.turn().seat, seat);
        game.act(&game.random_action(&mut rng)).await;
    }

    let id = offer(&mut game, 0, Draw).await;
    answer(&mut game, 2, id, Accept).await;
    assert_eq!(game.table().offers[0].awaiting, [3]);
    answer(&mut game, 3, id, Accept).await;
    assert_eq!(ending(&game.log().await).1.ranks, [1, 4, 1, 1]);
}
