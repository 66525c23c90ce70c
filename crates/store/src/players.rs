//! Players and their names, which stay out of game logs.

use std::collections::HashSet;

use qipan_table::{Bot, PlayerId, Timestamp};
use qipan_wire::pb;
use uuid::{Uuid, Version};

use crate::db::packed;
use crate::revocations::revoke;
use crate::{Db, Result};
use qipan_auth::{Cause, Revocation};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub id: PlayerId,
    pub display_name: String,
}

impl Player {
    /// A name for a player who has given none.
    pub fn called(word: &str, id: PlayerId) -> Self {
        Self { id, display_name: format!("{word} {:08x}", id.0.as_fields().0) }
    }

    pub(crate) fn erased(id: PlayerId) -> Self {
        Self::called("Anonymous", id)
    }

    pub(crate) fn unstored(id: PlayerId) -> Option<Self> {
        if let Some(bot) = Bot::of(id) {
            return Some(Self { id, display_name: bot.name() });
        }
        (id.0.get_version() == Some(Version::Custom)).then(|| Self::called(CONSOLE, id))
    }
}

const CONSOLE: &str = "Console";

/// Who an OpenID Connect provider says that someone is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub issuer: String,
    pub subject: String,
    pub role: pb::Role,
}

pub(crate) const INSERT_PLAYER: &str =
    "INSERT INTO players (id, display_name, created_ms) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";

/// Locks a player's row for the rest of a transaction, storing it first if it is a console's. `false` if there is no
/// such player, or they have been erased.
macro_rules! lock_player {
    ($transaction:ident, $id:expr, $now:expr) => {{
        const LOCK: &str = "UPDATE players SET erased_ms = NULL WHERE id = $1 AND erased_ms IS NULL";
        if let Some(player) = $crate::Player::unstored($id) {
            let insert = sqlx::query($crate::players::INSERT_PLAYER).bind(player.id.0).bind(player.display_name);
            insert.bind($now.0).execute(&mut *$transaction).await?;
        }
        sqlx::query(LOCK).bind($id.0).execute(&mut *$transaction).await?.rows_affected() == 1
    }};
}
pub(crate) use lock_player;

#[derive(Clone, Debug)]
pub struct Players(pub(crate) Db);

impl Players {
    pub async fn add(&self, player: &Player, now: Timestamp) -> Result<()> {
        write_to!(self, |pool| {
            sqlx::query(INSERT_PLAYER).bind(player.id.0).bind(&player.display_name).bind(now.0).execute(pool).await?;
        })
    }

    /// Records the account's role and returns its player, who is `newcomer` if it had none.
    pub async fn sign_in(&self, account: &Account, newcomer: &Player, now: Timestamp) -> Result<Player> {
        const SQL: &str = "INSERT INTO players (id, display_name, created_ms, issuer, subject, role)
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (issuer, subject) WHERE subject IS NOT NULL DO UPDATE SET role = excluded.role
            RETURNING id, display_name";
        write_to!(self, |pool| {
            let mut transaction = pool.begin().await?;
            let query = sqlx::query_as(SQL).bind(newcomer.id.0).bind(&newcomer.display_name).bind(now.0);
            let query = query.bind(&account.issuer).bind(&account.subject).bind(i32::from(account.role));
            let (id, display_name) = query.fetch_one(&mut *transaction).await?;
            transaction.commit().await?;
            Player { id: PlayerId(id), display_name }
        })
    }

    /// Those of `ids` that exist, in no particular order.
    pub async fn get(&self, ids: &[PlayerId]) -> Result<Vec<Player>> {
        let sql = with_ids!(self, "SELECT id, display_name FROM players WHERE id");
        let bytes = packed(ids.iter().map(|id| id.0));
        let rows: Vec<(Uuid, String)> = read!(self, |pool| sqlx::query_as(sql).bind(&bytes).fetch_all(pool).await?)?;
        let stored = rows.into_iter().map(|(id, display_name)| Player { id: PlayerId(id), display_name });
        let mut seen = HashSet::new();
        let players = stored.chain(ids.iter().copied().filter_map(Player::unstored));
        Ok(players.filter(|player| seen.insert(player.id)).collect())
    }

    /// Those of `ids` who can be given a game: the built-in bots, and stored players who are not banned or erased.
    /// Any version 8 id might be a console's, so one that is not stored is nobody's.
    pub async fn available(&self, ids: &[PlayerId], now: Timestamp) -> Result<HashSet<PlayerId>> {
        let sql = with_ids!(
            self,
            "SELECT id FROM players LEFT JOIN bans ON player_id = id
            WHERE erased_ms IS NULL AND (player_id IS NULL OR ends_ms <= $2) AND id"
        );
        let bytes = packed(ids.iter().map(|id| id.0));
        let rows = read!(self, |pool| sqlx::query_scalar(sql).bind(&bytes).bind(now.0).fetch_all(pool).await?)?;
        Ok(rows.into_iter().map(PlayerId).chain(ids.iter().copied().filter(|id| Bot::of(*id).is_some())).collect())
    }

    /// The role that the provider gave at an account's last sign-in. `None` for any other player.
    pub async fn account_role(&self, id: PlayerId) -> Result<Option<pb::Role>> {
        const SQL: &str = "SELECT role FROM players WHERE id = $1 AND role IS NOT NULL";
        Ok(read!(self, |pool| sqlx::query_scalar(SQL).bind(id.0).fetch_optional(pool).await?)?.map(role))
    }

    /// `false` if there is no such player, or they have been erased.
    pub async fn rename(&self, player: &Player, now: Timestamp) -> Result<bool> {
        const SQL: &str = "UPDATE players SET display_name = $2 WHERE id = $1";
        write_to!(self, |pool| {
            let mut transaction = pool.begin().await?;
            let exists = lock_player!(transaction, player.id, now);
            if exists {
                sqlx::query(SQL).bind(player.id.0).bind(&player.display_name).execute(&mut *transaction).await?;
            }
            transaction.commit().await?;
            exists
        })
    }

    /// Leaves only the id and a pseudonym, and refuses the player's tokens until the last of them has expired.
    pub async fn erase(&self, id: PlayerId, now: Timestamp, tokens_expire: Timestamp) -> Result<()> {
        const ERASE: &str = "UPDATE players
            SET display_name = $2, issuer = NULL, subject = NULL, role = NULL, erased_ms = $3 WHERE id = $1";
        const FORGET: [&str; 2] =
            ["DELETE FROM bans WHERE player_id = $1", "DELETE FROM api_tokens WHERE player_id = $1"];
        const ERASE_FROM_IMPORTS: &str = "UPDATE import_seats SET name = $2 WHERE claimed_player_id = $1";
        let pseudonym = Player::erased(id).display_name;
        write_to!(self, |pool| {
            let mut transaction = pool.begin().await?;
            if lock_player!(transaction, id, now) {
                sqlx::query(ERASE).bind(id.0).bind(&pseudonym).bind(now.0).execute(&mut *transaction).await?;
                sqlx::query(ERASE_FROM_IMPORTS).bind(id.0).bind(&pseudonym).execute(&mut *transaction).await?;
                for sql in FORGET {
                    sqlx::query(sql).bind(id.0).execute(&mut *transaction).await?;
                }
                revoke!(transaction, Revocation { player: id, cause: Cause::Erased, until: tokens_expire }, now);
            }
            transaction.commit().await?;
        })
    }
}

/// A role that only a newer release knows is unspecified.
pub(crate) fn role(number: i32) -> pb::Role {
    number.try_into().unwrap_or_default()
}
