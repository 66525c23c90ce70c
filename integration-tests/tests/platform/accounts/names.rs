//! `qipan token --name` gives the same player each time.

use qipan_accounts::store::AccountsStore;
use qipan_auth::Revocation;
use qipan_db::Db;
use qipan_interfaces::RevocationFeed;

use super::{console, end_of, open_stream, shut_out};
use crate::harness::*;

in_both_modes!(a_daily_job_is_the_same_player_each_day, a_name_outlasts_its_tokens_but_not_its_erasure);

async fn a_daily_job_is_the_same_player_each_day(mode: Mode) {
    let platform = Platform::start(mode).await;
    let import = async |args: &[&str]| {
        let job = console(&platform, args).await;
        let request = pb::ImportGamesRequest { file: "1. d4 d5 *".into(), ..Default::default() };
        let game = job.client.import_games(request).await.unwrap().remove(0);
        (job, game)
    };
    let mut players = Vec::new();
    for args in [&["--role", "analyst"][..], &[], &["--role", "player", "--name", "nightly"]] {
        let ((monday, first), (tuesday, again)) = (import(args).await, import(args).await);
        assert_eq!(monday.player, tuesday.player);
        assert_eq!((again.status(), &again.game_id), (pb::ImportStatus::Duplicate, &first.game_id));
        assert!(!players.contains(&tuesday.player));
        players.push(tuesday.player);
    }
    assert_eq!(console(&platform, &["--role", "analyst", "--name", " Nightly"]).await.player, players[2]);
    let nameless = async || console(&platform, &["--role", "player"]).await.player;
    assert_ne!(nameless().await, nameless().await);
}

async fn a_name_outlasts_its_tokens_but_not_its_erasure(mode: Mode) {
    const NIGHTLY: &[&str] = &["--role", "analyst", "--name", "nightly"];
    let platform = Platform::start(mode).await;
    let (operator, leaked) = (console(&platform, &[]).await, console(&platform, NIGHTLY).await);
    let admin = async |verb, id| finish(platform.command(&["admin", verb, id, "--token", &operator.token]), "").await;
    let (_, made) = leaked.client.create_api_token("made with it", pb::Role::Player, 365).await.unwrap();
    let (refreshed, stream) = (leaked.client.refresh_token().await.unwrap().client, open_stream(&leaked.client).await);

    let id = &leaked.player.id;
    admin("revoke-tokens", id).await.success();
    assert_eq!(end_of(stream).await, Some(Reason::TokenRevoked));
    for client in [&leaked.client, &refreshed, &leaked.client.with_token(&made).unwrap()] {
        assert_eq!(shut_out(client).await, Reason::TokenRevoked);
    }
    let renewed = console(&platform, NIGHTLY).await;
    assert_eq!(renewed.player, leaked.player);

    admin("erase", id).await.success();
    assert_eq!(shut_out(&renewed.client).await, Reason::TokenRevoked);
    let later = finish(platform.command(&[&["token"], NIGHTLY].concat()), "").await.success();
    let later = platform.client().with_token(&later).unwrap().me().await;
    assert!(assert_refused(later, Code::Unauthenticated, Reason::TokenRevoked).contains("another --name"));
    let store = match mode {
        Mode::Embedded => Db::sqlite(&platform.path("data/qipan.sqlite")),
        Mode::Stack => Db::postgres(&platform.database().url(), 1).unwrap(),
    };
    let (erasure, _) =
        AccountsStore::new(&store).revocations.since(Default::default(), 10).await.unwrap().pop().unwrap();
    assert_eq!((&erasure.player.to_string(), erasure.until), (id, Revocation::FOR_EVER));

    let other = platform.guest_as(qipan_auth::Role::Operator).await.client;
    assert_refused(
        other.ban_player(&operator.player.id, "a test", None).await,
        Code::FailedPrecondition,
        Reason::NotAllowed,
    );
    let refused = operator.client.erase_player(&operator.player.id).await;
    assert!(assert_refused(refused, Code::FailedPrecondition, Reason::NotAllowed).contains("revoke-tokens"));
    let guest = platform.guest("Ada").await.player;
    assert_refused(operator.client.revoke_tokens(&guest.id).await, Code::InvalidArgument, Reason::InvalidField);
}
