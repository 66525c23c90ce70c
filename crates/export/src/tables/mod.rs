//! Games as rows, in CSV or Parquet.

mod columns;
mod facts;
mod observer;
mod parquet_table;
mod to_csv;
mod to_parquet;

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, sync_channel};

pub use columns::{Column, Kind};
pub(crate) use facts::actions;
use facts::{Facts, Row};
use observer::Observer;
pub use parquet_table::ParquetTable;
use qipan_records::Fault;
use qipan_wire::pb;
use to_csv::CsvSink;
use to_parquet::ParquetSink;

/// With more, they would only wait for the one that writes.
const MAX_THREADS: usize = 8;
const GAMES_AHEAD: usize = 2;

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// None of its rows has been written, so the writer can go on.
    #[error(transparent)]
    Game(#[from] Fault),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub use self::to_csv::escape_formula;

/// What one row is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    Game,
    Seat,
    Action,
    /// An action, with what its seat knew.
    Observation,
}

impl Grain {
    pub fn columns(self) -> &'static [Column] {
        match self {
            Self::Game => columns::BY_GAME,
            Self::Seat => columns::BY_SEAT,
            Self::Action => columns::BY_ACTION,
            Self::Observation => columns::BY_OBSERVATION,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    Csv,
    Parquet,
}

enum Sink<W: Write + Send> {
    Csv(Box<CsvSink<W>>),
    Parquet(Box<ParquetSink<W>>),
}

/// Holds at most two of Parquet's row groups, however many games it is given.
pub struct TableWriter<W: Write + Send> {
    grain: Grain,
    /// One for each thread that replays games.
    observers: Vec<Option<Observer>>,
    sink: Sink<W>,
}

impl<W: Write + Send + 'static> TableWriter<W> {
    pub fn new(out: W, format: TableFormat, grain: Grain) -> io::Result<Self> {
        Self::with_columns(out, format, grain, |_| true)
    }

    pub fn with_columns(
        out: W,
        format: TableFormat,
        grain: Grain,
        is_wanted: impl Fn(&Column) -> bool,
    ) -> io::Result<Self> {
        let columns: Vec<_> = grain.columns().iter().copied().filter(is_wanted).collect();
        let (threads, wants_truth) =
            (std::thread::available_parallelism().map_or(1, usize::from), columns.iter().any(|column| column.is_truth));
        let observer = |_| (grain == Grain::Observation).then(|| Observer::new(wants_truth));
        let observers = (0..threads.min(MAX_THREADS)).map(observer).collect();
        let sink = match format {
            TableFormat::Csv => Sink::Csv(Box::new(CsvSink::new(out, columns)?)),
            TableFormat::Parquet => Sink::Parquet(Box::new(ParquetSink::new(out, columns)?)),
        };
        Ok(Self { grain, observers, sink })
    }

    pub fn write(&mut self, game: &pb::ArchivedGame) -> Result<(), TableError> {
        let facts = Facts::of(game, self.observers.first_mut().and_then(Option::as_mut))?;
        Ok(self.sink.write(&facts, self.grain)?)
    }

    /// As [`TableWriter::write`] for each game, in order. Other threads replay the next games meanwhile.
    pub fn write_all(&mut self, games: &[pb::ArchivedGame]) -> io::Result<Vec<Result<(), Fault>>> {
        let threads = self.observers.len();
        std::thread::scope(|scope| {
            let mut queues = Vec::new();
            for (first, observer) in self.observers.iter_mut().enumerate() {
                let (sender, queue) = sync_channel(GAMES_AHEAD);
                let mut replayed =
                    games.iter().skip(first).step_by(threads).map(|game| Facts::of(game, observer.as_mut()));
                // It stops early if the writer has failed.
                std::thread::Builder::new()
                    .spawn_scoped(scope, move || replayed.all(|facts| sender.send(facts).is_ok()))?;
                queues.push(queue);
            }
            let write = |queue: &Receiver<Result<Facts<'_>, Fault>>| match queue.recv().map_err(io::Error::other)? {
                Ok(facts) => self.sink.write(&facts, self.grain).map(Ok),
                Err(fault) => Ok(Err(fault)),
            };
            queues.iter().cycle().take(games.len()).map(write).collect()
        })
    }

    /// Without this, a Parquet file cannot be read.
    pub fn finish(self) -> io::Result<W> {
        match self.sink {
            Sink::Csv(sink) => sink.finish(),
            Sink::Parquet(sink) => sink.finish(),
        }
    }
}

impl<W: Write + Send + 'static> Sink<W> {
    fn write(&mut self, facts: &Facts<'_>, grain: Grain) -> io::Result<()> {
        let of_seat = |seat| Row { game: facts, seat, action: None };
        let of_actions =
            facts.actions.iter().map(|action| Row { game: facts, seat: action.seat.index(), action: Some(action) });
        let rows: Vec<_> = match grain {
            Grain::Game => vec![of_seat(0)],
            Grain::Seat => (0..facts.summary.seats.len()).map(of_seat).collect(),
            Grain::Action => of_actions.collect(),
            Grain::Observation => of_actions.filter(|row| row.observed().is_some()).collect(),
        };
        for row in rows {
            match self {
                Sink::Csv(sink) => sink.write(&row)?,
                Sink::Parquet(sink) => sink.write(&row)?,
            }
        }
        Ok(())
    }
}
