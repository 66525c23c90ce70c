//! Until when each player who has a seat in a room counts as being there.

use std::collections::HashMap;

use qipan_log::Result;
use qipan_table::{PlayerId, Timestamp};
use uuid::Uuid;

use super::{RoomId, Rooms};

impl Rooms {
    /// Each stream has its own row. A player's other calls share one, with no `stream`.
    pub async fn mark_present(
        &self,
        room: RoomId,
        player: PlayerId,
        stream: Option<Uuid>,
        until: Timestamp,
    ) -> Result<()> {
        const SQL: &str = "INSERT INTO room_presence VALUES ($1, $2, $3, $4)
            ON CONFLICT (room_id, player_id, stream_id) DO UPDATE SET until_ms = $4";
        self.db.write(SQL, &[&room.0, &player.0, &stream.unwrap_or_default(), &until.0]).execute().await?;
        Ok(())
    }

    pub async fn clear_presence(&self, room: RoomId, player: PlayerId, stream: Uuid) -> Result<()> {
        const SQL: &str = "DELETE FROM room_presence WHERE room_id = $1 AND player_id = $2 AND stream_id = $3";
        self.db.write(SQL, &[&room.0, &player.0, &stream]).execute().await?;
        Ok(())
    }

    pub async fn present_until(&self, room: RoomId) -> Result<HashMap<PlayerId, Timestamp>> {
        const SQL: &str = "SELECT player_id, max(until_ms) FROM room_presence WHERE room_id = $1 GROUP BY player_id";
        let rows: Vec<(Uuid, i64)> = self.db.read(SQL, &[&room.0]).all().await?;
        Ok(rows.into_iter().map(|(player, until)| (PlayerId(player), Timestamp(until))).collect())
    }
}
