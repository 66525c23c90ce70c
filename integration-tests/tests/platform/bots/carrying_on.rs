//! Rooms that carry on from a finished game.

use qipan_games::registry;

use super::*;

in_both_modes!(repetitions_count_across_the_two_games);
when_embedded!(
    every_seat_knows_what_it_knew_then,
    only_a_playable_ply_of_a_finished_game_will_do,
    the_terminal_says_that_the_deal_is_known
);

fn from(game: &Game, ply: usize) -> pb::CreateRoomRequest {
    pb::CreateRoomRequest {
        origin: Some(pb::Origin { game_id: game.id.clone(), ply: ply as u32 }),
        ..Default::default()
    }
}

async fn carry_on(guests: &[Guest], request: pb::CreateRoomRequest) -> Game {
    let mut room = guests[0].client.create_room_with(request.clone()).await.unwrap();
    for guest in &guests[1..] {
        room = guest.client.join_room(&room.id, None).await.unwrap();
    }
    let game = Game::join(guests, &room.game_id).await;
    let info = game.view(0).info.as_ref().unwrap();
    assert_eq!((&room.origin, &info.origin, room.deal_known), (&request.origin, &request.origin, info.deal_known));
    game
}

/// By agreement to a restart, which every game allows at any time.
async fn end(game: &mut Game) {
    for seat in 0..game.seats.len() {
        game.client(seat).offer(&game.id, pb::OfferKind::Restart).await.unwrap();
    }
    game.outcome().await;
}

async fn repetitions_count_across_the_two_games(mode: Mode) {
    let platform = Platform::start(mode).await;
    let clock = Some(pb::TimeControl { total_ms: 3_600_000, increment_ms: 60_000, ..Default::default() });
    let mut old = Game::start(&platform, pb::Terms { rated: true, clock, ..terms("chess") }).await;
    old.play("g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 e7e5").await;
    old.client(0).resign(&old.id).await.unwrap();

    let mut game = carry_on(&platform.guests(2).await, from(&old, 7)).await;
    assert!(!game.view(0).info.as_ref().unwrap().terms.as_ref().unwrap().rated);
    assert!(game.table().seats.iter().all(|seat| seat.remaining_ms == Some(3_600_000)));
    let takeback = game.client(0).offer(&game.id, pb::OfferKind::Takeback).await;
    assert_refused(takeback, Code::FailedPrecondition, Reason::NotNow);
    game.play("f6g8 claim").await;
    assert_eq!(game.outcome().await.reason, "repetition");
    game.log().await;

    game.client(0).offer(&game.id, pb::OfferKind::Restart).await.unwrap();
    game.client(1).offer(&game.id, pb::OfferKind::Restart).await.unwrap();
    game.until(|table| !table.next_game_id.is_empty()).await;
    let rematch = Game::join(&game.guests(), &game.table().next_game_id).await;
    assert_eq!(rematch.view(0).history.len(), 7);
}

async fn every_seat_knows_what_it_knew_then() {
    const PLY: usize = 4;
    let platform = Platform::start(Mode::Embedded).await;
    let known = |game: &Game| -> Vec<_> {
        let of_seat = |seat| {
            let view: &pb::GameView = game.view(seat);
            let inputs: Vec<_> = view.table.iter().flat_map(|table| &table.turns).map(|turn| &turn.inputs).collect();
            format!("{:?}", (&view.pieces, &view.fog, &view.surroundings, &view.history, inputs))
        };
        (0..game.seats.len()).map(of_seat).collect()
    };
    let check = async |kind: &'static qipan_games::Game| {
        let mut old = Game::start(&platform, terms(kind.id)).await;
        let mut rng = qipan_client::inputs::Rng::with_seed(3);
        for _ in 0..PLY {
            old.act(&old.random_action(&mut rng)).await;
        }
        let then = known(&old);
        end(&mut old).await;

        let mut game = carry_on(&old.guests(), from(&old, PLY)).await;
        assert_eq!(known(&game), then, "{}", kind.id);
        let [before, info] = [&old, &game].map(|game| game.view(0).info.clone().unwrap());
        assert_eq!(info.deal_known, kind.traits.hidden_information, "{}", kind.id);
        assert!(!before.deal_known && info.seed_hash != before.seed_hash);
        end(&mut game).await;
        assert_eq!(game.view(0).pieces, old.view(0).pieces, "{}: the hidden pieces stay", kind.id);

        let mut game = carry_on(&old.guests(), from(&old, PLY - 1)).await;
        game.act(&game.random_action(&mut rng)).await;
        end(&mut game).await;
        let log: Vec<_> = game.log().await.into_iter().map(|entry| qipan_wire::log::decode(entry).unwrap()).collect();
        qipan_table::check_draws(&log).unwrap();
    };
    futures::future::join_all(registry::all().iter().map(|kind| check(kind))).await;
}

async fn only_a_playable_ply_of_a_finished_game_will_do() {
    let platform = Platform::start(Mode::Embedded).await;
    let mut old = Game::start(&platform, terms("tic-tac-toe")).await;
    let client = old.client(0).clone();
    let create = async |request| client.create_room_with(request).await;
    old.play("a1 b1 a2 b2").await;
    for ply in [0, 2, 99] {
        assert_refused(create(from(&old, ply)).await, Code::FailedPrecondition, Reason::GameLive);
    }
    old.play("a3").await;
    let with = |terms| pb::CreateRoomRequest { terms: Some(terms), ..from(&old, 2) };
    let rated = with(pb::Terms { rated: true, ..Default::default() });
    for request in [from(&old, 5), from(&old, 6), rated, with(terms("chess"))] {
        assert_refused(create(request).await, Code::InvalidArgument, Reason::InvalidField);
    }
    let origin = Some(pb::Origin { game_id: uuid::Uuid::now_v7().to_string(), ply: 0 });
    let unknown = create(pb::CreateRoomRequest { origin, ..Default::default() }).await;
    assert_refused(unknown, Code::NotFound, Reason::GameNotFound);
    let unclocked = create(with(pb::Terms { clock: Some(Default::default()), ..Default::default() })).await.unwrap();
    let terms = unclocked.terms.unwrap();
    assert_eq!((&terms.game[..], terms.clock), ("tic-tac-toe", Some(Default::default())));
}

async fn the_terminal_says_that_the_deal_is_known() {
    let platform = with_bots().await;
    let mut old = Game::start(&platform, terms("fanfan")).await;
    old.play("a1 b1 c1").await;
    old.client(0).resign(&old.id).await.unwrap();
    let command = platform.command(&["play", "--from", &old.id, "--ply", "2", "--bot", "search"]);
    let printed = finish(command, "d1\nresign\n").await.success();
    assert!(printed.contains("The deal is known"), "{printed}");

    let mut game = carry_on(&old.guests(), from(&old, 2)).await;
    game.play("d1 e1").await;
    game.client(0).resign(&game.id).await.unwrap();
    assert_eq!(game.client(0).result(&game.id).await.unwrap().coin_changes, [0i64; 0]);
}
