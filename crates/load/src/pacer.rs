//! When each action may be sent.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::{Semaphore, SemaphorePermit};

const TICK: Duration = Duration::from_millis(1);
const RESIGNATIONS_AT_ONCE: usize = 256;

/// Holds actions back until the run begins, then releases them first in, first out.
pub struct Pacer {
    /// Actions a second. Without one, each is sent as soon as it can be.
    rate: Option<u32>,
    permits: Semaphore,
    started: OnceLock<Instant>,
    passed: AtomicU64,
    is_over: AtomicBool,
}

pub struct Permit<'a> {
    /// When the action should have been sent. Timing it from then counts the wait behind a stalled server.
    pub due: Instant,
    _permit: Option<SemaphorePermit<'a>>,
}

impl Pacer {
    pub fn new(rate: Option<u32>) -> Self {
        Self { rate, permits: Semaphore::new(0), started: OnceLock::new(), passed: 0.into(), is_over: false.into() }
    }

    /// Lets actions through for as long as it is polled.
    pub async fn run(&self) {
        let started = *self.started.get_or_init(Instant::now);
        let Some(rate) = self.rate else {
            self.permits.close();
            return std::future::pending().await;
        };
        let mut given = 0;
        let mut ticks = tokio::time::interval(TICK);
        loop {
            ticks.tick().await;
            let due = (started.elapsed().as_secs_f64() * f64::from(rate)) as usize + 1;
            self.permits.add_permits(due - std::mem::replace(&mut given, due));
        }
    }

    /// From now on, releases the waiting seats a few at a time so that they can resign.
    pub fn wind_down(&self) {
        self.is_over.store(true, Ordering::Relaxed);
        self.permits.forget_permits(usize::MAX);
        self.permits.add_permits(RESIGNATIONS_AT_ONCE);
    }

    pub async fn acquire(&self) -> Permit<'_> {
        match (self.permits.acquire().await.ok(), self.rate.zip(self.started.get())) {
            (Some(permit), Some((rate, started))) if !self.is_over.load(Ordering::Relaxed) => {
                permit.forget();
                let number = self.passed.fetch_add(1, Ordering::Relaxed);
                Permit { due: *started + Duration::from_secs(number) / rate, _permit: None }
            }
            (permit, _) => Permit { due: Instant::now(), _permit: permit },
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn actions_are_due_at_even_steps_whenever_they_are_sent() {
        let pacer = Pacer::new(Some(500));
        assert!(pacer.acquire().now_or_never().is_none());
        let three = async { [pacer.acquire().await.due, pacer.acquire().await.due, pacer.acquire().await.due] };
        let due = tokio::select! {
            () = pacer.run() => unreachable!(),
            due = three => due,
        };
        assert_eq!(due.map(|at| (at - due[0]).as_millis()), [0, 2, 4]);
    }
}
