//! Xiangqi on an open board.

use std::sync::LazyLock;

use super::board::Army;
use super::chase::CuttingOff;
use super::history::History;
use super::legality::Check;
use super::piece::{Colour, Kind};
use super::points::{GRID, Move};
use super::position::{Position, list, offer};
use super::{evaluation, strategy};
use crate::strategy::{faded, weighed, weights};
use crate::{
    ActionError, Arrangement, Chance, Effects, Inputs, Outcome, Report, Rules, Seat, SeatSet, Setup, SetupError,
    Strategy, Tally, View, Viewpoint, Weights,
};

const OCCURRENCES_TO_RULE: usize = 3;
const QUIET_PLIES_TO_DRAW: u32 = 120;

static WEIGHTS: LazyLock<Weights> = weights!(evaluation::TERMS, "weights.txt");

#[derive(Clone, Debug)]
pub(super) struct Xiangqi {
    position: Position,
    check: Check,
    /// Kept only where repetition and move counts end the game.
    history: Option<History>,
    cutting_off: CuttingOff,
    draws_without_attackers: bool,
}

/// A single piece is given from Red's left.
fn opening(handicap: &str) -> Position {
    let files: &[i32] = match handicap {
        "horse" => &[1],
        "two-horses" => &[1, 7],
        "chariot" => &[0],
        _ => &[],
    };
    let mut position = Position::opening(Army::Xiangqi);
    for cell in files.iter().filter_map(|file| GRID.cell(*file, 0)) {
        position.board.lift(cell);
    }
    position
}

impl Xiangqi {
    pub(super) fn start(setup: &Setup<'_>) -> Result<Self, SetupError> {
        let is_standard = setup.options.text("rules") == "standard";
        let check = if is_standard { Check::Enforced } else { Check::Ignored };
        let position = match setup.position {
            Some(text) => Position::read(text, Army::Xiangqi, check)?,
            None => opening(setup.options.text("handicap")),
        };
        Ok(Self {
            position,
            check,
            history: (is_standard && setup.options.auto_end()).then(History::default),
            cutting_off: if setup.revision == 1 { CuttingOff::Chases } else { CuttingOff::IsFree },
            draws_without_attackers: setup.revision > 1,
        })
    }

    fn has_attackers(&self) -> bool {
        let attackers = [Kind::Chariot, Kind::Horse, Kind::Cannon, Kind::Soldier];
        attackers.into_iter().any(|kind| !self.position.board.all(kind).is_empty())
    }
}

impl Rules for Xiangqi {
    type Action = Move;

    const COUNTERS: std::ops::Range<usize> = 4..6;

    fn position(&self) -> String {
        self.position.text()
    }

    fn compose(&self, arrangement: &Arrangement) -> String {
        Position::compose(arrangement)
    }

    fn to_act(&self) -> SeatSet {
        self.position.turn.seat().into()
    }

    fn parse(&self, text: &str) -> Result<Move, ActionError> {
        Move::parse(text)
    }

    fn text(&self, step: &Move) -> String {
        step.text()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.position.defeat(self.check).or_else(|| {
            let history = self.history.as_ref()?;
            if self.draws_without_attackers && !self.has_attackers() {
                return Some(Outcome::draw("insufficient-material"));
            }
            match history.cycle(&self.position.board, OCCURRENCES_TO_RULE) {
                Some(plies) => Some(history.ruling(&self.position, plies, self.cutting_off)),
                None => self.position.draw_after(QUIET_PLIES_TO_DRAW),
            }
        })
    }

    fn actions(&self, _: Seat, actions: &mut Vec<Move>) {
        list(self.position.board.moves(self.position.turn, self.check), actions);
    }

    fn check(&self, _: Seat, step: &Move) -> Result<(), ActionError> {
        self.position.board.check_move(self.position.turn, *step, self.check).map_err(ActionError::illegal)
    }

    fn play(&mut self, _: Seat, step: &Move, _: &mut dyn Chance) {
        self.position.play(*step);
        if let Some(history) = &mut self.history {
            history.record(*step, &self.position);
        }
    }

    fn inputs(&self, _: Seat, inputs: &mut Inputs) {
        offer(self.position.board.moves(self.position.turn, self.check), inputs);
    }

    fn view(&self, viewpoint: Viewpoint) -> View {
        self.position.view(viewpoint, self.check)
    }

    fn report(&self, _: Seat, step: &Move, viewpoint: Viewpoint) -> Report {
        self.position.report(*step, viewpoint, self.check)
    }

    fn effects(&self, _: Seat, step: &Move, viewpoint: Viewpoint, effects: &mut Effects) {
        self.position.add_effects(*step, viewpoint, self.check, effects);
    }

    fn readings(&self, seat: Seat, text: &str) -> Option<Vec<Move>> {
        super::written::read(&self.view(Viewpoint::Seat(seat)), seat, text)
    }
}

impl Strategy for Xiangqi {
    fn evaluate(&self, seat: Seat) -> i32 {
        let quiet_plies = self.history.as_ref().map_or(0, |_| self.position.quiet_plies);
        faded(weighed(self, seat), quiet_plies, QUIET_PLIES_TO_DRAW)
    }

    fn weights(&self) -> Option<&'static Weights> {
        Some(&WEIGHTS)
    }

    fn features(&self, seat: Seat, tally: &mut impl Tally) {
        evaluation::features(&self.position, Colour::of(seat), tally);
    }

    fn captures(&self, _: Seat, _: &mut dyn Chance, actions: &mut Vec<Move>) {
        strategy::captures(&self.position, self.check, actions);
    }

    fn may_check(&self, step: &Move) -> bool {
        strategy::may_check(&self.position, *step)
    }

    fn gain(&self, step: &Move) -> i32 {
        strategy::gain(&self.position, *step)
    }

    fn key(&self) -> u64 {
        self.position.key()
    }

    fn is_in_check(&self) -> bool {
        self.position.board.is_in_check(self.position.turn)
    }

    fn forget_history(&mut self) {
        self.history = self.history.as_ref().map(|_| History::default());
    }

    fn passed(&self) -> Option<Self> {
        let history = self.history.as_ref().map(|_| History::default());
        Some(Self { position: self.position.passed(), history, ..*self })
    }
}
