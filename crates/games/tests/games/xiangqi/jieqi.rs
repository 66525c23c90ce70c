use std::collections::BTreeSet;

use qipan_games::{FastChance, Viewer};
use serde_json::json;

use super::{captured, repeated, targets};
use crate::support::{Play, seat};

const JIEQI: &str = "jieqi";
const STRICT: &str = "jieqi rules=strict";
const CHECKS: &str = "a8a9 e9e8 a9a8 e8e9";
const CHASES: &str = "c1b1 b6c6 b1c1 c6b6";

#[test]
fn each_side_shuffles_fifteen_pieces_face_down_that_nobody_knows() {
    let mut in_the_corner = BTreeSet::new();
    for seed in 0..60 {
        let play = Play::try_new(JIEQI, None, seed).unwrap();
        let truth = play.state.true_view();
        for (half, set) in truth.pieces().chunks(16).zip(["AABBCCKNNPPPPPRR", "aabbccknnppppprr"]) {
            let mut codes: Vec<_> = half.iter().map(|(_, piece)| piece.code).collect();
            codes.sort_unstable();
            assert_eq!(codes.concat(), set);
        }
        in_the_corner.insert(truth.pieces()[0].1.code);
        for view in [Some(0), Some(1), None].map(|viewer| play.seen_by(viewer)) {
            let known = view["cells"].as_object().unwrap().iter().filter(|(_, code)| *code != "~");
            assert_eq!(known.map(|(name, _)| name).collect::<Vec<_>>(), ["e0", "e9"]);
        }
    }
    assert_eq!(in_the_corner.len(), 6);
}

#[test]
fn a_face_down_piece_moves_as_its_starting_points_piece_and_then_turns_up() {
    assert_eq!(Play::new(JIEQI).legal(), Play::new("xiangqi rules=standard").legal());
    let play = Play::drawn(
        JIEQI,
        "
         .  .  .  .  .  k  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
        ~C  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  . ~R ~N  K  .  .  .  .",
        "w",
    );
    assert_eq!(["d0", "c0", "a3"].map(|from| targets(&play, from)), ["e1", "a2 e2", "a4"]);
    let play = play.play("d0e1");
    assert_eq!(play.seen_by(None)["last"]["facts"], json!({"revealed": "N"}));
    assert_eq!(targets(&play.play("f9f8"), "e1"), "c2 d3 f3 g0 g2");
}

#[test]
fn face_up_advisors_and_elephants_go_anywhere() {
    let play = Play::drawn(
        JIEQI,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . p . . A . .
        . . B . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . .",
        "w",
    );
    assert_eq!([targets(&play, "g5"), targets(&play, "c4")], ["f4 f6 h4 h6", "a2 a6 e2"]);
}

#[test]
fn advisors_and_elephants_give_check_and_pin() {
    let play = Play::drawn(
        JIEQI,
        "
        . . . . . k . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . b . . . a . .
        . . . R . . . . .
        . . . . K . . . .",
        "w",
    );
    assert_eq!(targets(&play, "d1"), "");
    assert!(play.refuses("e0f0").contains("may not face"));
    assert_eq!(play.play("e0d0 f9f8 d0e0 g2f1").truth()["check"], json!(["e0"]));
}

#[test]
fn a_soldier_goes_sideways_only_across_the_river() {
    let play = Play::drawn(
        JIEQI,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . P .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . P . . . . . . .
        . . . K . . . . .",
        "w",
    );
    assert_eq!([targets(&play, "b1"), targets(&play, "h5")], ["b2", "g5 h6 i5"]);
}

#[test]
fn check_mate_and_stalemate_are_judged_after_the_piece_has_turned() {
    let board = "
         .  .  .  k  .  .  .  .  .
         .  .  .  .  .  .  .  .  R
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  p  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
        ~R  .  .  .  K  .  .  .  .";
    let after = |face| Play::drawn(JIEQI, &board.replace("~R", face), "w").play("a0a9");
    assert_eq!(after("~R").ending(), Some((vec![0], "checkmate")));
    assert_eq!(after("~N").ending(), None);
    assert_eq!(after("~N").truth().get("check"), None);
    let stuck = Play::drawn(JIEQI, &board.replace("~R", "~N").replace('p', "."), "w").play("a0a9");
    assert_eq!(stuck.ending(), Some((vec![0], "stalemate")));
}

#[test]
fn only_the_capturer_learns_a_captured_face_down_piece() {
    let board = "
         . ~r  .  .  k  .  .  .  .
         .  .  .  .  .  .  .  .  .
         . ~n  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         . ~P  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  K  .  .  .  .  .";
    let play = Play::drawn(JIEQI, board, "w").play("b2b9");
    let other = Play::drawn(JIEQI, &board.replace("~r", "~c"), "w").play("b2b9");
    for (viewer, code) in [(Some(0), "r"), (Some(1), "~"), (None, "~")] {
        let view = play.seen_by(viewer);
        assert_eq!(view["last"]["facts"], json!({"captured": code, "revealed": "P"}));
        assert_eq!(view == other.seen_by(viewer), code == "~");
        assert_eq!(captured(&play.clone().play("e9e8").seen_by(viewer), 0), code);
    }
}

#[test]
fn everyone_knows_a_captured_face_up_piece_and_the_truth_marks_the_others() {
    let play = Play::drawn(
        JIEQI,
        "
         .  .  .  .  k  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
        ~n  .  .  .  .  .  .  . ~p
         .  .  .  .  .  .  .  .  .
         c  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         R  .  .  .  .  .  .  .  .
         .  .  .  K  .  .  .  .  .",
        "w",
    )
    .play("a1a4 e9e8 a4a6");
    assert_eq!(captured(&play.seen_by(Some(1)), 0), "c~");
    let truth = play.truth();
    assert_eq!(truth["trays"], json!([{"kind": "captured", "seat": 0, "pieces": ["c", "n"], "was_hidden": [1]}]));
    assert_eq!((&truth["cells"]["i6"], &truth["was_hidden"]), (&json!("p"), &json!(["i6"])));
}

#[test]
fn a_redraw_deals_a_captured_piece_again_unless_the_viewer_took_it() {
    let (play, chance) = (Play::new(JIEQI).play("b2b9"), &mut FastChance::new(0));
    let kinds = [0, 1].map(|viewer| {
        let twins = (0..60).map(|_| play.state.redraw_unseen(Viewer::Seat(seat(viewer)), chance));
        twins.map(|twin| twin.true_view().trays[0].pieces[0].code).collect::<BTreeSet<_>>().len()
    });
    assert_eq!(kinds, [1, 6]);
}

#[test]
fn platform_rules_have_no_bans_draws_or_limits_on_conceding() {
    let play = Play::drawn(
        JIEQI,
        "
        . . . . k . . . .
        R . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . .",
        "w",
    );
    assert_eq!(play.state.may_concede(seat(1)), Ok(()));
    assert_eq!(repeated(play, CHECKS, 40).ending(), None);
}

#[test]
fn a_seventh_check_in_a_row_by_one_piece_is_banned() {
    let play = repeated(
        Play::drawn(
            STRICT,
            "
        . . . . k . . . .
        R . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . R
        . . . K . . . . .",
            "w",
        ),
        CHECKS,
        3,
    );
    assert!(play.refuses("a8a9").contains("check seven times"));
    assert!(!play.legal().contains(&"a8a9".to_owned()));
    assert!(play.allows("i1i9"), "another piece may check");
    assert!(play.play("i1i2 e9f9").allows("a8a9"), "a quiet move ends the run");
}

#[test]
fn a_seventh_chase_in_a_row_of_one_piece_is_banned() {
    let play = repeated(
        Play::drawn(
            STRICT,
            "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . c . . . . . . .
        . . . . . . . . n
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . R . . . . . .
        R . . K . . . . .",
            "w",
        ),
        CHASES,
        3,
    );
    assert!(play.refuses("c1b1").contains("chased seven times"));
    assert!(play.refuses("a0b0").contains("chased seven times"), "whichever piece chases");
    assert!(play.allows("c1i1"), "another piece may be chased");
}

#[test]
fn a_move_that_turns_a_piece_up_is_never_banned() {
    let play = repeated(
        Play::drawn(
            STRICT,
            "
         .  .  .  .  k  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  c  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  R  .  .  .  .  .  .
        ~R  .  .  K  .  .  .  .  .",
            "w",
        ),
        CHASES,
        3,
    );
    assert!(!play.allows("c1b1") && play.allows("a0b0"));
}

#[test]
fn a_face_down_defender_is_judged_as_its_starting_points_piece() {
    let board = "
        ~p  c  .  .  .  .  .  .  .
         .  .  .  .  k  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  R  .  .  .  .  .  .
         .  .  .  K  .  .  .  .  .";
    let may_go_on = |board| repeated(Play::drawn(STRICT, board, "w"), "c1b1 b9c9 b1c1 c9b9", 3).allows("c1b1");
    assert!(may_go_on(board));
    assert!(!may_go_on(&board.replace("~p", "p")));
}

#[test]
fn a_side_whose_every_move_is_banned_loses() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . p . . . n .
        . . . a . . . . .
        . . . K . . R . .";
    let cornered = |game| {
        let play = Play::drawn(game, board, "w").play("g0e0 e9f9 e0f0");
        repeated(play, "f9e9 f0e0 e9f9 e0f0", 2).play("h2f1")
    };
    assert_eq!(cornered(JIEQI).legal(), ["f0f1"]);
    assert_eq!(cornered(STRICT).ending(), Some((vec![1], "no-move")));
}

#[test]
fn eighty_plies_without_a_capture_draw_even_if_one_turns_a_piece_up() {
    let board = "
         .  .  .  .  k  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         p  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
        ~N  .  .  K  .  .  .  .  .";
    let play = |game| Play::drawn(game, board, "b - - 78 50").play("e9e8");
    assert_eq!(play(STRICT).play("a0a1").ending(), Some((vec![], "no-progress")));
    assert_eq!(play(STRICT).play("a0a6").ending(), None);
    assert_eq!(play("jieqi rules=strict auto-end=false").play("a0a1").ending(), None);
}

#[test]
fn the_fifth_occurrence_draws() {
    let play = repeated(
        Play::drawn(
            STRICT,
            "
         .  .  .  .  k  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
         .  .  .  .  .  .  .  .  .
        ~N  .  .  K  .  .  .  .  .",
            "w",
        ),
        "d0d1 e9e8 d1d0 e8e9",
        3,
    )
    .play("d0d1 e9e8 d1d0");
    assert_eq!(play.ending(), None);
    assert_eq!(play.play("e8e9").ending(), Some((vec![], "repetition")));
}

#[test]
fn a_seat_concedes_only_on_its_own_turn_after_seven_rounds() {
    let may_concede = |play: &Play| [0, 1].map(|index| play.state.may_concede(seat(index)).is_ok());
    let play = repeated(Play::new(STRICT), "e0e1 e9e8 e1e0 e8e9", 3).play("e0e1");
    assert_eq!(may_concede(&play), [false, false]);
    let play = play.play("e9e8");
    assert_eq!(may_concede(&play), [true, false]);
    assert_eq!(may_concede(&play.play("e1e0")), [false, true]);
}
