//! Why blocking does not pay in Chinese checkers.

use qipan_games::Forfeit;
use serde_json::json;

use super::Race;
use crate::support::Play;

const TWO: &str = "chinese-checkers pieces=6";
const THREE: &str = "chinese-checkers pieces=6 seats=3";

/// Blue has walled off the tip of red's target, of which only d14 is still open.
const SEALED_TIP: &str = "
                .
               B B
              B R B
             R R R .
    . . . . . . . . R . . . .
     . . . . . . . . . . . .
      . . . . . . . . . . .
       . . . . . . . . . .
        R R R R R . . . .
       . . . . . . . . . .
      B B B B B B . . . . .
     . Y Y Y Y Y Y Y Y Y Y .
    . . . . . . . . . . . . .
             . . . .
              . . .
               . .
                .";

#[test]
fn a_seat_finishes_once_every_hole_that_it_can_reach_is_its_own() {
    let filled = |options: &str, moves: &str| {
        Play::drawn(&format!("chinese-checkers seats=3 {options}"), SEALED_TIP, &format!("0 {moves}")).play("i13d14")
    };
    for options in ["jumps=long", "jumps=adjacent", "auto-end=false"] {
        let play = filled(options, "29,29,29");
        assert_eq!(play.reported(), json!({"finished": "0"}), "{options}");
        let reread = Play::at("chinese-checkers seats=3", &play.state.position());
        assert_eq!(reread.shown()["finished"], "0");
    }
    assert_eq!(filled("", "28,28,28").reported(), json!({}));
    assert_eq!(filled("revision=1", "30,30,30").reported(), json!({}));
}

#[test]
fn a_hole_that_a_jump_can_reach_must_be_filled() {
    let drawing = SEALED_TIP.replace("B R B", "B R R").replace("R R R R R .", "R R R R B .");
    let play = Play::drawn("chinese-checkers seats=3", &drawing, "0 30,30,30").play("i13d14");
    assert_eq!(play.reported(), json!({}));
    let play = play.play("k6k7 e9f9 c15a17");
    assert_eq!(play.reported(), json!({}), "c15 is empty again");
}

#[test]
fn a_seat_with_no_piece_in_its_target_has_not_finished() {
    let play = Play::at(THREE, "B/BB/BBB/4/13/12/11/10/RRRRRR3/10/YYYYYY5/12/13/4/3/2/1 0 30,30,30");
    assert_eq!(play.play("f9g9").reported(), json!({}));
}

/// Red stands next to its own home, to yellow's target on the right, and to its own target.
const AT_THE_GATES: &str = "
                .
               . .
              . . .
             R . . .
    . . . . . . . . . . . . .
     . . . . . . . . . . . .
      . . Y Y Y . . . . . .
       . . Y Y Y . . . . .
        . . B B B . . . .
       . . B B B . . . . .
      . . . R R . . . . . .
     . . . . . . . . . R . .
    . . . . . . . . . R . . .
             R . . .
              . . .
               . .
                .";

#[test]
fn after_its_30th_move_a_seat_may_not_stop_at_home_or_in_another_seats_target() {
    let at = |spec: &str, moves: &str| Play::drawn(spec, AT_THE_GATES, &format!("0 {moves}"));
    let late = at(THREE, "30,30,30");
    for action in ["a4a3", "j5k5", "j6k6"] {
        assert!(late.refuses(action).contains("may not end in its home or in another seat's target"), "{action}");
        assert!(!late.legal().contains(&action.to_owned()));
        assert!(at(THREE, "29,29,29").allows(action));
        assert!(at("chinese-checkers pieces=6 seats=3 revision=1", "30,30,30").allows(action));
    }
    assert!(late.allows("a14a15") && late.allows("j5i5"));
}

#[test]
fn a_chain_may_pass_through_a_closed_hole() {
    let play = Play::at(TWO, "1/2/3/4/13/12/YYYYYY5/10/RRR6/10/11/12/4R8/RR2/3/2/1 0 30,30");
    assert!(play.refuses("e5a3").contains("may not end"));
    assert_eq!(play.play("e5g5").path(), "e5 a3 g5");
}

/// Far from their targets, each side can go back and forth along its rank.
const ADRIFT: &str = "1/2/3/4/13/12/11/3YYYYYY1/9/10/11/12/3RRRRRR4/4/3/2/1 0 30,30";
const TWO_IDLE_ROUNDS: &str = "d5c5 d10c10 c5d5 c10d10 ";

#[test]
fn two_hundred_rounds_in_which_no_seat_comes_nearer_are_won_by_the_nearest() {
    let play = Play::at(TWO, ADRIFT).play(&TWO_IDLE_ROUNDS.repeat(99)).play("d5c5 d10c10 c5d5");
    assert_eq!(play.ending(), None);
    assert_eq!(play.play("c10d10").ending(), Some((vec![1], "no-progress")));
    for options in ["auto-end=false", "revision=1"] {
        assert_eq!(Play::at(&format!("{TWO} {options}"), ADRIFT).play(&TWO_IDLE_ROUNDS.repeat(110)).ending(), None);
    }
}

#[test]
fn only_coming_nearer_than_ever_restarts_the_count() {
    let back_and_forth = "d5d6 d10c10 d6d5 c10d10 ";
    let play = Play::at(TWO, ADRIFT).play(&back_and_forth.repeat(100));
    assert_eq!(play.ending(), None, "the first step forward restarted it");
    assert_eq!(play.play("d5d6").ending(), Some((vec![1], "no-progress")));
}

#[test]
fn equal_distances_draw() {
    let play = Play::at(TWO, "1/2/3/4/13/12/11/2YYYYYY2/9/2RRRRRR2/11/12/13/4/3/2/1 0 30,30");
    assert_eq!(play.play(&"c8b8 c10b10 b8c8 b10c10 ".repeat(100)).ending(), Some((vec![], "no-progress")));
}

#[test]
fn a_round_is_a_turn_for_each_seat_and_leaving_does_not_cut_the_count_short() {
    let start = Play::at(THREE, "1/2/3/4/13/2RRRRRR4/11/10/1YYYYYY2/10/3BBBBBB2/12/13/4/3/2/1 0 30,30,30");
    let idle = "c12c11 b9a9 i7j7 c11c12 a9b9 j7i7 ";
    let play = start.play(&idle.repeat(99));
    assert_eq!(play.clone().without(2, Forfeit::Resigned).ending(), None);
    let play = play.play(idle);
    assert_eq!((play.ending(), play.ranks()), (Some((vec![0], "no-progress")), &[1, 3, 2][..]));
}
