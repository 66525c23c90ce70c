//! A game of shogi: its endings, inputs and views.

use std::sync::LazyLock;

use super::handicap::Handicap;
use super::kind::Kind;
use super::moves::Moves;
use super::position::{Move, Position};
use super::repetition::History;
use super::{GRID, SEATS, declaration, evaluation, notation, strategy, written};
use crate::strategy::weights;
use crate::{
    ActionError, Arrangement, Cell, Chance, EffectKind, Effects, Input, Inputs, Outcome, Palette, Report, Rules, Seat,
    SeatSet, Setup, SetupError, Strategy, Tally, View, Viewpoint, Weights,
};

const CLAIM: &str = "claim";

static WEIGHTS: LazyLock<Weights> = weights!(evaluation::TERMS, "weights.txt");

#[derive(Clone, Copy, Debug, Hash)]
pub(super) enum Action {
    Move(Move),
    Declare,
}

#[derive(Clone, Debug)]
pub(super) struct Shogi {
    position: Position,
    /// Counts plies, as SFEN does.
    move_number: u32,
    /// Kept only where repetition ends the game.
    history: Option<History>,
    /// What the last move took.
    captured: Option<Kind>,
    handicap_points: u32,
    /// Where the last move ended, and the one before it.
    targets: [Option<Cell>; 2],
    declared: bool,
}

impl Shogi {
    pub fn start(setup: &Setup<'_>) -> Result<Self, SetupError> {
        let handicap = Handicap::of(setup.options);
        let (position, move_number) = match setup.position {
            Some(text) => notation::read_sfen(text)?,
            None => (handicap.start()?, 1),
        };
        let history = setup.options.auto_end().then(History::default);
        let mut game = Self {
            position,
            move_number,
            history,
            captured: None,
            handicap_points: handicap.points(),
            targets: [None; 2],
            declared: false,
        };
        game.remember_position();
        Ok(game)
    }

    fn remember_position(&mut self) {
        if let Some(history) = &mut self.history {
            history.push(&self.position);
        }
    }
}

impl Rules for Shogi {
    type Action = Action;

    const COUNTERS: std::ops::Range<usize> = 3..4;

    fn position(&self) -> String {
        notation::write_sfen(&self.position, self.move_number)
    }

    fn compose(&self, arrangement: &Arrangement) -> String {
        let hands: String = SEATS.into_iter().flat_map(|seat| arrangement.hand(seat)).map(|piece| piece.code).collect();
        format!("{} {} {hands}", arrangement.ranks(GRID), arrangement.turn(["b", "w"]))
    }

    fn palette(&self) -> Palette {
        let pieces = SEATS.into_iter().flat_map(|seat| Kind::ALL.map(|kind| kind.piece(seat)));
        let with_hand = |palette: Palette, seat| palette.with_hand(seat, Kind::IN_HAND.map(|kind| kind.piece(seat)));
        SEATS.into_iter().fold(Palette::new(pieces), with_hand)
    }

    fn to_act(&self) -> SeatSet {
        self.position.turn().into()
    }

    fn outcome(&self) -> Option<Outcome> {
        let turn = self.position.turn();
        if self.declared {
            return Some(Outcome::win(turn, "declaration"));
        }
        if !Moves::of(&self.position).exist() {
            let reason = if self.position.is_in_check(turn) { "checkmate" } else { "no-move" };
            return Some(Outcome::win(turn.opponent(), reason));
        }
        self.history.as_ref()?.outcome(turn)
    }

    fn actions(&self, _: Seat, actions: &mut Vec<Action>) {
        Moves::of(&self.position).list(|mv| actions.push(Action::Move(mv)));
    }

    fn parse(&self, text: &str) -> Result<Action, ActionError> {
        // `win` is USI's word for the declaration.
        if text == CLAIM || text == "win" {
            return Ok(Action::Declare);
        }
        let action = notation::read_move(text).map(Action::Move);
        action.ok_or(ActionError::malformed("a move such as 7g7f, 8h2b+, P*5e, ７六歩 or P-7f, or claim"))
    }

    fn text(&self, action: &Action) -> String {
        match *action {
            Action::Move(mv) => notation::write_move(mv),
            Action::Declare => CLAIM.to_owned(),
        }
    }

    fn check(&self, _: Seat, action: &Action) -> Result<(), ActionError> {
        match *action {
            Action::Move(mv) => Moves::of(&self.position).check(mv),
            Action::Declare => declaration::check(&self.position, self.handicap_points),
        }
    }

    fn play(&mut self, _: Seat, action: &Action, _: &mut dyn Chance) {
        match *action {
            Action::Move(mv) => {
                self.captured = self.position.play(mv);
                self.move_number = self.move_number.saturating_add(1);
                self.remember_position();
                let (Move::Step { to, .. } | Move::Drop { to, .. }) = mv;
                self.targets = [Some(to), self.targets[0]];
            }
            Action::Declare => self.declared = true,
        }
    }

    fn inputs(&self, seat: Seat, inputs: &mut Inputs) {
        let moves = Moves::of(&self.position);
        for (from, targets) in moves.steps() {
            for (squares, suffix) in [(targets.plain, ""), (targets.promoting, notation::PROMOTES)] {
                if !squares.is_empty() {
                    inputs.push(Input { suffix, ..Input::step(from, notation::cell_name(from), squares.into()) });
                }
            }
        }
        for (kind, squares) in moves.drops() {
            let drop = Input::pick(notation::drop_prefix(kind), squares.into());
            inputs.push(Input { piece: Some(kind.code(seat)), ..drop });
        }
        if self.check(seat, &Action::Declare).is_ok() {
            inputs.push(Input::button(CLAIM));
        }
    }

    fn view(&self, _: Viewpoint) -> View {
        let mut view = View::new(2);
        for cell in GRID.cells() {
            if let Some((owner, kind)) = self.position.at(cell) {
                view.put(cell, kind.piece(owner));
            }
        }
        for seat in SEATS {
            let held = |(kind, count): (Kind, u8)| std::iter::repeat_n(kind.piece(seat), count.into());
            view.tray("hand", seat, self.position.hand(seat).flat_map(held));
        }
        let turn = self.position.turn();
        view.mark("check", self.position.king(turn).filter(|_| self.position.is_in_check(turn)));
        view
    }

    fn report(&self, seat: Seat, action: &Action, _: Viewpoint) -> Report {
        let text = self.text(action);
        match *action {
            Action::Move(Move::Step { from, to, .. }) => {
                let mut report = Report::new(text, [from, to]);
                if let Some(kind) = self.captured {
                    report.fact("captured", kind.code(seat.opponent()));
                }
                if self.targets[1] == Some(to) {
                    report.fact(written::SAME_SQUARE, true);
                }
                report
            }
            Action::Move(Move::Drop { to, .. }) => Report::new(text, [to]),
            Action::Declare => Report::new(text, []),
        }
    }

    fn effects(&self, seat: Seat, action: &Action, _: Viewpoint, effects: &mut Effects) {
        let Action::Move(mv) = *action else { return effects.add(EffectKind::Chose) };
        match mv {
            Move::Drop { kind, to } => effects.piece(EffectKind::Placed, kind.piece(seat), [to]),
            Move::Step { from, to, promotes } => {
                let Some((_, kind)) = self.position.at(to) else { return };
                effects.piece(
                    EffectKind::Moved,
                    if promotes { kind.unpromoted() } else { kind }.piece(seat),
                    [from, to],
                );
                if let Some(taken) = self.captured {
                    effects.piece(EffectKind::Captured, taken.piece(seat.opponent()), [to]);
                }
                effects.piece(EffectKind::Promoted, kind.piece(seat), promotes.then_some(to));
            }
        }
        if self.position.is_in_check(seat.opponent()) {
            effects.seat(EffectKind::Check, seat.opponent(), self.position.king(seat.opponent()));
        }
    }

    fn readings(&self, _: Seat, text: &str) -> Option<Vec<Action>> {
        Some(written::read(&self.position, self.targets[0], text)?.into_iter().map(Action::Move).collect())
    }
}

impl Strategy for Shogi {
    fn weights(&self) -> Option<&'static Weights> {
        Some(&WEIGHTS)
    }

    fn features(&self, seat: Seat, tally: &mut impl Tally) {
        evaluation::features(&self.position, seat, tally);
    }

    fn candidates(&self, seat: Seat, _: &mut dyn Chance, actions: &mut Vec<Action>) {
        actions.extend(self.check(seat, &Action::Declare).is_ok().then_some(Action::Declare));
        self.actions(seat, actions);
    }

    fn captures(&self, _: Seat, _: &mut dyn Chance, actions: &mut Vec<Action>) {
        Moves::of(&self.position).captures(|mv| actions.push(Action::Move(mv)));
    }

    fn may_check(&self, action: &Action) -> bool {
        if let Action::Move(mv) = action { strategy::checks(&self.position, *mv) } else { true }
    }

    fn forget_history(&mut self) {
        self.history = None;
    }

    fn gain(&self, action: &Action) -> i32 {
        if let Action::Move(mv) = action { strategy::gain(&self.position, *mv) } else { 0 }
    }

    fn key(&self) -> u64 {
        self.position.key() ^ self.position.turn().index() as u64
    }

    fn is_in_check(&self) -> bool {
        self.position.is_in_check(self.position.turn())
    }

    fn passed(&self) -> Option<Self> {
        Some(Self { position: self.position.passed(), history: None, ..*self })
    }
}
