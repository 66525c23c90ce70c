//! `qipan play` and `qipan load`, against a server.

use crate::harness::*;

in_both_modes!(two_terminals_finish_a_game, load_reports_its_figures_without_errors);
when_embedded!(load_keeps_to_a_rate_and_times_spectators, load_times_flags);

async fn two_terminals_finish_a_game(mode: Mode) {
    let platform = Platform::start(mode).await;
    let onlooker = platform.guest("Onlooker").await.client;
    let play = |name, input| finish(platform.command(&["play", "fog-xiangqi", "--name", name, "--clock", "1h"]), input);
    let black = async {
        eventually("Red's room", async || onlooker.list_rooms(Default::default()).await.unwrap().rooms.pop()).await;
        play("Bo", "a6a5\nf9e8\n").await
    };
    let (red, black) = tokio::join!(play("Ada", "h2e2\ne2e6\ne6e9\n"), black);
    for screen in [red.success(), black.success()] {
        for shown in ["Ada", "Bo", "░", "(unseen)", "Result: seat 0 (red) wins (general-captured)"] {
            assert!(screen.contains(shown), "no {shown} in {screen}");
        }
    }
}

async fn load(platform: &Platform, args: &[&str]) -> serde_json::Value {
    let load = platform.command(&[&["load", "--game", "tic-tac-toe", "--json"], args].concat());
    serde_json::from_str(finish(load, "").await.success().lines().last().unwrap()).unwrap()
}

async fn load_reports_its_figures_without_errors(mode: Mode) {
    let platform = Platform::start(mode).await;
    let report = load(&platform, &["--games", "8", "--seconds", "3"]).await;
    let figure = |name: &str| report[name].as_f64().unwrap_or_else(|| panic!("no {name} in {report}"));
    assert_eq!(figure("errors"), 0.0, "{report}");
    assert!(figure("actions") > 0.0 && figure("actions_per_second") > 0.0, "{report}");
    assert!(0.0 < figure("p50_ms") && figure("p50_ms") <= figure("p99_ms"), "{report}");

    let client = platform.guest("Onlooker").await.client;
    let left = client.view_stub().list_live_games(pb::ListLiveGamesRequest::default()).await.unwrap();
    assert_eq!(left.into_inner().games, []);
}

async fn load_keeps_to_a_rate_and_times_spectators() {
    let platform = Platform::start(Mode::Embedded).await;
    let report = load(&platform, &["--games", "2", "--seconds", "3", "--rate", "4", "--spectators", "3"]).await;
    let most = 4.0 * report["seconds"].as_f64().unwrap() + 1.0;
    assert!((1.0..=most).contains(&report["actions"].as_f64().unwrap()), "{report}");
    assert!(report["spectators"]["p50_ms"].as_f64().unwrap() > 0.0, "{report}");
}

async fn load_times_flags() {
    let platform = Platform::start(Mode::Embedded).await;
    let report = load(&platform, &["--games", "3", "--seconds", "8", "--flags"]).await;
    assert_eq!((&report["flags"], &report["early"]), (&3.into(), &0.into()), "{report}");
}
