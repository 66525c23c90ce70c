use qipan_engines::{Mistake, Score, judge};

use super::*;

const NINE: (&str, &str) = ("size", "9");
const CLEANS_UP: &str = r"list_commands) printf '= genmove\nkgs-genmove_cleanup\n\n';;";
const BOARD: [&str; 6] = ["boardsize", "clear", "komi", "play", "genmove", "kgs"];

#[tokio::test]
async fn the_board_is_set_up_once_and_again_after_a_takeback() {
    let mock = Mock::gtp(r"genmove*) printf 'chatter\n= e5\n\n';;");
    let (mut engine, options) = (mock.start("go").await.unwrap(), [NINE, ("handicap", "2"), ("komi", "0.5")]);
    assert_eq!(engine.choose(&line("go", &options, None, ""), Seat::SECOND, THINK).await.unwrap(), "E5");
    let set_up = ["boardsize 9", "clear_board", "komi 0.5", "play b c3", "play b g7", "genmove w"];
    assert_eq!(mock.heard(&BOARD), set_up);
    // The mock plays on its own stone.
    let occupied = engine.choose(&line("go", &options, None, "E5 A1"), Seat::SECOND, THINK).await;
    assert!(matches!(occupied, Err(EngineError::Illegal { .. })), "{occupied:?}");
    assert_eq!(mock.heard(&BOARD)[6..], ["play b a1", "genmove w"]);
    engine.choose(&line("go", &options, None, ""), Seat::SECOND, THINK).await.unwrap();
    assert_eq!(mock.heard(&BOARD)[8..], set_up);
}

#[tokio::test]
async fn dead_stones_are_marked_or_else_taken() {
    let mock =
        Mock::gtp(&format!(r"{CLEANS_UP} final_status*) printf '= A1\nC1\n\n';; *genmove*) printf '= PASS\n\n';;"));
    let (mut engine, agreed) = (mock.start("go").await.unwrap(), [NINE, ("dead-stones", "agreed")]);
    let stopped = "A1 E5 C1 pass pass";
    assert_eq!(engine.choose(&line("go", &agreed, None, stopped), Seat::SECOND, THINK).await.unwrap(), "dead:A1,C1");
    let marked = line("go", &agreed, None, &format!("{stopped} dead:E5"));
    assert_eq!(engine.choose(&marked, Seat::SECOND, THINK).await.unwrap(), "dead:A1,C1");
    let disputed = format!("{stopped} dead: dead:A1,C1");
    for (options, actions) in [(&agreed[..], "A1"), (&agreed, &disputed), (&[NINE], "A1")] {
        assert_eq!(engine.choose(&line("go", options, None, actions), Seat::SECOND, THINK).await.unwrap(), "pass");
    }
    assert_eq!(mock.heard(&["genmove", "kgs"]), ["genmove w", "kgs-genmove_cleanup w", "kgs-genmove_cleanup w"]);
    assert!(mock.heard(&["play b dead", "play w dead"]).is_empty());
}

#[tokio::test]
async fn a_count_is_a_score_and_a_refusal_names_its_command() {
    let mut mock =
        Mock::gtp(r"final_score) printf '= W+2.5\n\n';; genmove*) printf '= resign\n\n';; level*) printf '? no\n\n';;");
    let (mut engine, played) = (mock.start("go").await.unwrap(), line("go", &[NINE], None, "E5"));
    assert_eq!(engine.evaluate(&played, THINK).await.unwrap().score, Some(Score::Points(-2.5)));
    assert_eq!(engine.choose(&played, Seat::SECOND, THINK).await, Err(EngineError::Resigned));
    mock.settings.options = vec!["level=3".parse().unwrap()];
    assert_eq!(mock.start("go").await.err().unwrap().to_string(), "the engine refused `level 3`: no");
}

#[tokio::test]
async fn a_stone_is_compared_with_the_engines_own_and_not_with_none() {
    let counts = r"final_score) printf '= B+%s\n\n' ${lead:-0};; 'play b a1') lead=1; printf '=\n\n';;";
    let mock = Mock::gtp(&format!(r"{counts} genmove*) lead=12; printf '= E5\n\n';;"));
    let mut engine = mock.start("go").await.unwrap();
    let before = engine.evaluate(&line("go", &[NINE], None, ""), THINK).await.unwrap();
    let after = engine.evaluate(&line("go", &[NINE], None, "A1"), THINK).await.unwrap();
    let judged =
        judge(Dialect::of(registry::find("go").unwrap()).unwrap(), Seat::FIRST, "A1", &before, &after).unwrap();
    assert_eq!((judged.score, judged.mistake), (Score::Points(1.0), Some(Mistake::Mistake)));
}
