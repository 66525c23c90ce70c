//! Turns and endings.

use std::sync::LazyLock;

use super::SEATS;
use super::animal::Animal;
use super::board::Animals;
use super::evaluation::{self, VALUES};
use super::stalling::RecentMoves;
use super::terrain::{GRID, Terrain};
use crate::kit::fen;
use crate::strategy::{WINNING_GAIN, faded, hash, weighed, weights};
use crate::{
    ActionError, Arrangement, Cell, Chance, EffectKind, Effects, Forfeit, Inputs, Outcome, Report, Rule, Rules, Seat,
    SeatSet, Setup, SetupError, Strategy, Tally, View, Viewpoint, Weights,
};

const START: &str = "l5t/1d3c1/r1p1w1e/7/7/7/E1W1P1R/1C3D1/T5L w";
const TURN_LETTERS: [&str; 2] = ["w", "b"];
const QUIET_PLY_LIMIT: u32 = 200;
/// Ten rounds.
const UNRATED_PLIES: u32 = 20;

static WEIGHTS: LazyLock<Weights> = weights!(evaluation::TERMS, "weights.txt");

#[derive(Clone, Debug)]
pub(super) struct Jungle {
    animals: Animals,
    turn: Seat,
    quiet_plies: u32,
    plies: u32,
    recent: [RecentMoves; 2],
    last_captured: Option<Animal>,
    auto_end: bool,
    /// Only in revision 1. Since then a side has a move in which to get out, and as no two traps touch, any move does.
    loses_in_traps: bool,
}

impl Jungle {
    /// The position text is the ranks and the side to move, then optionally the quiet plies and all plies played.
    pub(super) fn start(setup: &Setup<'_>) -> Result<Self, SetupError> {
        let mut fields = setup.position.unwrap_or(START).split_whitespace();
        let game = Self {
            animals: Animals::read(fields.next())?,
            turn: fen::read_turn(fields.next(), TURN_LETTERS)?,
            quiet_plies: fen::read_number(fields.next(), "count of plies without a capture")?.unwrap_or(0),
            plies: fen::read_number(fields.next(), "count of plies")?.unwrap_or(0),
            recent: Default::default(),
            last_captured: None,
            auto_end: setup.options.auto_end(),
            loses_in_traps: setup.revision == 1,
        };
        fen::expect_end(fields)?;
        if game.is_in_enemy_den(game.turn) {
            return Err(SetupError::position("the side to move is already in the enemy den"));
        }
        Ok(game)
    }

    fn moves(&self, seat: Seat) -> impl Iterator<Item = (Cell, Cell)> {
        self.moves_of(self.animals.of(seat))
    }

    fn moves_of(&self, animals: impl Iterator<Item = (Cell, Animal)>) -> impl Iterator<Item = (Cell, Cell)> {
        animals.flat_map(move |(from, animal)| {
            let targets = self.animals.targets(animal, from);
            targets.filter(move |to| self.check_stalling(animal, from, *to).is_ok()).map(move |to| (from, to))
        })
    }

    fn check_stalling(&self, animal: Animal, from: Cell, to: Cell) -> Result<(), Rule> {
        self.recent[animal.seat.index()].check(animal.kind, to, || self.animals.attacks(animal.seat.opponent(), from))
    }

    fn terrain_under(&self, seat: Seat) -> impl Iterator<Item = Terrain> {
        self.animals.of(seat).map(|(cell, _)| Terrain::of(cell))
    }

    fn is_in_enemy_den(&self, seat: Seat) -> bool {
        self.terrain_under(seat).any(|terrain| terrain == Terrain::Den(seat.opponent()))
    }

    /// Why the seat has no animal at large, if it has none.
    fn rout(&self, seat: Seat) -> Option<&'static str> {
        if self.animals.of(seat).next().is_none() {
            return Some("no-pieces");
        }
        let is_trap = |terrain| terrain == Terrain::Trap(seat.opponent());
        (self.loses_in_traps && self.terrain_under(seat).all(is_trap)).then_some("trapped")
    }

    fn ending(&self) -> Option<Outcome> {
        let mover = self.turn.opponent();
        if self.is_in_enemy_den(mover) {
            Some(Outcome::win(mover, "den"))
        } else if let Some(reason) = self.rout(self.turn) {
            Some(Outcome::win(mover, reason))
        } else if let Some(reason) = self.rout(mover) {
            Some(Outcome::win(self.turn, reason))
        } else if self.moves(self.turn).next().is_none() {
            Some(Outcome::win(mover, "no-move"))
        } else {
            (self.auto_end && self.quiet_plies >= QUIET_PLY_LIMIT).then(|| Outcome::draw("no-progress"))
        }
    }

    fn unrated_if_short(&self, outcome: Outcome) -> Outcome {
        Outcome { unrated: self.plies <= UNRATED_PLIES, ..outcome }
    }
}

impl Rules for Jungle {
    type Action = (Cell, Cell);

    const COUNTERS: std::ops::Range<usize> = 2..4;

    fn position(&self) -> String {
        format!("{} {} {} {}", self.animals.write(), TURN_LETTERS[self.turn.index()], self.quiet_plies, self.plies)
    }

    fn compose(&self, arrangement: &Arrangement) -> String {
        format!("{} {}", arrangement.ranks(GRID), arrangement.turn(TURN_LETTERS))
    }

    fn to_act(&self) -> SeatSet {
        self.turn.into()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.ending().map(|outcome| self.unrated_if_short(outcome))
    }

    fn actions(&self, seat: Seat, actions: &mut Vec<(Cell, Cell)>) {
        actions.extend(self.moves(seat));
    }

    fn parse(&self, text: &str) -> Result<(Cell, Cell), ActionError> {
        GRID.parse_pair(text).ok_or(ActionError::malformed("a move such as a3a4, within a1 to g9"))
    }

    fn text(&self, &(from, to): &(Cell, Cell)) -> String {
        GRID.pair_name(from, to)
    }

    fn check(&self, seat: Seat, &(from, to): &(Cell, Cell)) -> Result<(), ActionError> {
        let own = self.animals.at(from).filter(|animal| animal.seat == seat);
        let animal = own.ok_or(ActionError::illegal(Rule::new("not-your-piece", "you have no animal on that cell")))?;
        self.animals.check_move(animal, from, to).map_err(ActionError::illegal)?;
        self.check_stalling(animal, from, to).map_err(ActionError::illegal)
    }

    fn play(&mut self, seat: Seat, &(from, to): &(Cell, Cell), _: &mut dyn Chance) {
        if let Some(animal) = self.animals.at(from) {
            self.recent[seat.index()].push(animal.kind, to);
        }
        self.last_captured = self.animals.make_move(from, to);
        self.quiet_plies = if self.last_captured.is_some() { 0 } else { self.quiet_plies.saturating_add(1) };
        self.plies = self.plies.saturating_add(1);
        self.turn = seat.opponent();
    }

    fn inputs(&self, seat: Seat, inputs: &mut Inputs) {
        inputs.steps(self.moves(seat), |cell| GRID.name(cell));
    }

    fn view(&self, _: Viewpoint) -> View {
        let mut view = View::new(2);
        for (cell, animal) in self.animals.all() {
            view.put(cell, animal.piece());
        }
        for seat in SEATS {
            let gone = Animal::all_of(seat.opponent()).filter(|animal| !self.animals.contains(*animal));
            view.tray("captured", seat, gone.map(Animal::piece));
        }
        view
    }

    fn report(&self, _: Seat, &(from, to): &(Cell, Cell), _: Viewpoint) -> Report {
        let mut report = Report::new(GRID.pair_name(from, to), [from, to]);
        if let Some(prey) = self.last_captured {
            report.fact("captured", prey.info().code);
        }
        report
    }

    fn effects(&self, _: Seat, &(from, to): &(Cell, Cell), _: Viewpoint, effects: &mut Effects) {
        if let Some(animal) = self.animals.at(to) {
            effects.piece(EffectKind::Moved, animal.piece(), [from, to]);
        }
        if let Some(prey) = self.last_captured {
            effects.piece(EffectKind::Captured, prey.piece(), [to]);
        }
    }

    fn forfeit(&mut self, seat: Seat, cause: Forfeit) -> Option<Outcome> {
        Some(self.unrated_if_short(Outcome::win(seat.opponent(), cause.reason())))
    }

    fn drawn(&self, reason: &'static str) -> Outcome {
        self.unrated_if_short(Outcome::draw(reason))
    }
}

impl Strategy for Jungle {
    fn evaluate(&self, seat: Seat) -> i32 {
        faded(weighed(self, seat), if self.auto_end { self.quiet_plies } else { 0 }, QUIET_PLY_LIMIT)
    }

    fn weights(&self) -> Option<&'static Weights> {
        Some(&WEIGHTS)
    }

    fn features(&self, seat: Seat, tally: &mut impl Tally) {
        evaluation::features(&self.animals, self.turn, seat, tally);
    }

    fn captures(&self, seat: Seat, _: &mut dyn Chance, actions: &mut Vec<(Cell, Cell)>) {
        let is_near = |from| self.animals.of(seat.opponent()).any(|(cell, _)| GRID.distance(from, cell) == 1);
        let is_in_trap = |from| matches!(Terrain::of(from), Terrain::Trap(_));
        let hunters =
            self.animals.of(seat).filter(|(at, animal)| animal.kind.leaps() || is_in_trap(*at) || is_near(*at));
        actions.extend(self.moves_of(hunters));
    }

    fn may_check(&self, &(_, to): &(Cell, Cell)) -> bool {
        matches!(Terrain::of(to), Terrain::Trap(_) | Terrain::Den(_))
    }

    fn gain(&self, &(_, to): &(Cell, Cell)) -> i32 {
        if matches!(Terrain::of(to), Terrain::Den(_)) {
            return WINNING_GAIN;
        }
        self.animals.at(to).map_or(0, |prey| VALUES[prey.kind as usize])
    }

    fn key(&self) -> u64 {
        let mut cells = [u8::MAX; 2 * VALUES.len()];
        for (cell, animal) in self.animals.all() {
            cells[animal.seat.index() * VALUES.len() + animal.kind as usize] = cell.0 as u8;
        }
        hash((cells, self.turn))
    }

    fn is_in_check(&self) -> bool {
        self.terrain_under(self.turn.opponent()).any(|terrain| terrain == Terrain::Trap(self.turn))
    }

    fn passed(&self) -> Option<Self> {
        Some(Self { turn: self.turn.opponent(), ..self.clone() })
    }
}
