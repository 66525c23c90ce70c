//! What the parts of one run share: its time, its random numbers, and what is broken.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;
use qipan_games::Seed;
use qipan_platform::Random;
use qipan_table::Timestamp;
use qipan_wire::ApiError;
use tokio::time::{Instant, sleep};
use uuid::Uuid;

const START_MS: i64 = 1_800_000_000_000;

/// How often calls and messages go wrong between the larger faults, each as one time in so many.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub slow: Option<u32>,
    pub failed: Option<u32>,
}

/// A bug to plant, to show that the simulation finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bug {
    /// The store reports an append that it lost as committed.
    EarlyAcknowledgement,
    /// Heartbeats resume after a gap, and no outage is recorded.
    ForgottenOutage,
    /// When two writers race to append the same entry of a log, the second overwrites the first.
    LastWriterWins,
    /// The clocks service cannot list the live games, so it knows only of the deadlines that the bus brings.
    NoSweep,
}

#[derive(Debug)]
pub struct World {
    began: Instant,
    rng: Mutex<Rng>,
    pub noise: Noise,
    pub bug: Option<Bug>,
}

impl World {
    pub fn new(seed: u64, bug: Option<Bug>) -> Arc<Self> {
        let mut rng = Rng::with_seed(seed);
        // Some faults only show in calm runs and others only in rough ones, so each seed has its own rates.
        let mut rate = || rng.choice([None, Some(200), Some(40), Some(15)]).unwrap();
        let noise = Noise { slow: rate(), failed: rate() };
        Arc::new(Self { began: Instant::now(), rng: Mutex::new(rng), noise, bug })
    }

    pub fn without_noise() -> Arc<Self> {
        let noise = Noise { slow: None, failed: None };
        Arc::new(Self { began: Instant::now(), rng: Mutex::new(Rng::with_seed(0)), noise, bug: None })
    }

    pub fn now(&self) -> Timestamp {
        Timestamp(START_MS + self.began.elapsed().as_millis() as i64)
    }

    pub fn rng(&self) -> Rng {
        self.rng.lock().fork()
    }

    pub fn one_in(&self, times: Option<u32>) -> bool {
        times.is_some_and(|times| self.rng.lock().u32(..times) == 0)
    }

    pub fn pick<T>(&self, mut items: Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.rng.lock().usize(..items.len())))
    }

    pub fn millis(&self, range: Range<u64>) -> Duration {
        Duration::from_millis(self.rng.lock().u64(range))
    }

    /// Waits as long as one message takes between two processes. Each takes its own time, so they overtake each other.
    pub async fn travel(&self) {
        let delay = self.millis(if self.one_in(self.noise.slow) { 5..300 } else { 0..3 });
        if !delay.is_zero() {
            sleep(delay).await;
        }
    }

    /// A version 7 UUID of this moment.
    pub fn new_id(&self) -> Uuid {
        let random = std::array::from_fn(|_| self.rng.lock().u8(..));
        uuid::Builder::from_unix_timestamp_millis(self.now().0.unsigned_abs(), &random).into_uuid()
    }
}

impl Random for World {
    fn uuid(&self) -> Uuid {
        uuid::Builder::from_random_bytes(self.rng.lock().u128(..).to_le_bytes()).into_uuid()
    }

    fn game_seed(&self) -> Result<Seed, ApiError> {
        Ok(Seed(std::array::from_fn(|_| self.rng.lock().u8(..))))
    }
}
