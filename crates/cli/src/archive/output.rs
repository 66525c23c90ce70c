//! Writes games in any of an export's formats.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use qipan_client::pb;
use qipan_export::{Column, Grain, TableError, TableFormat, TableWriter, jsonl, to_record};
use qipan_records::{Format, Writer};

/// Which rows and columns a table has.
#[derive(Clone, Copy)]
pub struct Rows {
    pub grain: Grain,
    pub has_truth: bool,
    /// In a folder, a file's path names the game instead.
    pub has_game: bool,
}

impl Default for Rows {
    fn default() -> Self {
        Self { grain: Grain::Game, has_truth: true, has_game: true }
    }
}

#[derive(Clone, Copy)]
pub enum OutputFormat {
    Logs,
    Table(TableFormat, Rows),
    Records(&'static Format),
}

impl OutputFormat {
    pub fn new(name: &str, rows: Option<Rows>) -> Result<Self> {
        let table = |format| Self::Table(format, rows.unwrap_or_default());
        Ok(match name.trim().to_ascii_lowercase().as_str() {
            "csv" => table(TableFormat::Csv),
            "parquet" => table(TableFormat::Parquet),
            _ if rows.is_some() => bail!("--by is for csv and parquet"),
            "jsonl" => Self::Logs,
            other => {
                let format = Format::find(other).context("--to takes jsonl, csv, parquet or a format of records")?;
                Writer::new(format)?;
                Self::Records(format)
            }
        })
    }

    /// As a user would ask for it.
    pub fn flags(self) -> String {
        match self {
            Self::Logs => "--to jsonl".to_owned(),
            Self::Table(format, Rows { grain, has_truth, .. }) => {
                format!("--to {format:?} --by {grain:?}{}", if has_truth { "" } else { " --no-truth" }).to_lowercase()
            }
            Self::Records(format) => format!("--to {}", format.name),
        }
    }
}

pub enum Output<W: Write + Send> {
    Logs(W),
    Table(TableWriter<W>),
    /// With all that the format has had to leave out.
    Records(W, Writer, BTreeSet<&'static str>),
}

impl<W: Write + Send + 'static> Output<W> {
    pub fn new(out: W, shape: OutputFormat) -> Result<Self> {
        Ok(match shape {
            OutputFormat::Logs => Self::Logs(out),
            OutputFormat::Table(format, Rows { grain, has_truth, has_game }) => {
                let is_wanted =
                    |column: &Column| (has_truth || !column.is_truth) && (has_game || column.name != "game");
                Self::Table(TableWriter::with_columns(out, format, grain, is_wanted)?)
            }
            OutputFormat::Records(format) => Self::Records(out, Writer::new(format)?, BTreeSet::new()),
        })
    }

    /// The inner error says why this game cannot be written. Others still can.
    pub fn write(&mut self, game: &pb::ArchivedGame) -> io::Result<Result<(), String>> {
        match self {
            Self::Logs(out) => jsonl::write(game, out).map(Ok),
            Self::Table(table) => match table.write(game) {
                Err(TableError::Io(error)) => Err(error),
                written => Ok(written.map_err(|fault| fault.to_string())),
            },
            Self::Records(out, writer, left_out) => {
                let record = to_record(game).map_err(|fault| fault.to_string());
                match record.and_then(|record| writer.write(&record).map_err(|error| error.to_string())) {
                    Ok(written) => {
                        left_out.extend(written.left_out);
                        out.write_all(&written.bytes).map(Ok)
                    }
                    Err(cause) => Ok(Err(cause)),
                }
            }
        }
    }

    /// As [`Output::write`] for each game, on several threads where that helps.
    pub fn write_all(&mut self, games: &[pb::ArchivedGame]) -> io::Result<Vec<Result<(), String>>> {
        let Self::Table(table) = self else { return games.iter().map(|game| self.write(game)).collect() };
        Ok(table.write_all(games)?.into_iter().map(|written| written.map_err(|fault| fault.to_string())).collect())
    }

    /// Returns what the format could not hold.
    pub fn finish(self) -> io::Result<BTreeSet<&'static str>> {
        let (mut out, left_out) = match self {
            Self::Logs(out) => (out, BTreeSet::new()),
            Self::Table(table) => (table.finish()?, BTreeSet::new()),
            Self::Records(out, _, left_out) => (out, left_out),
        };
        out.flush()?;
        Ok(left_out)
    }
}
