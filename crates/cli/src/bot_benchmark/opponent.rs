//! An outside program as an opponent. docs/bots.md gives the lines that it reads and writes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use qipan_engines::Program;
use qipan_games::{MAX_ACTION_BYTES, Seat, State};
use qipan_search::arena::{Allowance, Contestant, Fault, Step, Terms};

/// How long it may take to start, and to answer beyond the time that it is given.
const PATIENCE: Duration = Duration::from_secs(120);

/// Plays one seat of one game.
pub(super) struct Opponent {
    child: Child,
    input: ChildStdin,
    answers: Receiver<io::Result<String>>,
    patience: Duration,
}

fn fault(cause: impl ToString) -> Fault {
    Fault::Opponent(cause.to_string())
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(",")
}

impl Opponent {
    pub(super) fn start(Program { path, arguments }: &Program) -> Result<Self, Fault> {
        let started = Command::new(path).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.map_err(|error| fault(format_args!("cannot start {path}: {error}")))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or_else(|| fault("it has no pipes"))?;
        let (mut output, (sender, answers)) = (BufReader::new(output), mpsc::sync_channel(0));
        let lines = std::iter::from_fn(move || {
            let mut line = String::new();
            let read = (&mut output).take(MAX_ACTION_BYTES as u64).read_line(&mut line);
            read.map(|read| (read > 0).then_some(line)).transpose()
        });
        std::thread::spawn(move || lines.map(|line| sender.send(line)).take_while(Result::is_ok).count());
        Ok(Self { child, input, answers, patience: PATIENCE })
    }

    fn tell(&mut self, fields: &[&str]) -> Result<(), Fault> {
        self.input.write_all((fields.join("\t") + "\n").as_bytes()).map_err(fault)
    }

    fn ask(&mut self, fields: &[&str], time: Duration) -> Result<String, Fault> {
        self.tell(fields)?;
        match self.answers.recv_timeout(time.saturating_add(self.patience)) {
            Ok(line) => Ok(line.map_err(fault)?.trim().to_owned()),
            Err(RecvTimeoutError::Timeout) => Err(fault(format_args!("it is {:?} late", self.patience))),
            Err(RecvTimeoutError::Disconnected) => Err(fault("it has ended")),
        }
    }
}

impl Contestant for Opponent {
    fn begin(&mut self, terms: &Terms, seat: Seat, state: &State, draws: &[u32]) -> Result<(), Fault> {
        let options = joined(terms.options.iter().map(|(name, value)| format!("{name}={value}")));
        let fields = ["start", terms.game.id, &options, &seat.to_string(), &joined(draws), &state.position()];
        self.ask(&fields, Duration::ZERO).map(drop)
    }

    fn see(&mut self, step: &Step, _: &State) -> Result<(), Fault> {
        self.tell(&["play", &step.seat.to_string(), &step.action, &joined(&step.draws)])
    }

    fn choose(&mut self, terms: &Terms, _: &State, seed: u64) -> Result<Option<Vec<String>>, Fault> {
        let Allowance::Time(time) = terms.allowance else { return Err(fault("it needs --think")) };
        let action = self.ask(&["go", &time.as_micros().to_string(), &seed.to_string()], time)?;
        Ok((action != "resign").then(|| vec![action]))
    }
}

impl Drop for Opponent {
    fn drop(&mut self) {
        // It may have ended already.
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(command: &str, patience: Duration) -> String {
        let mut opponent = Opponent::start(&command.parse().unwrap()).unwrap();
        opponent.patience = patience;
        opponent.ask(&["go"], Duration::ZERO).unwrap_err().to_string()
    }

    #[test]
    fn a_program_that_never_answers_or_ends_is_a_failure() {
        assert_eq!(failure("sleep 600", Duration::from_millis(10)), "the opponent failed: it is 10ms late");
        assert_eq!(failure("sed -n q", PATIENCE), "the opponent failed: it has ended");
    }
}
