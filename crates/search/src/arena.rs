//! Games between a level and an opponent, offline. A built-in player is given only what the server would send its seat.

use std::time::{Duration, Instant};

use qipan_games::{
    Chance, FastChance, Forfeit, Game, Knowledge, LoggedChance, Options, Seat, SeatSet, Seed, SeededChance, Setup,
    SetupError, State, Viewer, Witnessed,
};

use crate::score::Teams;
use crate::{Level, Limits, Player};

/// A game that has gone on for this many actions counts as a draw. Some rules have no other way to end a deadlock.
pub const MAX_PLIES: u32 = 1000;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the inputs offer no legal action at ply {0}")]
    Stuck(u32),
    #[error("the opponent failed: {0}")]
    Opponent(String),
}

/// What each action may take.
#[derive(Clone, Copy, Debug)]
pub enum Allowance {
    Positions(u64),
    Time(Duration),
}

#[derive(Clone, Debug)]
pub struct Terms {
    pub game: &'static Game,
    pub options: Options,
    pub revision: u32,
    pub allowance: Allowance,
    /// Each seat's first actions are this many random ones that leave the game about even.
    pub opening: u32,
}

/// One action, with its secrets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub seat: Seat,
    pub action: String,
    pub draws: Vec<u32>,
}

/// Plays one seat. It is shown the truth, and must use no more of it than its seat may know.
pub trait Contestant {
    /// `draws` are the chance outcomes of the deal.
    fn begin(&mut self, terms: &Terms, seat: Seat, state: &State, draws: &[u32]) -> Result<(), Fault>;

    fn see(&mut self, step: &Step, state: &State) -> Result<(), Fault>;

    /// Actions to try in order, or `None` to resign.
    fn choose(&mut self, terms: &Terms, state: &State, seed: u64) -> Result<Option<Vec<String>>, Fault>;
}

/// A level, or with none a player at random.
pub struct BuiltIn {
    level: Option<Level>,
    seated: Option<(Player, Knowledge)>,
    /// What it expected at its last turn.
    pub score: Option<f32>,
}

impl BuiltIn {
    pub fn new(level: Option<Level>) -> Self {
        Self { level, seated: None, score: None }
    }
}

impl Contestant for BuiltIn {
    fn begin(&mut self, terms: &Terms, seat: Seat, state: &State, _: &[u32]) -> Result<(), Fault> {
        let known = Knowledge::at_start(terms.game, &terms.options, terms.revision, state, seat);
        self.seated = self.level.map(|level| (Player::new(level), known));
        Ok(())
    }

    fn see(&mut self, step: &Step, state: &State) -> Result<(), Fault> {
        if let Some((player, known)) = &mut self.seated {
            let viewer = Viewer::Seat(known.seat);
            known.history.extend(state.report(viewer).map(|report| Witnessed::new(step.seat, report)));
            player.observe(known.history.len(), state.view(viewer));
        }
        Ok(())
    }

    fn choose(&mut self, terms: &Terms, state: &State, seed: u64) -> Result<Option<Vec<String>>, Fault> {
        let Some((player, known)) = &mut self.seated else { return Ok(Some(Vec::new())) };
        known.look_at(state);
        let began = Instant::now();
        let choice = match terms.allowance {
            Allowance::Positions(positions) => player.choose(known, &Limits::positions(positions), seed),
            Allowance::Time(time) => {
                let limits = Limits { positions: u64::MAX, time_spent: &|| began.elapsed().div_duration_f32(time) };
                player.choose(known, &limits, seed)
            }
        };
        self.score = choice.as_ref().and_then(|choice| choice.score);
        Ok(choice.map_or(Some(Vec::new()), |choice| (!choice.resigns).then_some(choice.actions)))
    }
}

/// How one game went for the first contestant.
#[derive(Clone, Debug)]
pub struct Played {
    /// The share of the other teams' seats that it beat, with a tie as a half.
    pub score: f32,
    /// Turns at which it found no legal action, and played at random.
    pub fallbacks: u32,
    /// The mean time of an action: its own, and its opponents'.
    pub thought: [Duration; 2],
    pub deal: Vec<u32>,
    pub steps: Vec<Step>,
}

impl Played {
    /// The true states, from the start to the last action.
    pub fn states(&self, terms: &Terms) -> Result<Vec<State>, Fault> {
        let (Terms { game, options, revision, .. }, chance) = (terms, &mut LoggedChance::new(&self.deal));
        let mut state = game.start_from(Setup { revision: *revision, options, position: None, chance })?;
        let mut states = vec![state.clone()];
        for Step { seat, action, draws } in &self.steps {
            state.play(*seat, action, &mut LoggedChance::new(draws)).map_err(|_| Fault::Stuck(state.plies()))?;
            states.push(state.clone());
        }
        Ok(states)
    }
}

/// Plays game `number`. `new(true)` gets the seat of that number, counted round the table, and any ally's, and
/// `new(false)` each of the others. The games of one round of the seats share their deal, dice and opening.
pub fn play(
    terms: &Terms,
    number: u64,
    seed: u64,
    mut new: impl FnMut(bool) -> Result<Box<dyn Contestant>, Fault>,
) -> Result<Played, Fault> {
    let layout = terms.game.layout(&terms.options)?;
    let (teams, seats) = (Teams(layout.teams.clone()), SeatSet::all(layout.seats()));
    let own = Seat::new(number as usize % seats.len()).unwrap_or(Seat::FIRST);
    let round = seed.wrapping_mul(1_000_003).wrapping_add(number / seats.len() as u64);
    let (secret, chance) = (Seed::from_number(round), &mut FastChance::new(round.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let mut dealer = SeededChance::new(secret.clone(), 0);
    let mut state = terms.game.start_from(Setup {
        revision: terms.revision,
        options: &terms.options,
        position: None,
        chance: &mut dealer,
    })?;
    let mut played =
        Played { score: 0.0, fallbacks: 0, thought: Default::default(), deal: dealer.into_drawn(), steps: Vec::new() };
    let mut contestants = seats.iter().map(|seat| new(teams.are_allied(seat, own))).collect::<Result<Vec<_>, _>>()?;
    seats.iter().zip(&mut contestants).try_for_each(|(seat, each)| each.begin(terms, seat, &state, &played.deal))?;

    let (mut drawn, mut turns) = (played.deal.len(), [0; 2]);
    while let Some(seat) = state.to_act().first().filter(|_| state.plies() < MAX_PLIES) {
        let (side, began) = (usize::from(!teams.are_allied(seat, own)), Instant::now());
        let actions = if state.plies() < terms.opening * seats.len() as u32 && !state.is_deploying() {
            opening_action(&state, seat, chance).into_iter().collect()
        } else {
            let choice =
                contestants[seat.index()].choose(terms, &state, u64::from(chance.below(u32::MAX)) << 20 | number)?;
            (played.thought[side], turns[side]) = (played.thought[side] + began.elapsed(), turns[side] + 1);
            let Some(actions) = choice else {
                state.forfeit(seat, Forfeit::Resigned);
                continue;
            };
            actions
        };
        let mut dice = SeededChance::new(secret.clone(), drawn as u64);
        let action = match actions.iter().find_map(|action| state.play(seat, action, &mut dice).ok()) {
            Some(action) => action,
            None if side == 1 && !actions.is_empty() => {
                return Err(Fault::Opponent(format!("{:?} is not legal in {}", actions[0], state.position())));
            }
            None => {
                played.fallbacks += u32::from(side == 0);
                let action = state.inputs(seat).random_action(&layout.board, chance).unwrap_or_default();
                state.play(seat, &action, &mut dice).map_err(|_| Fault::Stuck(state.plies()))?
            }
        };
        let step = Step { seat, action, draws: dice.into_drawn() };
        contestants.iter_mut().try_for_each(|each| each.see(&step, &state))?;
        drawn += step.draws.len();
        played.steps.push(step);
    }
    state.draw("too-long");
    let ranks = state.outcome().map(|outcome| outcome.ranks.clone()).unwrap_or_default();
    played.score = teams.result(own, |seat| ranks.get(seat.index()).copied().unwrap_or(0));
    played.thought = [0, 1].map(|side| played.thought[side] / turns[side].max(1));
    Ok(played)
}

/// Of a few random actions that take nothing, the one that leaves the game most even once captures have been made.
fn opening_action(state: &State, seat: Seat, chance: &mut FastChance) -> Option<String> {
    const TRIES: usize = 4;
    let (mut actions, mut model) = (state.candidates(seat, chance), state.model(seat));
    (chance as &mut dyn Chance).shuffle(&mut actions);
    actions.retain(|action| action != "pass");
    actions.truncate(TRIES);
    actions.into_iter().min_by_key(|action| {
        let Some(played) = model.find(action).filter(|played| !played.is_chance) else { return 0 };
        model.make(played, 0);
        let mut replies = Vec::new();
        model.list(true, &mut replies);
        let upset = model.evaluate(seat).abs() / 50 + replies.iter().map(|reply| reply.gain).max().unwrap_or(0) / 50;
        model.unmake();
        upset + played.gain.abs()
    })
}
