//! Postgres's locks. SQLite has one writer at a time, and needs none.

use crate::Db;

impl Db {
    /// Ends a SELECT whose rows must not change before the commit. Order them, so that two cannot deadlock.
    pub(crate) fn for_update(&self) -> &'static str {
        self.on_postgres("FOR UPDATE")
    }

    /// Ends the SELECT of a chore that comes round again, so that it waits for nobody.
    pub(crate) fn skip_locked(&self) -> &'static str {
        self.on_postgres("FOR UPDATE SKIP LOCKED")
    }

    /// A statement that makes transactions about the player `$1` take turns, so that a count of theirs stays true.
    pub(crate) fn lock_player(&self) -> &'static str {
        match self {
            Self::Postgres(_) => "SELECT pg_advisory_xact_lock(uuid_hash_extended($1, 0))",
            Self::Sqlite { .. } => "SELECT $1",
        }
    }

    /// Begins a transaction whose locks a replica that hangs or is cut off must not keep.
    pub(crate) fn begin_brief(&self) -> &'static str {
        match self {
            Self::Postgres(_) => "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '4s'",
            Self::Sqlite { .. } => "BEGIN IMMEDIATE",
        }
    }

    /// Begins a transaction whose reads are all of one instant. Over many partitions, compiling a query would take
    /// longer than running it.
    pub(crate) fn begin_snapshot(&self) -> &'static str {
        match self {
            Self::Postgres(_) => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off",
            Self::Sqlite { .. } => "BEGIN",
        }
    }

    fn on_postgres(&self, clause: &'static str) -> &'static str {
        if matches!(self, Self::Postgres(_)) { clause } else { "" }
    }
}
