//! Records as the bytes of a file.

use pyo3::prelude::*;
use qipan_export::jsonl;
use qipan_records::{Format, XiangqiMoves};

use crate::errors;
use crate::record::Record;

/// Without a writer of records, it writes the lines of an export.
#[pyclass(module = "qipan._native")]
pub struct Writer(Option<qipan_records::Writer>);

#[pymethods]
impl Writer {
    #[new]
    fn new(format: &str, xiangqi_moves: &str) -> PyResult<Self> {
        let moves = XiangqiMoves::ALL.into_iter().find(|moves| moves.name().eq_ignore_ascii_case(xiangqi_moves));
        let known = || XiangqiMoves::ALL.map(XiangqiMoves::name).join(", ");
        let moves = moves.ok_or_else(|| errors::value(format!("xiangqi_moves must be one of {}", known())))?;
        if ["jsonl", "json", "ndjson"].iter().any(|name| name.eq_ignore_ascii_case(format)) {
            return Ok(Self(None));
        }
        let writer = qipan_records::Writer::new(Format::find(format).map_err(errors::record)?);
        Ok(Self(Some(writer.map_err(errors::record)?.with_xiangqi_moves(moves))))
    }

    fn write(&mut self, py: Python<'_>, record: &Record) -> PyResult<(Vec<u8>, Vec<&'static str>)> {
        py.detach(|| match &mut self.0 {
            Some(writer) => writer.write(&record.record).map(|it| (it.bytes, it.left_out)).map_err(errors::record),
            None => {
                let mut line = Vec::new();
                jsonl::write(&record.archived()?, &mut line)?;
                Ok((line, Vec::new()))
            }
        })
    }
}
