//! Past a rate comes a quick refusal, and games in progress go on.

use qipan_auth::{Caller, Credential, Role};
use qipan_table::Timestamp;

use super::*;

when_embedded!(
    a_player_who_floods_is_refused_and_can_still_move,
    sign_ins_are_counted_by_the_forwarded_address_only_behind_a_trusted_proxy,
    loopback_is_limited_by_default_and_the_built_in_bots_are_not,
    an_operators_token_is_free_of_the_rates_only_while_it_works,
    the_players_of_a_load_are_free_of_the_rates_and_other_console_players_are_not,
);

/// An allowance comes back with time, so on a slow machine the refusal comes later.
async fn until_refused(call: impl AsyncFn() -> Answer) -> usize {
    for allowed in 0..1000 {
        let answer = call().await;
        if answer.status != 200 {
            assert_eq!((answer.status, refusal(&answer.json())), (429, ("resource_exhausted", "RATE_LIMITED")));
            assert!((1..=60).contains(&answer.header("retry-after").unwrap().parse::<u32>().unwrap()));
            assert_eq!(answer.json()["details"][1]["type"], "google.rpc.RetryInfo");
            return allowed;
        }
    }
    panic!("no call was refused")
}

async fn a_player_who_floods_is_refused_and_can_still_move() {
    let setup = Platform::setup(Mode::Embedded).without_env(UNLIMITED);
    let platform = setup.env("QIPAN_PLAYER_RATE", "10").env("QIPAN_ADDRESS_RATE", "40").start().await;
    let mut game = Game::start(&platform, unclocked("xiangqi")).await;
    let (operator, me) = (platform.guest_as(Role::Operator).await, url(&platform, "PlayerService/GetMe"));
    let ask = async |guest: &Guest| http("POST", &me, &[JSON, ("authorization", &bearer(guest))], "").await;
    assert!(until_refused(async || ask(&game.seats[0].guest).await).await >= 8);
    let over_grpc = async || game.client(0).player_stub().get_me(pb::GetMeRequest {}).await.err();
    let refusal = eventually("a refusal over gRPC", over_grpc).await;
    let delay = tonic_types::StatusExt::get_details_retry_info(&refusal).unwrap().retry_delay.unwrap();
    assert!(delay.as_secs() <= 6 && refusal.metadata().contains_key("retry-after"));
    assert_eq!(ask(&game.seats[1].guest).await.status, 200);
    game.play("h2e2 h9g7").await;

    until_refused(async || http("GET", &url(&platform, "CatalogueService/ListGames"), &[], "").await).await;
    let resign = pb::ResignRequest { game_id: game.id.clone(), ..Default::default() };
    game.client(1).play_stub().resign(resign).await.unwrap();
    for _ in 0..20 {
        assert_eq!(ask(&operator).await.status, 200);
    }
}

async fn loopback_is_limited_by_default_and_the_built_in_bots_are_not() {
    let setup = Platform::setup(Mode::Embedded).without_env(UNLIMITED).env("QIPAN_SIGN_IN_RATE", "2");
    // Too few for the bots to list their games, if they counted.
    let platform = setup.env("QIPAN_ADDRESS_RATE", "2").start().await;
    let (ada, sign_in) = (platform.guest("Ada").await.client, url(&platform, "PlayerService/SignInGuest"));
    until_refused(async || http("POST", &sign_in, &[JSON], "").await).await;

    let (terms, bot_level) = (Some(unclocked("gomoku")), pb::BotLevel::Random.into());
    let request = pb::CreateRoomRequest { terms, bot_level, seat: Some(1), ..Default::default() };
    let room = ada.room_stub().create_room(request).await.unwrap().into_inner().room.unwrap();
    ada.watch_game(&room.game_id).await.unwrap().until(|view| view.history.len() == 1).await.unwrap();
}

async fn an_operators_token_is_free_of_the_rates_only_while_it_works() {
    let platform = Platform::setup(Mode::Embedded).without_env(UNLIMITED).env("QIPAN_PLAYER_RATE", "5").start().await;
    let (operator, banned) = (platform.guest_as(Role::Operator).await, platform.guest_as(Role::Operator).await);
    let games = url(&platform, "CatalogueService/ListGames");
    let status =
        async |token: &str| http("GET", &games, &[("authorization", &format!("Bearer {token}"))], "").await.status;
    for _ in 0..20 {
        assert_eq!(status(&banned.token).await, 200);
    }
    operator.client.ban_player(&banned.player.id, "left the club", None).await.unwrap();
    let (player, expires) = (operator.player.id.parse().unwrap(), Timestamp(now_ms() - 60_000));
    let expired = Caller { player, role: Role::Operator, expires, credential: Credential::Console };
    for token in [banned.token, platform.tokens().issue(expired).unwrap()] {
        eventually("a refusal", async || (status(&token).await == 429).then_some(())).await;
    }
    assert_eq!(status(&operator.token).await, 200);
}

async fn the_players_of_a_load_are_free_of_the_rates_and_other_console_players_are_not() {
    let platform = Platform::setup(Mode::Embedded).without_env(UNLIMITED).env("QIPAN_PLAYER_RATE", "1").start().await;
    let load = ["load", "--game", "gomoku", "--games", "1", "--seconds", "1", "--json", "--without-guests"];
    let report: Value = serde_json::from_str(&finish(platform.command(&load), "").await.success()).unwrap();
    assert_eq!(report["rate_limited"], 0, "{report}");

    let token = finish(platform.command(&["token", "--role", "analyst"]), "").await.success();
    let (token, me) = (format!("Bearer {}", token.trim()), url(&platform, "PlayerService/GetMe"));
    until_refused(async || http("POST", &me, &[JSON, ("authorization", &token)], "").await).await;
}

async fn sign_ins_are_counted_by_the_forwarded_address_only_behind_a_trusted_proxy() {
    for proxies in ["", "127.0.0.1"] {
        let setup = Platform::setup(Mode::Embedded).env("QIPAN_SIGN_IN_RATE", "2");
        let platform = setup.env("QIPAN_TRUSTED_PROXIES", proxies).start().await;
        let sign_in = url(&platform, "PlayerService/SignInGuest");
        let from = async |address: &str| http("POST", &sign_in, &[JSON, ("x-forwarded-for", address)], "").await;
        assert!(until_refused(async || from("192.0.2.1").await).await >= 2);
        let mut let_in = 0;
        for host in 2..12 {
            let_in += usize::from(from(&format!("192.0.2.{host}")).await.status == 200);
        }
        assert_eq!(let_in == 10, !proxies.is_empty(), "{let_in} were let in");
    }
}
