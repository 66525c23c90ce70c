//! An outside program as an opponent. docs/bots.md gives the lines that it reads and writes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use qipan_games::{MAX_ACTION_BYTES, Seat, State};
use qipan_search::arena::{Allowance, Contestant, Fault, Step, Terms};

/// Plays one seat of one game.
pub(super) struct Program {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

fn fault(cause: impl ToString) -> Fault {
    Fault::Opponent(cause.to_string())
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(",")
}

impl Program {
    pub(super) fn start(command: &str) -> Result<Self, Fault> {
        let words = shlex::split(command).ok_or_else(|| fault("a quote is not closed"))?;
        let (path, arguments) = words.split_first().ok_or_else(|| fault("--opponent names no program"))?;
        let started = Command::new(path).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.map_err(|error| fault(format_args!("cannot start {path}: {error}")))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or_else(|| fault("it has no pipes"))?;
        Ok(Self { child, input, output: BufReader::new(output) })
    }

    fn tell(&mut self, fields: &[&str]) -> Result<(), Fault> {
        self.input.write_all((fields.join("\t") + "\n").as_bytes()).map_err(fault)
    }

    fn ask(&mut self, fields: &[&str]) -> Result<String, Fault> {
        self.tell(fields)?;
        let mut line = String::new();
        let read = (&mut self.output).take(MAX_ACTION_BYTES as u64).read_line(&mut line).map_err(fault)?;
        if read == 0 { Err(fault("it has ended")) } else { Ok(line.trim().to_owned()) }
    }
}

impl Contestant for Program {
    fn begin(&mut self, terms: &Terms, seat: Seat, state: &State, draws: &[u32]) -> Result<(), Fault> {
        let options = joined(terms.options.iter().map(|(name, value)| format!("{name}={value}")));
        self.ask(&["start", terms.game.id, &options, &seat.to_string(), &joined(draws), &state.position()]).map(drop)
    }

    fn see(&mut self, step: &Step, _: &State) -> Result<(), Fault> {
        self.tell(&["play", &step.seat.to_string(), &step.action, &joined(&step.draws)])
    }

    fn choose(&mut self, terms: &Terms, _: &State, seed: u64) -> Result<Option<Vec<String>>, Fault> {
        let Allowance::Time(time) = terms.allowance else { return Err(fault("it needs --think")) };
        let action = self.ask(&["go", &time.as_micros().to_string(), &seed.to_string()])?;
        Ok((action != "resign").then(|| vec![action]))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // It may have ended already.
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
