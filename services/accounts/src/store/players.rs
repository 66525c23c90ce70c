//! Players and their names, which stay out of game logs.

use std::collections::HashSet;

use async_trait::async_trait;
use qipan_auth::{Cause, Revocation, console};
use qipan_db::{Db, Transaction, Value, packed};
use qipan_interfaces::{ImportedNames, Player, PlayerDirectory};
use qipan_log::Result;
use qipan_table::{Bot, PlayerId, Timestamp};
use qipan_wire::pb;
use uuid::Uuid;

use super::revocations::revoke;

/// A player who has given no name, called such as `Guest 1a2b3c4d`.
pub fn unnamed_player(prefix: &str, id: PlayerId) -> Player {
    Player { id, display_name: format!("{prefix} {:08x}", id.0.as_fields().0) }
}

fn erased_player(id: PlayerId) -> Player {
    unnamed_player("Anonymous", id)
}

/// Built-in bots and the players of `qipan token` exist without a row.
fn unstored_player(id: PlayerId) -> Option<Player> {
    if let Some(bot) = Bot::of(id) {
        return Some(Player { id, display_name: bot.name() });
    }
    console::is_console_player(id).then(|| unnamed_player("Console", id))
}

/// Who an OpenID Connect provider says that someone is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub issuer: String,
    pub subject: String,
    pub role: pb::Role,
}

const INSERT_PLAYER: &str =
    "INSERT INTO players (id, display_name, created_ms) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";

/// Locks a player's row for the rest of a transaction, storing it first if it is a console's. `false` if there is no
/// such player, or they have been erased.
pub(crate) async fn lock_player(transaction: &mut Transaction, id: PlayerId, now: Timestamp) -> Result<bool> {
    const LOCK: &str = "UPDATE players SET erased_ms = NULL WHERE id = $1 AND erased_ms IS NULL";
    if let Some(player) = unstored_player(id) {
        transaction.query(INSERT_PLAYER, &[&id.0, &player.display_name, &now.0]).execute().await?;
    }
    Ok(transaction.query(LOCK, &[&id.0]).execute().await? == 1)
}

#[derive(Clone, Debug)]
pub struct Players {
    pub(crate) db: Db,
}

impl Players {
    pub async fn add(&self, player: &Player, now: Timestamp) -> Result<()> {
        self.db.write(INSERT_PLAYER, &[&player.id.0, &player.display_name, &now.0]).execute().await?;
        Ok(())
    }

    /// Records the account's role and returns its player, who is `new_player` if it had none.
    pub async fn sign_in(&self, account: &Account, new_player: &Player, now: Timestamp) -> Result<Player> {
        const SQL: &str = "INSERT INTO players (id, display_name, created_ms, issuer, subject, role)
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (issuer, subject) WHERE subject IS NOT NULL DO UPDATE SET role = excluded.role
            RETURNING id, display_name";
        let mut transaction = self.db.begin().await?;
        let values: &[&dyn Value] = &[
            &new_player.id.0,
            &new_player.display_name,
            &now.0,
            &account.issuer,
            &account.subject,
            &i32::from(account.role),
        ];
        let (id, display_name) = transaction.query(SQL, values).one().await?;
        transaction.commit().await?;
        Ok(Player { id: PlayerId(id), display_name })
    }

    /// The role that the provider gave at an account's last sign-in. `None` for any other player.
    pub async fn account_role(&self, id: PlayerId) -> Result<Option<pb::Role>> {
        const SQL: &str = "SELECT role FROM players WHERE id = $1 AND role IS NOT NULL";
        Ok(self.db.read(SQL, &[&id.0]).optional().await?.map(role))
    }

    /// `false` if there is no such player, or they have been erased.
    pub async fn rename(&self, player: &Player, now: Timestamp) -> Result<bool> {
        const SQL: &str = "UPDATE players SET display_name = $2 WHERE id = $1";
        let mut transaction = self.db.begin().await?;
        let exists = lock_player(&mut transaction, player.id, now).await?;
        if exists {
            transaction.query(SQL, &[&player.id.0, &player.display_name]).execute().await?;
        }
        transaction.commit().await?;
        Ok(exists)
    }

    /// Leaves only the id and a pseudonym, and refuses the player's tokens until the last of them has expired.
    pub async fn erase(
        &self,
        id: PlayerId,
        now: Timestamp,
        tokens_expire: Timestamp,
        imported_names: &dyn ImportedNames,
    ) -> Result<()> {
        const ERASE: &str = "UPDATE players
            SET display_name = $2, issuer = NULL, subject = NULL, role = NULL, erased_ms = $3 WHERE id = $1";
        const DELETE: [&str; 2] =
            ["DELETE FROM bans WHERE player_id = $1", "DELETE FROM api_tokens WHERE player_id = $1"];
        let pseudonym = erased_player(id);
        let mut transaction = self.db.begin().await?;
        if lock_player(&mut transaction, id, now).await? {
            transaction.query(ERASE, &[&id.0, &pseudonym.display_name, &now.0]).execute().await?;
            imported_names.replace(&mut transaction, &pseudonym).await?;
            for sql in DELETE {
                transaction.query(sql, &[&id.0]).execute().await?;
            }
            let revocation = Revocation { player: id, cause: Cause::Erased, until: tokens_expire };
            revoke(&mut transaction, revocation, now).await?;
        }
        transaction.commit().await?;
        Ok(())
    }
}

/// A role that only a newer release knows is unspecified.
pub(crate) fn role(number: i32) -> pb::Role {
    number.try_into().unwrap_or_default()
}

#[async_trait]
impl PlayerDirectory for Players {
    async fn get(&self, ids: &[PlayerId]) -> Result<Vec<Player>> {
        const SQL: &str = "SELECT id, display_name FROM players WHERE id {IN $1}";
        let rows: Vec<(Uuid, String)> = self.db.read(SQL, &[&packed(ids.iter().map(|id| id.0))]).all().await?;
        let stored = rows.into_iter().map(|(id, display_name)| Player { id: PlayerId(id), display_name });
        let mut seen = HashSet::new();
        let players = stored.chain(ids.iter().copied().filter_map(unstored_player));
        Ok(players.filter(|player| seen.insert(player.id)).collect())
    }

    async fn available(&self, ids: &[PlayerId], now: Timestamp) -> Result<HashSet<PlayerId>> {
        // Any version 8 UUID looks like a console player's id, so only stored players count.
        const SQL: &str = "SELECT id FROM players LEFT JOIN bans ON player_id = id
            WHERE erased_ms IS NULL AND (player_id IS NULL OR ends_ms <= $2) AND id {IN $1}";
        let rows = self.db.read(SQL, &[&packed(ids.iter().map(|id| id.0)), &now.0]).all().await?;
        Ok(rows.into_iter().map(PlayerId).chain(ids.iter().copied().filter(|id| Bot::of(*id).is_some())).collect())
    }

    async fn banned_or_erased(&self, ids: &[PlayerId], now: Timestamp) -> Result<HashSet<PlayerId>> {
        const SQL: &str = "SELECT id FROM players LEFT JOIN bans ON player_id = id WHERE id {IN $1}
            AND (erased_ms IS NOT NULL OR player_id IS NOT NULL AND (ends_ms IS NULL OR ends_ms > $2))";
        let rows = self.db.read(SQL, &[&packed(ids.iter().map(|id| id.0)), &now.0]).all().await?;
        Ok(rows.into_iter().map(PlayerId).collect())
    }

    async fn erased(&self, transaction: &mut Transaction, ids: &[PlayerId]) -> Result<Vec<Player>> {
        const SQL: &str = "SELECT id FROM players WHERE erased_ms IS NOT NULL AND id {IN $1}";
        let rows = transaction.query(SQL, &[&packed(ids.iter().map(|id| id.0))]).all().await?;
        Ok(rows.into_iter().map(PlayerId).map(erased_player).collect())
    }
}
