//! Whether a replica answers its probes, and so whether calls go to it.

/// A replica that gives no good answer for this many heartbeats is shunned. That is over a second, so that the
/// heartbeats which it held up make an outage, and its games get the wait back.
const PATIENCE: u32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    /// New, or it refuses connections. Calls fail over from it at once.
    #[default]
    Absent,
    Serving {
        /// Counted in ticks and not in time, so that a gateway's own stall counts against nobody.
        unanswered: u32,
        /// It has answered since the gateway's last heartbeat.
        is_vouched_for: bool,
    },
    /// Frozen, cut off, or without its database or bus, while it may still hold calls and streams.
    Shunned,
}

impl Standing {
    pub(crate) const ANSWERED: Self = Self::Serving { unanswered: 0, is_vouched_for: true };

    pub(crate) fn is_serving(self) -> bool {
        matches!(self, Self::Serving { .. })
    }

    /// Fit to take over from a replica that is shunned.
    pub(crate) fn is_prompt(self) -> bool {
        matches!(self, Self::Serving { unanswered, .. } if unanswered <= PATIENCE / 2)
    }

    pub(crate) fn holds_up_heartbeat(self) -> bool {
        matches!(self, Self::Serving { is_vouched_for: false, .. })
    }

    pub(crate) fn tick(&mut self) {
        match self {
            Self::Serving { unanswered: PATIENCE.., .. } => *self = Self::Shunned,
            Self::Serving { unanswered, .. } => *unanswered += 1,
            Self::Absent | Self::Shunned => {}
        }
    }

    pub(crate) fn heartbeat_recorded(&mut self) {
        if let Self::Serving { is_vouched_for, .. } = self {
            *is_vouched_for = false;
        }
    }

    pub(crate) fn connection_failed(&mut self) {
        if self.is_serving() {
            *self = Self::Absent;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use qipan_runtime::HEARTBEAT;
    use qipan_table::OUTAGE_GAP;

    use super::*;

    #[test]
    fn a_silent_replica_holds_up_heartbeats_for_long_enough_to_make_an_outage_and_no_longer() {
        let (mut standing, mut held_up) = (Standing::ANSWERED, 0);
        standing.tick();
        standing.heartbeat_recorded();
        while standing.holds_up_heartbeat() {
            standing.tick();
            held_up += 1;
        }
        // Another gateway's heartbeats may be one tick out of step.
        assert!(HEARTBEAT * (held_up - 1) > Duration::from(OUTAGE_GAP));
        assert_eq!(standing, Standing::Shunned);
    }

    #[test]
    fn a_dead_replica_holds_nothing_up() {
        let mut standing = Standing::ANSWERED;
        standing.heartbeat_recorded();
        standing.connection_failed();
        assert!(!standing.holds_up_heartbeat() && !standing.is_serving());
    }
}
