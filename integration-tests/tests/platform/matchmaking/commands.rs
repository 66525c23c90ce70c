use std::process::Stdio;

use qipan_auth::Role;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::*;

when_embedded!(play_finds_games_by_invite_and_by_queue, admin_suspends_resumes_and_pairs);

async fn play_finds_games_by_invite_and_by_queue() {
    let (platform, []) = start(Mode::Embedded).await;
    let mut host = tokio::process::Command::from(platform.command(&["play", "chess", "--private", "--rated"]));
    let mut host = host.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let mut lines = BufReader::new(host.stdout.take().unwrap()).lines();
    let code = eventually("the invite code", async || {
        lines.next_line().await.unwrap().unwrap().split_once("--invite ").map(|(_, code)| code.to_owned())
    })
    .await;
    let look = pb::GetRoomRequest { invite_code: code.clone(), ..Default::default() };
    let room = platform.guest("").await.client.room_stub().get_room(look).await.unwrap().into_inner().room.unwrap();
    assert!(room.terms.unwrap().rated);
    let said = finish(platform.command(&["play", "--invite", &code]), "resign\n").await.success();
    assert!(said.contains("aborted"), "{said}");

    let moves = "random\n".repeat(5);
    let queue = || finish(platform.command(&["play", "tic-tac-toe", "--queue"]), &moves);
    let watch_line =
        |run: Finished| run.success().lines().find(|line| line.contains("To watch it")).unwrap().to_owned();
    let (first, second) = tokio::join!(queue(), queue());
    assert_eq!(watch_line(first), watch_line(second));
}

async fn admin_suspends_resumes_and_pairs() {
    let (platform, [ada, bo]) = start(Mode::Embedded).await;
    let token = platform.guest_as(Role::Operator).await.token;
    let admin = async |args: &[&str]| {
        let mut command = platform.command(&[&["admin"], args].concat());
        command.env("QIPAN_TOKEN", &token);
        finish(command, "").await
    };
    let pairings = [ids(&[&ada, &bo]), ids(&[&bo, &ada])];
    let pair = ["pair", "go", &pairings[0].join(","), &pairings[1].join(","), "--rated", "--request-id", "1"];

    admin(&["suspend", "go", "--reason", "mending"]).await.success();
    assert_eq!(admin(&["suspended"]).await.success(), "go: mending\n");
    let refused = admin(&pair).await;
    assert!(refused.code == Some(1) && refused.stderr.contains("mending"), "{refused:?}");
    admin(&["resume", "go"]).await.success();
    let games = admin(&pair).await.success();
    assert_eq!((admin(&pair).await.success().as_str(), games.lines().count()), (games.as_str(), 2));
    for (game, players) in games.lines().zip(&pairings) {
        assert_eq!(&info(&ada, game).await.player_ids, players);
    }
}
