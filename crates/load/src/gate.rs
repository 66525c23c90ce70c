//! When each action may be sent.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::{Semaphore, SemaphorePermit};

const TICK: Duration = Duration::from_millis(1);
const RESIGNATIONS_AT_ONCE: usize = 256;

/// Shut until the run begins. Seats pass in the order that their turns came.
pub struct Gate {
    /// Actions a second. Without one, each is sent as soon as it can be.
    rate: Option<u32>,
    places: Semaphore,
    opened: OnceLock<Instant>,
    passed: AtomicU64,
    is_over: AtomicBool,
}

pub struct Pass<'a> {
    /// When the action should have been sent. Timing it from then counts the wait behind a stalled server.
    pub due: Instant,
    _place: Option<SemaphorePermit<'a>>,
}

impl Gate {
    pub fn new(rate: Option<u32>) -> Self {
        Self { rate, places: Semaphore::new(0), opened: OnceLock::new(), passed: 0.into(), is_over: false.into() }
    }

    /// Lets actions through for as long as it is polled.
    pub async fn open(&self) {
        let opened = *self.opened.get_or_init(Instant::now);
        let Some(rate) = self.rate else {
            self.places.close();
            return std::future::pending().await;
        };
        let mut given = 0;
        let mut ticks = tokio::time::interval(TICK);
        loop {
            ticks.tick().await;
            let due = (opened.elapsed().as_secs_f64() * f64::from(rate)) as usize + 1;
            self.places.add_permits(due - std::mem::replace(&mut given, due));
        }
    }

    /// From now on the seats that wait go through a few at a time, to end their games.
    pub fn wind_down(&self) {
        self.is_over.store(true, Ordering::Relaxed);
        self.places.forget_permits(usize::MAX);
        self.places.add_permits(RESIGNATIONS_AT_ONCE);
    }

    pub async fn pass(&self) -> Pass<'_> {
        match (self.places.acquire().await.ok(), self.rate.zip(self.opened.get())) {
            (Some(place), Some((rate, opened))) if !self.is_over.load(Ordering::Relaxed) => {
                place.forget();
                let number = self.passed.fetch_add(1, Ordering::Relaxed);
                Pass { due: *opened + Duration::from_secs(number) / rate, _place: None }
            }
            (place, _) => Pass { due: Instant::now(), _place: place },
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn actions_are_due_at_even_steps_whenever_they_are_sent() {
        let gate = Gate::new(Some(500));
        assert!(gate.pass().now_or_never().is_none());
        let three = async { [gate.pass().await.due, gate.pass().await.due, gate.pass().await.due] };
        let due = tokio::select! {
            () = gate.open() => unreachable!(),
            due = three => due,
        };
        assert_eq!(due.map(|at| (at - due[0]).as_millis()), [0, 2, 4]);
    }
}
