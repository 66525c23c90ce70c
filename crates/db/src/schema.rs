//! Changing the schema while services use it.

use sqlx::{Connection, PgConnection};

use crate::pool::Pools;
use crate::{Db, Error, Grants, Result};

/// What a role needs for [`Db::check_schema`].
pub const CHECK_SCHEMA: Grants = &["SELECT ON _sqlx_migrations"];

impl Db {
    /// Safe to run from several processes at once. On Postgres it needs a direct connection, not a pooler.
    pub async fn migrate(&self) -> Result<()> {
        if let Pools::Sqlite { writer, .. } = &self.0 {
            return Ok(qipan_migrations::sqlite().run(writer).await?);
        }
        let mut connection = self.lock_schema().await?;
        qipan_migrations::postgres().run(&mut connection).await?;
        Ok(connection.close().await?)
    }

    /// Fails unless every migration of this release has been applied.
    pub async fn check_schema(&self) -> Result<()> {
        match self.read("SELECT max(version) FROM _sqlx_migrations", &[]).one::<Option<i64>>().await {
            Ok(Some(version)) if version >= qipan_migrations::latest() => Ok(()),
            Err(error) if !error.is_missing_table() => Err(error),
            _ => Err(Error::NotMigrated),
        }
    }

    /// A Postgres connection outside the pool, for changes that may take long. A statement that waits for a table's
    /// lock holds up every later use of that table, so it gives up well before a move would.
    pub async fn connect_for_changes(&self) -> Result<PgConnection> {
        // A notice here only says that something exists already.
        const SQL: &str = "SET client_min_messages = warning; SET statement_timeout = 0; SET lock_timeout = '500ms';
            SET idle_in_transaction_session_timeout = '30s'";
        let mut connection = self.postgres_pool().ok_or_else(Error::needs_postgres)?.acquire().await?.detach();
        sqlx::raw_sql(SQL).execute(&mut connection).await?;
        Ok(connection)
    }

    /// As [`Db::connect_for_changes`], once any other migration has ended.
    pub(crate) async fn lock_schema(&self) -> Result<PgConnection> {
        const SQL: &str =
            "BEGIN; SET LOCAL lock_timeout = 0; SELECT pg_advisory_lock(hashtext('qipan schema'), 0); COMMIT";
        let mut connection = self.connect_for_changes().await?;
        sqlx::raw_sql(SQL).execute(&mut connection).await?;
        Ok(connection)
    }
}
