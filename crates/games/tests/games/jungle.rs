use qipan_games::Forfeit;
use serde_json::json;

use crate::support::{Play, seat};

fn jungle(drawing: &str, fields: &str) -> Play {
    Play::drawn("jungle", drawing, fields)
}

#[test]
fn the_board_has_dens_traps_and_water() {
    let board = Play::new("jungle").board;
    let regions = board.regions.iter().map(|region| {
        let names: Vec<_> = region.cells.iter().map(|cell| board.name(*cell)).collect();
        (region.kind, region.side.map(|side| side.0), names.join(" "))
    });
    let expected = [
        ("water", None, "b4 c4 e4 f4 b5 c5 e5 f5 b6 c6 e6 f6"),
        ("den", Some(0), "d1"),
        ("trap", Some(0), "c1 e1 d2"),
        ("den", Some(1), "d9"),
        ("trap", Some(1), "d8 c9 e9"),
    ];
    assert_eq!(regions.collect::<Vec<_>>(), expected.map(|(kind, side, names)| (kind, side, names.to_owned())));
}

#[test]
fn the_sides_start_a_half_turn_apart_and_step_one_cell() {
    let drawn = jungle(
        "
        l . . . . . t
        . d . . . c .
        r . p . w . e
        . . . . . . .
        . . . . . . .
        . . . . . . .
        E . W . P . R
        . C . . . D .
        T . . . . . L",
        "w",
    );
    let play = Play::new("jungle");
    assert_eq!(play.state.position(), drawn.state.position());
    assert_eq!((play.legal().len(), play.legal_from("b2")), (24, "b2a2 b2b1 b2b3 b2c2".to_owned()));
    assert!(play.refuses("a3a5").contains("one cell") && play.refuses("b2c1").contains("one cell"));
    assert!(play.refuses("a7a6").contains("no animal"));
    assert!(play.play("a1a2 a9a8").refuses("a2a3").contains("your own"));
}

fn prey_of(taker: char, position: impl Fn(char, char) -> String, action: &str) -> String {
    "eltpwdcr".chars().filter(|prey| Play::at("jungle", &position(taker, *prey)).allows(action)).collect()
}

#[test]
fn an_animal_takes_an_equal_or_lower_rank_but_the_rat_takes_the_elephant_and_never_the_reverse() {
    let expected = ["eltpwdc", "ltpwdcr", "tpwdcr", "pwdcr", "wdcr", "dcr", "cr", "er"];
    for (taker, prey) in "ELTPWDCR".chars().zip(expected) {
        assert_eq!(prey_of(taker, |taker, prey| format!("7/7/7/7/7/7/7/7/{taker}{prey}5 w"), "a1b1"), prey);
    }
}

#[test]
fn an_animal_in_an_enemy_trap_falls_to_any() {
    for taker in "ELTPWDCR".chars() {
        let position = |taker, prey| {
            let free = if prey == 'l' { 't' } else { 'l' };
            format!("{free}6/7/7/7/7/7/7/7/1{taker}{prey}4 w")
        };
        assert_eq!(prey_of(taker, position, "b1c1"), "eltpwdcr");
    }
}

#[test]
fn an_animal_keeps_its_rank_in_its_own_trap_and_when_it_leaves_an_enemy_one() {
    let play = jungle(
        "
        . C l . . . .
        . . . W d . .
        . . . t . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .",
        "w",
    );
    assert!(play.refuses("b9c9").contains("equal or lower") && play.refuses("d8d7").contains("equal or lower"));
    let seen = play.play("d8e8").seen_by(None);
    assert_eq!(seen["last"]["facts"], json!({"captured": "d"}));
    assert_eq!(seen["trays"][0]["pieces"], json!(["r", "c", "d", "w", "p", "e"]));
}

const BANK: &str = "
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    r R . . . . .
    . e D . . . .
    . . . . . . .
    . . . . . . .";

#[test]
fn only_rats_swim() {
    assert!(jungle(BANK, "w").refuses("c3c4").contains("only a rat swims"));
    assert!(jungle(BANK, "w").allows("b4b5"));
}

#[test]
fn a_swimming_rat_takes_and_is_taken_by_rats_alone_across_the_bank_too() {
    assert!(jungle(BANK, "w").refuses("b4b3").contains("a swimming rat takes only a rat"));
    assert!(jungle(BANK, "b").refuses("b3b4").contains("only a rat swims"));
    assert!(jungle(BANK, "w").allows("b4a4") && jungle(BANK, "b").allows("a4b4"));
    assert!(Play::at("jungle", "7/7/7/7/7/1Rr4/7/7/7 w").allows("b4c4"));
}

#[test]
fn lions_and_tigers_leap_the_water_both_ways_and_take_by_rank() {
    let play = jungle(
        "
        . . . . . . .
        . . . . . . .
        . w . . . . .
        . . . . . . .
        e . . L . . .
        . . . . . . .
        . T . . P . .
        . . . . . . .
        . . . . . . .",
        "w",
    );
    assert_eq!(play.legal_from("b3"), "b3a3 b3b2 b3b7 b3c3");
    assert_eq!(play.legal_from("d5"), "d5d4 d5d6 d5g5");
    assert!(play.refuses("e3e7").contains("only lions and tigers leap"));
}

#[test]
fn only_an_enemy_rat_blocks_a_leap() {
    let play = jungle(
        "
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . R . L . r .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .",
        "w",
    );
    assert!(play.refuses("d5g5").contains("enemy rat") && play.allows("d5a5"));
}

#[test]
fn an_enemy_rat_blocks_a_leap_from_every_bank() {
    let drawing = "
        . . . . . . .
        . . . . . . .
        . L . . . . .
        . . . . . . .
        . r . . . . .
        . . . . . . .
        . T . . . . .
        . . . . . . .
        . . . . . . .";
    let (along, across) = (jungle(drawing, "w"), Play::at("jungle", "7/7/7/7/Tr1L3/7/7/7/7 w"));
    for (play, leap) in [(&along, "b3b7"), (&along, "b7b3"), (&across, "a5d5"), (&across, "d5a5")] {
        assert!(play.refuses(leap).contains("enemy rat"), "{leap}");
    }
}

const RACE: &str = "
    l . . . . . t
    . . . D . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . C . . .
    . . . . . . .";

#[test]
fn no_animal_enters_its_own_den_and_entering_the_enemy_den_wins() {
    assert!(jungle(RACE, "w").refuses("d2d1").contains("own den"));
    assert_eq!(jungle(RACE, "w").play("d8d9").ending(), Some((vec![0], "den")));
}

#[test]
fn a_side_with_no_animal_loses() {
    assert_eq!(Play::at("jungle", "7/7/7/7/7/7/7/7/Dc5 w").play("a1b1").ending(), Some((vec![0], "no-pieces")));
}

#[test]
fn a_side_with_no_move_loses() {
    assert_eq!(Play::at("jungle", "7/7/7/7/7/7/l6/7/Ct5 b").play("a3a2").ending(), Some((vec![1], "no-move")));
}

#[test]
fn a_side_with_all_its_animals_in_enemy_traps_has_a_move_to_get_out() {
    let drawing = "
        . . D . . . .
        . . . . . . .
        . . . C l . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .";
    for (turn, action) in [("w", "d7d8"), ("b", "e7d7")] {
        assert_eq!(jungle(drawing, turn).play(action).ending(), None);
        assert_eq!(Play::drawn("jungle revision=1", drawing, turn).play(action).ending(), Some((vec![1], "trapped")));
    }
    assert_eq!(jungle(drawing, "b").play("e7d7 c9b9").ending(), None);
}

#[test]
fn a_last_animal_reaches_the_den_through_a_trap_unless_it_is_taken_there() {
    let in_trap = Play::at("jungle", "7/2r4/3E3/7/7/7/7/7/7 w").play("d7d8");
    assert_eq!(in_trap.clone().play("c8b8 d8d9").ending(), Some((vec![0], "den")));
    assert_eq!(in_trap.play("c8d8").ending(), Some((vec![1], "no-pieces")));
}

#[test]
fn no_move_leads_from_one_trap_to_another() {
    let play = Play::at("jungle", "2L1T2/3R3/7/7/7/7/7/7/c6 w");
    assert_eq!(play.legal_from(""), "c9b9 c9c8 c9d9 d8c8 d8d7 d8d9 d8e8 e9d9 e9e8 e9f9");
}

#[test]
fn a_capture_that_routs_the_enemy_wins_though_it_ends_in_a_trap() {
    assert_eq!(Play::at("jungle", "1Dc4/7/7/7/7/7/7/7/7 w").play("b9c9").ending(), Some((vec![0], "no-pieces")));
    let both_trapped = |spec| Play::at(spec, "1Dc4/7/7/7/7/7/7/7/2l4 w").play("b9c9");
    assert_eq!(both_trapped("jungle").play("c1d1").ending(), Some((vec![1], "den")));
    assert_eq!(both_trapped("jungle revision=1").ending(), Some((vec![0], "trapped")));
}

#[test]
fn two_hundred_plies_without_a_capture_draw() {
    assert_eq!(jungle(BANK, "w 198").play("c3c2 b3b2").ending(), Some((vec![], "no-progress")));
    assert!(jungle(BANK, "w 199 300").play("b4a4").state.position().ends_with(" b 0 301"));
    let endless = Play::drawn("jungle auto-end=false", BANK, "w 4294967295 4294967295");
    assert_eq!(endless.play("c3c2").ending(), None);
}

#[test]
fn a_game_over_within_ten_rounds_is_unrated_however_it_ends() {
    let endings: [fn(&mut Play); 3] = [
        |play| assert!(play.try_play("d8d9").is_ok()),
        |play| {
            play.try_play("d2d3").unwrap();
            play.state.forfeit(seat(1), Forfeit::Resigned);
        },
        |play| {
            play.try_play("d2d3").unwrap();
            play.state.draw("agreement");
        },
    ];
    for end in endings {
        for (fields, unrated) in [("w", true), ("w 0 19", true), ("w 0 20", false)] {
            let mut play = jungle(RACE, fields);
            end(&mut play);
            assert_eq!(play.state.outcome().unwrap().unrated, unrated, "{fields}");
        }
    }
}

#[test]
fn impossible_positions_are_refused() {
    for (position, cause) in [
        ("l6/7/7/7/7/7/7/7/LL5 w", "more than one red lion"),
        ("l6/7/7/7/1D5/7/7/7/7 w", "only a rat swims"),
        ("l6/7/7/7/7/7/7/7/3L3 w", "own den"),
        ("l2L3/7/7/7/7/7/7/7/7 w", "already in the enemy den"),
        ("7/7/7/7/7/7/7/7/7 w", "empty"),
        ("l6/7/7/7/7/7/7/7/K6 w", "not a piece"),
        ("l6/7/7/7/7/7/7/7/L6", "side to move"),
        ("l6/7/7/7/7/7/7/7/L6 w 0 99999999999", "not a possible count"),
    ] {
        assert!(Play::refusal("jungle", Some(position)).contains(cause), "{position}");
    }
}
