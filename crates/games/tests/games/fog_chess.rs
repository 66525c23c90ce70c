use std::collections::BTreeSet;

use qipan_games::{FastChance, Viewer};
use serde_json::json;

use crate::support::{Play, seat};

fn drawn(drawing: &str, fields: &str) -> Play {
    Play::drawn("fog-chess", drawing, fields)
}

fn at(position: &str) -> Play {
    Play::at("fog-chess", position)
}

/// Compares a seat's view with a drawing in which `#` is fog.
#[track_caller]
fn assert_sees(play: &Play, viewer: usize, drawing: &str) {
    let view = play.seen_by(Some(viewer));
    let shown = |name: String| {
        let is_fog = view["fog"].as_array().unwrap().contains(&json!(name));
        view["cells"][name].as_str().unwrap_or(if is_fog { "#" } else { "." })
    };
    let rank = |rank| ('a'..='h').map(|file| shown(format!("{file}{rank}"))).collect::<Vec<_>>().join(" ");
    let seen: Vec<_> = (1..=8).rev().map(rank).collect();
    assert_eq!(seen, drawing.trim().lines().map(str::trim).collect::<Vec<_>>());
}

#[test]
fn move_counts_match_another_engine() {
    assert_eq!([1, 2, 3, 4].map(|depth| Play::new("fog-chess").perft(depth)), [20, 400, 8902, 197_742]);
}

#[test]
fn a_side_sees_its_pieces_and_where_they_can_move() {
    let play = drawn(
        "
        . . . . k . . .
        . . . . . . . .
        q . . . . . . .
        n . . . . . . .
        . . . . . . . .
        . . . . . . p b
        . . . P . . . P
        R . . . K . . .",
        "w",
    );
    let seen = "
        # # # # # # # #
        # # # # # # # #
        # # # # # # # #
        n # # # # # # #
        . # # . # # # #
        . # # . # # p #
        . # # P . . # P
        R . . . K . # #";
    assert_sees(&play, 0, seen);
    assert_sees(&at(&play.state.position().replace(" w ", " b ")), 0, seen);
}

#[test]
fn a_pawn_that_can_be_taken_en_passant_is_seen_for_that_move() {
    let play = at("4k3/3p4/8/4P3/8/8/8/4K3 b - - 0 1").play("d7d5");
    assert_sees(
        &play,
        0,
        "
        # # # # # # # #
        # # # # # # # #
        # # # . . # # #
        # # # p P # # #
        # # # # # # # #
        # # # # # # # #
        # # # . . . # #
        # # # . K . # #",
    );
    assert_eq!(play.legal_from("e5"), "e5d6 e5e6");
    assert_eq!(play.clone().play("e1e2").seen_by(Some(0))["cells"].get("d5"), None);
    assert_eq!(play.play("e5d6").seen_by(Some(1))["cells"], json!({"e8": "k"}));
}

#[test]
fn there_is_no_check_and_taking_the_king_wins() {
    let play = Play::new("fog-chess").play("f2f3 e7e5 g2g4 d8h4 a2a3");
    assert_eq!(play.ending(), None);
    assert_eq!(play.play("h4e1").ending(), Some((vec![1], "king-captured")));
    assert_eq!(at("8/8/8/8/8/8/8/Kk6 w").play("a1b1").ending(), Some((vec![0], "king-captured")));
}

#[test]
fn castling_ignores_attacks() {
    let play = drawn(
        "
        . . . . r r q k
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        R n . . K . . R",
        "w KQ",
    );
    assert!(play.refuses("e1c1").contains("between king and rook"));
    assert_eq!(play.play("e1g1").state.position(), "4rrqk/8/8/8/8/8/8/Rn3RK1 b - - 1 1");
}

#[test]
fn a_side_with_no_move_loses() {
    let play = drawn(
        "
        K B R B . . . .
        P P P . P k . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .",
        "b",
    );
    assert_eq!(play.play("f7e8").ending(), Some((vec![1], "no-move")));
}

#[test]
fn a_hundred_plies_without_a_capture_draw_whatever_the_pawns_do() {
    let position = "7k/8/8/8/8/8/P7/Kn6 w - - 99 80";
    assert_eq!(at(position).play("a2a3").ending(), Some((vec![], "no-progress")));
    assert_eq!(at(position).play("a1b1").ending(), None);
    assert_eq!(Play::at("fog-chess auto-end=false", position).play("a2a3").ending(), None);
}

#[test]
fn repetition_and_bare_kings_end_nothing() {
    let play = at("7k/8/8/8/8/8/8/K7 w").play(&"a1a2 h8h7 a2a1 h7h8 ".repeat(6));
    assert_eq!(play.ending(), None);
    assert!(!play.allows("claim"));
}

#[test]
fn a_seat_learns_what_it_lost_but_not_the_move() {
    let play = Play::new("fog-chess").play("e2e4 d7d5");
    assert_eq!(play.seen_by(Some(0))["last"], json!({"action": null, "path": [], "facts": {}}));
    let play = play.play("e4d5");
    let facts = json!({"captured": "p", "captured-on": "d5"});
    assert_eq!(play.seen_by(Some(0))["last"], json!({"action": "e4d5", "path": ["e4", "d5"], "facts": facts}));
    assert_eq!(play.seen_by(Some(1))["last"], json!({"action": null, "path": [], "facts": facts}));
    assert_eq!(play.seen_by(Some(1))["trays"][0]["pieces"], json!(["p"]));
}

#[test]
fn a_spectator_learns_only_that_a_move_was_made() {
    let play = Play::new("fog-chess").play("e2e4 g8f6");
    let view = play.seen_by(None);
    assert_eq!((&view["cells"], view["fog"].as_array().unwrap().len()), (&json!({}), 64));
    assert_eq!(play.seen_by(Some(0))["cells"].get("f6"), None);
    assert_eq!(play.play("a2a3 f6e4").seen_by(None), view);
}

#[test]
fn promotions_in_the_fog_look_alike() {
    let known_after = |action| {
        let play = at("7k/P7/8/8/8/8/8/1K6 w - - 0 1").play(action);
        (play.seen_by(Some(1)), play.state.inputs(seat(1)), play.state.inputs(seat(0)), play.seen_by(None))
    };
    assert_eq!(known_after("a7a8n"), known_after("a7a8b"));
    assert_eq!(known_after("a7a8n"), known_after("a7a8q"));
}

#[test]
fn the_truth_marks_the_pieces_that_the_other_seat_did_not_see() {
    assert_eq!(at("7k/8/8/n7/8/8/8/R3K3 w").truth()["was_hidden"], json!(["a1", "e1", "h8"]));
}

#[test]
fn a_redraw_changes_the_places_and_kinds_of_unseen_pieces() {
    let (play, chance) = (at("7k/P7/8/8/8/8/8/1K6 b"), &mut FastChance::new(0));
    let twins = (0..200).map(|_| play.state.redraw_unseen(Viewer::Seat(seat(1)), chance));
    let pieces: Vec<_> = twins.flat_map(|twin| at(&twin.position()).state.true_view().pieces().to_vec()).collect();
    let codes: BTreeSet<_> = pieces.iter().map(|(_, piece)| piece.code).collect();
    let cells: BTreeSet<_> = pieces.iter().map(|(cell, _)| cell).collect();
    assert_eq!(codes, BTreeSet::from(["B", "K", "N", "P", "Q", "R", "k"]));
    assert!(cells.len() > 55);
}

#[test]
fn impossible_positions_are_refused() {
    assert!(Play::refusal("fog-chess", Some("8/8/8/8/8/8/8/K7 w")).contains("exactly one king"));
    assert!(Play::refusal("fog-chess", Some("7k/8/8/8/8/8/8/K6p w")).contains("a pawn cannot stand on h1"));
}
