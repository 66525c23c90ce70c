//! The log: entries, each holding all the events of one command or verdict.

use std::fmt;
use std::sync::Arc;

use qipan_games::{Forfeit, Millis, Outcome, Seat, SeatSet, Seed};

use crate::{Charter, GameId, OfferKind, Outage, RequestId, Ruling, Seq, Timestamp};

/// Identifies an entry even across a database restore, after which a `seq` may be reused but not with the same time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Head {
    pub seq: Seq,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub head: Head,
    pub receipt: Option<Receipt>,
    pub events: Vec<Event>,
}

/// The request that an entry answered.
#[derive(Clone, PartialEq, Eq)]
pub struct Receipt {
    pub seat: Seat,
    pub request: RequestId,
    /// A hash of the request, to tell a retry from a different request with the same id.
    pub digest: u32,
}

/// Omits the digest, since hashing the few legal actions would reveal which one was played.
impl fmt::Debug for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receipt").field("seat", &self.seat).field("request", &self.request).finish_non_exhaustive()
    }
}

/// Events hold secrets until the game is over.
#[derive(Clone, PartialEq)]
pub enum Event {
    Created {
        charter: Arc<Charter>,
        revision: u32,
        seed: Seed,
        draws: Vec<u32>,
        /// The time for each seat's first action.
        first_action: Option<Millis>,
    },
    Acted {
        seat: Seat,
        action: String,
        draws: Vec<u32>,
        lag_credit: Millis,
    },
    Forfeited {
        seat: Seat,
        cause: Forfeit,
    },
    Offered {
        seat: Seat,
        kind: OfferKind,
    },
    Answered {
        seat: Seat,
        kind: OfferKind,
        answer: Answer,
    },
    DrawAgreed,
    /// All but the first `plies` actions are undone.
    TookBack {
        plies: u32,
    },
    RestartAgreed {
        next: GameId,
    },
    Aborted {
        seat: Seat,
    },
    /// Everyone left, or nobody acted.
    Abandoned,
    /// These seats failed to play before every seat had acted.
    NoShow {
        seats: SeatSet,
    },
    /// The seat's player can no longer come back. A forfeit or a no-show follows.
    Removed {
        seat: Seat,
    },
    PresenceChanged {
        seat: Seat,
        present: bool,
    },
    TimeCredited(Outage),
    /// An operator gave the game an outcome, which ends it if it was live.
    Ruled(Arc<Ruling>),
    /// The result that an imported record states, where the rules give no result or a different one.
    Stated(Outcome),
    /// Follows from the events before it, and is logged for readers without the rules.
    Ended(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Accept,
    Decline,
    /// By the seat that made the offer.
    Withdraw,
}

impl Event {
    /// As in the log's `kind` column.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Created { .. } => "created",
            Self::Acted { .. } => "acted",
            Self::Forfeited { cause, .. } => cause.reason(),
            Self::Offered { .. } => "offered",
            Self::Answered { answer: Answer::Accept, .. } => "accepted",
            Self::Answered { answer: Answer::Decline, .. } => "declined",
            Self::Answered { answer: Answer::Withdraw, .. } => "withdrawn",
            Self::DrawAgreed => "draw-agreed",
            Self::TookBack { .. } => "took-back",
            Self::RestartAgreed { .. } => "restart-agreed",
            Self::Aborted { .. } => "aborted",
            Self::Abandoned => "abandoned",
            Self::NoShow { .. } => "no-show",
            Self::Removed { .. } => "removed",
            Self::PresenceChanged { present: true, .. } => "reconnected",
            Self::PresenceChanged { present: false, .. } => "disconnected",
            Self::TimeCredited(_) => "time-credited",
            Self::Ruled(ruling) if ruling.outcome.ranks.is_empty() => "voided",
            Self::Ruled(_) => "adjudicated",
            Self::Stated(_) => "stated",
            Self::Ended(_) => "ended",
        }
    }

    pub fn seat(&self) -> Option<Seat> {
        match self {
            Self::Acted { seat, .. }
            | Self::Forfeited { seat, .. }
            | Self::Offered { seat, .. }
            | Self::Answered { seat, .. }
            | Self::Aborted { seat }
            | Self::Removed { seat }
            | Self::PresenceChanged { seat, .. } => Some(*seat),
            _ => None,
        }
    }
}

/// Shows no action or draw, so that a stray log line cannot leak one.
impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind())?;
        self.seat().map_or(Ok(()), |seat| write!(f, "({seat})"))
    }
}

impl Entry {
    /// The event that names the entry: `Created`, or else the last one other than `Ended`.
    pub fn main_event(&self) -> Option<&Event> {
        let created = self.events.first().filter(|event| matches!(event, Event::Created { .. }));
        created.or_else(|| self.events.iter().rfind(|event| !matches!(event, Event::Ended(_))))
    }
}
