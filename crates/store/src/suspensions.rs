//! The kinds of game of which no new one may start. Each statement that makes a match consults this table itself.

use qipan_table::{PlayerId, Timestamp};
use qipan_wire::{ApiError, Reason};

use crate::{Db, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suspension {
    pub game: String,
    pub reason: String,
    pub since: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Suspensions(pub(crate) Db);

impl Suspensions {
    /// Returns when the suspension began, which a new reason does not change.
    pub async fn suspend(&self, game: &str, reason: &str, operator: PlayerId, now: Timestamp) -> Result<Timestamp> {
        const SQL: &str = "INSERT INTO suspensions VALUES ($1, $2, $3, $4)
            ON CONFLICT (game) DO UPDATE SET reason = $2, operator_id = $3 RETURNING since_ms";
        // Not `fetch_one`: only the end of the reply says that the commit succeeded.
        let mut since: Vec<i64> = write_to!(self, |pool| {
            sqlx::query_scalar(SQL).bind(game).bind(reason).bind(operator.0).bind(now.0).fetch_all(pool).await?
        })?;
        Ok(since.pop().map_or(now, Timestamp))
    }

    pub async fn resume(&self, game: &str) -> Result<()> {
        const SQL: &str = "DELETE FROM suspensions WHERE game = $1";
        write_to!(self, |pool| {
            sqlx::query(SQL).bind(game).execute(pool).await?;
        })
    }

    /// By game.
    pub async fn all(&self) -> Result<Vec<Suspension>> {
        const SQL: &str = "SELECT game, reason, since_ms FROM suspensions ORDER BY game";
        let rows: Vec<(String, String, i64)> = read!(self, |pool| sqlx::query_as(SQL).fetch_all(pool).await?)?;
        Ok(rows.into_iter().map(|(game, reason, since)| Suspension { game, reason, since: Timestamp(since) }).collect())
    }

    /// Fails, with the operator's reason, if `game` is suspended.
    pub async fn check(&self, game: &str) -> std::result::Result<(), ApiError> {
        const SQL: &str = "SELECT reason FROM suspensions WHERE game = $1";
        let reason: Option<String> =
            read!(self, |pool| sqlx::query_scalar(SQL).bind(game).fetch_optional(pool).await?)?;
        let Some(reason) = reason else { return Ok(()) };
        let colon = if reason.is_empty() { "" } else { ": " };
        Err(ApiError::new(
            Reason::GameSuspended,
            format_args!("new games of {game} are stopped for now{colon}{reason}"),
        ))
    }
}
