//! `qipan token`: a token made from a key alone, which is how the first operator gets in.

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use clap::ValueEnum;
use qipan_auth::{Caller, Credential, MAX_TOKEN_TTL, Role, Secret, Tokens, console};
use qipan_games::Millis;
use qipan_table::Timestamp;
use qipan_terminal::print;

use super::data_dir;
use super::settings::{TokenSettings, span_up_to};
use super::signing::SigningKeySetting;

const MAX_NAME_CHARS: usize = 64;

#[derive(clap::Args)]
pub struct Args {
    /// What the token may do
    #[arg(long, value_enum, default_value_t = RoleName::Operator)]
    role: RoleName,
    /// Whose token it is: one name is always the same player [default: operator or analyst, as the role; for the role
    /// player, a new player]
    #[arg(long, value_parser = name)]
    name: Option<String>,
    /// How long it works, such as 15m or 30d: at most 365 days
    #[arg(long, value_name = "SPAN", default_value = "1d")]
    #[arg(value_parser = span_up_to(MAX_TOKEN_TTL.0 / Millis::days(1).0))]
    life: Duration,
    #[command(flatten)]
    secret: SecretSource,
    #[command(flatten)]
    signing: SigningKeySetting,
}

/// Where a command that signs tokens finds the secret.
#[derive(clap::Args)]
pub struct SecretSource {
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
    let tokens = if args.signing.is_given() {
        // The secret plays no part then.
        args.signing.add_to(Tokens::new(&Secret::generate()?)?, &args.secret.token)?
    } else {
        args.secret.tokens()?
    };
    let role = match args.role {
        RoleName::Player => Role::Player,
        RoleName::Analyst => Role::Analyst,
        RoleName::Operator => Role::Operator,
    };
    let now = SystemTime::now();
    let issued = Timestamp(0) + now.duration_since(UNIX_EPOCH).context("this machine's clock is wrong")?.into();
    let name = args.name.as_deref().or(console::default_name(role));
    let (player, credential) = match name {
        Some(name) => (console::named(name), Credential::Named { issued }),
        None => (console::unnamed(), Credential::Console),
    };
    print::say(tokens.issue(Caller { player, role, expires: issued + args.life.into(), credential })?)?;
    let (name, end) = (name.unwrap_or("new: --name makes a lasting one"), now + args.life);
    print::note(format!("for player {player} ({name}), until {}", humantime::format_rfc3339_seconds(end)));
    Ok(())
}

fn name(text: &str) -> Result<String, String> {
    let name = text.trim().to_lowercase();
    let is_name = (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control);
    is_name.then_some(name).ok_or_else(|| format!("must be 1 to {MAX_NAME_CHARS} characters on one line"))
}

impl SecretSource {
    pub fn tokens(&self) -> Result<Tokens> {
        if self.token.token_secret.is_some() {
            return self.token.tokens();
        }
        let folder = format!("--data (QIPAN_DATA) {}", self.data.display());
        let missing = || format!("give --token-secret (QIPAN_TOKEN_SECRET): {folder} holds no secret of `qipan serve`");
        let secret = data_dir::read_secret(&self.data).with_context(|| folder.clone())?.with_context(missing)?;
        Ok(Tokens::new(&secret)?)
    }
}
