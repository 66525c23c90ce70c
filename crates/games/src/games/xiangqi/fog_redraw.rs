//! Other truths that a viewer of fog xiangqi cannot rule out.
//!
//! The rules of sight are stated here a second time, point by point and apart from the view, so that a view which
//! shows too much differs between a position and its twin.

use super::board::{Army, Board};
use super::legality::Check;
use super::piece::{Colour, Kind, Man};
use super::points::{GRID, Move, POINTS, Points};
use super::position::{Position, list};
use super::reach::{DIAGONAL, ORTHOGONAL};
use crate::{Cell, Chance};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    Nothing,
    Occupied,
    Exactly(Option<Man>),
}

/// Moves the enemy's pieces about at random, keeping each change that `colour` would not notice.
pub(super) fn for_side(position: &Position, colour: Colour, chance: &mut dyn Chance) -> Position {
    const TRIES_PER_PIECE: usize = 6;
    let known = knowledge(&position.board, colour);
    let mut twin = position.clone();
    for _ in 0..TRIES_PER_PIECE {
        for from in twin.board.side(!colour) {
            let Some(man) = twin.board.man_at(from) else { continue };
            let places = (Points::ALL - twin.board.side(colour)).filter(|to| {
                man.can_stand_on(to) && twin.board.man_at(to).is_none_or(|other| other.can_stand_on(from))
            });
            let Some(&to) = chance.choose(&Vec::from_iter(places)) else { continue };
            let mut board = twin.board.after(Move { from, to });
            if let Some(other) = twin.board.man_at(to) {
                board.put(from, other);
            }
            if knowledge(&board, colour) == known {
                twin.board = board;
            }
        }
    }
    twin
}

/// Another game altogether, with the same move number and side to move.
pub(super) fn for_spectator(position: &Position, chance: &mut dyn Chance) -> Position {
    const MOST_ROUNDS: u32 = 40;
    let mut twin = Position::opening(Army::Xiangqi);
    let mut moves = Vec::new();
    for _ in 0..2 * (1 + chance.below(MOST_ROUNDS)) + position.turn as u32 {
        moves.clear();
        list(twin.board.moves(twin.turn, Check::Ignored), &mut moves);
        moves.retain(|step| twin.board.kind_at(step.to) != Some(Kind::General));
        let Some(step) = chance.choose(&moves) else { break };
        twin.play(*step);
    }
    (twin.turn, twin.round) = (position.turn, position.round);
    twin
}

pub(super) fn any_move(chance: &mut dyn Chance) -> Move {
    let [from, to] = [(); 2].map(|()| Cell::at(chance.below(POINTS as u32) as usize));
    Move { from, to }
}

fn knowledge(board: &Board, colour: Colour) -> [Known; POINTS] {
    let (mut seen, mut felt) = (Points::NONE, Vec::new());
    let is_occupied = |cell: &Cell| board.kind_at(*cell).is_some();
    for (from, man) in board.men(board.side(colour)) {
        seen |= Points::of(from) | board.targets(colour, from);
        let block = |(x, y), within: Points| {
            GRID.offset(from, (2 * x, 2 * y)).filter(|beyond| within.contains(*beyond)).and(GRID.offset(from, (x, y)))
        };
        match man.kind {
            Kind::Cannon => felt.extend(ORTHOGONAL.map(|way| GRID.ray(from, way).find(is_occupied))),
            Kind::Horse => felt.extend(ORTHOGONAL.map(|way| block(way, Points::ALL))),
            Kind::Elephant => felt.extend(DIAGONAL.map(|way| block(way, colour.half()))),
            Kind::General => {
                let file = || GRID.ray(from, (0, if colour == Colour::Red { 1 } else { -1 }));
                if file().find_map(|cell| board.kind_at(cell)) == Some(Kind::General) {
                    seen |= file().take_while(|cell| !is_occupied(cell)).collect();
                }
            }
            Kind::Advisor | Kind::Chariot | Kind::Soldier => {}
        }
    }
    let mut known = [Known::Nothing; POINTS];
    for cell in felt.into_iter().flatten().filter(is_occupied) {
        known[cell.index()] = Known::Occupied;
    }
    for cell in seen {
        known[cell.index()] = Known::Exactly(board.man_at(cell));
    }
    known
}
