//! What an army can consist of, and what it can mate with.

use cozy_chess::{BitBoard, Color, Piece as Kind};

use super::position::{PROMOTIONS, Position};

/// How many of a kind each side starts with.
pub(super) fn starting_count(kind: Kind) -> u32 {
    match kind {
        Kind::Pawn => 8,
        Kind::Knight | Kind::Bishop | Kind::Rook => 2,
        Kind::Queen | Kind::King => 1,
    }
}

/// How many pieces of a kind can only have come from promotion.
pub(super) fn surplus(position: &Position, colour: Color, kind: Kind) -> u32 {
    position.pieces(colour, kind).len().saturating_sub(starting_count(kind))
}

pub(super) fn has_too_many(position: &Position, colour: Color) -> bool {
    let promoted: u32 = PROMOTIONS.into_iter().map(|kind| surplus(position, colour, kind)).sum();
    position.pieces(colour, Kind::Pawn).len() + promoted > starting_count(Kind::Pawn)
}

/// Whether the pieces on the board allow `colour` to mate, even if only with the other side's help.
pub(super) fn can_mate(position: &Position, colour: Color) -> bool {
    let [pawns, knights, bishops, _, queens, kings] = Kind::ALL.map(|kind| position.all(kind));
    let force = position.army(colour) & !kings;
    if force.is_empty() {
        false
    } else if force.is_subset(bishops) {
        // The king's squares of the other shade must be blocked by a piece that cannot parry the check.
        let one_shade = bishops.is_subset(BitBoard::DARK_SQUARES) || bishops.is_subset(BitBoard::LIGHT_SQUARES);
        !one_shade || !(pawns | knights).is_empty()
    } else if force.len() == 1 && force.is_subset(knights) {
        // A queen that hems in her king can always take the knight.
        !position.army(!colour).is_subset(kings | queens)
    } else {
        true
    }
}
