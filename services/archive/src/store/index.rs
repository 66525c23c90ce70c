//! A finished game's rows in `finished_games` and `finished_seats`, which are written with each of its results.

use async_trait::async_trait;
use prost::Message;
use qipan_db::{Transaction, packed};
use qipan_interfaces::{GameIndex, SettledResult};
use qipan_log::Result;
use qipan_wire::internal::Skill;
use qipan_wire::{archive, pb};
use uuid::Uuid;

#[derive(Clone, Debug, PartialEq)]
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
    pub tournament_id: Option<Uuid>,
}

qipan_db::from_row!(GameRow: id, number, settled_ms, started_ms, ended_ms, min_rating, max_rating, seq, plies, revision, winners, rated, imported, corrected, game, options, result, reason, summary, tournament_id);

#[derive(Clone, Debug, PartialEq)]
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

qipan_db::from_row!(SeatRow: game_id, player_id, ended_ms, score, rating_before, rating_after, seat, place, repeated, result);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct IndexRows {
    pub game: GameRow,
    pub seats: Vec<SeatRow>,
}

impl IndexRows {
    pub fn new(SettledResult { game: id, position, result, effects }: SettledResult<'_>) -> Self {
        let mut summary = archive::summary(result);
        // The revision is stored only in its own column, so that older rows, whose summaries lack it, read the same
        // way.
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
            number: position.number,
            settled_ms: position.at.0,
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
            tournament_id: result.tournament.as_ref().and_then(|game| Uuid::try_parse(&game.tournament_id).ok()),
        };
        Self { game, seats: summary.seats.iter().enumerate().map(seat_row).collect() }
    }
}

/// One member of the `options` object.
pub(crate) fn option_text(name: &str, value: &str) -> String {
    format!("{}:{}", serde_json::Value::from(name), serde_json::Value::from(value))
}

pub(crate) async fn delete_index_rows(transaction: &mut Transaction, games: Vec<Uuid>) -> Result<()> {
    // A cached plan from when the tables were small would read them whole.
    let ids = packed(games);
    transaction.query("DELETE FROM finished_games WHERE id {IN $1}", &[&ids]).uncached().execute().await?;
    transaction.query("DELETE FROM finished_seats WHERE game_id {IN $1}", &[&ids]).uncached().execute().await?;
    Ok(())
}

/// Replaces the rows of at most 200 games, in a transaction that holds the lock on the feed of results.
pub(crate) async fn write_index_rows(transaction: &mut Transaction, games: &[IndexRows]) -> Result<()> {
    delete_index_rows(transaction, games.iter().map(|rows| rows.game.id).collect()).await?;
    insert_index_rows(transaction, games).await
}

/// As [`write_index_rows`], for games that have no rows yet.
pub(crate) async fn insert_index_rows(transaction: &mut Transaction, games: &[IndexRows]) -> Result<()> {
    let mut insert = transaction.insert(
        "INSERT INTO finished_games (id, number, settled_ms, started_ms, ended_ms, min_rating, max_rating, seq, plies,
            revision, winners, rated, imported, corrected, game, options, result, reason, summary, tournament_id)",
    );
    for IndexRows { game: row, .. } in games {
        insert.row(&[
            &row.id,
            &row.number,
            &row.settled_ms,
            &row.started_ms,
            &row.ended_ms,
            &row.min_rating,
            &row.max_rating,
            &row.seq,
            &row.plies,
            &row.revision,
            &row.winners,
            &row.rated,
            &row.imported,
            &row.corrected,
            &row.game,
            &row.options,
            &row.result,
            &row.reason,
            &row.summary,
            &row.tournament_id,
        ]);
    }
    insert.execute().await?;
    let mut insert = transaction.insert(
        "INSERT INTO finished_seats (game_id, player_id, ended_ms, score, rating_before, rating_after, seat, place,
            repeated, result)",
    );
    for row in games.iter().flat_map(|rows| &rows.seats) {
        insert.row(&[
            &row.game_id,
            &row.player_id,
            &row.ended_ms,
            &row.score,
            &row.rating_before,
            &row.rating_after,
            &row.seat,
            &row.place,
            &row.repeated,
            &row.result,
        ]);
    }
    Ok(insert.execute().await?)
}

pub struct FinishedGameIndex;

#[async_trait]
impl GameIndex for FinishedGameIndex {
    async fn write(&self, transaction: &mut Transaction, results: &[SettledResult<'_>]) -> Result<()> {
        write_index_rows(transaction, &results.iter().copied().map(IndexRows::new).collect::<Vec<_>>()).await
    }
}
