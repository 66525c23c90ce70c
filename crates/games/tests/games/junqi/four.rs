use qipan_games::Forfeit;
use serde_json::json;

use super::{armies_seen, assert_impossible, assert_refused, forfeited, lost};
use crate::support::Play;

/// Seat 0 threatens the flag of seat 1, and seat 2 the flag of seat 3.
const BOARD: &str = "
    .  .  . . . . . +F .  . . . . . . . .
    .  .  . . . . . .  +M . . . . . . . .
    .  .  . . . . . .  .  . . . . . . . .
    .  .  . . . . . .  .  . . . . . . . .
    .  .  . . . . . .  .  . . . . . . . .
    .  .  . . . . . .  .  . . . . . . . .
    .  .  . . . . . .  +R . . . . . . . .
    +f +P . . . . . .  .  . . . . . . P f
    .  .  . . . . . .  .  . . . . . . . .
    .  +m . . . . . .  .  . . . . . . m .
    .  .  . . . . . .  .  . . . . . c . .
    .  .  . . . . . .  X  . . . . . . . .
    .  .  . . . . . .  .  . . . . . . . .
    .  .  . . . . . .  .  . . . . . . . .
    .  .  . . . . . .  .  . M . . . . . .
    .  .  . . . . E .  .  . . . . . . . .
    .  .  . . . . . F  .  . . . . . . . .";

fn board(fields: &str) -> Play {
    Play::drawn("four-junqi", BOARD, fields)
}

fn deployed(visibility: &str) -> Play {
    Play::new(&format!("four-junqi visibility={visibility}")).play("random random random random")
}

fn out(play: &Play) -> Vec<usize> {
    play.state.out().iter().map(|seat| seat.index()).collect()
}

#[test]
fn a_straight_run_follows_a_side_column_through_an_arc() {
    let play = board("0");
    let path = json!(["k3", "k4", "k5", "k6", "l7", "m7", "n7", "o7"]);
    assert_eq!(play.clone().play("k3o7").seen_by(None)["last"]["path"], path);
    assert_refused(&play, "k3p7", "in the way");
    assert_refused(&play, "k3l8", "only engineers turn corners");
    assert_refused(&play, "i6l7", "only engineers turn corners");
}

#[test]
fn a_straight_run_crosses_the_centre_but_does_not_turn_in_it() {
    let play = board("0");
    assert!(play.allows("k3k16") && play.allows("i6i9") && play.allows("g2l9"));
    assert_refused(&play, "k3i9", "only engineers turn corners");
    assert_refused(&play, "i6i8", "not an action");
}

#[test]
fn opposite_seats_are_allies() {
    let game = qipan_games::registry::find("four-junqi").unwrap();
    assert_eq!(game.layout(&game.default_options()).unwrap().teams, [0, 1, 0, 1]);
    assert_refused(&board("0"), "i6i11", "an ally's piece cannot be attacked");
    assert_refused(&board("0"), "i6i12", "in the way");
    assert_refused(&board("0"), "i11i9", "no piece of yours");
}

#[test]
fn play_is_anticlockwise() {
    let mut play = board("0");
    for (action, next) in [("k3k4", 1), ("o7n7", 2), ("i11i9", 3), ("b8b7", 0)] {
        play = play.play(action);
        assert_eq!(play.to_act(), [next]);
    }
}

#[test]
fn a_seat_that_loses_its_flag_leaves_with_all_its_pieces_unshown() {
    let play = board("0").play("p10q10");
    assert_eq!((out(&play), play.to_act(), play.ending()), (vec![1], vec![2], None));
    let view = play.seen_by(Some(0));
    assert!(view["owners"].as_object().unwrap().values().all(|owner| owner != 1));
    assert_eq!(view["last"]["facts"], json!({"attacker": "P", "defender": "F", "survivor": "attacker", "out": "1"}));
    assert_eq!(lost(&view, 1), format!("F{}", "~".repeat(24)));
}

#[test]
fn a_seat_with_no_move_leaves_when_its_turn_comes() {
    let play = Play::drawn("four-junqi", &BOARD.replace("+m", "."), "1").play("o7n7");
    assert!(out(&play).is_empty());
    let play = play.play("i11i9");
    assert_eq!((out(&play), play.to_act()), (vec![3], vec![0]));
    assert_eq!(play.seen_by(None)["last"]["facts"], json!({"out": "3"}));
}

#[test]
fn a_team_loses_when_both_its_seats_are_out_and_allies_share_their_rank() {
    let play = forfeited(board("0").play("p10q10"), 0, Forfeit::Resigned).play("b10a10");
    assert_eq!(play.ending(), Some((vec![0, 2], "flag-captured")));
    assert_eq!(play.state.outcome().unwrap().ranks, [1, 3, 1, 3]);
}

#[test]
fn four_timeouts_skip_the_turn_and_the_fifth_puts_the_seat_out() {
    let mut play = board("0");
    for round in 1..=4 {
        play = forfeited(play, 0, Forfeit::TimedOut);
        assert_eq!((out(&play), play.to_act()), (vec![], vec![1]));
        assert_eq!(play.seen_by(None)["facts"]["timeouts"], format!("{round},0,0,0"));
        play = play.play(if round % 2 == 1 { "o7n7 i11i9 b8b7" } else { "n7o7 i9i11 b7b8" });
    }
    let play = forfeited(Play::at("four-junqi", &play.state.position()), 0, Forfeit::TimedOut);
    assert_eq!((out(&play), play.to_act()), (vec![0], vec![1]));
    let last_seat = forfeited(forfeited(board("1 0 0,4,0,0"), 3, Forfeit::Left), 1, Forfeit::TimedOut);
    assert_eq!(last_seat.ending(), Some((vec![0, 2], "timeout")));
}

#[test]
fn resigning_out_of_turn_leaves_the_turn_where_it_is() {
    let play = forfeited(board("0"), 2, Forfeit::Resigned);
    assert_eq!((out(&play), play.to_act()), (vec![2], vec![0]));
}

#[test]
fn seventy_plies_without_a_loss_draw_for_all_four() {
    let play = forfeited(board("0 69"), 3, Forfeit::Resigned);
    assert_eq!(play.clone().play("k3k4").ending(), None, "the pieces that left were a loss");
    let play = Play::at("four-junqi", &play.state.position().replace(" 0 0 ", " 0 69 ")).play("k3k4");
    assert_eq!(play.ending(), Some((vec![], "no-progress")));
    assert_eq!(play.state.outcome().unwrap().ranks, [1; 4]);
}

#[test]
fn a_dead_marshal_shows_its_flag_to_all_four() {
    let play = Play::drawn("four-junqi", &BOARD.replace('c', "x"), "0").play("k3o7");
    assert!((0..4).all(|seat| play.seen_by(Some(seat))["cells"]["h1"] == "F"));
}

#[test]
fn visibility_shows_a_seat_its_own_its_teams_or_all_ranks() {
    let seen = |visibility| [Some(0), Some(3), None].map(|viewer| armies_seen(&deployed(visibility), viewer));
    assert_eq!(seen("own"), [vec![0], vec![3], vec![]]);
    assert_eq!(seen("team"), [vec![0, 2], vec![1, 3], vec![]]);
    assert_eq!(seen("all"), [[0, 1, 2, 3]; 3]);
    assert_eq!(deployed("all").truth()["was_hidden"], json!([]));
    assert_eq!(deployed("team").truth()["was_hidden"].as_array().unwrap().len(), 100);
}

#[test]
fn nobody_sees_another_army_until_all_have_deployed() {
    for visibility in ["team", "all"] {
        let play = Play::new(&format!("four-junqi visibility={visibility}")).play("random random random");
        assert_eq!([Some(0), Some(3), None].map(|viewer| armies_seen(&play, viewer)), [vec![0], vec![], vec![]]);
    }
}

#[test]
fn an_eliminated_seat_learns_nothing_more_than_it_knew() {
    let seen = |play: Play| armies_seen(&forfeited(play, 0, Forfeit::Resigned), Some(0));
    assert!(seen(deployed("own")).is_empty());
    assert_eq!(seen(deployed("team")), [2]);

    let left_early = forfeited(Play::new("four-junqi visibility=team"), 0, Forfeit::Left).play("random random random");
    assert!(armies_seen(&left_early, Some(0)).is_empty());
    assert!(armies_seen(&Play::at("four-junqi visibility=team", &left_early.state.position()), Some(0)).is_empty());
}

#[test]
fn impossible_positions_are_refused() {
    let position = board("0").state.position();
    assert_impossible("four-junqi", &position.replacen("7+F9", "+C6+F9", 1), "a17 is not a post");
    assert_impossible("four-junqi", &position.replace("0,0,0,0", "5,0,0,0"), "below 5");
    assert_impossible("four-junqi", &position.replace("0,0,0,0", "0,0"), "four counts");
    let without_seat_1 = board("0").play("p10q10").state.position();
    assert_impossible("four-junqi", &without_seat_1.replace(" 2 ", " 1 "), "the seat to act has no pieces");
}

#[test]
fn a_seat_may_pass_as_often_as_the_option_says() {
    assert!(!board("0").allows("pass"));
    assert_refused(&Play::new("four-junqi passes=1"), "pass", "deployed");
    let play = Play::drawn("four-junqi passes=2", BOARD, "0").play("pass");
    assert_eq!((play.to_act(), &play.seen_by(None)["facts"]["passes"]), (vec![1], &json!("1,2,2,2")));
    assert!(play.state.position().ends_with(" 1 1 0,0,0,0 1,2,2,2"));
    let play = Play::at("four-junqi passes=2", &play.state.position()).play(&"pass ".repeat(7));
    assert_refused(&play, "pass", "no pass left");
    assert_impossible("four-junqi passes=1", &play.state.position().replace("0 0,0,0,0", "0 2,0,0,0"), "passes left");
}

#[test]
fn to_a_bot_a_seat_with_no_move_has_not_lost_for_its_team() {
    // Seat 1 has only its flag left once seat 0 has taken its last officer.
    let alone = BOARD.replace(". . . . . . m .", ". . . . . . . .").replace(". . . . . c . .", ". . . . G c . .");
    let mut model = Play::drawn("four-junqi visibility=all", &alone, "0").state.model(qipan_games::Seat::FIRST);
    let (capture, mut replies) = (model.find("n7o7").unwrap(), Vec::new());
    model.make(capture, 0);
    model.list(false, &mut replies);
    assert_eq!(replies.len(), 1);
    model.make(replies[0], 0);
    assert_eq!(model.mover().map(|seat| seat.index()), Some(2));
}

#[test]
fn to_a_bot_an_enemy_that_sees_its_ranks_is_sure_to_bomb_its_marshal() {
    let beside = BOARD.replace(". M . . . . . .", "x M . . . . . .");
    let mut model = Play::drawn("four-junqi visibility=all", &beside, "1").state.model(qipan_games::Seat::FIRST);
    let attack = model.find("j3k3").unwrap();
    assert_eq!(model.outcomes(attack)[..5], [0.0, 0.0, 1.0, 0.0, 0.0]);
}
