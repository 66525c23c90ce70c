//! With four rings, the centre is e5 and the corners are a1, e1, i5, i9, e9 and a5.

use super::{reported, scores, stones};
use crate::support::Play;

const PLACING_MODES: [&str; 4] = ["encircle", "corners", "flower", "territory"];

#[track_caller]
fn drawn(mode: &str, drawing: &str) -> Play {
    Play::drawn(&format!("taiji rings=4 mode={mode}"), drawing, "b")
}

#[test]
fn the_board_is_rings_of_hexagons_round_an_unplayable_centre() {
    let play = Play::new("taiji");
    assert_eq!((play.to_act(), play.board.cells.len(), play.legal().len()), (vec![0], 331, 331));
    assert_eq!(play.board.name(play.board.regions[0].cells[0]), "k11");
    assert!(play.refuses("k11").contains("other than the centre"));
    assert!(play.allows("a1") && play.allows("u21") && !play.allows("a12"));
    assert!(Play::refusal("taiji rings=3", None).contains("from 4"));
}

#[test]
fn four_modes_capture_on_six_neighbours_and_ban_suicide() {
    let drawing = "
            . . . . .
           . . . . . .
          . . . . . . .
         . . . X X . . .
        . . . . . O X . .
         . . . . X . . .
          . . . . . . .
           O O . . . .
            . O . . .";
    for mode in PLACING_MODES {
        let play = drawn(mode, drawing);
        assert!(play.refuses("a1").contains("suicide"));
        let play = play.play("f4 pass");
        assert!(stones(&play, "O").contains("f5"));
        assert_eq!(reported(&play.play("g6"), "captured"), "f5", "the centre is no liberty");
    }
}

#[test]
fn a_single_stone_cannot_be_retaken_at_once() {
    // Two touching cells always share a neighbour, so the capturing stone is never alone and no ko arises.
    let drawing = "
            . . . . .
           . . . . . .
          . . . . . . .
         . . . . . . . .
        . . . . . . . . .
         . . . . . . . .
          . . . . . . .
           X X O . . .
            O . O . .";
    for mode in PLACING_MODES {
        let play = drawn(mode, drawing).play("b1");
        assert_eq!(reported(&play, "captured"), "a1");
        assert!(play.refuses("a1").contains("suicide"));
    }
}

#[test]
fn the_wider_closed_chain_round_the_centre_wins() {
    let drawing = "
            . . . . .
           . . . . . .
          . . O O O . .
         . . O X X O . .
        . . O X . X O . .
         . . O X X O . .
          . . O O . O .
           . . . O O .
            . . . . .";
    let play = drawn("encircle", drawing).play("pass pass");
    assert_eq!((play.ending(), scores(&play)), (Some((vec![1], "score")), vec![1.0, 8.0]));
}

#[test]
fn without_a_closed_chain_round_the_centre_the_larger_area_wins() {
    let drawing = "
            . O O . .
           . O . O . .
          . . O O . . .
         . . . X X . . .
        . . . X . X . . .
         . . . X . . . .
          . . . . . . .
           . . . . . .
            . . . . .";
    let play = drawn("encircle", drawing);
    let by_area = play.clone().play("pass pass");
    assert_eq!((by_area.ending(), scores(&by_area)), (Some((vec![1], "score")), vec![5.0, 7.0]));
    assert_eq!(by_area.truth()["white-territory"], serde_json::json!(["f8"]));
    let old = Play::drawn("taiji rings=4 revision=1", drawing, "b").play("pass pass");
    assert_eq!((old.ending(), scores(&old)), (Some((vec![], "score")), vec![0.0, 0.0]));
    let play = play.play("e4");
    assert_eq!(play.ending(), None);
    let by_chain = play.play("pass pass");
    assert_eq!((by_chain.ending(), scores(&by_chain)), (Some((vec![0], "score")), vec![1.0, 0.0]));
}

#[test]
fn equal_areas_in_encircle_go_to_the_side_that_passed_first_so_mirroring_loses() {
    let play = Play::new("taiji").play("a1 u21 pass pass");
    assert_eq!((play.ending(), scores(&play)), (Some((vec![0], "score")), vec![1.0, 1.0]));
    assert_eq!(Play::new("taiji").play("pass a1 u21 pass pass").ending(), Some((vec![1], "score")));
    assert_eq!(Play::new("taiji").play("pass pass").ending(), Some((vec![], "score")));
    for spec in ["taiji revision=1", "taiji mode=territory"] {
        assert_eq!(Play::new(spec).play("a1 u21 pass pass").ending(), Some((vec![], "score")), "{spec}");
    }
}

#[test]
fn more_corners_joined_to_the_centre_win() {
    let drawing = "
            O . . . O
           . . . . O .
          . . . . O . .
         . . . . O . . .
        X X X X . . X X X
         X . . . . . . .
          X . . . . . .
           X . . . . .
            . . . . .";
    let play = drawn("corners", drawing);
    assert_eq!(play.clone().play("pass pass").ending(), Some((vec![], "score")));
    let play = play.play("a1 pass f5 pass pass");
    assert_eq!((play.ending(), scores(&play)), (Some((vec![0], "score")), vec![3.0, 1.0]));
}

#[test]
fn five_in_a_line_win_but_not_across_the_centre() {
    let drawing = "
            . . . . .
           . . . . . .
          . . . . . . .
         . . . . . . . .
        . X X X . . X . .
         X . . . . . . X
          X . . . . . X
           X . . . . X
            X X X . X";
    for (point, wins) in [("a5", true), ("d1", true), ("i5", true), ("f5", false)] {
        assert_eq!(drawn("five", drawing).play(point).ending(), wins.then(|| (vec![0], "line")), "{point}");
    }
}

#[test]
fn five_has_no_captures_and_no_passes() {
    let play = Play::new("taiji rings=4 mode=five").play("a2 a1 b2 i9 b1");
    assert_eq!(stones(&play, "O"), "a1 i9");
    assert!(!play.allows("pass"));
}

#[test]
fn five_is_drawn_on_a_full_board() {
    let drawing = "
            X X O O X
           O O X X O O
          X X O O X X O
         O O X X O O X X
        X X O O . X O O X
         O X X O O X X O
          O O X X O O X
           X O O X X O
            . X O O X";
    assert_eq!(drawn("five", drawing).play("a1").ending(), Some((vec![], "board-full")));
}

#[test]
fn the_six_neighbours_of_any_cell_are_a_flower() {
    let drawing = "
            . X X . .
           . X . X . .
          . . X . . . .
         . . . X X . . .
        . . . X . X . . .
         . . . X . . . .
          . . . . . . .
           X X . . . .
            . . . . .";
    for (point, wins) in [("f7", true), ("e4", true), ("b1", false)] {
        assert_eq!(drawn("flower", drawing).play(point).ending(), wins.then(|| (vec![0], "flower")), "{point}");
    }
    assert_eq!(drawn("flower", drawing).play("pass pass").ending(), Some((vec![], "passes")));
}

#[test]
fn territory_is_scored_by_area() {
    let drawing = "
            . . . . .
           . . . . . .
          X X X X X X X
         . . . . . . . .
        . . . . . . . . .
         . . . . . . . .
          . . . . . . .
           O O O O O O
            . . . . .";
    let play = drawn("territory", drawing).play("pass pass");
    assert_eq!((play.ending(), scores(&play)), (Some((vec![0], "score")), vec![18.0, 11.0]));
}

#[test]
fn passes_end_nothing_without_auto_end() {
    assert_eq!(Play::new("taiji auto-end=false").play("pass pass pass").ending(), None);
}

#[test]
fn impossible_positions_are_refused() {
    for (mode, position, cause) in [
        ("encircle", "5/6/7/8/4X4/8/7/6/5 b", "centre"),
        ("encircle", "5/6/7/8/9/9/7/6/5 b", "row 6"),
        ("encircle", "5/6/7 b", "3 rows"),
        ("territory", "5/6/7/8/9/8/7/XX4/OX3 b", "no liberty"),
        ("five", "XXXXX/6/7/8/9/8/7/6/5 b", "already won"),
        ("flower", "5/6/7/3XX3/3X1X3/3XX3/7/6/5 b", "already won"),
        ("march", "XXXXX/XXXXX1/7/8/9/8/7/6/O4 b", "at most 9"),
        ("march", "X4/6/7/8/9/8/7/6/5 b", "already won"),
    ] {
        let refusal = Play::refusal(&format!("taiji rings=4 mode={mode}"), Some(position));
        assert!(refusal.contains(cause), "{position}: {refusal}");
    }
}
