//! The bound on each player's games in progress. A game counts from when it is agreed, and a waiting ticket as one.

use std::collections::HashMap;

use qipan_table::{Bot, PlayerId};
use qipan_wire::{ApiError, Reason};
use uuid::Uuid;

use crate::db::{packed, unpacked};
use crate::{Db, Result};

pub const MAX_LIVE_GAMES: usize = 500;
/// For a round, so that the games that players choose cannot keep them out of one.
pub const MAX_LIVE_GAMES_PAIRED: usize = 1000;
/// The platform pays for a bot's thinking.
pub const MAX_GAMES_WITH_BOTS: usize = 100;

/// The limit that one more game would take a player past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyGames {
    pub player: PlayerId,
    limit: usize,
    are_with_bots: bool,
}

impl From<TooManyGames> for ApiError {
    fn from(TooManyGames { player, limit, are_with_bots }: TooManyGames) -> Self {
        let games = if are_with_bots { "games with bots" } else { "games" };
        let message = format_args!("a player may have at most {limit} {games} in progress, and {player} has no room");
        Self::new(Reason::LimitReached, message)
    }
}

/// The player, if the row is of only one; the game or ticket; and the game's players.
pub(crate) type Row = (Option<Uuid>, Uuid, Option<Vec<u8>>);

/// For each player, whether each of their games has a bot.
#[derive(Debug, Default)]
pub struct LiveGames(HashMap<PlayerId, HashMap<Uuid, bool>>);

impl LiveGames {
    pub(crate) fn new(rows: Vec<Row>) -> Result<Self> {
        let mut live = Self::default();
        for (player, game, seated) in rows {
            let seated: Vec<_> = unpacked(&seated.unwrap_or_default())?.map(PlayerId).collect();
            live.insert(player.map(PlayerId).as_ref().map_or(&seated, std::slice::from_ref), game, has_bots(&seated));
        }
        Ok(live)
    }

    fn insert(&mut self, players: &[PlayerId], game: Uuid, has_bots: bool) {
        for player in players {
            self.0.entry(*player).or_default().insert(game, has_bots);
        }
    }

    /// Counts one more game between `players`, unless that takes one of them past `limit`.
    pub fn add(&mut self, game: Uuid, players: &[PlayerId], limit: usize) -> std::result::Result<(), TooManyGames> {
        let has_bots = has_bots(players);
        for player in people(players) {
            let Some(games) = self.0.get(&player) else { continue };
            if games.len() >= limit {
                return Err(TooManyGames { player, limit, are_with_bots: false });
            }
            if has_bots && games.values().filter(|has_bots| **has_bots).count() >= MAX_GAMES_WITH_BOTS {
                return Err(TooManyGames { player, limit: MAX_GAMES_WITH_BOTS, are_with_bots: true });
            }
        }
        self.insert(players, game, has_bots);
        Ok(())
    }
}

fn has_bots(players: &[PlayerId]) -> bool {
    players.iter().any(|player| Bot::of(*player).is_some())
}

/// Each once, in the order that their locks are taken. A built-in bot's games are bounded by its opponents'.
pub(crate) fn people(players: &[PlayerId]) -> Vec<PlayerId> {
    let mut people: Vec<_> = players.iter().copied().filter(|player| Bot::of(*player).is_none()).collect();
    people.sort_unstable();
    people.dedup();
    people
}

/// One statement, since a game moves from each of these tables to another.
pub(crate) fn query(db: &Db, players: &[PlayerId]) -> (sqlx::AssertSqlSafe<String>, Vec<u8>) {
    let db = (db,);
    let parts = [
        with_ids!(db, "SELECT player_id, id, players FROM live_players JOIN games ON id = game_id WHERE player_id"),
        with_ids!(db, "SELECT player_id, game_id, players FROM match_players WHERE player_id"),
        with_ids!(db, "SELECT player_id, id, NULL FROM tickets WHERE state = 'waiting' AND player_id"),
        "SELECT NULL, next_game_id, (SELECT players FROM games WHERE id = game_id) FROM restarts",
    ];
    (sqlx::AssertSqlSafe(parts.join(" UNION ALL ")), packed(people(players).into_iter().map(|player| player.0)))
}

/// Whether the players have room for one more game. The answer holds until the transaction ends.
macro_rules! admit {
    ($interface:expr, $transaction:ident, $game:expr, $players:expr) => {{
        for player in $crate::live_games::people($players) {
            sqlx::query($interface.0.lock_player()).bind(player.0).execute(&mut *$transaction).await?;
        }
        let (sql, ids) = $crate::live_games::query(&$interface.0, $players);
        let rows = sqlx::query_as(sql).bind(ids).fetch_all(&mut *$transaction).await?;
        $crate::LiveGames::new(rows)?.add($game, $players, $crate::MAX_LIVE_GAMES)
    }};
}
pub(crate) use admit;

impl crate::Games {
    /// The games that count toward these players' limits.
    pub async fn live_games(&self, players: &[PlayerId]) -> Result<LiveGames> {
        let (sql, ids) = query(&self.0, players);
        LiveGames::new(read!(self, |pool| sqlx::query_as(sql).bind(&ids).fetch_all(pool).await?)?)
    }
}
