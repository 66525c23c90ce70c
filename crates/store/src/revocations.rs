//! The feed of reasons to refuse a well-signed token, which every process follows.

use qipan_table::{PlayerId, Timestamp};
use uuid::Uuid;

use crate::{Db, Result};
use qipan_auth::{ApiTokenId, Cause, Revocation};

/// A place in the feed. The default is its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RevocationCursor(i64);

/// Adds to the feed. This takes a lock that all such writers share, so it comes last in its transaction. A version is
/// never below the time, so a reader's cursor stays good after the database has been restored from a backup.
macro_rules! revoke {
    ($transaction:ident, $revocation:expr, $now:expr) => {{
        const ADVANCE: &str =
            "UPDATE revocation_version SET version = CASE WHEN version < $1 THEN $1 ELSE version + 1 END";
        const RECORD: &str = "INSERT INTO revocations (id, player_id, cause, until_ms, issued_through_ms, version)
            VALUES ($1, $2, $3, $4, $5, (SELECT version FROM revocation_version))
            ON CONFLICT (id) DO UPDATE SET cause = $3, until_ms = $4, issued_through_ms = $5, version = excluded.version";
        let revocation: qipan_auth::Revocation = $revocation;
        sqlx::query(ADVANCE).bind($now.0).execute(&mut *$transaction).await?;
        let record = sqlx::query(RECORD).bind(revocation.id()).bind(revocation.player.0).bind(revocation.cause_text());
        record.bind(revocation.until.0).bind(revocation.issued_through_ms()).execute(&mut *$transaction).await?;
    }};
}
pub(crate) use revoke;

#[derive(Clone, Debug)]
pub struct Revocations(pub(crate) Db);

impl Revocations {
    /// What has changed since `cursor`, oldest first, each with the cursor that follows it.
    pub async fn since(&self, cursor: RevocationCursor, limit: u32) -> Result<Vec<(Revocation, RevocationCursor)>> {
        const SQL: &str = "SELECT id, player_id, cause, until_ms, issued_through_ms, version FROM revocations
            WHERE version > $1 ORDER BY version LIMIT $2";
        let limit = i64::from(limit);
        let rows = read!(self, |pool| sqlx::query_as(SQL).bind(cursor.0).bind(limit).fetch_all(pool).await?)?;
        let decode = |(id, player, cause, until, last, version): (Uuid, Uuid, String, i64, Option<i64>, i64)| {
            let cause = match cause.as_str() {
                "revoked" => last.map_or(Cause::Revoked(ApiTokenId(id)), |last| Cause::IssuedThrough(Timestamp(last))),
                "banned" => Cause::Banned,
                _ => Cause::Erased,
            };
            (Revocation { player: PlayerId(player), cause, until: Timestamp(until) }, RevocationCursor(version))
        };
        Ok(rows.into_iter().map(decode).collect())
    }

    /// Revokes the console tokens that a player has been given so far, the last of which expires by `until`.
    pub async fn revoke_console_tokens(&self, player: PlayerId, now: Timestamp, until: Timestamp) -> Result<()> {
        write_to!(self, |pool| {
            let mut transaction = pool.begin().await?;
            revoke!(transaction, Revocation { player, cause: Cause::IssuedThrough(now), until }, now);
            transaction.commit().await?;
        })
    }

    /// Forgets those whose tokens expired before `cutoff`. A lifted ban stays, for a reader that has yet to see it.
    pub async fn expire(&self, cutoff: Timestamp) -> Result<()> {
        const SQL: &str = "DELETE FROM revocations WHERE until_ms < $1 AND cause <> 'banned'";
        write_to!(self, |pool| {
            sqlx::query(SQL).bind(cutoff.0).execute(pool).await?;
        })
    }
}
