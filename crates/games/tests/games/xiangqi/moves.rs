use qipan_games::Cell;
use serde_json::json;

use super::{PLATFORM, STANDARD, captured, targets};
use crate::support::Play;

#[test]
fn perft_agrees_with_other_engines() {
    const MIDDLE_GAME: &str = "r1ba1a3/4kn3/2n1b4/pNp1p1p1p/4c4/6P2/P1P2R2P/1CcC5/9/2BAKAB2 w";
    assert_eq!(Play::new(STANDARD).perft(4), 3_290_240);
    assert_eq!(Play::at(STANDARD, MIDDLE_GAME).perft(4), 1_339_047);
    assert_eq!(Play::new(PLATFORM).perft(3), 80_288);
    assert_eq!(Play::at(PLATFORM, MIDDLE_GAME).perft(3), 56_972);
}

#[test]
fn generals_and_advisors_stay_in_the_palace() {
    let play = Play::drawn(
        PLATFORM,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . A . . .
        . . . . . . . . .
        . . . . . . . . .",
        "w",
    );
    assert_eq!([targets(&play, "d2"), targets(&play, "f2")], ["d1 e2", "e1"]);
    assert!(play.refuses("d2d3").contains("inside its palace"));
    assert!(play.refuses("f2g3").contains("inside its palace"));
}

#[test]
fn an_elephant_needs_a_free_eye_and_never_crosses_the_river() {
    let play = Play::drawn(
        PLATFORM,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . B . . . . . .
        . . . n . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . .",
        "w",
    );
    assert_eq!(targets(&play, "c4"), "a2");
    assert!(play.refuses("c4e2").contains("eye is blocked"));
    assert!(play.refuses("c4e6").contains("never crosses the river"));
}

#[test]
fn a_horse_needs_a_free_leg() {
    let play = Play::drawn(
        PLATFORM,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . p . . . .
        . . . R N . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . .",
        "w",
    );
    assert_eq!(targets(&play, "e4"), "d2 f2 g3 g5");
    assert!(play.refuses("e4d6").contains("leg is blocked"));
}

#[test]
fn a_chariot_stops_at_the_first_piece() {
    let play = Play::drawn(
        PLATFORM,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        p . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        n . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        R . . K . . . . .",
        "w",
    );
    assert_eq!(targets(&play, "a0"), "a1 a2 a3 b0 c0");
    assert!(play.refuses("a0a6").contains("cannot jump"));
    assert!(play.refuses("a0d0").contains("its own side holds"));
    assert!(play.refuses("a3b1").contains("no piece on that point"));
}

#[test]
fn a_cannon_captures_over_exactly_one_piece_of_either_side() {
    let play = Play::drawn(
        PLATFORM,
        "
        r . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        p . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        n . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        C . . K . . . c .",
        "w",
    );
    assert_eq!(targets(&play, "a0"), "a1 a2 a6 b0 c0 h0");
    for action in ["a0a3", "a0a4", "a0a9"] {
        assert!(play.refuses(action).contains("exactly one piece"));
    }
}

#[test]
fn a_soldier_goes_sideways_only_across_the_river_and_never_back() {
    let play = Play::drawn(
        PLATFORM,
        "
        . P . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . P . .
        . . P . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . .",
        "w",
    );
    assert_eq!(["c4", "g5", "b9"].map(|from| targets(&play, from)), ["c5", "f5 g6 h5", "a9 c9"]);
}

#[test]
fn only_platform_rules_let_the_generals_face_and_one_take_the_other() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . R";
    assert!(Play::drawn(STANDARD, board, "w").refuses("d0e0").contains("may not face"));
    let play = Play::drawn(PLATFORM, board, "w").play("d0e0 e9e0");
    assert_eq!(play.ending(), Some((vec![1], "general-captured")));
}

#[test]
fn only_standard_rules_demand_an_answer_to_check() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . p
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        R . . . . . . . .
        . . . K . . . . .";
    let checked = Play::drawn(STANDARD, board, "w").play("a1a9");
    assert_eq!(checked.legal(), ["e9e8"]);
    assert!(checked.refuses("i6i5").contains("would be in check"));
    assert_eq!(checked.truth()["check"], json!(["e9"]));
    assert_eq!(checked.truth()["last"]["facts"], json!({"check": "true"}));
    let ignored = Play::drawn(PLATFORM, board, "w").play("a1a9 i6i5 a9e9");
    assert_eq!(ignored.ending(), Some((vec![0], "general-captured")));
}

#[test]
fn no_move_may_uncover_a_check_or_give_a_cannon_its_screen() {
    let play = Play::drawn(
        STANDARD,
        "
        . . . . . k . . .
        . . . . . . . . .
        . . . . c . . . .
        . . . . . . . . .
        . . . . P . . . .
        . . . . . . . . .
        . . . . N . . . .
        . . . n . . . . .
        . . . R . . . R .
        . . . . K . . . c",
        "w",
    );
    assert_eq!(targets(&play, "d1"), "d2", "it stands on the horse's leg");
    assert_eq!([targets(&play, "e3"), targets(&play, "e5")], ["", "e6"], "they are a cannon's two screens");
    assert!(play.allows("h1h2") && !play.allows("h1h0"));
}

#[test]
fn mate_and_stalemate_both_lose() {
    let play = Play::drawn(
        STANDARD,
        "
        . . . k . . . . .
        . . . . . . . . .
        R . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . R . . . . . . .
        . . . . K . . . .",
        "w",
    );
    assert_eq!(play.clone().play("b1d1").ending(), Some((vec![0], "checkmate")));
    assert_eq!(play.play("a7a8").ending(), Some((vec![0], "stalemate")));
}

#[test]
fn without_check_a_side_with_no_move_loses() {
    let board = "
        . . . . . k . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . p . . . . .
        . . p N p . . . .
        . . . K N p . . .";
    for game in [PLATFORM, "fog-xiangqi"] {
        assert_eq!(Play::drawn(game, board, "b").play("f9f8").ending(), Some((vec![1], "no-move")));
    }
}

#[test]
fn a_capture_shows_in_the_report_and_the_captors_tray() {
    let play = Play::new(PLATFORM).play("b2b9 a9b9");
    let seen = play.seen_by(None);
    assert_eq!(seen["last"], json!({"action": "a9b9", "path": ["a9", "b9"], "facts": {"captured": "C"}}));
    assert_eq!([captured(&seen, 0), captured(&seen, 1)], ["n", "C"]);
}

#[test]
fn only_the_edge_files_are_drawn_across_the_river() {
    let board = Play::new(PLATFORM).board;
    let crosses = |ends: &[Cell]| (ends[0].index() < 45) != (ends[1].index() < 45);
    let crossing = board.lines.iter().filter(|line| crosses(&line.cells)).map(|line| board.name(line.cells[0]));
    assert_eq!(crossing.collect::<Vec<_>>(), ["a0", "i0"]);
    assert_eq!(board.lines.iter().filter(|line| line.kind == "palace").count(), 4);
}
