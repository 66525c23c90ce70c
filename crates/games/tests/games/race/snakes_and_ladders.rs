use qipan_games::{FastChance, Forfeit, registry};
use serde_json::json;

use super::{Race, assert_refused};
use crate::support::Play;

const TWO: &str = "snakes-and-ladders";
const THREE: &str = "snakes-and-ladders seats=3";

fn cells(play: &Play) -> String {
    play.state.position().split(' ').next().unwrap().to_owned()
}

#[test]
fn two_to_four_seats_all_start_on_1_and_the_action_is_roll() {
    let play = Play::new("snakes-and-ladders seats=4");
    assert_eq!(play.state.position(), "1/1/1/1 0 ?,?,?,? - -");
    assert_eq!(play.truth()["cells"], json!({"1": "B,G,R,Y"}));
    assert_eq!(play.legal(), ["roll"]);
    assert_eq!(play.refuses("6"), "not an action of this game: write roll");
    assert_refused("snakes-and-ladders seats=1", None, "one of 2, 3, 4");
    assert_refused("snakes-and-ladders seats=5", None, "one of 2, 3, 4");
}

#[test]
fn the_highest_opening_roll_starts_and_every_roll_is_shown() {
    let play = Play::new(THREE).roll(&[3, 5]);
    assert_eq!(play.state.position(), "1/1/1 2 3,5,? - -");
    assert_eq!(play.shown(), json!({"phase": "opening", "opening": "3,5,-", "die": "5", "roller": "1"}));
    let play = play.roll(&[2]);
    assert_eq!(play.reported(), json!({"die": "2", "opening": "3,5,2", "starts": "1"}));
    assert_eq!(play.shown(), json!({"phase": "race", "opening": "3,5,2", "die": "2", "roller": "2"}));
    assert_eq!(play.state.position(), "1/1/1 1 - - -");
    assert_eq!(cells(&play.roll(&[2, 4, 5])), "6/3/5");
}

#[test]
fn seats_that_tie_for_the_highest_opening_roll_alone_roll_again() {
    let play = Play::new(THREE).roll(&[6, 5, 6]);
    assert_eq!(play.reported(), json!({"die": "6", "opening": "6,5,6", "tied": "0,2"}));
    assert_eq!(play.state.position(), "1/1/1 0 ?,x,? - -");
    for play in [Play::at(THREE, &play.state.position()), play] {
        assert_eq!(play.roll(&[3, 3, 1, 2]).state.position(), "1/1/1 2 - - -");
    }
}

#[test]
fn a_seat_that_leaves_during_the_opening_cannot_start() {
    let after = |faces: &[u8], leaver| Play::new(THREE).roll(faces).without(leaver, Forfeit::Left);
    assert_eq!(after(&[6, 2], 0).roll(&[1]).state.position(), "-/1/1 1 - - 0");
    assert_eq!(after(&[2, 6], 2).state.position(), "1/1/- 1 - - 2");
    assert_eq!(after(&[4, 4], 2).state.position(), "1/1/- 0 ?,?,x - 2");
    assert_eq!(after(&[6, 1, 6], 0).state.position(), "-/1/1 2 - - 0");
}

#[test]
fn a_piece_moves_by_the_die_and_a_six_earns_no_second_roll() {
    let play = Play::at(TWO, "1/1 0").roll(&[6]);
    assert_eq!(play.state.position(), "7/1 1 - - -");
    assert_eq!((play.path(), play.reported()), ("1 2 3 4 5 6 7".to_owned(), json!({"die": "6"})));
}

#[test]
fn a_ladders_foot_leads_up_and_a_snakes_head_down() {
    let play = Play::at(TWO, "26/85 0").roll(&[2]);
    assert_eq!((play.path(), play.reported()), ("26 27 28 84".to_owned(), json!({"die": "2", "ladder": "28-84"})));
    let play = play.roll(&[2]);
    assert_eq!((play.path(), play.reported()), ("85 86 87 24".to_owned(), json!({"die": "2", "snake": "87-24"})));
    assert_eq!(cells(&play), "84/24");
}

#[test]
fn a_ladders_top_and_a_snakes_tail_lead_nowhere() {
    assert_eq!(cells(&Play::at(TWO, "83/23 0").roll(&[1, 1])), "84/24");
}

#[test]
fn the_goal_needs_the_exact_roll_and_the_excess_bounces_back() {
    let play = Play::at(TWO, "95/1 0").roll(&[6]);
    assert_eq!((cells(&play), play.path()), ("99/1".to_owned(), "95 96 97 98 99 100 99".to_owned()));
    assert_eq!(cells(&Play::at(TWO, "99/1 0").roll(&[2])), "99/1");
    assert_eq!(Play::at(TWO, "95/1 0").roll(&[5]).ending(), Some((vec![0], "finished")));
}

#[test]
fn a_bounce_may_end_on_a_snake_and_a_ladder_may_end_on_the_goal() {
    assert_eq!(cells(&Play::at("snakes-and-ladders board=98-7", "99/1 0").roll(&[3])), "7/1");
    assert_eq!(Play::at(TWO, "1/79 1").roll(&[1]).ending(), Some((vec![1], "finished")));
}

#[test]
fn ending_on_another_piece_sends_it_to_1() {
    let play = Play::at(THREE, "10/11/13 0").roll(&[3]);
    assert_eq!((cells(&play), play.reported()), ("13/11/1".to_owned(), json!({"die": "3", "captured": "2"})));
    assert_eq!(cells(&Play::at(TWO, "3/14 0").roll(&[1])), "14/1");
    assert_eq!(cells(&Play::at(TWO, "15/6 0").roll(&[1])), "6/1");
}

#[test]
fn the_start_has_room_for_all() {
    let play = Play::at("snakes-and-ladders board=9-1", "8/1 0").roll(&[1]);
    assert_eq!((cells(&play), play.reported()), ("1/1".to_owned(), json!({"die": "1", "snake": "9-1"})));
}

#[test]
fn seats_are_ranked_as_they_finish() {
    let play = Play::at(THREE, "98/50/99 2").roll(&[1]);
    assert_eq!((play.ending(), play.reported()), (None, json!({"die": "1", "finished": "2"})));
    let play = play.roll(&[1, 2]);
    assert_eq!(play.to_act(), [0]);
    let play = play.roll(&[1]);
    assert_eq!((cells(&play), play.reported()), ("100/52/100".to_owned(), json!({"die": "1", "finished": "0"})));
    assert_eq!((play.ending(), play.ranks()), (Some((vec![2], "finished")), &[2, 3, 1][..]));
}

#[test]
fn a_seat_that_is_out_takes_its_piece_with_it() {
    let play = Play::at(THREE, "10/11/13 0").without(1, Forfeit::Resigned);
    assert_eq!(play.truth()["cells"], json!({"10": "R", "13": "B"}));
    let play = play.roll(&[1]);
    assert_eq!((play.to_act(), play.reported()), (vec![2], json!({"die": "1"})));
}

#[test]
fn the_default_board_winds_upward_with_nine_ladders_and_nine_snakes() {
    let play = Play::new(TWO);
    assert_eq!(play.figures("ladder", None).join(","), "2 38,4 14,9 31,21 42,28 84,36 44,51 67,71 91,80 100");
    assert_eq!(play.figures("snake", None).join(","), "16 6,47 26,49 11,56 53,62 19,64 60,87 24,93 73,94 75");
    let cells = &play.board.cells;
    assert_eq!([0, 9, 99].map(|index| (cells[index].x, cells[index].y)), [(0.0, 0.0), (9.0, 0.0), (0.0, 9.0)]);
    assert!(cells.windows(2).all(|pair| (pair[0].x - pair[1].x).abs() + (pair[0].y - pair[1].y).abs() == 1.0));
}

#[test]
fn the_board_option_replaces_the_snakes_and_ladders() {
    let play = Play::at("snakes-and-ladders board=3-50,60-50", "1/1 0").roll(&[1, 2]);
    assert_eq!((cells(&play), play.board.lines.len()), ("2/50".to_owned(), 2));
    assert!(Play::new("snakes-and-ladders board=").board.lines.is_empty());
}

#[test]
fn an_impossible_board_is_refused_by_the_layout_and_the_start() {
    const WALL: &str = "50-10,51-10,52-10,53-10,54-10,55-10";
    let game = registry::find(TWO).unwrap();
    for (board, cause) in [
        ("5-5", "5-5 is a loop"),
        ("5-9, 9-5", "5-9 and 9-5 are in a loop"),
        ("5-9,9-20,20-5", "in a loop"),
        ("9-20,5-9", "5-9 and 9-20 are in a chain"),
        ("5-9,5-20", "two snakes or ladders start on 5"),
        ("5-101", "`101` is not a cell from 1 to 100"),
        ("0-5", "`0` is not a cell"),
        ("5-99999999999", "is not a cell"),
        ("1-38", "may start on 1"),
        ("100-2", "may start on 100"),
        ("梯", "is not a pair"),
        (WALL, "100 cannot be reached from 1"),
        ("94-2,95-2,96-2,97-2,98-2,99-2", "100 cannot be reached from 1"),
        (&format!("2-60,{WALL}"), "100 cannot be reached from 3"),
    ] {
        let options = game.options([("board", board)]).unwrap();
        let refusal = game.layout(&options).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{board}: {refusal}");
        assert_eq!(game.start(&options, None, &mut FastChance::new(0)).unwrap_err(), refusal);
    }
    assert!(game.layout(&game.options([("board", format!("20-60,{WALL}"))]).unwrap()).is_ok());
}

#[test]
fn impossible_positions_are_refused() {
    for (position, cause) in [
        ("0/1 0", "not a cell from 1 to 100"),
        ("16/1 0", "no piece stays on 16"),
        ("7/7 0", "two pieces share cell 7"),
        ("7/1 0 ?,?", "before the opening rolls are over"),
        ("1/1 0 ?,7", "not a roll"),
        ("1/1 0 ?,x", "two or more seats"),
        ("1/1 0 3,?", "whose opening roll is to come"),
        ("1/1 0 3,4", "whose opening roll is to come"),
    ] {
        assert_refused(TWO, Some(position), cause);
    }
}
