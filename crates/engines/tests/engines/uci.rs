use qipan_engines::{Evaluation, Mistake, Score, judge};

use super::*;

const VARIANTS: &str = "option name UCI_Variant type combo default chess var chess var xiangqi";

#[tokio::test]
async fn xiangqi_ranks_count_from_one_only_for_an_engine_with_variants() {
    let played = line("xiangqi", &[], None, "h2e2");
    for (options, sent, reply) in [(VARIANTS, "h3e3", "h10g8"), ("", "h2e2", "h9g7")] {
        let mock = Mock::uci(options, &format!("echo bestmove {reply} ponder a1a2"));
        let chosen = mock.start("xiangqi").await.unwrap().choose(&played, Seat::SECOND, THINK).await;
        assert_eq!(chosen.unwrap(), "h9g7");
        assert_eq!(mock.heard(&["position", "go"]), [&format!("position startpos moves {sent}"), "go movetime 20"]);
        assert_eq!(mock.heard(&["setoption name UCI_Variant value xiangqi"]).is_empty(), options.is_empty());
    }
}

#[tokio::test]
async fn a_set_up_position_and_a_handicap_are_sent_whole() {
    let (fen, mock) = ("4k3/P7/8/8/8/8/8/4K2R b K - 3 9", Mock::uci("", "echo bestmove a7a8q"));
    let played = line("chess", &[], Some(fen), "e8e7");
    assert_eq!(mock.start("chess").await.unwrap().choose(&played, Seat::FIRST, THINK).await.unwrap(), "a7a8q");
    assert_eq!(mock.heard(&["position"]), [format!("position fen {fen} moves e8e7")]);

    let (played, mock) = (line("shogi", &[("handicap", "bishop")], None, "7a6b"), Mock::uci("", "echo bestmove 7g7f"));
    assert_eq!(mock.start("shogi").await.unwrap().choose(&played, Seat::FIRST, THINK).await.unwrap(), "7g7f");
    let position = "position sfen lnsgkgsnl/1r7/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1 moves 7a6b";
    assert_eq!(mock.heard(&[""]), ["usi", "isready", "usinewgame", position, "go btime 0 wtime 0 byoyomi 20"]);
}

#[tokio::test]
async fn a_general_left_in_check_is_taken_and_never_shown_to_the_engine() {
    let mock = Mock::uci("", "echo bestmove d9d8");
    let mut engine = mock.start("xiangqi").await.unwrap();
    let ignored = line("xiangqi", &[], Some("4k4/8r/9/9/9/9/9/9/R8/3K5 w"), "a1a9 i8i7");
    assert_eq!(engine.choose(&ignored, Seat::FIRST, THINK).await.unwrap(), "a9e9");
    assert!(mock.heard(&["position"]).is_empty());

    // Once neither side has taken the general, the engine is told of the game from there.
    let overlooked = line("xiangqi", &[], Some("3k5/8r/9/9/9/9/9/9/R8/4K4 w"), "a1a9 i8i7 a9a2");
    assert_eq!(engine.choose(&overlooked, Seat::SECOND, THINK).await.unwrap(), "d9d8");
    assert_eq!(mock.heard(&["position"]), ["position fen 3k5/9/8r/9/9/9/9/R8/9/4K4 b - - 3 2"]);
}

#[tokio::test]
async fn options_are_set_by_the_engines_own_spelling_or_refused() {
    let mut mock = Mock::uci("option name Skill Level type spin default 20", "");
    mock.settings.options = vec!["skill level = 3".parse().unwrap()];
    mock.start("chess").await.unwrap();
    assert_eq!(mock.heard(&["setoption"]), ["setoption name Skill Level value 3"]);
    mock.settings.options = vec!["Thread=2".parse().unwrap()];
    assert_eq!(mock.start("chess").await.err(), Some(EngineError::UnknownOption("Thread".to_owned())));
    assert!("Hash=1\nquit".parse::<qipan_engines::Setting>().is_err());
    assert_eq!(Mock::uci(VARIANTS, "").start("shogi").await.err(), Some(EngineError::UnknownVariant("shogi")));
}

#[tokio::test]
async fn scores_are_seat_zeros_and_the_rules_score_the_end() {
    let mock = Mock::uci("", "echo info score cp 5; echo info score mate 1; echo bestmove d8h4");
    let mut engine = mock.start("chess").await.unwrap();
    let before_mate = engine.evaluate(&line("chess", &[], None, "f2f3 e7e5 g2g4"), THINK).await.unwrap();
    assert_eq!(before_mate.score.unwrap().to_string(), "-M1");
    let mate = engine.evaluate(&line("chess", &[], None, "f2f3 e7e5 g2g4 d8h4"), THINK).await.unwrap();
    assert_eq!(mate, Evaluation::searched(None, Some(Score::Over { winner: Some(Seat::SECOND) })));
}

#[test]
fn a_mistake_is_a_fall_in_the_movers_own_chance() {
    let dialect = Dialect::of(registry::find("chess").unwrap()).unwrap();
    let evaluation = |lead| Evaluation::searched(Some("best".to_owned()), Some(Score::Centipawns(lead)));
    let mark =
        |seat, action, from, to| judge(dialect, seat, action, &evaluation(from), &evaluation(to)).unwrap().mistake;
    let marks = [-30, -70, -130, -300].map(|to| mark(Seat::FIRST, "other", 0, to));
    assert_eq!(marks, [None, Some(Mistake::Inaccuracy), Some(Mistake::Mistake), Some(Mistake::Blunder)]);
    assert_eq!(
        (mark(Seat::SECOND, "other", 0, -300), mark(Seat::SECOND, "other", 0, 300)),
        (None, Some(Mistake::Blunder))
    );
    // Neither the engine's own choice, nor a rook given back in a game that is still won.
    assert_eq!((mark(Seat::FIRST, "best", 0, -300), mark(Seat::FIRST, "other", 2000, 1500)), (None, None));
}

#[tokio::test]
async fn no_time_is_held_back_for_a_network_unless_the_user_says_so() {
    let listed = r"option name NetworkDelay type spin default 120\noption name NetworkDelay2 type spin default 1120";
    let mut mock = Mock::uci(listed, "");
    mock.settings.options = vec!["NetworkDelay2=50".parse().unwrap()];
    mock.start("shogi").await.unwrap();
    let sent = ["NetworkDelay value 0", "NetworkDelay2 value 0", "NetworkDelay2 value 50"];
    assert_eq!(mock.heard(&["setoption"]), sent.map(|set| format!("setoption name {set}")));
}

#[tokio::test]
async fn a_bound_is_the_score_only_if_none_is_exact() {
    let bounds = "echo info score cp 10 upperbound; echo info score cp 70 lowerbound; echo bestmove 3c3d";
    for (first, lead) in [(":", -70), ("echo info score cp 40", -40)] {
        let mut engine = Mock::uci("", &format!("{first}; {bounds}")).start("shogi").await.unwrap();
        let evaluation = engine.evaluate(&line("shogi", &[], None, "7g7f"), THINK).await.unwrap();
        assert_eq!(evaluation.score, Some(Score::Centipawns(lead)));
    }
}

async fn sent(game: &str, options: &[(&str, &str)], position: &str, actions: &str) -> String {
    let mock = Mock::uci("", "echo bestmove resign");
    mock.start(game).await.unwrap().evaluate(&line(game, options, Some(position), actions), THINK).await.unwrap();
    mock.heard(&["position"]).concat()
}

#[tokio::test]
async fn quiet_plies_are_forgotten_where_they_draw_no_game() {
    let fen = |counters: &str| format!("3k5/8r/9/9/9/9/9/9/R8/4K4 w - - {counters}");
    let (standard, round) = (("rules", "standard"), "a1a2 i8i7 a2a1 i7i8 ");
    for options in [&[][..], &[standard, ("auto-end", "false")]] {
        assert_eq!(sent("xiangqi", options, &fen("120 70"), "").await, format!("position fen {}", fen("0 70")));
        let long = sent("xiangqi", options, &fen("0 1"), &(round.repeat(30) + "a1a2")).await;
        assert_eq!(long, format!("position fen {} moves a1a2", fen("0 61")));
    }
    let counted = sent("xiangqi", &[standard], &fen("118 70"), "a1a2").await;
    assert_eq!(counted, format!("position fen {} moves a1a2", fen("118 70")));
}

#[tokio::test]
async fn counters_stay_within_what_engines_read() {
    let (chess, shogi) = ("4k3/8/8/8/8/8/8/4K2R w - -", "4k4/9/9/9/9/9/9/9/4K4 b G");
    let endless = sent("chess", &[("auto-end", "false")], &format!("{chess} 40000 200000"), "").await;
    assert_eq!(endless, format!("position fen {chess} 119 10000"));
    assert_eq!(sent("shogi", &[], &format!("{shogi} 60000"), "").await, format!("position sfen {shogi} 10000"));
}
