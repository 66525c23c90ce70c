//! What a bot makes of a position.

use super::GRID;
use super::kind::Kind;
use super::position::{Move, Position};
use crate::Seat;

/// In the order of [`Kind`].
const VALUES: [i32; Kind::ALL.len()] = [640, 570, 440, 370, 260, 230, 60, 0, 950, 830, 440, 440, 440, 420];

fn strength(position: &Position, seat: Seat) -> i32 {
    let nearness = |cell, king: Seat| position.king(king).map_or(0, |king| (9 - GRID.distance(cell, king)).max(0));
    let placed = position.within(position.army(seat)).map(|(cell, kind)| match kind {
        Kind::King => 0,
        Kind::Gold | Kind::Silver => VALUES[kind as usize] + 8 * nearness(cell, seat.opponent()) + nearness(cell, seat),
        _ => VALUES[kind as usize] + 6 * nearness(cell, seat.opponent()),
    });
    let held = position.hand(seat).map(|(kind, count)| (VALUES[kind as usize] + 25) * i32::from(count));
    placed.chain(held).sum()
}

pub(super) fn evaluate(position: &Position, seat: Seat) -> i32 {
    strength(position, seat) - strength(position, seat.opponent())
}

pub(super) fn gain(position: &Position, mv: Move) -> i32 {
    let Move::Step { from, to, promotes } = mv else { return 0 };
    let value = |cell| position.kind_at(cell).map(|kind| VALUES[kind as usize]);
    value(to).map_or(0, |taken| taken + i32::from(promotes) - value(from).unwrap_or(0) / 20)
}
