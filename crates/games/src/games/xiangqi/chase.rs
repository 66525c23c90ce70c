//! Which pieces a move chases.

use super::board::Board;
use super::piece::{Colour, Kind};
use super::points::{Move, Points};
use crate::Cell;

/// What it is to cut the defenders off from a piece that is already under attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CuttingOff {
    /// In jieqi, and in revision 1 of xiangqi.
    Chases,
    IsFree,
}

/// The enemy pieces that `colour` newly threatens by `step`, which led from `before` to `after`.
pub(super) fn chased(colour: Colour, before: &Board, step: Move, after: &Board, cutting_off: CuttingOff) -> Points {
    let chasers = after.side(colour) - after.all(Kind::General) - after.all(Kind::Soldier);
    chasers.into_iter().fold(Points::NONE, |chased, from| {
        let victims = threatened(after, colour, from);
        if victims.is_empty() {
            return chased;
        }
        let origin = if from == step.to { step.from } else { from };
        let is_cut_off = |to| {
            let (old, new) = (Move { from: origin, to }, Move { from, to });
            if !can_play(before, before, colour, old) {
                return false;
            }
            // A defender that still reaches the piece has been pinned instead, and that does chase.
            let (defenders, taken) = (defenders(before, colour, old), after.after(new));
            !defenders.is_empty() && !defenders.into_iter().any(|cell| taken.targets(!colour, cell).contains(to))
        };
        let new = victims - threatened(before, colour, origin);
        chased | new.filter(|to| cutting_off == CuttingOff::Chases || !is_cut_off(to))
    })
}

/// The pieces that the one on `from` threatens to win.
fn threatened(board: &Board, colour: Colour, from: Cell) -> Points {
    let exempt = board.all(Kind::General) | (board.all(Kind::Soldier) & (!colour).half());
    let attacked = (board.targets(colour, from) & board.side(!colour)) - exempt;
    attacked.filter(|to| is_threat(board, colour, Move { from, to }))
}

fn is_threat(board: &Board, colour: Colour, capture: Move) -> bool {
    if !can_play(board, board, colour, capture) {
        return false;
    }
    match (board.kind_at(capture.from), board.kind_at(capture.to)) {
        (Some(Kind::Horse | Kind::Cannon), Some(Kind::Chariot)) => true,
        (attacker, victim) if attacker == victim && can_play(board, board, !colour, capture.reversed()) => false,
        _ => defenders(board, colour, capture).is_empty(),
    }
}

/// The pieces that could legally take back after `colour` made the capture.
fn defenders(board: &Board, colour: Colour, capture: Move) -> Points {
    let taken = board.after(capture);
    taken.side(!colour).filter(|from| can_play(board, &taken, !colour, Move { from, to: capture.to }))
}

/// Whether `step` is legal on the board `then`. A check that stands `now` is answered before any threat is carried
/// out, so it neither lifts a threat nor removes a defender.
fn can_play(now: &Board, then: &Board, side: Colour, step: Move) -> bool {
    then.targets(side, step.from).contains(step.to)
        && (then.checkers_after(side, step).is_empty() || now.is_in_check(side))
}
