//! How often heartbeats are recorded. A verdict on time waits for the next, so they quicken while a deadline is near.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// How often a service that a move needs records that it is up.
pub const HEARTBEAT: Duration = Duration::from_millis(200);
pub const QUICK_HEARTBEAT: Duration = Duration::from_millis(20);
/// Longer than a heartbeat, which is how often a gateway is told.
const QUICK_SPELL: Duration = Duration::from_millis(300);

#[derive(Clone, Default)]
pub struct Pace {
    quickened_at: Arc<Mutex<Option<Instant>>>,
}

impl Pace {
    pub fn quicken(&self) {
        *self.quickened_at.lock() = Some(Instant::now());
    }

    pub fn is_quick(&self) -> bool {
        self.quickened_at.lock().is_some_and(|at| at.elapsed() < QUICK_SPELL)
    }

    /// For a caller that asks once in each [`QUICK_HEARTBEAT`].
    pub(crate) fn is_due(&self, last_beat: Option<Instant>) -> bool {
        self.is_quick() || last_beat.is_none_or(|at| at.elapsed() + QUICK_HEARTBEAT / 2 >= HEARTBEAT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn beats_in_a_second(pace: &Pace) -> usize {
        let (mut beats, end) = (Vec::new(), Instant::now() + Duration::from_secs(1));
        while Instant::now() < end {
            beats.extend(pace.is_due(beats.last().copied()).then(Instant::now));
            tokio::time::advance(QUICK_HEARTBEAT).await;
        }
        beats.len()
    }

    #[tokio::test(start_paused = true)]
    async fn heartbeats_quicken_for_a_spell_and_then_slow_down_again() {
        let pace = Pace::default();
        assert_eq!(beats_in_a_second(&pace).await, 5);
        pace.quicken();
        assert_eq!(beats_in_a_second(&pace).await, 15 + 3);
        assert_eq!(beats_in_a_second(&pace).await, 5);
    }
}
