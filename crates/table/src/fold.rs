//! Builds a table from its log. Play, recovery and replay all use this code.

use std::sync::Arc;

use qipan_games::{Outcome, Seat, SeatSet};
use rpds::ListSync;

use crate::changes::{Change, Changes};
use crate::creation::Creation;
use crate::receipts::Receipts;
use crate::seat_states::SeatStates;
use crate::table::SHORT_ACTION_BYTES;
use crate::{Answer, Entry, Event, Head, Imported, Offer, OfferKind, Seq, Table};

/// The log cannot have come from this code. The cause quotes nothing from it, since it may be live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game's log is corrupt: {0}")]
pub struct CorruptLog(pub &'static str);

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), CorruptLog> {
    if holds { Ok(()) } else { Err(CorruptLog(otherwise)) }
}

impl Table {
    /// Folds a whole log.
    pub fn replay<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Result<Self, CorruptLog> {
        let mut entries = entries.into_iter();
        let mut table = Self::from_first_entry(entries.next().ok_or(CorruptLog("it is empty"))?)?;
        entries.try_for_each(|entry| table.apply(entry))?;
        Ok(table)
    }

    /// Folds a log's first entry.
    pub fn from_first_entry(entry: &Entry) -> Result<Self, CorruptLog> {
        let Some((Event::Created { charter, revision, seed, draws, first_action }, rest)) = entry.events.split_first()
        else {
            return Err(CorruptLog("it does not start with the game's creation"));
        };
        require(entry.head.seq == Seq::FIRST, "its first entry is missing")?;
        let at = entry.head.at;
        let (creation, state) = Creation::new(charter, *revision, seed, draws, *first_action, at)?;
        let mut table = Self {
            creation: Arc::new(creation),
            head: entry.head,
            state,
            changes: Changes::default(),
            checkpoints: ListSync::new_sync(),
            irreversible_plies: 0,
            receipts: Receipts::default(),
            seat_states: SeatStates::new(charter.players.len(), &charter.terms.clock),
            offers: Default::default(),
            draws: draws.len() as u64,
            long_action_bytes: 0,
            has_acted: SeatSet::EMPTY,
            no_shows: SeatSet::EMPTY,
            at_fault: SeatSet::EMPTY,
            removed: SeatSet::EMPTY,
            credited_through: at,
            imposed_outcome: None,
            rulings: ListSync::new_sync(),
            ended_at: None,
            next: None,
        };
        table.update_turns(SeatSet::EMPTY);
        rest.iter().try_for_each(|event| table.fold(event))?;
        if charter.origin.is_some() {
            table.reset_after_inherited_actions();
        }
        table.require_logged_end()?;
        Ok(table)
    }

    /// Folds the next entry. After an error the table is of no further use.
    pub fn apply(&mut self, entry: &Entry) -> Result<(), CorruptLog> {
        self.apply_visiting(entry, |_, _| Ok(()))
    }

    /// As [`Table::apply`], and shows `visit` each event with the table that it is about to change.
    pub fn apply_visiting(
        &mut self,
        entry: &Entry,
        mut visit: impl FnMut(&Self, &Event) -> Result<(), CorruptLog>,
    ) -> Result<(), CorruptLog> {
        require(entry.head.seq == self.head.seq.next(), "an entry is out of order")?;
        require(entry.head.at >= self.head.at, "its time runs backwards")?;
        require(!entry.events.is_empty(), "an entry is empty")?;
        self.head = entry.head;
        entry.events.iter().try_for_each(|event| visit(self, event).and_then(|()| self.fold(event)))?;
        self.record_receipt(entry);
        self.require_logged_end()
    }

    fn require_logged_end(&self) -> Result<(), CorruptLog> {
        require(self.outcome().is_some() == self.ended_at.is_some(), "the game's end is not logged")
    }

    pub(crate) fn record_receipt(&mut self, entry: &Entry) {
        if let Some(receipt) = &entry.receipt {
            self.receipts.add(receipt, entry.head.seq);
        }
    }

    /// Folds one event of the entry at `self.head`.
    pub(crate) fn fold(&mut self, event: &Event) -> Result<(), CorruptLog> {
        let Head { seq, at } = self.head;
        self.check_can_follow(event)?;
        match event {
            Event::Created { .. } => return Err(CorruptLog("the game is created twice")),
            Event::Acted { seat, action, draws, lag_credit } => {
                let control = self.charter().terms.clock;
                let seat_state = &mut self.seat_states[*seat];
                seat_state.clock.press(&control, at, *lag_credit);
                // A seat that acts without a stream is evidently there, so its grace starts again.
                seat_state.absent_since = seat_state.absent_since.map(|_| at);
                seat_state.draws += draws.len() as u32;
                self.draws += draws.len() as u64;
                self.long_action_bytes += if action.len() > SHORT_ACTION_BYTES { action.len() } else { 0 };
                self.has_acted = self.has_acted.with(*seat);
                self.offers.lapse_on_action(*seat);
                self.change(*seat, Change::Action { seat: *seat, action, draws: draws.clone() })?;
            }
            Event::Forfeited { seat, cause } => self.change(*seat, Change::Forfeit { seat: *seat, cause: *cause })?,
            Event::Offered { seat, kind } => {
                let consenting = self.charter().player(*seat).map_or(SeatSet::EMPTY, |p| self.charter().seats_of(p));
                self.offers.make(Offer { kind: *kind, id: seq, by: *seat, consenting });
            }
            Event::Answered { seat, kind, answer: Answer::Accept } => self.offers.consent(*kind, *seat),
            Event::Answered { kind, .. } => self.offers.close(*kind),
            Event::DrawAgreed => self.state.draw("agreement"),
            Event::TookBack { plies } => self.take_back(*plies)?,
            Event::RestartAgreed { next } => {
                self.offers.fulfil(OfferKind::Restart);
                self.next = Some(*next);
                if self.outcome().is_none() {
                    self.end_without_result("restart");
                }
            }
            Event::Aborted { seat } => {
                self.at_fault = self.blame_for_abort(*seat);
                self.end_without_result("aborted");
            }
            Event::NoShow { seats } => {
                (self.no_shows, self.at_fault) = (*seats, self.blame_for_no_show(*seats));
                self.imposed_outcome = Some(self.no_show_outcome(*seats)?);
            }
            Event::Removed { seat } => self.removed = self.removed.with(*seat),
            Event::Abandoned => self.end_without_result("abandoned"),
            Event::PresenceChanged { seat, present } => self.seat_states[*seat].absent_since = (!present).then_some(at),
            Event::TimeCredited(outage) => {
                self.credited_through = outage.to;
                for seat in self.playing().iter() {
                    let grace_deadline = self.grace_deadline(seat);
                    let seat_state = &mut self.seat_states[seat];
                    seat_state.clock.credit(*outage);
                    seat_state.absent_since =
                        seat_state.absent_since.zip(grace_deadline).map(|(a, b)| outage.postpone(a, b));
                }
            }
            Event::Ruled(ruling) => {
                self.imposed_outcome = Some(ruling.outcome.clone());
                self.rulings.push_front_mut((Arc::clone(ruling), seq));
            }
            Event::Stated(outcome) => self.imposed_outcome = Some(outcome.clone()),
            Event::Ended(outcome) => {
                require(self.ended_at.is_none() && self.outcome() == Some(outcome), "the result does not follow")?;
                self.ended_at = Some(at);
                // A fresh count, so that offers made in play do not use up the rematch.
                self.offers = Default::default();
                self.update_turns(SeatSet::EMPTY);
            }
        }
        Ok(())
    }

    /// Refuses an event that cannot come next. Limits that a release may change, such as that on offers, are not
    /// checked, so that old logs stay good.
    fn check_can_follow(&self, event: &Event) -> Result<(), CorruptLog> {
        require(event.seat().is_none_or(|seat| self.charter().seats().contains(seat)), "there is no such seat")?;
        let may_follow_the_end = matches!(
            event,
            Event::Ended(_)
                | Event::Ruled(_)
                | Event::Stated(_)
                | Event::Offered { kind: OfferKind::Restart, .. }
                | Event::Answered { kind: OfferKind::Restart, .. }
                | Event::RestartAgreed { .. }
        );
        require(may_follow_the_end || self.outcome().is_none(), "play goes on after the end")?;
        require(event.seat().is_none_or(|seat| self.voters().contains(seat)), "a seat that is out takes part")?;
        let require_consent = |kind| require(self.is_agreed(kind), "an agreement lacks consent");
        let seats = self.charter().seats();
        let fits = |Outcome { ranks, winners, .. }: &Outcome| {
            (ranks.is_empty() || ranks.len() == seats.len()) && winners.minus(seats).is_empty()
        };
        match event {
            Event::Offered { kind, .. } => {
                require(self.offers.get(*kind).is_none() && self.next.is_none(), "an offer is made twice")
            }
            Event::Answered { kind, .. } => require(self.offers.get(*kind).is_some(), "an answer has no offer"),
            Event::DrawAgreed => require_consent(OfferKind::Draw),
            Event::TookBack { .. } => require_consent(OfferKind::Takeback),
            Event::RestartAgreed { .. } => require_consent(OfferKind::Restart),
            Event::NoShow { seats } => {
                require(!seats.is_empty() && seats.minus(self.playing()).is_empty(), "a no-show names no player")?;
                require(!self.yet_to_act().is_empty(), "a no-show comes after every seat has acted")
            }
            Event::TimeCredited(outage) => {
                require(outage.from < outage.to && outage.to <= self.head.at, "an outage is not a span of the past")?;
                require(outage.from >= self.credited_through, "an outage is credited twice")
            }
            Event::Ruled(ruling) => require(fits(&ruling.outcome), "a ruling does not fit the seats"),
            Event::Stated(outcome) => {
                let is_of_a_record =
                    self.charter().imported == Some(Imported::Record) && self.imposed_outcome.is_none();
                require(is_of_a_record && fits(outcome), "a stated result is out of place")
            }
            _ => Ok(()),
        }
    }

    fn change(&mut self, seat: Seat, change: Change) -> Result<(), CorruptLog> {
        let playing = self.playing();
        change.make(&mut self.state)?;
        // Open offers were made among a different set of players, so they no longer apply.
        if self.playing() != playing || matches!(change, Change::Forfeit { .. }) {
            self.offers.close_all();
            self.irreversible_plies = self.plies();
        }
        self.changes.push(&change);
        self.update_turns(seat.into());
        Ok(())
    }

    fn end_without_result(&mut self, reason: &'static str) {
        self.imposed_outcome = Some(Outcome { unrated: true, ..Outcome::ranked(&[], reason) });
    }

    /// Runs the clocks of the seats to act and no others. A seat in `restarted` gets a new turn even if it had one.
    pub(crate) fn update_turns(&mut self, restarted: SeatSet) {
        let (Head { seq, at }, control) = (self.head, self.charter().terms.clock);
        let (to_act, playing, is_deploying) = (self.to_act(), self.playing(), self.state.is_deploying());
        for seat in self.charter().seats().iter() {
            let seat_state = &mut self.seat_states[seat];
            if restarted.contains(seat) || !to_act.contains(seat) {
                seat_state.clock.stop(&control, at);
            }
            if to_act.contains(seat) && seat_state.clock.running_since().is_none() {
                seat_state.clock.start(&control, at, is_deploying);
                seat_state.turn = seq;
            }
            if !playing.contains(seat) {
                seat_state.absent_since = None;
            }
        }
    }
}
