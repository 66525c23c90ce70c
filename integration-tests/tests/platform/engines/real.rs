//! Debian's engines, through whole games.

use std::path::PathBuf;

use super::*;

fn installed(program: &str) -> String {
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
    let mut paths = folders.into_iter().chain([PathBuf::from("/usr/games")]).map(|folder| folder.join(program));
    format!("'{}'", paths.find(|path| path.is_file()).unwrap_or_else(|| panic!("{program} is not installed")).display())
}

/// The engine must beat the random level, and then score each action of that game.
async fn wins_and_reviews(terms: pb::Terms, args: &[&str], reasons: &[&str]) -> pb::GameView {
    let platform = Platform::start(Mode::Embedded).await;
    let args = [args, &["--think", "10ms", "--patience", "5m"]].concat();
    let (bot, view) = against_random(&platform, terms, &args).await;
    let said = bot.success();
    assert!(outcome(&view).0 == [1] && reasons.contains(&outcome(&view).1), "{said}");

    let id = &view.info.as_ref().unwrap().game_id;
    let reviewed = finish(platform.command(&[&["review", id, "--to", "json"], &args[..]].concat()), "").await.success();
    let reviewed: serde_json::Value = serde_json::from_str(&reviewed).unwrap();
    let chances: Vec<_> =
        reviewed["plies"].as_array().unwrap().iter().map(|ply| ply["engine"]["chance"].as_f64()).collect();
    assert!(chances.len() == view.history.len() && chances.last().unwrap().unwrap() < 0.5, "{reviewed}");
    view
}

fn fairy_stockfish_wins(terms: pb::Terms, reasons: &[&str]) {
    let engine = installed("fairy-stockfish");
    run(async { drop(wins_and_reviews(terms, &["--engine", &engine, "--set", "Hash=1"], reasons).await) });
}

#[test]
#[ignore = "needs fairy-stockfish"]
fn fairy_stockfish_finishes_chess() {
    fairy_stockfish_wins(terms("chess"), &["checkmate"]);
}

#[test]
#[ignore = "needs fairy-stockfish"]
fn fairy_stockfish_finishes_xiangqi_under_both_rules() {
    fairy_stockfish_wins(terms_with("xiangqi", &[("rules", "standard")]), &["checkmate", "stalemate"]);
    fairy_stockfish_wins(terms("xiangqi"), &["general-captured"]);
}

#[test]
#[ignore = "needs fairy-stockfish"]
fn fairy_stockfish_finishes_shogi_at_a_handicap() {
    fairy_stockfish_wins(terms_with("shogi", &[("handicap", "lance")]), &["checkmate"]);
}

#[test]
#[ignore = "needs gnugo"]
fn gnugo_finishes_go_at_a_handicap_and_marks_the_dead_stones() {
    let engine = format!("{} --mode gtp --chinese-rules --level 0", installed("gnugo"));
    let terms = terms_with("go", &[("size", "9"), ("handicap", "2"), ("komi", "0.5"), ("dead-stones", "agreed")]);
    run(async {
        let view = wins_and_reviews(terms, &["--engine", &engine], &["score"]).await;
        assert!(view.history.iter().any(|ply| ply.seat == 1 && ply.action.starts_with("dead:")));
    });
}
