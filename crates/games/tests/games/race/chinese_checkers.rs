use qipan_games::Forfeit;
use serde_json::json;

use super::{Race, assert_refused};
use crate::support::Play;

const TWO: &str = "chinese-checkers pieces=6";
const THREE: &str = "chinese-checkers pieces=6 seats=3";
const OLD_TWO: &str = "chinese-checkers pieces=6 revision=1";
const OLD_THREE: &str = "chinese-checkers pieces=6 seats=3 revision=1";

#[test]
fn a_move_is_one_step_or_a_jump_to_an_empty_hole() {
    let play = Play::new("chinese-checkers jumps=adjacent");
    assert_eq!(play.state.position(), "Y/YY/YYY/YYYY/13/12/11/10/9/10/11/12/13/RRRR/RRR/RR/R 0 0,0 - -");
    assert_eq!(play.legal().len(), 14);
    assert_eq!((play.legal_from("a4"), play.legal_from("a3")), ("a4e5 a4f5".to_owned(), "a3e5 a3g5".to_owned()));
    assert!(play.refuses("a14e13").contains("own pieces"));
    assert!(play.refuses("a3a4").contains("empty hole"));
    assert!(play.refuses("a4a4").contains("another, empty hole"));
    assert!(play.refuses("a4g5").contains("neither one step nor a chain"));
    assert!(play.refuses("e4e5").contains("two holes"));
    let play = play.play("A4-E5");
    assert_eq!((play.path(), play.to_act(), play.shown()), ("a4 e5".to_owned(), vec![1], json!({"moves": "1,0"})));
}

/// Red at a9 has pieces of both colours to jump over.
const CHAIN: &str = "
                Y
               Y Y
              . . .
             . . . .
    . . . . . . . . . . . . .
     . . . . . . . . . . . .
      . . . . . . . Y . . .
       . . . . . Y . . . .
        R Y . R . . . . .
       . . . . . . . . . .
      . . . . . . . . . . .
     . . . . . . . . . . . .
    . . . . . . . . . . . . .
             . . . .
              R . .
               R R
                R";

#[test]
fn jumps_chain_over_any_colour_capture_nothing_and_are_all_in_the_path() {
    let play = Play::drawn("chinese-checkers pieces=6 jumps=adjacent", CHAIN, "0");
    assert_eq!(play.legal_from("a9"), "a9a10 a9a8 a9b10 a9b8 a9c9 a9e9 a9g11 a9i11");
    let play = play.play("a9i11");
    assert_eq!(play.path(), "a9 c9 e9 g11 i11");
    assert_eq!(play.state.true_view().pieces().len(), 12);
}

#[test]
fn a_step_does_not_join_a_chain() {
    let play = Play::drawn("chinese-checkers pieces=6 jumps=adjacent", CHAIN, "0");
    assert!(play.allows("a9e9") && !play.allows("a9f9"));
    assert!(play.allows("d9e9") && !play.allows("d9g11"));
}

/// Red at a9 and at a5 each face a piece beyond empty holes.
const GAPS: &str = "
                Y
               Y .
              . . .
             . . . .
    . . . . . . . . . . . . .
     . . . . . . . . . . . .
      . . . . . . . . . . .
       . . . . . . . . . .
        R . Y . . Y . . .
       . . . . . . . . . .
      . . . . . . . . . . .
     . . . . . . . . . . . .
    R . . Y . Y . . . . . . .
             . . . .
              R . .
               R R
                R";

#[test]
fn a_long_jump_passes_as_many_empty_holes_after_the_piece_as_before() {
    let play = Play::drawn(TWO, GAPS, "0");
    assert!(play.allows("a9e9") && !play.allows("a9d9"));
    assert_eq!(play.play("a9g9").path(), "a9 e9 g9");
}

#[test]
fn a_long_jump_passes_only_one_piece() {
    // From a5 the way over a9 is clear, but f5 stands in the way over d5.
    assert_eq!(Play::drawn(TWO, GAPS, "0").legal_from("a5"), "a5a6 a5b5 a5e13");
}

#[test]
fn adjacent_jumps_pass_no_empty_hole() {
    let play = Play::drawn("chinese-checkers pieces=6 jumps=adjacent", GAPS, "0");
    assert_eq!(play.legal_from("a9"), "a9a10 a9a8 a9b10 a9b8 a9b9");
}

#[test]
fn a_piece_cannot_jump_over_the_hole_that_it_left() {
    // Red goes from e9 round to g9, with only empty holes between there and c9.
    let play = Play::at(TWO, "Y/YY/3/4/13/12/5Y5/4Y1Y3/4R4/10/11/12/13/4/RR1/RR/R 0");
    assert_eq!(play.clone().play("e9g9").path(), "e9 e11 g11 g9");
    assert!(!play.allows("e9c9"));
}

/// Red and yellow are each one step from filling their targets.
const NEARLY_THERE: &str = "
                R
               R R
              R R .
             . . . R
    . . . . . . . . . . . . .
     . . . . . . . . . . . .
      . . . . . B . . . . .
       . . . . B B . . . .
        . . . B B B . . .
       . . . . . . . . . .
      . . . . . . . . . Y .
     . . . . . . . . . . Y Y
    . . . . . . . . . . Y Y Y
             . . . .
              . . .
               . .
                .";

#[test]
fn seats_are_ranked_as_they_fill_their_targets() {
    let play = Play::drawn(THREE, NEARLY_THERE, "1").play("j7k7");
    assert_eq!((play.ending(), play.reported()), (None, json!({"finished": "1"})));
    assert_eq!(play.truth()["cells"]["k7"], "Y");
    let mut going_on = play.clone().play("d9c9 d14i13 c9d9");
    assert_eq!(going_on.to_act(), [0]);
    going_on.state.draw("agreement");
    assert_eq!(going_on.ranks(), [2, 1, 2]);
    let play = play.play("d9c9 d14c15");
    assert_eq!((play.ending(), play.ranks()), (Some((vec![1], "finished")), &[2, 1, 3][..]));
}

#[test]
fn a_seat_that_is_out_takes_its_pieces_with_it() {
    let play = Play::drawn(THREE, NEARLY_THERE, "1").without(1, Forfeit::TimedOut);
    assert_eq!((play.to_act(), play.state.true_view().pieces().len()), (vec![2], 12));
    assert_eq!(Play::at(THREE, &play.state.position()).play("d9c9 d14c15").ranks(), [1, 3, 2]);
}

/// Red has one piece left at home.
const STRAGGLER: &str = "
                .
               . .
              . . .
             . . . .
    . . . . . . . . . . . . .
     . . . . . . . . . . . .
      . . Y . . . . . B . .
       . Y Y . . . . B B .
        Y Y Y . . . B B B
       . . . . . . . . . .
      . . . R R R R R . . .
     . . . . . . . . . . . .
    . . . . . . . . . . . . .
             . . . .
              R . .
               . .
                .";

#[test]
fn a_seat_with_a_piece_at_home_after_its_30th_move_is_out() {
    let play = Play::drawn(THREE, STRAGGLER, "0 28,28,28").play("d7c7 a9a8 i9j8");
    assert_eq!(play.shown(), json!({"moves": "29,29,29"}));
    assert!(play.clone().play("a3a4").state.out().is_empty());
    let play = play.play("a3b3");
    assert_eq!((play.path(), play.reported(), play.to_act()), ("a3 b3".to_owned(), json!({"out": "0"}), vec![1]));
    assert_eq!(play.state.true_view().pieces().len(), 12);
    assert_eq!(play.without(1, Forfeit::Resigned).ranks(), [3, 2, 1]);
}

#[test]
fn staying_home_loses_a_game_of_two() {
    let start = "Y/YY/YYY/4/13/12/11/10/9/10/11/12/13/4/RRR/RR/R 0 29,29";
    assert_eq!(Play::at(TWO, start).play("a3a4").ending(), Some((vec![1], "stayed-home")));
    assert_eq!(Play::at("chinese-checkers pieces=6 auto-end=false", start).play("a3a4 a15a14").ending(), None);
}

#[test]
fn home_is_checked_once() {
    let play = Play::drawn(OLD_THREE, STRAGGLER, "0 29,29,29").play("a3a4 a9a8 i9j8 a4a3");
    assert!(play.state.out().is_empty());
    assert!(
        Play::drawn(THREE, STRAGGLER, "0 4294967295,31,30").play("d7c7").state.position().ends_with("30,30,30 - -")
    );
}

/// Yellow blocks red's target, whose last hole is c15.
const BLOCKED_TARGET: &str = "
                Y
               R R
              R R .
             . . R Y
    . . . . . . . . . . . . .
     . . . . . . . . . . . .
      . . . . . . . . . . .
       . . . . . . . . . .
        R . . Y Y Y Y . .
       . . . . . . . . . .
      . . . . . . . . . . .
     . . . . . . . . . . . .
    . . . . . . . . . . . . .
             . . . .
              . . .
               . .
                .";

#[test]
fn after_its_30th_move_a_seat_finishes_in_a_full_target_that_is_mostly_its_own() {
    let ending =
        |moves| Play::drawn(TWO, BLOCKED_TARGET, moves).play("c14c15").state.outcome().map(|o| o.ranks.clone());
    assert_eq!(ending("0 28,28"), None);
    assert_eq!(ending("0 29,29"), Some(vec![1, 2]));
    assert_eq!(ending("0 45,45"), Some(vec![1, 2]));
    assert_eq!(Play::drawn(TWO, BLOCKED_TARGET, "0 30,30").play("a9b9").ending(), None);
}

#[test]
fn a_blocker_that_fills_the_last_hole_finishes_the_targets_owner() {
    let play = Play::drawn(OLD_TWO, BLOCKED_TARGET, "1 30,30").play("d14c15");
    assert_eq!(play.ending(), Some((vec![0], "finished")));
    let play = Play::drawn("chinese-checkers pieces=6 auto-end=false", BLOCKED_TARGET, "1 30,29").play("d14c15");
    assert_eq!((play.ending(), play.reported()), (Some((vec![0], "finished")), json!({"finished": "0"})));
}

#[test]
fn in_revision_1_half_of_a_full_target_is_not_enough() {
    let play = Play::at(OLD_TWO, "Y/YY/RR1/3R/13/12/11/10/RRR3YYY/10/11/12/13/4/3/2/1 0 30,30");
    assert_eq!(play.play("d14c15").ending(), None);
}

/// Blue at f6 can close the last way out for red.
const WALLED_IN: &str = "
                .
               . .
              . . .
             . . . .
    . . . . . . . . . . . . .
     . . . . . . . . . . . .
      . . . . . . . . . . .
       . . . . . . . . . .
        . . . B B B . . .
       . . . . . . . . . .
      . . . . . . . . . . .
     . . . . . B . . . . . .
    . . . . Y Y . B B . . . .
             Y Y Y Y
              R R R
               R R
                R";

#[test]
fn a_seat_with_no_move_is_skipped_and_that_is_not_one_of_its_moves() {
    let play = Play::drawn(THREE, WALLED_IN, "2 9,9,9").play("f6g5");
    assert_eq!((play.to_act(), play.reported()), (vec![1], json!({"skipped": "0"})));
    assert_eq!(play.shown(), json!({"moves": "9,9,10"}));
    assert_eq!(Play::at(THREE, &play.state.position().replace(" 1 ", " 0 ")).to_act(), [1]);
    assert_eq!(play.play("e5d5 d9c9").to_act(), [0]);
}

#[test]
fn seats_that_finishers_have_all_walled_in_are_ranked_by_distance() {
    let drawing = "
                    .
                   . .
                  . . .
                 . . . .
        O O O O . . . . . Y Y Y Y
         O O O . . . . . . Y Y Y
          . . . . . . . . . . .
           . . . . . . . . . .
            . . . . . . . . .
           . . . . . . . . . .
          P P Y Y Y O O O B B B
         P P P P P P B B B B B B
        P P G G G G G G G G G G B
                 R R R R
                  R R R
                   R R
                    R";
    for (revision, ranks) in [(2, [6, 1, 2, 5, 3, 4]), (1, [5, 1, 2, 5, 3, 4])] {
        let spec = format!("chinese-checkers seats=6 revision={revision}");
        let play = Play::drawn(&spec, drawing, "0 30,30,30,30,30,30 1,2,4,5");
        assert_eq!((play.ending(), play.ranks()), (Some((vec![1], "no-move")), &ranks[..]));
    }
}

#[test]
fn impossible_positions_are_refused() {
    let middle = "4/13/12/11/10/9/10/11/12/13/4";
    for (position, cause) in [
        (format!("Y/YY/YYY/{middle}/RRR/RR 0"), "17 ranks"),
        (format!("Y/YY/YYY/{middle}/RRR/RR/RR 0"), "`RR` cannot be rank 1, whose length is 1"),
        (format!("Y/YY/YYY/{middle}/RRR/RR/B 0"), "`B` is not a piece"),
        (format!("Y/YY/YYY/{middle}/RRR/RR/Y 0"), "seat 0 has 5 pieces, not 6"),
        (format!("Y/YY/YYY/{middle}/RRR/RR/R 0 - - 1"), "seat 1 has 6 pieces, not 0"),
        (format!("Y/YY/YYY/{middle}/RRR/RR/R 0 1"), "for 2 seats"),
        (format!("Y/YY/YYY/{middle}/RRR/RR/R 0 1,99999999999"), "not a possible move count"),
        (format!("Y/YY/YYY/{middle}/RRR/RR/R 0 - 1"), "has not arrived"),
        (format!("R/RR/RRR/{middle}/YYY/YY/Y 0"), "not listed as finished"),
    ] {
        assert_refused(TWO, Some(&position), cause);
    }
}
