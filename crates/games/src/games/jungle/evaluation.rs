//! The features by which a bot judges a position.

use super::animal::{Animal, Kind};
use super::board::Animals;
use super::terrain::{GRID, Terrain, den};
use crate::strategy::terms;
use crate::{Seat, Tally};

const KINDS: usize = 8;
/// From the rat up.
pub(super) const VALUES: [i32; KINDS] = [300, 130, 180, 230, 300, 520, 600, 620];

terms! {
    TO_MOVE[1][1] = [5];
    MATERIAL[1][KINDS] = VALUES;
    /// For an animal that no enemy on the board can take.
    UNOPPOSED[1][KINDS] = [0];
    /// By the steps to the enemy's den: for any animal, and by kind.
    ADVANCE[1][12] ~ [100, 100, 80, 64, 49, 36, 25, 16, 9, 4, 1, 0];
    KIND_ADVANCE[KINDS][12] ~ [0];
    CELL[KINDS][36] = [0];
    /// By whether this side is to move, and by the steps to an enemy that it could take and that could not take it.
    HUNT[2][5] ~ [0];
    /// By whether it is to move, and by how many steps its foremost animal is nearer to the enemy's den than the
    /// nearest enemy that could take it, from three further on.
    RACE[2][9] ~ [0];
    /// By the steps to the enemy's den: of its foremost animal, and of the next.
    FOREMOST[2][8] ~ [0];
    /// By the enemies within two steps of their den, and by its own animals within three.
    STORM[4][4] ~ [0];
}

fn side(animals: &Animals, seat: Seat, is_to_move: bool, sign: i32, tally: &mut impl Tally) {
    let (goal, to_move) = (den(seat.opponent()), usize::from(is_to_move));
    let (mut foremost, mut near) = ([(i32::MAX, 0); 2], 0);
    for (cell, Animal { kind, .. }) in animals.of(seat) {
        let (row, (file, rank), steps) = (kind as usize, GRID.file_and_rank(cell), GRID.distance(cell, goal));
        let rank = if seat == Seat::FIRST { rank } else { 8 - rank };
        tally.add(MATERIAL.of(row), sign);
        tally.add(ADVANCE.of(steps as usize), sign);
        tally.add(KIND_ADVANCE.at(row, steps as usize), sign);
        tally.add(CELL.at(row, (4 * rank + file.min(6 - file)) as usize), sign);
        let (mut keeper, mut prey) = (i32::MAX, i32::MAX);
        for (other, enemy) in animals.of(seat.opponent()) {
            if enemy.kind.outranks(kind) {
                keeper = keeper.min(GRID.distance(other, goal));
            } else if kind == Kind::Rat || Terrain::of(other) != Terrain::Water {
                prey = prey.min(if kind.outranks(enemy.kind) { GRID.distance(other, cell) } else { prey });
            }
        }
        tally.add(UNOPPOSED.of(row), sign * i32::from(keeper == i32::MAX));
        tally.add(HUNT.at(to_move, prey as usize - 1), sign);
        near += usize::from(steps <= 3);
        foremost[1] = foremost[1].min((steps, keeper));
        foremost.sort_unstable();
    }
    let (steps, keeper) = foremost[0];
    tally.add(RACE.at(to_move, keeper.saturating_sub(steps).saturating_add(3).max(0) as usize), sign);
    for (row, (steps, _)) in foremost.into_iter().enumerate() {
        tally.add(FOREMOST.at(row, steps as usize), sign);
    }
    let guards = animals.of(seat.opponent()).filter(|(cell, _)| GRID.distance(*cell, goal) <= 2).count();
    tally.add(STORM.at(guards.min(3), near), sign);
}

pub(super) fn features(animals: &Animals, turn: Seat, viewer: Seat, tally: &mut impl Tally) {
    tally.add(TO_MOVE.of(0), if turn == viewer { 1 } else { -1 });
    side(animals, viewer, turn == viewer, 1, tally);
    side(animals, viewer.opponent(), turn != viewer, -1, tally);
}
