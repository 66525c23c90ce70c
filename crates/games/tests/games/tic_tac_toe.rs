use crate::support::Play;

/// Finished games by result: first seat wins, second seat wins, drawn.
fn tally(play: &Play, totals: &mut [u32; 3]) {
    match play.ending() {
        Some((winners, _)) => totals[winners.first().copied().unwrap_or(2)] += 1,
        None => play.legal().iter().for_each(|action| tally(&play.clone().play(action), totals)),
    }
}

#[test]
fn there_are_255168_games() {
    let mut totals = [0; 3];
    let mut start = Play::new("tic-tac-toe");
    start.board.cells.clear();
    tally(&start, &mut totals);
    assert_eq!(totals, [131_184, 77_904, 46_080]);
}

#[test]
fn three_in_a_line_win() {
    let play = Play::drawn(
        "tic-tac-toe",
        "
        O . .
        O X .
        X . .",
        "x",
    );
    assert_eq!(play.refuses("b2"), "illegal action: that cell is taken");
    assert_eq!(play.play("c3").ending(), Some((vec![0], "line")));
}

#[test]
fn impossible_positions_are_refused() {
    assert!(Play::refusal("tic-tac-toe", Some("XX1/3/3 o")).contains("taking turns"));
    assert!(Play::refusal("tic-tac-toe", Some("XXX/OO1/O2 x")).contains("already has a line"));
    assert!(Play::refusal("tic-tac-toe", Some("4/3/3 x")).contains("row 1 must have 3 cells"));
}
