//! Compares the watched games with their logs, to find those whose last entry was never heard of.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use qipan_games::Millis;
use qipan_store::StoreError;
use qipan_table::Head;

use crate::hub::Hub;
use crate::slots::{Slot, Slots};

/// While nothing is known to be lost, each pause is followed by a fifth of the games, or about this many if that is less.
const GAMES_AT_LEISURE: usize = 2000;
const SHELVES_AT_LEISURE: usize = Slots::SHELVES.div_ceil(5);
const PAUSE: Duration = Duration::from_secs(1);
/// While the bus takes longer than this to answer, games are followed from the store at about this pace.
const BUS_CHECK: Duration = Duration::from_millis(400);
/// News that is this late is lost, and not on its way.
const LOST_AFTER: Millis = Millis::seconds(2);
const HEADS_AT_ONCE: usize = 500;
const SYNCS_AT_ONCE: usize = 4;

pub(crate) async fn for_ever(hub: Arc<Hub>) {
    let mut next_shelf = 0;
    loop {
        let is_urgent = tokio::select! {
            () = tokio::time::sleep(PAUSE) => false,
            () = hub.gap.notified() => true,
            () = bus_fails(&hub) => true,
        };
        let (shelves, games) =
            if is_urgent { (Slots::SHELVES, usize::MAX) } else { (SHELVES_AT_LEISURE, GAMES_AT_LEISURE) };
        let (mut slots, end) = (Vec::new(), next_shelf + shelves);
        while next_shelf < end && slots.len() < games {
            slots.extend(hub.slots.on_shelf(next_shelf));
            next_shelf += 1;
        }
        // In the order of the index, whose pages are then read once.
        slots.sort_unstable_by_key(|slot| slot.id);
        match audit(&hub, &slots).await {
            // Where the news of one game was lost, that of others may be.
            Ok(true) if !is_urgent => hub.gap.notify_one(),
            Ok(_) => {}
            Err(error) => {
                tracing::warn!(%error, "the watched games cannot be compared with their logs");
                tokio::time::sleep(PAUSE).await;
                hub.gap.notify_one();
            }
        }
    }
}

async fn bus_fails(hub: &Hub) {
    loop {
        tokio::time::sleep(BUS_CHECK).await;
        if !matches!(tokio::time::timeout(BUS_CHECK, hub.platform.bus.ping()).await, Ok(Ok(()))) {
            return;
        }
    }
}

/// Returns whether any news had been lost.
async fn audit(hub: &Hub, slots: &[Arc<Slot>]) -> Result<bool, StoreError> {
    let mut was_lost = false;
    for slots in slots.chunks(HEADS_AT_ONCE) {
        let (ids, before): (Vec<_>, Vec<_>) = slots.iter().map(|slot| (slot.id, slot.game.lock().head())).unzip();
        let long_ago = hub.platform.clock.now() - LOST_AFTER;
        let stored = hub.platform.store.games().get(&ids).await?;
        let stored: HashMap<_, _> = stored.into_iter().map(|game| (game.id, game.summary.head)).collect();
        let mut adrift = Vec::new();
        for (slot, before) in slots.iter().zip(before) {
            let (held, stored) = (slot.game.lock().head(), stored.get(&slot.id).copied().unwrap_or_default());
            // A game that has moved past the row while it was being read is not behind it.
            if held != stored && (held == before || held.seq < stored.seq) {
                was_lost |= held != Head::default() && stored.at < long_ago;
                adrift.push(hub.catch_up(slot));
            }
        }
        futures::stream::iter(adrift).buffer_unordered(SYNCS_AT_ONCE).collect::<()>().await;
    }
    Ok(was_lost)
}
