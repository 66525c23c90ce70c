//! Working out ratings again from the results, in the order in which they were settled, and wallets from the ledger.

use std::collections::BTreeSet;

use prost::Message;
use qipan_db::Db;
use qipan_interfaces::{FeedPosition, ResultFeed};
use qipan_log::Result;
use qipan_table::{CorruptLog, PlayerId, Timestamp};
use qipan_wire::internal::Effects;
use qipan_wire::{ending, pb};
use uuid::Uuid;

use super::ratings::{self, select_ratings, write_history, write_ratings};
use super::results::lock_feed;
use super::{PlayerRecords, Results, Settlement};

const BATCH: i64 = 200;
/// The results in `($1, $2]`, each with the effects of its game's result before.
const RESULTS: &str = "SELECT number, settled_ms, result, (SELECT effects FROM results AS earlier
        WHERE earlier.game_id = results.game_id AND earlier.seq < results.seq ORDER BY earlier.seq DESC LIMIT 1)
    FROM results WHERE number > $1 AND number <= $2 ORDER BY number";

const REPLACE_ROW: &str = "ON CONFLICT (player_id, game, result_number) DO UPDATE SET game_id = excluded.game_id,
    settled_ms = excluded.settled_ms, rating_before = excluded.rating_before, rating_after = excluded.rating_after,
    deviation_before = excluded.deviation_before, deviation_after = excluded.deviation_after,
    correction = excluded.correction";

type Apply = fn(&mut Settlement, &mut PlayerRecords) -> Result<(), CorruptLog>;
type ResultRow = (i64, i64, Vec<u8>, Option<Vec<u8>>);

fn rate(rows: Vec<ResultRow>, records: &mut PlayerRecords, apply: Apply) -> Result<()> {
    const DAMAGED: CorruptLog = CorruptLog("its result cannot be decoded");
    for (number, at, result, effects) in rows {
        let result = pb::GameResult::decode(&*result).map_err(|_| DAMAGED)?;
        let effects = Effects::decode(&*effects.unwrap_or_default()).map_err(|_| DAMAGED)?;
        if result.rated || !effects.skills_after.is_empty() {
            let (position, effects) =
                (FeedPosition { number, at: Timestamp(at) }, Effects { coins: Vec::new(), ..effects });
            apply(&mut Settlement { position, ending: ending::for_ratings(result)?, effects }, records)?;
        }
    }
    Ok(())
}

#[derive(Clone, Debug)]
pub struct Rebuild {
    pub(crate) db: Db,
}

impl Rebuild {
    async fn last_number(&self) -> Result<i64> {
        Ok(Results { db: self.db.clone() }.head().await?.number)
    }

    /// Rewrites all of `rating_history`, and returns how many rows of `ratings` were wrong. `apply` is the function
    /// that settles one ending. `progress` is given the number of results so far.
    pub async fn rebuild_ratings(&self, apply: Apply, mut progress: impl FnMut(u64)) -> Result<usize> {
        let (mut records, mut after) = (PlayerRecords::default(), 0);
        while after < self.last_number().await? {
            let through = (after + BATCH).min(self.last_number().await?);
            let rows = self.db.read(RESULTS, &[&after, &through]).all().await?;
            rate(rows, &mut records, apply)?;
            let mut transaction = self.db.begin().await?;
            write_history(&mut transaction, &std::mem::take(&mut records.history), REPLACE_ROW).await?;
            transaction.commit().await?;
            let is_caught_up = through < after + BATCH;
            after = through;
            progress(after.unsigned_abs());
            if is_caught_up {
                break;
            }
        }
        // Some of these differ only by a game that has just been settled, so each is looked at again under the lock.
        let suspects: Vec<_> = self.differing_ratings(&records).await?.into_iter().collect();
        let mut wrong = 0;
        for suspects in suspects.chunks(BATCH as usize) {
            wrong += self.repair_ratings(suspects, &mut records, &mut after, apply).await?;
        }
        Ok(wrong)
    }

    async fn differing_ratings(&self, records: &PlayerRecords) -> Result<BTreeSet<(PlayerId, String)>> {
        const SQL: &str = select_ratings!("WHERE (player_id, game) > ($1, $2) ORDER BY player_id, game LIMIT 10000");
        let mut differing: BTreeSet<_> = records.ratings.keys().cloned().collect();
        let mut after = (PlayerId(Uuid::nil()), String::new());
        loop {
            let rows: Vec<ratings::Row> = self.db.read(SQL, &[&after.0.0, &after.1]).all().await?;
            if rows.is_empty() {
                return Ok(differing);
            }
            for stored in rows.into_iter().map(ratings::rating) {
                after = (stored.player, stored.game.clone());
                if records.ratings.get(&after) == Some(&stored) {
                    differing.remove(&after);
                } else {
                    differing.insert(after.clone());
                }
            }
        }
    }

    async fn repair_ratings(
        &self,
        suspects: &[(PlayerId, String)],
        records: &mut PlayerRecords,
        after: &mut i64,
        apply: Apply,
    ) -> Result<usize> {
        const TAKE: &str = "DELETE FROM ratings WHERE player_id = $1 AND game = $2
            RETURNING player_id, game, rating, deviation, volatility, games, as_of_ms, established_until_ms";
        let mut transaction = self.db.begin_brief().await?;
        let head = lock_feed(&mut transaction).await?.number;
        rate(transaction.query(RESULTS, &[after, &head]).all().await?, records, apply)?;
        *after = head;
        let (mut right, mut wrong) = (Vec::new(), 0);
        for key in suspects {
            let stored = transaction.query(TAKE, &[&key.0.0, &key.1]).optional().await?;
            wrong += usize::from(stored.map(ratings::rating).as_ref() != records.ratings.get(key));
            right.extend(records.ratings.get(key));
        }
        write_ratings(&mut transaction, right.into_iter()).await?;
        transaction.commit().await?;
        Ok(wrong)
    }

    /// Sets each wallet to the last line of its ledger, and returns how many were wrong.
    pub async fn rebuild_wallets(&self) -> Result<u64> {
        const NEXT: &str =
            "SELECT DISTINCT player_id FROM coin_ledger WHERE player_id > $1 ORDER BY player_id LIMIT $2";
        const REPAIR: &str = "INSERT INTO wallets (player_id, entries, balance)
            SELECT player_id, number, balance FROM coin_ledger AS line WHERE player_id > $1 AND player_id <= $2
                AND number = (SELECT max(number) FROM coin_ledger WHERE player_id = line.player_id)
            ON CONFLICT (player_id) DO UPDATE SET entries = excluded.entries, balance = excluded.balance
            WHERE wallets.entries <> excluded.entries OR wallets.balance <> excluded.balance";
        let (mut after, mut wrong) = (Uuid::nil(), 0);
        loop {
            let players: Vec<Uuid> = self.db.read(NEXT, &[&after, &BATCH]).all().await?;
            let Some(&last) = players.last() else { return Ok(wrong) };
            let mut transaction = self.db.begin_brief().await?;
            lock_feed(&mut transaction).await?;
            wrong += transaction.query(REPAIR, &[&after, &last]).execute().await?;
            transaction.commit().await?;
            after = last;
        }
    }
}
