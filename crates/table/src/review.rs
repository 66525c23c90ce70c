//! Verdicts that no player asks for: on time, and on who is connected.

use qipan_games::{Forfeit, Millis, SeatSet};

use crate::draft::Draft;
use crate::{CorruptLog, Event, MAX_ENTRIES, Step, Table, Timestamp, Uptime};

/// After an outage, clients get this long to find their way back before they count as disconnected.
const REGROUPING: Millis = Millis::seconds(10);

#[derive(Debug)]
pub enum Review {
    Nothing,
    /// A deadline has passed, but the heartbeats do not show yet that the platform was up at the time.
    Wait,
    Append(Box<Step>),
}

impl Table {
    /// Credits outages, then logs who has come and gone, then rules on the first deadline if it has passed.
    /// `present` holds the seats that have a live stream now.
    pub fn review(&self, now: Timestamp, uptime: &Uptime, present: SeatSet) -> Result<Review, CorruptLog> {
        let mut draft = Draft::open(self, now, uptime)?;
        let (credits, now) = (draft.len(), draft.now());
        let is_down = uptime.is_down(now);
        let is_steady = !is_down && uptime.outages(self.created_at().max(now - REGROUPING), now).is_empty();
        for seat in self.expected().iter() {
            let (was_present, present) = (self.places[seat].absent_since.is_none(), present.contains(seat));
            if present != was_present && (present || is_steady && self.head.seq < MAX_ENTRIES) {
                draft.add(Event::PresenceChanged { seat, present })?;
            }
        }
        let due = draft.table.deadline().filter(|deadline| *deadline <= now);
        if let Some(deadline) = due.filter(|deadline| *deadline <= uptime.confirmed()) {
            for event in draft.table.verdicts(deadline) {
                if event.seat().is_none_or(|seat| draft.table.playing().contains(seat)) {
                    draft.add(event)?;
                }
            }
        }
        // An outage that is still going on is credited when it is over, not bit by bit.
        Ok(if draft.len() > credits || credits > 0 && !is_down {
            Review::Append(Box::new(draft.close(None)))
        } else if due.is_some() {
            Review::Wait
        } else {
            Review::Nothing
        })
    }

    fn verdicts(&self, deadline: Timestamp) -> Vec<Event> {
        let playing = self.playing();
        let seats = |test: &dyn Fn(_) -> bool| playing.iter().filter(|seat| test(*seat)).collect::<SeatSet>();
        let flagged = seats(&|seat| self.places[seat].clock.flag_falls() == Some(deadline));
        let gone = seats(&|seat| self.grace_deadline(seat) == Some(deadline));
        let (losers, cause) = if flagged.is_empty() { (gone, Forfeit::Left) } else { (flagged, Forfeit::TimedOut) };
        let has_everyone_left = flagged.is_empty() && self.summary().absent == playing;
        // With no losers, it was the idle limit that passed.
        if losers.is_empty() || losers == playing || has_everyone_left {
            return vec![Event::Abandoned];
        }
        losers.iter().map(|seat| Event::Forfeited { seat, cause }).collect()
    }
}
