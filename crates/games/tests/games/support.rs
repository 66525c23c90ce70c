//! A game under test, driven by text.

use std::collections::VecDeque;

use qipan_games::{
    ActionError, Board, Chance, FastChance, Game, Notation, Observation, Outcome, Seat, Setup, SetupError, State,
    Viewer, Viewpoint, registry,
};
use serde_json::Value;

pub fn seat(index: usize) -> Seat {
    Seat::new(index).unwrap()
}

/// Seeded chance, but for the rolls that a test has queued.
#[derive(Clone)]
pub struct LoadedDice {
    pub rolls: VecDeque<u8>,
    pub rest: FastChance,
}

impl Chance for LoadedDice {
    fn below(&mut self, bound: u32) -> u32 {
        self.rest.below(bound)
    }

    fn die(&mut self) -> u8 {
        self.rolls.pop_front().unwrap_or_else(|| self.rest.die())
    }
}

#[derive(Clone)]
pub struct Play {
    pub state: State,
    pub board: Board,
    pub chance: LoadedDice,
}

impl Play {
    /// `spec` is a game's id and any options, `go size=9 komi=0`, which may include a `revision`.
    pub fn try_new(spec: &str, position: Option<&str>, seed: u64) -> Result<Self, SetupError> {
        let mut words = spec.split_whitespace();
        let game: &Game = registry::find(words.next().unwrap())?;
        let (revision, options): (Vec<_>, Vec<_>) =
            words.map(|word| word.split_once('=').unwrap()).partition(|(name, _)| *name == "revision");
        let revision = revision.first().map_or(game.revision, |(_, number)| number.parse().unwrap());
        let options = game.options(options)?;
        let board = game.layout(&options)?.board;
        let mut chance = LoadedDice { rolls: VecDeque::new(), rest: FastChance::new(seed) };
        Ok(Self {
            state: game.start_from(Setup { revision, options: &options, position, chance: &mut chance })?,
            board,
            chance,
        })
    }

    #[track_caller]
    pub fn new(spec: &str) -> Self {
        Self::try_new(spec, None, 0).unwrap()
    }

    #[track_caller]
    pub fn at(spec: &str, position: &str) -> Self {
        Self::try_new(spec, Some(position), 0).unwrap()
    }

    /// Starts from a drawing of the ranks, with `.` for an empty cell and spaces between cells, and the other
    /// fields of the position text.
    #[track_caller]
    pub fn drawn(spec: &str, drawing: &str, fields: &str) -> Self {
        let rank = |line: &str| {
            let cells: Vec<_> = line.split_whitespace().collect();
            let runs = cells.chunk_by(|a, b| *a == "." && *b == ".");
            runs.map(|run| if run[0] == "." { run.len().to_string() } else { run[0].to_owned() }).collect::<String>()
        };
        let ranks: Vec<_> = drawing.lines().filter(|line| !line.trim().is_empty()).map(rank).collect();
        Self::at(spec, &format!("{} {fields}", ranks.join("/")))
    }

    /// Why the options or the position are refused.
    #[track_caller]
    pub fn refusal(spec: &str, position: Option<&str>) -> String {
        Self::try_new(spec, position, 0).map(|_| ()).unwrap_err().to_string()
    }

    pub fn try_play(&mut self, action: &str) -> Result<String, ActionError> {
        self.state.play(self.state.to_act().first().unwrap_or(Seat::FIRST), action, &mut self.chance)
    }

    /// Plays actions separated by spaces, each by the lowest seat to act.
    #[track_caller]
    pub fn play(mut self, actions: &str) -> Self {
        for action in actions.split_whitespace() {
            if let Err(error) = self.try_play(action) {
                panic!("{action} in {}: {error}", self.state.position());
            }
        }
        self
    }

    /// Why the action is refused.
    #[track_caller]
    pub fn refuses(&self, action: &str) -> String {
        self.clone().try_play(action).unwrap_err().to_string()
    }

    pub fn allows(&self, action: &str) -> bool {
        self.clone().try_play(action).is_ok()
    }

    pub fn to_act(&self) -> Vec<usize> {
        self.state.to_act().iter().map(Seat::index).collect()
    }

    /// The lowest seat's legal actions, sorted.
    pub fn legal(&self) -> Vec<String> {
        let mut legal = self.state.to_act().first().map(|seat| self.state.listed(seat)).unwrap_or_default();
        legal.sort();
        legal
    }

    /// The legal actions that start with `prefix`, sorted and joined by spaces.
    pub fn legal_from(&self, prefix: &str) -> String {
        self.legal().into_iter().filter(|action| action.starts_with(prefix)).collect::<Vec<_>>().join(" ")
    }

    /// The winners and the reason, or `None` while play goes on.
    pub fn ending(&self) -> Option<(Vec<usize>, &str)> {
        let Outcome { winners, reason, .. } = self.state.outcome()?;
        Some((winners.iter().map(Seat::index).collect(), reason))
    }

    /// What a seat, or with `None` a spectator, knows, in the JSON of `qipan analyze`.
    pub fn seen_by(&self, viewer: Option<usize>) -> Value {
        let viewer = viewer.map_or(Viewer::Spectator, |index| Viewer::Seat(seat(index)));
        self.observed(viewer.into())
    }

    pub fn truth(&self) -> Value {
        self.observed(Viewpoint::Truth)
    }

    /// Of the last action, only its report.
    fn observed(&self, viewpoint: Viewpoint) -> Value {
        let mut json = serde_json::json!(Observation::of(&self.state, viewpoint, &self.board, Notation::CANONICAL));
        if let Some(last) = json["last"].as_object_mut() {
            last.retain(|name, _| !["seat", "text", "effects"].contains(&name.as_str()));
        }
        json
    }

    pub fn perft(&self, depth: u32) -> u64 {
        self.state.perft(depth, &mut FastChance::new(0))
    }
}
