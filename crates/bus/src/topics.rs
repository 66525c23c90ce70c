//! Every topic: who sends it, who hears it, and what it carries.

use qipan_wire::internal::{Commits, Ids, Match};

use crate::sequence::Number;

/// From rules to every projection and clocks replica: entries that have been committed. These hold secrets.
pub const COMMITS: Topic<Commits> = Topic {
    number: |news| Some(Number { sender: news.sender, number: news.number }),
    ..Topic::new("commits", Hearers::Everyone, true)
};
/// From matchmaking to rules: create this game.
pub const MATCHES: Topic<Match> = Topic::new("matches", Hearers::AnyOne, false);
/// From clocks to rules: in these games a deadline has passed, or a seat has come or gone.
pub const REVIEWS: Topic<Ids> = Topic::new("reviews", Hearers::AnyOne, false);
/// From clocks to rules and projection: a deadline is near, so beat quickly. It names none.
pub const DEADLINES: Topic<Ids> = Topic::new("deadlines", Hearers::Everyone, false);
/// From projection to clocks: the streams of these games' seats have changed.
pub const PRESENCE: Topic<Ids> = Topic::new("presence", Hearers::Everyone, false);
/// From rules to matchmaking: the players of these games have agreed on a restart.
pub const RESTARTS: Topic<Ids> = Topic::new("restarts", Hearers::AnyOne, false);
/// From rules to matchmaking: these games have ended or been corrected, and wait to be settled.
pub const ENDINGS: Topic<Ids> = Topic::new("endings", Hearers::AnyOne, false);
/// Among the rules replicas: these games are over, so nobody need keep them in memory.
pub const FINISHED: Topic<Ids> = Topic::new("finished", Hearers::Everyone, false);
/// Among the matchmaking replicas: these games have been settled.
pub const RESULTS: Topic<Ids> = Topic::new("results", Hearers::Everyone, false);
/// Among the matchmaking replicas: these rooms have changed.
pub const ROOMS: Topic<Ids> = Topic::new("rooms", Hearers::Everyone, false);
/// From matchmaking to every process: the store has new revocations. It names none.
pub const REVOCATIONS: Topic<Ids> = Topic::new("revocations", Hearers::Everyone, false);
/// Among the matchmaking replicas: these tickets have stopped waiting.
pub const TICKETS: Topic<Ids> = Topic::new("tickets", Hearers::Everyone, false);

pub struct Topic<M> {
    pub(crate) route: Route,
    pub(crate) number: fn(&M) -> Option<Number>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    pub(crate) name: &'static str,
    pub(crate) hearers: Hearers,
    /// Kept by JetStream, whose acknowledgement clears the outbox.
    pub(crate) is_stored: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hearers {
    Everyone,
    AnyOne,
}

impl<M> Topic<M> {
    const fn new(name: &'static str, hearers: Hearers, is_stored: bool) -> Self {
        Self { route: Route { name, hearers, is_stored }, number: |_| None }
    }
}

impl<M> Clone for Topic<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Topic<M> {}
