//! What a bot believes of the fog, and makes of it.

use std::sync::LazyLock;

use cozy_chess::{
    BitBoard, Color, File, Move, Piece as Kind, Rank, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_pawn_quiets, get_rook_moves,
};

use super::{FogChess, PLIES_WITHOUT_CAPTURE};
use crate::games::chess::position::{END_RANKS, Position};
use crate::games::chess::{colour_of, evaluation, guess, piece, square, strategy};
use crate::strategy::fog::{self, Army, Cells, Filter, Fogged, Sight};
use crate::strategy::{faded, hash, weighed, weights};
use crate::{Cell, Chance, Knowledge, Piece, Seat, Strategy, Tally, Tracker, Weights};

static WEIGHTS: LazyLock<Weights> = weights!(evaluation::TERMS, "weights.txt");

impl Strategy for FogChess {
    fn imagine(&self, known: &Knowledge, chance: &mut dyn Chance) -> Option<Self> {
        guess::guess(&self.position, known, chance).map(|(position, sheet)| Self { position, sheet, ..*self })
    }

    fn tracker(&self, seat: Seat) -> Option<Box<dyn Tracker>> {
        Some(Box::new(Filter::new(self, seat)))
    }

    fn evaluate(&self, seat: Seat) -> i32 {
        let quiet_plies = if self.auto_end { self.sheet.quiet_plies } else { 0 };
        faded(weighed(self, seat), quiet_plies, PLIES_WITHOUT_CAPTURE)
    }

    fn weights(&self) -> Option<&'static Weights> {
        Some(&WEIGHTS)
    }

    fn features(&self, seat: Seat, tally: &mut impl Tally) {
        evaluation::features(&self.position, colour_of(seat), tally);
    }

    fn captures(&self, _: Seat, _: &mut dyn Chance, actions: &mut Vec<Move>) {
        for (from, targets) in self.origins() {
            let gaining = (targets & self.position.army(!self.position.turn)) | self.position.promoting(from, targets);
            self.position.each_move(from, gaining, |mv| actions.push(mv));
        }
    }

    fn may_check(&self, mv: &Move) -> bool {
        strategy::checks(&self.position, *mv)
    }

    fn gain(&self, mv: &Move) -> i32 {
        strategy::gain(&self.position, *mv)
    }

    fn key(&self) -> u64 {
        hash(self.position)
    }

    fn is_in_check(&self) -> bool {
        strategy::is_in_check(&self.position)
    }

    fn passed(&self) -> Option<Self> {
        let mut next = self.clone();
        (next.position.turn, next.position.en_passant) = (!self.position.turn, None);
        Some(next)
    }

    fn overlooking(&self, mv: &Move) -> Option<Self> {
        let is_king = self.position.all(Kind::King).has(mv.to);
        (!is_king && self.sheet.capture.is_none() && !self.seen_by(self.position.turn).has(mv.to)).then(|| {
            let mut pictured = self.clone();
            pictured.position.clear(mv.to.bitboard());
            pictured
        })
    }

    fn sight_key(&self, seat: Seat) -> u64 {
        fog::sight_key(self, seat)
    }
}

impl Fogged for FogChess {
    const BOARD: Cells = u64::MAX as Cells;
    const PROMOTIONS: std::ops::Range<usize> = Kind::Knight as usize..Kind::King as usize;

    fn piece(seat: Seat, kind: usize) -> Option<Piece> {
        Kind::try_index(kind).map(|kind| piece(colour_of(seat), kind))
    }

    fn range(_: Seat, kind: usize) -> Cells {
        match Kind::try_index(kind) {
            Some(Kind::Pawn) => (!END_RANKS).0.into(),
            Some(_) => Self::BOARD,
            None => 0,
        }
    }

    fn steps(seat: Seat, kind: usize, from: Cell, obstacles: Cells, captures: bool) -> Cells {
        let (colour, from, obstacles) = (colour_of(seat), square(from), BitBoard(obstacles as u64));
        let home = |file| Square::new(file, Rank::First.relative_to(colour));
        let reach = match Kind::try_index(kind) {
            Some(Kind::Pawn) if captures => get_pawn_quiets(from, colour, obstacles) | get_pawn_attacks(from, colour),
            Some(Kind::Pawn) => get_pawn_quiets(from, colour, obstacles),
            Some(Kind::Knight) => get_knight_moves(from),
            Some(Kind::Bishop) => get_bishop_moves(from, obstacles),
            Some(Kind::Rook) => get_rook_moves(from, obstacles),
            Some(Kind::Queen) => get_bishop_moves(from, obstacles) | get_rook_moves(from, obstacles),
            Some(Kind::King) if from == home(File::E) => {
                get_king_moves(from) | home(File::C).bitboard() | home(File::G).bitboard()
            }
            Some(Kind::King) => get_king_moves(from),
            None => BitBoard::EMPTY,
        };
        reach.0.into()
    }

    fn touched(&self, mv: &Move) -> Cells {
        let (before, mut after) = (self.position, self.position);
        if !before.all(Kind::King).has(mv.from) && before.en_passant != Some(mv.to) {
            return (mv.from.bitboard() | mv.to.bitboard()).0.into();
        }
        after.play(*mv);
        Color::ALL.iter().fold(0, |all, colour| all | (before.army(*colour) ^ after.army(*colour)).0).into()
    }

    fn improvement(&self, mv: &Move) -> i32 {
        let (position, target) = (&self.position, self.position.pieces(!self.position.turn, Kind::King).next_square());
        let Some(((_, kind), target)) = position.at(mv.from).zip(target) else { return 0 };
        let worth = |square| WEIGHTS.sum(|sum| evaluation::place(position, kind, square, target, sum));
        worth(mv.to) - worth(mv.from)
    }

    fn may_be_taken_in_passing(from: Cell, to: Cell) -> bool {
        from.0.abs_diff(to.0) == 16 && matches!(square(from).rank(), Rank::Second | Rank::Seventh)
    }

    fn army(&self, seat: Seat) -> Army {
        let of_kind = |kind| self.position.pieces(colour_of(seat), kind).0.into();
        std::array::from_fn(|kind| Kind::try_index(kind).map_or(0, of_kind))
    }

    /// The side is taken to have every right to castle that its pieces allow.
    fn set_army(&mut self, seat: Seat, army: &Army) {
        let (position, colour) = (&mut self.position, colour_of(seat));
        position.set_army(colour, std::array::from_fn(|kind| BitBoard(army[kind] as u64)));
        position.castling = (position.castling & position.army(!colour)) | position.rooks_placed_to_castle(colour);
    }

    fn sight(&self, seat: Seat) -> Sight {
        Sight { clear: self.seen_by(colour_of(seat)).0.into(), shapes: 0 }
    }

    fn felt(&self, seat: Seat) -> Cells {
        (blockers(&self.position, colour_of(seat)) & !self.seen_by(colour_of(seat))).0.into()
    }
}

/// The enemies that stop a side's pawns.
fn blockers(position: &Position, colour: Color) -> BitBoard {
    let stop = |pawn| {
        let free = get_pawn_quiets(pawn, colour, position.occupied());
        let beyond = get_pawn_quiets(pawn, colour, BitBoard::EMPTY) & !free;
        let nearest = if colour == Color::White { beyond.iter().next() } else { beyond.iter().last() };
        nearest.filter(|square| position.army(!colour).has(*square))
    };
    position.pieces(colour, Kind::Pawn).iter().filter_map(stop).collect()
}
