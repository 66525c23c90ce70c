//! The games of a file. A thread reads and checks them, a few ahead of Python.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use qipan_export::{FileHints, GameFile, ReadError, ReadGame, jsonl};
use qipan_games::{Preference, registry};
use qipan_positions::{FileExplorer, GameFilter};
use qipan_records::{Encoding, Format, Hints, Refusal};

use crate::games::{Found, Games, Origin, SIGNAL_INTERVAL};
use crate::{convert, errors};

const READ_AHEAD: usize = 16;

enum Message {
    Game(Box<ReadGame>),
    Refused(Refusal),
    End(Result<(), ReadError>),
}

#[derive(Clone)]
enum Content {
    Path(PathBuf),
    Bytes(Arc<[u8]>),
}

#[pyclass(frozen, module = "qipan._native")]
pub struct Reader {
    content: Content,
    name: String,
    hints: FileHints,
    skips_bad: bool,
}

pub struct Reading {
    name: String,
    messages: Option<Mutex<Receiver<Message>>>,
    /// The thread stops when this is dropped, even if no game passes the filter.
    _wanted: Arc<()>,
}

impl Reading {
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<Found>> {
        while let Some(messages) = &self.messages {
            py.check_signals()?;
            match py.detach(|| messages.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(SIGNAL_INTERVAL)) {
                Ok(Message::Game(game)) => return Ok(Some(Ok(*game))),
                Ok(Message::Refused(refusal)) => return Ok(Some(Err(format!("{}: {refusal}", self.name)))),
                Ok(Message::End(end)) => {
                    self.messages = None;
                    end.map_err(|error| self.failure(error))?;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the reader has crashed")),
            }
        }
        Ok(None)
    }

    fn failure(&self, error: ReadError) -> PyErr {
        match error {
            // With a number, Python chooses the subclass, such as FileNotFoundError.
            ReadError::Io(error) if error.raw_os_error().is_some() => {
                PyOSError::new_err((error.raw_os_error(), error.kind().to_string(), self.name.clone()))
            }
            other => errors::record(format!("{}: {other}", self.name)),
        }
    }
}

impl Reader {
    fn read(&self, filter: GameFilter) -> io::Result<Games> {
        let ((sender, messages), wanted) = (sync_channel(READ_AHEAD), Arc::new(()));
        let (content, hints, consumer) = (self.content.clone(), self.hints, Arc::downgrade(&wanted));
        let select = move |read: ReadGame| match filter.passes(&read.game) {
            Ok(passes) => Ok(passes.then(|| Box::new(read))),
            Err(fault) => Err(read.refusal(fault)),
        };
        std::thread::Builder::new().name("qipan-reader".to_owned()).spawn(move || {
            let visit = |read: Result<ReadGame, Refusal>| {
                let found = read.and_then(ReadGame::checked).and_then(&select).transpose();
                let sent =
                    found.map_or(Ok(()), |found| sender.send(found.map_or_else(Message::Refused, Message::Game)));
                if sent.is_ok() && consumer.strong_count() > 0 {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            let read = || {
                let input: Box<dyn Read> = match content {
                    Content::Path(path) => Box::new(File::open(path)?),
                    Content::Bytes(bytes) => Box::new(Cursor::new(bytes)),
                };
                GameFile::open(input, hints)?.read(convert::now(), visit)
            };
            sender.send(Message::End(read())).ok();
        })?;
        let reading = Reading { name: self.name.clone(), messages: Some(Mutex::new(messages)), _wanted: wanted };
        Ok(Games::new(Origin::File(reading), self.skips_bad))
    }
}

#[pymethods]
impl Reader {
    #[new]
    fn new(
        source: &Bound<'_, PyAny>,
        game: Option<&str>,
        format: Option<&str>,
        encoding: Option<&str>,
        skips_bad: bool,
    ) -> PyResult<Self> {
        let (content, name) = match source.extract::<&[u8]>() {
            Ok(bytes) => (Content::Bytes(bytes.into()), "the data".to_owned()),
            Err(_) => {
                let path: PathBuf = source.extract()?;
                (Content::Path(path.clone()), path.display().to_string())
            }
        };
        let hints = Hints {
            game: game.map(registry::find).transpose().map_err(errors::setup)?,
            // An export is always known by its content.
            format: format.filter(|name| *name != "jsonl").map(Format::find).transpose().map_err(errors::record)?,
            encoding: encoding.map(Encoding::find).transpose().map_err(errors::record)?,
            fallback: None,
        };
        Ok(Self { content, hints: FileHints(hints).named(&name), name, skips_bad })
    }

    fn export(&self, filter: &str) -> PyResult<Games> {
        Ok(self.read(GameFilter::parse(Some(convert::filter(filter)?)).map_err(|it| errors::value(it.message))?)?)
    }

    fn explore<'py>(
        &self,
        py: Python<'py>,
        filter: &str,
        limit: u32,
        notations: Vec<String>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut explorer =
            FileExplorer::new(convert::filter(filter)?, limit).map_err(|it| errors::value(it.message))?;
        let (preference, mut games) =
            (Preference::named(&notations).map_err(errors::value)?, self.read(GameFilter::default())?);
        while games.visit_next(py, &mut |read| explorer.add(read))?.is_some() {}
        convert::message(py, &explorer.answer(&preference), jsonl::write_exploration)
    }
}
