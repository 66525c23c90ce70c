//! Jungle's 7-3 and 17-5 rules.

use crate::support::Play;

/// Red's corner, drawn as ranks 5 to 1, below a blue lion and tiger that have room to wait.
fn corner(drawing: &str) -> Play {
    let top = "
        l . . . . . t
        . . . . . . .
        . . . . . . .
        . . . . . . .";
    Play::drawn("jungle", &format!("{top}{drawing}"), "w")
}

/// Plays Red's moves, with a waiting move by Blue after each.
#[track_caller]
fn red_plays(mut play: Play, moves: &str) -> Play {
    for action in moves.split_whitespace() {
        let wait = ["a9a8", "g9g8", "a8a9", "g8g9"][play.state.plies() as usize / 2 % 4];
        play = play.play(action).play(wait);
    }
    play
}

const SHUTTLE: &str = "a1a2 a2a1 a1a2 a2a1 a1a2 a2a1 a1a2";
const DOG_AND_CAT: &str = "
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    D . . . . . C";

/// The first `moves` of going round and round a1, a2, b2 and b1, having left out `skipped`.
fn circling(skipped: usize, moves: usize) -> String {
    ["a1a2 ", "a2b2 ", "b2b1 ", "b1a1 "].into_iter().cycle().skip(skipped).take(moves).collect()
}

#[test]
fn seven_three_bans_the_eighth_move_onto_a_cell_entered_three_times() {
    let play = red_plays(corner(DOG_AND_CAT), SHUTTLE);
    assert!(play.refuses("a2a1").contains("7-3"));
    assert_eq!(play.legal_from("a2"), "a2a3 a2b2");
}

#[test]
fn seven_three_waits_for_seven_moves() {
    let shuttle = "a1a2 a2a1 a1a2 a2a1 a1a2 a2a1";
    assert!(red_plays(corner(DOG_AND_CAT), shuttle).allows("a1a2"));
    assert!(red_plays(corner(DOG_AND_CAT), &format!("g1g2 {shuttle}")).refuses("a1a2").contains("7-3"));
}

#[test]
fn seven_three_looks_back_only_seven_moves() {
    let play = red_plays(red_plays(corner(DOG_AND_CAT), SHUTTLE), "g1g2");
    assert!(!play.allows("a2a1"));
    assert!(red_plays(play, "g2g3").allows("a2a1"));
}

#[test]
fn seven_three_binds_only_the_animal_that_shuttled() {
    let play = corner(
        "
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        D C . . . . .",
    );
    assert!(red_plays(play, SHUTTLE).allows("b1a1"));
}

#[test]
fn seven_three_spares_an_animal_under_attack() {
    let beside_a_wolf = "
        . . . . . . .
        . . . . . . .
        w . . . . . .
        . . . . . . .
        D . . . . . .";
    assert!(red_plays(corner(beside_a_wolf), SHUTTLE).allows("a2a1"));
    assert!(!red_plays(corner(&beside_a_wolf.replace('w', "c")), SHUTTLE).allows("a2a1"));
}

#[test]
fn seven_three_spares_an_animal_that_entered_a_trap_in_those_moves() {
    let play = corner(
        "
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . D . . . . .",
    );
    let play = red_plays(play, "b1c1 c1b1 b1a1 a1b1 b1a1 a1b1 b1a1");
    assert!(play.allows("a1b1"));
    assert!(red_plays(play, "a1b1").refuses("b1a1").contains("7-3"));
}

#[test]
fn seventeen_five_bans_the_cells_that_one_animal_has_circled() {
    let play = red_plays(corner(DOG_AND_CAT), &circling(0, 17));
    assert!(play.refuses("a2b2").contains("17-5") && play.refuses("a2a1").contains("17-5"));
    assert_eq!(play.legal().join(" "), "a2a3 g1f1 g1g2");
}

#[test]
fn seventeen_five_ends_when_another_animal_moves() {
    let play = red_plays(corner(DOG_AND_CAT), &format!("{} g1g2 {}", circling(0, 17), circling(1, 16)));
    assert!(play.allows("a2b2"));
}

#[test]
fn seventeen_five_holds_for_five_cells_but_not_six_and_a_side_with_every_move_banned_loses() {
    let play = corner(
        "
        D . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .",
    );
    let six_cells = red_plays(play, &format!("a5a4 a4a3 a3a2 {}", circling(1, 14)));
    assert!(six_cells.allows("b1a1"));
    assert_eq!(red_plays(six_cells, "b1a1").ending(), Some((vec![1], "no-move")));
}

#[test]
fn seventeen_five_spares_a_round_through_a_trap() {
    let play = corner(
        "
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . D . . . . .",
    );
    assert!(red_plays(play, &"b1c1 c1c2 c2b2 b2b1 ".repeat(5)).allows("b1b2"));
}
