//! Reading and writing many logs at once, which each dialect does best in its own way.

use std::collections::HashMap;

use qipan_db::{Array, Dialect, Transaction, Value};
use qipan_table::{Entry, Event};
use qipan_wire::log;
use uuid::Uuid;

use crate::Result;

/// Each game's encoded entries, in order.
pub type EncodedLogs = HashMap<Uuid, Vec<Vec<u8>>>;

#[derive(Clone, Debug)]
pub struct LogRow {
    game_id: Uuid,
    seq: i32,
    at_ms: i64,
    seat: Option<i16>,
    kind: &'static str,
    action: Option<String>,
    pub entry: Vec<u8>,
}

impl LogRow {
    pub fn new(game_id: Uuid, entry: &Entry) -> Self {
        let event = entry.main_event();
        Self {
            game_id,
            seq: entry.head.seq.0 as i32,
            at_ms: entry.head.at.0,
            seat: event.and_then(Event::seat).map(|seat| seat.index() as i16),
            kind: event.map_or("", Event::kind),
            action: if let Some(Event::Acted { action, .. }) = event { Some(action.clone()) } else { None },
            entry: log::to_bytes(entry),
        }
    }
}

/// Reads the whole logs of many games.
pub async fn read_logs(transaction: &mut Transaction, games: &[Uuid]) -> Result<EncodedLogs> {
    // A row for each game, since a row for each entry costs more to send than the entry does to replay.
    const POSTGRES: &str =
        "SELECT id, ARRAY(SELECT entry FROM game_log WHERE game_id = id ORDER BY seq) FROM unnest($1) AS id";
    const SQLITE: &str = "SELECT entry FROM game_log WHERE game_id = $1 ORDER BY seq";
    let mut logs = EncodedLogs::new();
    if transaction.dialect() == Dialect::Postgres {
        for row in transaction.query(POSTGRES, &[&Array(games.to_vec())]).rows().await? {
            logs.insert(row.get(0)?, row.array(1)?);
        }
    } else {
        for game in games {
            logs.insert(*game, transaction.query(SQLITE, &[game]).all().await?);
        }
    }
    Ok(logs)
}

/// Writes entries without the checks of an append, for games that arrive finished.
pub async fn write_logs(transaction: &mut Transaction, rows: &[&LogRow]) -> Result<()> {
    // In FROM, `unnest` would first copy each array to a temporary store.
    const POSTGRES: &str =
        "INSERT INTO game_log SELECT unnest($1), unnest($2), to_timestamp(unnest($3) / 1000.0::float8),
        unnest($4), unnest($5), unnest($6), unnest($7)";
    const SQLITE_ROW: &str = "(?, ?, datetime(? / 1000.0, 'unixepoch', 'subsec'), ?, ?, ?, ?)";
    const SQLITE_ROWS_A_STATEMENT: usize = 500;
    if transaction.dialect() == Dialect::Postgres {
        let columns: &[&dyn Value] = &[
            &Array::of(rows, |row| row.game_id),
            &Array::of(rows, |row| row.seq),
            &Array::of(rows, |row| row.at_ms),
            &Array::of(rows, |row| row.seat),
            &Array::of(rows, |row| row.kind),
            &Array::of(rows, |row| row.action.as_deref()),
            &Array::of(rows, |row| row.entry.as_slice()),
        ];
        transaction.query(POSTGRES, columns).execute().await?;
        return Ok(());
    }
    for rows in rows.chunks(SQLITE_ROWS_A_STATEMENT) {
        let mut query = transaction.query("INSERT INTO game_log VALUES ", &[]).uncached();
        for (index, LogRow { game_id, seq, at_ms, seat, kind, action, entry }) in rows.iter().enumerate() {
            query.push(if index == 0 { "" } else { ", " }, &[]);
            query.push(SQLITE_ROW, &[game_id, seq, at_ms, seat, kind, action, entry]);
        }
        query.execute().await?;
    }
    Ok(())
}
