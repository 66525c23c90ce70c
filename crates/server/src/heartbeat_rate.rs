//! How often heartbeats are recorded. A player can lose on time only once a heartbeat shows that the platform was up at
//! the deadline, so heartbeats speed up while a deadline is near.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// How often each service that moves depend on records that it is up.
pub const HEARTBEAT: Duration = Duration::from_millis(200);
pub const FAST_HEARTBEAT: Duration = Duration::from_millis(20);
/// How long the fast rate lasts. It exceeds [`HEARTBEAT`], since a gateway hears of a near deadline only that often.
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

    /// Whether to record a heartbeat now. Call it once every [`FAST_HEARTBEAT`].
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
