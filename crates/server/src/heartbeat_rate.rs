//! How often heartbeats are recorded. A verdict on time waits for the next, so they quicken while a deadline is near.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// How often a service that a move needs records that it is up.
pub const HEARTBEAT: Duration = Duration::from_millis(200);
pub const FAST_HEARTBEAT: Duration = Duration::from_millis(20);
/// Longer than a heartbeat, which is how often a gateway is told.
const FAST_DURATION: Duration = Duration::from_millis(300);

#[derive(Clone, Default)]
pub struct HeartbeatRate {
    sped_up_at: Arc<Mutex<Option<Instant>>>,
}

impl HeartbeatRate {
    pub fn speed_up(&self) {
        *self.sped_up_at.lock() = Some(Instant::now());
    }

    pub fn is_fast(&self) -> bool {
        self.sped_up_at.lock().is_some_and(|at| at.elapsed() < FAST_DURATION)
    }

    /// For a caller that asks once in each [`FAST_HEARTBEAT`].
    pub(crate) fn is_due(&self, last_beat: Option<Instant>) -> bool {
        self.is_fast() || last_beat.is_none_or(|at| at.elapsed() + FAST_HEARTBEAT / 2 >= HEARTBEAT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn beats_in_a_second(heartbeat_rate: &HeartbeatRate) -> usize {
        let (mut beats, end) = (Vec::new(), Instant::now() + Duration::from_secs(1));
        while Instant::now() < end {
            beats.extend(heartbeat_rate.is_due(beats.last().copied()).then(Instant::now));
            tokio::time::advance(FAST_HEARTBEAT).await;
        }
        beats.len()
    }

    #[tokio::test(start_paused = true)]
    async fn heartbeats_speed_up_briefly_and_then_slow_down_again() {
        let heartbeat_rate = HeartbeatRate::default();
        assert_eq!(beats_in_a_second(&heartbeat_rate).await, 5);
        heartbeat_rate.speed_up();
        assert_eq!(beats_in_a_second(&heartbeat_rate).await, 15 + 3);
        assert_eq!(beats_in_a_second(&heartbeat_rate).await, 5);
    }
}
