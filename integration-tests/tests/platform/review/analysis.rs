//! The built-in analysis, and the report on fair play.

use super::*;

in_both_modes!(a_game_is_analyzed_once_and_the_command_agrees);
when_embedded!(
    a_live_game_is_not_analyzed,
    the_report_names_a_player_who_always_turns_up_the_right_piece,
    the_report_counts_a_servers_games_but_not_its_imports
);

async fn a_game_is_analyzed_once_and_the_command_agrees(mode: Mode) {
    let platform = Platform::start(mode).await;
    let game = resigned(&platform, unclocked("fog-chess"), "e2e4 d7d5 d1g4 c8g4").await;
    let (client, mut told) = (platform.guest("Ada").await.client, Vec::new());
    let analysis = client.analyze(&game.id, |done, total| told.push((done, total))).await.unwrap();
    assert!(told.is_sorted() && told.last() == Some(&(4, 4)), "{told:?}");
    let queen_lost = analysis.plies[2].decision.as_ref().unwrap();
    assert_eq!(
        (queen_lost.mistake(), &*queen_lost.best_action, &*queen_lost.best_text),
        (pb::Mistake::Blunder, "f1b5", "Bb5")
    );
    assert!(
        analysis.plies[2]
            .guesses
            .iter()
            .any(|guess| (guess.cell, &*guess.code) == (game.cell("c8"), "b") && guess.chance > 0.99)
    );
    assert!(analysis.seats[0].accuracy < analysis.seats[1].accuracy);

    told.clear();
    assert_eq!(client.analyze(&game.id, |done, total| told.push((done, total))).await.unwrap(), analysis);
    assert_eq!(told, [(4, 4)]);

    let review = async |args: &[&str]| {
        finish(platform.command(&[&["review", &game.id, "--analyze"], args].concat()), "").await.success()
    };
    let text = review(&["--as", "0", "--ply", "2"]).await;
    let mark = format!("?? blunder, cost {:.0}%; Bb5 was best", 100.0 * queen_lost.cost);
    assert!(text.contains(&mark) && text.contains("c8:b=100%"), "{text}");
    assert!(review(&["--as", "0", "--ply", "2", "--to", "svg"]).await.contains(">100%<"));
    assert!(!review(&["--as", "1"]).await.contains("Bb5"));
    // The page has the truth, each seat's viewpoint and a spectator's.
    assert_eq!(review(&["--to", "html"]).await.matches("Bb5 was best").count(), 2);
}

async fn a_live_game_is_not_analyzed() {
    let platform = Platform::start(Mode::Embedded).await;
    let game = Game::start(&platform, unclocked("banqi")).await;
    assert_refused(game.client(0).analyze(&game.id, |_, _| {}).await, Code::FailedPrecondition, Reason::GameLive);
}

async fn the_report_names_a_player_who_always_turns_up_the_right_piece() {
    // Eve's advisor is beside the piece that she flips. The black general would take it, and is never the one.
    let game = r#"{"game":"banqi","position":"A~C1~k4/8/8/a7 w 0","actions":["b4"],"players":["Eve","Bo"]}"#;
    let report = async |games| finish(qipan(&["fair-play", "-"]), &format!("{game}\n").repeat(games)).await.success();
    assert!(report(4).await.starts_with("0 of 2 players stand out"));
    let many = report(50).await;
    assert!(many.starts_with("+4.3  \"Eve\"  50 games") && many.contains("1 of 2 players stand out"), "{many}");
}

async fn the_report_counts_a_servers_games_but_not_its_imports() {
    let platform = Platform::start(Mode::Embedded).await;
    let analyst = platform.guest_as(qipan_auth::Role::Analyst).await;
    let run = async |args: &[&str], input: &str| {
        finish(platform.command(&[args, &["--token", &analyst.token]].concat()), input).await.success()
    };
    let played = resigned(&platform, unclocked("fog-chess"), "e2e4 d7d5 d1g4 c8g4").await;
    archived(&analyst.client, &played.id).await;
    run(&["import", "-"], r#"{"game":"fog-chess","actions":["e2e4","d7d5"],"players":["Eve","Bo"]}"#).await;
    let export = run(&["export"], "").await;
    let report = finish(qipan(&["fair-play", "--all", "-"]), &export).await.success();
    assert!(export.contains("Eve") && !report.contains("Eve"), "{export}{report}");
    assert!(report.contains(&played.id) && report.contains("0 of 2 players stand out"), "{report}");
}
