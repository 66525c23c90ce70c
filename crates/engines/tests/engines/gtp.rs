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

const KATAGO: &str = r"list_commands)
    printf '= kata-set-rules kata-list-params kata-time_settings time_settings time_left\n\n';;
    kata-list-params) printf '= maxTime lagBuffer\n\n';;";
const KEEPS_TIME: &str = r"list_commands) printf '= time_settings time_left\n\n';;";
const PASSES: &str = r"genmove*) printf '= pass\n\n';;";

fn rules(ko: &str, may_leave_dead: bool) -> String {
    let fixed = r#""scoring":"AREA","tax":"NONE","suicide":false,"hasButton":false,"whiteHandicapBonus":"0""#;
    format!(r#"kata-set-rules {{"ko":"{ko}",{fixed},"friendlyPassOk":{may_leave_dead}}}"#)
}

#[tokio::test]
async fn katago_is_told_the_rules_first_and_again_in_a_dispute() {
    let mock = Mock::gtp(&format!("{KATAGO} {PASSES}"));
    let mut engine = mock.start("go").await.unwrap();
    engine.choose(&line("go", &[NINE], None, ""), Seat::FIRST, THINK).await.unwrap();
    assert_eq!(mock.heard(&["kata-set-rules", "boardsize"]), [&rules("SIMPLE", false), "boardsize 9"]);

    let mock = Mock::gtp(&format!("{KATAGO} {PASSES}"));
    let mut engine = mock.start("go").await.unwrap();
    let options = [NINE, ("ko", "positional"), ("dead-stones", "agreed")];
    let disputed = "A1 pass pass dead: dead:A1";
    for actions in ["A1", "A1 E5 C1", disputed, &format!("{disputed} E5 C1")] {
        engine.choose(&line("go", &options, None, actions), Seat::SECOND, THINK).await.unwrap();
    }
    assert_eq!(mock.heard(&["kata-set-rules"]), [true, false, true].map(|may| rules("POSITIONAL", may)));
}

#[tokio::test]
async fn an_engine_that_refuses_the_rules_does_not_play() {
    let mock = Mock::gtp(&format!(r"{KATAGO} {PASSES} kata-set-rules*) printf '? old network\n\n';;"));
    let chosen = mock.start("go").await.unwrap().choose(&line("go", &[NINE], None, ""), Seat::FIRST, THINK).await;
    assert!(matches!(&chosen, Err(EngineError::Refused { cause, .. }) if cause == "old network"), "{chosen:?}");
}

#[tokio::test]
async fn only_katago_gets_its_own_commands_and_fractions_of_a_second() {
    let katago = ["kata-set-param lagBuffer 0", "time_settings 0 0.02 1", "time_settings 0 2.5 1"];
    for (arms, sent) in [(KATAGO, &katago[..]), (KEEPS_TIME, &["time_settings 0 1 1", "time_settings 0 2 1"])] {
        let mock = Mock::gtp(&format!("{arms} {PASSES}"));
        let mut engine = mock.start("go").await.unwrap();
        for think in [THINK, Duration::from_millis(2500)] {
            engine.choose(&line("go", &[NINE], None, ""), Seat::FIRST, think).await.unwrap();
        }
        assert_eq!(mock.heard(&["kata-set-param", "time_settings"]), sent);
        assert_eq!(mock.heard(&["kata"]).is_empty(), arms == KEEPS_TIME);
    }
}

#[tokio::test]
async fn katago_gets_a_komi_in_halves_and_its_count_is_corrected() {
    let cases = [
        (KATAGO, "7.25", "7.5", 2.75),
        (KATAGO, "-0.25", "-0.5", 2.25),
        (KATAGO, "7", "7", 2.5),
        ("", "7.25", "7.25", 2.5),
    ];
    for (arms, komi, sent, lead) in cases {
        let mock = Mock::gtp(&format!(r"{arms} {PASSES} final_score) printf '= B+2.5\n\n';;"));
        let start = line("go", &[NINE, ("komi", komi)], None, "");
        let evaluation = mock.start("go").await.unwrap().evaluate(&start, THINK).await.unwrap();
        assert_eq!(
            (mock.heard(&["komi"]), evaluation.score),
            (vec![format!("komi {sent}")], Some(Score::Points(lead)))
        );
    }
}

#[tokio::test]
async fn a_set_up_position_keeps_its_turn_its_ko_and_its_pass() {
    let cases: [(&str, &[&str]); 3] = [
        ("5/5/5/5/XO3 w - 0", &["w b1", "b a1"]),
        ("5/5/5/5/XO3 w - 1", &["w b1", "b a1", "b pass"]),
        ("5/5/5/XO3/1XO2 w A1 0", &["w c1", "w b2", "b a2", "w a1", "b b1"]),
    ];
    for (position, plays) in cases {
        let (mock, start) = (Mock::gtp(PASSES), line("go", &[("size", "5")], Some(position), ""));
        mock.start("go").await.unwrap().choose(&start, Seat::SECOND, THINK).await.unwrap();
        assert_eq!(mock.heard(&["play"]), plays.iter().map(|play| format!("play {play}")).collect::<Vec<_>>());
    }
}
