//! FEN for positions, UCI for moves, and moves as inputs.

use cozy_chess::{BitBoard, Color, Move, Piece as Kind, Rank, Square};

use super::castling::Castle;
use super::position::{END_RANKS, PROMOTIONS, Position};
use super::scoresheet::Scoresheet;
use super::{GRID, cell, cells, code, colour_of, material, square};
use crate::error::quoted;
use crate::kit::fen;
use crate::{Arrangement, Input, Inputs, SetupError};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const TURNS: [&str; 2] = ["w", "b"];

/// Reads a FEN, or without one gives the usual start. The fields after the turn may be left out.
pub(super) fn read_fen(text: Option<&str>, is_chess960: bool) -> Result<(Position, Scoresheet), SetupError> {
    let mut fields = text.unwrap_or(START).split_whitespace();
    let tokens = fen::read_ranks(GRID, fields.next())?;
    let mut position = Position::empty(colour_of(fen::read_turn(fields.next(), TURNS)?));
    position.is_chess960 = is_chess960;
    for (cell, token) in tokens {
        let mut pieces = Color::ALL.into_iter().flat_map(|colour| Kind::ALL.map(|kind| (colour, kind)));
        let (colour, kind) =
            pieces.find(|(c, kind)| code(*c, *kind) == token).ok_or_else(|| fen::unknown_piece(token))?;
        position.put(square(cell), colour, kind);
    }
    check_armies(&position)?;

    let given = |field: &&str| *field != "-";
    position.castling = read_castling(&position, fields.next().filter(given).unwrap_or_default())?;
    position.en_passant = fields.next().filter(given).map(|text| read_en_passant(&position, text)).transpose()?;
    position.forget_idle_en_passant();
    let quiet_plies = fen::read_number(fields.next(), "count of plies")?.unwrap_or(0);
    // Collections of problems often number their first move 0.
    let move_number = fen::read_number(fields.next(), "move number")?.unwrap_or(1).max(1);
    fen::expect_end(fields)?;
    Ok((position, Scoresheet::new(quiet_plies, move_number)))
}

fn check_armies(position: &Position) -> Result<(), SetupError> {
    for (colour, name) in [(Color::White, "White"), (Color::Black, "Black")] {
        if position.pieces(colour, Kind::King).len() != 1 {
            return Err(SetupError::position(format!("{name} must have exactly one king")));
        }
        if material::has_too_many(position, colour) {
            return Err(SetupError::position(format!("{name} has too many pieces, even with promotions")));
        }
    }
    match (position.all(Kind::Pawn) & END_RANKS).next_square() {
        Some(square) => Err(SetupError::position(format!("a pawn cannot stand on {square}"))),
        None => Ok(()),
    }
}

/// The letter of a castling right in X-FEN: `K` or `Q` for the outermost rook of a wing, and else the rook's file.
fn castling_letter(position: &Position, colour: Color, castle: Castle) -> char {
    let mut rooks = position.castles(colour).map(|other| other.rook);
    let letter = match castle.rook > castle.king {
        true if rooks.next_back() == Some(castle.rook) => 'k',
        false if rooks.next() == Some(castle.rook) => 'q',
        _ => castle.rook.file().into(),
    };
    if colour == Color::White { letter.to_ascii_uppercase() } else { letter }
}

/// In Chess960 any right may be given by its rook's file, as in Shredder-FEN.
fn read_castling(position: &Position, text: &str) -> Result<BitBoard, SetupError> {
    let mut rights = BitBoard::EMPTY;
    for letter in text.chars() {
        let (colour, lower) =
            (if letter.is_ascii_uppercase() { Color::White } else { Color::Black }, letter.to_ascii_lowercase());
        if !(matches!(lower, 'k' | 'q') || position.is_chess960 && matches!(lower, 'a'..='h')) {
            return Err(SetupError::position(format!("`{}` is not a list of castling rights", quoted(text))));
        }
        let is_named = |castle: &Castle| {
            castling_letter(position, colour, *castle) == letter || char::from(castle.rook.file()) == lower
        };
        let Some(castle) = position.castles(colour).find(is_named) else {
            return Err(SetupError::position(format!("the castling right `{letter}` needs king and rook at home")));
        };
        let is_rival = |other: Castle| other.king_to == castle.king_to && other.rook != castle.rook;
        if position.castles(colour).any(|other| is_rival(other) && rights.has(other.rook)) {
            return Err(SetupError::position("two rooks on one side of a king cannot both castle"));
        }
        rights |= castle.rook.bitboard();
    }
    Ok(rights)
}

fn read_en_passant(position: &Position, text: &str) -> Result<Square, SetupError> {
    let mover = !position.turn;
    let was_passed = |passed: &Square| {
        let [from, over, to] =
            [Rank::Second, Rank::Third, Rank::Fourth].map(|rank| Square::new(passed.file(), rank.relative_to(mover)));
        *passed == over
            && position.pieces(mover, Kind::Pawn).has(to)
            && position.occupied().is_disjoint(from.bitboard() | over.bitboard())
    };
    let passed = GRID.parse(text).map(square).filter(was_passed);
    passed.ok_or_else(|| SetupError::position(format!("no pawn has just passed over `{}`", quoted(text))))
}

/// A king and a rook that stand on their usual squares may castle.
pub(super) fn compose_fen(arrangement: &Arrangement) -> String {
    let holds =
        |name, code| GRID.parse(name).and_then(|cell| arrangement.at(cell)).is_some_and(|piece| piece.code == code);
    let mut rights = String::new();
    for (king, rook, [long, home, short], letters) in
        [("K", "R", ["a1", "e1", "h1"], ['K', 'Q']), ("k", "r", ["a8", "e8", "h8"], ['k', 'q'])]
    {
        let kept =
            letters.into_iter().zip([short, long]).filter(|(_, corner)| holds(home, king) && holds(corner, rook));
        rights.extend(kept.map(|(letter, _)| letter));
    }
    format!("{} {} {rights}", arrangement.ranks(GRID), arrangement.turn(TURNS))
}

pub(super) fn write_fen(position: &Position, sheet: &Scoresheet) -> String {
    let ranks = fen::write_ranks(GRID, |cell| position.at(square(cell)).map(|(colour, kind)| code(colour, kind)));
    let rights_of = |colour| {
        let kept = position.castles(colour).rev().filter(|castle| position.castling.has(castle.rook));
        kept.map(move |castle| castling_letter(position, colour, castle))
    };
    let rights: String = Color::ALL.into_iter().flat_map(rights_of).collect();
    let rights = if rights.is_empty() { "-" } else { &rights };
    let passed = position.en_passant.map_or_else(|| "-".to_owned(), |square| square.to_string());
    format!("{ranks} {} {rights} {passed} {} {}", TURNS[position.turn as usize], sheet.quiet_plies, sheet.move_number)
}

fn promotion_letter(kind: Kind) -> &'static str {
    code(Color::Black, kind)
}

pub(super) fn read_move(text: &str) -> Option<Move> {
    let (from, rest) = GRID.split_cell(text)?;
    let (to, rest) = GRID.split_cell(rest)?;
    let promotion = match rest {
        "" => None,
        letter => Some(PROMOTIONS.into_iter().find(|kind| promotion_letter(*kind) == letter)?),
    };
    Some(Move { from: square(from), to: square(to), promotion })
}

pub(super) fn write_move(mv: Move) -> String {
    GRID.pair_name(cell(mv.from), cell(mv.to)) + mv.promotion.map_or("", promotion_letter)
}

/// Offers the moves from `from` to each of `targets`, with `prefix` before their text.
pub(super) fn offer(position: &Position, prefix: &str, from: Square, targets: BitBoard, inputs: &mut Inputs) {
    let step = |targets| {
        let mut name = GRID.name(cell(from));
        name.insert_str(0, prefix);
        Input::step(cell(from), name, cells(targets))
    };
    let promoting = position.promoting(from, targets);
    if targets != promoting {
        inputs.push(step(targets ^ promoting));
    }
    if !promoting.is_empty() {
        for kind in PROMOTIONS {
            inputs.push(Input { suffix: promotion_letter(kind), ..step(promoting) });
        }
    }
}
