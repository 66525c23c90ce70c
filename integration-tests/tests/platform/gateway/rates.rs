//! Past a rate comes a quick refusal, and games in progress go on.

use qipan_runtime::Role;

use super::*;

when_embedded!(
    a_player_who_floods_is_refused_and_can_still_move,
    sign_ins_are_counted_by_the_forwarded_address_only_behind_a_trusted_proxy,
);

/// An allowance comes back with time, so on a slow machine the refusal comes later.
async fn until_refused(call: impl AsyncFn() -> Answer) -> usize {
    for allowed in 0..1000 {
        let answer = call().await;
        if answer.status != 200 {
            assert_eq!((answer.status, refusal(&answer.json())), (429, ("resource_exhausted", "RATE_LIMITED")));
            return allowed;
        }
    }
    panic!("no call was refused")
}

async fn a_player_who_floods_is_refused_and_can_still_move() {
    let setup = Platform::setup(Mode::Embedded).env("QIPAN_UNLIMITED_ADDRESSES", "");
    let platform = setup.env("QIPAN_PLAYER_RATE", "10").env("QIPAN_ADDRESS_RATE", "40").start().await;
    let mut game = Game::start(&platform, unclocked("xiangqi")).await;
    let (operator, me) = (platform.guest_as(Role::Operator).await, url(&platform, "PlayerService/GetMe"));
    let ask = async |guest: &Guest| http("POST", &me, &[JSON, ("authorization", &bearer(guest))], "").await;
    assert!(until_refused(async || ask(&game.seats[0].guest).await).await >= 8);
    assert_eq!(ask(&game.seats[1].guest).await.status, 200);
    game.play("h2e2 h9g7").await;

    until_refused(async || http("GET", &url(&platform, "CatalogueService/ListGames"), &[], "").await).await;
    let resign = pb::ResignRequest { game_id: game.id.clone(), ..Default::default() };
    game.client(1).play_stub().resign(resign).await.unwrap();
    for _ in 0..20 {
        assert_eq!(ask(&operator).await.status, 200);
    }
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
