//! The list of plies, and positions as they were seen.

use qipan_auth::Role;
use qipan_client::inputs::Rng;
use qipan_games::registry;

use super::*;

in_both_modes!(
    every_viewer_of_a_hidden_game_gets_what_its_stream_sent_then,
    a_live_game_is_refused_to_every_role,
    takebacks_leave_the_plies_that_stand,
);
when_embedded!(
    a_game_that_carried_on_has_its_origins_plies_too,
    a_seat_learns_nothing_later_even_at_the_end,
    a_bad_seat_ply_or_game_is_named
);

async fn every_viewer_of_a_hidden_game_gets_what_its_stream_sent_then(mode: Mode) {
    const PLIES: usize = 16;
    let platform = Platform::start(mode).await;
    let (guests, analyst) = (platform.guests(4).await, platform.guest("Analyst").await.client);
    for kind in registry::all().iter().filter(|kind| kind.traits.hidden_information) {
        let mut game = Game::between(&guests[..*kind.seats.start()], unclocked(kind.id)).await;
        let mut onlooker = analyst.watch_game(&game.id).await.unwrap();
        let (mut rng, mut sent) = (Rng::with_seed(3), Vec::new());
        while game.table().outcome.is_none() {
            let mut views: Vec<_> = game.seats.iter().map(|seat| seat.watch.view().clone()).collect();
            views.push(onlooker.reach(game.table().seq).await.unwrap().clone());
            sent.push(views);
            if sent.len() > PLIES {
                void(&platform, &mut game).await;
            } else {
                game.act(&game.random_action(&mut rng)).await;
            }
        }

        let viewpoints = (0..game.seats.len() as u32).map(seat).chain([SPECTATOR]);
        for (viewer, viewpoint) in viewpoints.enumerate() {
            let streamed = analyst.positions(&game.id, viewpoint).await.unwrap();
            let listed = analyst.review(&game.id, viewpoint).await.unwrap().plies;
            for (ply, then) in sent.iter().map(|views| &views[viewer]).enumerate() {
                let last = then.history.last().cloned().into_iter().collect();
                assert_eq!(streamed[ply], pb::GameView { history: last, ..then.clone() }, "{} {viewer} {ply}", kind.id);
                assert!(listed[..ply].iter().flat_map(|each| &each.ply).eq(&then.history), "{} {viewer}", kind.id);
            }
            let middle = sent.len() / 2;
            assert_eq!(analyst.position(&at(&game, viewpoint, middle as u32)).await.unwrap(), sent[middle][viewer]);
        }
        let truth = analyst.position(&at(&game, TRUTH, sent.len() as u32 - 1)).await.unwrap();
        assert!(truth.fog.is_empty() && known_pieces(&truth).len() == truth.pieces.len(), "{}", kind.id);
    }
}

async fn a_live_game_is_refused_to_every_role(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("banqi")).await;
    game.play("c2").await;
    let mut callers = vec![game.client(0).clone()];
    for role in [Role::Player, Role::Analyst, Role::Operator] {
        callers.push(platform.guest_as(role).await.client);
    }
    for (client, viewpoint) in
        callers.iter().flat_map(|client| [TRUTH, SPECTATOR, seat(0)].map(|viewpoint| (client, viewpoint)))
    {
        assert_refused(client.review(&game.id, viewpoint).await, Code::FailedPrecondition, Reason::GameLive);
        assert_refused(client.positions(&game.id, viewpoint).await, Code::FailedPrecondition, Reason::GameLive);
        assert_refused(client.position(&at(&game, viewpoint, 0)).await, Code::FailedPrecondition, Reason::GameLive);
    }
}

async fn takebacks_leave_the_plies_that_stand(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("chess")).await;
    game.play("e2e4 e7e5").await;
    let offer = game.client(1).offer(&game.id, pb::OfferKind::Takeback).await.unwrap();
    let took_back = game.client(0).answer(&game.id, offer, pb::Answer::Accept).await.unwrap();
    game.reach(took_back).await;
    game.play("c7c5").await;
    let left = game.table().seats[1].remaining_ms;
    game.client(0).resign(&game.id).await.unwrap();
    let outcome = game.outcome().await;

    let review = game.client(0).review(&game.id, TRUTH).await.unwrap();
    assert_eq!(actions(review.plies.iter().flat_map(|each| &each.ply)), ["e2e4", "c7c5"]);
    let has = |notices: &[pb::Notice], kind| notices.iter().any(|notice| notice.kind() == kind);
    assert!(has(&review.plies[1].notices, pb::NoticeKind::TookBack));
    assert!(has(&review.closing_notices, pb::NoticeKind::Forfeited));
    assert_eq!((review.outcome, review.plies[1].remaining_ms), (Some(outcome), left));
    let first = &review.plies[0];
    assert_eq!(first.think_ms.unwrap() + first.remaining_ms.unwrap(), 3_600_000);

    let views = game.client(0).positions(&game.id, TRUTH).await.unwrap();
    assert_eq!(views.iter().map(|view| table(view).turns[0].seat).collect::<Vec<_>>(), [0, 1, 0]);
    assert!(table(&views[1]).seq >= took_back && table(&views[2]).outcome.is_none());
}

async fn a_seat_learns_nothing_later_even_at_the_end() {
    let platform = Platform::start(Mode::Embedded).await;
    let mut game = Game::start(&platform, terms("fog-xiangqi")).await;
    game.play("h2e2 a6a5 e2e6 f9e8 e6e9").await;
    let last = game.client(1).position(&pb::GetPositionRequest { ply: None, ..at(&game, seat(0), 0) }).await.unwrap();
    assert_eq!(actions(&last.history), ["h2e2", "", "e2e6", "", "e6e9"]);
    assert!(!last.fog.is_empty());
    assert_eq!(table(&last).outcome.as_ref().unwrap().reason, "general-captured");
    // The other seat's legal actions would give its pieces away.
    assert_eq!(table(&game.client(1).position(&at(&game, seat(0), 1)).await.unwrap()).turns, []);
}

async fn a_bad_seat_ply_or_game_is_named() {
    let platform = Platform::start(Mode::Embedded).await;
    let game = resigned(&platform, terms("tic-tac-toe"), "b2 a1").await;
    let client = game.client(0);
    for (request, cause) in
        [(at(&game, seat(2), 0), "seat must be from 0 to 1"), (at(&game, TRUTH, 3), "ply must be from 0 to 2")]
    {
        let message = assert_refused(client.position(&request).await, Code::InvalidArgument, Reason::InvalidField);
        assert!(message.contains(cause), "{message}");
    }
    assert_refused(client.positions(&game.id, seat(2)).await, Code::InvalidArgument, Reason::InvalidField);
    assert_refused(client.review(&uuid::Uuid::now_v7().to_string(), TRUTH).await, Code::NotFound, Reason::GameNotFound);
}

async fn a_game_that_carried_on_has_its_origins_plies_too() {
    let platform = Platform::start(Mode::Embedded).await;
    let old = resigned(&platform, terms("fog-chess"), "e2e4 g8f6 e4e5 f6d5").await;
    let origin = Some(pb::Origin { game_id: old.id.clone(), ply: 3 });
    let room = old.client(0).create_room_with(pb::CreateRoomRequest { origin, seat: Some(0), ..Default::default() });
    let room = old.client(1).join_room(&room.await.unwrap().id, None).await.unwrap();
    let mut new = Game::join(&old.guests(), &room.game_id).await;
    new.play("f6g4").await;
    void(&platform, &mut new).await;

    let listed = new.client(0).review(&new.id, seat(1)).await.unwrap().plies;
    assert_eq!(actions(listed.iter().flat_map(|each| &each.ply)), ["", "g8f6", "", "f6g4"]);
    assert_eq!(listed.iter().map(|each| each.think_ms.is_some()).collect::<Vec<_>>(), [false, false, false, true]);
    let seen = |view: &pb::GameView| (view.pieces.clone(), view.fog.clone(), table(view).turns.len());
    let was = old.client(0).positions(&old.id, seat(1)).await.unwrap();
    let is = new.client(0).positions(&new.id, seat(1)).await.unwrap();
    assert!(was[..4].iter().map(seen).eq(is[..4].iter().map(seen)));
}
