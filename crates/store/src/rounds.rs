//! The games that an organiser has asked for in one request.

use prost::Message;
use qipan_table::{GameId, PlayerId, RequestId, Timestamp};

use crate::db::{packed, unpacked};
use crate::matches::insert_matches;
use crate::{Db, Match, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    pub organiser: PlayerId,
    pub request: RequestId,
    /// Tells a retry from another request with the same id.
    pub digest: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Rounds(pub(crate) Db);

impl Rounds {
    /// Stores every match in one commit. `false` if the request id has been used, or `game` is suspended.
    pub async fn add(&self, round: &Round, game: &str, matches: &[Match], now: Timestamp) -> Result<bool> {
        const SQL: &str = "INSERT INTO rounds SELECT $1, $2, $3, $4, $5
            WHERE NOT EXISTS (SELECT 1 FROM suspensions WHERE game = $6) ON CONFLICT DO NOTHING";
        write_to!(self, |pool| {
            let mut transaction = pool.begin().await?;
            let add = sqlx::query(SQL).bind(round.organiser.0).bind(round.request.as_str()).bind(&round.digest);
            let add = add.bind(packed(matches.iter().map(|made| made.game.0))).bind(now.0).bind(game);
            if add.execute(&mut *transaction).await?.rows_affected() == 0 {
                return Ok(false);
            }
            insert_matches!(transaction, matches, now);
            transaction.commit().await?;
            true
        })
    }

    /// The digest and the games of the round that the organiser made with this request id.
    pub async fn get(&self, organiser: PlayerId, request: &RequestId) -> Result<Option<(Vec<u8>, Vec<GameId>)>> {
        const SQL: &str = "SELECT digest, game_ids FROM rounds WHERE organiser_id = $1 AND request_id = $2";
        let row: Option<(Vec<u8>, Vec<u8>)> = read!(self, |pool| {
            sqlx::query_as(SQL).bind(organiser.0).bind(request.as_str()).fetch_optional(pool).await?
        })?;
        row.map(|(digest, games)| Ok((digest, unpacked(&games)?.map(GameId).collect()))).transpose()
    }

    /// Forgets the rounds made before `cutoff`.
    pub async fn forget(&self, cutoff: Timestamp) -> Result<()> {
        const SQL: &str = "DELETE FROM rounds WHERE created_ms < $1";
        write_to!(self, |pool| {
            sqlx::query(SQL).bind(cutoff.0).execute(pool).await?;
        })
    }
}
