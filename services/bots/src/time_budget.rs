//! How much of the clock one action may take.

use std::time::Duration;

use qipan_client::pb;

/// The total time is spread as if this many actions were always still to come.
const ACTIONS_TO_COME: u32 = 40;
/// An action takes at most the time until the deadline divided by this, which leaves a standby replica time to act.
const DEADLINE_DIVISOR: u32 = 4;

/// `None` if the turn has no limit.
pub(crate) fn allowance(clock: &pb::TimeControl, seat: &pb::SeatStatus, now_ms: i64) -> Option<Duration> {
    let until_flag = Duration::from_millis(seat.deadline_ms?.saturating_sub(now_ms).max(0).unsigned_abs());
    let renewed_ms = (clock.increment_ms + clock.byo_yomi_ms) / 2;
    let share = seat.remaining_ms.map(|total| Duration::from_millis((total / ACTIONS_TO_COME + renewed_ms).into()));
    Some(share.unwrap_or(Duration::MAX).min(until_flag / DEADLINE_DIVISOR))
}

/// Whether a seat forfeits by staying away.
pub(crate) fn needs_presence(clock: &pb::TimeControl) -> bool {
    *clock != pb::TimeControl::default() && clock.days_per_move == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed_ms(clock: pb::TimeControl, remaining_ms: Option<u32>, deadline_ms: Option<i64>) -> Option<u128> {
        let seat = pb::SeatStatus { remaining_ms, deadline_ms, ..Default::default() };
        allowance(&clock, &seat, 1000).map(|span| span.as_millis())
    }

    #[test]
    fn an_action_takes_a_small_share_of_what_is_left() {
        let none = pb::TimeControl::default();
        assert_eq!(allowed_ms(none, None, None), None);
        assert_eq!(allowed_ms(none, None, Some(3000)), Some(500));
        assert_eq!(allowed_ms(none, Some(60_000), Some(61_000)), Some(1500));
        assert_eq!(allowed_ms(pb::TimeControl { increment_ms: 2000, ..none }, Some(40_000), Some(41_000)), Some(2000));
        assert_eq!(allowed_ms(pb::TimeControl { increment_ms: 9000, ..none }, Some(400), Some(1400)), Some(100));
        assert_eq!(allowed_ms(none, Some(400), Some(900)), Some(0));
    }
}
