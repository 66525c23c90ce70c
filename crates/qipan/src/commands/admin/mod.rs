//! `qipan admin`: an operator's calls.

mod accounts;
mod pairing;
mod partitions;
mod results;

use anyhow::{Context, Result};
use qipan_client::Client;

use crate::args;

#[derive(clap::Args)]
pub struct Args {
    /// The server: http://HOST:PORT, https://HOST or HOST:PORT
    #[arg(long, global = true, env = "QIPAN_SERVER", default_value = "http://127.0.0.1:7700", value_name = "URL")]
    server: String,
    /// An operator's token, such as `qipan token` makes
    #[arg(long, global = true, env = "QIPAN_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Accounts(accounts::Command),
    #[command(flatten)]
    Pairing(pairing::Command),
    #[command(flatten)]
    Results(results::Command),
    /// Move old months of the log out of Postgres, and back in; needs the database, and no token
    Partitions(partitions::Args),
}

pub fn run(args: Args) -> Result<()> {
    let client = async || -> Result<Client> {
        let token =
            args.token.as_ref().context("--token (QIPAN_TOKEN) is required: `qipan token` makes an operator's")?;
        Ok(Client::connect(&args.server).await?.with_token(token)?)
    };
    args::runtime(1)?.block_on(async {
        match args.command {
            Command::Accounts(command) => command.run(&client().await?).await,
            Command::Pairing(command) => command.run(&client().await?).await,
            Command::Results(command) => command.run(&client().await?).await,
            Command::Partitions(args) => partitions::run(args).await,
        }
    })
}
