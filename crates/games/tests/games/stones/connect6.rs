use super::{corner, nearly_full};
use crate::support::{Play, seat};

#[test]
fn every_turn_is_two_distinct_empty_points() {
    let play = Play::new("connect6");
    assert!(play.refuses("j10").contains("two stones"));
    assert!(play.refuses("j10,j10").contains("different points"));
    let play = play.play("j10,k11");
    assert_eq!(play.to_act(), [1]);
    assert!(play.refuses("a1,k11").contains("taken"));
}

#[test]
fn the_two_points_are_written_in_text_order() {
    assert_eq!(Play::new("connect6").try_play("D4 d14").unwrap(), "d14,d4");
}

#[test]
fn one_input_takes_two_picks_and_single_points_are_listed() {
    let play = Play::new("connect6");
    let inputs = play.state.inputs(seat(0));
    let [input] = inputs.as_slice() else { panic!("{inputs:?}") };
    assert_eq!((input.min_picks, input.max_picks, input.cells.len()), (2, 2, 361));
    assert_eq!((play.legal().len(), play.perft(1)), (361, 361 * 360 / 2));
}

#[test]
fn the_tournament_opening_is_one_stone() {
    let play = Play::new("connect6 opening=one");
    assert!(play.refuses("j10,k11").contains("one stone"));
    assert!(play.play("j10").refuses("k11").contains("two stones"));
}

#[test]
fn six_or_more_in_a_line_win() {
    let play = corner("connect6", 19, "O O . O O . O", "w");
    assert_eq!(play.clone().play("c1,s19").ending(), None);
    assert_eq!(play.play("c1,f1").ending(), Some((vec![1], "line")));
    assert_eq!(corner("connect6", 19, "X X X X X", "b").play("f1,s19").ending(), Some((vec![0], "line")));
}

#[test]
fn the_last_point_is_played_alone_and_a_full_board_draws() {
    let play = nearly_full("connect6", 19, 3, "b").play("a19,b19");
    assert_eq!(play.play("c19").ending(), Some((vec![], "board-full")));
}

#[test]
fn the_side_to_move_cannot_already_have_six() {
    assert!(Play::refusal("connect6", Some(&format!("{}XXXXXX13 b", "19/".repeat(18)))).contains("already won"));
}
