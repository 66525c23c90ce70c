//! Spreads the news of a new primary, so that no process goes on using the old one once any has found the new.

use std::time::Duration;

use qipan_bus::{Bus, Delivery, Subscription, topics};
use qipan_db::{LatestTimeline, Timeline};
use qipan_wire::internal;
use tokio::time::timeout;

/// For a process that has just started, or has missed a message.
const REPEAT: Duration = Duration::from_secs(1);

pub(crate) async fn announce(latest: LatestTimeline, bus: Bus) {
    let mut changes = latest.subscribe();
    loop {
        changes.mark_unchanged();
        notify(&latest, &bus).await;
        // Either way it is time to announce again.
        timeout(REPEAT, changes.changed()).await.ok();
    }
}

pub(crate) async fn follow(latest: LatestTimeline, bus: Bus, mut announcements: Subscription<internal::Timeline>) {
    loop {
        if let Delivery::Message(internal::Timeline { system, number }) = announcements.next().await {
            let heard = Timeline { system, number };
            latest.advance(heard);
            // A process that has just started on the old primary is told at once.
            if latest.get().is_some_and(|known| heard.is_behind(known)) {
                notify(&latest, &bus).await;
            }
        }
    }
}

async fn notify(latest: &LatestTimeline, bus: &Bus) {
    if let Some(Timeline { system, number }) = latest.get() {
        bus.notify(topics::TIMELINES, &internal::Timeline { system, number }).await;
    }
}
