use serde_json::json;

use crate::support::{Play, seat};

const ID: &str = "nine-mens-morris";

/// White closes a mill with `g4g1`. Black has a mill on rank 7 and a loose man on d5.
const OPEN_MILL: &str = "
    B . . B . . B
    . . . . . . .
    . . . B . . .
    . . W . . . W
    . . . . . . .
    . . . . . . .
    W . . W . . .";

/// White has three men, and closes a mill by flying to g1.
const THREE_EACH: &str = "
    B . . B . . .
    . . . . . . .
    . . . B . . .
    . . W . . . .
    . . . . . . .
    . . . . . . .
    W . . W . . .";

fn morris(drawing: &str, fields: &str) -> Play {
    Play::drawn(ID, drawing, fields)
}

#[test]
fn the_board_has_24_points_and_16_lines() {
    let play = Play::new(ID);
    assert_eq!((play.board.cells.len(), play.board.lines.len()), (24, 16));
    assert!(play.refuses("d4").contains("not an action") && play.refuses("b1").contains("not an action"));
}

#[test]
fn perft_matches_open_spiel() {
    assert_eq!([1, 2, 3, 4, 5].map(|depth| Play::new(ID).perft(depth)), [24, 552, 12_144, 255_024, 5_140_800]);
}

#[test]
fn each_side_places_nine_men_and_then_slides() {
    let play = Play::new(ID).play("a1 d1 g1 g4 g7 d7 a7 a4 d2 b2 f4 f2 d6 f6 b4 b6");
    assert!(play.refuses("d2d3").contains("must be placed") && play.refuses("a1").contains("taken"));
    assert_eq!(play.seen_by(None)["trays"][0], json!({"kind": "hand", "seat": 0, "pieces": ["W"], "was_hidden": []}));
    let play = play.play("c3 e5");
    assert!(play.refuses("d3").contains("no man left"));
    assert_eq!(play.legal().join(" "), "b4c4 c3c4 c3d3 d2d3 d6d5 f4e4");
    assert!(play.refuses("c3e3").contains("next point") && play.refuses("e5e4").contains("no man on"));
}

#[test]
fn closing_a_mill_removes_one_enemy_man() {
    let play = morris(OPEN_MILL, "w");
    assert!(play.refuses("g4g1").contains("closing a mill removes"));
    assert!(play.refuses("g4f4xd5").contains("only closing a mill"));
    assert!(play.refuses("g4g1xc4").contains("no enemy man") && play.refuses("g4g1xe5").contains("no enemy man"));
    let play = play.play("g4g1xd5");
    assert_eq!(play.state.position(), "B2B2B/7/7/2W4/7/7/W2W2W b 0 0 0");
    assert_eq!(play.seen_by(None)["last"]["facts"], json!({"captured": "B", "removed": "d5"}));
}

#[test]
fn a_man_that_slides_along_its_line_closes_no_mill() {
    assert_eq!(morris(OPEN_MILL, "w").legal_from("d1"), "d1d2 d1g1");
}

#[test]
fn a_client_clicks_the_man_then_its_point_then_the_man_to_remove() {
    let play = morris(OPEN_MILL, "w");
    let inputs = play.state.inputs(seat(0));
    let input = inputs.as_slice().iter().find(|input| input.prefix == "g4g1x").unwrap();
    let clicks = input.after.iter().copied().chain(input.cells.iter());
    assert_eq!(clicks.map(|cell| play.board.name(cell)).collect::<Vec<_>>(), ["g4", "g1", "d5"]);
}

#[test]
fn a_man_in_a_mill_is_removed_only_if_all_are_in_mills() {
    assert!(morris(OPEN_MILL, "w").refuses("g4g1xa7").contains("in a mill"));
    let all_in_mills = morris(&OPEN_MILL.replace(". . . B . . .", ". . . . . . ."), "w");
    assert_eq!(all_in_mills.legal_from("g4g1"), "g4g1xa7 g4g1xd7 g4g1xg7");
}

#[test]
fn two_mills_at_once_remove_one_man() {
    let play = morris(
        "
        . . . B . . W
        . B . . . . .
        . . . B . . .
        . . . . . . W
        . . . . . . .
        . B . . . . .
        W . . W . . .",
        "w 5 5",
    );
    assert_eq!(play.legal_from("g1"), "g1xb2 g1xb6 g1xd5 g1xd7");
    assert_eq!(play.play("g1xb2").to_act(), [1]);
}

#[test]
fn a_mill_may_be_opened_and_closed_again() {
    assert!(morris(OPEN_MILL, "b").play("a7a4 c4c3").allows("a4a7xc3"));
}

#[test]
fn a_mill_removes_nothing_while_the_enemy_has_no_man_on_the_board() {
    assert_eq!(Play::at(ID, "7/7/7/7/7/7/W2W3 w 7 9").legal_from("g1"), "g1");
}

#[test]
fn three_men_fly() {
    assert!(morris(THREE_EACH, "w").allows("a1f6") && !morris(OPEN_MILL, "w").allows("a1f6"));
}

#[test]
fn two_men_lose_counting_those_in_hand() {
    assert_eq!(morris(THREE_EACH, "w").play("c4g1xd5").ending(), Some((vec![0], "two-pieces")));
    assert_eq!(morris(THREE_EACH, "w 0 1").play("c4g1xd5").ending(), None);
}

#[test]
fn a_side_with_no_move_loses() {
    let play = morris(
        "
        B . . W . . B
        . . . . . . .
        . . . . . . .
        W . . . . . W
        . . . . . . .
        . . . W . . .
        B . . . . . B",
        "w",
    );
    assert_eq!(play.play("d2d1").ending(), Some((vec![0], "no-move")));
}

#[test]
fn a_third_occurrence_draws_counting_the_start() {
    let twice = "c4c3 d5e5 c3c4 e5d5 ".repeat(2);
    assert_eq!(morris(OPEN_MILL, "w").play(&twice).ending(), Some((vec![], "repetition")));
    assert_eq!(Play::drawn("nine-mens-morris auto-end=false", OPEN_MILL, "w").play(&twice).ending(), None);
}

#[test]
fn a_hundred_plies_without_a_removal_draw() {
    assert_eq!(morris(OPEN_MILL, "w 0 0 98").play("c4c3 d5e5").ending(), Some((vec![], "no-progress")));
    assert_eq!(morris(OPEN_MILL, "w 0 0 99").play("g4g1xd5").ending(), None);
    let endless = Play::drawn("nine-mens-morris auto-end=false", OPEN_MILL, "w 0 0 4294967295");
    assert_eq!(endless.play("c4c3").ending(), None);
}

#[test]
fn impossible_positions_are_refused() {
    for (position, cause) in [
        ("7/7/7/3W3/7/7/7 w 8 9", "d4 is not a point"),
        ("7/7/7/7/7/7/W6 b 9 9", "more than nine"),
        ("7/7/7/7/7/7/W6 b 255 9", "more than nine"),
        ("7/7/7/7/7/7/7 w 9 2", "fewer than three"),
        ("7/7/7/7/7/7/X6 w 8 9", "not a piece"),
        ("7/7/7/7/7/7/7 w 9 x", "men in hand"),
    ] {
        assert!(Play::refusal(ID, Some(position)).contains(cause), "{position}");
    }
}
