//! Which finished games are wanted, as SQL. Every value is bound.

use qipan_db::{Query, Value, listed};
use qipan_positions::{GameFilter, OutcomeFilter};
use qipan_table::Bot;

use super::index::option_text;

/// Narrows a query to the games whose results have one of `numbers`, or any number above `after`.
#[derive(Clone, Copy, Debug)]
pub struct Among<'a> {
    pub numbers: &'a [i64],
    pub after: i64,
}

impl Among<'_> {
    /// A longer list takes more time to plan than it saves.
    pub const MAX_NUMBERS: usize = 20_000;
    pub const ALL: Self = Self { numbers: &[], after: 0 };

    pub(super) fn push_to(self, query: &mut Query<'_>) {
        if self.after > 0 {
            let numbers = listed(self.numbers.iter().copied());
            query.push(" AND (g.number {IN NUMBERS} ? {END} OR g.number > ?)", &[&numbers, &self.after]);
        }
    }
}

fn push_if(query: &mut Query<'_>, sql: &'static str, value: Option<impl Value>) {
    if let Some(value) = value {
        query.push(sql, &[&value]);
    }
}

/// Whether it asks about the dates, ratings or bots of imported games.
pub fn needs_backfill(filter: &GameFilter) -> bool {
    let asks = filter.from.or(filter.to).is_some() || filter.min_rating.or(filter.max_rating).is_some();
    (asks || filter.bots.is_some()) && filter.imported != Some(false) && filter.players.is_empty()
}

/// Adds `FROM … WHERE …`, in which `g` is a row of `finished_games`, for all but [`GameFilter::needs_log`].
/// A game that was corrected after the result
/// numbered `corrected_after` skips the conditions on its outcome, so that an export sends the correction.
pub(super) fn push_filter(filter: &GameFilter, query: &mut Query<'_>, corrected_after: Option<i64>) {
    match filter.players.first() {
        Some(first) => query.push(
            " FROM finished_seats AS s JOIN finished_games AS g ON g.id = s.game_id
                WHERE s.player_id = ? AND NOT s.repeated",
            &[&first.0],
        ),
        None => query.push(" FROM finished_games AS g WHERE true", &[]),
    };
    for other in filter.players.iter().skip(1) {
        query.push(" AND EXISTS (SELECT 1 FROM finished_seats WHERE game_id = g.id AND player_id = ?)", &[&other.0]);
    }
    push_if(query, " AND g.game = ?", filter.game);
    for (name, value) in &filter.options {
        match value {
            Some(value) => query.push(" AND replace(g.options, ?, '') <> g.options", &[&option_text(name, value)]),
            None => query.push(" AND replace(g.options, ?, '') = g.options", &[&format!("\"{name}\":")]),
        };
    }
    let name = filter.imported_name.as_ref();
    push_if(query, " AND g.id IN (SELECT game_id FROM import_seats WHERE name = ?)", name);
    let importer = filter.importer.map(|importer| importer.0);
    push_if(query, " AND g.id IN (SELECT game_id FROM imports WHERE importer_id = ?)", importer);
    push_if(query, " AND g.imported = ?", filter.imported);
    push_if(query, " AND g.tournament_id = ?", filter.tournament.map(|id| id.0));
    push_ratings(filter, query);
    push_bots(filter, query);
    if filter.from.or(filter.to).is_some() {
        query.push(" AND NOT EXISTS (SELECT 1 FROM imports WHERE game_id = g.id AND undated)", &[]);
    }
    push_if(query, " AND g.ended_ms >= ?", filter.from.map(|at| at.0));
    push_if(query, " AND g.ended_ms < ?", filter.to.map(|at| at.0));
    push_if(query, " AND g.plies >= ?", filter.min_plies.map(i64::from));
    push_if(query, " AND g.plies <= ?", filter.max_plies.map(i64::from));
    query.push(" AND (true", &[]);
    push_outcome(filter, query);
    push_if(query, " OR g.corrected AND g.number > ?", corrected_after);
    query.push(")", &[]);
}

fn push_ratings(filter: &GameFilter, query: &mut Query<'_>) {
    if let Some(least) = filter.min_rating {
        // As a union, so that each table's index can find the few games of strong players.
        query.push(
            " AND g.id IN (SELECT id FROM finished_games WHERE min_rating >= ?
                UNION ALL SELECT game_id FROM imports WHERE min_rating >= ?)",
            &[&least, &least],
        );
    }
    if let Some(most) = filter.max_rating {
        query.push(
            " AND (g.max_rating <= ?
                OR g.imported AND EXISTS (SELECT 1 FROM imports WHERE game_id = g.id AND max_rating <= ?))",
            &[&most, &most],
        );
    }
}

fn push_bots(filter: &GameFilter, query: &mut Query<'_>) {
    let Some(is_wanted) = filter.bots else { return };
    query.push(if is_wanted { " AND" } else { " AND NOT" }, &[]);
    query.push(" (EXISTS (SELECT 1 FROM import_seats WHERE game_id = g.id AND bot)", &[]);
    query.push(" OR EXISTS (SELECT 1 FROM finished_seats WHERE game_id = g.id AND player_id IN (", &[]);
    for (index, bot) in Bot::all().enumerate() {
        query.push(if index == 0 { "?" } else { ", ?" }, &[&bot.id().0]);
    }
    query.push(")) OR g.id IN (SELECT game_id FROM finished_seats JOIN bot_accounts ON id = player_id))", &[]);
}

/// The conditions that a correction can change.
fn push_outcome(filter: &GameFilter, query: &mut Query<'_>) {
    let outcome = match filter.outcome {
        None => "",
        Some(OutcomeFilter::BySomebody) => " AND g.result = 'decisive'",
        Some(OutcomeFilter::Drawn) => " AND g.result = 'draw'",
        Some(OutcomeFilter::NoResult) => " AND g.result = 'none'",
        Some(OutcomeFilter::ByFirstPlayer | OutcomeFilter::AgainstFirstPlayer) if filter.players.is_empty() => {
            " AND false"
        }
        Some(OutcomeFilter::ByFirstPlayer) => " AND s.result = 'won'",
        Some(OutcomeFilter::AgainstFirstPlayer) => " AND s.result = 'lost'",
    };
    query.push(outcome, &[]);
    push_if(query, " AND g.rated = ?", filter.rated);
    push_if(query, " AND (g.winners & ?) <> 0", filter.winning_seat.map(|seat| 1_i64 << seat.index()));
    for (index, reason) in filter.reasons.iter().enumerate() {
        query.push(if index == 0 { " AND g.reason IN (?" } else { ", ?" }, &[reason]);
    }
    query.push(if filter.reasons.is_empty() { "" } else { ")" }, &[]);
}
