//! Pairing a round, and stopping new games.

use qipan_client::{Client, pb};
use qipan_terminal::args::TermsArgs;
use qipan_terminal::print::say;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Stop new games of one kind; those in progress go on
    Suspend {
        /// An id from `qipan games`
        game: String,
        /// What to tell players
        #[arg(long, default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Allow new games of one kind again
    Resume {
        /// An id from `qipan games`
        game: String,
    },
    /// List the kinds of game that are stopped
    Suspended,
    /// Start a game for each pairing, or none at all, and print their ids in order
    Pair {
        /// An id from `qipan games`
        game: String,
        /// One game's player ids by seat, joined by commas
        #[arg(required = true, value_name = "ID,ID")]
        pairings: Vec<String>,
        #[command(flatten)]
        terms: TermsArgs,
        /// A name for the round, so that running this again starts no more games
        #[arg(long, value_name = "TEXT")]
        request_id: Option<String>,
    },
}

impl Command {
    pub async fn run(self, client: &Client) -> anyhow::Result<()> {
        match self {
            Self::Suspend { game, reason } => {
                say(format!("New games of {} are stopped.", client.suspend_game(&game, &reason).await?.game))?;
            }
            Self::Resume { game } => {
                client.resume_game(&game).await?;
                say(format!("New games of {game} are allowed."))?;
            }
            Self::Suspended => {
                for pb::Suspension { game, reason, .. } in client.suspensions().await? {
                    say(if reason.is_empty() { game } else { format!("{game}: {reason}") })?;
                }
            }
            Self::Pair { game, pairings, terms, request_id } => {
                let pairing = |ids: &String| pb::Pairing { player_ids: ids.split(',').map(str::to_owned).collect() };
                let request = pb::PairPlayersRequest {
                    terms: Some(terms.resolve(client, &game).await?.0),
                    pairings: pairings.iter().map(pairing).collect(),
                    request_id: request_id.unwrap_or_default(),
                };
                client.pair_players(request).await?.iter().try_for_each(say)?;
            }
        }
        Ok(())
    }
}
