//! Taiji's `march`. With five rings the centre is f6, and stones can be captured on the inner two.

use std::cmp::Reverse;

use qipan_games::{Cell, Chance, FastChance, Seat, State};

use super::{reported, stones};
use crate::support::{Play, seat};

const SMALL: &str = "taiji mode=march rings=4";
const FIVE_RINGS: &str = "taiji mode=march rings=5";

/// Black's e4 and f8 and White's d4, e7, g8 and h7 are on the second ring; d4 and f8 are corners of it.
const SKIRMISH: &str = "
         . . . . . .
        . . . . . . .
       . . . . . . . .
      . . . X O . . . .
     . . . O . . O . . .
    . . . . . . . . . . .
     . . . . . O . . . .
      . . . O X . . . .
       . . . . . . . .
        . . . . . . .
         . . . . . .";

/// Black holds five of the six cells, and can slide from e2 to the last.
const ALMOST_WON: &str = "
        O . . . .
       . . . . . .
      . . . . . . .
     . . . X X . . .
    . . . X . X . . .
     . . . X . . . .
      . . . . . . .
       . . . . X .
        . . . . .";

#[test]
fn stones_start_on_alternate_sides_of_the_rim_with_the_corners_empty() {
    let drawing = "
            . O O O .
           X . . . . X
          X . . . . . X
         X . . . . . . X
        . . . . . . . . .
         O . . . . . . O
          O . . . . . O
           O . . . . O
            . X X X .";
    assert_eq!(Play::new(SMALL).state.position(), Play::drawn(SMALL, drawing, "b").state.position());
    assert_eq!(stones(&Play::new("taiji mode=march"), "X").split(' ').count(), 27);
}

#[test]
fn a_stone_slides_straight_and_never_ends_further_out() {
    let play = Play::drawn(FIVE_RINGS, SKIRMISH, "b");
    assert_eq!(play.legal_from("e4"), "e4d4 e4e5 e4e6 e4e7 e4f4");
    assert!(play.refuses("e4e3").contains("further out"));
    assert!(play.refuses("e4d5").contains("straight"));
    assert!(play.refuses("e4g6").contains("over empty cells"));
    assert!(play.refuses("d4d5").contains("no stone"));
}

#[test]
fn the_centre_is_neither_entered_nor_crossed() {
    let play = Play::drawn(FIVE_RINGS, SKIRMISH, "w");
    assert!(play.refuses("d4f6").contains("other than the centre"));
    assert!(play.refuses("d4g7").contains("across the centre"));
}

#[test]
fn a_capture_ends_on_another_side_of_the_same_ring() {
    let play = Play::drawn(FIVE_RINGS, SKIRMISH, "b");
    assert!(play.refuses("e4f5").contains("advance does not capture"));
    assert!(play.refuses("f8g8").contains("another side"));
    assert_eq!(reported(&play.clone().play("e4d4"), "captured"), "d4", "a corner is on the next side too");
    assert_eq!(stones(&play.play("e4e7"), "O"), "d4 f5 g8 h7");
}

#[test]
fn nothing_is_captured_in_the_outer_three_rings() {
    let play = Play::at(FIVE_RINGS, "6/7/8/9/2O7/11/10/9/3X4/7/6 b");
    assert!(play.allows("d3d6"));
    assert!(play.refuses("d3d7").contains("outer three rings"));
}

#[test]
fn holding_the_six_cells_round_the_centre_wins() {
    assert_eq!(Play::drawn(SMALL, ALMOST_WON, "b").play("e2e4").ending(), Some((vec![0], "centre")));
}

#[test]
fn a_side_with_no_stone_or_no_move_loses() {
    assert_eq!(Play::at(SMALL, "5/6/7/8/9/3XO3/7/6/5 b").play("d4e4").ending(), Some((vec![0], "no-pieces")));
    assert_eq!(Play::at(SMALL, "5/6/7/8/9/8/7/XX4/O1X2 b").play("c1b1").ending(), Some((vec![0], "no-move")));
}

#[test]
fn after_60_quiet_plies_the_innermost_difference_decides() {
    let ending = |spec: &str, rows: &str| {
        let play = Play::at(spec, &format!("{rows} b 58")).play("a1b1");
        assert_eq!(play.ending(), None);
        play.play("e9f9").ending().map(|(winners, reason)| (winners, reason.to_owned()))
    };
    let reason = || "no-progress".to_owned();
    assert_eq!(ending(SMALL, "O4/6/7/8/2OX1O3/8/7/1XX3/X4"), Some((vec![1], reason())));
    let level = "O4/6/7/8/3X1O3/8/7/6/X4";
    assert_eq!(ending(SMALL, level), Some((vec![0], reason())));
    assert_eq!(ending("taiji mode=march rings=4 revision=1", level), Some((vec![], reason())));
}

#[test]
fn with_level_rings_the_side_that_advanced_last_loses() {
    let play = Play::at(SMALL, "O4/6/7/8/1X3O3/8/7/6/X4 b").play("b5d5");
    assert_eq!(play.play(&"e9f9 a1b1 f9e9 b1a1 ".repeat(15)).ending(), Some((vec![1], "no-progress")));
}

#[test]
fn an_advance_or_a_capture_restarts_the_count() {
    for action in ["e4e5", "e4e7"] {
        assert!(Play::drawn(FIVE_RINGS, SKIRMISH, "b 59").play(action).state.position().ends_with(" w 0"));
    }
}

#[test]
fn the_count_ends_nothing_without_auto_end() {
    let play = Play::drawn("taiji mode=march rings=5 auto-end=false", SKIRMISH, &format!("b {}", u32::MAX));
    assert_eq!(play.play("e4f4").ending(), None);
}

/// An exhaustive search for a way to hold the six cells, whatever the other side does.
struct Search {
    attacker: Seat,
    goal: Vec<(Cell, String)>,
}

impl Search {
    fn finds_win(play: &Play, attacker: usize, moves: usize) -> bool {
        let region = play.board.regions.iter().find(|region| region.kind == "goal").unwrap();
        let goal = region.cells.iter().map(|cell| (*cell, play.board.name(*cell).to_owned())).collect();
        Self { attacker: seat(attacker), goal }.wins(&play.state, moves)
    }

    /// A move can bring one stone to the goal or capture one there, never both.
    fn fewest_moves(&self, state: &State) -> usize {
        let view = state.true_view();
        let on_goal = || view.pieces().iter().filter(|(cell, _)| self.goal.iter().any(|(goal, _)| goal == cell));
        let own = on_goal().filter(|(_, piece)| piece.side == Some(self.attacker.into())).count();
        (self.goal.len() - own) + (on_goal().count() - own)
    }

    fn wins(&self, state: &State, moves: usize) -> bool {
        let Some(mover) = state.to_act().first() else {
            return state.outcome().unwrap().winners.contains(self.attacker);
        };
        let Some(spare) = moves.checked_sub(self.fewest_moves(state)) else { return false };
        let (to_goal, others): (Vec<_>, Vec<_>) = state
            .listed(mover)
            .into_iter()
            .partition(|action| self.goal.iter().any(|(_, name)| action.ends_with(name)));
        let after = |action: &String| {
            let mut next = state.clone();
            next.play(mover, action, &mut FastChance::new(0)).unwrap();
            next
        };
        if mover == self.attacker {
            let tries = to_goal.iter().chain(others.iter().filter(|_| spare > 0));
            return tries.map(after).any(|next| self.wins(&next, moves - 1));
        }
        // Trying the defence that sets the attacker back most keeps the tree small.
        let mut defences: Vec<_> = to_goal.iter().map(after).collect();
        defences.sort_by_cached_key(|next| Reverse(self.fewest_moves(next)));
        defences.into_iter().chain(others.iter().map(after)).all(|next| self.wins(&next, moves))
    }
}

#[test]
fn search_finds_no_quick_forced_win_from_the_set_up() {
    assert!(Search::finds_win(&Play::drawn(SMALL, ALMOST_WON, "w"), 0, 1), "the search must see a real win");
    for attacker in [0, 1] {
        assert!(!Search::finds_win(&Play::new(SMALL), attacker, 8));
        assert!(!Search::finds_win(&Play::new("taiji mode=march"), attacker, 7));
    }
}

/// The last move, turned half way round the centre.
fn mirrored(play: &Play) -> String {
    let opposite = |cell: &Cell| play.board.name(Cell::at(play.board.cells.len() - 1 - cell.index()));
    play.state.true_report().unwrap().path.iter().map(opposite).collect()
}

/// The side to move plays at random, and the other answers each move with its half turn.
fn against_a_mirror(mut play: Play, seed: u64) -> Play {
    let (mover, chance): (_, &mut dyn Chance) = (seat(play.to_act()[0]), &mut FastChance::new(seed));
    while let Some(action) = play.state.random_action(mover, chance) {
        play = play.play(&action);
        if play.ending().is_none() {
            let answer = mirrored(&play);
            play = play.play(&answer);
        }
    }
    play
}

#[test]
fn white_loses_by_mirroring_where_in_revision_1_it_drew() {
    for (seed, rings) in (0..20).zip([4, 5, 10].into_iter().cycle()) {
        let spec = format!("taiji mode=march rings={rings}");
        assert_eq!(against_a_mirror(Play::new(&spec), seed).ending(), Some((vec![0], "no-progress")), "seed {seed}");
        let old = against_a_mirror(Play::new(&format!("{spec} revision=1")), seed);
        assert_eq!(old.ending(), Some((vec![], "no-progress")), "seed {seed}");
    }
}

#[test]
fn black_loses_by_giving_up_the_move_and_mirroring() {
    for seed in 0..20 {
        // Black takes two moves where White takes one, which leaves a symmetric board with White to move.
        let play = Play::new(FIVE_RINGS).play("b1b2 j11j9 b2b3");
        assert_eq!(against_a_mirror(play, seed).ending(), Some((vec![1], "no-progress")), "seed {seed}");
    }
}
