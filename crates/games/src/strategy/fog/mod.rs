//! Beliefs in a game of two seats in fog.

mod filter;
mod reach;
mod repair;

use std::ops::Range;

pub(crate) use filter::Filter;

use super::{Strategy, hash};
use crate::kit::Bitboard;
use crate::{Cell, Piece, Seat, View};

/// Cell `n` is bit `n`.
pub(crate) type Cells = u128;
/// One side's pieces, by kind.
pub(crate) type Army = [Cells; 7];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sight {
    /// Seen with whatever stands there.
    pub(crate) clear: Cells,
    /// Enemies that are shown without their kind.
    pub(crate) shapes: Cells,
}

pub(crate) trait Fogged: Strategy {
    const BOARD: Cells;
    /// The kinds that a piece may become when it steps out of its range.
    const PROMOTIONS: Range<usize> = 0..0;

    /// `None` past the last kind.
    fn piece(seat: Seat, kind: usize) -> Option<Piece>;

    /// Where a kind can ever stand.
    fn range(seat: Seat, kind: usize) -> Cells;

    /// Everywhere that a piece might get in one move, if only `obstacles` are known to be in its way.
    fn steps(seat: Seat, kind: usize, from: Cell, obstacles: Cells, captures: bool) -> Cells;

    /// The cells whose contents a move changes.
    fn touched(&self, action: &Self::Action) -> Cells;

    /// By how much a move betters its piece's place. This and `checks` are asked of every move of every state.
    fn improvement(&self, action: &Self::Action) -> i32;

    /// The provided one serves a game whose `may_check` is seldom wrong.
    fn checks(&self, action: &Self::Action) -> bool {
        self.may_check(action)
    }

    /// Whether a piece that makes this move may be taken by an enemy that ends elsewhere.
    fn may_be_taken_in_passing(_from: Cell, _to: Cell) -> bool {
        false
    }

    fn army(&self, seat: Seat) -> Army;

    fn set_army(&mut self, seat: Seat, army: &Army);

    fn sight(&self, seat: Seat) -> Sight;

    /// The cells out of clear sight on which the seat can tell that some enemy stands.
    fn felt(&self, seat: Seat) -> Cells {
        self.sight(seat).shapes
    }
}

/// A seat's view, in a form that is quick to compare with a state.
struct Seen {
    seat: Seat,
    sight: Sight,
    own: Army,
    enemy: Army,
}

impl Seen {
    fn read<R: Fogged>(view: &View, seat: Seat) -> Self {
        let on_board = |cell: &Cell| 1u128.checked_shl(cell.0.into()).unwrap_or(0) & R::BOARD;
        let holding = |is_it: &dyn Fn(Piece) -> bool| {
            view.pieces().iter().filter(|(_, piece)| is_it(*piece)).fold(0, |all, (cell, _)| all | on_board(cell))
        };
        let army = |seat| std::array::from_fn(|kind| holding(&|piece| Some(piece) == R::piece(seat, kind)));
        let shapes = holding(&|piece| piece.code == Piece::UNKNOWN);
        let clear = view.fog.iter().fold(R::BOARD & !shapes, |clear, cell| clear & !on_board(&cell));
        Self { seat, sight: Sight { clear, shapes }, own: army(seat), enemy: army(seat.opponent()) }
    }

    /// The cells on which the view would show a change from `state`, and those of them that have changed.
    fn changes<R: Fogged>(&self, state: &R) -> (Cells, Cells) {
        let (own, enemy) = (union(&state.army(self.seat)), state.army(self.seat.opponent()));
        let shown = enemy.iter().zip(self.enemy).fold(0, |all, (before, now)| all | (before & self.sight.clear ^ now));
        (
            self.sight.clear | self.sight.shapes | own,
            shown | own & !union(&self.own) | self.sight.shapes & !union(&enemy),
        )
    }

    fn fits<R: Fogged>(&self, state: &R) -> bool {
        state.army(self.seat.opponent()).map(|cells| cells & self.sight.clear) == self.enemy
            && state.army(self.seat) == self.own
            && state.sight(self.seat) == self.sight
    }
}

/// See [`Strategy::sight_key`].
pub(crate) fn sight_key<R: Fogged>(state: &R, seat: Seat) -> u64 {
    let sight = state.sight(seat);
    hash((sight, state.army(seat.opponent()).map(|cells| cells & sight.clear)))
}

fn union(army: &Army) -> Cells {
    army.iter().fold(0, |all, cells| all | cells)
}

fn bit(cell: Cell) -> Cells {
    1 << cell.0
}

fn each(cells: Cells) -> impl Iterator<Item = Cell> {
    Bitboard::<127>(cells).iter()
}
