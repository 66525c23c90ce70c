//! The rules without a server: the requests and replies of `qipan analyze`.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    Board, CellSet, Chance, Game, Notation, Observation, Outcome, Seat, SeatSet, Seed, SeededChance, Setup, SetupError,
    State, Viewer, Viewpoint, registry,
};

/// Unknown fields are ignored, so that a record with `players` is a valid request.
#[derive(Debug, Deserialize)]
pub struct Request {
    pub game: String,
    /// Of the game's rules; by default the newest.
    pub revision: Option<u32>,
    pub options: Option<BTreeMap<String, Value>>,
    pub position: Option<String>,
    pub actions: Option<Vec<String>>,
    /// A seat's number, or `"spectator"`.
    pub viewer: Option<Value>,
    pub seed: Option<u64>,
    /// The first rolls; the seed gives any after them.
    pub dice: Option<Vec<u8>>,
    /// A record's outcomes, which are drawn before the dice and the seed.
    pub chance: Option<Vec<u32>>,
    /// Who plays each action, where that is not the lowest seat to act.
    pub seats: Option<Vec<usize>>,
    /// One of the game's notations, to write the actions in.
    pub notation: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Reply {
    pub steps: Vec<Step>,
    /// Present if the request names a notation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<Vec<Ply>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    pub outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Refusal>,
}

#[derive(Debug, Serialize)]
pub struct Ply {
    pub action: String,
    pub text: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Step {
    pub to_act: SeatSet,
    pub legal: Vec<String>,
    /// The true view's marks, such as renju's `forbidden`.
    #[serde(flatten)]
    pub marks: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<Value>,
}

#[derive(Debug, Serialize)]
pub struct Refusal {
    /// The index of the refused action; absent if the request itself is at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<usize>,
    pub message: String,
    /// The code of the rule that forbids the action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

impl Reply {
    pub fn refused(message: impl ToString) -> Self {
        Self { error: Some(Refusal { at: None, message: message.to_string(), cause: None }), ..Self::default() }
    }
}

#[derive(Debug, thiserror::Error)]
enum BadRequest {
    #[error("not a request: {0}")]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("an option's value must be a string, a number or a boolean")]
    OptionValue,
    #[error("`viewer` must be \"spectator\" or a seat from 0 to {0}")]
    Viewer(usize),
    #[error("each of `dice` must be from 1 to 6")]
    Dice,
    #[error("`notation` must be one of this game's: {0}")]
    Notation(String),
}

/// Answers one line of JSON. Whatever is wrong with it is in the reply.
pub fn analyze_line(line: &str) -> Reply {
    serde_json::from_str(line).map_err(BadRequest::from).and_then(analyze).unwrap_or_else(Reply::refused)
}

fn analyze(request: Request) -> Result<Reply, BadRequest> {
    let game = registry::find(&request.game)?;
    let given = request.options.into_iter().flatten().map(|(name, value)| Ok((name, option_text(value)?)));
    let options = game.options(given.collect::<Result<Vec<_>, BadRequest>>()?)?;
    let layout = game.layout(&options)?;
    let viewer = request.viewer.map(|viewer| read_viewer(&viewer, layout.seats())).transpose()?;
    let notation = request.notation.as_deref().map_or(Ok(game.default_notation()), |id| read_notation(id, game))?;
    let mut chance = Scripted::new(request.seed.unwrap_or(0), request.dice.unwrap_or_default())?;
    chance.recorded = request.chance.unwrap_or_default().into();
    let (revision, position) = (request.revision.unwrap_or(game.revision), request.position.as_deref());
    let mut state = game.start_from(Setup { revision, options: &options, position, chance: &mut chance })?;

    let (steps, plies) = (vec![step(&state, &layout.board, viewer, notation)], request.notation.map(|_| Vec::new()));
    let mut reply = Reply { steps, plies, ..Reply::default() };
    for (at, action) in request.actions.iter().flatten().enumerate() {
        let named = request.seats.as_ref().and_then(|seats| Seat::new(*seats.get(at)?));
        let seat = named.or(state.to_act().first()).unwrap_or(Seat::FIRST);
        let action = match state.play_written(seat, action, &mut chance) {
            Ok(action) => action,
            Err(error) => {
                let cause = error.rule().map(|rule| rule.code.clone());
                reply.error = Some(Refusal { at: Some(at), message: error.to_string(), cause });
                break;
            }
        };
        if let Some(plies) = &mut reply.plies {
            plies.push(Ply { action, text: state.written(Viewpoint::Truth, notation) });
        }
        reply.steps.push(step(&state, &layout.board, viewer, notation));
    }
    Ok(Reply { position: Some(state.position()), outcome: state.outcome().cloned(), ..reply })
}

fn option_text(value: Value) -> Result<String, BadRequest> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(BadRequest::OptionValue),
    }
}

fn read_viewer(value: &Value, seats: usize) -> Result<Viewer, BadRequest> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_ascii_lowercase);
    if text == "spectator" {
        return Ok(Viewer::Spectator);
    }
    let seat = text.parse().ok().filter(|index| *index < seats).and_then(Seat::new);
    seat.map(Viewer::Seat).ok_or(BadRequest::Viewer(seats - 1))
}

fn read_notation(id: &str, game: &Game) -> Result<&'static Notation, BadRequest> {
    let known = || game.notations().map(|notation| notation.id).collect::<Vec<_>>().join(", ");
    game.notation(&id.trim().to_ascii_lowercase()).ok_or_else(|| BadRequest::Notation(known()))
}

fn step(state: &State, board: &Board, viewer: Option<Viewer>, notation: &Notation) -> Step {
    let mut legal = state.to_act().first().map(|seat| state.listed(seat)).unwrap_or_default();
    legal.sort_unstable();
    let viewpoint = viewer.map(|viewer| if state.outcome().is_some() { Viewpoint::Truth } else { viewer.into() });
    let view = viewpoint.map(|viewpoint| json!(Observation::of(state, viewpoint, board, notation)));
    let names = |cells: &CellSet| cells.iter().map(|cell| board.name(cell)).collect();
    let marks = state.true_view().marks.iter().map(|(name, cells)| ((*name).to_owned(), names(cells))).collect();
    Step { to_act: state.to_act(), legal, marks, view }
}

/// Chance from a seed, but for the outcomes and rolls that the request fixes.
struct Scripted {
    seeded: SeededChance,
    recorded: VecDeque<u32>,
    dice: VecDeque<u8>,
}

impl Scripted {
    fn new(seed: u64, dice: Vec<u8>) -> Result<Self, BadRequest> {
        if dice.iter().any(|die| !(1..=6).contains(die)) {
            return Err(BadRequest::Dice);
        }
        Ok(Self { seeded: SeededChance::new(Seed::from_number(seed), 0), recorded: VecDeque::new(), dice: dice.into() })
    }
}

impl Chance for Scripted {
    fn below(&mut self, bound: u32) -> u32 {
        self.recorded.pop_front().map_or_else(|| self.seeded.below(bound), |outcome| outcome % bound.max(1))
    }

    fn die(&mut self) -> u8 {
        let fixed = if self.recorded.is_empty() { self.dice.pop_front() } else { None };
        fixed.unwrap_or_else(|| self.below(6) as u8 + 1)
    }
}
