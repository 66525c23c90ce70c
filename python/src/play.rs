//! A game being played offline: its state, its chance, its history, and the action that is being put together.

use std::sync::{Arc, OnceLock};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use qipan_games::{ActionError, Chance, FastChance, Forfeit, Message, Seat, Seed, Setup, State, Viewer};

use crate::encoding::Turn;
use crate::errors;
use crate::variant::Variant;

/// Gives a record's outcomes, and after those the seed's.
#[derive(Clone)]
pub struct Draws {
    pub seed: u64,
    outcomes: Vec<u32>,
    used: usize,
}

impl Draws {
    pub fn new(seed: u64, recorded: Vec<u32>) -> Self {
        Self { seed, outcomes: recorded, used: 0 }
    }

    pub fn used(&self) -> &[u32] {
        &self.outcomes[..self.used]
    }

    pub fn all(&self) -> &[u32] {
        &self.outcomes
    }

    pub fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.outcomes.truncate(self.used);
    }
}

impl Chance for Draws {
    fn below(&mut self, bound: u32) -> u32 {
        if self.used == self.outcomes.len() {
            self.outcomes.push(Seed::from_number(self.seed).outcome(self.used as u64, bound));
        }
        self.used += 1;
        self.outcomes[self.used - 1] % bound.max(1)
    }
}

#[derive(Clone, Default)]
pub struct History {
    pub position: Option<String>,
    /// A line for each ply: the seat's digit, then the action. One buffer makes a copy cheap.
    lines: String,
}

impl History {
    pub fn plies(&self) -> impl Iterator<Item = (Seat, &str)> {
        self.lines.lines().filter_map(|line| Some((Seat::new(line.get(..1)?.parse().ok()?)?, line.get(1..)?)))
    }
}

#[derive(Clone)]
pub struct Play {
    pub variant: Arc<Variant>,
    pub state: State,
    pub draws: Draws,
    /// A redrawn state has none.
    history: Option<History>,
    /// Of the lowest seat to act. Made when first needed.
    turn: OnceLock<Turn>,
}

impl Play {
    pub fn start(variant: Arc<Variant>, position: Option<String>, mut draws: Draws) -> PyResult<Self> {
        let Variant { game, revision, options, .. } = &*variant;
        let setup = Setup { revision: *revision, options, position: position.as_deref(), chance: &mut draws };
        let state = game.start_from(setup).map_err(errors::setup)?;
        let history = Some(History { position, lines: String::new() });
        Ok(Self { variant, state, draws, history, turn: OnceLock::new() })
    }

    pub fn history(&self) -> PyResult<&History> {
        self.history.as_ref().ok_or_else(|| errors::value("a redrawn state has no history"))
    }

    pub fn seat_to_act(&self) -> PyResult<Seat> {
        self.state.to_act().first().ok_or_else(|| errors::action(ActionError::GameOver))
    }

    fn note(&mut self, seat: Seat, action: &str) {
        self.turn.take();
        if let Some(History { lines, .. }) = &mut self.history {
            lines.push(char::from(b'0' + seat.index() as u8));
            lines.push_str(action);
            lines.push('\n');
        }
    }

    /// Plays text in any notation, and returns the canonical text.
    pub fn play(&mut self, seat: Seat, text: &str) -> PyResult<String> {
        let action = self.state.play_written(seat, text, &mut self.draws).map_err(errors::action)?;
        self.note(seat, &action);
        Ok(action)
    }

    pub fn forfeit(&mut self, seat: Seat, cause: Forfeit) {
        self.state.forfeit(seat, cause);
        self.note(seat, &cause.action());
    }

    /// Plays a ply of a record or a history, which may be a forfeit.
    pub fn replay(&mut self, seat: Seat, action: &str) -> PyResult<()> {
        match Forfeit::from_action(action) {
            Some(cause) => self.forfeit(seat, cause),
            None => drop(self.play(seat, action)?),
        }
        Ok(())
    }

    pub fn fresh_turn(&self) -> PyResult<Turn> {
        let Variant { game, numbering, layout, .. } = &*self.variant;
        Turn::new(&self.state, self.seat_to_act()?, numbering, &layout.board)
            .ok_or_else(|| PyRuntimeError::new_err(format!("{} offers a word that is not in its vocabulary", game.id)))
    }

    /// `None` once the game is over.
    pub fn turn(&self) -> PyResult<Option<&Turn>> {
        if self.turn.get().is_none() && self.state.outcome().is_none() {
            let turn = self.fresh_turn()?;
            self.turn.get_or_init(|| turn);
        }
        Ok(self.turn.get())
    }

    pub fn legal_steps(&self) -> PyResult<&[u32]> {
        Ok(self.turn()?.map_or(&[], |turn| &turn.legal))
    }

    pub fn taken_steps(&self) -> &[u32] {
        self.turn.get().map_or(&[], |turn| &turn.taken)
    }

    pub fn check_step(&self, step: i64) -> PyResult<u32> {
        let turn = self.turn()?.ok_or_else(|| errors::action(ActionError::GameOver))?;
        u32::try_from(step).ok().filter(|step| turn.allows(*step)).ok_or_else(|| {
            let Variant { numbering, layout, .. } = &*self.variant;
            let text = match usize::try_from(step) {
                Ok(number) if number < numbering.count() => {
                    format!("step {step} ({}) is not legal now", numbering.name(&layout.board, number as u32))
                }
                _ => format!("there is no step {step}: this game has 0 to {}", numbering.count() - 1),
            };
            errors::action(ActionError::illegal(Message::new("illegal-step", text)))
        })
    }

    /// Takes one step, and returns the action's canonical text if that completes it.
    pub fn step(&mut self, step: i64) -> PyResult<Option<String>> {
        let (step, Variant { numbering, layout, .. }) = (self.check_step(step)?, &*self.variant);
        let made = self.turn.get_mut().and_then(|turn| Some((turn.seat, turn.take(step, numbering, &layout.board)?)));
        made.map(|(seat, text)| self.play(seat, &text)).transpose()
    }

    /// `out` holds zeros.
    pub fn observe(&self, seat: Seat, out: &mut [f32]) -> PyResult<()> {
        self.variant.tensor.write(&self.state, seat, self.turn()?, &self.variant.numbering, out);
        Ok(())
    }

    /// `out` holds zeros, and stays so for a seat that is not the one to step: its steps would betray that seat's view.
    pub fn mask(&self, seat: Seat, out: &mut [i8]) -> PyResult<()> {
        if let Some(turn) = self.turn()?.filter(|turn| turn.seat == seat) {
            turn.legal.iter().for_each(|step| out[*step as usize] = 1);
        }
        Ok(())
    }

    /// By seat: the share of its opponents that it beat, less the share that beat it. All 0 until the end.
    pub fn rewards(&self) -> impl Iterator<Item = f32> {
        let (teams, ranks) = (&self.variant.layout.teams, self.state.outcome().map_or(&[][..], |it| &it.ranks));
        teams.iter().enumerate().map(move |(seat, team)| {
            let opponents = || (0..teams.len()).filter(|other| teams[*other] != *team);
            let lead: i32 = opponents().map(|other| ranks.get(other).cmp(&ranks.get(seat)) as i32).sum();
            lead as f32 / opponents().count().max(1) as f32
        })
    }

    /// Keeps nothing that `viewer` does not know: no history, no seed, and no other seat's steps.
    pub fn redraw_unseen(&self, viewer: Viewer, seed: u64) -> PyResult<Self> {
        let is_own_turn = viewer == Viewer::Seat(self.seat_to_act()?);
        let state = self.state.redraw_unseen(viewer, &mut FastChance::new(seed));
        let (variant, draws) = (Arc::clone(&self.variant), Draws::new(seed, Vec::new()));
        let mut twin = Self { variant, state, draws, history: None, turn: OnceLock::new() };
        for step in self.taken_steps().iter().filter(|_| is_own_turn) {
            twin.step((*step).into())?;
        }
        Ok(twin)
    }
}
