//! Changing the schema while services use it.

use sqlx::{Connection, PgConnection, Postgres, Transaction};

use crate::db::Pools;
use crate::{Db, Error, Grants, Result};

/// What a role needs for [`Db::check_schema`].
pub const CHECK_SCHEMA: Grants = &["SELECT ON _sqlx_migrations"];

impl Db {
    /// Safe to run from several processes at once.
    pub async fn migrate(&self) -> Result<()> {
        if let Pools::Sqlite { writer, .. } = &self.0 {
            return Ok(qipan_migrations::sqlite().run(writer).await?);
        }
        let (mut connection, mut migrator) = (self.connect_for_changes().await?, qipan_migrations::postgres());
        // sqlx's own lock belongs to the session, and would stay on a pooler's connection.
        migrator.set_locking(false);
        for migration in migrator.iter() {
            let mut transaction = lock_schema(&mut connection).await?;
            migrator.run_to(migration.version, &mut *transaction).await?;
            transaction.commit().await?;
        }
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

    /// A Postgres connection outside the pool, for changes that may take long. Make them with [`begin_change`].
    pub async fn connect_for_changes(&self) -> Result<PgConnection> {
        let Pools::Postgres(route) = &self.0 else { return Err(Error::needs_postgres()) };
        route.pool.connect_apart().await
    }
}

/// A transaction with no time limit. A statement that waits for a table's lock holds up every later use of that table, so
/// it gives up well before a move would.
pub async fn begin_change(connection: &mut PgConnection) -> sqlx::Result<Transaction<'_, Postgres>> {
    // A notice here only says that something exists already.
    const SQL: &str = "BEGIN; SET LOCAL client_min_messages = warning; SET LOCAL statement_timeout = 0;
        SET LOCAL lock_timeout = '500ms'; SET LOCAL idle_in_transaction_session_timeout = '30s'";
    connection.begin_with(SQL).await
}

/// As [`begin_change`], once any other change of the schema has ended.
pub(crate) async fn lock_schema(connection: &mut PgConnection) -> Result<Transaction<'_, Postgres>> {
    const SQL: &str = "SET LOCAL lock_timeout = 0; SELECT pg_advisory_xact_lock(hashtext('qipan schema'), 0);
        SET LOCAL lock_timeout = '500ms'";
    let mut transaction = begin_change(connection).await?;
    sqlx::raw_sql(SQL).execute(&mut *transaction).await?;
    Ok(transaction)
}
