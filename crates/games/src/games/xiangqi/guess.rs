//! Positions that fit what one seat knows.

use super::board::{Army, Board, starting_kind};
use super::piece::{Colour, Kind, Man};
use super::points::{POINTS, Points};
use super::position::{Captive, Position};
use crate::{Cell, Chance, Knowledge, Piece, Seat};

/// After this many plies, an unseen piece is as likely to have moved as not.
const HALF_LIFE: u32 = 40;
const TRIES: usize = 200;

fn colour_of(piece: Piece) -> Option<Colour> {
    Seat::new(piece.side?.0.into()).map(Colour::of)
}

/// What is in sight, and the points of the pieces whose kind is not. Unknown captives are soldiers for now.
fn seen(known: &Knowledge, army: Army) -> Option<(Position, Vec<(Cell, Colour)>)> {
    let (mut position, mut unknown) = (Position::new(Board::empty(army)), Vec::new());
    for &(cell, piece) in known.view.pieces().iter().filter(|(cell, _)| cell.index() < POINTS) {
        match Man::parse(piece.code) {
            Some(man) => position.board.put(cell, man),
            None => unknown.push((cell, colour_of(piece)?)),
        }
    }
    for (slot, piece) in position.captives.iter_mut().zip(known.beside()) {
        let (man, stand_in) = (Man::parse(piece.code), Man { colour: colour_of(piece)?, kind: Kind::Soldier });
        *slot = Some(Captive { man: man.unwrap_or(stand_in), was_face_down: man.is_none() });
    }
    position.turn = Colour::of(known.seat);
    position.quiet_plies = known.plies_since(&["captured"]);
    position.round = 1 + known.history.len() as u32 / 2;
    Some((position, unknown))
}

/// A position of jieqi whose face-down pieces are yet to be dealt.
pub(super) fn face_down(known: &Knowledge) -> Option<Position> {
    let (mut position, unknown) = seen(known, Army::Jieqi)?;
    for (cell, colour) in unknown {
        position.board.put(cell, Man { colour, kind: starting_kind(cell)? });
        position.board.turn_down(cell);
    }
    Some(position)
}

/// A position of fog xiangqi. `sight` is all that the seat would see of a board.
pub(super) fn in_fog<S: PartialEq>(
    known: &Knowledge,
    sight: impl Fn(&Board) -> S,
    chance: &mut dyn Chance,
) -> Option<Position> {
    let (position, shapes) = seen(known, Army::Xiangqi)?;
    let colour = !position.turn;
    let taken = position.captives.iter().flatten().map(|captive| captive.man);
    let met: Vec<_> = position.board.men(Points::ALL).map(|(_, man)| man).chain(taken).collect();
    let left = |man: Man| man.kind.in_a_set().saturating_sub(met.iter().filter(|other| **other == man).count());
    let army = Kind::ALL.map(|kind| Man { colour, kind });
    let unseen: Vec<_> = army.into_iter().flat_map(|man| std::iter::repeat_n(man, left(man))).collect();
    let fog: Points = known.view.fog.iter().filter(|cell| cell.index() < POINTS).collect();
    let is_home = |man: Man, cell| colour.half().contains(cell) && starting_kind(cell) == Some(man.kind);
    // What a shape is makes no difference to the sight, unless it is a general that faces the other.
    let mut outline = position.board.clone();
    shapes.iter().for_each(|(cell, _)| outline.put(*cell, Man { colour, kind: Kind::Soldier }));
    let seen = sight(&outline);

    let board = (0..TRIES).find_map(|attempt| {
        let (mut board, mut unseen) = (position.board.clone(), unseen.clone());
        let stays = |chance: &mut dyn Chance| chance.below(HALF_LIFE + known.history.len() as u32) < HALF_LIFE;
        for (cell, _) in &shapes {
            chance.shuffle(&mut unseen);
            let native = unseen.iter().position(|man| is_home(*man, *cell)).filter(|_| stays(chance));
            let index = native.or_else(|| unseen.iter().position(|man| man.can_stand_on(*cell)))?;
            board.put(*cell, unseen.swap_remove(index));
        }
        // The general has the fewest places, but may need another piece to screen it first.
        unseen.sort_by_key(|man| if man.kind == Kind::General && attempt % 2 == 1 { u8::MAX } else { man.kind as u8 });
        if sight(&board) != seen {
            // It is a shape already, so the first piece must be that screen.
            chance.shuffle(&mut unseen);
        }
        for man in unseen {
            let mut places = Vec::from_iter((fog - board.occupied()).filter(|cell| man.can_stand_on(cell)));
            chance.shuffle(&mut places);
            if stays(chance) {
                places.sort_by_key(|cell| !is_home(man, *cell));
            }
            board = places.into_iter().find_map(|cell| {
                let mut next = board.clone();
                next.put(cell, man);
                (sight(&next) == seen).then_some(next)
            })?;
        }
        (sight(&board) == seen).then_some(board)
    })?;
    let mut position = position;
    position.board = board;
    Some(position)
}
