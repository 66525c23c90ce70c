//! The features by which a bot judges a position.

use cozy_chess::{
    BitBoard, Color, Piece as Kind, Square, get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves,
};

use super::position::Position;
use super::strategy::{VALUES, attacks};
use super::{GRID, cell};
use crate::strategy::terms;
use crate::{Tally, Weights};

const KINDS: usize = Kind::NUM;
/// What a piece adds to an attack on the king.
const MENACE: [usize; KINDS] = [0, 2, 2, 3, 5, 0];
/// The menace of a whole army. The less of it is left, the more it is an ending.
const OPENING: i32 = 19;

// A term with two rows, or two for each kind, has the first for the opening and the second for the ending.
terms! {
    TO_MOVE[1][1] = [10];
    MATERIAL[2][KINDS] = VALUES;
    BISHOP_PAIR[1][1] = [30];
    RANK[2 * KINDS][8] ~ [0];
    FILE[2 * KINDS][4] ~ [0];
    SQUARE[KINDS][32] = [0];
    /// By the steps to the enemy's king.
    DISTANCE[KINDS][10] ~ [0];
    /// For each square that it can go to, and that no enemy pawn guards.
    MOBILITY[2][KINDS] = [0, 4, 4, 2, 1, 0];
    PASSED_PAWN[2][8] ~ [0, 5, 10, 25, 45, 80, 120, 0];
    /// Doubled, and isolated.
    WEAK_PAWN[2][2] = [-12];
    OPEN_FILE[1][1] = [18];
    /// By the pawns in front of the king.
    SHELTER[2][4] ~ [0];
    /// By the menace of the pieces that attack a square beside the enemy's king.
    SIEGE[1][12] ~ [0, 0, 4, 9, 16, 25, 36, 49, 64, 81, 100, 120];
    /// By whether this side is to move and whether the piece is guarded: an enemy that it attacks.
    THREAT[4][KINDS] = [0];
    /// A piece that another guards.
    GUARDED[1][KINDS] = [0];
    /// For each square from which a bishop, a rook, a queen or a knight could come to attack the king.
    EXPOSURE[1][4] = [-3, -3, -3, 0];
    /// For each step between the kings, for a side that has little left to beat.
    CLOSING_IN[1][1] = [-8];
}

/// One side's features.
struct Side<'a, T> {
    position: &'a Position,
    colour: Color,
    sign: i32,
    /// In parts of a whole, how far the enemy's army is from an ending.
    danger: i32,
    tally: &'a mut T,
}

fn ahead_of(square: Square, colour: Color) -> BitBoard {
    let rank = 8 * square.rank() as u32;
    BitBoard(if colour == Color::White { u64::MAX << rank << 8 } else { (1 << rank) - 1 })
}

fn menace(position: &Position, colour: Color) -> i32 {
    Kind::ALL.iter().map(|kind| position.pieces(colour, *kind).len() as i32 * MENACE[*kind as usize] as i32).sum()
}

impl<'a, T: Tally> Side<'a, T> {
    fn new(position: &'a Position, colour: Color, sign: i32, tally: &'a mut T) -> Self {
        let danger = menace(position, !colour).min(OPENING) * Weights::PARTS / OPENING;
        Self { position, colour, sign, danger, tally }
    }

    fn add(&mut self, feature: usize, count: u32) {
        self.tally.add(feature, self.sign * count as i32);
    }

    /// `feature` is given 0 for the opening, and 1 for the ending.
    fn blend(&mut self, feature: impl Fn(usize) -> usize, count: u32) {
        self.tally.add_parts(feature(0), self.sign * count as i32 * self.danger);
        self.tally.add_parts(feature(1), self.sign * count as i32 * (Weights::PARTS - self.danger));
    }

    #[inline]
    fn place(&mut self, kind: Kind, square: Square, target: Square) {
        let (row, file) = (kind as usize, square.file() as usize);
        let (rank, file) = (square.rank().relative_to(self.colour) as usize, file.min(7 - file));
        self.blend(|phase| RANK.at(2 * row + phase, rank), 1);
        self.blend(|phase| FILE.at(2 * row + phase, file), 1);
        self.add(SQUARE.at(row, 4 * rank + file), 1);
        self.add(DISTANCE.at(row, GRID.distance(cell(square), cell(target)) as usize), 1);
    }

    fn pawn(&mut self, pawn: Square) {
        let [own, enemy] = [self.colour, !self.colour].map(|colour| self.position.pieces(colour, Kind::Pawn));
        let (file, ahead, rank) = (pawn.file(), ahead_of(pawn, self.colour), pawn.rank().relative_to(self.colour));
        if enemy.is_disjoint(ahead & (file.adjacent() | file.bitboard())) {
            self.blend(|phase| PASSED_PAWN.at(phase, rank as usize), 1);
        }
        self.blend(|phase| WEAK_PAWN.at(phase, 0), (!own.is_disjoint(ahead & file.bitboard())).into());
        self.blend(|phase| WEAK_PAWN.at(phase, 1), own.is_disjoint(file.adjacent()).into());
    }

    fn king(&mut self, king: Square, target: Square) {
        let (position, colour, own) = (self.position, self.colour, self.position.army(self.colour));
        let shelter = get_king_moves(king) & ahead_of(king, colour) & position.pieces(colour, Kind::Pawn);
        self.blend(|phase| SHELTER.at(phase, shelter.len() as usize), 1);
        let (diagonal, straight) = (get_bishop_moves(king, own), get_rook_moves(king, own));
        let ways = [diagonal, straight, diagonal | straight, get_knight_moves(king)];
        for (column, kind) in [Kind::Bishop, Kind::Rook, Kind::Queen, Kind::Knight].into_iter().enumerate() {
            let can_come = !position.pieces(!colour, kind).is_empty();
            self.add(EXPOSURE.of(column), u32::from(can_come) * (ways[column] & !own).len());
        }
        if menace(position, !colour) < 3 && menace(position, colour) > 2 {
            self.add(CLOSING_IN.of(0), GRID.distance(cell(king), cell(target)) as u32);
        }
    }

    /// Returns the squares that the side covers.
    fn pieces(&mut self) -> BitBoard {
        let (position, colour, mut covered, mut siege) = (self.position, self.colour, BitBoard::EMPTY, 0);
        let Some(target) = position.pieces(!colour, Kind::King).next_square() else { return covered };
        let guarded = position.pieces(!colour, Kind::Pawn).iter().map(|at| attacks(Kind::Pawn, !colour, at, covered));
        let (safe, ring) = (!guarded.fold(position.army(colour), |all, each| all | each), get_king_moves(target));
        for kind in Kind::ALL {
            let (own, mut moves) = (position.pieces(colour, kind), 0);
            for square in own {
                let reach = attacks(kind, colour, square, position.occupied());
                covered |= reach;
                siege += if reach.is_disjoint(ring) { 0 } else { MENACE[kind as usize] };
                self.place(kind, square, target);
                match kind {
                    Kind::Pawn => self.pawn(square),
                    Kind::King => self.king(square, target),
                    _ => moves += (reach & safe).len(),
                }
                if kind == Kind::Rook && position.pieces(colour, Kind::Pawn).is_disjoint(square.file().bitboard()) {
                    self.add(OPEN_FILE.of(0), 1);
                }
            }
            self.blend(|phase| MATERIAL.at(phase, kind as usize), own.len());
            self.blend(|phase| MOBILITY.at(phase, kind as usize), moves);
        }
        self.add(BISHOP_PAIR.of(0), (position.pieces(colour, Kind::Bishop).len() > 1).into());
        self.add(SIEGE.of(siege), 1);
        covered
    }
}

/// The features that go by one piece's place alone.
pub(super) fn place(position: &Position, kind: Kind, square: Square, target: Square, tally: &mut impl Tally) {
    Side { position, colour: position.turn, sign: 1, danger: Weights::PARTS * 2 / 3, tally }
        .place(kind, square, target);
}

pub(super) fn features(position: &Position, viewer: Color, tally: &mut impl Tally) {
    let sign = |colour| if colour == viewer { 1 } else { -1 };
    tally.add(TO_MOVE.of(0), sign(position.turn));
    let covered = Color::ALL.map(|colour| Side::new(position, colour, sign(colour), tally).pieces());
    for colour in Color::ALL {
        let (own, enemy, sign) = (covered[colour as usize], covered[!colour as usize], sign(colour));
        for (square, _, kind) in position.within(own & position.army(!colour)) {
            let row = 2 * usize::from(colour == position.turn) + usize::from(enemy.has(square));
            tally.add(THREAT.at(row, kind as usize), sign);
        }
        for kind in Kind::ALL {
            tally.add(GUARDED.of(kind as usize), sign * (own & position.pieces(colour, kind)).len() as i32);
        }
    }
}
