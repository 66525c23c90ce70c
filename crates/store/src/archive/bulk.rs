//! Reading and writing many logs at once, which each dialect does best in its own way.

use std::collections::HashMap;

use qipan_table::{Entry, Event};
use qipan_wire::log;
use sqlx::{PgConnection, QueryBuilder, SqliteConnection};
use uuid::Uuid;

use crate::Result;

/// Each game's encoded entries, in order.
pub(super) type EncodedLogs = HashMap<Uuid, Vec<Vec<u8>>>;

#[derive(Clone, Debug)]
pub(super) struct LogRow {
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

pub(super) trait Bulk {
    fn read_logs(&mut self, games: &[Uuid]) -> impl Future<Output = Result<EncodedLogs>> + Send;
    fn write_logs(&mut self, rows: &[&LogRow]) -> impl Future<Output = Result<()>> + Send;
}

impl Bulk for PgConnection {
    async fn read_logs(&mut self, games: &[Uuid]) -> Result<EncodedLogs> {
        // A row for each game, since a row for each entry costs more to send than the entry does to fold.
        const SQL: &str =
            "SELECT id, ARRAY(SELECT entry FROM game_log WHERE game_id = id ORDER BY seq) FROM unnest($1) AS id";
        let rows: Vec<(Uuid, Vec<Vec<u8>>)> = sqlx::query_as(SQL).bind(games).fetch_all(self).await?;
        Ok(rows.into_iter().collect())
    }

    async fn write_logs(&mut self, rows: &[&LogRow]) -> Result<()> {
        const SQL: &str = "INSERT INTO game_log
            SELECT id, seq, to_timestamp(at / 1000.0::float8), seat, kind, action, entry
            FROM unnest($1, $2, $3, $4, $5, $6, $7) AS b (id, seq, at, seat, kind, action, entry)";
        fn column<'a, T>(rows: &[&'a LogRow], value: impl Fn(&'a LogRow) -> T) -> Vec<T> {
            rows.iter().copied().map(value).collect()
        }
        let query = sqlx::query(SQL)
            .bind(column(rows, |row| row.game_id))
            .bind(column(rows, |row| row.seq))
            .bind(column(rows, |row| row.at_ms))
            .bind(column(rows, |row| row.seat))
            .bind(column(rows, |row| row.kind))
            .bind(column(rows, |row| row.action.as_deref()))
            .bind(column(rows, |row| row.entry.as_slice()));
        query.execute(self).await?;
        Ok(())
    }
}

impl Bulk for SqliteConnection {
    async fn read_logs(&mut self, games: &[Uuid]) -> Result<EncodedLogs> {
        const SQL: &str = "SELECT entry FROM game_log WHERE game_id = $1 ORDER BY seq";
        let mut logs = EncodedLogs::new();
        for &game in games {
            logs.insert(game, sqlx::query_scalar(SQL).bind(game).fetch_all(&mut *self).await?);
        }
        Ok(logs)
    }

    async fn write_logs(&mut self, rows: &[&LogRow]) -> Result<()> {
        const ROWS_A_STATEMENT: usize = 500;
        for rows in rows.chunks(ROWS_A_STATEMENT) {
            let mut query = QueryBuilder::new("INSERT INTO game_log ");
            query.push_values(rows, |mut values, row| {
                values.push_bind(row.game_id).push_bind(row.seq).push("datetime(").push_bind_unseparated(row.at_ms);
                values.push_unseparated(" / 1000.0, 'unixepoch', 'subsec')").push_bind(row.seat).push_bind(row.kind);
                values.push_bind(&row.action).push_bind(&row.entry);
            });
            query.build().persistent(false).execute(&mut *self).await?;
        }
        Ok(())
    }
}
