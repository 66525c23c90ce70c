use std::collections::HashMap;

use crate::support::Play;

const ID: &str = "diagonal-three";
const ENDLESS: &str = "diagonal-three auto-end=false";

#[test]
fn three_men_start_on_each_end_rank_and_step_along_a_line() {
    let play = Play::new(ID);
    assert_eq!(play.state.position(), "BBB/3/WWW w");
    assert_eq!(play.legal().join(" "), "a1a2 a1b2 b1b2 c1b2 c1c2");
    assert!(play.refuses("b1a2").contains("along a line"));
    assert!(play.refuses("a1b1").contains("taken") && play.refuses("a3a2").contains("no man"));
    assert!(play.play("c1c2 a3a2").refuses("a1c1").contains("next point"));
}

#[test]
fn only_a_long_diagonal_wins() {
    let diagonal = "
        B . W
        B . B
        W W .";
    assert_eq!(Play::drawn(ID, diagonal, "w").play("b1b2").ending(), Some((vec![0], "line")));
    let other_diagonal = "
        B W .
        W B .
        W B .";
    assert_eq!(Play::drawn(ID, other_diagonal, "b").play("b1c1").ending(), Some((vec![1], "line")));
    let row = "
        B B .
        W . W
        . W B";
    assert_eq!(Play::drawn(ID, row, "w").play("b1b2").ending(), None);
}

#[test]
fn a_side_with_no_move_loses() {
    let drawing = "
        B B B
        W . W
        . W .";
    assert_eq!(Play::drawn(ID, drawing, "w").play("b1b2").ending(), Some((vec![0], "no-move")));
}

#[test]
fn a_third_occurrence_draws_counting_the_start() {
    let twice = "a1a2 c3c2 a2a1 c2c3 ".repeat(2);
    assert_eq!(Play::new(ID).play(&twice).ending(), Some((vec![], "repetition")));
    assert_eq!(Play::new(ENDLESS).play(&twice).ending(), None);
}

/// Every position that play can reach, with those that follow it.
fn reachable() -> HashMap<String, Vec<String>> {
    let mut graph = HashMap::new();
    let mut open = vec![Play::new(ENDLESS)];
    while let Some(play) = open.pop() {
        graph.entry(play.state.position()).or_insert_with(|| {
            let next: Vec<_> = play.legal().iter().map(|action| play.clone().play(action)).collect();
            let positions = next.iter().map(|play| play.state.position()).collect();
            open.extend(next);
            positions
        });
    }
    graph
}

/// Whether the side to move wins, for each position in which either side can force a win. Both wins leave the
/// loser to move with no action, so working back from those finds them all; any other position ends by repetition.
fn solve(graph: &HashMap<String, Vec<String>>) -> HashMap<&str, bool> {
    let mut wins = HashMap::new();
    loop {
        let known = wins.len();
        for (position, next) in graph {
            if next.iter().any(|next| wins.get(next.as_str()) == Some(&false)) {
                wins.insert(position.as_str(), true);
            } else if next.iter().all(|next| wins.get(next.as_str()) == Some(&true)) {
                wins.insert(position.as_str(), false);
            }
        }
        if wins.len() == known {
            return wins;
        }
    }
}

#[test]
fn with_best_play_every_first_move_draws() {
    let graph = reachable();
    let wins = solve(&graph);
    assert_eq!(wins.get("BBB/W1W/1W1 w"), Some(&true), "the solver finds a win where there is one");
    let first_moves = &graph["BBB/3/WWW w"];
    assert_eq!(first_moves.iter().map(|position| wins.get(position.as_str())).collect::<Vec<_>>(), [None; 5]);
}

#[test]
fn impossible_positions_are_refused() {
    assert!(Play::refusal(ID, Some("BBB/3/WW1 w")).contains("three men"));
    assert!(Play::refusal(ID, Some("BBW/BW1/W2 w")).contains("already has a diagonal"));
    assert!(Play::refusal(ID, Some("BBB/3/WWW w 0")).contains("too many"));
}
