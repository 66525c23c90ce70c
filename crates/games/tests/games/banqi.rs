use std::collections::{BTreeMap, BTreeSet};

use qipan_games::{FastChance, LoggedChance, Seed, SeededChance, Viewer, registry};
use serde_json::json;

use crate::support::Play;

/// The set from `a1` along each rank, before it is shuffled.
const SET: &str = "KAABBRRNNCCPPPPPkaabbrrnnccppppp";

fn banqi(drawing: &str, fields: &str) -> Play {
    Play::drawn("banqi", drawing, fields)
}

const UNFLIPPED: &str = "
    .  .  .  . . . . .
    .  .  .  . . . . .
    ~R ~p .  . . . . .
    ~k ~P ~c . . . . .";

const QUIET: &str = "
    . . . . . . . r
    . . . . . . . ~p
    p . . . . . . .
    R . . . . . . .";

#[test]
fn the_whole_set_starts_face_down() {
    let play = Play::new("banqi");
    let mut dealt: Vec<_> = play.state.true_view().pieces().iter().map(|(_, piece)| piece.code).collect();
    dealt.sort_unstable();
    assert_eq!(dealt.concat(), "AABBCCKNNPPPPPRRaabbccknnppppprr");
    assert_eq!(play.state.position().matches('~').count(), 32);
    assert_eq!((play.to_act(), play.legal().len()), (vec![0], 32));
}

#[test]
fn the_shuffle_is_uniform() {
    const DEALS: u32 = 1600;
    let game = registry::find("banqi").unwrap();
    let mut counts = [(); 32].map(|()| BTreeMap::<&str, u32>::new());
    for number in 0..DEALS {
        let chance = &mut SeededChance::new(Seed::from_number(number.into()), 0);
        for (cell, piece) in game.start(&game.default_options(), None, chance).unwrap().true_view().pieces() {
            *counts[cell.index()].entry(piece.code).or_default() += 1;
        }
    }
    assert!(counts.iter().all(|cell| cell.len() == 14), "every piece reaches every cell");
    let term = |(code, seen): (&&str, &u32)| {
        let expected = f64::from(DEALS) * SET.matches(*code).count() as f64 / 32.0;
        (f64::from(*seen) - expected).powi(2) / expected
    };
    // Dealing without replacement inflates the sum by 32/31. The bounds cut 0.1% off each tail at 31 x 13 degrees.
    let chi_square = counts.iter().flatten().map(term).sum::<f64>() * 31.0 / 32.0;
    assert!((321.0..496.0).contains(&chi_square), "{chi_square}");
}

#[test]
fn the_first_flip_gives_the_flipper_its_colour() {
    for ignored in ["w", "b", "-", ""] {
        let play = banqi(UNFLIPPED, ignored);
        assert_eq!(play.seen_by(None)["sides"], json!([]));
        assert_eq!(play.clone().play("a2 a1").seen_by(None)["sides"], json!([0, 1]));
        assert_eq!(play.play("a1 a2").seen_by(None)["sides"], json!([1, 0]));
    }
    assert_eq!(banqi(UNFLIPPED, "w 1").play("a2").seen_by(None)["sides"], json!([1, 0]));
}

#[test]
fn a_turn_flips_a_piece_or_moves_an_own_face_up_piece_one_cell() {
    let play = banqi(
        "
        . . . . . . . r
        . . . . . . . .
        . R . . . . . .
        . N . . . . . ~P",
        "w",
    );
    assert_eq!(play.legal().join(" "), "b1a1 b1c1 b2a2 b2b3 b2c2 h1");
    assert!(play.refuses("b2b4").contains("one cell") && play.refuses("b2c3").contains("one cell"));
    assert!(play.refuses("b2b1").contains("your own"));
    assert!(play.refuses("h4h3").contains("no piece"));
    assert!(play.refuses("b2").contains("only a face-down piece") && play.refuses("a1").contains("only a face-down"));
    assert!(play.refuses("h1h2").contains("a face-down piece cannot move"));
    assert!(play.refuses("i1").contains("not an action"));
}

#[test]
fn the_position_names_the_colour_of_seat_0() {
    let play = banqi(QUIET, "b");
    assert_eq!((play.to_act(), play.legal_from("h4")), (vec![0], "h4g4".to_owned()));
    assert_eq!(play.play("h4g4").state.position(), "6r1/7~p/p7/R7 b 1 1");
}

#[test]
fn face_down_pieces_cannot_be_taken() {
    let play = banqi(
        "
        .  . .  . . . . .
        ~p . .  . . . . .
        R  . .  . . . . .
        C  P ~r . . . . .",
        "w",
    );
    assert!(play.refuses("a2a3").contains("cannot be taken") && play.refuses("a1c1").contains("cannot be taken"));
}

#[test]
fn a_piece_takes_an_equal_or_lower_neighbour_but_a_soldier_takes_the_general_and_never_the_reverse() {
    let prey = [("K", "kabrnc"), ("A", "abrncp"), ("B", "brncp"), ("R", "rncp"), ("N", "ncp"), ("C", ""), ("P", "kp")];
    for (taker, expected) in prey {
        let takes = |target: &char| Play::at("banqi", &format!("8/8/8/{taker}{target}6 w")).allows("a1b1");
        assert_eq!("kabrncp".chars().filter(takes).collect::<String>(), expected, "{taker}");
    }
}

#[test]
fn a_cannon_takes_any_rank_over_exactly_one_piece_of_any_kind_at_any_distance() {
    let play = banqi(
        "
        a . . .  . . . C
        . . . .  . . . p
        P . . .  . . . r
        C . . ~n . . k b",
        "w",
    );
    assert_eq!(play.legal_from("a1"), "a1a4 a1b1 a1g1");
    assert_eq!(play.legal_from("h4"), "h4g4 h4h2");
    for unscreened_or_doubly in ["h4h3", "h4a4", "h4h1", "a1h1"] {
        assert!(play.refuses(unscreened_or_doubly).contains("exactly one piece"));
    }
    assert!(play.refuses("a1c1").contains("one cell") && play.refuses("a1e1").contains("one cell"));
}

#[test]
fn a_side_with_no_action_loses() {
    let cornered = "
        . . . . . . . .
        . . . . . . . .
        r . . . . . . .
        P . n . . . . .";
    assert_eq!(banqi(cornered, "b").play("c1b1").ending(), Some((vec![0], "no-move")));
    let with_a_flip_left = Play::at("banqi", "7~p/8/r7/P1n5 b").play("c1b1");
    assert_eq!(with_a_flip_left.legal(), ["h4"]);
}

#[test]
fn a_side_that_has_lost_every_piece_loses_though_a_flip_is_left() {
    assert_eq!(Play::at("banqi", "7~P/8/p7/R7 w").play("a1a2").ending(), Some((vec![0], "no-pieces")));
    assert_eq!(Play::at("banqi", "7~p/8/p7/R7 w").play("a1a2").ending(), None);
}

#[test]
fn eighty_plies_without_a_capture_draw() {
    let play = banqi(QUIET, "w").play(&"a1b1 h4g4 b1a1 g4h4 ".repeat(19)).play("a1b1 h4g4 b1a1");
    assert_eq!(play.play("g4h4").ending(), Some((vec![], "no-progress")));
    assert!(banqi(QUIET, "w 0 79").play("a1a2").state.position().ends_with(" w 1 0"));
    assert_eq!(Play::drawn("banqi auto-end=false", QUIET, "w 0 4294967295").play("a1b1").ending(), None);
}

#[test]
fn a_flip_resets_the_count_only_with_flip_resets() {
    assert_eq!(banqi(QUIET, "w 0 79").play("h3").ending(), Some((vec![], "no-progress")));
    let play = Play::drawn("banqi flip-resets=true", QUIET, "w 0 79").play("h3");
    assert!(play.ending().is_none() && play.state.position().ends_with(" w 1 0"));
}

#[test]
fn a_flip_shows_one_piece_to_everyone_and_the_truth_marks_the_rest() {
    let play = banqi(UNFLIPPED, "w").play("a2");
    for viewer in [Some(0), Some(1), None] {
        let seen = play.seen_by(viewer);
        assert_eq!(seen["cells"], json!({"a2": "R", "b2": "~", "a1": "~", "b1": "~", "c1": "~"}));
        assert_eq!((&seen["owners"], &seen["last"]["facts"]), (&json!({"a2": 0}), &json!({"revealed": "R"})));
    }
    assert_eq!(play.truth()["cells"]["a1"], "k");
    assert_eq!(play.truth()["was_hidden"], json!(["a1", "b1", "c1", "b2"]));
}

#[test]
fn a_capture_is_reported_and_goes_to_the_tray_of_the_seat_that_made_it() {
    let seen = banqi(QUIET, "b 1").play("a1a2").seen_by(None);
    assert_eq!(seen["last"], json!({"action": "a1a2", "path": ["a1", "a2"], "facts": {"captured": "p"}}));
    assert_eq!(seen["trays"], json!([{"kind": "captured", "seat": 1, "pieces": ["p"], "was_hidden": []}]));
}

#[test]
fn a_redraw_deals_any_piece_that_has_not_been_seen() {
    let state = Play::at("banqi", "7~p/8/k7/K7 w").play("a1a2").state;
    let redrawn = |seed| state.redraw_unseen(Viewer::Spectator, &mut FastChance::new(seed)).true_view();
    let dealt: BTreeSet<_> = (0..200).map(|seed| redrawn(seed).pieces()[1].1.code).collect();
    assert_eq!(dealt.into_iter().collect::<String>(), "ABCNPRabcnpr");
}

#[test]
fn impossible_positions_are_refused() {
    for (position, cause) in [
        ("8/8/8/K~Kk5 w", "too many red generals"),
        ("8/8/8/Kpppppp1 w", "too many black soldiers"),
        ("8/8/8/8 w", "empty"),
        ("8/8/8/KQ6 w", "not a piece"),
        ("8/8/8/K~~k6 w", "not a piece"),
        ("8/8/Kk6 w", "3 ranks"),
        ("8/8/8/Kk6", "colour of seat 0"),
        ("8/8/8/Kk6 x", "colour of seat 0"),
        ("8/8/8/Kk6 w 2", "`0` or `1`"),
        ("8/8/8/Kk6 w 0 -1", "not a possible count"),
        ("8/8/8/Kk6 w 0 0 0", "too many"),
    ] {
        assert!(Play::refusal("banqi", Some(position)).contains(cause), "{position}");
    }
    assert!(Play::refusal("open-banqi", Some("8/8/8/K~k6 w")).contains("no face-down pieces"));
}

#[test]
fn open_banqi_deals_face_up_with_random_colours_and_seat_0_to_move() {
    let mut reds = 0;
    for seed in 0..200 {
        let play = Play::try_new("open-banqi", None, seed).unwrap();
        assert_eq!((play.to_act(), play.state.view(Viewer::Spectator).pieces().len()), (vec![0], 32));
        assert!(!play.state.position().contains('~') && !play.allows("a1"));
        reds += u32::from(play.seen_by(None)["sides"] == json!([0, 1]));
    }
    assert!((75..=125).contains(&reds), "{reds}");
}

/// The chance outcomes that shuffle the set into these four full ranks.
fn outcomes_that_deal(ranks: &str) -> Vec<u32> {
    let wanted: Vec<_> = ranks.rsplit('/').flat_map(str::chars).collect();
    let mut set: Vec<_> = SET.chars().collect();
    let swap = |last: usize| {
        let chosen = set.iter().position(|man| *man == wanted[last]).unwrap();
        set.swap(last, chosen);
        chosen as u32
    };
    (1..32).rev().map(swap).collect()
}

#[test]
fn an_open_deal_that_leaves_seat_0_no_move_is_dealt_again() {
    let (blocked, playable) = ("KARPakrr/CABPanpp/CBRPbnpp/NNPPbccp", "PARKakrr/CABPanpp/CBRPbnpp/NNPPbccp");
    assert_eq!(Play::at("open-banqi", &format!("{blocked} w")).ending(), Some((vec![1], "no-move")));

    let outcomes = [vec![0], outcomes_that_deal(blocked), outcomes_that_deal(playable)].concat();
    let (game, mut chance) = (registry::find("open-banqi").unwrap(), LoggedChance::new(&outcomes));
    let state = game.start(&game.default_options(), None, &mut chance).unwrap();
    assert_eq!(state.position(), format!("{playable} w 0 0"));
    assert!(chance.fitted());
}
