//! Deals afresh what a viewer of fog chess cannot know.
//!
//! It walks the board square by square, and uses neither the view nor the attack tables, so that it can find
//! their leaks.

use cozy_chess::{BitBoard, Color, Move, Piece as Kind, Rank, Square};

use super::material::{starting_count, surplus};
use super::position::{Capture, END_RANKS, PROMOTIONS, Position};
use super::scoresheet::Scoresheet;
use crate::Chance;

const LINES: [(i8, i8); 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
const LEAPS: [(i8, i8); 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// What a side can tell about the board.
struct Knowledge {
    /// It knows what stands on these, or that nothing does.
    fixed: BitBoard,
    /// Something on these stops a pawn.
    blocking: BitBoard,
}

impl Knowledge {
    fn of(viewer: Color, position: &Position) -> Self {
        let mut known = Self { fixed: position.army(viewer), blocking: BitBoard::EMPTY };
        for (from, _, kind) in position.within(position.army(viewer)) {
            match kind {
                Kind::Pawn => known.add_pawn(position, from, viewer),
                Kind::Knight => known.add_lines(position, from, &LEAPS, 1),
                Kind::Bishop => known.add_lines(position, from, &LINES[4..], 7),
                Kind::Rook => known.add_lines(position, from, &LINES[..4], 7),
                Kind::Queen => known.add_lines(position, from, &LINES, 7),
                Kind::King => known.add_lines(position, from, &LINES, 1),
            }
        }
        if viewer == position.turn {
            known.fixed |= position.en_passant_victim().into_iter().collect();
        }
        known
    }

    fn add_lines(&mut self, position: &Position, from: Square, directions: &[(i8, i8)], range: i8) {
        for (files, ranks) in directions {
            for square in (1..=range).map_while(|steps| from.try_offset(files * steps, ranks * steps)) {
                self.fixed |= square.bitboard();
                if position.occupied().has(square) {
                    break;
                }
            }
        }
    }

    fn add_pawn(&mut self, position: &Position, from: Square, colour: Color) {
        let forward = if colour == Color::White { 1 } else { -1 };
        // A diagonal that stays in the fog holds nothing to take.
        self.add_lines(position, from, &[(-1, forward), (1, forward)], 1);
        let range = if from.rank() == Rank::Second.relative_to(colour) { 2 } else { 1 };
        for square in (1..=range).filter_map(|steps| from.try_offset(0, forward * steps)) {
            if position.occupied().has(square) {
                self.blocking |= square.bitboard();
                break;
            }
            self.fixed |= square.bitboard();
        }
    }
}

/// The position with new places, promotions and rights for the enemy pieces that `viewer` does not see.
pub(super) fn enemy_of(viewer: Color, position: &Position, chance: &mut dyn Chance) -> Position {
    let Knowledge { fixed, blocking } = Knowledge::of(viewer, position);
    let enemy = !viewer;
    let mut twin = *position;

    let mut kinds = Vec::new();
    for (square, _, kind) in position.within(!fixed) {
        kinds.push(if surplus(&twin, enemy, kind) > 0 { Kind::Pawn } else { kind });
        twin.clear(square.bitboard());
    }
    chance.shuffle(&mut kinds);
    let places = (blocking & !fixed).iter().chain(shuffled(!fixed & !blocking, chance));
    for (square, kind) in places.zip(kinds) {
        twin.put(square, enemy, maybe_promoted(kind, square, chance));
    }

    twin.castling &= position.army(viewer);
    twin.castling |= twin.rooks_placed_to_castle(enemy).iter().filter(|_| chance.below(2) == 0).collect();
    if viewer != position.turn {
        twin.en_passant = None;
    }
    twin
}

/// Any game at all with this side to move.
pub(super) fn everything(turn: Color, move_number: u32, chance: &mut dyn Chance) -> (Position, Scoresheet) {
    let mut position = Position::empty(turn);
    let mut sheet = Scoresheet::new(chance.below(2), move_number);
    let mut places = shuffled(BitBoard::FULL, chance).into_iter();
    for colour in Color::ALL {
        for kind in Kind::ALL {
            for square in places.by_ref().take(starting_count(kind) as usize) {
                if kind == Kind::King || chance.below(2) == 0 {
                    position.put(square, colour, maybe_promoted(kind, square, chance));
                    continue;
                }
                sheet.lost[colour as usize][kind as usize] += 1;
                if colour == turn && sheet.quiet_plies == 0 {
                    sheet.capture = Some(Capture { square, kind });
                }
            }
        }
    }
    (position, sheet)
}

pub(super) fn any_move(chance: &mut dyn Chance) -> Move {
    let [from, to] = [(); 2].map(|()| Square::index(chance.below(Square::NUM as u32) as usize));
    Move { from, to, promotion: PROMOTIONS.get(chance.below(8) as usize).copied() }
}

fn maybe_promoted(kind: Kind, square: Square, chance: &mut dyn Chance) -> Kind {
    let promotes = kind == Kind::Pawn && (END_RANKS.has(square) || chance.below(4) == 0);
    chance.choose(&PROMOTIONS).copied().filter(|_| promotes).unwrap_or(kind)
}

fn shuffled(squares: BitBoard, chance: &mut dyn Chance) -> Vec<Square> {
    let mut squares: Vec<_> = squares.iter().collect();
    chance.shuffle(&mut squares);
    squares
}
