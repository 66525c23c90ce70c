//! Settling endings exactly once: one transaction takes them and writes all that follows from them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use prost::Message;
use qipan_table::{CorruptLog, GameId, PlayerId, Timestamp};
use qipan_wire::ending::{self, Ending};
use qipan_wire::internal::Effects;
use uuid::Uuid;

use crate::archive::listing::{Rows, write_listings};
use crate::coins::open_wallets;
use crate::db::packed;
use crate::ratings::{self, select_ratings};
use crate::{CoinEntry, Cooldown, Db, FeedMark, Rating, RatingEntry, Result, StoreError, Wallet};

/// Whoever adds results takes this lock first, and holds it until the commit.
pub(crate) const LOCK_HEAD: &str = "UPDATE results_head SET number = number RETURNING number, settled_ms";
pub(crate) const MOVE_HEAD: &str = "UPDATE results_head SET number = $1, settled_ms = $2";

/// An ending that waits to be settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Due {
    id: Uuid,
    pub game: GameId,
}

/// An ending that is being settled.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its place in the feed.
    pub mark: FeedMark,
    pub ending: Ending,
    /// What its game has done to the players so far.
    pub effects: Effects,
}

impl Case {
    pub fn touches_ratings(&self) -> bool {
        self.ending.result.rated || !self.effects.skills_after.is_empty()
    }

    pub fn touches_coins(&self) -> bool {
        self.ending.stakes.is_some() || !self.effects.coins.is_empty()
    }

    fn listing(&self) -> Rows {
        Rows::new(self.ending.id, self.mark, &self.ending.result, &self.effects)
    }
}

/// The ratings, wallets and cooldowns that a batch touches, and the lines that it adds to their histories.
#[derive(Debug, Default)]
pub struct Books {
    /// Without those who have no rating in the game yet.
    pub ratings: BTreeMap<(PlayerId, String), Rating>,
    pub wallets: BTreeMap<PlayerId, Wallet>,
    /// Without those who have never earned one.
    pub cooldowns: BTreeMap<PlayerId, Cooldown>,
    pub history: Vec<RatingEntry>,
    pub ledger: Vec<CoinEntry>,
}

impl StoreError {
    /// Whether settling may have failed for what it was given, rather than for want of the database.
    pub fn may_be_of_the_data(&self) -> bool {
        matches!(self, Self::Unreadable(_) | Self::Database(sqlx::Error::Database(_)))
    }
}

/// The time, the entry, the game and the bytes, in the order that endings are settled by.
type EndingRow = (i64, i32, Uuid, Vec<u8>);
type EffectsRow = (Uuid, i32, Vec<u8>);

/// Numbers the endings on from `head`. One that a later ruling has overtaken is dropped unread.
fn cases(head: FeedMark, mut endings: Vec<EndingRow>, mut settled: Vec<EffectsRow>) -> Result<Vec<Case>> {
    endings.sort_unstable();
    settled.sort_unstable();
    let latest: HashMap<_, _> = settled.into_iter().map(|(game, seq, effects)| (game, (seq, effects))).collect();
    endings.retain(|(_, seq, game, _)| latest.get(game).is_none_or(|(settled, _)| settled < seq));
    let case = |(number, (_, _, game, bytes)): (i64, EndingRow)| {
        let effects = latest.get(&game).map_or(&[][..], |(_, effects)| effects);
        let effects = Effects::decode(effects).map_err(|_| CorruptLog("its effects cannot be decoded"))?;
        Ok(Case { mark: FeedMark { number, ..head }, ending: ending::from_bytes(&bytes)?, effects })
    };
    (head.number + 1..).zip(endings).map(case).collect()
}

fn rated_players(cases: &[Case]) -> HashSet<(PlayerId, &str)> {
    let endings = cases.iter().filter(|case| case.touches_ratings()).map(|case| &case.ending);
    endings.flat_map(|ending| ending.players.iter().map(|player| (*player, ending.game.as_str()))).collect()
}

fn staking_players(cases: &[Case]) -> BTreeSet<PlayerId> {
    cases.iter().filter(|case| case.touches_coins()).flat_map(|case| &case.ending.players).copied().collect()
}

macro_rules! read_books {
    ($interface:expr, $transaction:ident, $cases:expr, $now:expr) => {{
        let (mut books, rated, staking) = (Books::default(), rated_players($cases), staking_players($cases));
        if !rated.is_empty() {
            let query = sqlx::query_as(with_ids!($interface, select_ratings!("WHERE player_id")));
            let rows = query.bind(packed(rated.iter().map(|(id, _)| id.0))).fetch_all(&mut *$transaction).await?;
            let found = rows.into_iter().map(ratings::rating).filter(|row| rated.contains(&(row.player, &row.game)));
            books.ratings = found.map(|row| ((row.player, row.game.clone()), row)).collect();
        }
        if !staking.is_empty() {
            open_wallets!($transaction, staking, $now);
            let sql = with_ids!($interface, "SELECT player_id, entries, balance FROM wallets WHERE player_id");
            let query = sqlx::query_as(sql).bind(packed(staking.iter().map(|id| id.0)));
            let rows = query.fetch_all(&mut *$transaction).await?.into_iter();
            books.wallets = rows.map(|(id, entries, balance)| (PlayerId(id), Wallet { entries, balance })).collect();
        }
        let at_fault = packed($cases.iter().flat_map(|case| &case.ending.at_fault).map(|id| id.0));
        if !at_fault.is_empty() {
            let sql = with_ids!($interface, "SELECT player_id, forgiven_ms, until_ms FROM cooldowns WHERE player_id");
            let rows = sqlx::query_as(sql).bind(at_fault).fetch_all(&mut *$transaction).await?.into_iter();
            let cooldown = |forgiven, until| Cooldown { forgiven: Timestamp(forgiven), until: Timestamp(until) };
            books.cooldowns = rows.map(|(id, forgiven, until)| (PlayerId(id), cooldown(forgiven, until))).collect();
        }
        books
    }};
}

macro_rules! write_ratings {
    ($transaction:ident, $books:ident, $on_known_line:literal) => {
        insert_rows!(
            $transaction,
            "ratings (player_id, game, rating, deviation, volatility, games, as_of_ms, established_until_ms)",
            $books.ratings,
            |(_, row)| [
                row.player.0,
                &row.game,
                row.skill.rating,
                row.skill.deviation,
                row.skill.volatility,
                row.games as i32,
                row.as_of.0,
                row.established_until.map(|at| at.0)
            ],
            "ON CONFLICT (player_id, game) DO UPDATE SET rating = excluded.rating, deviation = excluded.deviation,
                volatility = excluded.volatility, games = excluded.games, as_of_ms = excluded.as_of_ms,
                established_until_ms = excluded.established_until_ms"
        );
        insert_rows!(
            $transaction,
            "rating_history (player_id, game, result_number, game_id, settled_ms, rating_before, rating_after,
                deviation_before, deviation_after, correction)",
            $books.history,
            |row| [
                row.player.0,
                &row.game,
                row.result_number,
                row.game_id.0,
                row.settled_at.0,
                row.change.rating_before,
                row.change.rating_after,
                row.change.deviation_before,
                row.change.deviation_after,
                row.is_correction
            ],
            $on_known_line
        );
    };
}
pub(crate) use write_ratings;

macro_rules! write_coins {
    ($transaction:ident, $books:ident) => {
        insert_rows!(
            $transaction,
            "wallets (player_id, entries, balance)",
            $books.wallets,
            |(player, wallet)| [player.0, wallet.entries, wallet.balance],
            "ON CONFLICT (player_id) DO UPDATE SET entries = excluded.entries, balance = excluded.balance"
        );
        insert_rows!(
            $transaction,
            "coin_ledger (player_id, number, at_ms, amount, balance, game_id, kind)",
            $books.ledger,
            |row| [
                row.player.0,
                row.number,
                row.at.0,
                row.amount,
                row.balance,
                row.game.map(|id| id.0),
                row.kind_name()
            ],
            ""
        );
    };
}

#[derive(Clone, Debug)]
pub struct Settlement(pub(crate) Db);

impl Settlement {
    /// With six seats a game, a statement still binds far fewer values than the 32,766 that SQLite allows.
    const MAX_BATCH: i64 = 200;

    /// The next batch: the oldest endings that are not postponed, at most one of each game. Also returns
    /// whether those are all.
    pub async fn due(&self, now: Timestamp) -> Result<(Vec<Due>, bool)> {
        const SQL: &str = "SELECT id, game_id FROM endings WHERE retry_ms <= $1 ORDER BY at_ms, seq LIMIT $2";
        let rows: Vec<(Uuid, Uuid)> =
            read!(self, |pool| sqlx::query_as(SQL).bind(now.0).bind(Self::MAX_BATCH).fetch_all(pool).await?)?;
        let mut seen = HashSet::new();
        let firsts = rows.iter().filter(|(_, game)| seen.insert(*game));
        let batch: Vec<_> = firsts.map(|&(id, game)| Due { id, game: GameId(game) }).collect();
        let is_all = batch.len() == rows.len() && (rows.len() as i64) < Self::MAX_BATCH;
        Ok((batch, is_all))
    }

    pub async fn postpone(&self, due: Due, until: Timestamp) -> Result<()> {
        const SQL: &str = "UPDATE endings SET retry_ms = $2 WHERE id = $1";
        write_to!(self, |pool| {
            sqlx::query(SQL).bind(due.id).bind(until.0).execute(pool).await?;
        })
    }

    /// Settles, all or none, those of a batch that no other replica has. `apply` is given each in turn, to bring
    /// the books, the case's effects and its result's changes up to date.
    pub async fn settle(
        &self,
        batch: &[Due],
        now: Timestamp,
        apply: fn(&mut Case, &mut Books) -> std::result::Result<(), CorruptLog>,
    ) -> Result<()> {
        let take = with_ids!(self, "DELETE FROM endings WHERE id", " RETURNING at_ms, seq, game_id, ending");
        let earlier = with_ids!(self, "SELECT game_id, seq, effects FROM results WHERE game_id");
        let (ids, games) = (packed(batch.iter().map(|due| due.id)), packed(batch.iter().map(|due| due.game.0)));
        write_to!(self, |pool| {
            let mut transaction = pool.begin_with(self.0.begin_brief()).await?;
            let (number, at): (i64, i64) = sqlx::query_as(LOCK_HEAD).fetch_one(&mut *transaction).await?;
            // Later than the last batch, even if this replica's clock is behind.
            let head = FeedMark { number, at: now.max(Timestamp(at + 1)) };
            let endings = sqlx::query_as(take).bind(&ids).fetch_all(&mut *transaction).await?;
            let settled = sqlx::query_as(earlier).bind(&games).fetch_all(&mut *transaction).await?;
            let mut cases = cases(head, endings, settled)?;
            let mut books = read_books!(self, transaction, &cases, head.at);
            cases.iter_mut().try_for_each(|case| apply(case, &mut books))?;
            write_ratings!(transaction, books, "");
            write_coins!(transaction, books);
            insert_rows!(
                transaction,
                "cooldowns (player_id, forgiven_ms, until_ms)",
                books.cooldowns,
                |(player, cooldown)| [player.0, cooldown.forgiven.0, cooldown.until.0],
                "ON CONFLICT (player_id) DO UPDATE SET forgiven_ms = excluded.forgiven_ms, until_ms = excluded.until_ms"
            );
            insert_rows!(
                transaction,
                "results (number, settled_ms, game_id, seq, organiser_id, game, result, effects)",
                cases,
                |Case { mark, ending, effects }| [
                    mark.number,
                    mark.at.0,
                    ending.id.0,
                    ending.result.seq as i32,
                    ending.organiser.map(|id| id.0),
                    &ending.game,
                    ending.result.encode_to_vec(),
                    effects.encode_to_vec()
                ],
                ""
            );
            let listings: Vec<_> = cases.iter().map(Case::listing).collect();
            write_listings!(self, transaction, &listings);
            if let Some(last) = cases.last() {
                let advance = sqlx::query(MOVE_HEAD);
                advance.bind(last.mark.number).bind(last.mark.at.0).execute(&mut *transaction).await?;
            }
            transaction.commit().await?;
        })
    }
}
