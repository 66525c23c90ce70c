//! What a bot makes of a position.

use super::board::{GRID, Square, Squares};
use super::man::{Colour, Man};
use crate::Cell;

/// From the general down.
const VALUES: [i32; 7] = [700, 560, 320, 220, 160, 380, 130];

pub(super) fn value(man: Man) -> i32 {
    VALUES[man.kind as usize]
}

pub(super) fn evaluate(squares: &Squares, colour: Colour) -> i32 {
    let material: i32 = squares.men().map(|man| if man.colour == colour { value(man) } else { -value(man) }).sum();
    let face_up: Vec<(Cell, Man)> = GRID.cells().filter_map(|cell| Some((cell, squares[cell].face_up()?))).collect();
    // Only captures put off the draw, so the side that leads closes in on each piece that it could take.
    let hunter = if material >= 0 { colour } else { colour.other() };
    let hunt = |&(cell, prey): &(Cell, Man)| {
        let able = face_up.iter().filter(|(_, man)| man.colour == hunter && man.kind.takes(prey.kind).is_ok());
        able.map(|(from, _)| 11 - GRID.distance(*from, cell))
            .fold((0, 0), |(best, sum), near| (near.max(best), sum + near))
    };
    let pursuit: i32 =
        face_up.iter().filter(|(_, man)| man.colour != hunter).map(hunt).map(|(best, sum)| 4 * best + sum / 2).sum();
    let hidden = GRID.cells().filter(|cell| matches!(squares[*cell], Square::FaceDown(_))).count() as i32;
    material + (pursuit.min(120) - 6 * hidden) * if hunter == colour { 1 } else { -1 }
}
