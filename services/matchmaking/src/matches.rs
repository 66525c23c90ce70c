//! Gets each agreed game to the referee: at once, and again from the outbox until the game exists.

use std::time::Duration;

use qipan_bus::topics;
use qipan_games::Millis;
use qipan_runtime::{Platform, trace};
use qipan_store::{Match, Restart, StoreError};
use qipan_wire::internal;

const SWEEP: Duration = Duration::from_millis(500);
const STALE: Millis = Millis::seconds(1);
const AT_ONCE: u32 = 500;

pub(crate) async fn start(platform: &Platform) {
    let this = platform.clone();
    platform.lifecycle.every("matches", SWEEP, move || sweep(this.clone()));
    let (this, mut restarts) = (platform.clone(), platform.subscribe(topics::RESTARTS).await);
    platform.lifecycle.spawn("restarts", async move {
        loop {
            restarts.next().await;
            if let Err(error) = arrange_restarts(&this).await {
                tracing::warn!(%error, "restarts cannot be arranged yet");
            }
        }
    });
}

/// Call once the match is in the outbox.
pub(crate) async fn send(platform: &Platform, made: Match) {
    let traceparent = trace::traceparent(&tracing::Span::current());
    let message = internal::Match { game_id: made.game.0.into(), charter: Some(made.charter), traceparent };
    platform.bus.hint(topics::MATCHES, &message).await;
}

async fn sweep(platform: Platform) -> Result<(), StoreError> {
    let now = platform.clock.now();
    for made in platform.store.matches().claim(now - STALE, now, AT_ONCE).await? {
        send(&platform, made).await;
    }
    arrange_restarts(&platform).await
}

/// Tries every restart, and returns the last failure.
async fn arrange_restarts(platform: &Platform) -> Result<(), StoreError> {
    let mut result = Ok(());
    for restart in platform.store.matches().restarts(AT_ONCE).await? {
        result = arrange(platform, restart).await.and(result);
    }
    result
}

async fn arrange(platform: &Platform, Restart { game, next }: Restart) -> Result<(), StoreError> {
    let table = platform.store.logs().load(game).await?.ok_or(qipan_table::CorruptLog("it is empty"))?;
    let made = Match::new(next, &table.charter().rematch(game));
    if platform.store.matches().arrange_restart(&made, platform.clock.now()).await? {
        send(platform, made).await;
    }
    Ok(())
}
