//! Until when each player who has a seat in a room counts as being there.

use std::collections::HashMap;

use qipan_table::{PlayerId, Timestamp};
use uuid::Uuid;

use crate::{Result, RoomId, Rooms};

impl Rooms {
    pub async fn mark_present(&self, room: RoomId, player: PlayerId, until: Timestamp) -> Result<()> {
        const SQL: &str = "INSERT INTO room_presence VALUES ($1, $2, $3) ON CONFLICT (room_id, player_id) DO UPDATE SET until_ms = $3";
        write_to!(self, |pool| {
            sqlx::query(SQL).bind(room.0).bind(player.0).bind(until.0).execute(pool).await?;
        })
    }

    /// Cuts short a presence that was marked until `marked`, unless it has been marked again since.
    pub async fn mark_gone(&self, room: RoomId, player: PlayerId, marked: Timestamp, at: Timestamp) -> Result<()> {
        const SQL: &str =
            "UPDATE room_presence SET until_ms = $4 WHERE room_id = $1 AND player_id = $2 AND until_ms = $3";
        write_to!(self, |pool| {
            sqlx::query(SQL).bind(room.0).bind(player.0).bind(marked.0).bind(at.0).execute(pool).await?;
        })
    }

    pub async fn present_until(&self, room: RoomId) -> Result<HashMap<PlayerId, Timestamp>> {
        const SQL: &str = "SELECT player_id, until_ms FROM room_presence WHERE room_id = $1";
        let rows: Vec<(Uuid, i64)> = read!(self, |pool| sqlx::query_as(SQL).bind(room.0).fetch_all(pool).await?)?;
        Ok(rows.into_iter().map(|(player, until)| (PlayerId(player), Timestamp(until))).collect())
    }
}
