//! A bounded pool of which no caller can take more than a share.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use futures::Stream;
use parking_lot::Mutex;
use qipan_table::PlayerId;
use qipan_wire::{ApiError, Reason};
use tokio::sync::mpsc;
use tokio::time::sleep;

/// The header in which the gateway tells a service the address that a call counts against.
pub const CLIENT_ADDRESS: &str = "qipan-client-address";

/// The divisors that give a player at most an eighth of a pool, and an address a quarter.
const PLAYER_SHARES: usize = 8;
const ADDRESS_SHARES: usize = 4;
/// How long a stream may keep its share once the pool is more than half full.
const SLOW_STREAM_TIMEOUT: Duration = Duration::from_secs(60);
const STREAM_CHECK: Duration = Duration::from_secs(5);

/// The player and address whose limits a call counts against. Anyone can create guests, so the player is not enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LimitKey {
    pub player: Option<PlayerId>,
    /// `None` for a caller who is exempt from the limits on addresses.
    pub address: Option<IpAddr>,
}

impl LimitKey {
    /// For a service behind the gateway.
    pub fn of<T>(player: PlayerId, request: &tonic::Request<T>) -> Self {
        let address = request.metadata().get(CLIENT_ADDRESS).and_then(|value| value.to_str().ok()?.parse().ok());
        Self { player: Some(player), address }
    }
}

/// The limit that a request ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Player,
    Address,
    Pool,
}

impl Exhausted {
    /// `what` is a plural, such as `uploads`.
    pub fn refusal(self, what: impl std::fmt::Display) -> ApiError {
        let (reason, whose) = match self {
            Self::Player => (Reason::RateLimited, "you have"),
            Self::Address => (Reason::RateLimited, "your address has"),
            Self::Pool => (Reason::Overloaded, "there are"),
        };
        ApiError::new(reason, format_args!("{whose} too many {what} under way: try again"))
    }
}

#[derive(Clone, Default)]
pub struct Shares(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    total: usize,
    by_player: HashMap<PlayerId, usize>,
    by_address: HashMap<IpAddr, usize>,
}

/// Held until it is dropped.
pub struct Share {
    pool: Shares,
    limit_key: LimitKey,
    capacity: usize,
    amount: usize,
}

impl Shares {
    /// `capacity` is given each time, since it may follow the number of replicas.
    pub fn take(&self, limit_key: LimitKey, amount: usize, capacity: usize) -> Result<Share, Exhausted> {
        let mut share = Share { pool: self.clone(), limit_key, capacity, amount: 0 };
        share.grow(amount).map(|()| share)
    }

    pub fn taken(&self) -> usize {
        self.0.lock().total
    }
}

impl Share {
    /// Takes `more` from the pool. The caller's own limits are checked first, so [`Exhausted::Pool`] means general
    /// overload.
    pub fn grow(&mut self, more: usize) -> Result<(), Exhausted> {
        let (LimitKey { player, address }, counts) = (self.limit_key, &mut *self.pool.0.lock());
        let exceeds = |held: Option<&usize>, shares| held.unwrap_or(&0) + more > self.capacity / shares;
        if player.is_some_and(|player| exceeds(counts.by_player.get(&player), PLAYER_SHARES)) {
            return Err(Exhausted::Player);
        }
        if address.is_some_and(|address| exceeds(counts.by_address.get(&address), ADDRESS_SHARES)) {
            return Err(Exhausted::Address);
        }
        if exceeds(Some(&counts.total), 1) {
            return Err(Exhausted::Pool);
        }
        if let Some(player) = player {
            *counts.by_player.entry(player).or_default() += more;
        }
        if let Some(address) = address {
            *counts.by_address.entry(address).or_default() += more;
        }
        counts.total += more;
        self.amount += more;
        Ok(())
    }

    /// Streams `items`, holding this share until the end. A slow reader is cut off only if the pool is over half full.
    pub fn stream<T: Send + 'static>(
        self,
        items: impl Iterator<Item = Result<T, ApiError>> + Send + 'static,
    ) -> impl Stream<Item = Result<T, ApiError>> {
        let (sender, mut receiver) = mpsc::channel(1);
        // A task of its own, since nothing polls a stream that is not being read.
        tokio::spawn(async move {
            let send = async {
                for item in items {
                    sender.send(item).await.ok()?;
                }
                Some(())
            };
            let is_cut_off = tokio::select! {
                _ = send => false,
                () = self.overdue() => true,
            };
            drop(self);
            if is_cut_off {
                let error = ApiError::new(Reason::TryAgain, "this stream was read too slowly: resume it");
                // The reader may have gone.
                sender.send(Err(error)).await.ok();
            }
        });
        futures::stream::poll_fn(move |context| receiver.poll_recv(context))
    }

    async fn overdue(&self) {
        sleep(SLOW_STREAM_TIMEOUT).await;
        while self.pool.taken() <= self.capacity / 2 {
            sleep(STREAM_CHECK).await;
        }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let counts = &mut *self.pool.0.lock();
        counts.total -= self.amount;
        release(&mut counts.by_player, self.limit_key.player, self.amount);
        release(&mut counts.by_address, self.limit_key.address, self.amount);
    }
}

fn release<K: Hash + Eq>(counts: &mut HashMap<K, usize>, key: Option<K>, amount: usize) {
    let Some(key) = key else { return };
    match counts.get_mut(&key) {
        Some(held) if *held > amount => *held -= amount,
        _ => drop(counts.remove(&key)),
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use futures::StreamExt;
    use uuid::Uuid;

    use super::*;

    pub(crate) fn limit_key(player: u128, address: u8) -> LimitKey {
        LimitKey { player: Some(PlayerId(Uuid::from_u128(player))), address: Some([192, 0, 2, address].into()) }
    }

    #[test]
    fn a_player_gets_an_eighth_and_an_address_a_quarter_however_many_guests_it_makes() {
        let pool = Shares::default();
        let mut held = vec![pool.take(limit_key(1, 1), 10, 80).unwrap()];
        assert_eq!(held[0].grow(1), Err(Exhausted::Player));
        assert_eq!(pool.take(limit_key(1, 2), 1, 80).err(), Some(Exhausted::Player));
        held.extend((2..100).filter_map(|guest| pool.take(limit_key(guest, 1), 1, 80).ok()));
        assert_eq!((pool.taken(), pool.take(limit_key(100, 1), 1, 80).err()), (20, Some(Exhausted::Address)));
        held.push(pool.take(limit_key(100, 2), 10, 80).unwrap());
        held.push(pool.take(LimitKey::default(), 50, 80).unwrap());
        assert_eq!(pool.take(limit_key(101, 3), 1, 80).err(), Some(Exhausted::Pool));

        drop(held);
        let counts = pool.0.lock();
        assert_eq!((counts.total, counts.by_player.len(), counts.by_address.len()), (0, 0, 0));
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_reader_is_cut_off_only_once_the_pool_is_more_than_half_full() {
        let pool = Shares::default();
        let stream = |player| pool.take(limit_key(player, 1), 10, 80).unwrap().stream((0..5).map(Ok));
        let (patient, stalled) = (stream(1), stream(2));
        sleep(SLOW_STREAM_TIMEOUT * 10).await;
        assert_eq!(patient.collect::<Vec<_>>().await, [Ok(0), Ok(1), Ok(2), Ok(3), Ok(4)]);
        assert_eq!(pool.taken(), 10);

        let _others = pool.take(LimitKey::default(), 31, 80).unwrap();
        sleep(STREAM_CHECK * 2).await;
        assert_eq!(pool.taken(), 31);
        let items: Vec<_> = stalled.map(|item| item.map_err(|error| error.reason)).collect().await;
        assert_eq!(items, [Ok(0), Err(Reason::TryAgain)]);
    }
}
