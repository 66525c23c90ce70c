//! The features by which a bot judges a position. They never depend on where a face-down piece lies.

use super::board::{GRID, Square, Squares};
use super::man::{Colour, Kind};
use crate::kit::Bitboard;
use crate::strategy::terms;
use crate::{Cell, Tally};

const KINDS: usize = Kind::ALL.len();
/// From the general down, at the start.
pub(super) const VALUES: [i32; KINDS] = [650, 560, 360, 260, 210, 380, 170];
const FILE_A: u32 = 0x0101_0101;
/// By kind, those that take it from beside it and that it cannot take back. Kind `n` is bit `n`.
const HUNTERS: [u8; KINDS] = [0b100_0000, 0b1, 0b11, 0b111, 0b1111, 0b1_1111, 0b1_1110];

terms! {
    TO_MOVE[1][1] = [5];
    MATERIAL[1][KINDS] = [150, 60, 60, 60, 60, 100, 40];
    /// For each piece, by the enemies left that hunt it: for any kind, and by kind.
    HUNTED[1][8] ~ [560, 330, 210, 150, 110, 85, 70, 60];
    KIND_HUNTED[KINDS][6] ~ [0];
    /// By kind, and by the enemies left of that kind.
    EQUALS[KINDS][3] = [0, -30, -50];
    /// By kind, and by the enemy's cannons.
    CANNONS[KINDS][3] = [0];
    /// For a cannon, by all of the enemy's pieces.
    TARGETS[1][17] ~ [0, 0, 0, 10, 20, 35, 50, 65, 80, 95, 110, 120, 130, 140, 150, 160, 170];
    /// By the hunters of its safest piece, and by those of the enemy's. It takes two to corner most pieces.
    SAFEST[4][4] = [0];
    FACE_DOWN[1][KINDS] = [-40, -35, -25, -20, -15, -20, -10];
    CELL[KINDS][8] = [0];
    /// By whether its side is to move, and by the steps from its nearest hunter. Odd and even steps differ.
    NEAREST[2][10] = [-34, -27, -24, -21, -18, -15, -12, -9, -6, -3];
    SECOND[1][10] ~ [-20, -18, -16, -14, -12, -10, -8, -6, -4, -2];
    /// By the steps from its nearest hunter, from one to four, and by its safe steps.
    ROOM[4][4] ~ [-20, -15, -10, -5];
    /// By kind: for one with a hunter within two steps and no safe step, and for each safe step.
    CORNERED[1][KINDS] = [0];
    STEPS[1][KINDS] = [0];
    /// By whether its side is to move, and by kind: for one that an enemy beside it can take.
    ATTACKED[2][KINDS] = [0];
    /// By kind: for one with an enemy cannon on its rank or file.
    IN_LINE[1][KINDS] = [0];
}

/// One colour's pieces, by kind.
#[derive(Default)]
struct Side {
    /// Cell `n` is bit `n`.
    face_up: [u32; KINDS],
    left: [usize; KINDS],
}

fn beside(cells: u32) -> u32 {
    cells << 8 | cells >> 8 | (cells << 1 & !FILE_A) | (cells & !FILE_A) >> 1
}

fn each(cells: u32) -> impl Iterator<Item = Cell> {
    Bitboard::<32>(cells.into()).iter()
}

impl Side {
    /// How many are left that hunt an enemy of this kind, and where those are that lie face-up.
    fn hunters(&self, prey: usize) -> (usize, u32) {
        let kinds = (0..KINDS).filter(|kind| HUNTERS[prey] >> kind & 1 == 1);
        kinds.fold((0, 0), |(left, cells), kind| (left + self.left[kind], cells | self.face_up[kind]))
    }

    /// Returns the hunters of its safest piece.
    fn features(&self, enemy: &Self, empty: u32, is_to_move: bool, sign: i32, tally: &mut impl Tally) -> usize {
        const CANNON: usize = Kind::Cannon as usize;
        let (to_move, mut safest) = (usize::from(is_to_move), 3);
        let lines =
            each(enemy.face_up[CANNON]).fold(0, |all, cell| all | FILE_A << (cell.0 % 8) | 0xff << (cell.0 & !7));
        for kind in (0..KINDS).filter(|kind| self.left[*kind] > 0) {
            let ((hunted, hunters), own, count) =
                (enemy.hunters(kind), self.face_up[kind], sign * self.left[kind] as i32);
            safest = safest.min(hunted);
            tally.add(MATERIAL.of(kind), count);
            tally.add(HUNTED.of(hunted), count);
            tally.add(KIND_HUNTED.at(kind, hunted), count);
            tally.add(EQUALS.at(kind, enemy.left[kind]), count);
            tally.add(CANNONS.at(kind, enemy.left[CANNON]), count);
            tally.add(TARGETS.of(enemy.left.iter().sum()), if kind == CANNON { count } else { 0 });
            tally.add(FACE_DOWN.of(kind), count - sign * own.count_ones() as i32);
            let attacked = beside(hunters | if kind == CANNON { 0 } else { enemy.face_up[kind] });
            tally.add(ATTACKED.at(to_move, kind), sign * (own & attacked).count_ones() as i32);
            tally.add(IN_LINE.of(kind), sign * (own & lines).count_ones() as i32);
            for cell in each(own) {
                let (file, rank) = GRID.file_and_rank(cell);
                let room = (beside(1 << cell.0) & empty & !attacked).count_ones() as usize;
                tally.add(CELL.at(kind, (4 * rank.min(3 - rank) + file.min(7 - file)) as usize), sign);
                tally.add(STEPS.of(kind), sign * room as i32);
                if hunters != 0 {
                    let steps = each(hunters).map(|hunter| GRID.distance(hunter, cell) as usize - 1);
                    let (first, second) = steps.fold((9, 9), |(one, two), new| (new.min(one), new.max(one).min(two)));
                    tally.add(NEAREST.at(to_move, first), sign);
                    tally.add(SECOND.of(second), sign);
                    tally.add(ROOM.at(first.min(3), room), sign);
                    tally.add(CORNERED.of(kind), sign * i32::from(first < 2 && room == 0));
                }
            }
        }
        safest
    }
}

pub(super) fn features(squares: &Squares, colour: Colour, is_to_move: bool, tally: &mut impl Tally) {
    let (mut sides, mut empty) = (<[Side; 2]>::default(), 0);
    for cell in GRID.cells() {
        match squares[cell] {
            Square::Empty => empty |= 1 << cell.0,
            square @ (Square::FaceUp(man) | Square::FaceDown(man)) => {
                let side = &mut sides[usize::from(man.colour != colour)];
                side.left[man.kind as usize] += 1;
                side.face_up[man.kind as usize] |= u32::from(square.face_up().is_some()) << cell.0;
            }
        }
    }
    let [own, enemy] = &sides;
    let safest = [own.features(enemy, empty, is_to_move, 1, tally), enemy.features(own, empty, !is_to_move, -1, tally)];
    tally.add(SAFEST.at(safest[0], safest[1]), 1);
    tally.add(SAFEST.at(safest[1], safest[0]), -1);
    tally.add(TO_MOVE.of(0), if is_to_move { 1 } else { -1 });
}
