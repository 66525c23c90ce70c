use std::collections::BTreeSet;

use qipan_games::{Board, Cell, Side};

use crate::support::Play;

fn edges(board: &Board, kinds: &[&str]) -> BTreeSet<(Cell, Cell)> {
    let lines = board.lines.iter().filter(|line| kinds.contains(&line.kind));
    lines.flat_map(|line| line.cells.windows(2)).map(|pair| (pair[0].min(pair[1]), pair[0].max(pair[1]))).collect()
}

/// Posts, edges, and the edges that are rail.
fn counts(game: &str) -> [usize; 3] {
    let board = Play::new(game).board;
    [board.cells.len(), edges(&board, &["road", "rail", "arc"]).len(), edges(&board, &["rail", "arc"]).len()]
}

fn names(board: &Board, cells: impl IntoIterator<Item = Cell>) -> String {
    let names: BTreeSet<_> = cells.into_iter().map(|cell| board.name(cell)).collect();
    Vec::from_iter(names).join(" ")
}

fn region(board: &Board, kind: &str, side: u8) -> String {
    let region = board.regions.iter().find(|region| region.kind == kind && region.side == Some(Side(side))).unwrap();
    names(board, region.cells.clone())
}

fn joined(board: &Board, name: &str, kind: &str) -> String {
    let cell = board.find(name).unwrap();
    let ends = edges(board, &[kind]).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    names(board, ends.filter(|(from, _)| *from == cell).map(|(_, to)| to))
}

#[test]
fn two_territories_have_60_posts_and_133_edges_of_which_35_are_rail() {
    assert_eq!(counts("junqi"), [60, 133, 35]);
    assert_eq!(counts("flip-junqi"), [60, 133, 35]);
}

#[test]
fn four_territories_have_129_posts_and_288_edges_of_which_92_are_rail() {
    assert_eq!(counts("four-junqi"), [129, 288, 92]);
}

#[test]
fn a_territory_has_five_camps_and_two_headquarters() {
    let board = Play::new("junqi").board;
    assert_eq!([0, 1].map(|side| region(&board, "camp", side)), ["b3 b5 c4 d3 d5", "b10 b8 c9 d10 d8"]);
    assert_eq!([0, 1].map(|side| region(&board, "headquarters", side)), ["b1 d1", "b12 d12"]);
}

#[test]
fn roads_join_orthogonal_neighbours_and_each_camp_to_its_diagonals() {
    let board = Play::new("junqi").board;
    assert_eq!(joined(&board, "b5", "road"), "a4 a5 a6 b4 b6 c4 c5 c6");
    assert_eq!(joined(&board, "c5", "road"), "b5 c4 c6 d5");
}

#[test]
fn two_territories_are_joined_by_rail_at_columns_1_3_and_5() {
    let board = Play::new("junqi").board;
    assert_eq!(
        ["a6", "b6", "c6", "e6"].map(|post| joined(&board, post, "rail")),
        ["a5 a7 b6", "a6 c6", "b6 c7 d6", "d6 e5 e7"]
    );
    assert_eq!(joined(&board, "b6", "road"), "b5");
}

#[test]
fn four_territories_are_quarter_turns_anticlockwise_from_the_south() {
    let board = Play::new("four-junqi").board;
    assert_eq!([0, 1, 2, 3].map(|side| region(&board, "headquarters", side)), ["h1 j1", "q10 q8", "h17 j17", "a10 a8"]);
}

#[test]
fn nine_central_posts_form_a_rail_grid_joined_to_each_front_row() {
    let board = Play::new("four-junqi").board;
    assert_eq!(
        ["i9", "g7", "k9"].map(|post| joined(&board, post, "rail")),
        ["g9 i11 i7 k9", "f7 g6 g9 i7", "i9 k11 k7 l9"]
    );
}

#[test]
fn four_arcs_join_neighbouring_front_corners() {
    let board = Play::new("four-junqi").board;
    assert_eq!(["k6", "l11", "g12", "f7"].map(|post| joined(&board, post, "arc")), ["l7", "k12", "f11", "g6"]);
}
