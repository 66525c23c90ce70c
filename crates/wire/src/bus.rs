//! The messages between services.

use qipan_games::SeatSet;
use qipan_table::{GameId, Head, PlayerId, Seq, Summary, Timestamp};
use uuid::Uuid;

use crate::field::seat_numbers;
use crate::{ApiError, internal, pb};

/// What anyone may know of a game: a row of the games table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub id: GameId,
    pub game: String,
    pub players: Vec<PlayerId>,
    pub summary: Summary,
}

impl Listing {
    pub fn encode(&self) -> pb::GameListing {
        pb::GameListing {
            game_id: self.id.to_string(),
            game: self.game.clone(),
            player_ids: self.players.iter().map(ToString::to_string).collect(),
            seq: self.summary.head.seq.0,
            plies: self.summary.plies,
            to_act: seat_numbers(self.summary.to_act),
            over: self.summary.is_over(),
        }
    }

    /// A commit message that carries the game's head but no log entry.
    pub fn into_commit(self) -> internal::Commit {
        let Summary { head, plies, to_act, deadline, expected, absent } = self.summary;
        let summary = internal::Summary {
            seq: head.seq.0,
            time_ms: head.at.0,
            plies,
            to_act: to_act.bits().into(),
            deadline_ms: deadline.map(|at| at.0),
            expected: expected.bits().into(),
            absent: absent.bits().into(),
        };
        internal::Commit {
            game_id: self.id.0.into(),
            game: self.game,
            player_ids: self.players.iter().map(|player| player.0.into()).collect(),
            summary: Some(summary),
            ..Default::default()
        }
    }

    pub fn of_commit(commit: &internal::Commit) -> Result<Self, ApiError> {
        let (id, summary) = commit_summary(commit)?;
        let players = commit.player_ids.iter().map(|id| uuid(id).map(PlayerId)).collect::<Result<_, _>>()?;
        Ok(Self { id, game: commit.game.clone(), players, summary })
    }
}

pub fn commit_summary(commit: &internal::Commit) -> Result<(GameId, Summary), ApiError> {
    let summary = commit.summary.ok_or_else(|| ApiError::field("summary", "is required"))?;
    let seats = |bits: u32| SeatSet::from_bits(bits as u8);
    let summary = Summary {
        head: Head { seq: Seq(summary.seq), at: Timestamp(summary.time_ms) },
        plies: summary.plies,
        to_act: seats(summary.to_act),
        deadline: summary.deadline_ms.map(Timestamp),
        expected: seats(summary.expected),
        absent: seats(summary.absent),
    };
    Ok((GameId(uuid(&commit.game_id)?), summary))
}

pub fn uuid(bytes: &[u8]) -> Result<Uuid, ApiError> {
    Uuid::from_slice(bytes).map_err(|_| ApiError::field("an id", "must be 16 bytes"))
}

pub fn encode_ids(ids: impl IntoIterator<Item = Uuid>) -> internal::Ids {
    internal::Ids { ids: ids.into_iter().map(Into::into).collect(), traceparents: Vec::new() }
}

pub fn decode_ids(ids: &internal::Ids) -> Result<Vec<Uuid>, ApiError> {
    ids.ids.iter().map(|id| uuid(id)).collect()
}
