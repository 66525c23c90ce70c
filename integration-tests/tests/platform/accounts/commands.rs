//! `qipan token`, `qipan admin`, and the settings for tokens and signing in.

use tempfile::TempDir;

use super::{console, shut_out};
use crate::harness::*;

in_both_modes!(the_player_of_a_console_token_is_a_player_like_any_other);
when_embedded!(the_first_operator_comes_from_the_folder_of_a_running_server, bad_settings_are_named_before_any_start);

async fn the_player_of_a_console_token_is_a_player_like_any_other(mode: Mode) {
    let platform = Platform::start(mode).await;
    let operator = console(&platform, &[]).await;
    let other = console(&platform, &["--role", "player", "--life", "30d"]).await;
    let session = other.client.me().await.unwrap().1;
    assert_eq!((session.role(), session.kind()), (pb::Role::Player, pb::TokenKind::Console));
    assert_eq!((session.expire_time_ms - other.client.server_time_ms()) / 86_400_000, 29);
    assert_eq!(other.client.refresh_token().await.unwrap().session, session);

    let room = operator.client.create_room(terms("tic-tac-toe")).await.unwrap();
    assert_eq!(room.seats[0].player.as_ref(), Some(&operator.player));
    let room = other.client.join_room(&room.id, None).await.unwrap();
    Game::join(&[operator.clone(), other.clone()], &room.game_id).await.play_out(1).await;

    operator.client.create_api_token("script", pb::Role::Operator, 0).await.unwrap();
    let renamed = operator.client.rename_player("", "Director").await.unwrap();
    assert_eq!(other.client.players(std::slice::from_ref(&renamed.id)).await.unwrap(), [renamed]);
    operator.client.erase_player(&other.player.id).await.unwrap();
    assert_eq!(shut_out(&other.client).await, Reason::TokenRevoked);
}

async fn the_first_operator_comes_from_the_folder_of_a_running_server() {
    let platform = Platform::setup(Mode::Embedded).without_env("QIPAN_TOKEN_SECRET").start().await;
    let (token, ada) = (finish(platform.command(&["token"]), "").await.success(), platform.guest("Ada").await);
    let id = &ada.player.id;
    let admin_as = async |token: &str, args: &[&str]| {
        finish(platform.command(&[&["admin"], args, &["--token", token]].concat()), "").await
    };
    let admin = async |args: &[&str]| admin_as(&token, args).await.success();

    let refused = admin_as(&ada.token, &["bans"]).await;
    assert!(refused.code == Some(1) && refused.stderr.contains("needs the operator role"), "{refused:?}");
    let said = admin(&["ban", id, "--reason", "spam", "--for", "7d"]).await;
    assert!(said.starts_with(&format!("{id} (Ada) is banned until ")) && said.ends_with(": spam\n"), "{said}");
    assert_eq!(admin(&["bans"]).await, said);
    assert_eq!(shut_out(&ada.client).await, Reason::Banned);
    admin(&["unban", id]).await;
    ada.client.me().await.unwrap();
    assert!(admin(&["erase", id]).await.contains("shown as Anonymous "));
    assert_eq!(shut_out(&ada.client).await, Reason::TokenRevoked);
}

async fn bad_settings_are_named_before_any_start() {
    let folder = TempDir::new().unwrap();
    let fails = async |line: &str, cause: &str| {
        let mut command = qipan(&line.split(' ').collect::<Vec<_>>());
        command.current_dir(&folder).env("QIPAN_LISTEN", "127.0.0.1:0");
        let finished = finish(command, "").await;
        assert!(matches!(finished.code, Some(1 | 2)) && finished.stderr.contains(cause), "{line}: {finished:?}");
        assert_eq!(finished.stdout, "");
    };
    for service in Service::BEHIND_THE_GATEWAY.into_iter().chain([Service::Gateway]) {
        fails(&format!("service {}", service.name()), "--token-secret (QIPAN_TOKEN_SECRET) is required").await;
    }
    fails("service rules --token-secret short", "at least 32 bytes").await;
    fails("token", "give --token-secret").await;
    fails("token --name=", "1 to 64 characters").await;
    fails("token --life 366d", "from 1s to 365d").await;
    fails("serve --oidc-issuer http://127.0.0.1:1", "--oidc-audience").await;
    fails("serve --oidc-operators admins", "--oidc-issuer").await;
    fails("service matchmaking --oidc-issuer nowhere --oidc-audience qipan", "must be an https:// URL").await;
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0, "no command should have made a secret");
}
