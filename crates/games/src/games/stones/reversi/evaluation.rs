//! The features by which a bot judges a position.

use super::{FILE_A, FILE_H, Reversi, Shift};
use crate::games::stones::colour::Colour;
use crate::strategy::terms;
use crate::{Tally, Weights};

const CORNERS: u64 = 0x8100_0000_0000_0081;
const END_RANKS: u64 = 0xff00_0000_0000_00ff;
/// The squares that are alike by the board's symmetries.
const ALIKE: [u64; 8] = [
    CORNERS,
    0x4281_0000_0000_8142,
    0x0042_0000_0000_4200,
    0x2400_8100_0081_0024,
    0x1800_0081_8100_0018,
    0x003c_4242_4242_3c00,
    0x0000_3c24_243c_0000,
    super::CENTRE,
];
/// The full board is one stage, and each other has this many more empty squares.
const STAGE: usize = 20;

// Each row is a stage of the game. A position counts for the two that it lies between.
terms! {
    /// With an even number of empty squares, and with an odd one.
    TO_MOVE[4][2] = [0];
    DISCS[4][ALIKE.len()] = [200, 0, 0, 0, 0, 0, 0, 0];
    /// Beside an empty corner: on the edge, and on the diagonal.
    BESIDE_CORNER[4][2] = [-30, -90];
    /// By the number of moves, for the side to move and for the other.
    MOVES[4][12] ~ [-150, -100, -65, -40, -20, 0, 15, 30, 42, 54, 64, 74];
    MOVES_NEXT[4][12] ~ [-150, -100, -65, -40, -20, 0, 15, 30, 42, 54, 64, 74];
    /// Moves to a corner, and moves that are not beside an empty one: for the side to move, and for the other.
    GOOD_MOVES[4][4] = [0];
    /// Discs beside an empty square, empty squares beside its discs, and discs that a corner holds along an edge.
    SHAPE[4][3] = [0];
}

fn beside(squares: u64) -> u64 {
    Shift::ALL.iter().fold(0, |all, shift| all | shift.of(squares))
}

/// The discs that are joined to one of their corners along an edge.
fn anchored(discs: u64) -> u64 {
    let grow = |held: u64| {
        let across = ((held << 1) & !FILE_A | (held >> 1) & !FILE_H) & END_RANKS;
        held | discs & (across | (held << 8 | held >> 8) & (FILE_A | FILE_H))
    };
    (0..6).fold(discs & CORNERS, |held, _| grow(held))
}

pub(super) fn features(game: &Reversi, viewer: Colour, tally: &mut impl Tally) {
    let (empty, left) = (game.empty(), game.empty().count_ones() as usize);
    let (stage, earlier) = ((left / STAGE).min(2), (left - (left / STAGE).min(2) * STAGE) as i32);
    let (share, risky, frontier) = (earlier * Weights::PARTS / STAGE as i32, beside(CORNERS & empty), beside(empty));
    for colour in Colour::BOTH {
        let (sign, own, is_next) =
            (if colour == viewer { 1 } else { -1 }, game.discs[colour.index()], colour != game.turn);
        let mut add = |term: crate::strategy::Term, column, count: u32| {
            tally.add_parts(term.at(stage, column), sign * count as i32 * (Weights::PARTS - share));
            tally.add_parts(term.at(stage + 1, column), sign * count as i32 * share);
        };
        let moves = if is_next { game.moves_of(colour) } else { game.moves };
        add(TO_MOVE, left % 2, (!is_next).into());
        ALIKE.iter().enumerate().for_each(|(column, squares)| add(DISCS, column, (own & squares).count_ones()));
        (0..2).for_each(|column| add(BESIDE_CORNER, column, (own & risky & ALIKE[1 + column]).count_ones()));
        add(if is_next { MOVES_NEXT } else { MOVES }, moves.count_ones() as usize, 1);
        add(GOOD_MOVES, 2 * usize::from(is_next), (moves & CORNERS).count_ones());
        add(GOOD_MOVES, 2 * usize::from(is_next) + 1, (moves & !risky).count_ones());
        for (column, squares) in [own & frontier, empty & beside(own), anchored(own)].into_iter().enumerate() {
            add(SHAPE, column, squares.count_ones());
        }
    }
}
