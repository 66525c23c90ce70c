//! Past the calls that a service can answer soon comes a quick refusal, and first of all for new games.

use futures::StreamExt;
use futures::stream::FuturesUnordered;

use crate::harness::*;

on_the_stack!(moves_past_the_bound_and_new_games_are_refused_until_the_queue_has_gone);

async fn moves_past_the_bound_and_new_games_are_refused_until_the_queue_has_gone() {
    let platform = Platform::setup(Mode::Stack).replicas(Service::Rules, 1).start().await;
    let mut game = Game::start(&platform, unclocked("xiangqi")).await;
    let (rules, host) = (platform.process(Service::Rules, 0), game.client(0).clone());
    let room = || pb::CreateRoomRequest { terms: Some(unclocked("gomoku")), ..Default::default() };

    rules.signal("STOP");
    let call = async |_| platform.client().play_stub().resign(pb::ResignRequest::default()).await;
    let mut calls: FuturesUnordered<_> = (0..2001).map(call).collect();
    assert_refused(calls.next().await.unwrap(), Code::ResourceExhausted, Reason::Overloaded);
    assert_refused(host.room_stub().create_room(room()).await, Code::ResourceExhausted, Reason::Overloaded);
    host.game(&game.id).await.unwrap();

    rules.signal("CONT");
    let is_overloaded =
        |answer: &Result<_, tonic::Status>| answer.as_ref().unwrap_err().code() == Code::ResourceExhausted;
    assert!(!calls.collect::<Vec<_>>().await.iter().any(is_overloaded));
    game.play("h2e2").await;
    host.room_stub().create_room(room()).await.unwrap();
}
