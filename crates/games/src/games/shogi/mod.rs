//! Shogi.

mod attacks;
mod declaration;
mod evaluation;
mod game;
mod handicap;
mod kind;
mod moves;
mod notation;
mod position;
mod repetition;
mod squares;
mod strategy;
pub mod written;

use crate::kit::Grid;
use crate::{
    ByoYomi, Figure, Game, Gesture, Layout, Millis, Name, OptionSpec, Seat, State, TimeControl, Traits, Vocabulary,
};

pub(super) static GAME: Game = Game {
    id: "shogi",
    name: Name::new("Shogi", "将棋", "將棋"),
    family: "shogi",
    revision: 1,
    seats: 2..=2,
    traits: Traits::OPEN,
    default_clock: TimeControl {
        byo_yomi: Some(ByoYomi { periods: 1, period: Millis::seconds(30) }),
        ..TimeControl::total(Millis::minutes(10))
    },
    options: &[handicap::OPTION, OptionSpec::AUTO_END],
    gestures: &[Gesture::Move, Gesture::Promotion, Gesture::Drop, Gesture::Button],
    vocabulary: Vocabulary {
        buttons: &["claim"],
        qualifiers: &["+"],
        drops: &["P*", "L*", "N*", "S*", "G*", "B*", "R*"],
        marks: &["check"],
        trays: &["hand"],
        ..Vocabulary::NONE
    },
    pieces: &kind::PIECES,
    notations: &written::NOTATIONS,
    layout: |_| Ok(layout()),
    start: |setup| game::Shogi::start(&setup).map(State::new),
};

/// Cell 0 is 9i, at sente's lower left. The grid's own names for cells are not used.
const GRID: Grid = Grid::new(9, 9);
const CELLS: usize = GRID.size();
const SENTE: Seat = Seat::FIRST;
const GOTE: Seat = Seat::SECOND;
const SEATS: [Seat; 2] = [SENTE, GOTE];

fn layout() -> Layout {
    let mut board = GRID.squares();
    for (cell, info) in GRID.cells().zip(&mut board.cells) {
        info.name = notation::cell_name(cell);
    }
    board.regions =
        SEATS.map(|seat| Figure::new("promotion", squares::promotion_zone(seat).iter()).of(seat.into())).into();
    Layout::new(&[Name::new("black", "先手", "先手"), Name::new("white", "后手", "後手")], board)
}
