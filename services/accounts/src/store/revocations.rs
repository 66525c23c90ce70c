//! The feed of reasons to refuse a well-signed token, which every process follows.

use async_trait::async_trait;
use qipan_auth::{ApiTokenId, Cause, Revocation};
use qipan_db::{Db, Transaction};
use qipan_interfaces::{RevocationCursor, RevocationFeed};
use qipan_log::Result;
use qipan_table::{GameId, PlayerId, Timestamp};
use uuid::Uuid;

/// Adds to the feed. Call it last in a transaction, since it takes a global lock. Versions are never below the current
/// time, so readers' cursors stay valid after the database is restored from a backup.
pub(crate) async fn revoke(transaction: &mut Transaction, revocation: Revocation, now: Timestamp) -> Result<()> {
    const ADVANCE: &str = "UPDATE revocation_version SET version = CASE WHEN version < $1 THEN $1 ELSE version + 1 END";
    const RECORD: &str = "INSERT INTO revocations (id, player_id, cause, until_ms, issued_through_ms, version)
        VALUES ($1, $2, $3, $4, $5, (SELECT version FROM revocation_version))
        ON CONFLICT (id) DO UPDATE SET cause = $3, until_ms = $4, issued_through_ms = $5, version = excluded.version";
    let Revocation { player, cause, until } = revocation;
    let (cause, last) = match cause {
        Cause::Revoked(_) => ("revoked", None),
        Cause::IssuedThrough(last) => ("revoked", Some(last.0)),
        Cause::Banned => ("banned", None),
        Cause::Erased => ("erased", None),
    };
    transaction.query(ADVANCE, &[&now.0]).execute().await?;
    transaction.query(RECORD, &[&revocation.id(), &player.0, &cause, &until.0, &last]).execute().await?;
    Ok(())
}

#[derive(Clone, Debug)]
pub struct Revocations {
    pub(crate) db: Db,
}

impl Revocations {
    /// Revokes the console tokens that a player has been given so far, the last of which expires by `until`.
    pub async fn revoke_console_tokens(&self, player: PlayerId, now: Timestamp, until: Timestamp) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        revoke(&mut transaction, Revocation { player, cause: Cause::IssuedThrough(now), until }, now).await?;
        transaction.commit().await?;
        Ok(())
    }

    /// Deletes those whose tokens expired before `cutoff`. A lifted ban stays, for a reader that has yet to see it.
    pub async fn purge(&self, cutoff: Timestamp) -> Result<()> {
        const SQL: &str = "DELETE FROM revocations WHERE until_ms < $1 AND cause <> 'banned'";
        self.db.write(SQL, &[&cutoff.0]).execute().await?;
        Ok(())
    }
}

#[async_trait]
impl RevocationFeed for Revocations {
    async fn since(&self, cursor: RevocationCursor, limit: u32) -> Result<Vec<(Revocation, RevocationCursor)>> {
        const SQL: &str = "SELECT id, player_id, cause, until_ms, issued_through_ms, version FROM revocations
            WHERE version > $1 ORDER BY version LIMIT $2";
        let rows = self.db.read(SQL, &[&cursor.0, &i64::from(limit)]).all().await?;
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

    async fn token_keys(&self) -> Result<Vec<String>> {
        super::token_keys::TokenKeys { db: self.db.clone() }.accepted().await
    }

    async fn live_games_of_banned_or_erased(&self, now: Timestamp) -> Result<Vec<(GameId, PlayerId)>> {
        const SQL: &str = "SELECT game_id, player_id FROM live_players JOIN revocations USING (player_id)
            WHERE cause IN ('banned', 'erased') AND until_ms > $1";
        let rows: Vec<(Uuid, Uuid)> = self.db.read(SQL, &[&now.0]).all().await?;
        Ok(rows.into_iter().map(|(game, player)| (GameId(game), PlayerId(player))).collect())
    }
}
