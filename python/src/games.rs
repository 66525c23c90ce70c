//! One pass over the games of a file or a server, as records, summaries or rows.

use std::time::Duration;

use pyo3::prelude::*;
use qipan_export::{Grain, ReadGame, TableError, TableFormat, TableWriter, jsonl};
use qipan_records::{Fault, Refusal};

use crate::client::Fetching;
use crate::file::Reading;
use crate::record::Record;
use crate::{convert, errors};

/// How long a wait may go on before Python's signals are looked at.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// A game, or why one cannot be given.
pub type Found = Result<ReadGame, String>;

pub enum Origin {
    File(Reading),
    Server(Box<Fetching>),
}

#[pyclass(module = "qipan._native")]
pub struct Games {
    origin: Origin,
    skips_bad: bool,
}

impl Games {
    pub fn new(origin: Origin, skips_bad: bool) -> Self {
        Self { origin, skips_bad }
    }

    /// What `visit` makes of the next sound game, without the GIL. `None` at the end.
    pub fn visit_next<T: Send>(
        &mut self,
        py: Python<'_>,
        mut visit: impl FnMut(ReadGame) -> Result<T, Fault> + Send,
    ) -> PyResult<Option<T>> {
        loop {
            let found = match &mut self.origin {
                Origin::File(reading) => reading.next(py)?,
                Origin::Server(fetching) => fetching.next(py)?,
            };
            let Some(found) = found else { return Ok(None) };
            let visited = found.and_then(|read| {
                let game = read.number;
                py.detach(|| visit(read)).map_err(|fault| Refusal { game, fault }.to_string())
            });
            match visited {
                Ok(made) => return Ok(Some(made)),
                Err(cause) if self.skips_bad => errors::warn(py, cause)?,
                Err(cause) => return Err(errors::record(cause)),
            }
        }
    }
}

#[pymethods]
impl Games {
    fn next_record(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        self.visit_next(py, Record::of_game)
    }

    fn next_summary<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let summary = self.visit_next(py, |mut read| {
            read.fill_in_id(true);
            Ok(read.game.summary.unwrap_or_default())
        })?;
        summary.map(|summary| convert::message(py, &summary, jsonl::write_summary)).transpose()
    }

    /// A Parquet file of whole games with about `rows` rows, and whether more may follow.
    fn next_parquet(&mut self, py: Python<'_>, by: &str, has_truth: bool, rows: usize) -> PyResult<(Vec<u8>, bool)> {
        let grain = match by {
            "game" => Grain::Game,
            "seat" => Grain::Seat,
            "action" => Grain::Action,
            "observation" => Grain::Observation,
            _ => return Err(errors::value("`by` must be game, seat, action or observation")),
        };
        let mut table =
            TableWriter::with_columns(Vec::new(), TableFormat::Parquet, grain, |it| has_truth || !it.is_truth)?;
        let mut write = |mut read: ReadGame| {
            read.fill_in_id(true);
            let count = |summary: &qipan_wire::pb::GameSummary| match grain {
                Grain::Game => 1,
                Grain::Seat => summary.seats.len(),
                Grain::Action | Grain::Observation => summary.plies as usize,
            };
            match table.write(&read.game) {
                Ok(()) => Ok(Ok(read.game.summary.as_ref().map_or(0, count))),
                Err(TableError::Io(error)) => Ok(Err(error)),
                Err(TableError::Game(fault)) => Err(fault),
            }
        };
        let mut written = 0;
        while written < rows {
            let Some(added) = self.visit_next(py, &mut write)? else { break };
            written += added?;
        }
        Ok((py.detach(|| table.finish())?, written >= rows))
    }

    #[getter]
    fn cursor(&self) -> Option<String> {
        match &self.origin {
            Origin::File(_) => None,
            Origin::Server(fetching) => fetching.cursor.clone(),
        }
    }
}
