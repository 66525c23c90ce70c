//! Arguments from Python, and plain values to it.

use std::time::{SystemTime, UNIX_EPOCH};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use qipan_export::jsonl;
use qipan_games::{Seat, SeatSet};
use qipan_table::Timestamp;
use qipan_wire::pb;
use serde::Serialize;

use crate::errors;

pub fn loads<'py>(py: Python<'py>, json: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (PyBytes::new(py, json),))
}

/// Dicts and lists in the shape of the value's JSON.
pub fn plain<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    loads(py, &serde_json::to_vec(value).map_err(errors::value)?)
}

/// As [`plain`], for a message and its writer in [`jsonl`].
pub fn message<'py, T>(
    py: Python<'py>,
    value: &T,
    write: fn(&T, &mut dyn std::io::Write) -> std::io::Result<()>,
) -> PyResult<Bound<'py, PyAny>> {
    let mut json = Vec::new();
    write(value, &mut json)?;
    loads(py, &json)
}

pub fn seats(seats: SeatSet) -> Vec<usize> {
    seats.iter().map(Seat::index).collect()
}

pub fn seed_or_fresh(seed: Option<&Bound<'_, PyAny>>) -> PyResult<u64> {
    match seed {
        Some(seed) => seed.extract().map_err(|_| errors::value("a seed is a whole number from 0 to 2**64 - 1")),
        None => getrandom::u64().map_err(|error| PyOSError::new_err(error.to_string())),
    }
}

/// Reads the JSON that `qipan/filters.py` makes.
pub fn filter(json: &str) -> PyResult<pb::GameFilter> {
    jsonl::parse_filter(json).map_err(|error| errors::value(format!("the filter: {error}")))
}

#[pyfunction]
pub fn split_actions(text: &str) -> Vec<String> {
    qipan_positions::split_actions(text)
}

pub fn now() -> Timestamp {
    Timestamp(SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64))
}
