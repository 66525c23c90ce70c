//! Which pieces a move chases.

use super::board::Board;
use super::piece::{Colour, Kind};
use super::points::{Move, Points};
use crate::Cell;

/// The enemy pieces that `colour` newly threatens by `step`, which led from `before` to `after`.
pub(super) fn chased(colour: Colour, before: &Board, step: Move, after: &Board) -> Points {
    let chasers = after.side(colour) - after.all(Kind::General) - after.all(Kind::Soldier);
    chasers.into_iter().fold(Points::NONE, |chased, from| {
        let victims = threatened(after, colour, from);
        if victims.is_empty() {
            return chased;
        }
        chased | (victims - threatened(before, colour, if from == step.to { step.from } else { from }))
    })
}

/// The pieces that the one on `from` threatens to win.
fn threatened(board: &Board, colour: Colour, from: Cell) -> Points {
    let exempt = board.all(Kind::General) | (board.all(Kind::Soldier) & (!colour).half());
    let attacked = (board.targets(colour, from) & board.side(!colour)) - exempt;
    attacked.filter(|to| is_threat(board, colour, Move { from, to }))
}

fn is_threat(board: &Board, colour: Colour, capture: Move) -> bool {
    // A check is answered before any threat is carried out, so it neither lifts a threat nor removes a defender.
    let can_play = |on: &Board, side: Colour, step: Move| {
        on.targets(side, step.from).contains(step.to)
            && (on.checkers_after(side, step).is_empty() || board.is_in_check(side))
    };
    if !can_play(board, colour, capture) {
        return false;
    }
    match (board.kind_at(capture.from), board.kind_at(capture.to)) {
        (Some(Kind::Horse | Kind::Cannon), Some(Kind::Chariot)) => true,
        (attacker, victim) if attacker == victim && can_play(board, !colour, capture.reversed()) => false,
        _ => {
            let taken = board.after(capture);
            !taken.side(!colour).into_iter().any(|from| can_play(&taken, !colour, Move { from, to: capture.to }))
        }
    }
}
