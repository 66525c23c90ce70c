//! Waiting to be challenged.

use std::time::Duration;

use anyhow::Context;
use qipan_client::Client;
use qipan_terminal::print::{note, say};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Accepts the oldest challenge to `game`, and returns the new game's id.
pub async fn accept_one(client: &Client, game: &str) -> anyhow::Result<String> {
    let (me, _) = client.me().await.context("cannot sign in")?;
    say(format!("Waiting for a challenge to {game} as player {}; Ctrl-C stops.", me.id))?;
    loop {
        let rooms = client.challenges().await.context("cannot list the challenges")?;
        for room in rooms.iter().rev().filter(|room| room.host_id != me.id) {
            let answer = async {
                if room.terms.as_ref().is_none_or(|terms| terms.game != game) {
                    return client.decline_challenge(&room.id).await.map(|()| None);
                }
                client.wait_for_game(client.join_room(&room.id, None).await?).await.map(Some)
            };
            match answer.await {
                Ok(Some(game_id)) => return Ok(game_id),
                Ok(None) => say(format!("Declined challenge {}, which is to another game", room.id))?,
                // It may just have been withdrawn.
                Err(error) => note(format!("warning: cannot answer challenge {}: {error}", room.id)),
            }
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}
