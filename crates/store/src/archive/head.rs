//! A game's whole row in `games`, for those who write it without appending.

use prost::Message;
use qipan_table::{GameId, Table};
use qipan_wire::internal::SeatStatuses;
use qipan_wire::table::encode_seat_status;
use uuid::Uuid;

use crate::db::packed;

#[derive(Clone, Debug, PartialEq, sqlx::FromRow)]
pub(super) struct HeadRow {
    pub id: Uuid,
    pub head_ms: i64,
    pub deadline_ms: Option<i64>,
    pub ended_ms: Option<i64>,
    pub head: i32,
    pub plies: i32,
    pub to_act: i16,
    pub expected: i16,
    pub absent: i16,
    pub winners: Option<i16>,
    pub spectators: bool,
    pub seats: Vec<u8>,
    pub game: String,
    pub players: Vec<u8>,
    pub reason: Option<String>,
}

impl HeadRow {
    pub fn new(id: GameId, table: &Table) -> Self {
        let (summary, charter) = (table.summary(), table.charter());
        Self {
            id: id.0,
            head_ms: summary.head.at.0,
            deadline_ms: summary.deadline.map(|at| at.0),
            ended_ms: table.ended_at().map(|at| at.0),
            head: summary.head.seq.0 as i32,
            plies: summary.plies as i32,
            to_act: summary.to_act.bits().into(),
            expected: summary.expected.bits().into(),
            absent: summary.absent.bits().into(),
            winners: table.outcome().map(|outcome| outcome.winners.bits().into()),
            spectators: charter.terms.spectators,
            seats: SeatStatuses { seats: table.seat_statuses().map(encode_seat_status).collect() }.encode_to_vec(),
            game: charter.terms.game.id.to_owned(),
            players: packed(charter.players.iter().map(|player| player.0)),
            reason: table.outcome().map(|outcome| outcome.reason.to_string()),
        }
    }
}

macro_rules! write_head {
    ($transaction:ident, $rows:ident, $on_conflict:literal) => {
        insert_rows!(
            $transaction,
            "games (id, head_ms, deadline_ms, ended_ms, head, plies, to_act, expected, absent, winners, spectators,
                seats, game, players, reason)",
            $rows,
            |row| [
                row.id,
                row.head_ms,
                row.deadline_ms,
                row.ended_ms,
                row.head,
                row.plies,
                row.to_act,
                row.expected,
                row.absent,
                row.winners,
                row.spectators,
                &row.seats,
                &row.game,
                &row.players,
                &row.reason
            ],
            $on_conflict
        )
    };
}
pub(super) use write_head;
