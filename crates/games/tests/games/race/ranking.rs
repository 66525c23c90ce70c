//! The ranking that all race games share, shown on the simplest.

use qipan_games::Forfeit::{Left, Resigned, TimedOut};
use serde_json::json;

use super::{Race, assert_refused};
use crate::support::Play;

const FOUR: &str = "snakes-and-ladders seats=4";

#[test]
fn finishers_rank_above_those_still_in_and_later_leavers_above_earlier() {
    let play = Play::at(FOUR, "10/20/99/40 2").without(0, Resigned).roll(&[1]);
    assert_eq!((play.ending(), play.to_act()), (None, vec![3]));
    assert_eq!((&play.shown()["finished"], &play.shown()["out"]), (&json!("2"), &json!("0")));
    let play = play.without(3, TimedOut);
    assert_eq!((play.ending(), play.ranks()), (Some((vec![2], "timeout")), &[4, 2, 1, 3][..]));
}

#[test]
fn the_last_seat_left_wins() {
    let play = Play::at(FOUR, "10/20/30/40 0").without(2, Left).without(0, TimedOut);
    assert_eq!((play.to_act(), play.state.position()), (vec![1], "-/20/-/40 1 - - 2,0".to_owned()));
    let play = play.without(3, Resigned);
    assert_eq!((play.ending(), play.ranks()), (Some((vec![1], "resignation")), &[3, 1, 4, 2][..]));
    assert_eq!(Play::at(FOUR, &play.state.position()).ending(), Some((vec![1], "last-seat")));
}

#[test]
fn a_finisher_cannot_lose_its_place() {
    let play = Play::at(FOUR, "10/100/30/40 0 - 1").without(1, Left);
    assert_eq!(play.state.position(), "10/100/30/40 0 - 1 -");
    assert_eq!(format!("{:?}", play.state.out()), "{1}");
}

#[test]
fn a_draw_is_shared_by_the_seats_still_playing() {
    let mut play = Play::at(FOUR, "10/-/30/40 0 - - 1");
    play.state.draw("agreement");
    assert_eq!((play.ending(), play.ranks()), (Some((vec![], "agreement")), &[1, 4, 1, 1][..]));
}

#[test]
fn a_draw_among_the_rest_leaves_the_first_finisher_its_win() {
    let mut play = Play::at(FOUR, "10/-/100/40 0 - 2 1");
    play.state.draw("agreement");
    assert_eq!((play.ending(), play.ranks()), (Some((vec![2], "agreement")), &[2, 4, 1, 2][..]));
}

#[test]
fn impossible_standings_are_refused() {
    for (position, cause) in [
        ("1/1/1/1", "the seat to act is missing"),
        ("1/1/1/1 4", "`4` is not a seat from 0 to 3"),
        ("1/1/1 0", "for 4 seats"),
        ("1/1/1/1 0 - - - -", "one field too many"),
        ("1/-/1/1 0", "if, and only if, it is out"),
        ("1/1/1/1 0 - - 1", "if, and only if, it is out"),
        ("1/-/1/1 1 - - 1", "no longer playing"),
        ("1/-/1/1 0 - 1 1", "listed twice"),
        ("-/-/-/- 0 - - 0,1,2,3", "every seat is out"),
        ("1/100/1/1 0", "not listed as finished"),
        ("1/1/1/1 0 - 1", "has not arrived"),
    ] {
        assert_refused(FOUR, Some(position), cause);
    }
}
