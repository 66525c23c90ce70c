//! Transactions. One time limit covers the whole of each, and dropping one rolls it back.

use futures::FutureExt;
use sqlx::Sqlite;
use tokio::time::Instant;
use uuid::Uuid;

use crate::db::Pools;
use crate::postgres::{self, BEGIN};
use crate::query::Target;
use crate::time_limit::{CALL_LIMIT, until};
use crate::{Db, Dialect, Insert, Query, Result, Value};

pub struct Transaction {
    deadline: Instant,
    connection: Connection,
}

enum Connection {
    Postgres(Box<postgres::Connection>),
    Sqlite(sqlx::Transaction<'static, Sqlite>),
}

impl Db {
    pub async fn begin(&self) -> Result<Transaction> {
        self.begin_with(BEGIN, "BEGIN", true).await
    }

    /// For locks that others wait on: Postgres releases them soon if this process hangs or is cut off.
    pub async fn begin_brief(&self) -> Result<Transaction> {
        self.begin_with("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '4s'", "BEGIN IMMEDIATE", true).await
    }

    /// For reads that must all be of one instant.
    pub async fn begin_snapshot(&self) -> Result<Transaction> {
        // Over many partitions, compiling a query would take longer than running it.
        const POSTGRES: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off;
            SET LOCAL idle_in_transaction_session_timeout = '5s'";
        self.begin_with(POSTGRES, "BEGIN", false).await
    }

    async fn begin_with(&self, postgres: &'static str, sqlite: &'static str, may_write: bool) -> Result<Transaction> {
        let deadline = Instant::now() + CALL_LIMIT;
        let connection = match &self.0 {
            Pools::Postgres(route) => {
                let mut connection = route.acquire(may_write).boxed().await?;
                connection.begin(postgres, deadline).boxed().await?;
                Connection::Postgres(Box::new(connection))
            }
            Pools::Sqlite { readers, writer } => {
                let pool = if may_write { writer } else { readers };
                Connection::Sqlite(until(deadline, pool.begin_with(sqlite)).boxed().await?)
            }
        };
        Ok(Transaction { deadline, connection })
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
        match self.connection {
            Connection::Postgres(mut connection) => connection.commit(self.deadline).boxed().await,
            Connection::Sqlite(transaction) => until(self.deadline, transaction.commit()).boxed().await,
        }
    }
}
