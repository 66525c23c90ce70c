use serde_json::json;

use super::{corner, marked, nearly_full, reread};
use crate::support::Play;

/// Black then makes six at f8.
pub(super) const BEFORE_SIX: &str = "c8 a1 d8 c1 e8 e1 g8 g1 h8 i1";

#[test]
fn five_in_any_direction_win() {
    for line in ["a1 b1 c1 d1 e1", "o11 o12 o13 o14 o15", "k11 l12 m13 n14 o15", "a15 b14 d12 e11 c13"] {
        let turns = line.split(' ').zip(["h2", "j2", "l2", "n2", ""]).map(|(black, white)| format!("{black} {white} "));
        assert_eq!(Play::new("gomoku").play(&turns.collect::<String>()).ending(), Some((vec![0], "line")), "{line}");
    }
}

#[test]
fn only_an_unbroken_line_wins() {
    let drawing = "
        . . . . O .
        . . . O . .
        . . . . . .
        . O . . . .
        O O X O O .";
    let play = corner("gomoku", 15, drawing, "w");
    assert_eq!(play.clone().play("f1").ending(), None);
    assert_eq!(play.play("c3").ending(), Some((vec![1], "line")));
}

#[test]
fn a_line_does_not_wrap_round_the_edge() {
    assert_eq!(Play::new("gomoku").play("m1 h8 n1 h10 o1 h12 a2 h14 b2").ending(), None);
}

#[test]
fn six_win_in_freestyle() {
    let play = Play::new("gomoku").play(BEFORE_SIX);
    assert!(play.truth().get("forbidden").is_none());
    assert_eq!(play.play("f8").ending(), Some((vec![0], "line")));
}

#[test]
fn a_turn_is_one_stone_on_an_empty_point() {
    let play = Play::new("gomoku").play("h8");
    assert!(play.refuses("h8").contains("taken"));
    assert!(play.refuses("pass").contains("no passing"));
}

#[test]
fn a_full_board_draws() {
    assert_eq!(nearly_full("gomoku", 15, 1, "b").play("a15").ending(), Some((vec![], "board-full")));
}

#[test]
fn seat_1_may_swap_only_after_three_stones() {
    let play = Play::new("gomoku rules=swap").play("h8");
    assert!(!play.allows("swap"));
    let play = play.play("a1 h9");
    assert_eq!(play.legal_from("swap"), "swap");
    for later in ["swap", "a3", "a3 h10"] {
        assert!(!play.clone().play(later).allows("swap"), "{later}");
    }
    assert!(!Play::new("gomoku").play("h8 a1 h9").allows("swap"));
}

#[test]
fn after_a_swap_the_sides_and_the_win_follow_the_seats() {
    let play = reread("gomoku rules=swap", &Play::new("gomoku rules=swap").play("h8 a1 h9 swap"));
    assert_eq!((play.to_act(), &play.truth()["sides"]), (vec![0], &json!([1, 0])));
    assert_eq!(play.play("a3 h10 a5 h11 a7 h12").ending(), Some((vec![1], "line")));
}

#[test]
fn the_forbidden_rules_have_fouls_and_no_passing() {
    let play = Play::new("gomoku rules=forbidden");
    assert_eq!(marked(&play, "forbidden"), "");
    let play = play.play(BEFORE_SIX);
    assert_eq!(marked(&play, "forbidden"), "f8");
    assert!(!play.allows("pass"));
    assert_eq!(play.play("f8").ending(), Some((vec![1], "overline")));
}

#[test]
fn impossible_positions_are_refused() {
    let refusal = |rest| Play::refusal("gomoku", Some(&format!("{}{rest}", "15/".repeat(14))));
    assert!(refusal("XXXXX10 b").contains("already won"));
    assert!(refusal("XOX12 w swapped").contains("rules=swap"));
    assert!(refusal("15").contains("side to move"));
}
