//! SFEN for positions, and USI for moves.

use super::kind::Kind;
use super::position::{Move, Position};
use super::squares::Squares;
use super::{GRID, SEATS, SENTE};
use crate::error::quoted;
use crate::kit::fen;
use crate::{Cell, Seat, SetupError};

const TURNS: [&str; 2] = ["b", "w"];
pub(super) const PROMOTES: &str = "+";

pub(super) fn cell_name(cell: Cell) -> String {
    let (file, rank) = GRID.file_and_rank(cell);
    [b'9' - file as u8, b'i' - rank as u8].map(char::from).iter().collect()
}

fn read_cell(file: u8, rank: u8) -> Option<Cell> {
    GRID.cell(i32::from(b'9') - i32::from(file), i32::from(b'i') - i32::from(rank))
}

/// A drop names its piece with a capital, whoever makes it.
pub(super) fn drop_prefix(kind: Kind) -> String {
    format!("{}*", kind.code(SENTE))
}

pub(super) fn read_move(text: &str) -> Option<Move> {
    match *text.as_bytes() {
        [letter, b'*', file, rank] => {
            let is_named = |kind: &Kind| kind.code(SENTE).as_bytes().eq_ignore_ascii_case(&[letter]);
            Some(Move::Drop { kind: Kind::IN_HAND.into_iter().find(is_named)?, to: read_cell(file, rank)? })
        }
        [from_file, from_rank, file, rank, ref suffix @ ..] if matches!(suffix, [] | [b'+']) => Some(Move::Step {
            from: read_cell(from_file, from_rank)?,
            to: read_cell(file, rank)?,
            promotes: !suffix.is_empty(),
        }),
        _ => None,
    }
}

pub(super) fn write_move(mv: Move) -> String {
    match mv {
        Move::Step { from, to, promotes } => cell_name(from) + &cell_name(to) + if promotes { PROMOTES } else { "" },
        Move::Drop { kind, to } => drop_prefix(kind) + &cell_name(to),
    }
}

/// The position and its move number. The fields after the turn may be left out.
pub(super) fn read_sfen(text: &str) -> Result<(Position, u32), SetupError> {
    let mut fields = text.split_whitespace();
    let board = fields.next();
    let mut position = read_board(board, fen::read_turn(fields.next(), TURNS)?)?;
    read_hands(fields.next().filter(|field| *field != "-").unwrap_or_default(), &mut position)?;
    let move_number = fen::read_number(fields.next(), "move number")?.unwrap_or(1).max(1);
    fen::expect_end(fields)?;

    if SEATS.iter().all(|seat| position.king(*seat).is_none()) {
        return Err(SetupError::position("there is no king"));
    }
    if position.is_in_check(position.turn().opponent()) {
        return Err(SetupError::position("the side that has just moved is in check"));
    }
    Ok((position, move_number))
}

pub(super) fn read_board(field: Option<&str>, turn: Seat) -> Result<Position, SetupError> {
    let mut position = Position::empty(turn);
    for (cell, token) in fen::read_ranks(GRID, field)? {
        let (owner, kind) = read_piece(token, &Kind::ALL).ok_or_else(|| fen::unknown_piece(token))?;
        let refused = |cause| Err(SetupError::position(format!("the {} on {} {cause}", kind.name(), cell_name(cell))));
        if kind.dead_squares(owner).has(cell) {
            return refused("could never move");
        }
        if kind == Kind::Pawn && !(position.pawns(owner) & Squares::file_of(cell)).is_empty() {
            return refused("is its side's second on that file");
        }
        if kind == Kind::King && position.king(owner).is_some() {
            return refused("is its side's second");
        }
        check_supply(&position, kind.unpromoted())?;
        position.put(cell, owner, kind);
    }
    Ok(position)
}

fn read_piece(token: &str, kinds: &[Kind]) -> Option<(Seat, Kind)> {
    kinds.iter().flat_map(|kind| SEATS.map(|owner| (owner, *kind))).find(|(owner, kind)| kind.code(*owner) == token)
}

fn read_hands(field: &str, position: &mut Position) -> Result<(), SetupError> {
    let unreadable = || SetupError::position(format!("`{}` is not a list of pieces in hand", quoted(field)));
    for entry in field.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let (digits, token) = entry.split_at(entry.bytes().take_while(u8::is_ascii_digit).count());
        let (owner, kind) = read_piece(token, &Kind::IN_HAND).ok_or_else(unreadable)?;
        for _ in 0..if digits.is_empty() { 1 } else { digits.parse::<u8>().map_err(|_| unreadable())? } {
            check_supply(position, kind)?;
            position.add_to_hand(owner, kind);
        }
    }
    Ok(())
}

/// Whether the set has one more piece of an unpromoted kind to give.
fn check_supply(position: &Position, kind: Kind) -> Result<(), SetupError> {
    let on_board = position.within(position.occupied()).filter(|(_, other)| other.unpromoted() == kind).count();
    let held = SEATS.into_iter().flat_map(|seat| position.hand(seat)).filter(|(other, _)| *other == kind);
    if on_board as u32 + held.map(|(_, count)| u32::from(count)).sum::<u32>() < kind.in_a_set() {
        return Ok(());
    }
    Err(SetupError::position(format!("too many pieces: a set has {} {}s", kind.in_a_set(), kind.name())))
}

pub(super) fn write_sfen(position: &Position, move_number: u32) -> String {
    let ranks = fen::write_ranks(GRID, |cell| position.at(cell).map(|(owner, kind)| kind.code(owner)));
    let entry = |owner, (kind, count): (Kind, u8)| match count {
        1 => kind.code(owner).to_owned(),
        _ => format!("{count}{}", kind.code(owner)),
    };
    let hands: String = SEATS.into_iter().flat_map(|seat| position.hand(seat).map(move |h| entry(seat, h))).collect();
    let hands = if hands.is_empty() { "-" } else { &hands };
    format!("{ranks} {} {hands} {move_number}", TURNS[position.turn().index()])
}
