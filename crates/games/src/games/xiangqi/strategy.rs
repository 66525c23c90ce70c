//! What a bot makes of a move before it plays it. It never looks under a face-down piece.

use super::legality::Check;
use super::piece::{Colour, Kind};
use super::points::{GRID, Move};
use super::position::{Position, list};
use super::reach::Reach;
use crate::strategy::WINNING_GAIN;

/// In the order of [`Kind`].
pub(super) const VALUES: [i32; 7] = [0, 160, 160, 350, 780, 380, 80];
/// The mean of a set without its general.
const FACE_DOWN: i32 = 270;

/// How many of each kind are face-down, on the board or taken unseen. Any of them may be under any such piece.
pub(super) fn unseen(position: &Position, colour: Colour) -> [u8; 7] {
    let mut counts = [0; 7];
    let on_board = position.board.side(colour) & position.board.face_down();
    let taken = position.captives.iter().map_while(|slot| *slot).filter(|each| each.was_face_down);
    let taken = taken.filter(|each| each.man.colour == colour).map(|each| each.man.kind);
    on_board
        .iter()
        .filter_map(|cell| position.faces[cell.index()])
        .chain(taken)
        .for_each(|kind| counts[kind as usize] += 1);
    counts
}

pub(super) fn captures(position: &Position, check: Check, actions: &mut Vec<Move>) {
    let (board, turn, first) = (&position.board, position.turn, actions.len());
    list(board.side(turn).iter().map(|from| (from, board.targets(turn, from) & board.side(!turn))), actions);
    if check == Check::Enforced {
        actions.extract_if(first.., |step| !board.checkers_after(turn, *step).is_empty()).for_each(drop);
    }
}

pub(super) fn gain(position: &Position, step: Move) -> i32 {
    let board = &position.board;
    let value = |cell, kind: Kind| if board.face_down().contains(cell) { FACE_DOWN } else { VALUES[kind as usize] };
    match (board.kind_at(step.to), board.kind_at(step.from)) {
        (Some(Kind::General), _) => WINNING_GAIN,
        (Some(taken), Some(own)) => {
            let (won, own) = (value(step.to, taken), value(step.from, own));
            if own > won + 50 && board.can_take_back(position.turn, step) { won - own } else { won - own / 16 }
        }
        _ => 0,
    }
}

pub(super) fn may_check(position: &Position, Move { from, to }: Move) -> bool {
    position.board.general(!position.turn).is_some_and(|general| {
        let lines = Reach::of(general).rank_and_file;
        lines.contains(from) || lines.contains(to) || GRID.distance(to, general) <= 3
    })
}
