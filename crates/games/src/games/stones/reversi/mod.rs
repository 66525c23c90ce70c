//! Reversi, on bitboards whose bit `n` is cell `n`.

mod evaluation;

use std::sync::LazyLock;

use super::colour::Colour;
use super::surface::Surface;
use crate::kit::{Bitboard, Grid, fen};
use crate::strategy::{hash, weights};
use crate::{
    ActionError, Arrangement, Cell, CellSet, Chance, EffectKind, Effects, Game, Gesture, Input, Inputs, Millis, Name,
    Outcome, PieceInfo, Report, Rule, Rules, Seat, SeatSet, Setup, SetupError, State, Strategy, Tally, TimeControl,
    Traits, View, Viewpoint, Vocabulary, Weights,
};

pub(in crate::games) static GAME: Game = Game {
    id: "reversi",
    name: Name::new("Reversi", "黑白棋", "黑白棋"),
    family: super::FAMILY,
    revision: 1,
    seats: 2..=2,
    traits: Traits::OPEN,
    default_clock: TimeControl::per_move(Millis::seconds(60)),
    options: &[],
    gestures: &[Gesture::Point],
    vocabulary: Vocabulary::NONE,
    pieces: &[
        PieceInfo::new(Colour::Black.code(), "●", Name::new("black disc", "黑子", "黑子")),
        PieceInfo::new(Colour::White.code(), "○", Name::new("white disc", "白子", "白子")),
    ],
    notations: &[],
    layout: |_| Ok(super::layout(GRID.squares())),
    start: |setup| Reversi::start(&setup).map(State::new),
};

const GRID: Grid = Grid::new(8, 8).ranks_from_top();
const START: &str = "8/8/8/3OX3/3XO3/8/8/8 b";
const CENTRE: u64 = 0x0000_0018_1800_0000;
const FILE_A: u64 = 0x0101_0101_0101_0101;
const FILE_H: u64 = FILE_A << 7;

static WEIGHTS: LazyLock<Weights> = weights!(evaluation::TERMS, "weights.txt");

/// A shift of every bit by one cell, and the cells that it can reach without wrapping round the board.
#[derive(Clone, Copy)]
struct Shift(i32, u64);

impl Shift {
    const ALL: [Self; 8] = [
        Self(1, !FILE_A),
        Self(9, !FILE_A),
        Self(-7, !FILE_A),
        Self(-1, !FILE_H),
        Self(-9, !FILE_H),
        Self(7, !FILE_H),
        Self(8, u64::MAX),
        Self(-8, u64::MAX),
    ];

    fn of(self, bits: u64) -> u64 {
        let Self(by, reachable) = self;
        reachable & if by > 0 { bits << by } else { bits >> -by }
    }

    /// The unbroken runs of `enemy` that start next to one of `from`. None is longer than six.
    fn runs(self, from: u64, enemy: u64) -> u64 {
        (0..6).fold(0, |runs, _| self.of(runs | from) & enemy)
    }
}

fn bit(cell: Cell) -> u64 {
    1 << cell.0
}

fn cells(bits: u64) -> impl Iterator<Item = Cell> {
    Bitboard::<64>(bits.into()).iter()
}

#[derive(Clone, Debug)]
struct Reversi {
    discs: [u64; 2],
    turn: Colour,
    /// Where the side to move can play. Nowhere, only once the game is over.
    moves: u64,
    last_flipped: u64,
}

impl Reversi {
    /// The position text is the rows from the top and the colour to move, which is skipped if it cannot.
    fn start(setup: &Setup<'_>) -> Result<Self, SetupError> {
        let mut fields = setup.position.unwrap_or(START).split_whitespace();
        let (stones, turn) = (GRID.read_stones(fields.next())?, Colour::read_turn(fields.next())?);
        fen::expect_end(fields)?;
        let discs = Colour::BOTH.map(|colour| stones[colour].iter().map(bit).sum());
        let mut reversi = Self { discs, turn, moves: 0, last_flipped: 0 };
        if reversi.empty() & CENTRE != 0 {
            return Err(SetupError::position("the four central squares are never empty"));
        }
        reversi.give_turn(turn);
        Ok(reversi)
    }

    fn empty(&self) -> u64 {
        !(self.discs[0] | self.discs[1])
    }

    fn own_and_enemy(&self, colour: Colour) -> (u64, u64) {
        (self.discs[colour.index()], self.discs[colour.other().index()])
    }

    fn moves_of(&self, colour: Colour) -> u64 {
        let (own, enemy) = self.own_and_enemy(colour);
        Shift::ALL.iter().fold(0, |moves, shift| moves | shift.of(shift.runs(own, enemy))) & self.empty()
    }

    /// Skips `colour` if only the other can move.
    fn give_turn(&mut self, colour: Colour) {
        let mut turns = [colour, colour.other()].into_iter().map(|colour| (colour, self.moves_of(colour)));
        (self.turn, self.moves) = turns.find(|(_, moves)| *moves != 0).unwrap_or((colour, 0));
    }

    fn at(&self, cell: Cell) -> Option<Colour> {
        Colour::BOTH.into_iter().find(|colour| self.discs[colour.index()] & bit(cell) != 0)
    }
}

impl Rules for Reversi {
    type Action = Cell;

    fn position(&self) -> String {
        format!("{} {}", fen::write_ranks(GRID, |cell| self.at(cell).map(Colour::code)), self.turn.letter())
    }

    fn compose(&self, arrangement: &Arrangement) -> String {
        GRID.compose(arrangement)
    }

    fn to_act(&self) -> SeatSet {
        self.turn.seat().into()
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.moves == 0).then(|| Outcome::by_scores(self.discs.map(|discs| discs.count_ones().into()), "score"))
    }

    fn actions(&self, _: Seat, actions: &mut Vec<Cell>) {
        actions.extend(cells(self.moves));
    }

    fn parse(&self, text: &str) -> Result<Cell, ActionError> {
        if text == "pass" {
            return Err(ActionError::illegal(Rule::new(
                "no-passing",
                "there is no passing: a side with no move is skipped",
            )));
        }
        GRID.parse(text).ok_or(ActionError::malformed("a square from a1 to h8"))
    }

    fn text(&self, cell: &Cell) -> String {
        GRID.name(*cell)
    }

    fn check(&self, _: Seat, cell: &Cell) -> Result<(), ActionError> {
        if self.empty() & bit(*cell) == 0 {
            Err(ActionError::illegal(Rule::new("occupied", "that square is taken")))
        } else if self.moves & bit(*cell) == 0 {
            Err(ActionError::illegal(Rule::new("flips-nothing", "a move must flip at least one disc")))
        } else {
            Ok(())
        }
    }

    fn play(&mut self, _: Seat, cell: &Cell, _: &mut dyn Chance) {
        let (own, enemy) = self.own_and_enemy(self.turn);
        let flanked = |shift: &Shift| Some(shift.runs(bit(*cell), enemy)).filter(|run| shift.of(*run) & own != 0);
        self.last_flipped = Shift::ALL.iter().filter_map(flanked).fold(0, |all, run| all | run);
        self.discs[self.turn.index()] = own | self.last_flipped | bit(*cell);
        self.discs[self.turn.other().index()] = enemy & !self.last_flipped;
        self.give_turn(self.turn.other());
    }

    fn inputs(&self, _: Seat, inputs: &mut Inputs) {
        inputs.push(Input::pick("", CellSet::from_bits(self.moves.into())));
    }

    fn view(&self, _: Viewpoint) -> View {
        let mut view = View::new(2);
        for cell in GRID.cells() {
            if let Some(colour) = self.at(cell) {
                view.put(cell, colour.piece());
            }
        }
        view
    }

    fn report(&self, seat: Seat, cell: &Cell, _: Viewpoint) -> Report {
        let mut report = Report::new(self.text(cell), [*cell]);
        report.fact("flipped", GRID.names(cells(self.last_flipped).collect()));
        if self.turn.seat() == seat {
            report.fact("skipped", seat.opponent());
        }
        report
    }

    fn effects(&self, seat: Seat, cell: &Cell, _: Viewpoint, effects: &mut Effects) {
        let disc = Colour::of(seat).piece();
        effects.piece(EffectKind::Placed, disc, [*cell]);
        effects.piece(EffectKind::Flipped, disc, cells(self.last_flipped));
        if self.turn.seat() == seat && self.moves != 0 {
            effects.seat(EffectKind::Skipped, seat.opponent(), []);
        }
    }
}

impl Strategy for Reversi {
    fn weights(&self) -> Option<&'static Weights> {
        Some(&WEIGHTS)
    }

    fn features(&self, seat: Seat, tally: &mut impl Tally) {
        evaluation::features(self, Colour::of(seat), tally);
    }

    fn key(&self) -> u64 {
        hash((self.discs, self.turn))
    }
}
