use qipan_auth::Role;

use super::*;

in_both_modes!(a_round_starts_whole_and_once, a_suspension_stops_every_way_to_a_new_game);

fn round(game: &str, request_id: &str, pairings: Vec<Vec<String>>) -> pb::PairPlayersRequest {
    let pairings = pairings.into_iter().map(|player_ids| pb::Pairing { player_ids }).collect();
    pb::PairPlayersRequest { terms: Some(terms(game)), pairings, request_id: request_id.into() }
}

#[track_caller]
fn assert_suspended<T: Debug>(result: Result<T, qipan_client::Error>) {
    assert!(assert_refused(result, Code::FailedPrecondition, Reason::GameSuspended).ends_with("规则有误"));
}

async fn a_round_starts_whole_and_once(mode: Mode) {
    let (platform, [ada, bo, cy]) = start(mode).await;
    let organiser = platform.guest_as(Role::Operator).await;
    let pair = |pairings| organiser.client.pair_players(round("chess", "round 1", pairings));
    let good = || ids(&[&ada, &bo]);
    let by_analyst = platform.guest_as(Role::Analyst).await.client.pair_players(round("chess", "", vec![good()])).await;
    assert_refused(by_analyst, Code::PermissionDenied, Reason::RoleRequired);
    let unknown = pair(vec![good(), vec![cy.player.id.clone(), NOBODY.into()]]).await;
    assert!(assert_refused(unknown, Code::NotFound, Reason::PlayerNotFound).contains(NOBODY));
    let cheat = platform.guest("Cheat").await;
    organiser.client.ban_player(&cheat.player.id, "engine use", None).await.unwrap();
    assert_refused(pair(vec![ids(&[&ada, &cheat])]).await, Code::NotFound, Reason::PlayerNotFound);
    assert_bad_field(pair(vec![good(), ids(&[&cy, &cy])]).await, "pairings[1]");
    assert_bad_field(pair(vec![good(), ids(&[&cy])]).await, "pairings[1]");
    assert_bad_field(pair(vec![]).await, "pairings");
    assert_bad_field(pair(vec![good(); 501]).await, "pairings");
    assert_bad_field(
        organiser.client.pairing_stub().pair_players(round("chess", "", vec![good()])).await,
        "request_id",
    );

    let pairings = vec![good(), ids(&[&cy, &ada]), ids(&[&bo, &cy])];
    let (games, again) = tokio::join!(pair(pairings.clone()), pair(pairings.clone()));
    let games = games.unwrap();
    assert_eq!((&again.unwrap(), games.len()), (&games, 3));
    for (game, players) in games.iter().zip(pairings) {
        assert_eq!(info(&ada, game).await.player_ids, players);
    }
    assert_refused(pair(vec![good()]).await, Code::InvalidArgument, Reason::RequestIdReused);
    if mode == Mode::Stack {
        assert_eq!(
            count(&platform, "SELECT count(*) FROM (SELECT id FROM games UNION SELECT game_id FROM matches) g").await,
            3
        );
    }

    ada.client.resign(&games[0]).await.unwrap();
    let log = ada.client.read_log(&games[0]).await.unwrap();
    let Some(pb::event::Kind::Created(created)) = events(&log).next() else { panic!("{log:?}") };
    assert_eq!(created.charter.as_ref().unwrap().organiser_id, organiser.player.id);

    let size = 500;
    let large = organiser.client.pair_players(round("chess", "round 2", vec![good(); size])).await.unwrap();
    assert_eq!(info(&ada, &large[size - 1]).await.player_ids, good());
}

async fn a_suspension_stops_every_way_to_a_new_game(mode: Mode) {
    let (platform, [ada, bo]) = start(mode).await;
    let operator = platform.guest_as(Role::Operator).await.client;
    let pair = |id| operator.pair_players(round("chess", id, vec![ids(&[&ada, &bo])]));
    let earlier = pair("earlier").await.unwrap();
    let mut game = Game::between(&[ada.clone(), bo.clone()], terms("chess")).await;
    let offer = ada.client.offer(&game.id, pb::OfferKind::Restart).await.unwrap();
    let room = ada.client.create_room(terms("chess")).await.unwrap();
    let ticket = ada.client.join_queue_with(ticket_for(terms("chess"))).await.unwrap();

    assert_refused(ada.client.suspend_game("chess", "").await, Code::PermissionDenied, Reason::RoleRequired);
    assert_refused(ada.client.resume_game("chess").await, Code::PermissionDenied, Reason::RoleRequired);
    assert_refused(operator.suspend_game("chest", "").await, Code::InvalidArgument, Reason::UnknownGame);
    assert_bad_field(operator.suspend_game("chess", "two\nlines").await, "reason");
    assert_bad_field(operator.suspend_game("chess", &"长".repeat(201)).await, "reason");
    let first = operator.suspend_game("Chess", "").await.unwrap();
    let second = operator.suspend_game("chess", "规则有误").await.unwrap();
    assert_eq!(first.start_time_ms, second.start_time_ms);
    assert_eq!(platform.client().suspensions().await.unwrap(), [second]);

    assert_suspended(bo.client.create_room(terms("chess")).await);
    assert_suspended(
        bo.client.create_room_with(pb::CreateRoomRequest { one_device: true, ..room_for(terms("chess")) }).await,
    );
    assert_suspended(bo.client.challenge(terms("chess"), &ids(&[&ada])).await);
    assert_suspended(bo.client.join_room(&room.id, None).await);
    assert_suspended(bo.client.join_queue(terms("chess")).await);
    assert_eq!(ada.client.wait_for_match(&ticket.id).await.unwrap().state(), pb::TicketState::Suspended);
    assert_suspended(pair("later").await);
    assert_eq!(pair("earlier").await.unwrap(), earlier);
    assert_suspended(bo.client.answer(&game.id, offer, pb::Answer::Accept).await);
    bo.client.answer(&game.id, offer, pb::Answer::Decline).await.unwrap();
    game.play("f2f3 e7e5 g2g4 d8h4").await;
    assert_eq!(game.outcome().await.winners, [1]);
    assert_suspended(ada.client.offer(&game.id, pb::OfferKind::Restart).await);
    Game::start(&platform, terms("fog-chess")).await;

    operator.resume_game("chess").await.unwrap();
    assert_eq!(ada.client.suspensions().await.unwrap(), []);
    ada.client.offer(&game.id, pb::OfferKind::Restart).await.unwrap();
    assert!(!bo.client.join_room(&room.id, None).await.unwrap().game_id.is_empty());
    pair("later").await.unwrap();
}
