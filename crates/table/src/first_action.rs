//! The start of a game, until every seat has acted. A game that ends by then was not played, and moves no rating or coin.

use qipan_games::{Forfeit, Millis, Outcome, Seat, SeatSet};

use crate::{CorruptLog, DEFAULT_FIRST_ACTION, Event, OfferKind, Refusal, Table, Timestamp};

impl Table {
    /// The seats that have yet to act. On one device nobody waits for another, so there are none.
    pub(crate) fn awaited(&self) -> SeatSet {
        if self.charter().is_one_device() { SeatSet::EMPTY } else { self.playing().minus(self.has_acted) }
    }

    /// Whether its result may move ratings and coins. A game of release 1 has no limit on first actions, and keeps
    /// whatever result it was given.
    pub fn was_played(&self) -> bool {
        let has_all = self.charter().seats().minus(self.has_acted).is_empty();
        self.no_shows.is_empty() && (has_all || self.founding.first_action.is_none())
    }

    /// The seats whose abort or no-show spoiled the game for the others.
    pub fn at_fault(&self) -> SeatSet {
        // An organiser's players were not asked.
        let is_chosen = self.charter().is_contest() && self.charter().organiser.is_none();
        // Else a host could set a trap.
        let had_time = self.founding.first_action.is_none_or(|limit| limit >= DEFAULT_FIRST_ACTION);
        let no_shows = if had_time { self.no_shows } else { SeatSet::EMPTY };
        if is_chosen { no_shows.union(self.quitter) } else { SeatSet::EMPTY }
    }

    pub(crate) fn first_action_deadline(&self, seat: Seat) -> Option<Timestamp> {
        let limit = self.founding.first_action.filter(|_| self.awaited().contains(seat))?;
        Some(self.places[seat].clock.running_since()? + limit)
    }

    /// Whether the seats that are playing may abort now, and if not, why.
    pub fn may_abort(&self) -> Result<(), Refusal> {
        if self.charter().organiser.is_some() {
            Err(Refusal::NotAllowed("a game that an organiser paired cannot be aborted"))
        } else if self.playing().minus(self.has_acted).is_empty() {
            Err(Refusal::NotNow("every seat has moved, so the game can no longer be aborted"))
        } else if self.has_shown_chance() && self.is_at_stake() {
            Err(Refusal::NotNow("a game for ratings or coins cannot be aborted once a shuffle or a roll has been seen"))
        } else {
            Ok(())
        }
    }

    /// What resigning comes to while some seat has not acted.
    pub(crate) fn early_resignation(&self, seat: Seat) -> Result<Event, Refusal> {
        if self.may_abort().is_ok() {
            Ok(Event::Aborted { seat })
        } else if self.has_acted.contains(seat) && self.has_shown_chance() && self.is_at_stake() {
            // It would undo bad luck for free.
            Err(Refusal::NotNow("this game can be resigned once every seat has moved"))
        } else {
            Ok(Event::NoShow { seats: seat.into() })
        }
    }

    /// Whether ratings or coins ride on the result.
    pub(crate) fn is_at_stake(&self) -> bool {
        let has_stakes = || {
            let mut state = self.founding.state.clone();
            state.forfeit(Seat::FIRST, Forfeit::Resigned);
            state.outcome().is_some_and(|outcome| outcome.stakes.is_some())
        };
        self.charter().is_contest() && (self.charter().terms.rated || has_stakes())
    }

    /// A face-up deal is seen from the start, and all other chance from the first action. Whether that action drew
    /// any may itself be a secret.
    fn has_shown_chance(&self) -> bool {
        let traits = self.charter().terms.game.traits;
        let is_dealt_face_up = !self.founding.draws.is_empty() && !traits.hidden_information;
        is_dealt_face_up || traits.chance && !self.has_acted.is_empty()
    }

    /// An abort is nobody's fault if all agreed to end the game, or if another seat had kept the table waiting.
    pub(crate) fn is_abort_excused(&self, seat: Seat) -> bool {
        let waited = |other| self.places[other].clock.running_since().map_or(Millis::ZERO, |at| self.head.at.since(at));
        self.is_agreed(OfferKind::Draw)
            || self.awaited().without(seat).iter().any(|other| waited(other) >= DEFAULT_FIRST_ACTION)
    }

    /// No result; but in an organiser's round, a walkover for the teams that came.
    pub(crate) fn no_show_outcome(&self, seats: SeatSet) -> Result<Outcome, CorruptLog> {
        let (teams, all) = (self.teams()?, self.charter().seats());
        let team = |seat: Seat| teams.get(seat.index());
        let losers: SeatSet = all.iter().filter(|seat| seats.iter().any(|other| team(other) == team(*seat))).collect();
        let outcome = if self.charter().organiser.is_some() && losers != all {
            Outcome::ranked(&[all.minus(losers), losers], "walkover")
        } else {
            Outcome::ranked(&[], "no-show")
        };
        Ok(Outcome { unrated: true, ..outcome })
    }
}
