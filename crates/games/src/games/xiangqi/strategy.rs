//! What a bot makes of a position.

use super::piece::{Colour, Kind};
use super::points::{GRID, Move};
use super::position::Position;

/// In the order of [`Kind`].
const VALUES: [i32; 7] = [0, 200, 200, 420, 900, 450, 100];
const GENERAL_PRIZE: i32 = 5000;

fn strength(position: &Position, colour: Colour) -> i32 {
    let board = &position.board;
    let target = board.general(!colour);
    let worth = |cell| {
        let Some(man) = position.true_man_at(cell) else { return 0 };
        let nearness = target.map_or(0, |general| 13 - GRID.distance(cell, general));
        let placement = match man.kind {
            _ if board.face_down().contains(cell) => -20,
            Kind::Soldier if colour.half().contains(cell) => 3 * nearness,
            Kind::Soldier => 30 + 8 * nearness,
            Kind::Horse => 8 * nearness.min(10),
            Kind::Chariot => 3 * nearness + 2 * board.targets(colour, cell).len() as i32,
            Kind::Cannon => target.map_or(0, |general| 30 * i32::from(general.0 % 9 == cell.0 % 9)),
            Kind::General => -4 * GRID.distance(cell, crate::Cell(if colour == Colour::Red { 4 } else { 85 })),
            Kind::Advisor | Kind::Elephant => 0,
        };
        VALUES[man.kind as usize] + placement
    };
    board.side(colour).into_iter().map(worth).sum()
}

pub(super) fn evaluate(position: &Position, colour: Colour) -> i32 {
    strength(position, colour) - strength(position, !colour)
}

pub(super) fn gain(position: &Position, Move { from, to }: Move) -> i32 {
    let Some(taken) = position.true_man_at(to) else { return 0 };
    let prize = if taken.kind == Kind::General { GENERAL_PRIZE } else { VALUES[taken.kind as usize] };
    prize - position.board.kind_at(from).map_or(0, |kind| VALUES[kind as usize] / 16)
}
