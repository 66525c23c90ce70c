use futures::{StreamExt, stream};
use qipan_auth::Role;
use qipan_matchmaking::store::{MAX_GAMES_WITH_BOTS, MAX_LIVE_GAMES};

use super::*;

in_both_modes!(a_players_live_games_are_bounded_on_every_way_in, games_with_bots_are_bounded_even_in_a_rush);

fn alone() -> pb::CreateRoomRequest {
    pb::CreateRoomRequest { one_device: true, ..room_for(unclocked("tic-tac-toe")) }
}

async fn rush(
    guest: &Guest,
    request: pb::CreateRoomRequest,
    count: usize,
) -> Vec<Result<pb::Room, qipan_client::Error>> {
    stream::iter(0..count).map(|_| guest.client.create_room_with(request.clone())).buffer_unordered(16).collect().await
}

async fn a_players_live_games_are_bounded_on_every_way_in(mode: Mode) {
    let (platform, [ada, bo]) = start(mode).await;
    let (organiser, chess) = (platform.guest_as(Role::Operator).await.client, || unclocked("chess"));
    let finished = Game::between(&[ada.clone(), bo.clone()], chess()).await;
    bo.client.abort(&finished.id).await.unwrap();
    let rematch = ada.client.offer(&finished.id, pb::OfferKind::Restart).await.unwrap();
    let (own, other) = (ada.client.create_room(chess()).await.unwrap(), bo.client.create_room(chess()).await.unwrap());
    let ticket = ada.client.join_queue_with(ticket_for(chess())).await.unwrap();

    // The ticket has the last place.
    assert_limited(rush(&ada, alone(), MAX_LIVE_GAMES + 20).await, MAX_LIVE_GAMES - 1);
    let refused = vec![
        ada.client.join_queue(chess()).await.map(drop),
        ada.client.join_room(&other.id, None).await.map(drop),
        ada.client.seat_bot(&own.id, 1, pb::BotLevel::Random).await.map(drop),
        bo.client.join_room(&own.id, None).await.map(drop),
        bo.client.answer(&finished.id, rematch, pb::Answer::Accept).await.map(drop),
    ];
    assert_limited(refused, 0);
    ada.client.cancel_ticket(&ticket.id).await.unwrap();
    bo.client.answer(&finished.id, rematch, pb::Answer::Accept).await.unwrap();
    assert_limited(rush(&ada, alone(), 1).await, 0);

    let round = |count| {
        let pairings = vec![pb::Pairing { player_ids: ids(&[&ada, &bo]) }; count];
        organiser.pair_players(pb::PairPlayersRequest { terms: Some(chess()), pairings, ..Default::default() })
    };
    round(1).await.unwrap();
    let message = assert_refused(round(500).await, Code::ResourceExhausted, Reason::LimitReached);
    assert!(message.starts_with("pairings[499]: a player may have at most 1000 games"), "{message}");
}

async fn games_with_bots_are_bounded_even_in_a_rush(mode: Mode) {
    let (_platform, [ada]) = start(mode).await;
    let request = pb::CreateRoomRequest { bot_level: pb::BotLevel::Random.into(), ..room_for(unclocked("chess")) };
    let finished = ada.client.create_room_with(request.clone()).await.unwrap().game_id;
    ada.client.abort(&finished).await.unwrap();
    assert_limited(rush(&ada, request, MAX_GAMES_WITH_BOTS + 20).await, MAX_GAMES_WITH_BOTS);
    assert_limited(vec![ada.client.offer(&finished, pb::OfferKind::Restart).await], 0);
    ada.client.create_room_with(alone()).await.unwrap();
}
