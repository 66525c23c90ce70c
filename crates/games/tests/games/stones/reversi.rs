use super::{reported, scores, stones};
use crate::support::Play;

#[test]
fn black_starts_from_four_central_discs() {
    let play = Play::new("reversi");
    assert_eq!((stones(&play, "X").as_str(), stones(&play, "O").as_str()), ("d5 e4", "d4 e5"));
    assert_eq!((play.to_act(), play.legal_from("").as_str()), (vec![0], "c4 d3 e6 f5"));
}

#[test]
fn perft_matches_openspiel() {
    let play = Play::new("reversi");
    assert_eq!([1, 2, 3, 4, 5, 6, 7, 8].map(|depth| play.perft(depth)), [4, 12, 56, 244, 1396, 8200, 55092, 390_216]);
}

#[test]
fn every_flanked_run_flips_and_no_other() {
    let drawing = "
        . . X . . . . .
        . O O . . . . .
        O O . O O X O X
        . . O O X . . .
        . . . X X . . .
        . . X . . . . .
        . . . . . . . .
        . . . . . . . .";
    let play = Play::drawn("reversi", drawing, "b").play("c3");
    assert_eq!(reported(&play, "flipped"), "d4,d3,e3,c2");
    assert_eq!(stones(&play, "O"), "a3 b2 b3 c4 g3");
}

#[test]
fn a_move_must_flip_a_disc() {
    let play = Play::new("reversi");
    assert!(play.refuses("a1").contains("must flip"));
    assert!(play.refuses("d4").contains("taken"));
    assert!(play.refuses("pass").contains("no passing"));
}

#[test]
fn a_side_with_no_move_is_skipped_and_the_report_says_so() {
    let play = Play::new("reversi").play("f5 f6 c4 g5 h5 h4 f7");
    assert!(reported(&play, "skipped").is_null());
    let play = play.play("h6");
    assert_eq!((play.to_act(), play.legal_from("").as_str()), (vec![1], "c5 e7"));
    assert_eq!(reported(&play, "skipped"), "0");
    assert_eq!(Play::at("reversi", &play.state.position().replace(" w", " b")).to_act(), [1]);
}

#[test]
fn more_discs_win_when_neither_side_can_move() {
    let play = Play::at("reversi", "8/8/8/3XO3/3XX3/8/8/7O b").play("f4");
    assert_eq!((play.ending(), scores(&play)), (Some((vec![0], "score")), vec![5.0, 1.0]));
    assert!(reported(&play, "skipped").is_null());
}

#[test]
fn equal_counts_on_a_full_board_draw() {
    let position = format!("1OXXXXXX/{}{}OOOOOOOO b", "XXXXXXXX/".repeat(3), "OOOOOOOO/".repeat(3));
    let play = Play::at("reversi", &position).play("a1");
    assert_eq!((play.ending(), scores(&play)), (Some((vec![], "score")), vec![32.0, 32.0]));
}

#[test]
fn the_central_squares_cannot_be_empty() {
    assert!(Play::refusal("reversi", Some("8/8/8/3OX3/3X4/8/8/8 b")).contains("central"));
}
