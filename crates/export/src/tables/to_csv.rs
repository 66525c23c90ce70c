//! Rows as CSV: UTF-8, a header, an empty field for null, and JSON for a list.

use std::borrow::Cow;
use std::io::{self, Write};

use qipan_table::Timestamp;

use super::columns::{Column, Getter};
use super::facts::Row;
use crate::calendar;

pub(super) struct CsvSink<W: Write> {
    writer: csv::Writer<W>,
    columns: Vec<Column>,
}

impl<W: Write> CsvSink<W> {
    pub fn new(out: W, columns: Vec<Column>) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(columns.iter().map(|column| column.name)).map_err(io_error)?;
        Ok(Self { writer, columns })
    }

    pub fn write(&mut self, row: &Row<'_>) -> io::Result<()> {
        for column in &self.columns {
            let field = match column.get {
                Getter::Text(get) => get(row).map(escape_formula),
                Getter::Integer(get) => get(row).map(|number| number.to_string().into()),
                Getter::Real(get) => get(row).map(|number| format!("{number:?}").into()),
                Getter::Boolean(get) => get(row).map(|is_so| if is_so { "true" } else { "false" }.into()),
                Getter::Time(get) => get(row).map(|at| calendar::iso(Timestamp(at)).into()),
                Getter::Integers(get) => get(row).map(|list| serde_json::to_string(&list)).transpose()?.map(Cow::Owned),
                Getter::Texts(get) => get(row).map(serde_json::to_string).transpose()?.map(Cow::Owned),
            };
            self.writer.write_field(field.unwrap_or_default().as_bytes()).map_err(io_error)?;
        }
        self.writer.write_record(None::<&[u8]>).map_err(io_error)
    }

    pub fn finish(self) -> io::Result<W> {
        self.writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// Keeps an I/O error's kind, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
pub fn escape_formula(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula || text.starts_with(['\t', '\r']) { format!("'{text}").into() } else { text }
}
