//! Where a run's players come from.

use std::cell::Cell;
use std::time::Duration;

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use qipan_auth::{Caller, Credential, Role, Tokens, console};
use qipan_client::{Client, Reason, pb};
use qipan_games::Millis;
use qipan_table::Timestamp;
use qipan_terminal::print::note;
use tokio::sync::Semaphore;

use super::{CALLS_AT_ONCE, RATES_ADVICE, Scenario};

/// Longer than any run.
const TOKEN_LIFE: Millis = Millis::days(2);
/// Below the unanswered calls that a gateway allows one address.
const LIMITED_ACTIONS_AT_ONCE: usize = 400;
const SIGN_IN_PAUSE: Duration = Duration::from_secs(1);

pub enum Players {
    Guests,
    Signed(Tokens),
}

impl Players {
    /// A new player, on that connection. `None` if the server's rate of sign-ins has been reached.
    async fn add(&self, connection: &Client) -> Result<Option<Client>> {
        let token = match self {
            Self::Guests => connection.retry(|| guest_token(connection)).await?,
            Self::Signed(tokens) => {
                let (player, expires) = (console::load_player(), Timestamp(connection.server_time_ms()) + TOKEN_LIFE);
                Some(tokens.issue(Caller { player, role: Role::Player, expires, credential: Credential::Console })?)
            }
        };
        Ok(token.map(|token| connection.with_token(&token)).transpose()?)
    }
}

async fn guest_token(connection: &Client) -> Result<tonic::Response<Option<String>>, tonic::Status> {
    match connection.player_stub().sign_in_guest(pb::SignInGuestRequest::default()).await {
        Err(status) if qipan_wire::reason_of(&status) == Some(Reason::RateLimited) => Ok(tonic::Response::new(None)),
        reply => Ok(reply?.map(|reply| Some(reply.token))),
    }
}

/// Signs `wanted` players in, each on the next connection. If the server limits that, it waits for `least` only.
pub async fn sign_in(scenario: &Scenario, least: usize, wanted: usize) -> Result<Vec<Client>> {
    let (count, is_limited) = (Cell::new(0), Cell::new(false));
    let add = async |_| {
        while !(is_limited.get() && count.get() >= least) {
            if let Some(player) = scenario.players.add(scenario.connection()).await? {
                count.set(count.get() + 1);
                return Ok(Some(player));
            }
            if !is_limited.replace(true) {
                scenario.in_flight.get_or_init(|| Semaphore::new(LIMITED_ACTIONS_AT_ONCE));
                note(format!("the server limits sign-ins, and this run needs {least} guests or more. {RATES_ADVICE}"));
            }
            if count.get() < least {
                tokio::time::sleep(SIGN_IN_PAUSE).await;
            }
        }
        anyhow::Ok(None)
    };
    let players = stream::iter(0..wanted).map(add).buffered(CALLS_AT_ONCE).try_collect::<Vec<_>>().await;
    Ok(players.context("cannot sign in")?.into_iter().flatten().collect())
}
