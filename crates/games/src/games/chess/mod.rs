//! Chess and fog chess. They share a position, which knows how the pieces move but nothing of check.

mod castling;
mod chess960;
mod effects;
mod evaluation;
mod fog;
mod guess;
mod material;
mod notation;
mod position;
mod redraw;
pub mod san;
mod scoresheet;
mod standard;
mod strategy;

use cozy_chess::{BitBoard, Color, Piece as Kind, Square};

use crate::kit::{Grid, colours};
use crate::{
    Cell, CellSet, Figure, Game, Gesture, Layout, Millis, Name, OptionSpec, Piece, PieceInfo, Seat, State, TimeControl,
    Traits, Vocabulary,
};

pub(super) static CHESS: Game = Game {
    id: "chess",
    name: Name::new("Chess", "国际象棋", "國際象棋"),
    family: "chess",
    revision: 1,
    seats: 2..=2,
    traits: Traits::OPEN,
    default_clock: TimeControl { increment: Some(Millis::seconds(5)), ..TimeControl::total(Millis::minutes(10)) },
    options: &[
        OptionSpec::choice("variant", &["standard", "chess960"], "In Chess960 the back ranks are shuffled.")
            .added_later(),
        OptionSpec::AUTO_END,
    ],
    gestures: &[Gesture::Move, Gesture::Promotion, Gesture::Button],
    vocabulary: Vocabulary {
        buttons: &["claim"],
        qualifiers: &["q", "r", "b", "n", "claim:"],
        marks: &["check"],
        trays: &["captured"],
        ..Vocabulary::NONE
    },
    pieces: &PIECES,
    notations: &san::NOTATIONS,
    layout: |_| Ok(layout()),
    start: |setup| standard::Chess::start(setup).map(State::new),
};

pub(super) static FOG_CHESS: Game = Game {
    id: "fog-chess",
    name: Name::new("Fog chess", "迷雾国际象棋", "迷霧國際象棋"),
    family: "chess",
    revision: 1,
    seats: 2..=2,
    traits: Traits { hidden_information: true, chance: false, takeback: false, one_device: false },
    default_clock: TimeControl::per_move(Millis::seconds(60)),
    options: &[OptionSpec::AUTO_END],
    gestures: &[Gesture::Move, Gesture::Promotion],
    vocabulary: Vocabulary { qualifiers: &["q", "r", "b", "n"], trays: &["captured"], ..Vocabulary::NONE },
    pieces: &PIECES,
    notations: &san::FOG_NOTATIONS,
    layout: |_| Ok(layout()),
    start: |setup| fog::FogChess::start(&setup).map(State::new),
};

/// Numbers its cells as [`Square`] does.
const GRID: Grid = Grid::new(8, 8);

/// In the order of [`Color`], then of [`Kind`].
static PIECES: [PieceInfo; 12] = {
    let pawn = Name::new("pawn", "兵", "兵");
    let knight = Name::new("knight", "马", "馬");
    let bishop = Name::new("bishop", "象", "象");
    let rook = Name::new("rook", "车", "車");
    let queen = Name::new("queen", "后", "后");
    let king = Name::new("king", "王", "王");
    [
        PieceInfo::new("P", "♙", pawn),
        PieceInfo::new("N", "♘", knight),
        PieceInfo::new("B", "♗", bishop),
        PieceInfo::new("R", "♖", rook),
        PieceInfo::new("Q", "♕", queen),
        PieceInfo::new("K", "♔", king),
        PieceInfo::new("p", "♟", pawn),
        PieceInfo::new("n", "♞", knight),
        PieceInfo::new("b", "♝", bishop),
        PieceInfo::new("r", "♜", rook),
        PieceInfo::new("q", "♛", queen),
        PieceInfo::new("k", "♚", king),
    ]
};

fn layout() -> Layout {
    let mut board = GRID.squares();
    board.regions.push(Figure::new("dark", BitBoard::DARK_SQUARES.iter().map(cell)));
    Layout::new(&[colours::WHITE, colours::BLACK], board)
}

fn code(colour: Color, kind: Kind) -> &'static str {
    PIECES[colour as usize * Kind::NUM + kind as usize].code
}

fn piece(colour: Color, kind: Kind) -> Piece {
    Piece::new(code(colour, kind), seat_of(colour))
}

fn seat_of(colour: Color) -> Seat {
    match colour {
        Color::White => Seat::FIRST,
        Color::Black => Seat::SECOND,
    }
}

fn colour_of(seat: Seat) -> Color {
    if seat == Seat::FIRST { Color::White } else { Color::Black }
}

fn cell(square: Square) -> Cell {
    Cell::at(square as usize)
}

fn cells(squares: BitBoard) -> CellSet {
    CellSet::from_bits(squares.0.into())
}

/// `cell` must be on [`GRID`].
fn square(cell: Cell) -> Square {
    Square::index(cell.index())
}
