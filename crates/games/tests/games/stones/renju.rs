use std::collections::BTreeSet;

use serde_json::json;

use super::gomoku::BEFORE_SIX;
use super::{corner, marked, nearly_full, reread, stones};
use crate::support::{Play, seat};

const FREE: &str = "renju opening=free";

/// How the game ends when Black plays `point`. The view must have listed it as forbidden just if it loses.
#[track_caller]
fn black_plays(drawing: &str, point: &str) -> Option<String> {
    let before = corner(FREE, 15, drawing, "b");
    assert!(before.legal().contains(&point.to_owned()));
    let after = before.clone().play(point);
    let is_listed = marked(&before, "forbidden").split(' ').any(|listed| listed == point);
    assert_eq!(is_listed, after.ending().is_some_and(|(winners, _)| winners == [1]));
    after.ending().map(|(_, reason)| reason.to_owned())
}

#[test]
fn an_overline_loses_for_black() {
    assert_eq!(Play::new(FREE).play(BEFORE_SIX).play("f8").ending(), Some((vec![1], "overline")));
}

#[test]
fn white_wins_with_an_overline_and_has_no_fouls() {
    let drawing = "
        . . . O . .
        . . . O . .
        . O O . . .
        . . . . . .
        O O . O O O";
    let play = corner(FREE, 15, drawing, "w");
    assert_eq!(play.clone().play("d3").ending(), None);
    assert_eq!(play.play("c1").ending(), Some((vec![1], "line")));
}

#[test]
fn a_double_three_loses() {
    let drawing = "
        . . . X .
        . . . X .
        . X X . .
        . . . . .
        . . . . .";
    assert_eq!(black_plays(drawing, "d3").as_deref(), Some("double-three"));
}

#[test]
fn a_three_that_cannot_become_a_straight_four_does_not_count() {
    let hemmed_in = "
        . . . X . .
        . . . X . .
        . X X . . O
        . . . . . .
        . . . . . .";
    assert_eq!(black_plays(hemmed_in, "d3"), None);
}

#[test]
fn a_double_four_loses_even_in_one_line() {
    let crossing = "
        . . . X
        . . . X
        . . . X
        X X X .";
    assert_eq!(black_plays(crossing, "d1").as_deref(), Some("double-four"));
    assert_eq!(black_plays("X . X . X . X", "d1").as_deref(), Some("double-four"));
    assert_eq!(black_plays("X X . . X . X X", "d1").as_deref(), Some("double-four"));
}

#[test]
fn a_straight_four_with_a_three_is_allowed() {
    let drawing = "
        . . . . X .
        . . . . X .
        . X X X . .
        . . . . . .
        . . . . . .";
    assert_eq!(black_plays(drawing, "e3"), None);
}

#[test]
fn a_four_that_could_only_become_an_overline_does_not_count() {
    let drawing = "
        . . . X . .
        . . . X . .
        . . . X . .
        X X X . . X";
    assert_eq!(black_plays(drawing, "d1"), None);
}

#[test]
fn exactly_five_wins_even_with_a_foul() {
    let drawing = "
        . . X . . .
        . . X . . .
        . . X . . .
        . . X . . .
        X X . X X X";
    assert_eq!(black_plays(drawing, "c1").as_deref(), Some("line"));
}

#[test]
fn a_three_does_not_count_if_its_straight_four_is_forbidden() {
    // The three c5, e5, f5 needs d5, which would be an overline.
    let drawing = "
        . . . X X .
        . . . X X .
        . . X . . X
        . . . X . .
        . . . X . .
        . . . X . .
        . . . . . .";
    assert_eq!(black_plays(drawing, "e5"), None);
}

#[test]
fn a_three_does_not_count_if_its_straight_four_also_makes_five() {
    let drawing = "
        . . . X X .
        . . . X X .
        . . X . . X
        . . . X . .
        . . . X . .
        . . . . . .
        . . . . . .";
    assert_eq!(black_plays(drawing, "e5"), None);
}

#[test]
fn the_test_for_a_forbidden_point_is_recursive() {
    // The three c5, e5, f5 needs d5, which is a double three unless d6 is forbidden in its turn.
    let d6_is_open = "
        . . . X . .
        . . . X X X
        . . . . X .
        . . X . . X
        . . . . . .
        . . . . . .
        . . . . . .
        . . . . . .";
    let d6_is_an_overline = "
        . . . X . .
        . . . X X X
        X X X . X X
        . . X . . X
        . . . . . .
        . . . . . .
        . . . . . .
        . . . . . .";
    assert_eq!(black_plays(d6_is_open, "e5"), None);
    assert_eq!(black_plays(d6_is_an_overline, "e5").as_deref(), Some("double-three"));
}

#[test]
fn two_passes_in_a_row_draw() {
    let play = Play::new(FREE).play("a1 pass b5 c3 pass");
    assert_eq!(reread(FREE, &play).play("pass").ending(), Some((vec![], "passes")));
    assert_eq!(Play::new("renju opening=free auto-end=false").play("pass pass pass").ending(), None);
}

#[test]
fn a_full_board_draws() {
    assert_eq!(nearly_full(FREE, 15, 1, "b").play("a15").ending(), Some((vec![], "board-full")));
}

#[test]
fn seat_0_places_three_stones_near_the_centre() {
    let mut play = Play::new("renju");
    for (choices, outside, rule, point) in
        [(1, "h9", "centre", "h8"), (8, "h10", "3x3", "i9"), (23, "h11", "5x5", "f6")]
    {
        assert_eq!((play.to_act(), play.legal().len()), (vec![0], choices));
        assert!(play.refuses(outside).contains(rule));
        play = play.play(point);
    }
    assert_eq!((stones(&play, "X").as_str(), stones(&play, "O").as_str()), ("f6 h8", "i9"));
    assert_eq!(play.to_act(), [1]);
}

#[test]
fn there_are_26_openings() {
    let start = Play::new("renju").play("h8");
    let from_centre = |name: &str| {
        let info = &start.board.cells[start.board.find(name).unwrap().index()];
        (info.x as i32 - 7, info.y as i32 - 7)
    };
    let mut classes = BTreeSet::new();
    for second in start.legal() {
        for third in start.clone().play(&second).legal() {
            let stones = [from_centre(&second), from_centre(&third)];
            let flips = [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(a, b)| stones.map(|(x, y)| (a * x, b * y)));
            classes.insert(flips.into_iter().flat_map(|stones| [stones, stones.map(|(x, y)| (y, x))]).min());
        }
    }
    assert_eq!(classes.len(), 26);
}

#[test]
fn seat_1_declines_the_swap_by_playing_the_fourth_stone() {
    let play = Play::new("renju").play("h8 h9 h10 a1");
    assert_eq!((play.to_act(), &play.truth()["sides"]), (vec![0], &json!([0, 1])));
    assert!(!play.allows("swap"));
}

#[test]
fn after_a_swap_the_opening_and_the_result_follow_the_seats() {
    let mut play = Play::new("renju").play("h8 h9 i8");
    for (actor, action) in [(1, "swap"), (0, "a1"), (1, "j8,a15"), (0, "j8"), (0, "a3"), (1, "k8"), (0, "a5")] {
        assert_eq!(play.to_act(), [actor], "{action}");
        play = reread("renju", &play.play(action));
        assert!(!play.allows("swap"));
    }
    assert_eq!(play.truth()["sides"], json!([1, 0]));
    assert_eq!(play.clone().play("l8").ending(), Some((vec![1], "line")));
    assert_eq!(play.play("m8 a7 l8").ending(), Some((vec![0], "overline")));
}

#[test]
fn black_offers_two_fifth_moves_and_white_keeps_one() {
    let mut play = Play::new("renju").play("h8 h9 h10 h7");
    assert_eq!(play.legal().len(), 221);
    assert!(play.refuses("g7").contains("two fifth moves"));
    assert!(play.refuses("g7,h8").contains("taken"));
    assert_eq!(play.try_play("J9, g7").unwrap(), "g7,j9");
    assert_eq!((play.to_act(), marked(&play, "offered").as_str()), (vec![1], "g7 j9"));
    assert_eq!(play.legal(), ["g7", "j9"]);
    assert!(play.refuses("a1").contains("that stays"));
    let play = play.play("j9");
    assert_eq!((play.to_act(), stones(&play, "X").as_str()), (vec![1], "h10 h8 j9"));
    assert!(play.refuses("a1,b5").contains("only as the fifth move"));
    assert_eq!(stones(&play.play("g7"), "O"), "g7 h7 h9");
}

#[test]
fn symmetric_fifth_moves_are_refused_and_not_offered() {
    let play = Play::new("renju").play("h8 h9 h10 h7");
    assert!(play.refuses("g7,i7").contains("symmetric"));
    assert!(play.refuses("g7,g7").contains("must differ"));
    assert!(play.allows("g7,g10"), "that reflection would exchange the colours");
    let inputs = play.state.inputs(seat(0));
    let after_g7 = inputs.as_slice().iter().find(|input| input.prefix == "g7,").unwrap();
    assert!(after_g7.cells.len() == 219 && !after_g7.cells.contains(play.board.find("i7").unwrap()));
    assert!(Play::new("renju").play("h8 h9 h10 a1").allows("g7,i7"));
}

#[test]
fn a_symmetry_need_not_keep_the_centre_of_the_board() {
    assert!(Play::new("renju").play("h8 h9 i8 i9").refuses("g8,j8").contains("symmetric"));
}

#[test]
fn nobody_passes_until_the_sixth_stone_is_played() {
    let mut play = Play::new("renju");
    for action in ["h8", "h9", "h10", "h7", "g7,j9", "g7", "a1"] {
        assert!(play.refuses("pass").contains("no passing"), "{action}");
        assert_eq!(marked(&play, "forbidden"), "");
        play = play.play(action);
    }
    assert!(play.allows("pass"));
}

#[test]
fn impossible_positions_are_refused() {
    let empty = "15/".repeat(14);
    assert!(Play::refusal("renju", Some(&format!("{empty}X14 w"))).contains("opening=free"));
    assert!(Play::refusal(FREE, Some(&format!("{empty}XOX12 w swapped"))).contains("opening=rif"));
    let fourth = Play::new("renju").play("h8 h9 h10 h7").state.position();
    assert!(Play::refusal("renju", Some(&format!("{fourth} g7,i7"))).contains("offer"));
}
