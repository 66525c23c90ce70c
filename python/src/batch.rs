//! Many games that step together without the GIL.

use std::sync::Arc;

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyIndexError, PyMemoryError};
use pyo3::prelude::*;

use crate::game::Game;
use crate::play::{Draws, Play};
use crate::state::State;
use crate::variant::Variant;
use crate::{convert, errors};

const MAX_SIZE: usize = 1 << 20;

type Observed<'py> = (Bound<'py, PyArray2<f32>>, Bound<'py, PyArray2<i8>>, Bound<'py, PyArray1<i64>>);
type Ended<'py> = (Bound<'py, PyArray2<f32>>, Bound<'py, PyArray1<bool>>, Bound<'py, PyArray1<bool>>);

#[pyclass(module = "qipan._native")]
pub struct Batch {
    variant: Arc<Variant>,
    position: Option<String>,
    max_plies: Option<u32>,
    plays: Vec<Play>,
    seeds: fastrand::Rng,
    /// Apart from `seeds`, so that asking for random steps changes no deal.
    choices: fastrand::Rng,
}

/// Fails where `vec!` would abort.
fn zeros<T: Clone + Default>(length: usize) -> PyResult<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(length).map_err(|_| PyMemoryError::new_err("the batch is too large"))?;
    values.resize(length, T::default());
    Ok(values)
}

impl Batch {
    fn deal(&mut self) -> PyResult<Play> {
        let draws = Draws::new(self.seeds.u64(..), Vec::new());
        let play = Play::start(Arc::clone(&self.variant), self.position.clone(), draws)?;
        if play.state.outcome().is_some() { Err(errors::setup("the game is over at its start")) } else { Ok(play) }
    }

    fn advance(&mut self, steps: &[i64]) -> PyResult<(Vec<f32>, Vec<bool>, Vec<bool>)> {
        let (size, seats) = (self.plays.len(), self.variant.layout.seats());
        let (mut rewards, mut terminated, mut truncated) = (zeros(size * seats)?, zeros(size)?, zeros(size)?);
        for (index, step) in steps.iter().enumerate() {
            let play = &mut self.plays[index];
            play.step(*step)?;
            terminated[index] = play.state.outcome().is_some();
            truncated[index] = !terminated[index] && self.max_plies.is_some_and(|most| play.state.plies() >= most);
            if terminated[index] || truncated[index] {
                rewards[index * seats..].iter_mut().zip(play.rewards()).for_each(|(slot, reward)| *slot = reward);
                self.plays[index] = self.deal()?;
            }
        }
        Ok((rewards, terminated, truncated))
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        py: Python<'_>,
        game: &Game,
        size: i64,
        seed: Option<&Bound<'_, PyAny>>,
        position: Option<String>,
        max_plies: Option<u32>,
    ) -> PyResult<Self> {
        if !(1..=MAX_SIZE as i64).contains(&size) {
            return Err(errors::value(format!("a batch holds from 1 to {MAX_SIZE} games")));
        }
        let mut seeds = fastrand::Rng::with_seed(convert::seed_or_fresh(seed)?);
        let (variant, choices) = (Arc::clone(&game.0), seeds.fork());
        let mut batch = Self { variant, position, max_plies, plays: Vec::new(), seeds, choices };
        batch.plays = py.detach(|| (0..size).map(|_| batch.deal()).collect::<PyResult<_>>())?;
        Ok(batch)
    }

    fn step<'py>(&mut self, py: Python<'py>, steps: PyReadonlyArray1<'py, i64>) -> PyResult<Ended<'py>> {
        let (steps, size) = (steps.as_array().to_vec(), self.plays.len());
        if steps.len() != size {
            return Err(errors::value(format!("there are {size} games, but {} steps", steps.len())));
        }
        for (index, (play, step)) in self.plays.iter().zip(&steps).enumerate() {
            if let Err(error) = play.check_step(*step) {
                return Err(errors::IllegalAction::new_err((
                    format!("game {index}: {}", error.value(py)),
                    "illegal-step",
                )));
            }
        }
        let (rewards, terminated, truncated) = py.detach(|| self.advance(&steps))?;
        let rewards = PyArray1::from_vec(py, rewards).reshape([size, self.variant.layout.seats()])?;
        Ok((rewards, PyArray1::from_vec(py, terminated), PyArray1::from_vec(py, truncated)))
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Observed<'py>> {
        let (size, width, steps) = (self.plays.len(), self.variant.tensor.size(), self.variant.numbering.count());
        let (observations, masks, seats) = py.detach(|| -> PyResult<_> {
            let (mut observations, mut masks, mut seats) = (zeros(size * width)?, zeros(size * steps)?, Vec::new());
            let rows = observations.chunks_exact_mut(width).zip(masks.chunks_exact_mut(steps));
            for (play, (observation, mask)) in self.plays.iter().zip(rows) {
                let seat = play.seat_to_act()?;
                play.observe(seat, observation)?;
                play.mask(seat, mask)?;
                seats.push(seat.index() as i64);
            }
            Ok((observations, masks, seats))
        })?;
        Ok((
            PyArray1::from_vec(py, observations).reshape([size, width])?,
            PyArray1::from_vec(py, masks).reshape([size, steps])?,
            PyArray1::from_vec(py, seats),
        ))
    }

    fn random_steps<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let choose = |play: &Play| Ok(self.choices.choice(play.legal_steps()?).map_or(-1, |step| i64::from(*step)));
        Ok(PyArray1::from_vec(py, self.plays.iter().map(choose).collect::<PyResult<_>>()?))
    }

    fn state(&self, index: i64) -> PyResult<State> {
        let play = usize::try_from(index).ok().and_then(|index| self.plays.get(index));
        play.cloned().map(State::from).ok_or_else(|| PyIndexError::new_err(format!("the batch has no game {index}")))
    }
}
