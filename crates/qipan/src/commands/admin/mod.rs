//! `qipan admin`: what operators do.

mod results;

use crate::args::{self, Identity, Server};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    identity: Identity,
    #[command(subcommand)]
    command: results::Command,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args::runtime(1)?.block_on(async {
        let (client, _) = args.identity.sign_in(&args.server, "").await?;
        args.command.run(&client).await
    })
}
