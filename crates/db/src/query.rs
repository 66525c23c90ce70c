//! One statement. No type here is generic, so sqlx's large futures are compiled once and not at every call.

use futures::FutureExt;
use futures::future::BoxFuture;
use sqlx::error::BoxDynError;
use sqlx::postgres::PgArguments;
use sqlx::sqlite::SqliteArguments;
use sqlx::{Arguments as _, AssertSqlSafe, PgConnection, SqliteConnection, SqlitePool};
use tokio::time::Instant;

use crate::postgres::{BEGIN, Column, Connection, Route, TIME_LIMITED};
use crate::time_limit::{CALL_LIMIT, until};
use crate::{Dialect, Error, FromRow, Result, Row, Value};

/// Where a statement runs. A connection is in a transaction, and comes with that transaction's deadline.
pub(crate) enum Target<'a> {
    PostgresPool { route: &'a Route, may_write: bool },
    SqlitePool(&'a SqlitePool),
    PostgresConnection(&'a mut Connection, Instant),
    SqliteConnection(&'a mut SqliteConnection, Instant),
}

/// A statement with its values, which are named `$1`, `$2` and so on. Its text is `'static`, so no input can get into it.
///
/// These markers stand for the clauses in which the dialects differ:
///
/// - `id {IN $1}`: the id is one of those that are [`packed`](crate::packed) in `$1`.
/// - `number {IN NUMBERS} ? {END}`: the number is one of those that are [`listed`](crate::listed) in the value.
/// - `name {BYTEWISE}` compares text by its bytes, so that those with one prefix are a range.
/// - `{FOR UPDATE}` locks the rows until the commit. Order them, so that two transactions cannot deadlock.
/// - `{SKIP LOCKED}` locks the rows too, but leaves out those that are locked already. It is for periodic jobs.
#[must_use]
pub struct Query<'a> {
    target: Target<'a>,
    sql: String,
    /// Only the one for the target's dialect is filled.
    postgres: PgArguments,
    sqlite: SqliteArguments,
    /// The first value that could not be bound fails the statement when it is run.
    fault: Option<BoxDynError>,
    is_cached: bool,
}

#[derive(Clone, Copy)]
enum Wanted {
    Count,
    Rows,
}

struct Reply {
    changed: u64,
    rows: Vec<Row>,
}

/// Runs sqlx's query for a [`Reply`]. It is a macro since the two dialects share no type.
macro_rules! reply {
    ($dialect:ident, $query:expr, $connection:expr, $wanted:expr) => {
        async move {
            Ok(match $wanted {
                Wanted::Count => {
                    Reply { changed: $query.execute($connection).await?.rows_affected(), rows: Vec::new() }
                }
                Wanted::Rows => Reply {
                    changed: 0,
                    rows: $query.fetch_all($connection).await?.into_iter().map(Row::$dialect).collect(),
                },
            })
        }
    };
}

impl<'a> Query<'a> {
    pub(crate) fn new(target: Target<'a>, sql: &'static str, values: &[&dyn Value]) -> Self {
        let (postgres, sqlite) = Default::default();
        let mut query =
            Self { target, sql: [TIME_LIMITED, sql].concat(), postgres, sqlite, fault: None, is_cached: true };
        values.iter().for_each(|value| query.bind(*value));
        query
    }

    /// Adds text, in which each `?` stands for the next of `values`. Do not mix this with `$1` in one statement.
    pub fn push(&mut self, sql: &'static str, values: &[&dyn Value]) -> &mut Self {
        let mut parts = sql.split('?');
        self.sql.extend(parts.next());
        for (part, value) in parts.zip(values) {
            self.bind(*value);
            match self.dialect() {
                Dialect::Postgres => self.sql += &format!("${}", self.postgres.len()),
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
        async { Ok(self.run(Wanted::Count).await?.changed) }.boxed()
    }

    /// Reads to the end of the reply, since only that shows that a statement was committed.
    pub fn rows(self) -> BoxFuture<'a, Result<Vec<Row>>> {
        async { Ok(self.run(Wanted::Rows).await?.rows) }.boxed()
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

    /// Adds `unnest` of an array. Its type is in the text, since a cached statement keeps the types of its first values.
    pub(crate) fn push_unnest(&mut self, column: &Column) {
        self.fault = self.fault.take().or(self.postgres.add(column).err());
        self.sql += &format!("unnest(${}::{})", self.postgres.len(), column.type_name());
    }

    fn bind(&mut self, value: &dyn Value) {
        let bound = match self.dialect() {
            Dialect::Postgres => value.bind_to_postgres(&mut self.postgres),
            Dialect::Sqlite => value.bind_to_sqlite(&mut self.sqlite),
        };
        self.fault = self.fault.take().or(bound.err());
    }

    pub(crate) fn dialect(&self) -> Dialect {
        match self.target {
            Target::PostgresPool { .. } | Target::PostgresConnection(..) => Dialect::Postgres,
            Target::SqlitePool(_) | Target::SqliteConnection(..) => Dialect::Sqlite,
        }
    }

    async fn run(self, wanted: Wanted) -> Result<Reply> {
        let dialect = self.dialect();
        let Self { target, sql, postgres, sqlite, fault, is_cached } = self;
        let sql = AssertSqlSafe(dialect.expand(sql));
        if let Some(fault) = fault {
            return Err(sqlx::Error::Encode(fault).into());
        }
        let on_postgres = async |connection: &mut Connection, sql, deadline| {
            let query = sqlx::query_with(sql, postgres).persistent(is_cached);
            connection.call(deadline, |raw: &mut PgConnection| reply!(Postgres, query, raw, wanted).boxed()).await
        };
        let on_sqlite = async |connection: &mut SqliteConnection, sql, deadline| {
            let query = sqlx::query_with(sql, sqlite).persistent(is_cached);
            until(deadline, reply!(Sqlite, query, connection, wanted)).await
        };
        let deadline = Instant::now() + CALL_LIMIT;
        match target {
            Target::PostgresConnection(connection, deadline) => on_postgres(connection, sql, deadline).await,
            Target::SqliteConnection(connection, deadline) => on_sqlite(connection, sql, deadline).await,
            Target::SqlitePool(pool) => on_sqlite(&mut *pool.acquire().await?, sql, deadline).await,
            Target::PostgresPool { route, may_write } => {
                let mut connection = route.acquire(may_write).await?;
                if is_cached {
                    return on_postgres(&mut connection, sql, deadline).await;
                }
                // An uncached statement takes two round trips. Outside a transaction, a pooler may split them up.
                connection.begin(BEGIN, deadline).await?;
                let reply = on_postgres(&mut connection, sql, deadline).await?;
                connection.commit(deadline).await.map(|()| reply)
            }
        }
    }
}
