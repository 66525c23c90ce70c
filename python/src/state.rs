//! `qipan.State`.

use std::collections::BTreeMap;
use std::sync::Arc;

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use qipan_games::{ActionError, Forfeit, Observation, Seat, Viewer, Viewpoint};
use qipan_review::Picture;

use crate::game::Game;
use crate::play::Play;
use crate::record::Record;
use crate::variant::Variant;
use crate::{convert, errors};

#[pyclass(module = "qipan")]
#[derive(Clone)]
pub struct State {
    pub play: Play,
    /// By seat, if it comes from a record.
    pub names: Vec<String>,
}

impl From<Play> for State {
    fn from(play: Play) -> Self {
        Self { play, names: Vec::new() }
    }
}

impl State {
    fn variant(&self) -> &Variant {
        &self.play.variant
    }

    fn seat_or_next(&self, seat: Option<i64>) -> PyResult<Seat> {
        seat.map_or_else(|| self.play.seat_to_act(), |seat| self.variant().seat(seat))
    }

    /// As [`State::seat_or_next`], but `None` in place of the error for a game that is over.
    fn seat_if_any(&self, seat: Option<i64>) -> PyResult<Option<Seat>> {
        seat.map_or_else(|| Ok(self.play.state.to_act().first()), |seat| self.variant().seat(seat).map(Some))
    }

    pub fn draw(&self, viewpoint: Viewpoint) -> PyResult<String> {
        let Variant { game, options, .. } = self.variant();
        Picture::of_state(game, options, &self.play.state, &self.names, viewpoint).map_err(errors::setup)
    }
}

#[pymethods]
impl State {
    #[getter]
    fn game(&self) -> Game {
        Game(Arc::clone(&self.play.variant))
    }

    #[getter]
    fn position(&self) -> String {
        self.play.state.position()
    }

    #[getter]
    fn plies(&self) -> u32 {
        self.play.state.plies()
    }

    #[getter]
    fn to_act(&self) -> Vec<usize> {
        convert::seats(self.play.state.to_act())
    }

    #[getter]
    fn seat(&self) -> Option<usize> {
        self.play.state.to_act().first().map(Seat::index)
    }

    #[getter]
    fn is_over(&self) -> bool {
        self.play.state.outcome().is_some()
    }

    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        convert::plain(py, &self.play.state.outcome())
    }

    #[getter]
    fn rewards(&self) -> Vec<f32> {
        self.play.rewards().collect()
    }

    #[getter]
    fn history(&self) -> PyResult<Vec<(usize, &str)>> {
        Ok(self.play.history()?.plies().map(|(seat, action)| (seat.index(), action)).collect())
    }

    #[pyo3(signature = (seat = None))]
    fn legal_actions(&self, seat: Option<i64>) -> PyResult<Vec<String>> {
        let mut actions = self.seat_if_any(seat)?.map(|seat| self.play.state.listed(seat)).unwrap_or_default();
        actions.sort_unstable();
        Ok(actions)
    }

    #[pyo3(signature = (action, seat = None))]
    fn play(&mut self, action: &str, seat: Option<i64>) -> PyResult<String> {
        self.play.play(self.seat_or_next(seat)?, action)
    }

    #[pyo3(signature = (seat = None))]
    fn resign(&mut self, seat: Option<i64>) -> PyResult<()> {
        let (seat, state) = (self.seat_or_next(seat)?, &self.play.state);
        let verdict = match state.outcome() {
            Some(_) => Err(ActionError::GameOver),
            None if state.out().contains(seat) => Err(ActionError::NotToAct),
            None => state.may_concede(seat).map_err(ActionError::illegal),
        };
        verdict.map(|()| self.play.forfeit(seat, Forfeit::Resigned)).map_err(errors::action)
    }

    #[pyo3(signature = (viewer, notation = None))]
    fn view<'py>(&self, viewer: &Bound<'py, PyAny>, notation: Option<&str>) -> PyResult<Bound<'py, PyAny>> {
        let variant = self.variant();
        let (viewpoint, notation) = (variant.viewpoint(viewer)?, variant.notation(notation)?);
        convert::plain(viewer.py(), &Observation::of(&self.play.state, viewpoint, &variant.layout.board, notation))
    }

    #[pyo3(signature = (action, notation = None))]
    fn write_action(&self, action: &str, notation: Option<&str>) -> PyResult<String> {
        let (mut after, notation) = (self.play.clone(), self.variant().notation(notation)?);
        let canonical = after.play(after.seat_to_act()?, action)?;
        Ok(after.state.written(Viewpoint::Truth, notation).unwrap_or(canonical))
    }

    fn legal_steps(&self) -> PyResult<&[u32]> {
        self.play.legal_steps()
    }

    fn step(&mut self, step: i64) -> PyResult<Option<String>> {
        self.play.step(step)
    }

    #[getter]
    fn pending_steps(&self) -> &[u32] {
        self.play.taken_steps()
    }

    fn steps_of(&self, action: &str) -> PyResult<Vec<u32>> {
        let (turn, Variant { numbering, layout, .. }) = (self.play.fresh_turn()?, self.variant());
        let canonical = self.play.clone().play(turn.seat, action)?;
        // A button may stand for a longer action, as `agree` does for the marks that it agrees to.
        let button = numbering.word(action).filter(|step| turn.allows(*step) && canonical != action);
        let steps = button.map(|step| vec![step]).or_else(|| turn.steps_of(&canonical, numbering, &layout.board));
        steps.ok_or_else(|| errors::value(format!("no steps make {canonical}")))
    }

    #[pyo3(signature = (seat = None))]
    fn observation<'py>(&self, py: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let seat = self.seat_if_any(seat)?.ok_or_else(|| errors::value("the game is over: name the seat"))?;
        let mut values = vec![0.0; self.variant().tensor.size()];
        self.play.observe(seat, &mut values)?;
        Ok(PyArray1::from_slice(py, &values))
    }

    #[pyo3(signature = (seat = None))]
    fn mask<'py>(&self, py: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyArray1<i8>>> {
        let mut values = vec![0; self.variant().numbering.count()];
        self.play.mask(self.seat_if_any(seat)?.unwrap_or(Seat::FIRST), &mut values)?;
        Ok(PyArray1::from_slice(py, &values))
    }

    #[pyo3(signature = (*, seed = None))]
    fn copy(&self, seed: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let mut copy = self.clone();
        if seed.is_some() {
            copy.play.draws.reseed(convert::seed_or_fresh(seed)?);
        }
        Ok(copy)
    }

    #[pyo3(signature = (viewer, *, seed = None))]
    fn redraw_unseen(&self, viewer: &Bound<'_, PyAny>, seed: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let viewer = match self.variant().viewpoint(viewer)? {
            Viewpoint::Seat(seat) => Viewer::Seat(seat),
            Viewpoint::Spectator => Viewer::Spectator,
            Viewpoint::Truth => {
                return Err(errors::value("nothing is unseen in the truth: name a seat or \"spectator\""));
            }
        };
        Ok(Self { play: self.play.redraw_unseen(viewer, convert::seed_or_fresh(seed)?)?, names: self.names.clone() })
    }

    #[pyo3(signature = (players = None, *, tags = None, comment = ""))]
    fn to_record(
        &self,
        players: Option<Vec<String>>,
        tags: Option<BTreeMap<String, String>>,
        comment: &str,
    ) -> PyResult<Record> {
        Record::of_play(&self.play, players.unwrap_or_else(|| self.names.clone()), tags.unwrap_or_default(), comment)
    }

    fn svg(&self, viewer: &Bound<'_, PyAny>) -> PyResult<String> {
        self.draw(self.variant().viewpoint(viewer)?)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        let seat = self.play.state.to_act().first().filter(|_| self.variant().game.traits.hidden_information);
        self.draw(seat.map_or(Viewpoint::Truth, Viewpoint::Seat))
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let (position, chance) = (&self.play.history()?.position, (self.play.draws.seed, self.play.draws.all()));
        let arguments = (position, chance, self.history()?, self.pending_steps(), &self.names).into_pyobject(py)?;
        Ok((Bound::new(py, self.game())?.getattr("_restore")?, arguments))
    }

    /// Shows no position, so that a log line cannot leak one.
    fn __repr__(&self) -> String {
        let status = self.seat().map_or_else(|| "over".to_owned(), |seat| format!("seat {seat} to act"));
        format!("<State of {} after {} plies, {status}>", self.game().__repr__(), self.plies())
    }
}
