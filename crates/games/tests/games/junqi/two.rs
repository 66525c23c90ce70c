use qipan_games::Forfeit;
use serde_json::json;

use super::{assert_impossible, assert_refused, clash, forfeited};
use crate::support::Play;

fn open_board() -> Play {
    Play::drawn(
        "junqi",
        "
        . f . . .
        . . . . .
        m . . . .
        . . . . .
        . . . g .
        . . . . c
        . . P . .
        . . . . .
        M . . . E
        . . . . .
        . . L C .
        . F . T .",
        "0",
    )
}

/// What is left on a7 after the attack.
fn left_after(attacker: &str, defender: &str) -> (Option<u64>, String) {
    let truth = clash("junqi", attacker, defender, "0").play("a6a7").truth();
    assert!(truth["cells"]["a6"].is_null());
    (truth["owners"]["a7"].as_u64(), truth["last"]["facts"]["survivor"].as_str().unwrap().to_owned())
}

const RANKS: [&str; 9] = ["M", "G", "D", "B", "R", "T", "C", "P", "E"];

#[test]
fn a_move_is_one_edge_or_a_straight_unobstructed_rail_run() {
    let play = open_board();
    assert_eq!(play.legal_from("a4"), "a4a10 a4a2 a4a3 a4a5 a4a6 a4a7 a4a8 a4a9 a4b3 a4b4 a4b5");
    assert_eq!(play.legal_from("c6"), "c6a6 c6b5 c6b6 c6c5 c6c7 c6d5 c6d6 c6e6");
    assert_refused(&play, "a4a11", "a piece is in the way");
    assert_refused(&play, "a4c4", "one edge, or a straight");
    assert_eq!(play.play("a4a7").seen_by(None)["last"]["path"], json!(["a4", "a5", "a6", "a7"]));
}

#[test]
fn only_engineers_turn_corners() {
    let play = open_board();
    assert_refused(&play, "a4b6", "only engineers turn corners");
    assert_eq!(play.legal_from("e4"), "e4d3 e4d4 e4d5 e4d6 e4e2 e4e3 e4e5 e4e6 e4e7");
    assert_refused(&play, "e4b6", "unobstructed rails");
    let round_three_corners = play.play("c6c5 d8d9 e4d7");
    assert_eq!(round_three_corners.seen_by(None)["last"]["path"], json!(["e4", "e5", "e6", "d6", "c6", "c7", "d7"]));
}

#[test]
fn only_own_pieces_move_and_never_onto_each_other() {
    assert_refused(&open_board(), "a10a9", "no piece of yours");
    assert_refused(&open_board(), "d2c2", "a piece of yours is on that post");
}

#[test]
fn a_piece_in_a_camp_cannot_be_attacked() {
    let play = open_board().play("c6c7 a10a11");
    assert_refused(&play, "c7d8", "in a camp cannot be attacked");
    assert!(play.allows("c7b8") && play.play("a4a3").allows("d8c7"));
}

#[test]
fn mines_and_flags_never_move() {
    assert_refused(&open_board(), "c2c3", "never move");
    assert_refused(&open_board(), "b1a1", "never move");
}

#[test]
fn a_piece_in_a_headquarters_stays_there() {
    assert_refused(&open_board(), "d1e1", "in a headquarters stays there");
    let entered = Play::at("junqi", "1f3/m2M1/5/5/5/5/5/5/5/5/P4/1F3 0").play("d11d12 a11a10");
    assert_refused(&entered, "d12d11", "in a headquarters stays there");
}

#[test]
fn the_higher_rank_wins_and_equals_both_die() {
    for (at, high) in RANKS.iter().enumerate() {
        assert_eq!(left_after(high, high), (None, "neither".to_owned()));
        for low in &RANKS[at + 1..] {
            assert_eq!(left_after(high, low), (Some(0), "attacker".to_owned()));
            assert_eq!(left_after(low, high), (Some(1), "defender".to_owned()));
        }
    }
}

#[test]
fn a_bomb_dies_with_whatever_it_meets() {
    for other in RANKS.into_iter().chain(["X"]) {
        assert_eq!([left_after("X", other).0, left_after(other, "X").0], [None, None]);
    }
}

#[test]
fn an_engineer_clears_a_mine_which_kills_any_other_attacker_and_stays() {
    let left = |attacker| {
        let play = Play::at("junqi", &format!("1f3/l3m/{attacker}4/5/5/5/5/5/5/5/4P/1F3 0")).play("a10a11");
        play.truth()["cells"]["a11"].clone()
    };
    assert_eq!(["E", "M", "P", "X"].map(left), [json!("E"), json!("L"), json!("L"), json!(null)]);
}

#[test]
fn losing_the_flag_loses() {
    for attacker in ["E", "M", "X"] {
        let play = Play::at("junqi", &format!("1f3/1{attacker}2m/5/5/5/5/5/5/5/5/5/1F3 0")).play("b11b12");
        assert_eq!(play.ending(), Some((vec![0], "flag-captured")));
        assert_eq!(play.truth()["cells"]["e11"], "M", "the loser's pieces stay for the final board");
    }
}

#[test]
fn having_no_move_loses() {
    let play = Play::drawn(
        "junqi",
        "
        m l . f .
        l . . . .
        . . . . .
        . . . . .
        . . . . .
        p . . . .
        M . . . .
        . . . . .
        . . . . .
        . . . . .
        . . . . .
        . F . . .",
        "0",
    );
    assert_eq!(play.clone().play("a6a5").ending(), None);
    assert_eq!(play.play("a6a7").ending(), Some((vec![0], "no-move")));
}

#[test]
fn when_neither_can_move_the_seat_to_act_loses() {
    let play = Play::at("junqi", "1f3/5/5/5/5/m4/M4/5/5/5/5/1F3 0").play("a6a7");
    assert_eq!(play.ending(), Some((vec![0], "no-move")));
}

#[test]
fn the_first_timeout_loses() {
    assert_eq!(forfeited(open_board(), 0, Forfeit::TimedOut).ending(), Some((vec![1], "timeout")));
}

#[test]
fn seventy_plies_without_a_loss_draw() {
    let play = clash("junqi", "D", "P", "0 68").play("a6a5");
    assert_eq!(play.ending(), None);
    assert_eq!(play.play("a7a6").ending(), Some((vec![], "no-progress")));
    assert!(clash("junqi", "D", "P", "0 69").play("a6a7").state.position().ends_with(" 1 0 -"));
    assert_eq!(clash("junqi auto-end=false", "D", "P", "0 65535").play("a6a5").ending(), None);
}

#[test]
fn impossible_positions_are_refused() {
    for (position, cause) in [
        ("5/m4/5/5/5/5/5/5/5/5/M4/1F3 0", "seat 1: it has no flag"),
        ("5/5/5/5/5/5/5/5/5/5/M4/1F3 0", "each team needs a flag"),
        ("1f3/m4/5/5/5/5/5/5/5/5/MM3/1F3 0", "too many marshals"),
        ("1f3/m4/5/5/5/5/5/5/5/5/M4/F4 0", "flag must be in a headquarters"),
        ("1f1F1/m4/5/5/5/5/5/5/5/5/M4/5 0", "never leave their territory"),
        ("1f3/m4/5/5/5/5/L4/5/5/5/M4/1F3 0", "last two rows"),
        ("1f3/m4/5/5/5/5/5/5/5/5/+M4/1F3 0", "`+M` is not a piece"),
        ("1f3/m4/5/5/5/5/5/5/5/5/M4/1F3 2", "the seat to act"),
        ("1f3/m4/5/5/5/5/5/5/5/5/M4/1F3 0 70000", "not a possible count"),
        ("1f3/m4/5/5/5/5/5/5/5/5/M4/1F3 0 0 a11", "needs `scouting=true`"),
    ] {
        assert_impossible("junqi", position, cause);
    }
    assert_impossible("junqi scouting=true", "1f3/m4/5/5/5/5/5/5/5/5/M4/1F3 0 0 b12", "outlives a scout");
}
