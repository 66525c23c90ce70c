//! Games whose men step along lines to make three in a row.

mod diagonal_three;
mod men;
mod nine_mens;
mod plan;
mod repetition;

pub(super) use diagonal_three::GAME as DIAGONAL_THREE;
pub(super) use nine_mens::GAME as NINE_MENS;

/// Room for the larger of the two boards.
type Points = crate::kit::Bitboard<24>;
