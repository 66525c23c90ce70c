//! A game so far, as far back as an engine can follow it.

use qipan_games::{Board, FastChance, Game, Options, Seat, State};

use crate::error::quoted;
use crate::{Dialect, EngineError};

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
    /// Under the game's own rules.
    pub(crate) state: State,
    /// `None` while the position is illegal under engines' rules, such as when a general can be captured.
    pub(crate) known: Option<EngineGame>,
}

/// The part of the game that can be sent to an engine: everything since the last action that its rules forbid.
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
        let mut given: Vec<(&str, &str)> = options.iter().collect();
        given.extend(dialect.known_rules.iter().copied());
        let options = game.options(given).map_err(|error| EngineError::Game(error.to_string()))?;
        let mut line = Self { game, dialect, options, state: start, known: None };
        line.begin_here();
        Ok(line)
    }

    pub fn play(&mut self, seat: Seat, action: &str) -> Result<(), EngineError> {
        let action = self.state.play(seat, action, &mut no_chance());
        let action = action.map_err(|error| EngineError::Game(error.to_string()))?;
        let follows = self.known.as_mut().is_some_and(|known| known.now.play(seat, &action, &mut no_chance()).is_ok());
        match &mut self.known {
            Some(known) if follows => known.played.push((seat, action)),
            _ => self.begin_here(),
        }
        Ok(())
    }

    fn begin_here(&mut self) {
        let start = self.game.start(&self.options, Some(&self.state.position()), &mut no_chance()).ok();
        self.known = start.map(|start| EngineGame { now: start.clone(), start, played: Vec::new() });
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
