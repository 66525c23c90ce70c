use futures::future::join_all;

use super::*;

in_both_modes!(
    a_private_room_opens_only_to_its_code,
    a_challenge_is_for_the_players_it_names,
    a_declined_or_withdrawn_challenge_is_over,
    nobody_can_be_flooded_with_challenges,
    a_room_lives_while_a_seated_player_attends_to_it,
);
when_embedded!(bad_rooms_are_refused);

async fn a_private_room_opens_only_to_its_code(mode: Mode) {
    let (_platform, [host, friend]) = start(mode).await;
    let terms = pb::Terms { rated: true, no_spectators: true, ..terms_with("go", &[("size", "9")]) };
    let request = pb::CreateRoomRequest { seat: Some(1), request_id: "once".into(), ..private(terms) };
    let room = host.client.create_room_with(request.clone()).await.unwrap();
    assert_eq!(host.client.create_room_with(request.clone()).await.unwrap(), room);
    assert_eq!(host.client.room(&room.id).await.unwrap(), room);
    let public = host.client.create_room_with(pb::CreateRoomRequest { private: false, ..request }).await;
    assert_refused(public, Code::InvalidArgument, Reason::RequestIdReused);

    assert_eq!(friend.client.list_rooms(Default::default()).await.unwrap().rooms, []);
    let missing = assert_no_room(friend.client.room(NOBODY).await);
    assert_eq!(assert_no_room(friend.client.room(&room.id).await), missing);
    assert_eq!(assert_no_room(friend.client.join_room(&room.id, None).await), missing);
    assert_eq!(assert_no_room(friend.client.leave_room(&room.id).await), missing);
    assert_eq!(assert_no_room(friend.client.decline_challenge(&room.id).await), missing);
    assert_eq!(assert_no_room(friend.client.wait_for_game(room.clone()).await), missing);
    assert_no_room(friend.client.join_by_invite("0000-0000-0000", None).await);
    assert_bad_field(friend.client.join_by_invite("0000", None).await, "invite_code");

    let typed = room.invite_code.to_lowercase().replace('-', " ");
    let (awaited, joined) = tokio::join!(host.client.wait_for_game(room), friend.client.join_by_invite(&typed, None));
    let joined = joined.unwrap();
    assert_eq!(awaited.unwrap(), joined.game_id);
    let game = info(&host, &joined.game_id).await;
    assert_eq!((game.player_ids, &game.terms), (ids(&[&friend, &host]), &joined.terms));
    assert!(game.terms.is_some_and(|terms| terms.rated && terms.no_spectators && terms.options["size"] == "9"));
}

async fn a_challenge_is_for_the_players_it_names(mode: Mode) {
    let (_platform, [host, ada, bo, stranger]) = start(mode).await;
    let room = host.client.challenge(three_seats(), &ids(&[&ada, &bo])).await.unwrap();
    assert_eq!(room.challenged, [ada.player.clone(), bo.player.clone()]);
    for party in [&host, &ada, &bo] {
        assert_eq!(party.client.challenges().await.unwrap(), std::slice::from_ref(&room));
    }
    assert_eq!(stranger.client.challenges().await.unwrap(), []);
    assert_eq!(stranger.client.list_rooms(Default::default()).await.unwrap().rooms, []);
    assert_no_room(stranger.client.join_room(&room.id, None).await);
    assert_no_room(stranger.client.decline_challenge(&room.id).await);

    ada.client.join_room(&room.id, Some(2)).await.unwrap();
    let game_id = bo.client.join_room(&room.id, None).await.unwrap().game_id;
    assert_eq!(info(&host, &game_id).await.player_ids, ids(&[&host, &bo, &ada]));
    assert_eq!(ada.client.challenges().await.unwrap(), []);
    assert_refused(ada.client.decline_challenge(&room.id).await, Code::FailedPrecondition, Reason::RoomStarted);
}

async fn a_declined_or_withdrawn_challenge_is_over(mode: Mode) {
    let (_platform, [host, ada, bo]) = start(mode).await;
    let room = host.client.challenge(terms("chess"), &ids(&[&ada])).await.unwrap();
    assert_refused(host.client.decline_challenge(&room.id).await, Code::FailedPrecondition, Reason::NotAllowed);
    let request = pb::WatchRoomRequest { room_id: room.id.clone(), ..Default::default() };
    let mut stream = host.client.room_stub().watch_room(request).await.unwrap().into_inner();
    ada.client.decline_challenge(&room.id).await.unwrap();
    ada.client.decline_challenge(&room.id).await.unwrap();
    let end = eventually("the stream to end", async || stream.message().await.err()).await;
    assert_refused(Err::<(), _>(end), Code::FailedPrecondition, Reason::ChallengeDeclined);
    assert_refused(ada.client.join_room(&room.id, None).await, Code::FailedPrecondition, Reason::ChallengeDeclined);

    let room = host.client.challenge(three_seats(), &ids(&[&ada, &bo])).await.unwrap();
    ada.client.join_room(&room.id, None).await.unwrap();
    host.client.leave_room(&room.id).await.unwrap();
    assert_no_room(bo.client.join_room(&room.id, None).await);
    assert_eq!(ada.client.challenges().await.unwrap(), []);
}

async fn nobody_can_be_flooded_with_challenges(mode: Mode) {
    let (platform, [pest, target]) = start(mode).await;
    let challenge = async |host: &Guest| host.client.challenge(terms("chess"), &ids(&[&target])).await;
    let rooms = assert_limited(join_all([&pest; 8].map(challenge)).await, 3);
    // Withdrawing makes no room for another, but being accepted does.
    pest.client.leave_room(&rooms[0].id).await.unwrap();
    assert_limited(vec![challenge(&pest).await], 0);
    target.client.join_room(&rooms[1].id, None).await.unwrap();
    challenge(&pest).await.unwrap();

    assert_limited(join_all(platform.guests(24).await.iter().map(challenge)).await, 18);
    assert_eq!(target.client.challenges().await.unwrap().len(), 20);
}

async fn a_room_lives_while_a_seated_player_attends_to_it(mode: Mode) {
    let (_platform, [host, stranger]) = start(mode).await;
    let open = async |life_ms| {
        host.client.create_room_with(pb::CreateRoomRequest { life_ms, ..room_for(terms("chess")) }).await.unwrap()
    };
    let (watched, touched, abandoned) = (open(8000).await, open(8000).await, open(9000).await);
    let touching = eventually("the abandoned room to go", async || {
        host.client.room(&touched.id).await.unwrap();
        stranger.client.room(&abandoned.id).await.err()
    });
    tokio::select! {
        ended = host.client.wait_for_game(watched.clone()) => panic!("the watched room ended: {ended:?}"),
        (_, ended) = async { tokio::join!(touching, stranger.client.wait_for_game(abandoned.clone())) } => assert_no_room(ended),
    };
    let listed = async || stranger.client.list_rooms(Default::default()).await.unwrap().rooms;
    assert_eq!(listed().await.len(), 2);
    eventually("the others to go too", async || listed().await.is_empty().then_some(())).await;
    assert_no_room(stranger.client.join_room(&watched.id, None).await);
}

async fn bad_rooms_are_refused() {
    let (_platform, [host, ada]) = start(Mode::Embedded).await;
    let chess = || room_for(terms("chess"));
    let naming = |challenged_player_ids| pb::CreateRoomRequest { challenged_player_ids, ..chess() };
    for (request, field) in [
        (pb::CreateRoomRequest { life_ms: 1999, ..chess() }, "life_ms"),
        (pb::CreateRoomRequest { life_ms: 3_600_001, ..chess() }, "life_ms"),
        (pb::CreateRoomRequest { one_device: true, private: true, ..chess() }, "one_device"),
        (pb::CreateRoomRequest { private: true, ..naming(ids(&[&ada])) }, "private"),
        (pb::CreateRoomRequest { terms: Some(three_seats()), ..naming(ids(&[&ada, &ada])) }, "challenged_player_ids"),
        (pb::CreateRoomRequest { terms: Some(three_seats()), ..naming(ids(&[&ada])) }, "challenged_player_ids"),
        (naming(ids(&[&host])), "challenged_player_ids"),
        (naming(vec!["Ada".into()]), "challenged_player_ids"),
    ] {
        assert_bad_field(host.client.create_room_with(request).await, field);
    }
    let unknown = host.client.create_room_with(naming(vec![NOBODY.into()])).await;
    assert_refused(unknown, Code::NotFound, Reason::PlayerNotFound);

    let slow = pb::Terms { clock: Some(pb::TimeControl { days_per_move: 2, ..Default::default() }), ..terms("chess") };
    for (request, minutes) in [(chess(), 5), (naming(ids(&[&ada])), 60), (room_for(slow), 7 * 24 * 60)] {
        assert_eq!(host.client.create_room_with(request).await.unwrap().life_ms, minutes * 60_000);
    }
    assert_limited(join_all((0..20).map(|_| host.client.create_room(terms("chess")))).await, 17);
}
