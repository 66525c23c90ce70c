//! The state of one game, and what can be read off it without showing the board.

use std::sync::Arc;

use qipan_games::{Millis, Outcome, Seat, SeatSet, Seed, SeededChance, State};
use rpds::ListSync;

use crate::changes::Changes;
use crate::creation::Creation;
use crate::offer::Offers;
use crate::receipts::Receipts;
use crate::seat_states::SeatStates;
use crate::takeback::Checkpoint;
use crate::{Charter, ClockReading, GameId, Head, Offer, OfferKind, Ruling, Seq, Timestamp};

/// Past this many entries a log takes no more offers or disconnections, so that its length is bounded.
pub const MAX_ENTRIES: Seq = Seq(20_000);
/// Only an action that lists cells, such as go's dead stones, is longer than this.
pub(crate) const SHORT_ACTION_BYTES: usize = 16;
/// The total size allowed for the longer actions of one log, so that any log is small enough to import.
pub(crate) const MAX_LONG_ACTION_BYTES: usize = 256 << 10;
/// The longest that a turn without a limit may last.
pub const IDLE_LIMIT: Millis = Millis::days(30);
/// How long after the end a rematch may be agreed.
pub const REMATCH_WINDOW: Millis = Millis::minutes(5);

/// The fold of one game's log. Cloning costs the same however long the game is.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) creation: Arc<Creation>,
    pub(crate) head: Head,
    pub(crate) state: State,
    pub(crate) changes: Changes,
    /// Newest first.
    pub(crate) checkpoints: ListSync<Checkpoint>,
    /// These first plies cannot be taken back, since a forfeit or an elimination followed them.
    pub(crate) irreversible_plies: u32,
    pub(crate) receipts: Receipts,
    pub(crate) seat_states: SeatStates,
    pub(crate) offers: Offers,
    /// The number of chance outcomes drawn.
    pub(crate) draws: u64,
    /// The total size of the long actions in the log, including those taken back.
    pub(crate) long_action_bytes: usize,
    pub(crate) has_acted: SeatSet,
    /// The seats whose absence ended the game before every seat had acted.
    pub(crate) no_shows: SeatSet,
    /// The seats to blame for an abort or a no-show.
    pub(crate) at_fault: SeatSet,
    pub(crate) removed: SeatSet,
    pub(crate) credited_through: Timestamp,
    /// An outcome that does not come from the rules, such as an abort or an operator's ruling.
    pub(crate) imposed_outcome: Option<Outcome>,
    /// Newest first.
    pub(crate) rulings: ListSync<(Arc<Ruling>, Seq)>,
    pub(crate) ended_at: Option<Timestamp>,
    pub(crate) next: Option<GameId>,
}

/// What everyone knows of one seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeatStatus {
    pub to_act: bool,
    pub out: bool,
    pub clock: ClockReading,
    /// Set while the seat is disconnected: when it loses unless it is back.
    pub grace_deadline: Option<Timestamp>,
    /// Set during the seat's turn until every seat has acted: when it is a no-show unless it has acted.
    pub first_action_deadline: Option<Timestamp>,
}

/// What timers and lists need, with no secret in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub head: Head,
    pub plies: u32,
    pub to_act: SeatSet,
    /// When the game next needs [`Table::enforce`]. `None` once it is over.
    pub deadline: Option<Timestamp>,
    /// The seats that must stay connected, and those of them that the log has as disconnected.
    pub expected: SeatSet,
    pub absent: SeatSet,
}

impl Summary {
    pub fn is_over(&self) -> bool {
        self.deadline.is_none()
    }

    /// Whether the log's record of who is connected differs from `present`.
    pub fn differs_from(&self, present: SeatSet) -> bool {
        self.expected.minus(present) != self.absent
    }
}

impl Table {
    pub fn charter(&self) -> &Charter {
        &self.creation.charter
    }

    /// The starting position, if it was given or drawn by chance and the game hides nothing.
    pub fn public_start(&self) -> Option<String> {
        if self.charter().terms.game.traits.hidden_information {
            return None;
        }
        self.charter().position.as_ref().or(self.creation.drawn_position.as_ref()).cloned()
    }

    pub fn revision(&self) -> u32 {
        self.creation.revision
    }

    pub fn created_at(&self) -> Timestamp {
        self.creation.at
    }

    pub fn head(&self) -> Head {
        self.head
    }

    pub fn plies(&self) -> u32 {
        self.state.plies()
    }

    pub fn seed_commitment(&self) -> [u8; 32] {
        self.creation.seed.commitment()
    }

    /// The seed, once the game is over.
    pub fn revealed_seed(&self) -> Option<&Seed> {
        self.outcome().map(|_| &self.creation.seed)
    }

    /// Whether its viewers are shown the truth.
    pub fn is_revealed(&self) -> bool {
        self.outcome().is_some() && !self.charter().is_duplicate()
    }

    /// The outcomes that a seat's next action draws. In duplicate play each seat has its own sequence, so that its
    /// dice do not depend on how often the others have rolled.
    pub(crate) fn chance_for(&self, seat: Seat) -> SeededChance {
        let own = (seat.index() as u64 + 1) << 32 | u64::from(self.seat_states[seat].draws);
        SeededChance::new(
            self.creation.seed.clone(),
            if self.charter().shared_seed.is_some() { own } else { self.draws },
        )
    }

    /// An outcome without ranks is no result: the game was aborted, abandoned, restarted or voided.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.imposed_outcome.as_ref().or(self.state.outcome())
    }

    pub fn ended_at(&self) -> Option<Timestamp> {
        self.ended_at
    }

    /// The game that the players agreed to go on to.
    pub fn next_game(&self) -> Option<GameId> {
        self.next
    }

    /// Whether the players have nothing more to do here, not even a rematch.
    pub fn is_closed(&self, now: Timestamp) -> bool {
        let is_past = |end| self.charter().imported.is_some() || now >= end + REMATCH_WINDOW;
        self.next.is_some() || self.ended_at.is_some_and(is_past)
    }

    pub fn offers(&self) -> impl Iterator<Item = Offer> + '_ {
        self.offers.iter()
    }

    pub fn to_act(&self) -> SeatSet {
        if self.imposed_outcome.is_some() { SeatSet::EMPTY } else { self.state.to_act() }
    }

    /// The seats that are still playing.
    pub fn playing(&self) -> SeatSet {
        if self.outcome().is_some() { SeatSet::EMPTY } else { self.charter().seats().minus(self.state.out()) }
    }

    /// The seats whose consent an offer needs.
    pub fn voters(&self) -> SeatSet {
        if self.outcome().is_some() { self.charter().seats() } else { self.playing() }
    }

    pub fn seat_statuses(&self) -> impl Iterator<Item = SeatStatus> + '_ {
        let (to_act, out) = (self.to_act(), self.state.out());
        self.charter().seats().iter().map(move |seat| SeatStatus {
            to_act: to_act.contains(seat),
            out: out.contains(seat),
            clock: self.seat_states[seat].clock.read(&self.charter().terms.clock),
            grace_deadline: self.grace_deadline(seat),
            first_action_deadline: self.first_action_deadline(seat),
        })
    }

    pub fn summary(&self) -> Summary {
        let expected = self.expected();
        Summary {
            head: self.head,
            plies: self.plies(),
            to_act: self.to_act(),
            deadline: self.deadline(),
            expected,
            absent: expected.iter().filter(|seat| self.seat_states[*seat].absent_since.is_some()).collect(),
        }
    }

    /// The seats that must stay connected. After the end, these are the seats that have offered or accepted a rematch.
    pub(crate) fn expected(&self) -> SeatSet {
        let offering = self.offers.get(OfferKind::Restart).map_or(SeatSet::EMPTY, |offer| offer.consenting);
        match self.outcome() {
            Some(_) => offering,
            None => self.charter().grace().map_or(SeatSet::EMPTY, |_| self.playing()),
        }
    }

    pub(crate) fn is_agreed(&self, kind: OfferKind) -> bool {
        self.offers.get(kind).is_some_and(|offer| self.voters().minus(offer.consenting).is_empty())
    }

    /// Until every seat has acted, only those that have not can lose by leaving. Otherwise leaving would be a way to
    /// abort.
    pub(crate) fn can_lose_by_leaving(&self) -> SeatSet {
        Some(self.yet_to_act()).filter(|yet_to_act| !yet_to_act.is_empty()).unwrap_or(self.playing())
    }

    pub(crate) fn grace_deadline(&self, seat: Seat) -> Option<Timestamp> {
        Some(self.seat_states[seat].absent_since? + self.charter().grace()?)
    }

    /// When the first flag falls.
    pub(crate) fn flag_falls(&self) -> Option<Timestamp> {
        self.to_act().iter().filter_map(|seat| self.seat_states[seat].clock.flag_falls()).min()
    }

    pub(crate) fn deadline(&self) -> Option<Timestamp> {
        let turn_began = |seat| self.seat_states[seat].clock.running_since();
        let idle = || self.to_act().iter().filter_map(turn_began).max().unwrap_or(self.head.at) + IDLE_LIMIT;
        let flag = self.flag_falls().unwrap_or_else(idle);
        let graces = self.can_lose_by_leaving().iter().filter_map(|seat| self.grace_deadline(seat));
        let first_actions = self.to_act().iter().filter_map(|seat| self.first_action_deadline(seat));
        self.outcome().is_none().then(|| graces.chain(first_actions).fold(flag, Timestamp::min))
    }
}
