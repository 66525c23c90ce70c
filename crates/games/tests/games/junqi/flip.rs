use serde_json::json;

use super::{assert_impossible, assert_refused, clash, lost};
use crate::support::Play;

fn opening() -> Play {
    Play::drawn(
        "flip-junqi",
        "
        ~e ~l ~l ~f ~l
        ~x ~x ~e ~e ~p
        ~p .  ~p .  ~c
        ~c ~c .  ~t ~t
        ~r .  ~r .  ~b
        ~b ~d ~d ~g ~m
        ~M ~G ~D ~D ~B
        ~B .  ~R .  ~R
        ~T ~T .  ~C ~C
        ~C .  ~P .  ~P
        ~P ~E ~E ~X ~X
        ~L ~F ~L ~L ~E",
        "0",
    )
}

/// One blue mine is left, and a red engineer stands by its flag.
fn last_mine() -> Play {
    Play::drawn(
        "flip-junqi",
        "
        . . . .  .
        . . . .  .
        . . . .  .
        . . . .  .
        . . . .  .
        . . . .  m
        F P . ~d G
        E . . .  .
        . . . .  .
        X c . .  .
        l M f .  .
        E L . T  .",
        "0 r",
    )
}

#[test]
fn fifty_pieces_start_face_down_outside_the_camps() {
    let play = Play::new("flip-junqi");
    let view = play.seen_by(Some(0));
    assert_eq!(view, opening().seen_by(Some(0)));
    assert_eq!((&view["owners"], &view["sides"], play.legal().len()), (&json!({}), &json!([]), 50));
    let letters = |play: &Play| {
        let mut letters: Vec<_> = play.state.position().chars().filter(char::is_ascii_alphabetic).collect();
        letters.sort_unstable();
        letters
    };
    assert_eq!(letters(&play), letters(&opening()));
    assert_eq!(play.truth()["was_hidden"].as_array().unwrap().len(), 50);
}

#[test]
fn players_only_flip_until_one_turns_up_an_engineer_and_takes_its_colour() {
    let play = opening().play("a6 e7");
    assert_refused(&play, "a6b5", "only flip until an engineer");
    assert_refused(&play, "a6", "only a face-down piece");
    assert_eq!(play.seen_by(None)["last"]["facts"], json!({"revealed": "M", "side": "1"}));

    let blue = play.clone().play("a12");
    assert_eq!((&blue.seen_by(None)["sides"], blue.to_act()), (&json!([1, 0]), vec![1]));
    assert_eq!(blue.seen_by(None)["last"]["facts"]["colours"], "settled");
    assert_refused(&blue, "e7d8", "no piece of yours");
    assert_eq!(blue.play("a6b5 e1").seen_by(None)["sides"], json!([1, 0]));
    assert_eq!(play.play("b6 a12").seen_by(None)["sides"], json!([0, 1]));
}

#[test]
fn face_down_pieces_neither_move_nor_can_be_attacked() {
    assert_refused(&last_mine(), "d6c6", "a face-down piece cannot move");
    assert_refused(&last_mine(), "e6d6", "a face-down piece cannot be attacked");
}

#[test]
fn flags_and_pieces_in_camps_cannot_be_attacked() {
    assert_refused(&last_mine(), "b2c2", "a flag cannot be attacked");
    assert_refused(&last_mine(), "b2b3", "in a camp cannot be attacked");
}

#[test]
fn mines_and_flags_never_move() {
    assert_refused(&last_mine(), "b1c1", "never move");
    assert_refused(&last_mine(), "a6a7", "never move");
}

#[test]
fn only_engineers_and_bombs_attack_mines() {
    assert_refused(&last_mine(), "b2a2", "only engineers and bombs");
    assert_eq!(last_mine().play("a1a2").truth()["cells"]["a2"], "E");
    assert!(last_mine().play("a3a2").truth()["cells"]["a2"].is_null());
}

#[test]
fn the_higher_rank_wins_and_equals_or_a_bomb_both_die() {
    let owner = |(attacker, defender)| {
        clash("flip-junqi", attacker, defender, "0 r").play("a6a7").seen_by(None)["owners"]["a7"].as_u64()
    };
    assert_eq!([("D", "B"), ("B", "D"), ("D", "D"), ("D", "X")].map(owner), [Some(0), Some(1), None, None]);
}

#[test]
fn headquarters_do_not_hold_a_piece() {
    assert_eq!(last_mine().legal_from("d1"), "d1c1 d1d2 d1e1");
}

#[test]
fn an_engineer_picks_up_its_flag_once_the_enemy_mines_are_dug_or_bombed() {
    assert_refused(&last_mine(), "a5a6", "until the three enemy mines are gone");
    assert_refused(&Play::at("flip-junqi", "~lp3/5/5/5/5/5/F4/E4/5/5/5/5 0 r"), "a5a6", "mines are gone");
    for clearing in ["a1a2", "a3a2"] {
        let play = last_mine().play(clearing).play("e7e8");
        assert_refused(&play, "b6a6", "only an engineer picks up");
        let view = play.play("a5a6").seen_by(None);
        assert_eq!((&view["cells"]["a6"], &view["carrier"]), (&json!("E,F"), &json!(["a6"])));
        assert_eq!(view["last"]["facts"], json!({"flag": "picked-up"}));
    }
}

#[test]
fn carrying_the_flag_to_a_headquarters_on_the_other_seats_half_wins() {
    let play = last_mine().play("a1a2 e7e8 a5a6 e8e9 a6b11 e9e8");
    assert_eq!(play.ending(), None);
    assert_eq!(play.play("b11b12").ending(), Some((vec![0], "flag-carried")));

    let red_near_seat_0 =
        |fields| Play::at("flip-junqi", &format!("m4/5/5/5/5/5/5/5/5/5/1+E3/5 {fields}")).play("b2b1");
    assert_eq!(red_near_seat_0("0 r").ending(), None);
    assert_eq!(red_near_seat_0("1 b").ending(), Some((vec![1], "flag-carried")));
}

#[test]
fn the_flag_dies_with_its_carrier_and_play_goes_on() {
    let play = last_mine().play("a1a2 e7e8 a5a6 e8e7 a6a7 e7a7");
    let view = play.seen_by(None);
    assert_eq!(view["last"]["facts"], json!({"attacker": "M", "defender": "EF", "survivor": "attacker"}));
    assert!(lost(&view, 0).ends_with('F') && play.ending().is_none());
}

/// Red takes Blue's last face-up piece that can move.
fn last_mover_taken(spec: &str, far_rank: &str) -> Play {
    Play::at(spec, &format!("{far_rank}/5/5/5/5/p4/M4/5/5/5/5/5 0 r")).play("a6a7")
}

#[test]
fn a_side_with_no_movable_piece_loses_even_if_its_mines_or_flag_are_face_down() {
    for far_rank in ["lf3", "~lf3", "~l~f3", "~l~f~P2"] {
        assert_eq!(last_mover_taken("flip-junqi", far_rank).ending(), Some((vec![0], "no-pieces")), "{far_rank}");
    }
    let play = last_mover_taken("flip-junqi", "~l~ef2");
    assert_eq!(play.play("a12").ending(), None, "the other face-down piece can move");
}

#[test]
fn in_revision_1_any_face_down_piece_counts_as_movable() {
    let play = last_mover_taken("flip-junqi revision=1", "~lf3");
    assert_eq!(play.ending(), None);
    assert_eq!(play.play("a12").ending(), Some((vec![0], "no-pieces")));
}

#[test]
fn when_the_last_two_fall_together_the_seat_to_act_loses() {
    let play = Play::at("flip-junqi", "5/5/5/5/5/p4/P4/5/5/5/5/5 1 r").play("a7a6");
    assert_eq!(play.ending(), Some((vec![1], "no-pieces")));
}

#[test]
fn a_side_with_no_action_loses() {
    let boxed_in = |spare| Play::at("flip-junqi", &format!("mL3/F4/5/5/5/5/M4/5/5/5/5/{spare}4 0 r")).play("a6a5");
    assert_eq!(boxed_in("P").ending(), Some((vec![0], "no-move")));
    assert_eq!(boxed_in("~P").legal(), ["a1"]);
}

#[test]
fn seventy_plies_without_a_flip_or_loss_draw() {
    let position = last_mine().state.position().replace(" r 0", " r 69");
    let play = Play::at("flip-junqi", &position);
    assert_eq!(play.clone().play("d1e1").ending(), Some((vec![], "no-progress")));
    assert!(["d6", "e6e7"].iter().all(|action| play.clone().play(action).state.position().ends_with(" 1 r 0")));
    assert_eq!(Play::at("flip-junqi auto-end=false", &position).play("d1e1").ending(), None);
}

#[test]
fn impossible_positions_are_refused() {
    for (position, cause) in [
        ("m4/5/5/5/5/5/5/1~M3/5/5/5/5 0 r", "in the camp b5"),
        ("m4/5/5/5/5/5/5/5/5/5/+EF3/5 0 r", "too many flags"),
        ("ml3/5/5/5/5/5/5/5/5/5/+E4/5 0 r", "before the three enemy mines"),
        ("m4/5/5/5/5/5/5/5/5/5/+M4/5 0 r", "`+M` is not a piece"),
        ("m4/5/5/5/5/5/5/5/5/5/M4/5 0", "without seat 0's colour"),
        ("m4/5/5/5/5/5/5/5/5/5/M4/5 0 w", "must be `r`, `b` or `-`"),
        (&opening().state.position().replacen("~e", "e", 1), "every engineer face-down"),
    ] {
        assert_impossible("flip-junqi", position, cause);
    }
}
