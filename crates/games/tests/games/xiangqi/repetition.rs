use super::{PLATFORM, STANDARD, repeated};
use crate::support::Play;

const DRAW: &str = "[] repetition";
const RED_CHASED: &str = "[1] perpetual-chase";
/// A piece runs between b6 and c6, and Red's chariot follows it.
const PURSUIT: &str = "b6c6 b1c1 c6b6 c1b1";

/// Plays the cycle twice, to the third occurrence of the drawn position, with Black to move.
#[track_caller]
fn ruling(board: &str, cycle: &str) -> String {
    let play = repeated(Play::drawn(STANDARD, board, "b"), cycle, 2);
    let (winners, reason) = play.ending().unwrap();
    format!("{winners:?} {reason}")
}

#[test]
fn the_third_occurrence_draws_and_the_start_is_the_first() {
    let play = Play::new(STANDARD).play("h0g2 h9g7 g2h0 g7h9 b0c2 b9c7 c2b0");
    assert_eq!(play.ending(), None);
    assert_eq!(play.play("c7b9").ending(), Some((vec![], "repetition")));
}

#[test]
fn the_same_board_with_the_other_side_to_move_is_another_position() {
    let play = Play::drawn(
        STANDARD,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        R . . . . . . . .
        . . . K . . . . .",
        "w",
    );
    assert_eq!(play.play("a1a2 e9e8 a2a3 e8e9 a3a1 e9e8 a1a2 e8e9 a2a1").ending(), None);
}

#[test]
fn perpetual_check_loses() {
    let play = Play::drawn(
        STANDARD,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        R . . . . . . . .
        . . . K . . . . .",
        "w",
    );
    assert_eq!(repeated(play.play("a1a9"), "e9e8 a9a8 e8e9 a8a9", 2).ending(), Some((vec![1], "perpetual-check")));
}

#[test]
fn perpetual_check_loses_even_when_the_checked_side_completes_the_repetition() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        r . . . . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, "a1a0 d0d1 a0a1 d1d0"), "[0] perpetual-check");
}

#[test]
fn one_quiet_move_in_the_cycle_excuses_the_checks() {
    let board = "
        R . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, "e9e8 a9a7 e8e9 a7a9"), DRAW);
    let play = Play::drawn(STANDARD, board, "b").play("e9e8 a9a7 e8e9 a7a9 e9e8 a9a8 e8e9 a8a9");
    assert_eq!(play.ending(), Some((vec![], "repetition")));
}

#[test]
fn perpetual_check_by_both_sides_draws() {
    let board = "
        . . . . c . . . .
        . . . . . k . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . r . . .
        . . . . . . . . .
        . . . . . C . . .
        . . . . . . . . .
        . . . . . R . . .
        . . . . K . . . .";
    assert_eq!(ruling(board, "f5e5 f3e3 e5f5 e3f3"), DRAW);
}

#[test]
fn perpetual_chase_of_a_loose_piece_loses() {
    let play = Play::drawn(
        STANDARD,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . c . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        R . . . . . . . .
        . . . K . . . . .",
        "w",
    );
    assert_eq!(repeated(play.play("a1b1"), PURSUIT, 2).ending(), Some((vec![1], "perpetual-chase")));
}

#[test]
fn an_attack_on_a_protected_piece_is_no_chase() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . c . . . . . . r
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . R . . . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, PURSUIT), DRAW);
}

#[test]
fn a_pinned_defender_does_not_protect() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . c . . r . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . R . . . . . . .
        . . . K R . . . .";
    assert_eq!(ruling(board, PURSUIT), RED_CHASED);
}

#[test]
fn a_pinned_attacker_does_not_chase() {
    let board = "
        . . . r . . . . .
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        c . . R . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, "a3a4 d3d4 a4a3 d4d3"), DRAW);
}

#[test]
fn a_cannon_chases_even_a_protected_chariot() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . r . . . . . . r
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . N N . . . . . .
        . . . . . . . . .
        . C . K . . . . .";
    assert_eq!(ruling(board, "b6c6 b0c0 c6b6 c0b0"), RED_CHASED);
}

#[test]
fn a_horse_chases_even_a_protected_chariot() {
    let board = "
        . r . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . r . . . . . . .
        . . . . . . . . .
        . . N . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, "b6b3 c4d2 b3b6 d2c4"), RED_CHASED);
}

#[test]
fn a_soldier_chases_freely() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . c . . . . . . .
        . P . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, "b6c6 b5c5 c6b6 c5b5"), DRAW);
}

#[test]
fn a_general_chases_freely() {
    let board = "
        . . . . . k . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . c . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, "d1e1 d0e0 e1d1 e0d0"), DRAW);
}

#[test]
fn a_soldier_that_has_not_crossed_may_be_chased() {
    // The horse is a screen for each cannon in turn.
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        p . . . . . . . C
        . . . . . . . . .
        N . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        C . . K . . . . .";
    let cycle = "e9e8 a4b6 e8e9 b6a4";
    assert_eq!(ruling(board, cycle), DRAW);
    assert_eq!(ruling(&board.replace('p', "n"), cycle), RED_CHASED);
}

#[test]
fn a_soldier_that_has_crossed_may_not_be_chased() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . p . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . R . . . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, "b4c4 b1c1 c4b4 c1b1"), RED_CHASED);
}

#[test]
fn an_attack_on_a_like_piece_that_can_capture_first_is_an_offer() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . r . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . R . . . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, PURSUIT), DRAW);
}

#[test]
fn a_like_piece_that_is_pinned_is_chased() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        R . . . r . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . N . . . .
        . . . K C . . . .";
    assert_eq!(ruling(board, "e6e5 a6a5 e5e6 a5a6"), RED_CHASED);
}

#[test]
fn a_threat_that_already_stood_is_no_chase() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . c . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . R . . . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, "e9e8 b1b2 e8e9 b2b1"), DRAW);
}

#[test]
fn chasing_two_pieces_in_turn_draws() {
    let board = "
        . . . . k . . . .
        . . . . . . . . .
        . . c . . . . . .
        . c . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . R . . . . . . .
        . . . K . . . . .";
    assert_eq!(ruling(board, "e9e8 b1c1 e8e9 c1b1"), DRAW);
}

/// The rulings of today's rules and of revision 1.
#[track_caller]
fn rulings(position: &str, actions: &str) -> [String; 2] {
    [STANDARD, "xiangqi rules=standard revision=1"].map(|spec| {
        let play = Play::at(spec, position).play(actions);
        play.ending().map_or_else(|| "none".to_owned(), |(winners, reason)| format!("{winners:?} {reason}"))
    })
}

#[test]
fn two_chariots_and_two_cannons_that_chase_each_other_draw() {
    let cycle = "d8d6 d9e8 d6d8 e8d9 f8f6 f9e8 f6f8 e8f9";
    assert_eq!(rulings("3akab2/c2R1R2c/4b4/9/9/9/9/4B4/4K4/2B6 w", cycle), [DRAW, RED_CHASED]);
}

#[test]
fn cutting_off_a_defender_while_parrying_a_chase_is_no_chase() {
    // Each move of Black's horse leaves the cannon on b2 loose, but the chariot has attacked that all along.
    let position = "3akabC1/9/4b4/r3p4/p1p6/4P4/P1P5n/NCr1B4/4A4/R2AK1B2 w";
    assert_eq!(rulings(position, "h9h2 i3g2 e2g4 g2h4 g4e2 h4g2 e2g4 g2h4 g4e2 h4g2"), [RED_CHASED, DRAW]);
}

#[test]
fn pinning_a_defender_again_and_again_is_a_chase() {
    // Black's chariot attacks the horse throughout, and its cannon and horse take turns to pin the defender.
    let cycles = "e3g4 e1f1 g4e3 f1e1 ".repeat(2);
    assert_eq!(rulings("4k4/4c4/9/4p4/9/9/3rn4/3NR4/4K4/9 b", &cycles), ["[0] perpetual-chase"; 2]);
}

#[test]
fn a_position_with_no_attacking_piece_is_drawn() {
    let last_soldier = "3ak4/9/4b4/9/9/9/9/4B4/4p4/3AK4 w";
    assert_eq!(rulings(last_soldier, "d0e1"), ["[] insufficient-material", "none"]);
    for game in [PLATFORM, "xiangqi rules=standard auto-end=false"] {
        assert_eq!(Play::at(game, last_soldier).play("d0e1").ending(), None);
    }
    for attacker in ["R", "N", "C", "P", "r", "n", "c", "p"] {
        assert_eq!(Play::at(STANDARD, &format!("3k5/9/9/9/{attacker}8/9/9/9/9/4K4 w")).ending(), None, "{attacker}");
    }
}

#[test]
fn a_hundred_and_twenty_plies_without_a_capture_draw() {
    let play = Play::drawn(
        STANDARD,
        "
        . . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        p . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . P
        . . . . . . . . .
        R . . . . . . . .
        . . . K . . . . .",
        "b - - 118 90",
    )
    .play("e9e8");
    assert_eq!(play.clone().play("i3i4").ending(), Some((vec![], "no-progress")));
    assert_eq!(play.play("a1a6").ending(), None);
}

#[test]
fn mate_on_the_last_quiet_ply_still_wins() {
    let play = Play::drawn(
        STANDARD,
        "
        . . . k . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        R . . . . . . . .
        . . . . K . . . .",
        "w - - 119 90",
    );
    assert_eq!(play.play("a1d1").ending(), Some((vec![0], "checkmate")));
}

#[test]
fn nothing_is_ruled_under_platform_rules_or_without_auto_end() {
    for game in [PLATFORM, "xiangqi rules=standard auto-end=false"] {
        let play = Play::drawn(
            game,
            "
        R . . . k . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . K . . . . .",
            "b",
        );
        assert_eq!(repeated(play, "e9e8 a9a8 e8e9 a8a9", 40).ending(), None);
    }
}
