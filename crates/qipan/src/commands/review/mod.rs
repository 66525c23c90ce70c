//! The commands that go through one finished game.

mod replay;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a finished game ply by ply
    Replay(replay::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Replay(args) => replay::run(&args),
        }
    }
}
