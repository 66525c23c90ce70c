//! Reading ratings.

use std::collections::HashMap;

use qipan_table::PlayerId;
use uuid::Uuid;

use crate::db::packed;
use crate::{Db, Result};

const INITIAL_RATING: f64 = 1500.0;

#[derive(Clone, Debug)]
pub struct Ratings(pub(crate) Db);

impl Ratings {
    /// The rating of every one of `players`, on the Glicko scale. One who has not played `game` has 1500.
    pub async fn strengths(&self, game: &str, players: &[PlayerId]) -> Result<HashMap<PlayerId, f64>> {
        let sql = with_ids!(self, "SELECT player_id, rating FROM ratings WHERE game = $2 AND player_id");
        let ids = packed(players.iter().map(|id| id.0));
        let rows: Vec<(Uuid, f64)> =
            read!(self, |pool| sqlx::query_as(sql).bind(&ids).bind(game).fetch_all(pool).await?)?;
        let unrated = players.iter().map(|&player| (player, INITIAL_RATING));
        Ok(unrated.chain(rows.into_iter().map(|(player, rating)| (PlayerId(player), rating))).collect())
    }
}
