//! What a bot makes of a move before it plays it.

use cozy_chess::{
    BitBoard, Color, Move, Piece as Kind, Square, get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks,
    get_rook_moves,
};

use super::position::Position;
use crate::strategy::WINNING_GAIN;

/// In the order of [`Kind`].
pub(super) const VALUES: [i32; Kind::NUM] = [100, 315, 325, 510, 960, 0];

#[inline]
pub(super) fn attacks(kind: Kind, colour: Color, from: Square, occupied: BitBoard) -> BitBoard {
    match kind {
        Kind::Pawn => get_pawn_attacks(from, colour),
        Kind::Knight => get_knight_moves(from),
        Kind::Bishop => get_bishop_moves(from, occupied),
        Kind::Rook => get_rook_moves(from, occupied),
        Kind::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        Kind::King => get_king_moves(from),
    }
}

/// Whether the side that is not to move attacks a square.
fn is_attacked(position: &Position, square: Square, occupied: BitBoard) -> bool {
    let (colour, enemies) = (position.turn, position.army(!position.turn));
    Kind::ALL.iter().any(|kind| !attacks(*kind, colour, square, occupied).is_disjoint(enemies & position.all(*kind)))
}

pub(super) fn gain(position: &Position, mv: Move) -> i32 {
    if !position.army(!position.turn).has(mv.to) && mv.promotion.is_none() {
        return 0;
    }
    let value = |square| position.at(square).map_or(0, |(_, kind)| VALUES[kind as usize]);
    let promoted = if mv.promotion == Some(Kind::Queen) { VALUES[Kind::Queen as usize] } else { 0 };
    match (value(mv.to) + promoted, value(mv.from)) {
        _ if position.pieces(!position.turn, Kind::King).has(mv.to) => WINNING_GAIN,
        (0, _) => 0,
        (won, own) if own > won + 50 && is_attacked(position, mv.to, position.occupied() ^ mv.from.bitboard()) => {
            won - own
        }
        (won, own) => won - own / 16,
    }
}

/// Whether the piece that moves would attack the enemy's king.
pub(super) fn checks(position: &Position, mv: Move) -> bool {
    let king = position.pieces(!position.turn, Kind::King);
    let reach = |(colour, kind)| attacks(mv.promotion.unwrap_or(kind), colour, mv.to, position.occupied());
    position.at(mv.from).is_some_and(|piece| !reach(piece).is_disjoint(king))
}

/// Whether an enemy could take the king of the side to move.
pub(super) fn is_in_check(position: &Position) -> bool {
    let king = position.pieces(position.turn, Kind::King).next_square();
    king.is_some_and(|king| is_attacked(position, king, position.occupied()))
}
