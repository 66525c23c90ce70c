//! Works off the endings that the referee has committed. Hints only wake it: the store says what is left to do.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use qipan_bus::{Delivery, topics};
use qipan_games::Millis;
use qipan_log::StoreError;
use qipan_server::{metrics, trace};
use qipan_table::CorruptLog;
use qipan_wire::bus::encode_ids;
use tokio::sync::Notify;

use crate::Context;
use crate::store::{Books, Case, Due};
use crate::{coins, cooldowns, ratings};

/// The least time between two rounds, so that a busy platform settles many games in each commit.
const ROUND: Duration = Duration::from_millis(200);
/// How long a lost hint can delay a settlement.
const POLL: Duration = Duration::from_secs(2);
const RETRY: Millis = Millis::seconds(30);
const MAX_SPANS: usize = 1000;
/// While more games than this end in each round, settling waits, so that their players are told first.
const BURST: usize = 200;
const MAX_ROUNDS_WAITED: usize = 10;

pub(crate) async fn start(context: &Context) {
    let (bell, mut hints) = (Arc::new(Notify::new()), context.subscribe(topics::ENDINGS).await);
    // Each lasts from a game's hint to the end of the next round.
    let spans = Arc::new(Mutex::new(Vec::new()));
    let ended = Arc::new(AtomicUsize::new(0));
    let (ringer, opened, counted) = (Arc::clone(&bell), Arc::clone(&spans), Arc::clone(&ended));
    context.lifecycle.spawn("endings", async move {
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
    let settlement = context.store.settlement.clone();
    context.measure_backlog("results", move || {
        let settlement = settlement.clone();
        async move { settlement.oldest().await }
    });
    let this = context.clone();
    context.lifecycle.every("settling", ROUND, move || {
        let (context, bell, spans, ended) = (this.clone(), Arc::clone(&bell), Arc::clone(&spans), Arc::clone(&ended));
        async move {
            tokio::select! {
                () = bell.notified() => {}
                () = tokio::time::sleep(POLL) => {}
            }
            for _ in (0..MAX_ROUNDS_WAITED).take_while(|_| ended.swap(0, Ordering::Relaxed) > BURST) {
                tokio::time::sleep(ROUND).await;
            }
            let _spans = std::mem::take(&mut *spans.lock());
            round(&context).await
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

async fn round(context: &Context) -> Result<(), StoreError> {
    loop {
        let (batch, is_all) = context.store.settlement.due(context.clock.now()).await?;
        if batch.is_empty() {
            return Ok(());
        }
        match settle(context, &batch).await {
            Err(error) if error.may_be_of_one_game() => settle_singly(context, &batch).await?,
            settled => settled?,
        }
        if is_all {
            return Ok(());
        }
    }
}

async fn settle(context: &Context, batch: &[Due]) -> Result<(), StoreError> {
    context.store.settlement.settle(batch, context.clock.now(), apply, &*context.index).await?;
    context.bus.notify(topics::RESULTS, &encode_ids(batch.iter().map(|due| due.game.0))).await;
    Ok(())
}

/// Finds the endings that failed a batch, and sets them aside for a while.
async fn settle_singly(context: &Context, batch: &[Due]) -> Result<(), StoreError> {
    for &due in batch {
        match settle(context, &[due]).await {
            Err(error) if error.may_be_of_one_game() => {
                tracing::error!(game = %due.game, %error, "a game cannot be settled: it will be tried again");
                metrics().game_failed();
                context.store.settlement.postpone(due, context.clock.now() + RETRY).await?;
            }
            settled => settled?,
        }
    }
    Ok(())
}
