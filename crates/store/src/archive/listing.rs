//! A finished game's rows in `finished_games` and `finished_seats`, which are written with each of its results.

use prost::Message;
use qipan_table::GameId;
use qipan_wire::internal::{Effects, Skill};
use qipan_wire::{archive, pb};
use uuid::Uuid;

use crate::FeedMark;

#[derive(Clone, Debug, PartialEq, sqlx::FromRow)]
pub(crate) struct GameRow {
    pub id: Uuid,
    pub number: i64,
    pub settled_ms: i64,
    pub started_ms: i64,
    pub ended_ms: i64,
    pub min_rating: Option<f64>,
    pub max_rating: Option<f64>,
    pub seq: i32,
    pub plies: i32,
    pub revision: i32,
    pub winners: i16,
    pub rated: bool,
    pub imported: bool,
    pub corrected: bool,
    pub game: String,
    pub options: String,
    pub result: String,
    pub reason: String,
    pub summary: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, sqlx::FromRow)]
pub(crate) struct SeatRow {
    pub game_id: Uuid,
    pub player_id: Option<Uuid>,
    pub ended_ms: i64,
    pub score: Option<f64>,
    pub rating_before: Option<f64>,
    pub rating_after: Option<f64>,
    pub seat: i16,
    pub place: Option<i16>,
    pub repeated: bool,
    pub result: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rows {
    pub game: GameRow,
    pub seats: Vec<SeatRow>,
}

impl Rows {
    pub fn new(id: GameId, mark: FeedMark, result: &pb::GameResult, effects: &Effects) -> Self {
        let mut summary = archive::summary(result);
        // It is kept in its column alone, which rows from before that column have too.
        let revision = std::mem::take(&mut summary.revision) as i32;
        // To the hundredth, which every reader of JSON and CSV gets back exactly.
        let rating =
            |skills: &[Skill], seat: usize| skills.get(seat).map(|skill| (skill.rating * 100.0).round() / 100.0);
        for (seat, seated) in summary.seats.iter_mut().enumerate() {
            seated.rating_before = rating(&effects.skills_before, seat);
            seated.rating_after = rating(&effects.skills_after, seat);
        }
        let (outcome, terms) = (result.outcome.clone().unwrap_or_default(), result.terms.clone().unwrap_or_default());
        let seat_row = |(seat, seated): (usize, &pb::SeatSummary)| SeatRow {
            game_id: id.0,
            player_id: Uuid::try_parse(&seated.player_id).ok(),
            ended_ms: result.end_time_ms,
            score: outcome.scores.get(seat).copied(),
            rating_before: seated.rating_before,
            rating_after: seated.rating_after,
            seat: seat as i16,
            place: outcome.ranks.get(seat).map(|rank| *rank as i16),
            repeated: result.player_ids[..seat].contains(&result.player_ids[seat]),
            result: archive::seat_result(&outcome, seat).to_owned(),
        };
        let ratings = || summary.seats.iter().filter_map(|seat| seat.rating_before);
        let options: Vec<_> = terms.options.iter().map(|(name, value)| option_text(name, value)).collect();
        let game = GameRow {
            id: id.0,
            number: mark.number,
            settled_ms: mark.at.0,
            started_ms: result.start_time_ms,
            ended_ms: result.end_time_ms,
            min_rating: ratings().reduce(f64::min),
            max_rating: ratings().reduce(f64::max),
            seq: result.seq as i32,
            plies: result.plies as i32,
            revision,
            winners: outcome.winners.iter().filter_map(|seat| 1_i16.checked_shl(*seat)).fold(0, |all, bit| all | bit),
            rated: result.rated,
            imported: result.imported,
            corrected: !result.ruling_reason.is_empty(),
            game: terms.game,
            options: format!("{{{}}}", options.join(",")),
            result: archive::game_result(&outcome).to_owned(),
            reason: outcome.reason.clone(),
            summary: summary.encode_to_vec(),
        };
        Self { game, seats: summary.seats.iter().enumerate().map(seat_row).collect() }
    }
}

/// One member of the `options` object.
pub(crate) fn option_text(name: &str, value: &str) -> String {
    format!("{}:{}", serde_json::Value::from(name), serde_json::Value::from(value))
}

/// Replaces the rows of at most 200 games, in a transaction that holds the lock on `results_head`.
macro_rules! write_listings {
    ($interface:expr, $transaction:ident, $listings:expr) => {{
        let listings: &[$crate::archive::listing::Rows] = $listings;
        let ids = $crate::db::packed(listings.iter().map(|rows| rows.game.id));
        let clear = [
            with_ids!($interface, "DELETE FROM finished_games WHERE id"),
            with_ids!($interface, "DELETE FROM finished_seats WHERE game_id"),
        ];
        for sql in clear {
            sqlx::query(sql).bind(&ids).execute(&mut *$transaction).await?;
        }
        insert_rows!(
            $transaction,
            "finished_games (id, number, settled_ms, started_ms, ended_ms, min_rating, max_rating, seq, plies, winners,
                rated, imported, corrected, game, options, result, reason, summary, revision)",
            listings,
            |$crate::archive::listing::Rows { game: row, .. }| [
                row.id,
                row.number,
                row.settled_ms,
                row.started_ms,
                row.ended_ms,
                row.min_rating,
                row.max_rating,
                row.seq,
                row.plies,
                row.winners,
                row.rated,
                row.imported,
                row.corrected,
                &row.game,
                &row.options,
                &row.result,
                &row.reason,
                &row.summary,
                row.revision
            ],
            ""
        );
        let seats: Vec<_> = listings.iter().flat_map(|rows| &rows.seats).collect();
        insert_rows!(
            $transaction,
            "finished_seats (game_id, player_id, ended_ms, score, rating_before, rating_after, seat, place, repeated,
                result)",
            seats,
            |row| [
                row.game_id,
                row.player_id,
                row.ended_ms,
                row.score,
                row.rating_before,
                row.rating_after,
                row.seat,
                row.place,
                row.repeated,
                &row.result
            ],
            ""
        );
    }};
}
pub(crate) use write_listings;
