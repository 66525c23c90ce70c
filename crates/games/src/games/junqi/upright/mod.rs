//! Junqi with the pieces upright, for two seats or four: secret deployments, and a referee for each clash.

mod army;
mod clash;
mod effects;
mod evaluation;
mod guess;
mod model;
mod position;
mod ranks;
mod redraw;
mod referee;
mod strategy;
mod views;

use super::QUIET_LIMIT;
use super::deployment::Deployment;
use super::kind::Kind;
use super::map::{MAX_POSTS, Map};
use super::movement::{IMMOBILE, IN_CAMP, NOT_YOURS, Traffic};
use crate::kit::Trail;
use crate::{
    ActionError, Arrangement, BySeat, Cell, Chance, EffectKind, Effects, Forfeit, Input, Inputs, Options, Outcome,
    Report, Rule, Rules, Seat, SeatSet, Survivor, View, Viewer, Viewpoint,
};
use army::{Armies, UnitId};

/// With four seats, this timeout puts a seat out, and earlier ones skip its turn.
const TIMEOUT_LIMIT: u8 = 5;
const RANDOM: &str = "random";
const PASS: &str = "pass";

/// What the board and the options fix for a whole game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Table {
    map: &'static Map,
    visibility: Visibility,
    scouting: bool,
    /// How many each seat has.
    passes: u8,
    auto_end: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Visibility {
    Own,
    Team,
    All,
}

impl Table {
    pub(super) fn new(map: &'static Map, options: &Options) -> Self {
        let visibility = match options.text("visibility") {
            "team" => Visibility::Team,
            "all" => Visibility::All,
            _ => Visibility::Own,
        };
        // Only the game for four has this option.
        let passes = options.number("passes").unwrap_or(0);
        Self { map, visibility, passes, scouting: options.is_on("scouting"), auto_end: options.auto_end() }
    }

    fn has_allies(self) -> bool {
        self.map.seats.len() > 2
    }

    fn team(self, seat: Seat) -> SeatSet {
        self.map.seats.iter().filter(|other| are_allied(seat, *other)).collect()
    }
}

/// Also true of a seat and itself.
fn are_allied(a: Seat, b: Seat) -> bool {
    a.index() % 2 == b.index() % 2
}

#[derive(Clone, Debug, Hash)]
pub(super) enum Action {
    Deploy(Deployment),
    DeployAtRandom,
    Move(Cell, Cell),
    Pass,
}

#[derive(Clone, Copy, Debug)]
struct Clash {
    attacker: UnitId,
    defender: UnitId,
    survivor: Survivor,
}

/// What everyone saw of the last move.
#[derive(Clone, Debug, Default)]
struct Events {
    path: Vec<Cell>,
    clash: Option<Clash>,
    scouted: bool,
    flags_shown: Vec<Cell>,
    went_out: SeatSet,
    /// The pieces that left the board with those seats.
    cleared: Vec<(Cell, UnitId)>,
}

#[derive(Clone, Debug)]
pub(super) struct Upright {
    table: Table,
    posts: [Option<UnitId>; MAX_POSTS],
    armies: Armies,
    /// The seats that have yet to deploy.
    deploying: SeatSet,
    /// The seats that are not out.
    playing: SeatSet,
    /// The seats that were in when play began. Only they were shown their ally's ranks.
    starters: SeatSet,
    turn: Seat,
    quiet_plies: u16,
    timeouts: BySeat<u8>,
    passes_left: BySeat<u8>,
    /// The last seat of the team that lost, and why it went out.
    defeat: Option<(Seat, &'static str)>,
    clashes: Trail<Clash>,
    last: Events,
}

impl Upright {
    fn new(table: Table) -> Self {
        Self {
            table,
            posts: [None; MAX_POSTS],
            armies: Armies::new(),
            deploying: table.map.seats,
            playing: table.map.seats,
            starters: SeatSet::EMPTY,
            turn: Seat::FIRST,
            quiet_plies: 0,
            timeouts: BySeat::default(),
            passes_left: BySeat::from_fn(|_| table.passes),
            defeat: None,
            clashes: Trail::default(),
            last: Events::default(),
        }
    }

    fn traffic(&self) -> Traffic<'_, UnitId> {
        Traffic { map: self.table.map, posts: &self.posts }
    }

    fn on_board(&self) -> impl Iterator<Item = (Cell, UnitId)> {
        self.table.map.cells().filter_map(|cell| Some((cell, self.posts[cell.index()]?)))
    }

    fn pieces_of(&self, seat: Seat) -> impl Iterator<Item = (Cell, UnitId)> {
        self.on_board().filter(move |(_, id)| id.seat == seat)
    }

    fn check_departure(&self, from: Cell, kind: Kind) -> Result<(), Rule> {
        if !kind.moves() {
            return Err(IMMOBILE);
        }
        self.table
            .map
            .headquarters_of(from)
            .map_or(Ok(()), |_| Err(Rule::new("held-in-headquarters", "a piece in a headquarters stays there")))
    }

    /// Never looks at a rank.
    fn check_arrival(&self, seat: Seat, to: Cell) -> Result<(), Rule> {
        match self.posts[to.index()] {
            Some(other) if other.seat == seat => Err(Rule::new("own-piece-there", "a piece of yours is on that post")),
            Some(other) if are_allied(seat, other.seat) => {
                Err(Rule::new("target-is-ally", "an ally's piece cannot be attacked"))
            }
            Some(_) if self.table.map.is_camp(to) => Err(IN_CAMP),
            _ => Ok(()),
        }
    }

    fn check_move(&self, seat: Seat, from: Cell, to: Cell) -> Result<(), Rule> {
        let kind = self.armies[self.posts[from.index()].filter(|id| id.seat == seat).ok_or(NOT_YOURS)?].kind;
        self.check_departure(from, kind)?;
        self.check_arrival(seat, to)?;
        self.traffic().check(from, to, kind)
    }

    fn movers(&self, seat: Seat) -> impl Iterator<Item = (Cell, Kind)> {
        let pieces = self.pieces_of(seat).map(|(cell, id)| (cell, self.armies[id].kind));
        pieces.filter(|(cell, kind)| self.check_departure(*cell, *kind).is_ok())
    }

    fn targets(&self, seat: Seat, from: Cell, kind: Kind) -> impl Iterator<Item = Cell> {
        self.traffic().reach(from, kind).filter(move |to| self.check_arrival(seat, *to).is_ok())
    }

    /// Every move starts with one edge, so a piece with no such step has no move.
    fn has_room(&self, seat: Seat, from: Cell) -> bool {
        self.table.map.exits(from).neighbours.iter().any(|to| self.check_arrival(seat, *to).is_ok())
    }

    fn has_move(&self, seat: Seat) -> bool {
        self.movers(seat).any(|(from, _)| self.has_room(seat, from))
    }
}

impl Rules for Upright {
    type Action = Action;

    const COUNTERS: std::ops::Range<usize> = 2..3;

    fn position(&self) -> String {
        self.write_position()
    }

    fn compose(&self, arrangement: &Arrangement) -> String {
        let token =
            |cell| arrangement.at(cell).and_then(|piece| Some(position::token(piece.code, piece.side?.0.into())));
        format!("{} {}", self.table.map.write_ranks(token), arrangement.seat)
    }

    fn to_act(&self) -> SeatSet {
        if self.is_deploying() { self.deploying } else { self.turn.into() }
    }

    fn outcome(&self) -> Option<Outcome> {
        if let Some((seat, reason)) = self.defeat {
            let losers = self.table.team(seat);
            return Some(Outcome::ranked(&[self.table.map.seats.minus(losers), losers], reason));
        }
        (self.table.auto_end && self.quiet_plies >= QUIET_LIMIT).then(|| self.drawn("no-progress"))
    }

    fn actions(&self, seat: Seat, actions: &mut Vec<Action>) {
        if self.is_deploying() {
            return actions.push(Action::DeployAtRandom);
        }
        for (from, kind) in self.movers(seat) {
            actions.extend(self.targets(seat, from, kind).map(|to| Action::Move(from, to)));
        }
        actions.extend((self.passes_left[seat] > 0).then_some(Action::Pass));
    }

    fn parse(&self, text: &str) -> Result<Action, ActionError> {
        let expected = if self.is_deploying() {
            "`random`, or 25 piece letters from the front row to the back"
        } else {
            "two posts, from and to"
        };
        let moved = self.table.map.parse_pair(text).map(|(from, to)| Action::Move(from, to));
        moved
            .or_else(|| (text == RANDOM).then_some(Action::DeployAtRandom))
            .or_else(|| (text == PASS && self.table.passes > 0).then_some(Action::Pass))
            .or_else(|| Deployment::parse(text).map(Action::Deploy))
            .ok_or(ActionError::malformed(expected))
    }

    fn text(&self, action: &Action) -> String {
        match action {
            Action::Deploy(deployment) => deployment.text(),
            Action::DeployAtRandom => RANDOM.to_owned(),
            Action::Pass => PASS.to_owned(),
            Action::Move(from, to) => self.table.map.pair_name(*from, *to),
        }
    }

    fn check(&self, seat: Seat, action: &Action) -> Result<(), ActionError> {
        match (action, self.is_deploying()) {
            (Action::Deploy(deployment), true) => deployment.check().map_err(ActionError::illegal),
            (Action::DeployAtRandom, true) => Ok(()),
            (Action::Pass, false) if self.passes_left[seat] > 0 => Ok(()),
            (Action::Pass, false) => Err(ActionError::illegal(Rule::new("no-pass-left", "you have no pass left"))),
            (Action::Move(..) | Action::Pass, true) => {
                Err(ActionError::illegal(Rule::new("still-deploying", "no piece moves until every seat has deployed")))
            }
            (Action::Move(from, to), false) => self.check_move(seat, *from, *to).map_err(ActionError::illegal),
            (_, false) => Err(ActionError::illegal(Rule::new("already-deployed", "the armies are already deployed"))),
        }
    }

    fn play(&mut self, seat: Seat, action: &Action, chance: &mut dyn Chance) {
        match action {
            Action::Deploy(deployment) => self.deploy(seat, deployment),
            Action::DeployAtRandom => self.deploy(seat, &Deployment::random(chance)),
            Action::Move(from, to) => self.make_move(*from, *to),
            Action::Pass => self.pass(seat),
        }
    }

    fn inputs(&self, seat: Seat, inputs: &mut Inputs) {
        if self.is_deploying() {
            inputs.push(Input::button(RANDOM));
            return inputs.push(Deployment::input(seat));
        }
        for (from, kind) in self.movers(seat) {
            inputs.push(Input::step(from, self.table.map.name(from), self.targets(seat, from, kind).collect()));
        }
        if self.passes_left[seat] > 0 {
            inputs.push(Input::button(PASS));
        }
    }

    fn view(&self, viewpoint: Viewpoint) -> View {
        self.view_for(viewpoint)
    }

    fn report(&self, seat: Seat, action: &Action, viewpoint: Viewpoint) -> Report {
        match action {
            Action::Move(..) | Action::Pass => self.report_move(self.text(action), viewpoint),
            _ if viewpoint.covers(seat) => {
                let mut report = Report::new(self.text(action), []);
                report.fact("deployment", self.armies.deployment(seat).text());
                report
            }
            _ => Report::default(),
        }
    }

    fn effects(&self, seat: Seat, action: &Action, viewpoint: Viewpoint, effects: &mut Effects) {
        match action {
            Action::Deploy(_) | Action::DeployAtRandom => return self.add_deployment(seat, viewpoint, effects),
            Action::Move(_, to) => self.add_move(*to, viewpoint, effects),
            Action::Pass => effects.add(EffectKind::Passed),
        }
        self.add_seats_out(effects);
    }

    fn redraw_unseen(&self, viewer: Viewer, chance: &mut dyn Chance) -> Self {
        self.redrawn(viewer, chance)
    }

    fn redraw_action(&self, seat: Seat, action: &Action, viewer: Viewer, chance: &mut dyn Chance) -> Action {
        if matches!(action, Action::Move(..) | Action::Pass) || viewer == Viewer::Seat(seat) {
            action.clone()
        } else if chance.below(2) == 0 {
            Action::DeployAtRandom
        } else {
            Action::Deploy(self.armies.deployment(seat))
        }
    }

    fn out(&self) -> SeatSet {
        self.table.map.seats.minus(self.playing)
    }

    fn is_deploying(&self) -> bool {
        !self.deploying.is_empty()
    }

    fn forfeit(&mut self, seat: Seat, cause: Forfeit) -> Option<Outcome> {
        if self.playing.contains(seat) {
            self.penalise(seat, cause);
        }
        self.outcome()
    }

    /// Until the game ends both teams have a seat in, and a seat that is out shares its ally's result.
    fn drawn(&self, reason: &'static str) -> Outcome {
        Outcome::ranked(&[self.table.map.seats], reason)
    }
}
