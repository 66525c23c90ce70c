//! Finding finished games, and reading them whole. Only a game whose result has been settled is here.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use prost::Message;
use qipan_db::{Db, listed, packed};
use qipan_interfaces::{FeedPosition, PlayerDirectory, TournamentNames};
use qipan_log::{Result, read_logs};
use qipan_positions::GameFilter;
use qipan_table::{CorruptLog, GameId, PlayerId, Timestamp, TournamentId};
use qipan_wire::log::{self, Unreadable};
use qipan_wire::pb::event::Kind;
use qipan_wire::{field, pb};
use uuid::Uuid;

use super::filter::{Among, push_filter};

pub(super) const SELECT: &str = "SELECT g.id, g.number, g.settled_ms, g.summary, g.revision,
    CASE WHEN g.imported THEN (SELECT bytes FROM imports WHERE game_id = g.id) END";
/// The typical size of an encoded entry.
const ENTRY_BYTES: usize = 64;

pub(super) type Row = (Uuid, i64, i64, Vec<u8>, i32, Option<i64>);
/// The game, its importer and whether it is undated; then a seat, its name, claimed id and rating, and if it is a bot.
type ImportedSeat = (Uuid, Uuid, Option<bool>, i16, String, Option<Uuid>, Option<f64>, bool);

/// A position in search results, which are ordered by end time, latest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchPosition {
    pub ended: Timestamp,
    pub id: GameId,
}

impl SearchPosition {
    pub fn of(game: &IndexedGame) -> Self {
        Self { ended: Timestamp(game.summary.end_time_ms), id: game.id }
    }
}

/// A finished game. Its summary has no names until [`FinishedGames::add_names`] adds them.
#[derive(Clone, Debug)]
pub struct IndexedGame {
    pub id: GameId,
    pub position: FeedPosition,
    pub summary: pb::GameSummary,
    /// Roughly, the size of the whole game.
    pub bytes: usize,
}

pub(super) fn indexed(rows: Vec<Row>) -> Result<Vec<IndexedGame>> {
    let one = |(id, number, at, summary, revision, imported_bytes): Row| {
        let summary = pb::GameSummary::decode(&*summary).map_err(|_| CorruptLog("its summary cannot be decoded"))?;
        let summary = pb::GameSummary { revision: revision.unsigned_abs(), ..summary };
        let played_bytes = ENTRY_BYTES * summary.seq.max(summary.plies) as usize;
        let bytes = imported_bytes.map_or(played_bytes, |bytes| bytes as usize);
        Ok(IndexedGame { id: GameId(id), position: FeedPosition { number, at: Timestamp(at) }, summary, bytes })
    };
    rows.into_iter().map(one).collect()
}

/// A finished game whose log is still encoded, so that the work can be done off the runtime.
#[derive(Clone, Debug)]
pub struct StoredGame {
    pub id: GameId,
    /// Of its latest result.
    pub number: i64,
    pub summary: pb::GameSummary,
    notes: Option<Vec<u8>>,
    log: Vec<Vec<u8>>,
}

impl StoredGame {
    /// The log stops before any ruling that has not been settled, so that it agrees with the summary.
    pub fn decode(self) -> Result<pb::ArchivedGame, Unreadable> {
        let holds = |entry: &pb::LogEntry, is_it: fn(&Kind) -> bool| {
            entry.events.iter().filter_map(|event| event.kind.as_ref()).any(is_it)
        };
        let mut entries = self.log.iter().map(|bytes| log::parse(bytes)).collect::<Result<Vec<_>, _>>()?;
        let is_unsettled =
            |entry: &_| holds(entry, |kind| matches!(kind, Kind::Ruled(_))) && entry.seq > self.summary.seq;
        entries.truncate(entries.iter().position(is_unsettled).unwrap_or(entries.len()));
        // Fails on an entry from a newer release, since encoding it again would drop the fields that this one does not
        // know.
        entries.iter().try_for_each(|entry| log::decode(entry.clone()).map(drop))?;
        let is_whole = entries.iter().zip(1..).all(|(entry, seq)| entry.seq == seq)
            && entries.len() >= self.summary.seq as usize
            && entries.iter().rev().any(|entry| holds(entry, |kind| matches!(kind, Kind::Ended(_))));
        let first = entries.first().and_then(|entry| entry.events.first()?.kind.as_ref());
        let (Some(Kind::Created(created)), true) = (first, is_whole) else {
            return Err(CorruptLog("some of it is missing").into());
        };
        let notes = self.notes.filter(|notes| !notes.is_empty()).map(|notes| pb::Notes::decode(&*notes)).transpose();
        Ok(pb::ArchivedGame {
            summary: Some(self.summary),
            seed_hash: qipan_wire::archive::seed_hash(created),
            notes: notes.map_err(|_| CorruptLog("its notes cannot be decoded"))?,
            log: entries,
        })
    }
}

/// Its statements are planned afresh each time, since the best index depends on the values.
#[derive(Clone)]
pub struct FinishedGames {
    pub(crate) db: Db,
    pub(crate) players: Arc<dyn PlayerDirectory>,
    pub(crate) tournaments: Arc<dyn TournamentNames>,
}

impl FinishedGames {
    pub async fn get(&self, game: GameId) -> Result<Option<IndexedGame>> {
        let mut query = self.db.read(SELECT, &[]).uncached();
        query.push(" FROM finished_games AS g WHERE g.id = ?", &[&game.0]);
        Ok(indexed(query.all().await?)?.pop())
    }

    /// Ordered by end time, latest first.
    pub async fn search(
        &self,
        filter: &GameFilter,
        among: Among<'_>,
        before: Option<SearchPosition>,
        limit: u32,
    ) -> Result<Vec<IndexedGame>> {
        // A player's games are in order in the index of seats.
        let (bound, order) = if filter.players.is_empty() {
            (" AND (g.ended_ms, g.id) < (?, ?)", " ORDER BY g.ended_ms DESC, g.id DESC LIMIT ?")
        } else {
            (" AND (s.ended_ms, s.game_id) < (?, ?)", " ORDER BY s.ended_ms DESC, s.game_id DESC LIMIT ?")
        };
        let mut query = self.db.read(SELECT, &[]).uncached();
        push_filter(filter, &mut query, None);
        among.push_to(&mut query);
        if let Some(SearchPosition { ended, id }) = before {
            query.push(bound, &[&ended.0, &id.0]);
        }
        query.push(order, &[&i64::from(limit)]);
        indexed(query.all().await?)
    }

    /// Counts no further than `limit`.
    pub async fn count(&self, filter: &GameFilter, limit: u32) -> Result<u64> {
        let mut query = self.db.read("SELECT count(*) FROM (SELECT 1", &[]).uncached();
        push_filter(filter, &mut query, None);
        query.push(" LIMIT ?) AS found", &[&i64::from(limit)]);
        Ok(query.one::<i64>().await?.unsigned_abs())
    }

    /// Up to `limit` games whose latest results are numbered in `(after, through]`, in that order. One that was
    /// corrected after the result `corrected_after` skips the filter's conditions on its outcome.
    pub async fn in_feed_order(
        &self,
        filter: &GameFilter,
        among: Among<'_>,
        (after, through): (i64, i64),
        corrected_after: i64,
        limit: u32,
    ) -> Result<Vec<IndexedGame>> {
        let mut query = self.db.read(SELECT, &[]).uncached();
        push_filter(filter, &mut query, Some(corrected_after));
        among.push_to(&mut query);
        query.push(
            " AND g.number > ? AND g.number <= ? ORDER BY g.number LIMIT ?",
            &[&after, &through, &i64::from(limit)],
        );
        indexed(query.all().await?)
    }

    /// The numbers of up to `limit` games' latest results, ascending, of those in `(after, through]`.
    pub async fn numbers(
        &self,
        filter: &GameFilter,
        among: Among<'_>,
        (after, through): (i64, i64),
        limit: usize,
    ) -> Result<Vec<i64>> {
        // One value, since a row for each number would cost many times more.
        const NUMBERS: &str = "SELECT string_agg(CAST(number AS text), ',') FROM (SELECT g.number";
        let mut query = self.db.read(NUMBERS, &[]).uncached();
        push_filter(filter, &mut query, None);
        among.push_to(&mut query);
        query.push(" AND g.number > ? AND g.number <= ? LIMIT ?) AS found", &[&after, &through, &(limit as i64)]);
        let text = query.one::<Option<String>>().await?.unwrap_or_default();
        let numbers = text.split_terminator(',').map(str::parse).collect::<std::result::Result<Vec<i64>, _>>();
        let mut numbers = numbers.map_err(|_| qipan_db::Error::Malformed("a list of numbers cannot be read"))?;
        numbers.sort_unstable();
        Ok(numbers)
    }

    /// The games whose latest results have these numbers, in any order.
    pub async fn numbered(&self, numbers: impl IntoIterator<Item = i64>) -> Result<Vec<IndexedGame>> {
        let numbers = listed(numbers);
        if numbers.is_empty() {
            return Ok(Vec::new());
        }
        let mut query = self.db.read(SELECT, &[]).uncached();
        query.push(" FROM finished_games AS g WHERE g.number {IN NUMBERS} ? {END}", &[&numbers]);
        indexed(query.all().await?)
    }

    pub async fn last_correction(&self) -> Result<FeedPosition> {
        const SQL: &str = "SELECT number, settled_ms FROM finished_games WHERE corrected ORDER BY number DESC LIMIT 1";
        let (number, at) = self.db.read(SQL, &[]).optional().await?.unwrap_or((0, 0));
        Ok(FeedPosition { number, at: Timestamp(at) })
    }

    pub async fn corrected_after(&self, number: i64) -> Result<Vec<GameId>> {
        const SQL: &str = "SELECT id FROM finished_games WHERE corrected AND number > $1";
        Ok(self.db.read(SQL, &[&number]).all().await?.into_iter().map(GameId).collect())
    }

    /// How many indexed games, of one kind or of any, have their latest result numbered in `(after, through]`.
    pub async fn count_between(&self, game: Option<&str>, after: i64, through: i64) -> Result<i64> {
        const SQL: &str =
            "SELECT count(*) FROM finished_games WHERE number > $1 AND number <= $2 AND game = coalesce($3, game)";
        Ok(self.db.read(SQL, &[&after, &through, &game]).uncached().one().await?)
    }

    /// Those of `games` that are not in the index.
    pub async fn unindexed(&self, mut games: Vec<GameId>) -> Result<Vec<GameId>> {
        const SQL: &str = "SELECT id FROM finished_games WHERE id {IN $1}";
        if !games.is_empty() {
            let rows = self.db.read(SQL, &[&packed(games.iter().map(|id| id.0))]).uncached().all().await?;
            let indexed: HashSet<Uuid> = rows.into_iter().collect();
            games.retain(|id| !indexed.contains(&id.0));
        }
        Ok(games)
    }

    pub async fn is_any_corrected_after(&self, number: i64) -> Result<bool> {
        const SQL: &str = "SELECT count(*) > 0 FROM finished_games WHERE number > $1 AND corrected";
        Ok(self.db.read(SQL, &[&number]).uncached().one().await?)
    }

    /// Fills in the current names of players and tournaments, and who is a bot. An imported game gets its importer and the file's
    /// details.
    pub async fn add_names(&self, games: &mut [IndexedGame]) -> Result<()> {
        const SQL: &str = "SELECT game_id, importer_id, undated, seat, name, claimed_player_id, rating, bot
            FROM import_seats JOIN imports USING (game_id) WHERE game_id {IN $1}";
        let seats = games.iter().flat_map(|game| &game.summary.seats);
        let ids: Vec<PlayerId> = seats.filter_map(|seat| seat.player_id.parse().ok()).collect();
        let players = if ids.is_empty() { Vec::new() } else { self.players.get(&ids).await? };
        let names: HashMap<_, _> = players.into_iter().map(|one| (one.id.to_string(), one)).collect();
        for seat in games.iter_mut().flat_map(|game| &mut game.summary.seats) {
            (seat.name, seat.bot) =
                names.get(&seat.player_id).map(|one| (one.display_name.clone(), one.is_bot)).unwrap_or_default();
        }
        self.add_tournament_names(games).await?;

        let imported = games.iter_mut().filter(|game| game.summary.imported);
        let mut imported: HashMap<_, _> = imported.map(|game| (game.id.0, &mut game.summary)).collect();
        if imported.is_empty() {
            return Ok(());
        }
        let ids = packed(imported.keys().copied());
        let rows: Vec<ImportedSeat> = self.db.read(SQL, &[&ids]).uncached().all().await?;
        for (game, importer, undated, seat, name, claimed, rating, bot) in rows {
            let Some(summary) = imported.get_mut(&game) else { continue };
            (summary.importer_id, summary.undated) = (importer.to_string(), undated == Some(true));
            if let Some(seat) = summary.seats.get_mut(seat as usize) {
                (seat.name, seat.claimed_player_id) = (name, field::id_text(claimed));
                (seat.rating_before, seat.bot) = (rating, bot);
            }
        }
        Ok(())
    }

    async fn add_tournament_names(&self, games: &mut [IndexedGame]) -> Result<()> {
        let places = games.iter_mut().filter_map(|game| game.summary.tournament.as_mut());
        let (ids, places): (Vec<_>, Vec<_>) =
            places.filter_map(|place| Some((place.tournament_id.parse::<TournamentId>().ok()?, place))).unzip();
        if !ids.is_empty() {
            let names = self.tournaments.names(&ids).await?;
            ids.iter().zip(places).for_each(|(id, place)| place.name = names.get(id).cloned().unwrap_or_default());
        }
        Ok(())
    }

    /// Loads the games' logs, notes and names, keeping their order.
    pub async fn load(&self, mut games: Vec<IndexedGame>) -> Result<Vec<StoredGame>> {
        const SQL: &str = "SELECT game_id, notes FROM imports WHERE game_id {IN $1}";
        if games.is_empty() {
            return Ok(Vec::new());
        }
        self.add_names(&mut games).await?;
        let ids: Vec<_> = games.iter().map(|game| game.id.0).collect();
        let imported = packed(games.iter().filter(|game| game.summary.imported).map(|game| game.id.0));
        let mut transaction = self.db.begin_snapshot().await?;
        let notes: Vec<(Uuid, Vec<u8>)> = transaction.query(SQL, &[&imported]).uncached().all().await?;
        let mut logs = read_logs(&mut transaction, &ids).await?;
        transaction.commit().await?;
        let mut notes: HashMap<_, _> = notes.into_iter().collect();
        let stored = |IndexedGame { id, position, summary, .. }| StoredGame {
            id,
            number: position.number,
            summary,
            notes: notes.remove(&id.0),
            log: logs.remove(&id.0).unwrap_or_default(),
        };
        Ok(games.into_iter().map(stored).collect())
    }

    /// One game whole. `None` if there is no such game, or it is live, or its result has not been settled.
    pub async fn game(&self, id: GameId) -> Result<Option<pb::ArchivedGame>> {
        let indexed = self.get(id).await?;
        Ok(self.load(indexed.into_iter().collect()).await?.pop().map(StoredGame::decode).transpose()?)
    }
}
