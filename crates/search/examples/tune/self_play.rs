//! A game between two bots, and what each of its quiet positions turned out to be worth.

use std::cell::RefCell;
use std::rc::Rc;

use qipan_games::{Seat, State};
use qipan_search::Level;
use qipan_search::arena::{self, BuiltIn, Contestant, Fault, Step, Terms};

/// A game is cut short once it is this long, or a side expects this little. Its last score then stands for its result.
const MOST_PLIES: u32 = 160;
const HOPELESS: f32 = 0.01;

pub(crate) struct Sample {
    pub(crate) features: Vec<(usize, i32)>,
    pub(crate) value: i32,
    /// The mover's expected result.
    pub(crate) target: f32,
}

struct Turn {
    is_own: bool,
    score: f32,
    /// `None` unless the position was quiet.
    sample: Option<Sample>,
    /// The game was cut short here.
    is_last: bool,
}

struct Recorder {
    player: BuiltIn,
    is_own: bool,
    turns: Rc<RefCell<Vec<Turn>>>,
}

impl Contestant for Recorder {
    fn begin(&mut self, terms: &Terms, seat: Seat, state: &State, draws: &[u32]) -> Result<(), Fault> {
        self.player.begin(terms, seat, state, draws)
    }

    fn see(&mut self, step: &Step, state: &State) -> Result<(), Fault> {
        self.player.see(step, state)
    }

    fn choose(&mut self, terms: &Terms, state: &State, seed: u64) -> Result<Option<Vec<String>>, Fault> {
        let actions = self.player.choose(terms, state, seed)?;
        if let Some((seat, score)) = state.to_act().first().zip(self.player.score) {
            let (mut model, mut features) = (state.model(seat), Vec::new());
            let played = actions.iter().flatten().next().and_then(|action| model.find(action));
            let is_quiet = !model.is_in_check() && played.is_some_and(|played| played.gain == 0);
            let weights = is_quiet.then(|| model.features(seat, &mut features)).flatten();
            let sample = weights.map(|_| Sample { features, value: model.evaluate(seat), target: score });
            let is_last = state.plies() >= MOST_PLIES || score < HOPELESS;
            self.turns.borrow_mut().push(Turn { is_own: self.is_own, score, sample, is_last });
            return Ok(actions.filter(|_| !is_last));
        }
        Ok(actions)
    }
}

/// `lambda` is how much of a position's target comes from the next one's target, and not from its own search.
pub(crate) fn samples(terms: &Terms, lambda: f32, seed: u64) -> Result<Vec<Sample>, Fault> {
    let turns = Rc::new(RefCell::new(Vec::new()));
    let recorder = |is_own| Recorder { player: BuiltIn::new(Some(Level::Search)), is_own, turns: Rc::clone(&turns) };
    let mut later = arena::play(terms, 0, seed, |is_own| Ok(Box::new(recorder(is_own))))?.score;
    let learn = |Turn { is_own, score, sample, is_last }| {
        let seen = |result: f32| if is_own { result } else { 1.0 - result };
        later = if is_last { seen(score) } else { lambda * later + (1.0 - lambda) * seen(score) };
        sample.map(|sample| Sample { target: seen(later), ..sample })
    };
    Ok(turns.take().into_iter().rev().filter_map(learn).collect())
}
