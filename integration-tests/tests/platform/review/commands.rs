//! `qipan review`, on a server and offline.

use serde_json::{Value, json};

use super::*;

in_both_modes!(an_imported_game_is_reviewed_with_its_names_and_comments);
when_embedded!(a_game_reads_the_same_from_the_server_and_from_its_export, a_file_is_refused_with_its_place);

async fn review(platform: &Platform, args: &[&str], input: &str) -> Value {
    let command = platform.command(&[&["review", "--to", "json"], args].concat());
    serde_json::from_str(&finish(command, input).await.success()).unwrap()
}

async fn a_game_reads_the_same_from_the_server_and_from_its_export() {
    let platform = Platform::start(Mode::Embedded).await;
    let game = resigned(&platform, terms("fog-xiangqi"), "h2e2 a6a5 e2e6").await;
    let request = pb::DownloadGameRequest { game_id: game.id.clone(), format: "jsonl".into(), ..Default::default() };
    let export = String::from_utf8(game.client(0).download_game(request).await.unwrap().content).unwrap();

    let asked = ["--as", "1", "--ply", "1", "--line", "b7b0 a0b0"];
    let online = review(&platform, &[&[&game.id[..]], &asked[..]].concat(), "").await;
    assert_eq!(review(&platform, &[&["-", "--only", &game.id], &asked[..]].concat(), &export).await, online);
    assert_eq!((&online["players"], &online["plies"][0]["action"]), (&json!(["Player 0", "Player 1"]), &Value::Null));
    let seats = &online["position"]["seats"];
    assert!(seats[1]["legal"].as_array().unwrap().contains(&json!("a6a5")) && seats[0]["legal"].is_null(), "{seats}");

    let page = platform.path("game.html");
    finish(platform.command(&["review", &game.id, "-o", page.to_str().unwrap()]), "").await.success();
    assert!(std::fs::read_to_string(page).unwrap().contains("As Player 1 saw it"));
}

async fn an_imported_game_is_reviewed_with_its_names_and_comments(mode: Mode) {
    let platform = Platform::start(mode).await;
    let client = platform.guest("Ada").await.client;
    let pgn = "[White \"Ana\"]\n[Black \"Bo\"]\n{Club night} 1. e4 {[%emt 0:00:02] best by test} e5 1-0";
    let request = pb::ImportGamesRequest { file: pgn.into(), ..Default::default() };
    let id = client.import_games(request).await.unwrap().remove(0).game_id;

    let listed = client.review(&id, TRUTH).await.unwrap();
    assert_eq!(
        (listed.imported, &listed.player_names.join(" ")[..], &listed.comment[..]),
        (true, "Ana Bo", "Club night")
    );
    let noted: Vec<_> = listed.plies.iter().map(|ply| (ply.think_ms, &ply.comment[..])).collect();
    assert_eq!(noted, [(Some(2000), "best by test"), (None, "")]);
    assert_eq!(client.positions(&id, seat(0)).await.unwrap().len(), 3);

    let mut offline = review(&platform, &["-"], pgn).await;
    offline["game_id"] = json!(id);
    assert_eq!(review(&platform, &[&id], "").await, offline);
}

async fn a_file_is_refused_with_its_place() {
    let games = "[Event \"a\"]\n1. e4 *\n[Event \"b\"]\n1. e4 e4 *\n";
    let cases: [(&[&str], &str); 5] = [
        (&["-"], "-: it holds several games: choose one with --only"),
        (&["-", "--only", "2"], "-: game 2, line 4, ply 2: `e4`"),
        (&["-", "--only", "3"], "-: it holds no such game"),
        (&["-", "--only", "1", "--line", "e7e4"], "action 1 of the side line: illegal action"),
        (&["nowhere.pgn"], "nowhere.pgn: this is neither a game's id nor a file"),
    ];
    for (args, cause) in cases {
        let ran = finish(qipan(&[&["review"], args].concat()), games).await;
        assert!(ran.code == Some(1) && ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}
