//! Consumes the bus's requests to create games and enforce deadlines. Senders repeat a request until the log shows that
//! it was carried out, so one that fails is simply dropped.

use std::sync::Arc;

use qipan_bus::{Delivery, Subscription, topics};
use qipan_platform::{Platform, isolate_faults};
use qipan_server::trace;
use qipan_table::GameId;
use qipan_wire::bus::{decode_ids, uuid};
use qipan_wire::internal::{Ids, Match};
use qipan_wire::{ApiError, terms};
use tokio::sync::Semaphore;
use tracing::Instrument;

use crate::referee::Referee;

/// Kept low, so that creating a tournament's round delays moves by only one short commit.
const MATCHES_AT_ONCE: usize = 64;
const ENFORCEMENT_BATCHES_AT_ONCE: usize = 16;

pub(crate) async fn start(platform: &Platform, referee: &Arc<Referee>) {
    let matches = platform.subscribe(topics::MATCHES).await;
    platform.lifecycle.spawn("matches", handle(matches, MATCHES_AT_ONCE, Arc::clone(referee), create));
    let enforcements = platform.subscribe(topics::ENFORCE).await;
    platform
        .lifecycle
        .spawn("enforcements", handle(enforcements, ENFORCEMENT_BATCHES_AT_ONCE, Arc::clone(referee), enforce));
}

/// Each message gets a task of its own, so that a panic in one game's rules stops no other.
async fn handle<M: prost::Message + Default, F: Future<Output = Result<(), ApiError>> + Send + 'static>(
    mut subscription: Subscription<M>,
    at_once: usize,
    referee: Arc<Referee>,
    handler: fn(Arc<Referee>, M) -> F,
) {
    let permits = Arc::new(Semaphore::new(at_once));
    while let Ok(permit) = Arc::clone(&permits).acquire_owned().await {
        if let Delivery::Message(message) = subscription.next().await {
            let handled = handler(Arc::clone(&referee), message);
            tokio::spawn(async move {
                if let Err(error) = handled.await {
                    tracing::warn!(%error, "a message was not handled");
                }
                drop(permit);
            });
        }
    }
}

async fn create(referee: Arc<Referee>, new_match: Match) -> Result<(), ApiError> {
    let charter = terms::decode_charter(new_match.charter.unwrap_or_default())?;
    let span = trace::consumer("create game", &new_match.traceparent);
    let game = GameId(uuid(&new_match.game_id)?);
    isolate_faults(game, referee.create(game, charter)).instrument(span).await
}

async fn enforce(referee: Arc<Referee>, games: Ids) -> Result<(), ApiError> {
    let games: Vec<_> = decode_ids(&games)?.into_iter().map(GameId).collect();
    referee.enforce(&games).await.map(drop)
}
