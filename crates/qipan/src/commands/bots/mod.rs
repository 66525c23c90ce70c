//! The commands that run bots.

mod benchmark;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Score the built-in search against random play
    BotBenchmark(benchmark::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::BotBenchmark(args) => benchmark::run(&args),
        }
    }
}
