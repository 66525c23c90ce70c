//! Keeping games that were played elsewhere. Each arrives finished, so no other service has anything to do for it.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use prost::Message;
use qipan_db::{Db, Transaction, packed};
use qipan_games::Millis;
use qipan_interfaces::{ImportedNames, Player, PlayerDirectory, ResultFeed, SettledResult};
use qipan_log::{HeadRow, LogRow, Result, insert_heads, write_logs};
use qipan_table::{CorruptLog, Entry, GameId, PlayerId, RequestId, Table, Timestamp};
use qipan_wire::internal::Effects;
use qipan_wire::{archive, ending, pb};
use uuid::Uuid;

use super::index::{IndexRows, insert_index_rows};

const QUOTA_SPAN: Millis = Millis::days(1);

/// A checked game, ready to write under a fresh id.
#[derive(Clone, Debug)]
pub struct Import {
    pub id: GameId,
    pub fingerprint: Uuid,
    /// An import with one of these is the same game too.
    earlier_fingerprints: Vec<Uuid>,
    pub bytes: usize,
    log: Vec<LogRow>,
    head: HeadRow,
    result: pb::GameResult,
    summary: pb::GameSummary,
    notes: Vec<u8>,
}

impl Import {
    /// `table` is the fold of `entries`. `summary` holds what the file said of its date and its seats.
    pub fn new(
        entries: &[Entry],
        table: &Table,
        summary: pb::GameSummary,
        notes: &pb::Notes,
        fingerprint: Uuid,
        earlier_fingerprints: Vec<Uuid>,
    ) -> Result<Self, CorruptLog> {
        let (id, notes) = (GameId(Uuid::now_v7()), notes.encode_to_vec());
        let result = ending::last_seq(entries).and_then(|seq| ending::result(id, seq, table));
        let result = result.filter(|result| result.imported).ok_or(CorruptLog("it is not a finished import"))?;
        let log: Vec<_> = entries.iter().map(|entry| LogRow::new(id.0, entry)).collect();
        let names = summary.seats.iter().map(|seat| seat.name.len());
        let bytes = log.iter().map(|row| row.entry.len()).chain(names).sum::<usize>();
        Ok(Self {
            id,
            fingerprint,
            earlier_fingerprints,
            bytes: bytes + notes.len(),
            log,
            head: HeadRow::new(id, table),
            result,
            summary,
            notes,
        })
    }

    pub fn entries(&self) -> usize {
        self.log.len()
    }

    fn fingerprints(&self) -> impl Iterator<Item = Uuid> {
        std::iter::once(self.fingerprint).chain(self.earlier_fingerprints.iter().copied())
    }
}

fn claimed_id(seat: &pb::SeatSummary) -> Option<Uuid> {
    Uuid::try_parse(&seat.claimed_player_id).ok()
}

/// The least or the greatest of a game's ratings, if every seat has one.
fn extreme_rating(summary: &pb::GameSummary, pick: fn(f64, f64) -> f64) -> Option<f64> {
    summary.seats.iter().map(|seat| seat.rating_before).reduce(|a, b| Some(pick(a?, b?)))?
}

/// What one player may import in a day.
#[derive(Clone, Copy, Debug)]
pub struct ImportQuota {
    pub games: i64,
    pub bytes: i64,
}

#[derive(Clone, Debug)]
pub struct Importer {
    pub player: PlayerId,
    pub request: Option<RequestId>,
    pub quota: Option<ImportQuota>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportOutcome {
    /// Now, or by an earlier attempt at the same request.
    Imported(GameId),
    Duplicate(GameId),
    OverQuota,
}

/// The fingerprint, the game and the request of an earlier import.
type EarlierImport = (Uuid, Uuid, Option<String>);

fn outcomes(
    importer: &Importer,
    games: &[Import],
    earlier: Vec<EarlierImport>,
    mut used: (i64, i64),
) -> Vec<ImportOutcome> {
    let request = importer.request.as_ref().map(RequestId::as_str);
    let earlier: HashMap<_, _> =
        earlier.into_iter().map(|(fingerprint, id, by)| (fingerprint, (GameId(id), by))).collect();
    let outcome = |game: &Import| match game.fingerprints().find_map(|fingerprint| earlier.get(&fingerprint)) {
        Some((id, by)) if request.is_some() && by.as_deref() == request => ImportOutcome::Imported(*id),
        Some((id, _)) => ImportOutcome::Duplicate(*id),
        None => {
            let (count, bytes) = (used.0 + 1, used.1 + game.bytes as i64);
            if importer.quota.is_some_and(|quota| count > quota.games || bytes > quota.bytes) {
                return ImportOutcome::OverQuota;
            }
            used = (count, bytes);
            ImportOutcome::Imported(game.id)
        }
    };
    games.iter().map(outcome).collect()
}

/// The rows of `import_seats`: game, seat and the file's details. An erased player gets their pseudonym, not the name.
fn seat_rows(games: &[&Import], erased: Vec<Player>) -> Vec<(Uuid, i16, pb::SeatSummary)> {
    let pseudonyms: HashMap<_, _> = erased.into_iter().map(|player| (player.id.0, player.display_name)).collect();
    let mut rows = Vec::new();
    for game in games {
        for (seat, mut seated) in (0..).zip(game.summary.seats.iter().cloned()) {
            if let Some(pseudonym) = claimed_id(&seated).and_then(|id| pseudonyms.get(&id)) {
                seated.name.clone_from(pseudonym);
            }
            rows.push((game.id.0, seat, seated));
        }
    }
    rows
}

#[derive(Clone)]
pub struct Imports {
    pub(crate) db: Db,
    pub(crate) players: Arc<dyn PlayerDirectory>,
    pub(crate) results: Arc<dyn ResultFeed>,
}

impl Imports {
    /// So that a statement binds far fewer values than SQLite allows.
    pub const MAX_BATCH: usize = 200;

    /// Commits at once those of the games that are new to the importer. Their fingerprints must differ.
    pub async fn add(&self, importer: &Importer, games: &[Import], now: Timestamp) -> Result<Vec<ImportOutcome>> {
        const USED: &str = "SELECT count(*), CAST(coalesce(sum(bytes), 0) AS bigint) FROM imports
            WHERE importer_id = $1 AND imported_ms > $2";
        // An import outgrows the table's statistics. The order, and a fresh plan, keep this to the index of fingerprints.
        const EARLIER: &str = "SELECT fingerprint, game_id, request_id FROM imports
            WHERE fingerprint {IN $1} AND importer_id = $2 ORDER BY fingerprint";
        let (player, request) = (importer.player.0, importer.request.as_ref().map(RequestId::as_str));
        let fingerprints = packed(games.iter().flat_map(Import::fingerprints));
        let claims: Vec<_> =
            games.iter().flat_map(|game| &game.summary.seats).filter_map(claimed_id).map(PlayerId).collect();
        let mut transaction = self.db.begin_brief().await?;
        transaction.lock(player).await?;
        let earlier = transaction.query(EARLIER, &[&fingerprints, &player]).uncached().all().await?;
        let mut used = (0, 0);
        if importer.quota.is_some() {
            used = transaction.query(USED, &[&player, &(now - QUOTA_SPAN).0]).one().await?;
        }
        let outcomes = outcomes(importer, games, earlier, used);
        let new: Vec<_> = games.iter().filter(|game| outcomes.contains(&ImportOutcome::Imported(game.id))).collect();
        if new.is_empty() {
            return Ok(outcomes);
        }

        let seats = seat_rows(&new, self.players.erased(&mut transaction, &claims).await?);
        let mut insert =
            transaction.insert("INSERT INTO import_seats (game_id, seat, claimed_player_id, name, rating, bot)");
        for (game, seat, seated) in &seats {
            insert.row(&[game, seat, &claimed_id(seated), &seated.name, &seated.rating_before, &seated.bot]);
        }
        insert.execute().await?;
        let mut insert = transaction.insert(
            "INSERT INTO imports (game_id, importer_id, fingerprint, imported_ms, bytes, request_id, notes, undated,
                    min_rating, max_rating)",
        );
        for game in &new {
            insert.row(&[
                &game.id.0,
                &player,
                &game.fingerprint,
                &now.0,
                &(game.bytes as i64),
                &request,
                &game.notes,
                &game.summary.undated,
                &extreme_rating(&game.summary, f64::min),
                &extreme_rating(&game.summary, f64::max),
            ]);
        }
        insert.execute().await?;
        insert_heads(&mut transaction, &new.iter().map(|game| &game.head).collect::<Vec<_>>()).await?;
        write_logs(&mut transaction, &new.iter().flat_map(|game| &game.log).collect::<Vec<_>>()).await?;

        // Last, since it locks the result feed, which blocks settling until the commit.
        let results: Vec<_> = new.iter().map(|game| (game.id, &game.result)).collect();
        let (positions, effects) =
            (self.results.add_imported(&mut transaction, &results, now).await?, &Effects::default());
        let index_rows = |((game, result), position)| IndexRows::new(SettledResult { game, position, result, effects });
        insert_index_rows(&mut transaction, &results.into_iter().zip(positions).map(index_rows).collect::<Vec<_>>())
            .await?;
        transaction.commit().await?;
        Ok(outcomes)
    }

    /// Up to `limit` imports whose dates, ratings and bots are yet to be stored by [`Imports::backfill`].
    pub async fn awaiting_backfill(&self, limit: u32) -> Result<Vec<GameId>> {
        const SQL: &str = "SELECT game_id FROM imports WHERE undated IS NULL ORDER BY game_id LIMIT $1";
        let ids: Vec<Uuid> = self.db.read(SQL, &[&i64::from(limit)]).all().await?;
        Ok(ids.into_iter().map(GameId).collect())
    }

    /// Stores what each summary says of its game's date, ratings and bots.
    pub async fn backfill(&self, games: &[(GameId, pb::GameSummary)]) -> Result<()> {
        const GAME: &str =
            "UPDATE imports SET undated = $2, min_rating = $3, max_rating = $4 WHERE game_id = $1 AND undated IS NULL";
        const SEAT: &str = "UPDATE import_seats SET rating = $3, bot = $4 WHERE game_id = $1 AND seat = $2";
        let mut transaction = self.db.begin_brief().await?;
        for (id, summary) in games {
            let (least, most) = (extreme_rating(summary, f64::min), extreme_rating(summary, f64::max));
            if transaction.query(GAME, &[&id.0, &summary.undated, &least, &most]).execute().await? == 0 {
                continue;
            }
            for (seat, seated) in (0_i16..).zip(&summary.seats) {
                transaction.query(SEAT, &[&id.0, &seat, &seated.rating_before, &seated.bot]).execute().await?;
            }
        }
        transaction.commit().await?;
        Ok(())
    }

    /// `None` unless the game was imported.
    pub async fn importer(&self, game: GameId) -> Result<Option<PlayerId>> {
        const SQL: &str = "SELECT importer_id FROM imports WHERE game_id = $1";
        Ok(self.db.read(SQL, &[&game.0]).optional().await?.map(PlayerId))
    }

    /// Removes an imported game's names, tags and comments.
    pub async fn redact(&self, game: GameId) -> Result<()> {
        const READ: &str = "SELECT notes FROM imports WHERE game_id = $1";
        const NOTES: &str = "UPDATE imports SET notes = $2 WHERE game_id = $1";
        const NAMES: &str = "UPDATE import_seats SET name = '', claimed_player_id = NULL WHERE game_id = $1";
        let mut transaction = self.db.begin().await?;
        let stored: Vec<u8> = transaction.query(READ, &[&game.0]).one().await?;
        let mut notes = pb::Notes::decode(&*stored).map_err(|_| CorruptLog("its notes cannot be decoded"))?;
        archive::redact(&mut notes);
        transaction.query(NOTES, &[&game.0, &notes.encode_to_vec()]).execute().await?;
        transaction.query(NAMES, &[&game.0]).execute().await?;
        transaction.commit().await?;
        Ok(())
    }
}

pub struct ImportSeats;

#[async_trait]
impl ImportedNames for ImportSeats {
    async fn replace(&self, transaction: &mut Transaction, player: &Player) -> Result<()> {
        const SQL: &str = "UPDATE import_seats SET name = $2 WHERE claimed_player_id = $1";
        transaction.query(SQL, &[&player.id.0, &player.display_name]).execute().await?;
        Ok(())
    }
}
