//! Waiting in a queue.

use anyhow::{Context, bail};
use qipan_client::pb::{self, TicketState};
use qipan_client::{Client, Reason};

use super::LEAVE_TIMEOUT;
use crate::print::say;

/// The id of the game, or `None` if the player gave up waiting.
pub async fn find_game(client: &Client, terms: pb::Terms) -> anyhow::Result<Option<String>> {
    let ticket = client.join_queue(terms).await.context("cannot join the queue")?;
    let wait = async {
        say("Waiting in the queue; Ctrl-C leaves.")?;
        client.wait_for_match(&ticket.id).await.context("cannot wait in the queue")
    };
    let ended = tokio::select! {
        // Ctrl-C is listened for before it is offered.
        biased;
        interrupt = tokio::signal::ctrl_c() => {
            interrupt.context("cannot listen for Ctrl-C")?;
            tokio::time::timeout(LEAVE_TIMEOUT, leave(client, &ticket.id)).await.context("cannot leave the queue")??;
            return Ok(None);
        }
        ended = wait => ended?,
    };
    match ended.state() {
        TicketState::Matched => Ok(Some(ended.game_id)),
        TicketState::Suspended => bail!("an operator has stopped new games of this kind"),
        TicketState::Expired => bail!("your place in the queue expired while the server was out of reach"),
        _ => bail!("your place in the queue was cancelled"),
    }
}

async fn leave(client: &Client, ticket_id: &str) -> anyhow::Result<()> {
    match client.cancel_ticket(ticket_id).await {
        Err(error) if error.reason() == Some(Reason::AlreadyMatched) => {
            // Its other players should not be left waiting.
            let game_id = client.wait_for_match(ticket_id).await?.game_id;
            client.abort(&game_id).await.map(drop).context("cannot abort the game that had just begun")
        }
        cancelled => cancelled.map(drop).context("cannot leave the queue"),
    }
}
