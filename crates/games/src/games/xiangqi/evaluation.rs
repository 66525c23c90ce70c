//! The features by which a bot judges a position. None depends on what lies under a face-down piece.

use super::board::Board;
use super::piece::{Colour, Kind};
use super::points::{GRID, Points};
use super::position::Position;
use super::reach::Reach;
use super::strategy::{VALUES, unseen};
use crate::strategy::terms;
use crate::{Cell, Tally, Weights};

const KINDS: usize = Kind::ALL.len();

terms! {
    TO_MOVE[1][1] = [10];
    MATERIAL[1][KINDS] = VALUES;
    /// By kind: for having two.
    PAIR[1][KINDS] = [0];
    /// By the kind that it may be, and by the kind that it moves as.
    FACE_DOWN[2][KINDS] = [-10];
    RANK[KINDS][10] ~ [0];
    FILE[KINDS][5] = [0];
    POINT[KINDS][50] = [0];
    /// By the steps to the enemy's general.
    DISTANCE[KINDS][13] ~ [40, 40, 40, 35, 30, 25, 20, 16, 12, 8, 4, 2, 0];
    /// For each point that it can go to.
    MOBILITY[1][KINDS] = [0, 0, 0, 6, 4, 1, 0];
    /// By those points, if they are few.
    CRAMPED[KINDS][5] ~ [0];
    /// A chariot or a cannon on the enemy general's file or rank, by the pieces between them.
    AIMED[4][4] = [0];
    /// By the enemy's advisors and then by its elephants, and by the force across the river.
    ATTACK[6][10] ~ [0, 2, 5, 10, 18, 28, 40, 54, 70, 90];
    /// By the points beside the enemy's general that are attacked.
    SIEGE[1][4] ~ [0];
    /// By whether this side is to move and whether the piece is guarded: an enemy that it attacks.
    THREAT[4][KINDS] = [0];
    /// A piece that another guards.
    GUARDED[1][KINDS] = [0];
    /// For each point from which a chariot, a cannon or a horse could come to attack the general.
    EXPOSURE[1][3] = [-3, -3, 0];
}

/// From the side's own edge, and from the nearer side of the board.
fn rank_and_file(cell: Cell, colour: Colour) -> (usize, usize) {
    let (file, rank) = GRID.file_and_rank(cell);
    (if colour == Colour::Red { rank } else { 9 - rank } as usize, file.min(8 - file) as usize)
}

/// The features that go by one piece's place alone.
#[inline]
pub(super) fn place(kind: Kind, cell: Cell, colour: Colour, target: Cell, sign: i32, tally: &mut impl Tally) {
    let ((rank, file), row) = (rank_and_file(cell, colour), kind as usize);
    tally.add(RANK.at(row, rank), sign);
    tally.add(FILE.at(row, file), sign);
    tally.add(POINT.at(row, 5 * rank + file), sign);
    tally.add(DISTANCE.at(row, GRID.distance(cell, target) as usize), sign);
}

fn face_down(position: &Position, colour: Colour, sign: i32, tally: &mut impl Tally) {
    let cells = position.board.side(colour) & position.board.face_down();
    if cells.is_empty() {
        return;
    }
    let counts = unseen(position, colour).map(i32::from);
    let each = sign * Weights::PARTS * 16 * cells.len() as i32 / counts.iter().sum::<i32>().max(1);
    for (kind, count) in Kind::ALL.into_iter().zip(counts) {
        tally.add_parts(MATERIAL.of(kind as usize), each * count / 16);
        tally.add_parts(FACE_DOWN.at(0, kind as usize), each * count / 16);
        tally.add(FACE_DOWN.at(1, kind as usize), sign * (cells & position.board.all(kind)).len() as i32);
    }
}

/// Returns the points that the side covers.
#[inline]
fn pieces(board: &Board, colour: Colour, sign: i32, tally: &mut impl Tally) -> Points {
    const FORCE: [usize; KINDS] = [0, 1, 1, 2, 3, 1, 1];
    let (own, occupied, mut covered, mut force) = (board.side(colour), board.occupied(), Points::NONE, 0);
    let Some(target) = board.general(!colour) else { return covered };
    for kind in Kind::ALL {
        let (row, mut count) = (kind as usize, 0);
        for cell in own & board.all(kind) {
            let reach = board.covered(colour, kind, cell);
            covered |= if kind == Kind::Cannon { reach & occupied } else { reach };
            if board.face_down().contains(cell) {
                continue;
            }
            count += 1;
            place(kind, cell, colour, target, sign, tally);
            force += if colour.half().contains(cell) { 0 } else { FORCE[row] };
            if matches!(kind, Kind::Horse | Kind::Chariot | Kind::Cannon | Kind::General) {
                let moves = (reach - own).len();
                tally.add(MOBILITY.of(row), sign * moves as i32);
                tally.add(CRAMPED.at(row, moves), sign);
            }
            if matches!(kind, Kind::Chariot | Kind::Cannon) && Reach::of(cell).rank_and_file.contains(target) {
                let between = Reach::of(cell).slides(Points::of(target)) & Reach::of(target).slides(Points::of(cell));
                let line = 2 * usize::from(kind == Kind::Cannon) + usize::from(cell.0 % 9 == target.0 % 9);
                tally.add(AIMED.at(line, (between & occupied).len()), sign);
            }
        }
        tally.add(MATERIAL.of(row), sign * count);
        tally.add(PAIR.of(row), sign * i32::from(count > 1));
    }
    for (first, kind) in [(0, Kind::Advisor), (3, Kind::Elephant)] {
        let guards = (board.side(!colour) & board.all(kind) & (!colour).half()).len().min(2);
        tally.add(ATTACK.at(first + guards, force), sign);
    }
    tally.add(SIEGE.of((covered & Reach::of(target).orthogonal & (!colour).palace()).len()), sign);
    covered
}

fn exposure(board: &Board, colour: Colour, sign: i32, tally: &mut impl Tally) {
    let Some(general) = board.general(colour) else { return };
    let (reach, own) = (Reach::of(general), board.side(colour));
    let (open, leaps) = (reach.slides(own), super::reach::unblocked(&reach.horse_origins, own));
    let ways = [(Kind::Chariot, open), (Kind::Cannon, reach.slides(own - open) - open), (Kind::Horse, leaps)];
    for (column, (kind, points)) in ways.into_iter().enumerate() {
        let count = (board.side(!colour) & board.all(kind)).len() * (points - own).len();
        tally.add(EXPOSURE.of(column), sign * count as i32);
    }
}

pub(super) fn features(position: &Position, viewer: Colour, tally: &mut impl Tally) {
    let (board, sign) = (&position.board, |colour| if colour == viewer { 1 } else { -1 });
    tally.add(TO_MOVE.of(0), sign(position.turn));
    let covered = Colour::BOTH.map(|colour| pieces(board, colour, sign(colour), tally));
    for colour in Colour::BOTH {
        let (own, enemy, sign) = (covered[colour as usize], covered[!colour as usize], sign(colour));
        face_down(position, colour, sign, tally);
        exposure(board, colour, sign, tally);
        for (cell, man) in board.men(own & board.side(!colour)) {
            let row = 2 * usize::from(colour == position.turn) + usize::from(enemy.contains(cell));
            let kind = if board.face_down().contains(cell) { Kind::Elephant } else { man.kind };
            tally.add(THREAT.at(row, kind as usize), sign);
        }
        for kind in [Kind::Horse, Kind::Chariot, Kind::Cannon] {
            let guarded = (own & board.side(colour) & board.all(kind)) - board.face_down();
            tally.add(GUARDED.of(kind as usize), sign * guarded.iter().count() as i32);
        }
    }
}
