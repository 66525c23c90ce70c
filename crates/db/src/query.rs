//! One statement. No type here is generic, so sqlx's large futures are compiled once and not at every call.

use std::borrow::Cow;

use futures::FutureExt;
use futures::future::BoxFuture;
use sqlx::error::BoxDynError;
use sqlx::postgres::PgArguments;
use sqlx::sqlite::SqliteArguments;
use sqlx::{Arguments as _, AssertSqlSafe, PgConnection, PgPool, SqliteConnection, SqlitePool};
use tokio::time::Instant;

use crate::liveness::{CALL_LIMIT, until};
use crate::{Dialect, Error, FromRow, Result, Row, Value};

/// Each marker, with its text for Postgres and for SQLite. SQLite has one writer at a time, and needs no row locks.
const CLAUSES: [(&str, &str, &str); 3] = [
    (
        "{IN $1}",
        "= ANY (ARRAY(SELECT encode(substring($1::bytea FROM start FOR 16), 'hex')::uuid \
            FROM generate_series(1, length($1::bytea), 16) AS start))",
        "IN (WITH RECURSIVE starts (start) AS (SELECT 1 UNION ALL SELECT start + 16 FROM starts \
            WHERE start + 16 < length($1)) SELECT substr($1, start, 16) FROM starts)",
    ),
    ("{FOR UPDATE}", "FOR UPDATE", ""),
    ("{SKIP LOCKED}", "FOR UPDATE SKIP LOCKED", ""),
];

/// Where a statement runs. A connection is in a transaction, and comes with that transaction's deadline.
pub(crate) enum Target<'a> {
    PostgresPool(&'a PgPool),
    SqlitePool(&'a SqlitePool),
    PostgresConnection(&'a mut PgConnection, Instant),
    SqliteConnection(&'a mut SqliteConnection, Instant),
}

/// A statement with its values, which are named `$1`, `$2` and so on. Its text is `'static`, so no input can get into it.
///
/// These markers stand for the clauses in which the dialects differ:
///
/// - `id {IN $1}`: the id is one of those that are [`packed`](crate::packed) in `$1`.
/// - `{FOR UPDATE}` locks the rows until the commit. Order them, so that two transactions cannot deadlock.
/// - `{SKIP LOCKED}` locks the rows too, but leaves out those that are locked already. It is for periodic jobs.
#[must_use]
pub struct Query<'a> {
    target: Target<'a>,
    sql: Cow<'static, str>,
    /// Only the one for the target's dialect is filled.
    postgres: PgArguments,
    sqlite: SqliteArguments,
    /// The first value that could not be bound fails the statement when it is run.
    fault: Option<BoxDynError>,
    is_cached: bool,
}

/// Evaluates `$finish`, with `$query` and `$executor` bound to the types of the target's dialect.
macro_rules! run {
    ($this:ident, |$query:ident, $executor:ident, $row:pat_param| $finish:expr) => {{
        let (deadline, sql) = ($this.deadline(), AssertSqlSafe($this.expanded()));
        let statement = async move {
            if let Some(fault) = $this.fault {
                return Err(sqlx::Error::Encode(fault).into());
            }
            macro_rules! on {
                ($target:expr, $dialect:ident, $arguments:ident) => {{
                    let $query = sqlx::query_with(sql, $this.$arguments).persistent($this.is_cached);
                    let ($executor, $row) = ($target, Row::$dialect);
                    $finish
                }};
            }
            Ok(match $this.target {
                Target::PostgresPool(pool) => on!(pool, Postgres, postgres),
                Target::SqlitePool(pool) => on!(pool, Sqlite, sqlite),
                Target::PostgresConnection(connection, _) => on!(connection, Postgres, postgres),
                Target::SqliteConnection(connection, _) => on!(connection, Sqlite, sqlite),
            })
        };
        until(deadline, statement).boxed()
    }};
}

impl<'a> Query<'a> {
    pub(crate) fn new(target: Target<'a>, sql: &'static str, values: &[&dyn Value]) -> Self {
        let (postgres, sqlite) = Default::default();
        let mut query = Self { target, sql: sql.into(), postgres, sqlite, fault: None, is_cached: true };
        values.iter().for_each(|value| query.bind(*value));
        query
    }

    /// Adds text, in which each `?` stands for the next of `values`. Do not mix this with `$1` in one statement.
    pub fn push(&mut self, sql: &'static str, values: &[&dyn Value]) -> &mut Self {
        let mut parts = sql.split('?');
        self.sql.to_mut().extend(parts.next());
        for (part, value) in parts.zip(values) {
            self.bind(*value);
            match self.dialect() {
                Dialect::Postgres => self.sql += Cow::Owned(format!("${}", self.postgres.len())),
                Dialect::Sqlite => self.sql += "?",
            }
            self.sql += part;
        }
        self
    }

    /// Has the statement planned afresh each time: for one whose text varies, or whose best index depends on its values.
    pub fn uncached(self) -> Self {
        Self { is_cached: false, ..self }
    }

    /// Returns the number of rows that were changed.
    pub fn execute(self) -> BoxFuture<'a, Result<u64>> {
        run!(self, |query, executor, _| query.execute(executor).await?.rows_affected())
    }

    /// Reads to the end of the reply, since only that shows that a statement was committed.
    pub fn rows(self) -> BoxFuture<'a, Result<Vec<Row>>> {
        run!(self, |query, executor, row| query.fetch_all(executor).await?.into_iter().map(row).collect())
    }

    pub async fn all<T: FromRow>(self) -> Result<Vec<T>> {
        self.rows().await?.iter().map(T::from_row).collect()
    }

    /// The first row, if there is one.
    pub async fn optional<T: FromRow>(self) -> Result<Option<T>> {
        self.rows().await?.first().map(T::from_row).transpose()
    }

    /// The first row, of a statement that always returns one.
    pub async fn one<T: FromRow>(self) -> Result<T> {
        self.optional().await?.ok_or(Error::Driver(sqlx::Error::RowNotFound))
    }

    fn bind(&mut self, value: &dyn Value) {
        let bound = match self.dialect() {
            Dialect::Postgres => value.bind_to_postgres(&mut self.postgres),
            Dialect::Sqlite => value.bind_to_sqlite(&mut self.sqlite),
        };
        self.fault = self.fault.take().or(bound.err());
    }

    fn dialect(&self) -> Dialect {
        match self.target {
            Target::PostgresPool(_) | Target::PostgresConnection(..) => Dialect::Postgres,
            Target::SqlitePool(_) | Target::SqliteConnection(..) => Dialect::Sqlite,
        }
    }

    fn deadline(&self) -> Instant {
        match self.target {
            Target::PostgresPool(_) | Target::SqlitePool(_) => Instant::now() + CALL_LIMIT,
            Target::PostgresConnection(_, deadline) | Target::SqliteConnection(_, deadline) => deadline,
        }
    }

    fn expanded(&self) -> Cow<'static, str> {
        let mut sql = self.sql.clone();
        if sql.contains('{') {
            for (marker, postgres, sqlite) in CLAUSES {
                sql = sql.replace(marker, if self.dialect() == Dialect::Postgres { postgres } else { sqlite }).into();
            }
        }
        sql
    }
}

/// One statement that inserts many rows.
#[must_use]
pub struct Insert<'a> {
    query: Query<'a>,
    is_empty: bool,
}

impl<'a> Insert<'a> {
    pub(crate) fn new(query: Query<'a>) -> Self {
        // Each number of rows is another text, and those would push useful statements out of the cache.
        Self { query: query.uncached(), is_empty: true }
    }

    pub fn row(&mut self, values: &[&dyn Value]) {
        self.query.push(if std::mem::take(&mut self.is_empty) { " VALUES (" } else { ", (" }, &[]);
        for (index, value) in values.iter().enumerate() {
            self.query.push(if index == 0 { "?" } else { ", ?" }, &[*value]);
        }
        self.query.push(")", &[]);
    }

    /// Does nothing if there is no row.
    pub async fn execute(self) -> Result<()> {
        self.execute_with("").await
    }

    /// As [`Insert::execute`], with an `ON CONFLICT` clause.
    pub async fn execute_with(mut self, on_conflict: &'static str) -> Result<()> {
        if !self.is_empty {
            self.query.push(" ", &[]).push(on_conflict, &[]);
            self.query.execute().await?;
        }
        Ok(())
    }
}
