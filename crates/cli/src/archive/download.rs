//! `qipan download`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use qipan_client::pb;
use qipan_terminal::args::{self, Identity, Server};
use qipan_terminal::print::note;

use super::files::{self, Target};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    identity: Identity,
    /// A finished game's id
    game_id: String,
    /// Any format that `qipan convert` writes, or jsonl for the whole log [default: by the extension of --output, or
    /// the game's usual one]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// How xiangqi moves are written in PGN: chinese, traditional, wxf, iccs or algebraic
    #[arg(long, default_value = "chinese")]
    notation: String,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let target = Target::new(args.output.as_deref())?;
    target.check_free(args.force)?;
    let by_extension = args.output.as_deref().and_then(files::format_named_by);
    let format = args.to.clone().or(by_extension).unwrap_or_default();
    let request = pb::DownloadGameRequest { game_id: args.game_id.clone(), format, notation: args.notation.clone() };
    let file = args::runtime(1)?.block_on(async {
        let (client, _) = args.identity.sign_in(&args.server, "").await?;
        anyhow::Ok(client.download_game(request).await?)
    })?;
    let mut out = target.open()?;
    out.write_all(&file.content).and_then(|()| out.flush()).context("cannot write the output")?;
    target.replace()?;
    file.left_out.iter().for_each(|part| note(format!("note: the format cannot hold {part}, or not exactly")));
    Ok(())
}
