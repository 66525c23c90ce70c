//! Chinese checkers' board, and its moves against a second reading of the rules that knows only the drawing.

use std::collections::{BTreeMap, BTreeSet};

use qipan_games::{Cell, FastChance, registry, testing};

use super::{Race, assert_refused};
use crate::support::Play;

/// Half-holes to the right, and ranks upward.
type Point = (i32, i32);

const DIRECTIONS: [Point; 6] = [(2, 0), (-2, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)];

fn point(play: &Play, hole: Cell) -> Point {
    let info = &play.board.cells[hole.index()];
    ((info.x * 2.0).round() as i32, (info.y / 0.866).round() as i32)
}

fn holes(play: &Play) -> BTreeMap<Point, Cell> {
    (0..play.board.cells.len()).map(Cell::at).map(|hole| (point(play, hole), hole)).collect()
}

#[test]
fn the_star_has_121_holes_joined_by_312_edges() {
    let play = Play::new("chinese-checkers");
    let holes = holes(&play);
    let neighbours = |(x, y): Point| DIRECTIONS.iter().filter(|(dx, dy)| holes.contains_key(&(x + dx, y + dy))).count();
    assert_eq!(holes.len(), 121);
    assert_eq!(holes.keys().map(|hole| neighbours(*hole)).sum::<usize>(), 2 * 312);
    assert_eq!(holes.keys().filter(|hole| neighbours(**hole) == 2).count(), 6);
    let ends = play.board.lines.iter().map(|line| (point(&play, line.cells[0]), point(&play, line.cells[1])));
    assert_eq!(ends.map(|(a, b)| ((a.0 - b.0).abs() / 2).max((a.1 - b.1).abs())).sum::<i32>(), 312);
}

#[test]
fn a_seat_starts_with_10_6_or_15_pieces_in_its_corner() {
    for (option, home) in [
        ("", "a1 a2 b2 a3 b3 c3 a4 b4 c4 d4"),
        ("pieces=6", "a1 a2 b2 a3 b3 c3"),
        ("pieces=15", "a1 a2 b2 a3 b3 c3 a4 b4 c4 d4 e5 f5 g5 h5 i5"),
    ] {
        let play = Play::new(&format!("chinese-checkers {option}"));
        assert_eq!(play.figures("home", Some(0)), [home]);
        assert!(home.split(' ').all(|hole| play.truth()["cells"][hole] == "R"));
        assert_eq!(play.state.true_view().pieces().len(), 2 * home.split(' ').count());
    }
}

#[test]
fn one_or_five_seats_cannot_play_and_15_pieces_need_two_or_three() {
    assert_refused("chinese-checkers seats=1", None, "one of 2, 3, 4, 6");
    assert_refused("chinese-checkers seats=5", None, "one of 2, 3, 4, 6");
    assert_eq!(Play::new("chinese-checkers seats=3 pieces=15").state.true_view().pieces().len(), 45);
    let game = registry::find("chinese-checkers").unwrap();
    for seats in ["4", "6"] {
        let options = game.options([("seats", seats), ("pieces", "15")]).unwrap();
        let refusal = game.layout(&options).unwrap_err();
        assert!(refusal.to_string().contains("corners overlap"));
        assert_eq!(game.start(&options, None, &mut FastChance::new(0)).unwrap_err(), refusal);
    }
}

#[test]
fn three_seats_aim_at_empty_corners_and_the_others_at_each_other() {
    for seats in [2, 3, 4, 6] {
        let play = Play::new(&format!("chinese-checkers seats={seats}"));
        let points = |kind, side| -> Vec<_> {
            play.figures(kind, Some(side))[0]
                .split(' ')
                .map(|hole| point(&play, play.board.find(hole).unwrap()))
                .collect()
        };
        for side in 0..seats {
            let opposite: Vec<_> = points("home", side).iter().rev().map(|(x, y)| (24 - x, 16 - y)).collect();
            assert_eq!(points("target", side), opposite);
            assert_eq!((0..seats).any(|other| points("home", other) == opposite), seats != 3);
        }
    }
}

/// Where single jumps from `at` land, if each side of the piece jumped over may have `widest_gap` empty holes.
fn jumps(at: Point, empty: &BTreeSet<Point>, taken: &BTreeSet<Point>, widest_gap: i32) -> Vec<Point> {
    let mut landings = Vec::new();
    for (dx, dy) in DIRECTIONS {
        let along = |steps: i32| (at.0 + steps * dx, at.1 + steps * dy);
        for middle in 1..=widest_gap + 1 {
            if (1..=2 * middle).all(|steps| if steps == middle { taken } else { empty }.contains(&along(steps))) {
                landings.push(along(2 * middle));
            }
        }
    }
    landings
}

#[test]
fn moves_and_their_shortest_paths_agree_with_the_drawing() {
    let mut longest = 0;
    for (options, widest_gap) in [("seats=6", 12), ("seats=3 pieces=15", 12), ("seats=4 jumps=adjacent", 0)] {
        let mut play = Play::new(&format!("chinese-checkers auto-end=false {options}"));
        let holes = holes(&play);
        // Holes are closed after each seat's 30th move.
        for _ in 0..30 * play.state.true_view().sides.len() {
            let (seat, action) = testing::random_turn(&play.state, &play.board, &mut play.chance).unwrap();
            let view = play.state.true_view();
            let mut expected = Vec::new();
            for (from, _) in view.pieces().iter().filter(|(_, piece)| piece.side == Some(seat.into())) {
                let start = point(&play, *from);
                let taken: BTreeSet<_> =
                    view.pieces().iter().map(|p| point(&play, p.0)).filter(|p| *p != start).collect();
                let empty: BTreeSet<_> = holes.keys().filter(|hole| !taken.contains(hole)).copied().collect();
                let mut reached = vec![(start, 0)];
                let mut next = 0;
                while let Some(&(at, hops)) = reached.get(next) {
                    for landing in jumps(at, &empty, &taken, widest_gap) {
                        if reached.iter().all(|(hole, _)| *hole != landing) {
                            reached.push((landing, hops + 1));
                        }
                    }
                    next += 1;
                }
                let steps = DIRECTIONS.map(|(dx, dy)| (start.0 + dx, start.1 + dy));
                reached.extend(steps.iter().filter(|step| empty.contains(step)).map(|step| (*step, 1)));
                for (to, hops) in &reached[1..] {
                    let text = format!("{}{}", play.board.name(*from), play.board.name(holes[to]));
                    let mut after = play.state.clone();
                    after.play(seat, &text, &mut FastChance::new(0)).unwrap();
                    let path: Vec<_> = after.true_report().unwrap().path.iter().map(|c| point(&play, *c)).collect();
                    assert_eq!((path[0], path[*hops], path.len()), (start, *to, hops + 1), "{text}");
                    let is_jump = |hop: &[Point]| jumps(hop[0], &empty, &taken, widest_gap).contains(&hop[1]);
                    assert!(steps.contains(to) || path.windows(2).all(is_jump), "{text}");
                    longest = longest.max(*hops);
                    expected.push(text);
                }
            }
            expected.sort();
            assert_eq!(play.legal(), expected, "{}", play.state.position());
            play = play.play(&action);
        }
    }
    assert!(longest >= 5, "the sample holds long chains");
}
