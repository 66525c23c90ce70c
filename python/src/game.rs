//! `qipan.Game`.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};
use qipan_games::{Options, registry};

use crate::play::{Draws, Play};
use crate::state::State;
use crate::variant::Variant;
use crate::{convert, errors};

#[pyfunction]
pub fn game_ids() -> Vec<&'static str> {
    registry::all().iter().map(|game| game.id).collect()
}

#[pyclass(frozen, module = "qipan")]
pub struct Game(pub Arc<Variant>);

fn option((name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)) -> PyResult<(String, String)> {
    let text = value.str()?.to_str()?.to_owned();
    let text = if value.is_instance_of::<PyBool>() { text.to_lowercase() } else { text };
    Ok((name.extract::<&str>()?.replace('_', "-"), text))
}

impl Game {
    fn key(&self) -> (&'static str, u32, &Options) {
        (self.0.game.id, self.0.revision, &self.0.options)
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (id, /, revision = None, **options))]
    fn new(id: &str, revision: Option<u32>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let game = registry::find(id).map_err(errors::setup)?;
        let given: Vec<_> = options.into_iter().flatten().map(option).collect::<PyResult<_>>()?;
        Variant::new(game, revision.unwrap_or(game.revision), game.options(given).map_err(errors::setup)?).map(Self)
    }

    #[pyo3(signature = (position = None, *, seed = None))]
    fn start(&self, position: Option<String>, seed: Option<&Bound<'_, PyAny>>) -> PyResult<State> {
        let draws = Draws::new(convert::seed_or_fresh(seed)?, Vec::new());
        Play::start(Arc::clone(&self.0), position, draws).map(State::from)
    }

    /// For `pickle`.
    fn _restore(
        &self,
        position: Option<String>,
        chance: (u64, Vec<u32>),
        plies: Vec<(i64, String)>,
        steps: Vec<i64>,
        names: Vec<String>,
    ) -> PyResult<State> {
        let mut play = Play::start(Arc::clone(&self.0), position, Draws::new(chance.0, chance.1))?;
        plies.iter().try_for_each(|(seat, action)| play.replay(self.0.seat(*seat)?, action))?;
        steps.iter().try_for_each(|step| play.step(*step).map(drop))?;
        Ok(State { play, names })
    }

    #[getter]
    fn id(&self) -> &'static str {
        self.0.game.id
    }

    #[getter]
    fn name(&self) -> &'static str {
        self.0.game.name.en
    }

    #[getter]
    fn revision(&self) -> u32 {
        self.0.revision
    }

    #[getter]
    fn options(&self) -> BTreeMap<&str, &str> {
        self.0.options.all().collect()
    }

    #[getter]
    fn option_specs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        convert::plain(py, &self.0.game.options)
    }

    #[getter]
    fn seats(&self) -> usize {
        self.0.layout.seats()
    }

    #[getter]
    fn teams(&self) -> Vec<u32> {
        self.0.layout.teams.iter().copied().map(u32::from).collect()
    }

    #[getter]
    fn sides(&self) -> Vec<&'static str> {
        self.0.layout.sides.iter().map(|side| side.en).collect()
    }

    #[getter]
    fn has_secrets(&self) -> bool {
        self.0.game.traits.hidden_information
    }

    #[getter]
    fn notations(&self) -> Vec<&'static str> {
        self.0.game.notations().map(|notation| notation.id).collect()
    }

    #[getter]
    fn formats(&self) -> Vec<&'static str> {
        qipan_export::formats_of(self.0.game)
    }

    #[getter]
    fn pieces(&self) -> BTreeMap<&'static str, &'static str> {
        self.0.game.pieces.iter().map(|piece| (piece.code, piece.name.en)).collect()
    }

    #[getter]
    fn cells(&self) -> Vec<&str> {
        self.0.layout.board.cells.iter().map(|cell| cell.name.as_str()).collect()
    }

    #[getter]
    fn coordinates(&self) -> Vec<(f32, f32)> {
        self.0.layout.board.cells.iter().map(|cell| (cell.x, cell.y)).collect()
    }

    #[getter]
    fn step_count(&self) -> usize {
        self.0.numbering.count()
    }

    #[getter]
    fn step_names(&self) -> Vec<String> {
        let Variant { numbering, layout, .. } = &*self.0;
        (0..numbering.count() as u32).map(|step| numbering.name(&layout.board, step)).collect()
    }

    #[getter]
    fn observation_size(&self) -> usize {
        self.0.tensor.size()
    }

    #[getter]
    fn plane_names(&self) -> &[String] {
        &self.0.tensor.plane_names.0
    }

    #[getter]
    fn feature_names(&self) -> &[String] {
        &self.0.tensor.feature_names.0
    }

    fn __getnewargs_ex__(&self) -> ((&str, u32), BTreeMap<&str, &str>) {
        ((self.id(), self.revision()), self.options())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.id(), self.revision(), self.options()).hash(&mut hasher);
        hasher.finish()
    }

    pub fn __repr__(&self) -> String {
        let Variant { game, revision, options, .. } = &*self.0;
        let defaults = game.default_options();
        let changed = options.all().filter(|(name, value)| defaults.text(name) != *value);
        let options: String = changed.map(|(name, value)| format!(", {}={value:?}", name.replace('-', "_"))).collect();
        let revision = if *revision == game.revision { String::new() } else { format!(", revision={revision}") };
        format!("Game({:?}{revision}{options})", game.id)
    }
}
