//! `qipan token`: a token made from the secret alone, which is how the first operator gets in.

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use clap::ValueEnum;
use qipan_games::Millis;
use qipan_runtime::{Caller, Credential, MAX_TOKEN_LIFE, Role, Tokens};
use qipan_store::Player;
use qipan_table::Timestamp;

use super::data_dir;
use super::settings::{TokenSettings, span_up_to};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// What the token may do
    #[arg(long, value_enum, default_value_t = RoleName::Operator)]
    role: RoleName,
    /// How long it works, such as 15m or 30d: at most 365 days
    #[arg(long, value_name = "SPAN", default_value = "1d")]
    #[arg(value_parser = span_up_to(MAX_TOKEN_LIFE.0 / Millis::days(1).0))]
    life: Duration,
    /// The folder of `qipan serve`, which may be running, from which to take the secret if none is given
    #[arg(long, env = "QIPAN_DATA", value_name = "DIR", default_value = "qipan-data")]
    data: PathBuf,
    #[command(flatten)]
    token: TokenSettings,
}

#[derive(Clone, Copy, ValueEnum)]
enum RoleName {
    Player,
    Analyst,
    Operator,
}

pub fn run(args: &Args) -> Result<()> {
    let tokens = if args.token.token_secret.is_some() { args.token.tokens()? } else { from_folder(args)? };
    let role = match args.role {
        RoleName::Player => Role::Player,
        RoleName::Analyst => Role::Analyst,
        RoleName::Operator => Role::Operator,
    };
    let (player, end) = (Player::console(), SystemTime::now() + args.life);
    let expires = Timestamp(0) + end.duration_since(UNIX_EPOCH).context("this machine's clock is wrong")?.into();
    terminal::say(tokens.issue(Caller { player: player.id, role, expires, credential: Credential::Console })?)?;
    terminal::note(format!("for player {}, until {}", player.id, humantime::format_rfc3339_seconds(end)));
    Ok(())
}

fn from_folder(args: &Args) -> Result<Tokens> {
    let folder = format!("--data (QIPAN_DATA) {}", args.data.display());
    let missing = || format!("give --token-secret (QIPAN_TOKEN_SECRET): {folder} holds no secret of `qipan serve`");
    let secret = data_dir::read_secret(&args.data).with_context(|| folder.clone())?.with_context(missing)?;
    Ok(Tokens::new(&secret)?)
}
