//! What the platform decides without a player's request: timeouts, and who is connected.

use qipan_games::{Forfeit, Millis, SeatSet};

use crate::builder::EntryBuilder;
use crate::{Answer, CorruptLog, Event, MAX_ENTRIES, OfferKind, Step, Table, Timestamp, Uptime};

/// After an outage, clients have this long to reconnect before they count as disconnected.
const RECONNECT_WINDOW: Millis = Millis::seconds(10);
/// A stream that was opened just before an offer takes up to this long to count as present.
pub const PRESENCE_DELAY: Millis = Millis::seconds(1);

#[derive(Debug)]
pub enum Enforcement {
    Nothing,
    /// A deadline has passed, but the heartbeats do not show yet that the platform was up at the time.
    Wait,
    Append(Box<Step>),
}

impl Table {
    /// Credits outages, then logs who has come and gone, then rules on the first deadline if it has passed, then closes
    /// the offers of those who have gone.
    /// `present` holds the seats that have a live stream now.
    pub fn enforce(&self, now: Timestamp, uptime: &Uptime, present: SeatSet) -> Result<Enforcement, CorruptLog> {
        let mut builder = EntryBuilder::open(self, now, uptime)?;
        let (credits, now) = (builder.len(), builder.now());
        let is_down = uptime.is_down(now);
        let is_stable = !is_down && uptime.outages(self.created_at().max(now - RECONNECT_WINDOW), now).is_empty();
        for seat in self.expected().intersection(self.playing()).iter() {
            let (was_present, present) = (self.seat_states[seat].absent_since.is_none(), present.contains(seat));
            if present != was_present && (present || is_stable && self.head.seq < MAX_ENTRIES) {
                builder.add(Event::PresenceChanged { seat, present })?;
            }
        }
        let due = builder.table.deadline().filter(|deadline| *deadline <= now);
        if let Some(deadline) = due.filter(|deadline| *deadline <= uptime.enforceable()) {
            for event in builder.table.timeout_events(deadline) {
                if event.seat().is_none_or(|seat| builder.table.playing().contains(seat)) {
                    builder.add(event)?;
                }
            }
        }
        if !builder.is_flag_down() && !self.is_closed(now) {
            let left = builder.table.summary().absent.minus(self.summary().absent);
            let is_certain = is_stable && now.since(self.head.at) >= PRESENCE_DELAY;
            let away = if is_certain { self.expected().minus(present) } else { left };
            for event in builder.table.offers_to_close(left, away) {
                builder.add(event)?;
            }
        }
        // An outage that is still going on is credited when it is over, not bit by bit.
        Ok(if builder.len() > credits || credits > 0 && !is_down {
            Enforcement::Append(Box::new(builder.close(None)))
        } else if due.is_some() {
            Enforcement::Wait
        } else {
            Enforcement::Nothing
        })
    }

    /// An offer closes when a seat that consents to it leaves. An offer of a new game also closes if one is away.
    fn offers_to_close(&self, left: SeatSet, away: SeatSet) -> Vec<Event> {
        let offers_to_close = self.offers().filter_map(|offer| {
            let gone = offer.consenting.intersection(if offer.kind == OfferKind::Restart { away } else { left });
            let (seat, answer) =
                if gone.contains(offer.by) { (offer.by, Answer::Withdraw) } else { (gone.first()?, Answer::Decline) };
            Some(Event::Answered { seat, kind: offer.kind, answer })
        });
        offers_to_close.collect()
    }

    fn timeout_events(&self, deadline: Timestamp) -> Vec<Event> {
        let (playing, absent) = (self.playing(), self.summary().absent);
        let due = |of: &dyn Fn(_) -> _| playing.iter().filter(|seat| of(*seat) == Some(deadline)).collect::<SeatSet>();
        let flagged = due(&|seat| self.seat_states[seat].clock.flag_falls());
        let gone = due(&|seat| self.grace_deadline(seat)).intersection(self.can_lose_by_leaving());
        let late = flagged.union(gone).union(due(&|seat| self.first_action_deadline(seat)));
        let is_idle = late.is_empty();
        if !self.yet_to_act().is_empty() {
            let late = if is_idle { self.to_act() } else { late };
            return vec![Event::NoShow { seats: late.union(self.yet_to_act().intersection(absent)) }];
        }
        let (losers, cause) = if !flagged.is_empty() {
            (flagged, Forfeit::TimedOut)
        } else if is_idle && (self.is_at_stake() || self.charter().organiser.is_some()) {
            (self.to_act(), Forfeit::Left)
        } else {
            (gone, Forfeit::Left)
        };
        let has_everyone_left = flagged.is_empty() && absent == playing;
        if losers.is_empty() || losers == playing || has_everyone_left {
            return vec![Event::Abandoned];
        }
        losers.iter().map(|seat| Event::Forfeited { seat, cause }).collect()
    }
}
