//! The player's input, typed or piped.

use std::io::{self, IsTerminal, Write};

use anyhow::Context;
use tokio::sync::mpsc;

use super::command::Command;
use crate::lines::{Line, Lines};
use crate::print;

const MAX_LINE_BYTES: usize = 4096;

/// The next thing that was read from the input.
#[derive(Debug)]
pub enum Next {
    /// Read, and not yet carried out.
    Command(Command),
    End,
}

/// It outlives a game, so that lines meant for the next one are kept through a restart.
pub struct Prompt {
    lines: mpsc::Receiver<io::Result<Line>>,
    is_typed: bool,
    pub next: Option<Next>,
    pub refused: u64,
}

impl Prompt {
    pub fn open() -> anyhow::Result<Self> {
        let (sender, lines) = mpsc::channel(1);
        // Reads on its own thread, since the runtime would otherwise wait at shutdown for a read that cannot be
        // cancelled.
        let read =
            move || Lines::new(io::stdin().lock(), MAX_LINE_BYTES).try_for_each(|line| sender.blocking_send(line));
        std::thread::Builder::new().spawn(read).context("cannot start reading the input")?;
        Ok(Self { lines, is_typed: io::stdin().is_terminal(), next: None, refused: 0 })
    }

    pub fn is_typed(&self) -> bool {
        self.is_typed
    }

    /// Reads one line into `next`. It is cancel-safe.
    pub async fn read(&mut self) -> anyhow::Result<()> {
        match self.lines.recv().await.transpose().context("cannot read the input")? {
            Some(Ok(line)) => self.next = Some(Next::Command(Command::parse(&line))),
            Some(Err(fault)) => self.refuse(&anyhow::Error::msg(fault)),
            None => self.next = Some(Next::End),
        }
        Ok(())
    }

    pub fn refuse(&mut self, error: &anyhow::Error) {
        self.refused += 1;
        print::error(error);
    }

    pub fn show(&self, text: &str) -> io::Result<()> {
        if self.is_typed {
            write!(io::stdout(), "{text}> ")?;
        }
        io::stdout().flush()
    }
}
