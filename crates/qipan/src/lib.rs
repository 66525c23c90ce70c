//! The `qipan` command.

mod commands;
mod database;
mod run;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use qipan_terminal::print;

/// A back end for board games in which players may not see everything.
#[derive(Parser)]
#[command(name = "qipan", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

pub fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            print::error(&error);
            ExitCode::FAILURE
        }
    }
}

/// Whoever reads the output has seen enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
