//! Works off the endings that the referee has committed. Hints only wake it: the store says what is left to do.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use qipan_bus::{Delivery, topics};
use qipan_games::Millis;
use qipan_platform::Platform;
use qipan_server::{metrics, trace};
use qipan_store::{Books, Case, Due, StoreError};
use qipan_table::CorruptLog;
use qipan_wire::bus::encode_ids;
use tokio::sync::Notify;

use super::{coins, cooldowns, ratings};

/// The least time between two rounds, so that a busy platform settles many games in each commit.
const ROUND: Duration = Duration::from_millis(200);
/// How long a lost hint can delay a settlement.
const POLL: Duration = Duration::from_secs(2);
const RETRY: Millis = Millis::seconds(30);
const MAX_SPANS: usize = 1000;
/// While more games than this end in each round, settling waits, so that their players are told first.
const BURST: usize = 200;
const MAX_ROUNDS_WAITED: usize = 10;

pub(super) async fn start(platform: &Platform) {
    let (bell, mut hints) = (Arc::new(Notify::new()), platform.subscribe(topics::ENDINGS).await);
    // Each lasts from a game's hint to the end of the next round.
    let spans = Arc::new(Mutex::new(Vec::new()));
    let ended = Arc::new(AtomicUsize::new(0));
    let (ringer, opened, counted) = (Arc::clone(&bell), Arc::clone(&spans), Arc::clone(&ended));
    platform.lifecycle.spawn("endings", async move {
        loop {
            if let Delivery::Message(hint) = hints.next().await {
                counted.fetch_add(hint.ids.len(), Ordering::Relaxed);
                let mut opened = opened.lock();
                let room = MAX_SPANS - opened.len();
                opened.extend(hint.traceparents.iter().take(room).map(|parent| trace::consumer("settle", parent)));
            }
            ringer.notify_one();
        }
    });
    platform.measure_backlog("results", |backlogs| async move { backlogs.endings().await });
    let this = platform.clone();
    platform.lifecycle.every("settling", ROUND, move || {
        let (platform, bell, spans, ended) = (this.clone(), Arc::clone(&bell), Arc::clone(&spans), Arc::clone(&ended));
        async move {
            tokio::select! {
                () = bell.notified() => {}
                () = tokio::time::sleep(POLL) => {}
            }
            for _ in (0..MAX_ROUNDS_WAITED).take_while(|_| ended.swap(0, Ordering::Relaxed) > BURST) {
                tokio::time::sleep(ROUND).await;
            }
            let _spans = std::mem::take(&mut *spans.lock());
            round(&platform).await
        }
    });
}

/// What settling does with one ending.
pub fn apply(case: &mut Case, books: &mut Books) -> Result<(), CorruptLog> {
    if case.touches_ratings() {
        ratings::settle(case, books)?;
    }
    if case.touches_coins() {
        coins::settle(case, books)?;
    }
    cooldowns::settle(case, books);
    Ok(())
}

async fn round(platform: &Platform) -> Result<(), StoreError> {
    loop {
        let (batch, is_all) = platform.store.settlement().due(platform.clock.now()).await?;
        if batch.is_empty() {
            return Ok(());
        }
        match settle(platform, &batch).await {
            Err(error) if error.may_be_of_the_data() => settle_singly(platform, &batch).await?,
            settled => settled?,
        }
        if is_all {
            return Ok(());
        }
    }
}

async fn settle(platform: &Platform, batch: &[Due]) -> Result<(), StoreError> {
    platform.store.settlement().settle(batch, platform.clock.now(), apply).await?;
    platform.bus.notify(topics::RESULTS, &encode_ids(batch.iter().map(|due| due.game.0))).await;
    Ok(())
}

/// Finds the endings that failed a batch, and sets them aside for a while.
async fn settle_singly(platform: &Platform, batch: &[Due]) -> Result<(), StoreError> {
    for &due in batch {
        match settle(platform, &[due]).await {
            Err(error) if error.may_be_of_the_data() => {
                tracing::error!(game = %due.game, %error, "a game cannot be settled: it will be tried again");
                metrics().game_failed();
                platform.store.settlement().postpone(due, platform.clock.now() + RETRY).await?;
            }
            settled => settled?,
        }
    }
    Ok(())
}
