//! Ends the live games of players who are banned or erased. The database says which they are; a notification only
//! triggers the check.

use std::sync::Arc;
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use qipan_bus::topics;
use qipan_interfaces::RevocationFeed;
use qipan_log::StoreError;
use qipan_platform::Platform;

use crate::referee::Referee;

/// Covers a lost notification, and a game that was still being created at the time of the ban.
const POLL: Duration = Duration::from_secs(10);
/// Limits the rate of checks, since any player can trigger one by revoking a token.
const MIN_INTERVAL: Duration = Duration::from_secs(1);
const GAMES_AT_ONCE: usize = 16;

pub(crate) async fn start(platform: &Platform, referee: &Arc<Referee>, revocations: Arc<dyn RevocationFeed>) {
    let notifications = Arc::new(tokio::sync::Mutex::new(platform.subscribe(topics::REVOCATIONS).await));
    let (this, referee) = (platform.clone(), Arc::clone(referee));
    platform.lifecycle.every("removals", MIN_INTERVAL, move || {
        let (platform, referee, notifications) = (this.clone(), Arc::clone(&referee), Arc::clone(&notifications));
        let revocations = Arc::clone(&revocations);
        async move {
            let mut notifications = notifications.lock().await;
            tokio::select! {
                biased;
                _ = notifications.next() => while notifications.next().now_or_never().is_some() {},
                () = tokio::time::sleep(POLL) => {}
            }
            sweep(&platform, &referee, &*revocations).await
        }
    });
}

async fn sweep(platform: &Platform, referee: &Referee, revocations: &dyn RevocationFeed) -> Result<(), StoreError> {
    let banned_or_erased = revocations.live_games_of_banned_or_erased(platform.clock.now()).await?;
    let remove = |(game, player)| async move {
        if let Err(error) = referee.remove(game, player).await {
            tracing::warn!(%game, %player, %error, "a banned or erased player's game has not been ended yet");
        }
    };
    futures::stream::iter(banned_or_erased).for_each_concurrent(GAMES_AT_ONCE, remove).await;
    Ok(())
}
