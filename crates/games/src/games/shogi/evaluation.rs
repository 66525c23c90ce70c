//! The features by which a bot judges a position.

use super::attacks::{attacks, is_slider, range};
use super::kind::Kind;
use super::position::Position;
use super::squares::Squares;
use super::strategy::VALUES;
use super::{GRID, SEATS, SENTE};
use crate::strategy::terms;
use crate::{Cell, Seat, Tally};

const KINDS: usize = Kind::ALL.len();
/// By kind, its row in the terms on placement. All that move as a gold share one.
const ROWS: [usize; KINDS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 2, 2, 2, 2];
const MOVERS: usize = 10;

terms! {
    TO_MOVE[1][1] = [15];
    MATERIAL[1][KINDS] = VALUES;
    /// For each that is in hand, and for having any.
    IN_HAND[2][7] = [12];
    RANK[MOVERS][9] ~ [0];
    FILE[MOVERS][5] ~ [0];
    /// By the steps to the enemy's king.
    DISTANCE[MOVERS][11] ~ [48, 48, 42, 36, 30, 24, 18, 12, 6, 3, 0];
    /// By the steps to its own king.
    GUARD[MOVERS][7] ~ [0];
    /// By its place within two files and two ranks of the enemy's king, and of its own.
    AT_ENEMY_KING[MOVERS][15] = [0];
    AT_OWN_KING[MOVERS][15] = [0];
    /// For each square that a piece which slides can go to.
    MOBILITY[1][MOVERS] = [3, 3, 0, 0, 0, 1, 0, 0, 3, 3];
    /// By the pieces in hand other than pawns, and by the attacks on the squares beside the enemy's king.
    SIEGE[4][8] ~ [0, 15, 35, 60, 90, 120, 150, 180];
    /// By those pieces, and by how many of those squares only the king guards against an attack.
    BREACH[4][4] ~ [0];
    /// By those pieces, and by the squares that the enemy's king can go to.
    ESCAPES[4][5] ~ [0];
    /// By whether this side is to move and whether the piece is guarded: an enemy that it attacks.
    THREAT[4][MOVERS] = [0];
    /// For each piece that none guards.
    LOOSE[1][1] = [0];
}

/// Where a piece is from a king, if that is near: by the ranks ahead as `seat` sees them, and by the files aside.
fn offset(cell: Cell, king: Cell, seat: Seat) -> Option<usize> {
    let ((file, rank), (king_file, king_rank)) = (GRID.file_and_rank(cell), GRID.file_and_rank(king));
    let (aside, ahead) = ((file - king_file).abs(), if seat == SENTE { rank - king_rank } else { king_rank - rank });
    (aside <= 2 && ahead.abs() <= 2).then(|| (3 * (ahead + 2) + aside) as usize)
}

/// Returns the squares that the side covers without its king, and its attacks on those beside the enemy's king.
#[inline]
fn pieces(position: &Position, seat: Seat, sign: i32, tally: &mut impl Tally) -> (Squares, usize) {
    let (own, kings) = (position.army(seat), [seat.opponent(), seat].map(|seat| position.king(seat)));
    let ring = kings[0].map_or(Squares::NONE, |king| range(seat, Kind::King, king));
    let (mut covered, mut siege) = (Squares::NONE, 0);
    own.for_each(|cell| {
        let Some(kind) = position.kind_at(cell) else { return };
        let (row, (file, rank)) = (ROWS[kind as usize], GRID.file_and_rank(cell));
        tally.add(MATERIAL.of(kind as usize), sign);
        tally.add(RANK.at(row, if seat == SENTE { rank } else { 8 - rank } as usize), sign);
        tally.add(FILE.at(row, file.min(8 - file) as usize), sign);
        if kind == Kind::King {
            return;
        }
        for (king, far, near) in [(kings[0], DISTANCE, AT_ENEMY_KING), (kings[1], GUARD, AT_OWN_KING)] {
            let Some(king) = king else { continue };
            tally.add(far.at(row, GRID.distance(cell, king) as usize), sign);
            offset(cell, king, seat).inspect(|column| tally.add(near.at(row, *column), sign));
        }
        let reach = attacks(seat, kind, cell, position.occupied());
        covered = covered | reach;
        (reach & ring).for_each(|_| siege += 1);
        if is_slider(kind) {
            tally.add(MOBILITY.of(row), sign * (reach - own).len() as i32);
        }
    });
    (covered, siege)
}

pub(super) fn features(position: &Position, viewer: Seat, tally: &mut impl Tally) {
    let sign = |seat| if seat == viewer { 1 } else { -1 };
    tally.add(TO_MOVE.of(0), sign(position.turn()));
    let sides = SEATS.map(|seat| pieces(position, seat, sign(seat), tally));
    for seat in SEATS {
        let (enemy, sign, mut drops) = (seat.opponent(), sign(seat), 0);
        let ((covered, siege), (guarded, _)) = (sides[seat.index()], sides[enemy.index()]);
        for (kind, count) in position.hand(seat) {
            tally.add(MATERIAL.of(kind as usize), sign * i32::from(count));
            tally.add(IN_HAND.at(0, kind as usize), sign * i32::from(count));
            tally.add(IN_HAND.at(1, kind as usize), sign);
            drops = (drops + usize::from(count) * usize::from(kind != Kind::Pawn)).min(3);
        }
        let ring = position.king(enemy).map_or(Squares::NONE, |king| range(enemy, Kind::King, king));
        tally.add(SIEGE.at(drops, siege), sign);
        tally.add(BREACH.at(drops, ((ring & covered) - guarded).len() as usize), sign);
        tally.add(ESCAPES.at(drops, (ring - covered - position.army(enemy)).len() as usize), sign);
        for (cell, kind) in position.within(covered & position.army(enemy)) {
            let row = 2 * usize::from(seat == position.turn()) + usize::from((guarded | ring).has(cell));
            tally.add(THREAT.at(row, ROWS[kind as usize]), sign);
        }
        tally.add(LOOSE.of(0), -sign * (position.army(enemy) - guarded - ring).len() as i32);
    }
}
