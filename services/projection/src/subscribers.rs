//! Routes each change of a game to the `WatchMyGames` streams of its players. Only the partitions of those players are
//! followed on the bus.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;

use parking_lot::Mutex;
use qipan_bus::topics;
use qipan_platform::{PartitionSubscription, Platform};
use qipan_server::{Assignment, STREAM_HEARTBEAT};
use qipan_table::{ByPartition, Partition, PartitionSet, PlayerId};
use qipan_wire::ApiError;
use qipan_wire::bus::Listing;
use qipan_wire::internal::Listings;
use tokio::sync::mpsc;

const BACKLOG: usize = 256;
/// Each stream reads and encodes the whole list for itself.
const MAX_PER_PLAYER: usize = 64;

type Senders = HashMap<PlayerId, Vec<mpsc::Sender<Arc<Listing>>>>;

/// A subscriber that is dropped, for falling behind or after a gap, reads its list from the store again.
#[derive(Default)]
pub(crate) struct Subscribers {
    senders: Mutex<ByPartition<Senders>>,
    followed: Assignment,
}

impl Subscribers {
    pub(crate) fn start(platform: &Platform) -> Arc<Self> {
        let subscribers = Arc::new(Self::default());
        let mut listings = PartitionSubscription::new(&platform.bus, topics::LISTINGS, &subscribers.followed);
        let this = Arc::clone(&subscribers);
        platform.lifecycle.spawn("listings", async move {
            loop {
                let (partition, delivery) = listings.next().await;
                if !delivery.read(|listings| this.deliver(partition, &listings)) {
                    // The players stay, so that the partition is still followed when they subscribe again.
                    this.senders.lock()[partition].values_mut().for_each(Vec::clear);
                }
            }
        });
        let this = Arc::clone(&subscribers);
        platform.lifecycle.every("prune subscribers", STREAM_HEARTBEAT, move || {
            this.prune();
            std::future::ready(Ok::<_, Infallible>(()))
        });
        subscribers
    }

    pub(crate) fn subscribe(&self, player: PlayerId) -> Result<mpsc::Receiver<Arc<Listing>>, ApiError> {
        let ((sender, receiver), mut senders) = (mpsc::channel(BACKLOG), self.senders.lock());
        let own = senders[player.partition()].entry(player).or_default();
        own.retain(|sender| !sender.is_closed());
        if own.len() >= MAX_PER_PLAYER {
            let limit = format_args!("a player may hold at most {MAX_PER_PLAYER} streams of their games");
            return Err(ApiError::limit("streams", MAX_PER_PLAYER, limit));
        }
        own.push(sender);
        self.follow(&senders);
        Ok(receiver)
    }

    fn deliver(&self, partition: Partition, listings: &Listings) -> Result<(), ApiError> {
        let subscribers = &mut self.senders.lock()[partition];
        for bytes in &listings.listings {
            let listing = Arc::new(Listing::from_bytes(bytes)?);
            for player in &listing.players {
                if let Some(senders) = subscribers.get_mut(player) {
                    senders.retain(|sender| sender.try_send(Arc::clone(&listing)).is_ok());
                }
            }
        }
        Ok(())
    }

    fn prune(&self) {
        for partition in PartitionSet::ALL.iter() {
            self.senders.lock()[partition].retain(|_, senders| {
                senders.retain(|sender| !sender.is_closed());
                !senders.is_empty()
            });
        }
        self.follow(&self.senders.lock());
    }

    fn follow(&self, senders: &ByPartition<Senders>) {
        self.followed.renew(PartitionSet::ALL.filter(|partition| !senders[partition].is_empty()));
    }
}
