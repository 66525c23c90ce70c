//! Writing to game logs, many games in one commit.

use async_trait::async_trait;
use qipan_db::{Array, Db, Dialect, Transaction, Value, packed};
use qipan_table::{CorruptLog, Event, GameId, Head, Step, Timestamp};
use qipan_wire::bus::Listing;
use qipan_wire::{ending, log};
use uuid::Uuid;

use crate::repair::queue_ending;
use crate::{OutboxId, Result};

/// One entry, and all that is derived from it, ready to write.
#[derive(Clone)]
pub struct Append {
    pub listing: Listing,
    /// The time of the previous entry. The append fails unless that entry is still the game's head.
    pub previous_at: Timestamp,
    pub entry: Vec<u8>,
    /// The rematch or restart that this entry agrees to, if any.
    pub next_game: Option<GameId>,
    /// What is to be settled, if this entry ends or corrects the game.
    pub ending: Option<Vec<u8>>,
    seat: Option<i16>,
    kind: &'static str,
    action: Option<String>,
    spectators: bool,
    winners: Option<i16>,
    reason: Option<String>,
}

impl Append {
    /// `previous` is the default head for a game's first entry.
    pub fn new(id: GameId, previous: Head, step: &Step) -> Result<Self, CorruptLog> {
        let Step { entry, table } = step;
        let (charter, event) = (table.charter(), entry.main_event());
        Ok(Self {
            listing: Listing::new(id, table),
            previous_at: previous.at,
            entry: log::to_bytes(entry),
            next_game: table.next_game().filter(|_| matches!(event, Some(Event::RestartAgreed { .. }))),
            ending: ending::to_bytes(id, step)?,
            seat: event.and_then(Event::seat).map(|seat| seat.index() as i16),
            kind: event.map_or("", Event::kind),
            action: if let Some(Event::Acted { action, .. }) = event { Some(action.clone()) } else { None },
            spectators: charter.terms.spectators,
            winners: table.outcome().map(|outcome| outcome.winners.bits().into()),
            reason: table.outcome().map(|outcome| outcome.reason.to_string()),
        })
    }

    fn seq(&self) -> i32 {
        self.listing.summary.head.seq.0 as i32
    }

    fn is_first(&self) -> bool {
        self.seq() == 1
    }

    fn players(&self) -> Vec<u8> {
        packed(self.listing.players.iter().map(|player| player.0))
    }
}

/// What one commit did.
#[derive(Debug)]
pub struct Appended {
    /// The games whose entries were written, sorted. For the others, another writer had appended first.
    pub games: Vec<GameId>,
    pub outbox: OutboxId,
}

#[async_trait]
pub trait Appender: Send + Sync {
    /// Commits at once each entry that follows its game's head. `batch` must be sorted by game, one entry a game.
    async fn append(&self, batch: &[&Append]) -> Result<Appended>;

    /// The most entries for one commit.
    fn max_batch(&self) -> usize;

    /// How many commits are worth running at once.
    fn max_concurrent_commits(&self) -> usize;

    /// Whether an entry adds little to the time that a commit takes.
    fn has_cheap_entries(&self) -> bool;
}

#[async_trait]
impl Appender for Db {
    async fn append(&self, batch: &[&Append]) -> Result<Appended> {
        let outbox = OutboxId(Uuid::now_v7());
        let mut games = match self.dialect() {
            Dialect::Postgres => append_to_postgres(self, outbox, batch).await?,
            Dialect::Sqlite => append_to_sqlite(self, outbox, batch).await?,
        };
        games.sort_unstable();
        Ok(Appended { games: games.into_iter().map(GameId).collect(), outbox })
    }

    fn has_cheap_entries(&self) -> bool {
        self.dialect() == Dialect::Postgres
    }

    fn max_batch(&self) -> usize {
        // SQLite takes several statements for each entry, and every other writer waits meanwhile.
        if self.dialect() == Dialect::Postgres { 500 } else { 100 }
    }

    fn max_concurrent_commits(&self) -> usize {
        // One connection is left for heartbeats and reads.
        if self.writers() > 2 { 2 } else { 1 }
    }
}

async fn append_to_postgres(db: &Db, outbox: OutboxId, batch: &[&Append]) -> Result<Vec<Uuid>> {
    const SQL: &str = "SELECT append_entries($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16,
        $17, $18, $19, $20, $21, $22)";
    fn column<'a, T>(batch: &[&'a Append], value: impl Fn(&'a Append) -> T) -> Array<T> {
        Array::of(batch.iter().copied(), value)
    }
    let query = db.write(
        SQL,
        &[
            &outbox.0,
            &column(batch, |row| row.listing.id.0),
            &column(batch, Append::seq),
            &column(batch, |row| row.listing.summary.head.at.0),
            &column(batch, |row| row.previous_at.0),
            &column(batch, |row| row.seat),
            &column(batch, |row| row.kind),
            &column(batch, |row| row.action.as_deref()),
            &column(batch, |row| row.entry.as_slice()),
            &column(batch, |row| row.listing.summary.plies as i32),
            &column(batch, |row| i16::from(row.listing.summary.to_act.bits())),
            &column(batch, |row| row.listing.summary.deadline.map(|at| at.0)),
            &column(batch, |row| i16::from(row.listing.summary.expected.bits())),
            &column(batch, |row| i16::from(row.listing.summary.absent.bits())),
            &column(batch, |row| row.listing.seats.as_slice()),
            &column(batch, |row| row.winners),
            &column(batch, |row| row.reason.as_deref()),
            &column(batch, |row| row.is_first().then_some(row.listing.game.as_str())),
            &column(batch, |row| row.is_first().then(|| row.players())),
            &column(batch, |row| row.spectators),
            &column(batch, |row| row.next_game.map(|id| id.0)),
            &column(batch, |row| row.ending.as_deref()),
        ],
    );
    Ok(query.rows().await?.first().map(|row| row.array(0)).transpose()?.unwrap_or_default())
}

async fn append_to_sqlite(db: &Db, outbox: OutboxId, batch: &[&Append]) -> Result<Vec<Uuid>> {
    let mut transaction = db.begin().await?;
    let mut appended = Vec::new();
    for row in batch {
        if append_one_to_sqlite(&mut transaction, row).await? {
            appended.push(row.listing.id.0);
        }
    }
    if !appended.is_empty() {
        let (at, games) = (batch.iter().map(|row| row.listing.summary.head.at.0).max(), packed(appended.clone()));
        transaction.query("INSERT INTO outbox VALUES ($1, $2, $3)", &[&outbox.0, &at, &games]).execute().await?;
    }
    transaction.commit().await?;
    Ok(appended)
}

/// Does for one row what the Postgres function `append_entries` does.
async fn append_one_to_sqlite(transaction: &mut Transaction, row: &Append) -> Result<bool> {
    const CREATE: &str =
        "INSERT INTO games (id, game, players, spectators) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
    const MOVE_HEAD: &str = "UPDATE games SET head = $2, head_ms = $3, plies = $5, to_act = $6, deadline_ms = $7,
            expected = $8, absent = $9, seats = $10, winners = $11, reason = $12,
            ended_ms = CASE WHEN $7 IS NULL THEN coalesce(ended_ms, $3) END
        WHERE id = $1 AND head = $2 - 1 AND head_ms = $4";
    const LOG: &str =
        "INSERT INTO game_log VALUES ($1, $2, datetime($3 / 1000.0, 'unixepoch', 'subsec'), $4, $5, $6, $7)";
    const SEAT: &str = "INSERT INTO live_players VALUES ($1, $2) ON CONFLICT DO NOTHING";
    let (id, summary) = (row.listing.id.0, &row.listing.summary);
    let (seq, at) = (row.seq(), summary.head.at.0);
    if row.is_first() {
        transaction.query(CREATE, &[&id, &row.listing.game, &row.players(), &row.spectators]).execute().await?;
    }
    let head: &[&dyn Value] = &[
        &id,
        &seq,
        &at,
        &row.previous_at.0,
        &i64::from(summary.plies),
        &i16::from(summary.to_act.bits()),
        &summary.deadline.map(|at| at.0),
        &i16::from(summary.expected.bits()),
        &i16::from(summary.absent.bits()),
        &row.listing.seats,
        &row.winners,
        &row.reason,
    ];
    if transaction.query(MOVE_HEAD, head).execute().await? == 0 {
        return Ok(false);
    }
    transaction.query(LOG, &[&id, &seq, &at, &row.seat, &row.kind, &row.action, &row.entry]).execute().await?;
    for player in row.listing.players.iter().filter(|_| row.is_first()) {
        transaction.query(SEAT, &[&id, &player.0]).execute().await?;
    }
    if summary.is_over() {
        transaction.query("DELETE FROM live_players WHERE game_id = $1", &[&id]).execute().await?;
    }
    if let Some(ending) = &row.ending {
        queue_ending(transaction, row.listing.id, seq, summary.head.at, ending).await?;
    }
    if let Some(next) = row.next_game {
        transaction.query("INSERT INTO restarts VALUES ($1, $2)", &[&next.0, &id]).execute().await?;
    }
    Ok(true)
}
