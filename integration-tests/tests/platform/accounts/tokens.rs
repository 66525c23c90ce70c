//! API tokens.

use futures::future::join_all;
use qipan_auth::Role;

use super::{end_of, open_stream, shut_out};
use crate::harness::*;

in_both_modes!(
    a_bot_plays_until_its_token_is_revoked,
    an_api_token_gives_no_more_than_its_maker_has,
    a_retry_makes_one_token_and_racing_calls_keep_the_limit,
);

async fn a_bot_plays_until_its_token_is_revoked(mode: Mode) {
    let platform = Platform::setup(mode).replicas(Service::Matchmaking, 2).start().await;
    let (ada, bob) = (platform.guest("Ada").await, platform.guest("Bob").await);
    let (described, token) = ada.client.create_api_token("机器人", pb::Role::Unspecified, 7).await.unwrap();
    assert_eq!((&*described.label, described.role()), ("机器人", pb::Role::Player));
    assert_eq!(described.expire_time_ms / 1000 - described.create_time_ms / 1000, 7 * 86_400);
    assert_eq!(ada.client.api_tokens("").await.unwrap(), std::slice::from_ref(&described));

    let bot = Guest { client: ada.client.with_token(&token).unwrap(), player: ada.player.clone(), token };
    let mut game = Game::between(&[bot.clone(), bob.clone()], terms("tic-tac-toe")).await;
    game.play("a1 a2").await;
    let (bots_stream, mut adas_watch) =
        (open_stream(&bot.client).await, ada.client.watch_game(&game.id).await.unwrap());

    assert_refused(bob.client.revoke_api_token(&described.id).await, Code::NotFound, Reason::ApiTokenNotFound);
    assert_refused(bob.client.api_tokens(&ada.player.id).await, Code::PermissionDenied, Reason::RoleRequired);
    for _ in 0..2 {
        ada.client.revoke_api_token(&described.id).await.unwrap();
    }
    assert_eq!(end_of(bots_stream).await, Some(Reason::TokenRevoked));
    assert_refused(game.seats[0].watch.until(|_| false).await, Code::Unauthenticated, Reason::TokenRevoked);
    assert_eq!(shut_out(&bot.client).await, Reason::TokenRevoked);
    assert_eq!(ada.client.api_tokens("").await.unwrap(), []);

    // The player's other tokens and their streams go on.
    let seq = ada.client.act(&game.id, adas_watch.turn().unwrap(), "b1").await.unwrap();
    adas_watch.reach(seq).await.unwrap();
}

async fn an_api_token_gives_no_more_than_its_maker_has(mode: Mode) {
    let platform = Platform::start(mode).await;
    let Guest { client: analyst, player, .. } = platform.guest_as(Role::Analyst).await;
    let create = async |label, role, days| analyst.create_api_token(label, role, days).await;
    assert_refused(create("up", pb::Role::Operator, 0).await, Code::PermissionDenied, Reason::RoleRequired);
    assert_refused(create("long", pb::Role::Player, 366).await, Code::InvalidArgument, Reason::InvalidField);
    assert_refused(create(" ", pb::Role::Player, 0).await, Code::InvalidArgument, Reason::InvalidField);

    let (other, _) = create("other", pb::Role::Player, 365).await.unwrap();
    let (own, token) = create("script", pb::Role::Analyst, 0).await.unwrap();
    let script = analyst.with_token(&token).unwrap();
    let (me, session) = script.me().await.unwrap();
    assert_eq!((&me, session.role(), session.kind()), (&player, pb::Role::Analyst, pb::TokenKind::Api));
    for refused in [
        script.create_api_token("child", pb::Role::Player, 1).await.map(drop),
        script.refresh_token().await.map(drop),
        script.erase_player(&player.id).await.map(drop),
        script.revoke_api_token(&other.id).await,
    ] {
        assert_refused(refused, Code::FailedPrecondition, Reason::NotAllowed);
    }
    script.revoke_api_token(&own.id).await.unwrap();

    let operator = platform.guest_as(Role::Operator).await.client;
    assert_eq!(operator.api_tokens(&player.id).await.unwrap(), std::slice::from_ref(&other));
    operator.revoke_api_token(&other.id).await.unwrap();
    assert_eq!(analyst.api_tokens("").await.unwrap(), []);
}

async fn a_retry_makes_one_token_and_racing_calls_keep_the_limit(mode: Mode) {
    let platform = Platform::setup(mode).replicas(Service::Matchmaking, 2).start().await;
    let client = platform.guest("Ada").await.client;
    let create = async |label: &str| {
        let request = pb::CreateApiTokenRequest { label: label.into(), request_id: "one".into(), ..Default::default() };
        client.retry(|| async { client.player_stub().create_api_token(request.clone()).await }).await
    };
    let replies = join_all((0..4).map(async |_| create("bot").await.unwrap())).await;
    assert!(replies.iter().all(|reply| *reply == replies[0]));
    assert_refused(create("another").await, Code::InvalidArgument, Reason::RequestIdReused);

    let results = join_all((0..55).map(|_| client.create_api_token("many", pb::Role::Player, 0))).await;
    let refusals: Vec<_> = results.into_iter().filter_map(|result| Some(result.err()?.reason())).collect();
    assert_eq!(refusals, [Some(Reason::LimitReached); 6]);
    let all = client.api_tokens("").await.unwrap();
    assert_eq!(all.len(), 50);

    let list = async |page_token| {
        let request = pb::ListApiTokensRequest { page_size: 30, page_token, ..Default::default() };
        client.player_stub().list_api_tokens(request).await.unwrap().into_inner()
    };
    let first = list(String::new()).await;
    let second = list(first.next_page_token).await;
    assert_eq!(([first.api_tokens, second.api_tokens].concat(), &*second.next_page_token), (all.clone(), ""));

    client.revoke_api_token(&all[0].id).await.unwrap();
    client.create_api_token("room again", pb::Role::Player, 0).await.unwrap();
}
