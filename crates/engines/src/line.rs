//! A game so far, as far back as an engine can follow it.

use qipan_games::{Board, FastChance, Game, Options, Seat, State};

use crate::error::quoted;
use crate::{Dialect, EngineError};

/// Where FEN has its count of quiet plies.
const QUIET_FIELD: usize = 4;
/// Where that count draws no game, it starts again from here, so that an engine's search never reaches the draw.
const QUIET_PLIES_TO_FORGET: u64 = 60;

/// No game that has a dialect draws on chance.
fn no_chance() -> FastChance {
    FastChance::new(0)
}

#[derive(Clone, Debug)]
pub struct Line {
    game: &'static Game,
    pub(crate) dialect: &'static Dialect,
    /// The game's options, overridden by the dialect's `known_rules`.
    pub(crate) options: Options,
    counts_quiet_plies: bool,
    /// Under the game's own rules.
    pub(crate) state: State,
    /// `None` while the position is illegal under engines' rules, such as when a general can be captured.
    pub(crate) known: Option<EngineGame>,
}

/// The part of the game that can be sent to an engine: everything since the last action that its rules forbid, or
/// since the count of quiet plies was last reset.
#[derive(Clone, Debug)]
pub(crate) struct EngineGame {
    pub start: State,
    pub played: Vec<(Seat, String)>,
    now: State,
}

impl Line {
    /// `start` is the state before any action.
    pub fn new(game: &'static Game, options: &Options, start: State) -> Result<Self, EngineError> {
        let dialect = Dialect::of(game)?;
        let counts_quiet_plies = dialect.counting_rules.iter().all(|(name, value)| options.text(name) == *value);
        let mut given: Vec<(&str, &str)> = options.iter().collect();
        given.extend(dialect.known_rules.iter().copied());
        let options = game.options(given).map_err(|error| EngineError::Game(error.to_string()))?;
        let mut line = Self { game, dialect, options, counts_quiet_plies, state: start, known: None };
        line.begin_here();
        Ok(line)
    }

    pub fn play(&mut self, seat: Seat, action: &str) -> Result<(), EngineError> {
        let action = self.state.play(seat, action, &mut no_chance());
        let action = action.map_err(|error| EngineError::Game(error.to_string()))?;
        let follows = self.known.as_mut().is_some_and(|known| known.now.play(seat, &action, &mut no_chance()).is_ok());
        let follows = follows && self.known.as_ref().is_some_and(|known| self.with_count_reset(&known.now).is_none());
        match &mut self.known {
            Some(known) if follows => known.played.push((seat, action)),
            _ => self.begin_here(),
        }
        Ok(())
    }

    fn begin_here(&mut self) {
        let position = self.with_count_reset(&self.state).unwrap_or_else(|| self.state.position());
        let start = self.game.start(&self.options, Some(&position), &mut no_chance()).ok();
        self.known = start.map(|start| EngineGame { now: start.clone(), start, played: Vec::new() });
    }

    /// The position with no quiet plies, if it is time to forget them.
    fn with_count_reset(&self, state: &State) -> Option<String> {
        let position = (!self.counts_quiet_plies).then(|| state.position())?;
        let mut fields: Vec<_> = position.split(' ').collect();
        let count = fields.get_mut(QUIET_FIELD)?;
        count.parse().ok().filter(|count: &u64| *count >= QUIET_PLIES_TO_FORGET)?;
        *count = "0";
        Some(fields.join(" "))
    }

    /// The state that an action leads to from a position, if both are legal.
    pub(crate) fn after(&self, position: &str, seat: Seat, action: &str) -> Option<State> {
        let mut state = self.game.start(&self.options, Some(position), &mut no_chance()).ok()?;
        state.play(seat, action, &mut no_chance()).is_ok().then_some(state)
    }

    pub(crate) fn board(&self) -> Result<Board, EngineError> {
        self.game.layout(&self.options).map(|layout| layout.board).map_err(|error| EngineError::Game(error.to_string()))
    }

    /// Whether an engine would call this start `startpos`.
    pub(crate) fn is_usual(&self, start: &State) -> bool {
        let usual = self.game.start(&self.game.default_options(), None, &mut no_chance());
        usual.is_ok_and(|usual| usual.position() == start.position())
    }

    /// The canonical text of an engine's action, if it is legal.
    pub(crate) fn check(&self, seat: Seat, action: &str) -> Result<String, EngineError> {
        let played = self.state.clone().play(seat, action, &mut no_chance());
        played.map_err(|error| EngineError::Illegal { action: quoted(action), cause: error.to_string() })
    }

    pub(crate) fn winning_action(&self, seat: Seat) -> Option<String> {
        self.state.listed(seat).into_iter().find(|action| {
            let mut after = self.state.clone();
            after.play(seat, action, &mut no_chance()).is_ok()
                && after.outcome().is_some_and(|end| end.winners.contains(seat))
        })
    }
}
