//! Turns, endings and what each viewer knows.

mod strategy;

use crate::games::banqi::board::{GRID, Square};
use crate::games::banqi::house::HouseRules;
use crate::games::banqi::man::Man;
use crate::games::banqi::position::Position;
use crate::games::banqi::wager::Wager;
use crate::games::banqi::{FLIP_RESETS, Variant};
use crate::kit::fen;
use crate::{
    ActionError, Arrangement, Cell, Chance, EffectKind, Effects, Forfeit, Input, Inputs, Outcome, Palette, Piece,
    Report, Rule, Rules, Seat, SeatSet, Setup, SetupError, View, Viewer, Viewpoint,
};

const QUIET_PLY_LIMIT: u32 = 80;
const STOP: &str = "stop";

#[derive(Clone, Copy, Debug, Hash)]
pub(super) enum Action {
    Flip(Cell),
    Move(Cell, Cell),
    /// Ends a chain of captures.
    Stop,
}

#[derive(Clone, Debug)]
pub(super) struct Banqi {
    position: Position,
    /// Captures by [`Man::index`]. Pieces that a composed position leaves out are not counted, since knowing
    /// them would tell what lies face-down.
    captured: [u8; Man::DISTINCT],
    last_captured: Option<Man>,
    /// What the last action turned up.
    last_revealed: Option<Man>,
    house: HouseRules,
    /// The piece that has just captured, and may again.
    chaining: Option<Cell>,
    wager: Option<Wager>,
    is_open: bool,
    flip_resets: bool,
    auto_end: bool,
}

impl Banqi {
    pub(super) fn start(setup: Setup<'_>, variant: Variant) -> Result<Self, SetupError> {
        let mut wager = match variant {
            Variant::ForCoins(wager) => Some(wager),
            Variant::FaceDown | Variant::FaceUp => None,
        };
        let is_open = matches!(variant, Variant::FaceUp);
        let (house, mut chaining) = (HouseRules::new(setup.options), None);
        let position = match setup.position {
            None if is_open => Position::face_up(setup.chance),
            None => Position::face_down(setup.chance),
            Some(text) => {
                let mut fields = text.split_whitespace();
                let position = Position::read(&mut fields)?;
                if let Some(wager) = &mut wager {
                    wager.resume(fields.next(), &position.squares)?;
                }
                if house.chain {
                    chaining = fields.next();
                }
                fen::expect_end(fields)?;
                position
            }
        };
        if is_open && position.squares.face_down_cells().next().is_some() {
            return Err(SetupError::position("open banqi has no face-down pieces"));
        }
        let mut game = Self {
            position,
            captured: [0; Man::DISTINCT],
            last_captured: None,
            last_revealed: None,
            house,
            chaining: None,
            wager,
            is_open,
            flip_resets: setup.options.is_on(FLIP_RESETS.name),
            auto_end: setup.options.auto_end(),
        };
        if let Some(name) = chaining {
            let cell = GRID.parse(name).filter(|cell| game.can_attack_from(game.position.turn, *cell));
            let unable =
                || SetupError::position("the last field must be a piece of the seat to act that can capture again");
            game.chaining = Some(cell.ok_or_else(unable)?);
        }
        Ok(game)
    }

    fn moves(&self, seat: Seat) -> impl Iterator<Item = (Cell, Cell)> {
        let squares = &self.position.squares;
        let moves = self.position.colour_of(seat).into_iter().flat_map(|colour| squares.moves(colour, self.house));
        moves.filter(|(from, to)| self.chaining.is_none_or(|cell| self.is_attack_from(cell, *from, *to)))
    }

    fn flips(&self) -> impl Iterator<Item = Cell> {
        self.position.squares.face_down_cells().filter(|_| self.chaining.is_none())
    }

    fn is_attack_from(&self, cell: Cell, from: Cell, to: Cell) -> bool {
        from == cell && self.position.squares[to] != Square::Empty
    }

    fn can_attack_from(&self, seat: Seat, cell: Cell) -> bool {
        self.moves(seat).any(|(from, to)| self.is_attack_from(cell, from, to))
    }

    fn has_lost_all(&self, seat: Seat) -> bool {
        self.position.colour_of(seat).is_some_and(|colour| self.position.squares.men().all(|man| man.colour != colour))
    }

    fn ending(&self) -> Option<Outcome> {
        let Position { squares, turn, quiet_plies, .. } = &self.position;
        if let Some(loser) = [*turn, turn.opponent()].into_iter().find(|seat| self.has_lost_all(*seat)) {
            return Some(Outcome::win(loser.opponent(), "no-pieces"));
        }
        if squares.face_down_cells().next().is_none() && self.moves(*turn).next().is_none() {
            return Some(Outcome::win(turn.opponent(), "no-move"));
        }
        (self.auto_end && *quiet_plies >= QUIET_PLY_LIMIT).then(|| Outcome::draw("no-progress"))
    }

    fn with_stakes(&self, outcome: Outcome) -> Outcome {
        Outcome { stakes: self.wager.map(|wager| wager.stakes(&outcome)), ..outcome }
    }

    fn flip(&mut self, seat: Seat, cell: Cell) {
        let Square::FaceDown(man) = self.position.squares[cell] else { return };
        self.position.squares[cell] = Square::FaceUp(man);
        self.last_revealed = Some(man);
        self.position.assign_colours(seat, man.colour);
        if self.flip_resets {
            self.position.quiet_plies = 0;
        }
        if let Some(wager) = &mut self.wager {
            wager.note_flips(&self.position.squares);
        }
    }

    fn make_move(&mut self, seat: Seat, from: Cell, to: Cell) {
        // A face-down piece is turned up, and then taken only if it could have been face-up.
        self.flip(seat, to);
        let squares = &self.position.squares;
        let is_repelled = |man| squares.check_move(man, from, to, self.house).is_err();
        if self.last_revealed.is_some() && squares[from].face_up().is_some_and(is_repelled) {
            return;
        }
        let mover = std::mem::take(&mut self.position.squares[from]);
        self.last_captured = std::mem::replace(&mut self.position.squares[to], mover).man();
        let (Some(taker), Some(taken)) = (mover.man(), self.last_captured) else { return };
        self.captured[taken.index()] += 1;
        self.position.quiet_plies = 0;
        if let Some(wager) = &mut self.wager {
            wager.note_capture(taker.kind, taken.kind);
        }
        if self.house.chain && self.can_attack_from(seat, to) {
            (self.chaining, self.position.turn) = (Some(to), seat);
        }
    }
}

impl Rules for Banqi {
    type Action = Action;

    const COUNTERS: std::ops::Range<usize> = 3..4;

    fn position(&self) -> String {
        match (self.wager, self.chaining) {
            (Some(wager), _) => format!("{} {}", self.position, wager.multiplier()),
            (None, Some(cell)) => format!("{} {}", self.position, GRID.name(cell)),
            (None, None) => self.position.to_string(),
        }
    }

    fn compose(&self, arrangement: &Arrangement) -> String {
        format!("{} w {}", arrangement.ranks(GRID), arrangement.seat)
    }

    fn palette(&self) -> Palette {
        Palette::with_face_down(&self.view(Viewpoint::Truth))
    }

    fn to_act(&self) -> SeatSet {
        self.position.turn.into()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.ending().map(|outcome| self.with_stakes(outcome))
    }

    fn actions(&self, seat: Seat, actions: &mut Vec<Action>) {
        actions.extend(self.flips().map(Action::Flip));
        actions.extend(self.moves(seat).map(|(from, to)| Action::Move(from, to)));
        actions.extend(self.chaining.map(|_| Action::Stop));
    }

    fn parse(&self, text: &str) -> Result<Action, ActionError> {
        let as_move = || GRID.parse_pair(text).map(|(from, to)| Action::Move(from, to));
        let action = GRID.parse(text).map(Action::Flip).or_else(as_move).or((text == STOP).then_some(Action::Stop));
        action.ok_or(ActionError::malformed("a flip such as c2 or a move such as c2c3, within a1 to h4"))
    }

    fn text(&self, action: &Action) -> String {
        match *action {
            Action::Flip(cell) => GRID.name(cell),
            Action::Move(from, to) => GRID.pair_name(from, to),
            Action::Stop => STOP.to_owned(),
        }
    }

    fn check(&self, seat: Seat, action: &Action) -> Result<(), ActionError> {
        let squares = &self.position.squares;
        let breaks_chain = |cell| !matches!(*action, Action::Move(from, to) if self.is_attack_from(cell, from, to));
        let verdict = match *action {
            Action::Stop => {
                self.chaining.map(drop).ok_or(Rule::new("no-chain", "there is no chain of captures to stop"))
            }
            _ if self.chaining.is_some_and(breaks_chain) => {
                Err(Rule::new("chain-goes-on", "the piece that has captured must capture again, or stop"))
            }
            Action::Flip(cell) => match squares[cell] {
                Square::FaceDown(_) => Ok(()),
                Square::Empty | Square::FaceUp(_) => {
                    Err(Rule::new("not-face-down", "only a face-down piece can be flipped"))
                }
            },
            Action::Move(from, to) => match squares[from] {
                Square::FaceUp(man) if self.position.colour_of(seat) == Some(man.colour) => {
                    squares.check_move(man, from, to, self.house)
                }
                Square::FaceDown(_) => Err(Rule::new("mover-face-down", "a face-down piece cannot move")),
                Square::Empty | Square::FaceUp(_) => Err(Rule::new("not-your-piece", "you have no piece on that cell")),
            },
        };
        verdict.map_err(ActionError::illegal)
    }

    fn play(&mut self, seat: Seat, action: &Action, _: &mut dyn Chance) {
        self.position.turn = seat.opponent();
        self.position.quiet_plies = self.position.quiet_plies.saturating_add(1);
        (self.last_captured, self.last_revealed, self.chaining) = (None, None, None);
        match *action {
            Action::Flip(cell) => self.flip(seat, cell),
            Action::Move(from, to) => self.make_move(seat, from, to),
            Action::Stop => {}
        }
    }

    fn inputs(&self, seat: Seat, inputs: &mut Inputs) {
        inputs.push(Input::pick("", self.flips().collect()));
        inputs.steps(self.moves(seat), |cell| GRID.name(cell));
        if self.chaining.is_some() {
            inputs.push(Input::button(STOP));
        }
    }

    fn view(&self, viewpoint: Viewpoint) -> View {
        let mut view = View::default();
        for cell in GRID.cells() {
            match self.position.squares[cell] {
                Square::Empty => {}
                Square::FaceUp(man) => view.put(cell, man.piece()),
                Square::FaceDown(man) if viewpoint == Viewpoint::Truth => view.put(cell, man.piece().hidden_if(true)),
                Square::FaceDown(_) => view.put(cell, Piece::unknown(None)),
            }
        }
        for seat in [Seat::FIRST, Seat::SECOND] {
            if let Some(colour) = self.position.colour_of(seat) {
                view.sides.push(colour.into());
                let captured = Man::repeated(|man| self.captured[man.index()].into());
                view.tray("captured", seat, captured.filter(|man| man.colour != colour).map(Man::piece));
            }
        }
        if let Some(mut wager) = self.wager {
            view.fact("multiplier", wager.multiplier());
            wager.note_forfeit();
            view.fact("forfeit-amount", wager.stakes(&Outcome::win(Seat::FIRST, "")).amount);
        }
        if self.chaining.is_some() {
            view.fact("phase", "chain");
        }
        view
    }

    fn report(&self, _: Seat, action: &Action, _: Viewpoint) -> Report {
        let mut report = match *action {
            Action::Flip(cell) => Report::new(self.text(action), [cell]),
            Action::Move(_, to) if self.last_revealed.is_some() && self.last_captured.is_none() => {
                Report::new(self.text(action), [to])
            }
            Action::Move(from, to) => Report::new(self.text(action), [from, to]),
            Action::Stop => Report::new(self.text(action), []),
        };
        for (name, man) in [("revealed", self.last_revealed), ("captured", self.last_captured)] {
            report.facts.extend(man.map(|man| (name, man.code().to_owned())));
        }
        if let Some(wager) = self.wager.filter(|_| !report.facts.is_empty()) {
            report.fact("multiplier", wager.multiplier());
        }
        report
    }

    fn effects(&self, _: Seat, action: &Action, _: Viewpoint, effects: &mut Effects) {
        let (Action::Flip(to) | Action::Move(_, to)) = *action else { return effects.add(EffectKind::Passed) };
        let squares = &self.position.squares;
        if let Some(man) = self.last_revealed {
            effects.piece(EffectKind::Revealed, man.piece(), [to]);
            if matches!(action, Action::Flip(_)) && squares.face_up_men().count() == 1 {
                effects.piece(EffectKind::TookSide, man.piece(), [to]);
            }
        }
        if let Action::Move(from, _) = *action {
            match (squares[from].man(), squares[to].man()) {
                // It could not take what it turned up.
                (Some(repelled), _) => effects.piece(EffectKind::Moved, repelled.piece(), [from, to, from]),
                (None, Some(mover)) => effects.piece(EffectKind::Moved, mover.piece(), [from, to]),
                (None, None) => {}
            }
        }
        if let Some(man) = self.last_captured {
            effects.piece(EffectKind::Captured, man.piece(), [to]);
        }
    }

    /// Every viewer knows the same: a face-down piece is any of the set that has not been seen.
    fn redraw_unseen(&self, _: Viewer, chance: &mut dyn Chance) -> Self {
        let squares = &self.position.squares;
        let on_show = |man| squares.face_up_men().filter(|other| *other == man).count();
        let mut unseen: Vec<_> =
            Man::repeated(|man| man.kind.in_a_set() - on_show(man) - usize::from(self.captured[man.index()])).collect();
        chance.shuffle(&mut unseen);
        let mut twin = self.clone();
        for (cell, man) in squares.face_down_cells().zip(unseen) {
            twin.position.squares[cell] = Square::FaceDown(man);
        }
        twin
    }

    fn forfeit(&mut self, seat: Seat, cause: Forfeit) -> Option<Outcome> {
        // A timeout costs as much as leaving, or waiting would be a cheap way to resign.
        if let Some(wager) = &mut self.wager {
            wager.note_forfeit();
        }
        Some(self.with_stakes(Outcome::win(seat.opponent(), cause.reason())))
    }

    fn drawn(&self, reason: &'static str) -> Outcome {
        self.with_stakes(Outcome::draw(reason))
    }
}
