//! What a bot makes of a position. It never looks at where a face-down piece lies.

use super::board::{GRID, Square, Squares};
use super::man::{Colour, Kind, Man};
use crate::Cell;
use crate::kit::Bitboard;

/// From the general down, at the start.
const VALUES: [i32; 7] = [650, 560, 360, 260, 210, 380, 170];
const FILE_A: u32 = 0x0101_0101;

pub(super) fn value(man: Man) -> i32 {
    VALUES[man.kind as usize]
}

/// One side's pieces, by kind.
#[derive(Default)]
struct Side {
    /// Cell `n` is bit `n`.
    face_up: [u32; 7],
    left: [i32; 7],
}

fn beside(cells: u32) -> u32 {
    cells << 8 | cells >> 8 | (cells << 1 & !FILE_A) | (cells & !FILE_A) >> 1
}

impl Side {
    /// A piece is worth the more, the fewer enemies are left that could take it.
    fn material(&self, enemy: &Self) -> i32 {
        let [generals, .., soldiers] = enemy.left;
        let worth = |kind: Kind| {
            let above: i32 = enemy.left[..kind as usize].iter().sum();
            let tenths = match kind {
                Kind::General => 2 * soldiers,
                Kind::Soldier => 10 * (above - generals - enemy.left[Kind::Cannon as usize]),
                _ => 10 * above,
            };
            let worth = 20_000 / (16 + tenths + 5 * enemy.left[kind as usize]);
            match kind {
                Kind::Cannon => 140 + 14 * enemy.left.iter().sum::<i32>(),
                Kind::Soldier => worth.min(300) + 30 * generals,
                _ => worth,
            }
        };
        // One that is face-down cannot defend itself yet.
        let counted = |kind: Kind| 9 * self.left[kind as usize] + self.face_up[kind as usize].count_ones() as i32;
        Kind::ALL.into_iter().map(|kind| worth(kind) * counted(kind) / 10).sum()
    }

    /// How near its two nearest hunters are to each enemy that they could take, and how little room that one has.
    fn pursuit(&self, prey: &Self, empty: u32) -> i32 {
        let mut sum = 0;
        for kind in Kind::ALL {
            let able = Kind::ALL.into_iter().filter(|hunter| *hunter != kind && hunter.takes(kind).is_ok());
            let hunters = able.fold(0, |all, hunter| all | self.face_up[hunter as usize]);
            for cell in cells(prey.face_up[kind as usize]).filter(|_| hunters != 0) {
                let nearness = cells(hunters).map(|hunter| 11 - GRID.distance(hunter, cell));
                let (first, second) =
                    nearness.fold((0, 0), |(first, second), near| (near.max(first), near.min(first).max(second)));
                let room = (beside(1 << cell.0) & empty & !beside(hunters)).count_ones() as i32;
                sum += 3 * first + 2 * second + 5 * (4 - room);
            }
        }
        sum
    }
}

fn cells(bits: u32) -> impl Iterator<Item = Cell> {
    Bitboard::<32>(bits.into()).iter()
}

pub(super) fn evaluate(squares: &Squares, colour: Colour) -> i32 {
    let (mut sides, mut empty) = (<[Side; 2]>::default(), 0);
    for cell in GRID.cells() {
        match squares[cell] {
            Square::Empty => empty |= 1 << cell.0,
            Square::FaceUp(man) | Square::FaceDown(man) => {
                let side = &mut sides[usize::from(man.colour != colour)];
                side.left[man.kind as usize] += 1;
                side.face_up[man.kind as usize] |= u32::from(squares[cell] == Square::FaceUp(man)) << cell.0;
            }
        }
    }
    let [own, enemy] = &sides;
    own.material(enemy) - enemy.material(own) + own.pursuit(enemy, empty) - enemy.pursuit(own, empty)
}
