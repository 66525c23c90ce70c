use qipan_games::{FastChance, Forfeit};
use serde_json::json;

use crate::support::{Play, seat};

const ROOK_ENDING: &str = "6k1/8/8/8/8/8/8/1R4K1 w - - 0 1";
const SHUFFLE: &str = "b1b2 g8h8 b2b1 h8g8 ";

fn drawn(drawing: &str, fields: &str) -> Play {
    Play::drawn("chess", drawing, fields)
}

fn at(position: &str) -> Play {
    Play::at("chess", position)
}

fn offered_claims(play: &Play) -> Vec<String> {
    let inputs = play.state.inputs(seat(play.to_act()[0])).into_vec();
    let claims = inputs.iter().filter(|input| input.prefix.starts_with("claim"));
    let actions = |input: &qipan_games::Input| match input.min_picks {
        0 => vec![input.prefix.clone()],
        _ => input.cells.iter().map(|cell| input.action(&play.board, &[cell])).collect(),
    };
    claims.flat_map(actions).collect()
}

#[test]
fn move_counts_match_other_engines() {
    assert_eq!(Play::new("chess").perft(4), 197_281);
    for (position, depth, leaves) in [
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 3, 97_862),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 3, 62_379),
    ] {
        assert_eq!(at(position).perft(depth), leaves, "{position}");
    }
}

#[test]
fn the_lower_right_square_is_light() {
    let board = Play::new("chess").board;
    let is_dark = |name| board.regions[0].cells.contains(&board.find(name).unwrap());
    assert_eq!((board.regions[0].kind, board.regions[0].cells.len()), ("dark", 32));
    assert_eq!(["a1", "h1", "h8"].map(is_dark), [true, false, true]);
}

#[test]
fn checkmate_wins() {
    let play = Play::new("chess").play("f2f3 e7e5 g2g4 d8h4");
    assert_eq!(play.ending(), Some((vec![1], "checkmate")));
    assert_eq!(play.truth()["check"], json!(["e1"]));
}

#[test]
fn stalemate_draws() {
    let play = drawn(
        "
        . . . . . . . k
        . . . . . K . .
        . . . . . . . .
        . . . . . . Q .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .",
        "w",
    );
    assert_eq!(play.play("g5g6").ending(), Some((vec![], "stalemate")));
}

#[test]
fn a_check_must_be_answered_and_a_pinned_piece_keeps_its_line() {
    let play = drawn(
        "
        . . . . r . . k
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        P . . . R . . .
        . . . . K . . .",
        "w",
    );
    assert!(play.refuses("e2d2").contains("the king would be in check"));
    assert!(play.refuses("a2a5").contains("cannot move there"));
    assert!(play.refuses("e8e7").contains("none of your pieces"));
    assert!(play.play("e2e3 e8e3").refuses("a2a3").contains("the check must be answered"));
}

#[test]
fn castling_moves_the_rook_and_needs_a_safe_empty_path() {
    let play = drawn(
        "
        r n . . k . . r
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . b .
        . . . . . . . .
        . . . . . . . .
        R . . . K . . R",
        "w KQkq",
    );
    assert!(play.refuses("e1c1").contains("out of, through or into check"));
    assert!(play.refuses("e1h1").contains("cannot move there"));
    let play = play.play("e1g1");
    assert_eq!(play.state.position(), "rn2k2r/8/8/8/6b1/8/8/R4RK1 b kq - 1 1");
    assert!(play.refuses("e8c8").contains("between king and rook"));
}

#[test]
fn castling_rights_come_from_the_text_not_the_board() {
    let position = "4k3/8/8/8/8/8/8/R3K2R w K - 0 1";
    assert!(at(position).refuses("e1c1").contains("the right to castle on that side is lost"));
    assert!(at(position).allows("e1g1"));
    assert_eq!(at(position).state.position(), position);
    assert_eq!(at("4k3/8/8/8/8/8/8/R3K2R w").state.position(), "4k3/8/8/8/8/8/8/R3K2R w - - 0 1");
}

#[test]
fn a_castling_right_goes_when_its_king_or_rook_moves_or_is_taken() {
    let rights = |actions| {
        let position = at("r3k2r/8/8/8/8/8/8/R3K2R w KQkq").play(actions).state.position();
        position.split(' ').nth(2).unwrap().to_owned()
    };
    assert_eq!(["e1e2 e8e7 e2e1", "h1h2 a8a7 h2h1", "a1a8"].map(rights), ["-", "Qk", "Kk"]);
}

#[test]
fn en_passant_lasts_one_move() {
    let play = Play::new("chess").play("e2e4 a7a6 e4e5 d7d5");
    assert!(!play.clone().play("a2a3 a6a5").allows("e5d6"));
    let view = play.play("e5d6").truth();
    assert_eq!(view["cells"].get("d5"), None);
    assert_eq!(view["last"]["facts"], json!({"captured": "p", "captured-on": "d5"}));
    assert_eq!(view["trays"], json!([{"kind": "captured", "seat": 0, "pieces": ["p"], "was_hidden": []}]));
}

#[test]
fn a_pawn_promotes_on_the_last_rank_and_nowhere_else() {
    let play = at("7k/P7/8/8/8/8/1P6/K7 w");
    assert_eq!(play.legal_from("a7"), "a7a8b a7a8n a7a8q a7a8r");
    assert!(play.refuses("a7a8").contains("must promote"));
    assert!(play.refuses("b2b3q").contains("only a pawn that reaches the last rank"));
    assert!(play.refuses("a7a8k").contains("not an action"));
}

#[test]
fn the_start_position_counts_towards_a_threefold_claim() {
    let twice = at(ROOK_ENDING).play(SHUFFLE);
    assert!(twice.refuses("claim").contains("a claim needs a third occurrence"));
    assert!(offered_claims(&twice).is_empty());

    let thrice = twice.play(SHUFFLE);
    assert_eq!(thrice.ending(), None);
    assert_eq!(offered_claims(&thrice), ["claim", "claim:b1b2"]);
    assert_eq!(thrice.legal_from("claim"), "");
    assert_eq!(thrice.play("claim").ending(), Some((vec![], "repetition")));
}

#[test]
fn a_claim_may_name_the_move_that_brings_the_third_occurrence() {
    let play = at(ROOK_ENDING).play(SHUFFLE).play("b1b2 g8h8 b2b1");
    assert_eq!(offered_claims(&play), ["claim:h8g8"]);
    assert!(play.refuses("claim:h8h7").contains("a claim needs"));
    assert!(play.refuses("claim:h8h6").contains("cannot move there"));
    let play = play.play("claim:h8g8");
    assert_eq!(play.ending(), Some((vec![], "repetition")));
    assert_eq!(play.truth()["cells"]["g8"], "k");
}

#[test]
fn a_position_differs_while_en_passant_is_possible() {
    let may_claim = |position| at(position).play("a2a4").play(&"e8d8 e1d1 d8e8 d1e1 ".repeat(2)).allows("claim");
    assert!(!may_claim("4k3/8/8/8/1p6/8/P7/4K3 w - - 0 1"));
    assert!(may_claim("4k3/8/8/8/8/8/P7/4K3 w - - 0 1"));
}

#[test]
fn en_passant_by_a_pinned_pawn_makes_no_difference() {
    let play = drawn(
        "
        . k . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . p . . . . . .
        . . . . . . . .
        P . . . . . . .
        . R . . K . . .",
        "w",
    );
    assert!(play.play("a2a4").play(&"b8c8 e1d1 c8b8 d1e1 ".repeat(2)).allows("claim"));
}

#[test]
fn a_position_differs_while_castling_is_possible() {
    let there_and_back = "h1h2 e8d8 h2h1 d8e8 ";
    let play = at("4k3/8/8/8/8/8/8/4K2R w K").play(&there_and_back.repeat(2));
    assert!(!play.allows("claim"));
    assert!(play.play(there_and_back).allows("claim"));
}

#[test]
fn the_fifth_occurrence_draws() {
    assert_eq!(at(ROOK_ENDING).play(&SHUFFLE.repeat(4)).ending(), Some((vec![], "repetition")));
}

#[test]
fn fifty_moves_without_a_capture_or_pawn_move_may_be_claimed() {
    let play = at("7k/8/8/8/8/8/P7/Kn6 w - - 99 80");
    assert!(!play.allows("claim"));
    assert_eq!(offered_claims(&play), ["claim:a1b2"]);
    assert!(!play.clone().play("a2a3").allows("claim") && !play.clone().play("a1b1").allows("claim"));
    assert_eq!(play.clone().play("claim:a1b2").ending(), Some((vec![], "no-progress")));
    assert_eq!(play.play("a1b2 claim").ending(), Some((vec![], "no-progress")));
}

#[test]
fn seventy_five_moves_draw_unless_the_last_mates() {
    let play = at("7k/8/6K1/8/8/8/8/R7 w - - 149 100");
    assert_eq!(play.clone().play("a1a2").ending(), Some((vec![], "no-progress")));
    assert_eq!(play.play("a1a8").ending(), Some((vec![0], "checkmate")));
}

#[test]
fn material_with_which_neither_side_can_mate_draws() {
    let after_the_last_pawn_goes = |top: &str, bottom: &str| at(&format!("{top}/8/8/8/8/8/p7/{bottom} w")).play("a1a2");
    for (top, bottom) in [("7k", "K7"), ("7k", "K6N"), ("7k", "K6B"), ("b6k", "K4B1B")] {
        assert_eq!(after_the_last_pawn_goes(top, bottom).ending(), Some((vec![], "insufficient-material")));
    }
    for (top, bottom) in [("7k", "K5NN"), ("n6k", "K6N"), ("n6k", "K6B"), ("1b5k", "K6B"), ("7k", "K5R1")] {
        assert_eq!(after_the_last_pawn_goes(top, bottom).ending(), None, "{top} {bottom}");
    }
}

#[test]
fn running_out_of_time_draws_against_a_side_that_cannot_mate() {
    let white_forfeits = |black: &str, white: &str, cause| {
        let mut play = at(&format!("{black}/8/8/8/8/8/8/{white} w"));
        play.state.forfeit(seat(0), cause);
        play
    };
    for (black, white) in [("7k", "KQ6"), ("6nk", "KQ6"), ("6bk", "KR6")] {
        let play = white_forfeits(black, white, Forfeit::TimedOut);
        assert_eq!(play.ending(), Some((vec![], "timeout-insufficient-material")), "{black} {white}");
    }
    for (black, white) in [("6rk", "K7"), ("6nk", "KR6"), ("6bk", "KN6"), ("5nnk", "K7")] {
        let play = white_forfeits(black, white, Forfeit::TimedOut);
        assert_eq!(play.ending(), Some((vec![1], "timeout")), "{black} {white}");
    }
    assert_eq!(white_forfeits("7k", "KQ6", Forfeit::Resigned).ending(), Some((vec![1], "resignation")));
    assert_eq!(white_forfeits("7k", "KQ6", Forfeit::Left).ending(), Some((vec![1], "disconnection")));
}

#[test]
fn without_auto_end_only_a_claim_draws() {
    let play = Play::at("chess auto-end=false", ROOK_ENDING).play(&SHUFFLE.repeat(40));
    assert_eq!(play.ending(), None);
    assert_eq!(play.play("claim").ending(), Some((vec![], "repetition")));
    assert_eq!(Play::at("chess auto-end=false", "7k/8/8/8/8/8/8/K7 w").ending(), None);
}

#[test]
fn counters_stop_at_their_largest_value() {
    let play = Play::at("chess auto-end=false", "7k/8/8/8/8/8/8/KR6 b - - 4294967295 4294967295").play("h8g8");
    assert_eq!(play.state.position(), "6k1/8/8/8/8/8/8/KR6 w - - 4294967295 4294967295");
}

#[test]
fn a_move_number_of_zero_is_read_as_one() {
    assert_eq!(at("7k/8/8/8/8/8/8/KR6 w - - 1 0").state.position(), "7k/8/8/8/8/8/8/KR6 w - - 1 1");
}

#[test]
fn a_game_read_back_from_its_fen_has_the_same_moves() {
    let chance = &mut FastChance::new(1);
    for _ in 0..10 {
        let mut play = Play::new("chess");
        while let Some(action) = play.state.to_act().first().and_then(|seat| play.state.random_action(seat, chance)) {
            assert_eq!(at(&play.state.position()).legal(), play.legal(), "{}", play.state.position());
            play = play.play(&action);
        }
    }
}

#[test]
fn impossible_positions_are_refused() {
    for (position, cause) in [
        ("8/8/8/8/8/8/8/K7 w", "Black must have exactly one king"),
        ("7k/8/8/8/8/8/8/K1K5 w", "White must have exactly one king"),
        ("7k/8/8/8/8/P7/PPPPPPPP/K7 w", "White has too many pieces"),
        ("7k/8/8/8/8/8/PPPPPPPP/KQQ5 w", "White has too many pieces"),
        ("P6k/8/8/8/8/8/8/K7 w", "a pawn cannot stand on a8"),
        ("8/8/8/8/8/8/8/Kk6 w", "next to each other"),
        ("7k/8/8/8/8/8/8/K6R w", "has just moved is in check"),
        ("R6k/5N2/8/8/8/8/8/K6R b", "three pieces"),
        ("7k/8/8/8/8/8/8/K5R1 w K", "needs king and rook at home"),
        ("7k/8/8/8/8/8/8/K7 w X", "not a list of castling rights"),
        ("7k/8/8/8/8/8/8/K7 w - e6", "no pawn has just passed over `e6`"),
        ("r6k/8/8/3Pp3/8/8/8/K7 w - e6", "cannot have given this check"),
        ("7k/8/8/8/8/8/8/K6X w", "`X` is not a piece"),
        ("7k/8/8/8/8/8/8/K7 w - - -1", "not a possible count of plies"),
        ("7k/8/8/8/8/8/8/K7", "the side to move"),
    ] {
        let refusal = Play::refusal("chess", Some(position));
        assert!(refusal.contains(cause), "{position}: {refusal}");
    }
}
