//! Every topic: who sends it, who receives it, and what it carries.

use qipan_wire::internal::{Commits, Ids, Match, Timeline};

use crate::sequence::SequenceNumber;

/// From rules to every projection replica: entries that have been committed. These hold secrets.
pub const COMMITS: Topic<Commits> = Topic {
    sequence_number: |batch| Some(SequenceNumber { sender: batch.sender, number: batch.number }),
    ..Topic::new("commits", Recipients::All, true)
};
/// From rules to every clocks replica: the same messages without their entries, and so without secrets.
pub const HEADS: Topic<Commits> =
    Topic { route: Topic::<Commits>::new("heads", Recipients::All, false).route, ..COMMITS };
/// From matchmaking to rules: create this game.
pub const MATCHES: Topic<Match> = Topic::new("matches", Recipients::One, false);
/// From clocks to rules: in these games a deadline has passed, or a seat has come or gone.
/// Replicas of the previous release listen on this subject too during an upgrade, so it cannot be renamed.
pub const ENFORCE: Topic<Ids> = Topic::new("reviews", Recipients::One, false);
/// From clocks to rules and projection: a deadline is near, so record heartbeats more often. It carries no ids.
pub const DEADLINES: Topic<Ids> = Topic::new("deadlines", Recipients::All, false);
/// From projection to clocks: the streams of these games' seats have changed.
pub const PRESENCE: Topic<Ids> = Topic::new("presence", Recipients::All, false);
/// From rules to matchmaking: the players of these games have agreed on a restart.
pub const RESTARTS: Topic<Ids> = Topic::new("restarts", Recipients::One, false);
/// From rules to matchmaking: these games have ended or been corrected, and wait to be settled.
pub const ENDINGS: Topic<Ids> = Topic::new("endings", Recipients::One, false);
/// Among the rules replicas: these games are over, so nobody need keep them in memory.
pub const FINISHED: Topic<Ids> = Topic::new("finished", Recipients::All, false);
/// Among the matchmaking replicas: these games have been settled.
pub const RESULTS: Topic<Ids> = Topic::new("results", Recipients::All, false);
/// Among the matchmaking replicas: these rooms have changed.
pub const ROOMS: Topic<Ids> = Topic::new("rooms", Recipients::All, false);
/// From matchmaking to every process: the store has new revocations. It carries no ids.
pub const REVOCATIONS: Topic<Ids> = Topic::new("revocations", Recipients::All, false);
/// Among all processes: the newest primary of the database.
pub const TIMELINES: Topic<Timeline> = Topic::new("timelines", Recipients::All, false);
/// Among the matchmaking replicas: these tickets have stopped waiting.
pub const TICKETS: Topic<Ids> = Topic::new("tickets", Recipients::All, false);

pub struct Topic<M> {
    pub(crate) route: Route,
    pub(crate) sequence_number: fn(&M) -> Option<SequenceNumber>,
}

/// A topic, without the type of its messages.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub name: &'static str,
    pub recipients: Recipients,
    /// Kept by JetStream, whose acknowledgement clears the outbox.
    pub is_stored: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipients {
    /// Every subscriber gets each message.
    All,
    /// The subscribers form a queue group, and one of them gets each message.
    One,
}

impl<M> Topic<M> {
    const fn new(name: &'static str, recipients: Recipients, is_stored: bool) -> Self {
        Self { route: Route { name, recipients, is_stored }, sequence_number: |_| None }
    }
}

impl<M> Clone for Topic<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Topic<M> {}
