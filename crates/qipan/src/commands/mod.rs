//! One module for each command.

mod admin;
mod analyze;
mod archive;
mod bots;
mod convert;
mod games;
mod load;
mod perft;
mod play;
mod review;

use crate::platform::{migrate, serve, service, token};

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "one value is made, once")]
pub enum Command {
    /// Run the whole platform in one process
    Serve(serve::Args),
    /// Run one service, on Postgres and NATS
    #[command(subcommand)]
    Service(service::Service),
    /// Bring a Postgres database's schema up to this release
    Migrate(migrate::Args),
    /// Make a token from the platform's secret, such as the first operator's
    Token(token::Args),
    /// Play or watch a game in the terminal
    Play(play::Args),
    #[command(flatten)]
    Bots(bots::Command),
    #[command(flatten)]
    Archive(archive::Command),
    #[command(flatten)]
    Review(review::Command),
    /// List the games and their options
    Games(games::Args),
    /// Answer questions about the rules: a JSON request on each line of standard input, and a JSON reply to each
    Analyze,
    /// Convert game records: PGN, SGF, KIF and others
    Convert(convert::Args),
    /// Count the ways to play a number of actions
    Perft(perft::Args),
    /// Play many games at once against a server, and measure it
    Load(load::Args),
    /// Make an operator's calls
    Admin(admin::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Serve(args) => serve::run(&args),
            Self::Service(service) => service::run(&service),
            Self::Migrate(args) => migrate::run(&args),
            Self::Token(args) => token::run(&args),
            Self::Play(args) => play::run(&args),
            Self::Bots(command) => command.run(),
            Self::Archive(command) => command.run(),
            Self::Review(command) => command.run(),
            Self::Games(args) => games::run(&args),
            Self::Analyze => analyze::run(),
            Self::Convert(args) => convert::run(&args),
            Self::Perft(args) => perft::run(&args),
            Self::Load(args) => load::run(&args),
            Self::Admin(args) => admin::run(args),
        }
    }
}
