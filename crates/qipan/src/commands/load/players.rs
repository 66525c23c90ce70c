//! Where a run's players come from.

use anyhow::{Context, Result};
use qipan_client::Client;
use qipan_games::Millis;
use qipan_runtime::{Caller, Credential, Role, Secret, Tokens};
use qipan_store::Player;
use qipan_table::Timestamp;

/// Longer than any run.
const TOKEN_LIFE: Millis = Millis::days(2);

#[derive(clap::Args)]
pub struct PlayersArgs {
    /// Sign the players' tokens with the secret, for a server on which guests are off
    #[arg(long, requires = "token_secret")]
    without_guests: bool,
    /// The server's key, for --without-guests
    #[arg(long, env = "QIPAN_TOKEN_SECRET", value_name = "TEXT", hide_env_values = true)]
    token_secret: Option<String>,
}

pub enum Players {
    Guests,
    Signed(Tokens),
}

impl Players {
    pub fn new(args: &PlayersArgs) -> Result<Self> {
        let Some(secret) = args.token_secret.as_deref().filter(|_| args.without_guests) else {
            return Ok(Self::Guests);
        };
        let tokens = Secret::new(secret).and_then(|secret| Tokens::new(&secret));
        Ok(Self::Signed(tokens.context("--token-secret (QIPAN_TOKEN_SECRET)")?))
    }

    /// A new player, on that connection.
    pub async fn add(&self, connection: &Client) -> Result<Client> {
        let Self::Signed(tokens) = self else { return Ok(connection.sign_in_guest("").await?.client) };
        let (player, expires) = (Player::console().id, Timestamp(connection.server_time_ms()) + TOKEN_LIFE);
        let token = tokens.issue(Caller { player, role: Role::Player, expires, credential: Credential::Console })?;
        Ok(connection.with_token(&token)?)
    }
}
