//! Players who never come, leave, abort or are banned, and what their opponents get.

use qipan_auth::Role;

use crate::harness::*;

in_both_modes!(
    a_game_that_a_seat_never_played_moves_nothing_however_it_was_made,
    a_rematch_offer_lapses_when_its_owner_leaves,
    a_clocked_room_starts_only_with_players_who_are_there,
    repeated_aborts_and_no_shows_earn_a_growing_wait,
    a_ban_or_an_erasure_ends_the_players_games,
    a_round_with_a_game_that_cannot_be_played_is_refused,
);
when_embedded!(seeing_a_flip_closes_the_abort_of_a_rated_game);

async fn start<const N: usize>(mode: Mode) -> (Platform, [Guest; N]) {
    let platform = Platform::setup(mode).replicas(Service::Matchmaking, 2).start().await;
    let guests = platform.guests(N).await.try_into().ok().unwrap();
    (platform, guests)
}

fn rated(terms: pb::Terms) -> pb::Terms {
    pb::Terms { rated: true, ..terms }
}

fn round(terms: pb::Terms, pairings: &[[&str; 2]]) -> pb::PairPlayersRequest {
    let pairings = pairings.iter().map(|ids| pb::Pairing { player_ids: ids.map(String::from).into() }).collect();
    pb::PairPlayersRequest { terms: Some(terms), pairings, ..Default::default() }
}

async fn result(guest: &Guest, game_id: &str) -> pb::GameResult {
    guest.client.watch_game(game_id).await.unwrap();
    archived(&guest.client, game_id).await;
    guest.client.result(game_id).await.unwrap()
}

async fn a_game_that_a_seat_never_played_moves_nothing_however_it_was_made(mode: Mode) {
    let (platform, [ada, bo]) = start(mode).await;
    let (both, organiser) = ([ada.clone(), bo.clone()], platform.guest_as(Role::Operator).await);
    let terms = rated(pb::Terms { first_action_ms: 8000, ..terms("fanfan") });
    let ticket = ada.client.join_queue(terms.clone()).await.unwrap();
    bo.client.join_queue(terms.clone()).await.unwrap();
    let mut games = vec![ada.client.wait_for_match(&ticket.id).await.unwrap().game_id];
    games.push(Game::between(&both, terms.clone()).await.id);
    let challenge = ada.client.challenge(terms.clone(), std::slice::from_ref(&bo.player.id)).await.unwrap();
    games.push(bo.client.join_room(&challenge.id, None).await.unwrap().game_id);
    for is_over in [false, true] {
        let mut game = Game::between(&both, terms.clone()).await;
        if is_over {
            ada.client.abort(&game.id).await.unwrap();
        }
        for guest in &both {
            guest.client.offer(&game.id, pb::OfferKind::Restart).await.unwrap();
        }
        game.until(|table| !table.next_game_id.is_empty()).await;
        games.push(game.table().next_game_id.clone());
    }
    let paired = organiser.client.pair_players(round(terms, &[[&ada.player.id, &bo.player.id]])).await.unwrap();
    let mut game = Game::join(&both, &paired[0]).await;
    assert_refused(ada.client.abort(&game.id).await, Code::FailedPrecondition, Reason::NotAllowed);
    let restart = ada.client.offer(&game.id, pb::OfferKind::Restart).await;
    assert_refused(restart, Code::FailedPrecondition, Reason::NotAllowed);
    game.act("c2").await;

    let expected = games.iter().map(|id| (id, "no-show", &[][..])).chain([(&game.id, "walkover", &[1, 2][..])]);
    for (id, reason, ranks) in expected {
        let pb::GameResult { outcome, rated, rating_changes, coin_changes, .. } = result(&ada, id).await;
        let outcome = outcome.unwrap();
        assert_eq!((&outcome.reason[..], &outcome.ranks[..]), (reason, ranks));
        assert_eq!((rated, rating_changes, coin_changes), (false, vec![], vec![]));
    }
    assert_eq!((bo.client.ratings("").await.unwrap(), bo.client.balance().await.unwrap()), (vec![], 10_000));
}

async fn seeing_a_flip_closes_the_abort_of_a_rated_game() {
    let platform = Platform::start(Mode::Embedded).await;
    let mut game = Game::start(&platform, rated(terms("banqi"))).await;
    assert!(game.table().abortable);
    game.act("c2").await;
    assert_refused(game.client(0).abort(&game.id).await, Code::FailedPrecondition, Reason::NotNow);
    assert!(!game.table().abortable);
}

async fn a_rematch_offer_lapses_when_its_owner_leaves(mode: Mode) {
    let (_platform, [ada, bo]) = start(mode).await;
    let mut game = Game::begun(&[ada.clone(), bo.clone()], rated(unclocked("chess"))).await;
    bo.client.resign(&game.id).await.unwrap();
    let offer = bo.client.offer(&game.id, pb::OfferKind::Restart).await.unwrap();
    game.reach(offer).await;
    game.seats.pop();
    game.until(|table| table.offers.is_empty()).await;
    assert_refused(ada.client.answer(&game.id, offer, pb::Answer::Accept).await, Code::Aborted, Reason::OfferGone);

    // A stream that is opened after the end keeps an offer too.
    let _back = bo.client.watch_game(&game.id).await.unwrap();
    let offer = bo.client.offer(&game.id, pb::OfferKind::Restart).await.unwrap();
    past(now_ms() + 3000).await;
    ada.client.answer(&game.id, offer, pb::Answer::Accept).await.unwrap();
}

async fn a_clocked_room_starts_only_with_players_who_are_there(mode: Mode) {
    let (_platform, [ada, bo, cy]) = start(mode).await;
    let watch = async |guest: &Guest, room: &pb::Room| {
        let request = pb::WatchRoomRequest { room_id: room.id.clone(), ..Default::default() };
        let mut stream = guest.client.room_stub().watch_room(request).await.unwrap().into_inner();
        stream.message().await.unwrap().unwrap();
        stream
    };
    let open = async |terms| ada.client.create_room(terms).await.unwrap();
    let (left, watched, slow) =
        (open(terms("chess")).await, open(terms("chess")).await, open(unclocked("chess")).await);
    let challenge = ada.client.challenge(terms("chess"), std::slice::from_ref(&bo.player.id)).await.unwrap();
    let three = open(terms_with("aeroplane", &[("seats", "3")])).await;
    let _streams = (watch(&ada, &watched).await, watch(&ada, &three).await);
    drop(watch(&ada, &left).await);
    cy.client.join_room(&three.id, None).await.unwrap();
    past(now_ms() + 13_000).await;
    // Closing a second stream leaves the first.
    drop(watch(&ada, &watched).await);
    past(now_ms() + 2000).await;

    for room in [&left, &challenge] {
        assert_refused(bo.client.join_room(&room.id, None).await, Code::FailedPrecondition, Reason::HostAway);
    }
    let three = bo.client.join_room(&three.id, None).await.unwrap();
    assert_eq!((&three.game_id[..], &three.seats[1].player), ("", &None));
    ada.client.room(&challenge.id).await.unwrap();
    for room in [&challenge, &watched, &slow] {
        assert_ne!(bo.client.join_room(&room.id, None).await.unwrap().game_id, "");
    }
}

async fn repeated_aborts_and_no_shows_earn_a_growing_wait(mode: Mode) {
    let (_platform, [ada, bo, cy]) = start(mode).await;
    let both = [ada.clone(), bo.clone()];
    let wait = async |guest: &Guest| {
        let me = guest.client.player_stub().get_me(pb::GetMeRequest {}).await.unwrap().into_inner();
        me.cooldown_end_time_ms.map(|end| (end - now_ms() + 59_000) / 60_000)
    };
    let chess = || rated(terms("chess"));
    let (ticket, own_room) =
        (ada.client.join_queue(chess()).await.unwrap(), ada.client.create_room(rated(unclocked("go"))).await);
    let finished = Game::begun(&both, chess()).await;
    bo.client.resign(&finished.id).await.unwrap();
    for (is_abort, minutes) in [(true, None), (false, None), (true, Some(1)), (false, Some(2))] {
        let mut game = Game::between(&[bo.clone(), ada.clone()], terms("fanfan")).await;
        if !is_abort {
            // Now that aborting is closed, a resignation is a no-show.
            game.act("c2").await;
        }
        ada.client.resign(&game.id).await.unwrap();
        result(&bo, &game.id).await;
        assert_eq!((wait(&ada).await, wait(&bo).await), (minutes, None));
    }

    let room = bo.client.create_room(chess()).await.unwrap();
    for refused in [
        ada.client.join_queue(chess()).await.map(drop),
        ada.client.create_room(chess()).await.map(drop),
        ada.client.join_room(&room.id, None).await.map(drop),
        ada.client.offer(&finished.id, pb::OfferKind::Restart).await.map(drop),
    ] {
        let message = assert_refused(refused, Code::FailedPrecondition, Reason::Cooldown);
        assert!(message.contains("you can start a rated game again in "), "{message}");
    }
    assert_refused(cy.client.join_room(&own_room.unwrap().id, None).await, Code::FailedPrecondition, Reason::Cooldown);
    cy.client.join_queue(chess()).await.unwrap();
    assert_eq!(ada.client.wait_for_match(&ticket.id).await.unwrap().state(), pb::TicketState::Cancelled);
    Game::begun(&both, terms("chess")).await;
}

async fn a_ban_or_an_erasure_ends_the_players_games(mode: Mode) {
    let (platform, [ada, cheat, quitter]) = start(mode).await;
    let played = Game::begun(&[cheat.clone(), ada.clone()], rated(unclocked("chess"))).await;
    let unplayed = Game::between(&[cheat.clone(), ada.clone()], rated(unclocked("chess"))).await;
    let escaped = Game::begun(&[quitter.clone(), ada.clone()], rated(unclocked("chess"))).await;
    platform.guest_as(Role::Operator).await.client.ban_player(&cheat.player.id, "engine use", None).await.unwrap();
    quitter.client.erase_player(&quitter.player.id).await.unwrap();
    for (game, reason, winners) in
        [(played, "disconnection", vec![1]), (unplayed, "no-show", vec![]), (escaped, "disconnection", vec![1])]
    {
        let pb::GameResult { outcome, rated, .. } = result(&ada, &game.id).await;
        let outcome = outcome.unwrap();
        assert_eq!((&outcome.reason[..], rated, &outcome.winners), (reason, !winners.is_empty(), &winners));
    }
}

async fn a_round_with_a_game_that_cannot_be_played_is_refused(mode: Mode) {
    let (platform, [ada, bo]) = start(mode).await;
    let (organiser, ada, bo) = (platform.guest_as(Role::Operator).await.client, &ada.player.id[..], &bo.player.id[..]);
    let bot = qipan_table::Bot::all().next().unwrap().id().to_string();
    for (second, code, reason) in [
        ("00000000-0000-8000-8000-000000000001", Code::NotFound, Reason::PlayerNotFound),
        (&bot, Code::FailedPrecondition, Reason::NotAllowed),
    ] {
        let refused = organiser.pair_players(round(rated(terms("chess")), &[[ada, bo], [ada, second]])).await;
        let message = assert_refused(refused, code, reason);
        assert!(message.starts_with("pairings[1]: "), "{message}");
    }
    let live = organiser.view_stub().list_live_games(pb::ListLiveGamesRequest::default()).await.unwrap();
    assert_eq!(live.into_inner().games, []);

    // The player of a token from the console exists once it has called.
    let token = finish(platform.command(&["token", "--role", "player"]), "").await.success();
    let (console, _) = platform.client().with_token(token.trim()).unwrap().me().await.unwrap();
    organiser.pair_players(round(terms("chess"), &[[ada, &console.id]])).await.unwrap();
}
