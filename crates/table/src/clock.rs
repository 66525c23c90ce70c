//! One seat's clock. Logs are folded with these numbers, so changing one needs a new log version.

use qipan_games::{Millis, TimeControl};

use crate::{IDLE_LIMIT, Outage, Timestamp};

/// The most lag that one action is forgiven.
pub const MAX_LAG_CREDIT: Millis = Millis(500);
/// Lag credit is taken from this allowance, so that faking lag gains at most the refill for each action.
const LAG_ALLOWANCE: Millis = Millis::seconds(2);
const LAG_REFILL: Millis = Millis(100);

/// A clock as it stood at the last entry of the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockReading {
    /// The total time that is left, not counting the turn in progress.
    pub remaining: Option<Millis>,
    pub periods: u32,
    /// When the turn in progress began, moved on by any outages.
    pub running_since: Option<Timestamp>,
    pub deadline: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    remaining: Millis,
    periods: u32,
    running: Option<Running>,
    lag_allowance: Millis,
    last_lag: Millis,
}

#[derive(Clone, Copy, Debug)]
struct Running {
    since: Timestamp,
    /// `None` without a limit.
    allowed: Option<Millis>,
    /// Set for a deployment with a limit of its own, which is not charged to the total time.
    is_free: bool,
}

impl Clock {
    pub(crate) fn new(control: &TimeControl) -> Self {
        Self {
            remaining: control.total.unwrap_or_default(),
            periods: control.byo_yomi.map_or(0, |byo_yomi| byo_yomi.periods),
            running: None,
            lag_allowance: LAG_ALLOWANCE,
            last_lag: Millis::ZERO,
        }
    }

    pub(crate) fn running_since(&self) -> Option<Timestamp> {
        self.running.map(|running| running.since)
    }

    pub(crate) fn start(&mut self, control: &TimeControl, now: Timestamp, is_deploying: bool) {
        let deployment = control.deployment.filter(|_| is_deploying);
        let overtime = control.byo_yomi.map(|byo_yomi| Millis(byo_yomi.period.0.saturating_mul(self.periods.into())));
        let bank = control.total.or(overtime).map(|_| self.remaining + overtime.unwrap_or_default());
        let allowed = deployment.or(bank.into_iter().chain(control.per_move).min());
        self.running = Some(Running { since: now, allowed, is_free: deployment.is_some() });
    }

    /// Ends the turn with an action, of whose time `lag` is not charged.
    pub(crate) fn press(&mut self, control: &TimeControl, now: Timestamp, lag: Millis) {
        let earns_increment = self.running.is_some_and(|running| !running.is_free);
        self.stop(control, now - lag);
        self.remaining += control.increment.filter(|_| earns_increment).unwrap_or_default();
        self.lag_allowance = (self.lag_allowance - lag + LAG_REFILL).min(LAG_ALLOWANCE);
        self.last_lag = lag;
    }

    /// Ends the turn. It charges at most the time that was allowed, and never takes the last byo-yomi period.
    pub(crate) fn stop(&mut self, control: &TimeControl, now: Timestamp) {
        let Some(running) = self.running.take().filter(|running| !running.is_free) else { return };
        let elapsed = now.since(running.since);
        let used = running.allowed.map_or(elapsed, |allowed| elapsed.min(allowed));
        if let Some(byo_yomi) = control.byo_yomi {
            let spent = (used - self.remaining).0.checked_div(byo_yomi.period.0).unwrap_or(0);
            self.periods -= spent.min(self.periods.saturating_sub(1).into()) as u32;
        }
        self.remaining = self.remaining - used;
    }

    /// How much of the measured lag is credited to an action at `now`. An action after the deadline is credited at
    /// least its lateness, so that being late uses up the allowance too.
    pub(crate) fn lag_credit(&self, measured: Millis, now: Timestamp) -> Millis {
        let elapsed = self.running.filter(|running| running.allowed.is_some()).map(|running| now.since(running.since));
        let late = self.deadline().map_or(Millis::ZERO, |deadline| now.since(deadline));
        measured.max(late).min(MAX_LAG_CREDIT).min(self.lag_allowance).min(elapsed.unwrap_or_default())
    }

    /// When the seat loses on time: its deadline, plus the time that an action sent by then may take to arrive.
    pub(crate) fn flag_falls(&self) -> Option<Timestamp> {
        Some(self.deadline()? + self.last_lag.min(self.lag_allowance))
    }

    fn deadline(&self) -> Option<Timestamp> {
        self.running.and_then(|running| Some(running.since + running.allowed?))
    }

    /// When the current turn started, and when it times out: at its flag or, without a clock, at the idle limit.
    pub(crate) fn countdown(&self) -> Option<(Timestamp, Timestamp)> {
        self.running_since().map(|start| (start, self.flag_falls().unwrap_or(start + IDLE_LIMIT)))
    }

    pub(crate) fn credit(&mut self, outage: Outage) {
        if let (Some((start, end)), Some(running)) = (self.countdown(), &mut self.running) {
            running.since = outage.postpone(start, end);
        }
    }

    pub(crate) fn read(&self, control: &TimeControl) -> ClockReading {
        ClockReading {
            remaining: control.total.map(|_| self.remaining),
            periods: self.periods,
            running_since: self.running_since(),
            deadline: self.deadline(),
        }
    }
}
