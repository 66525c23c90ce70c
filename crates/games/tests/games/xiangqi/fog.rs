use qipan_games::{FastChance, Viewer};
use serde_json::json;

use super::{captured, repeated};
use crate::support::{Play, seat};

const FOG: &str = "fog-xiangqi";

/// Compares a seat's view of the left board with the right one, where `#` is fog.
#[track_caller]
fn assert_sight(viewer: usize, boards: &str) {
    let (truth, expected): (Vec<_>, Vec<_>) = boards.trim().lines().map(|l| l.split_once('|').unwrap()).unzip();
    let play = Play::drawn(FOG, &truth.join("\n"), "w");
    let view = play.seen_by(Some(viewer));
    let point = |file: char, rank: usize| {
        let name = format!("{file}{rank}");
        let is_fogged = view["fog"].as_array().unwrap().contains(&json!(name));
        view["cells"][name].as_str().unwrap_or(if is_fogged { "#" } else { "." })
    };
    let seen = (0..10).rev().map(|rank| ('a'..='i').map(|file| point(file, rank)).collect::<Vec<_>>().join(" "));
    assert_eq!(seen.collect::<Vec<_>>(), expected.iter().map(|row| row.trim()).collect::<Vec<_>>());
}

#[test]
fn a_side_sees_its_pieces_and_where_they_can_move_or_capture() {
    assert_sight(
        0,
        "
        . . . . k . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        r . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # . # #
        n . . . . . P c . | n # # # # . P c #
        . . . . . . . . . | . # . # # # # # #
        . . P p . . . . . | . # P # # # # # #
        . . . . . . . . . | . # # # # # # # #
        . . . . . . . . . | . # # . . # # # #
        R . . K . A . . . | R . . K . A # # #",
    );
}

#[test]
fn a_cannon_shows_its_screen_as_a_shape_and_its_target_but_not_the_gap() {
    assert_sight(
        0,
        "
        . r . . k . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . c . . . . . . . | # c # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . n . . . . . . . | # ~ # # # # # # #
        . . . . . . . . . | # . # # # # # # #
        p C . . . . r . . | ~ C . . . . ~ # #
        . . . . . . . . . | # . # . # # # # #
        . . . K . . . . . | # . # K . # # # #",
    );
}

#[test]
fn a_piece_on_a_horses_leg_is_a_shape_where_the_point_beyond_is_on_the_board() {
    assert_sight(
        0,
        "
        . . . . k . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . c . . . . . . . | # ~ # . # # # # #
        r N . . . . . . . | # N # # # # # # #
        . . . . . . . . . | # # # . # # # # #
        . . . . . . . . . | . # . # # # # # #
        . . . . . . . . . | # # # . # # # # #
        . . . K . . . . . | # # # K . # # # #",
    );
}

#[test]
fn a_piece_on_an_elephants_eye_is_a_shape_where_the_point_beyond_is_on_its_half() {
    assert_sight(
        1,
        "
        . . . . k . . . . | # # # . k . # # #
        . . . . . . . . . | # # # # . # # # #
        . . . . . . . . . | . # # # # # # # #
        . . . R . . . . . | # # # ~ # # # # #
        . . b . . . . . . | # # b # # # # # #
        . N . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . K . . . . . | # # # # # # # # #",
    );
}

#[test]
fn a_blocker_that_can_be_captured_is_seen_for_what_it_is() {
    assert_sight(
        0,
        "
        . . . . k . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        r . . . . . . . . | ~ # # # # # # # #
        . . . . . . . . . | . # # # # # # # #
        . . . . . . . . . | . # # # # # # # #
        C . . n . . . . . | C . . n # # # # #
        . . . K . . . . . | . # # K . # # # #",
    );
}

#[test]
fn facing_generals_see_each_other_and_the_file_between() {
    assert_sight(
        1,
        "
        . . . . . . . . . | # # # # . # # # #
        . . . . k . . . . | # # # . k . # # #
        . . . . . . . . . | # # # # . # # # #
        . . . . . . . . . | # # # # . # # # #
        . . . . . . . . . | # # # # . # # # #
        . . . . . . . . . | # # # # . # # # #
        . . . . . . . . . | # # # # . # # # #
        . . . . . . . . . | # # # # . # # # #
        . . . . K . . . . | # # # # K # # # #
        . . . . . . . . . | # # # # # # # # #",
    );
}

#[test]
fn a_general_sees_nothing_along_a_file_that_is_not_open() {
    assert_sight(
        0,
        "
        . . . . k . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . r . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # # # # # #
        . . . . . . . . . | # # # # . # # # #
        . . . . K . . . . | # # # . K . # # #",
    );
}

#[test]
fn the_opponent_learns_of_a_move_and_its_capture_but_not_which_move() {
    let play = Play::new(FOG).play("b2b9");
    let facts = json!({"captured": "n"});
    assert_eq!(play.seen_by(Some(0))["last"], json!({"action": "b2b9", "path": ["b2", "b9"], "facts": facts}));
    assert_eq!(play.seen_by(Some(1))["last"], json!({"action": null, "path": [], "facts": facts}));
    assert_eq!(play.play("h7h6").seen_by(Some(0))["last"], json!({"action": null, "path": [], "facts": {}}));
}

#[test]
fn both_seats_know_both_lists_of_captured_pieces() {
    let play = Play::new(FOG).play("b2b9 a9b9");
    for view in [0, 1].map(|viewer| play.seen_by(Some(viewer))) {
        assert_eq!([captured(&view, 0), captured(&view, 1)], ["n", "C"]);
    }
}

#[test]
fn a_spectator_sees_only_fog() {
    let view = Play::new(FOG).play("b2b9").seen_by(None);
    assert_eq!(view["fog"].as_array().unwrap().len(), 90);
    assert_eq!([&view["cells"], &view["trays"], &view["facts"]], [&json!({}), &json!([]), &json!({})]);
    assert_eq!(view["last"], json!({"action": null, "path": [], "facts": {}}));
}

#[test]
fn no_refusal_depends_on_what_is_fogged() {
    let one = Play::drawn(
        FOG,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . r .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        n . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        C . . K . . . . .",
        "w",
    );
    let other = Play::drawn(
        FOG,
        "
        . . . . . . . . .
        . . . . . k . . .
        . . . . . . . . .
        . . n . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        r . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        C . . K . . . . .",
        "w",
    );
    let names = || one.board.cells.iter().map(|cell| &cell.name);
    let answer = |play: &Play, action: &str| play.state.clone().play(seat(0), action, &mut FastChance::new(0));
    for action in names().flat_map(|from| names().map(move |to| format!("{from}{to}"))) {
        assert_eq!(answer(&one, &action), answer(&other, &action), "{action}");
    }
}

#[test]
fn taking_the_general_wins_and_the_truth_marks_what_was_unknown() {
    let play = Play::drawn(
        FOG,
        "
        r . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . p
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . R . . . .
        . . . K . . . . .",
        "w",
    )
    .play("e1e9");
    assert_eq!(play.ending(), Some((vec![0], "general-captured")));
    assert_eq!(play.truth()["was_hidden"], json!(["d0", "i6"]));
}

#[test]
fn sixty_plies_without_a_capture_draw_and_repetition_does_not() {
    let shuffle = |game| repeated(Play::new(game), "h0g2 h9g7 g2h0 g7h9", 15);
    assert_eq!(shuffle(FOG).ending(), Some((vec![], "no-progress")));
    assert_eq!(shuffle("fog-xiangqi auto-end=false").ending(), None);
    assert_eq!(repeated(Play::new(FOG).play("b2b9 a9b9"), "h0g2 h9g7 g2h0 g7h9", 14).play("h0g2 h9g7").ending(), None);
}

#[test]
fn a_redraw_changes_every_enemy_that_is_not_identified() {
    let play = Play::new(FOG);
    let (truth, chance) = (play.state.true_view(), &mut FastChance::new(0));
    let mut kept = truth.pieces().to_vec();
    for _ in 0..30 {
        let twin = play.state.redraw_unseen(Viewer::Seat(seat(0)), chance).true_view();
        kept.retain(|(cell, piece)| twin.pieces().iter().any(|(at, other)| at == cell && other.code == piece.code));
    }
    let enemies = kept.iter().filter(|(_, piece)| piece.side == Some(seat(1).into()));
    assert_eq!(enemies.map(|(cell, _)| play.board.name(*cell)).collect::<Vec<_>>(), ["b9", "h9"]);
}
