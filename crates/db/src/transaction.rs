//! Transactions. One time limit covers the whole of each, and dropping one rolls it back.

use sqlx::{Postgres, Sqlite};
use tokio::time::Instant;
use uuid::Uuid;

use crate::liveness::{CALL_LIMIT, SlowCallGuard, until};
use crate::pool::Pools;
use crate::query::Target;
use crate::{Db, Dialect, Insert, Query, Result, Value};

pub struct Transaction {
    /// First, so that it is dropped before the connection goes back to the pool.
    guard: SlowCallGuard,
    deadline: Instant,
    connection: Connection,
}

enum Connection {
    Postgres(sqlx::Transaction<'static, Postgres>),
    Sqlite(sqlx::Transaction<'static, Sqlite>),
}

impl Db {
    pub async fn begin(&self) -> Result<Transaction> {
        self.begin_with("BEGIN", "BEGIN", true).await
    }

    /// For locks that others wait on: Postgres releases them soon if this process hangs or is cut off.
    pub async fn begin_brief(&self) -> Result<Transaction> {
        self.begin_with("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '4s'", "BEGIN IMMEDIATE", true).await
    }

    /// For reads that must all be of one instant.
    pub async fn begin_snapshot(&self) -> Result<Transaction> {
        // Over many partitions, compiling a query would take longer than running it.
        self.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off", "BEGIN", false).await
    }

    async fn begin_with(&self, postgres: &'static str, sqlite: &'static str, may_write: bool) -> Result<Transaction> {
        let (guard, deadline) = (SlowCallGuard::start(), Instant::now() + CALL_LIMIT);
        let begin = async {
            Ok(match &self.0 {
                Pools::Postgres(pool) => Connection::Postgres(pool.begin_with(postgres).await?),
                Pools::Sqlite { readers, writer } => {
                    Connection::Sqlite(if may_write { writer } else { readers }.begin_with(sqlite).await?)
                }
            })
        };
        Ok(Transaction { guard, deadline, connection: until(deadline, begin).await? })
    }
}

impl Transaction {
    pub fn dialect(&self) -> Dialect {
        if matches!(self.connection, Connection::Postgres(_)) { Dialect::Postgres } else { Dialect::Sqlite }
    }

    pub fn query(&mut self, sql: &'static str, values: &[&dyn Value]) -> Query<'_> {
        let target = match &mut self.connection {
            Connection::Postgres(connection) => Target::PostgresConnection(connection, self.deadline),
            Connection::Sqlite(connection) => Target::SqliteConnection(connection, self.deadline),
        };
        Query::new(target, sql, values)
    }

    /// `sql` is the statement up to `VALUES`, such as `INSERT INTO t (a, b)`.
    pub fn insert(&mut self, sql: &'static str) -> Insert<'_> {
        Insert::new(self.query(sql, &[]))
    }

    /// Waits for any other transaction that has locked this id, so that a count of its rows stays true until the commit.
    pub async fn lock(&mut self, id: Uuid) -> Result<()> {
        // SQLite has one writer at a time.
        if self.dialect() == Dialect::Postgres {
            self.query("SELECT pg_advisory_xact_lock(uuid_hash_extended($1, 0))", &[&id]).execute().await?;
        }
        Ok(())
    }

    pub async fn commit(self) -> Result<()> {
        let Self { guard, deadline, connection } = self;
        // The commit releases the connection.
        drop(guard);
        let commit = async {
            match connection {
                Connection::Postgres(transaction) => Ok(transaction.commit().await?),
                Connection::Sqlite(transaction) => Ok(transaction.commit().await?),
            }
        };
        until(deadline, commit).await
    }
}
