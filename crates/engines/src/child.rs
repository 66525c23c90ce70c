//! An engine's process: lines in and out, each bounded, and never left behind.

use std::process::{self, Command, Stdio};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::error::{abridged, quoted};
use crate::reply::remark;
use crate::{EngineError, Program};

const MAX_LINE_BYTES: u64 = 64 << 10;
const KEPT_STDERR_BYTES: usize = 1024;
const KEPT_ERROR_LINES: usize = 5;
/// How long to wait for the rest of each output of a process that has closed a pipe.
const LAST_WORDS_WAIT: Duration = Duration::from_secs(2);

/// What the standard output has said to people since the last command. Many engines say there why they exit.
#[derive(Default)]
struct Remarks {
    /// The first few, since the last may say only that the engine will exit.
    errors: Vec<String>,
    last: Option<String>,
}

impl Remarks {
    fn note(&mut self, text: &str) {
        if self.errors.len() < KEPT_ERROR_LINES && text.to_ascii_lowercase().contains("error") {
            self.errors.push(abridged(text));
        }
        self.last = Some(abridged(text));
    }
}

/// Kills and waits when it is dropped. Tokio's own child would be reaped only while its runtime lasts.
struct KillOnDrop(process::Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        // These fail only if it is gone already.
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub(crate) struct Child {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// Ends with the last line of the standard error.
    last_error_line: Option<JoinHandle<String>>,
    remarks: Remarks,
    /// The name of the last command, for errors.
    asked: String,
    _process: KillOnDrop,
}

impl Child {
    pub fn spawn(program: &Program) -> Result<Self, EngineError> {
        Self::try_spawn(program)
            .map_err(|error| EngineError::Start { program: quoted(&program.path), cause: error.to_string() })
    }

    fn try_spawn(program: &Program) -> std::io::Result<Self> {
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // These hold tokens and secrets.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"QIPAN_")) {
            command.env_remove(name);
        }
        let mut process = KillOnDrop(command.spawn()?);
        let pipes = (process.0.stdin.take(), process.0.stdout.take(), process.0.stderr.take());
        let (Some(input), Some(output), Some(errors)) = pipes else {
            return Err(std::io::ErrorKind::NotConnected.into());
        };
        Ok(Self {
            input: ChildStdin::from_std(input)?,
            output: BufReader::new(ChildStdout::from_std(output)?),
            last_error_line: Some(tokio::spawn(last_line(ChildStderr::from_std(errors)?))),
            remarks: Remarks::default(),
            asked: String::new(),
            _process: process,
        })
    }

    pub async fn send(&mut self, command: &str) -> Result<(), EngineError> {
        self.asked = quoted(command.split(' ').next().unwrap_or_default());
        self.remarks = Remarks::default();
        match self.input.write_all(format!("{command}\n").as_bytes()).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.stopped().await),
        }
    }

    /// The next line, trimmed. Names come in any encoding, so bytes that are not UTF-8 are no fault.
    pub async fn line(&mut self) -> Result<String, EngineError> {
        match self.read().await? {
            Some(line) => Ok(line),
            None => Err(self.stopped().await),
        }
    }

    /// `None` once the output is closed.
    async fn read(&mut self) -> Result<Option<String>, EngineError> {
        let mut bytes = Vec::new();
        match (&mut self.output).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes).await {
            Ok(0) | Err(_) => Ok(None),
            Ok(length) if length as u64 > MAX_LINE_BYTES => Err(EngineError::TooMuch("64 KiB on one line")),
            Ok(_) => {
                let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
                if let Some(text) = remark(&line) {
                    self.remarks.note(text);
                }
                Ok(Some(line))
            }
        }
    }

    pub fn silent(&self, waited: Duration) -> EngineError {
        EngineError::Silent { command: self.asked.clone(), waited }
    }

    async fn stopped(&mut self) -> EngineError {
        // After a failed write the reason is still unread. The stop is reported whether or not the output ends.
        timeout(LAST_WORDS_WAIT, async { while let Ok(Some(_)) = self.read().await {} }).await.ok();
        let error_line = match &mut self.last_error_line {
            Some(reading) => timeout(LAST_WORDS_WAIT, reading).await.ok().and_then(Result::ok),
            None => None,
        };
        self.last_error_line.take().inspect(JoinHandle::abort);
        let Remarks { errors: mut said, last } = std::mem::take(&mut self.remarks);
        said.extend(error_line.filter(|line| !line.is_empty()));
        let said = if said.is_empty() { last } else { Some(said.join(" | ")) };
        let said = said.map(|said| format!(", saying: {said}"));
        EngineError::Stopped(format!(" at `{}`{}", self.asked, said.unwrap_or_default()))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.last_error_line.take().inspect(JoinHandle::abort);
    }
}

/// Drains standard error, so that the engine never blocks on a full pipe, and returns its last line.
async fn last_line(mut errors: ChildStderr) -> String {
    let mut kept = Vec::with_capacity(8 * KEPT_STDERR_BYTES);
    while errors.read_buf(&mut kept).await.is_ok_and(|length| length > 0) {
        kept.drain(..kept.len().saturating_sub(KEPT_STDERR_BYTES));
    }
    abridged(String::from_utf8_lossy(&kept).trim().lines().next_back().unwrap_or_default())
}
