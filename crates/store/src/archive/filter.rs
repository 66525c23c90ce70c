//! Which finished games are wanted, as SQL. Every value is bound.

use qipan_games::Seat;
use qipan_table::{Bot, PlayerId, Timestamp};
use uuid::Uuid;

use super::listing::option_text;

/// How a game must have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Won {
    BySomebody,
    Drawn,
    NoResult,
    ByFirstPlayer,
    AgainstFirstPlayer,
}

/// A game passes if it agrees with every field that is set.
#[derive(Clone, Debug, Default)]
pub struct GameFilter {
    pub game: Option<&'static str>,
    /// With canonical values.
    pub options: Vec<(&'static str, String)>,
    pub players: Vec<PlayerId>,
    pub imported_name: Option<String>,
    pub importer: Option<PlayerId>,
    pub imported: Option<bool>,
    pub rated: Option<bool>,
    pub bots: Option<bool>,
    pub min_rating: Option<f64>,
    pub max_rating: Option<f64>,
    pub won: Option<Won>,
    pub winning_seat: Option<Seat>,
    pub reasons: Vec<String>,
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
    pub min_plies: Option<u32>,
    pub max_plies: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Text(String),
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Id(Uuid),
}

/// A query under construction, in which `g` is a row of `finished_games`.
#[derive(Clone, Debug, Default)]
pub(super) struct Sql {
    pub text: String,
    pub values: Vec<Value>,
}

impl Sql {
    /// Adds text, in which each `?` takes the next value.
    pub fn push(&mut self, text: &'static str, values: impl IntoIterator<Item = Value>) -> &mut Self {
        let mut parts = text.split('?');
        self.text.extend(parts.next());
        for (part, value) in parts.zip(values) {
            self.values.push(value);
            self.text += &format!("${}{part}", self.values.len());
        }
        self
    }

    fn push_if(&mut self, text: &'static str, value: Option<Value>) {
        if value.is_some() {
            self.push(text, value);
        }
    }
}

/// Runs a [`Sql`]. It is planned afresh each time, since the best index depends on the values.
macro_rules! fetch {
    ($pool:expr, $sql:expr) => {{
        use $crate::archive::filter::Value;
        let mut query = sqlx::query_as(sqlx::AssertSqlSafe($sql.text.clone())).persistent(false);
        for value in &$sql.values {
            query = match value {
                Value::Text(text) => query.bind(text.clone()),
                Value::Integer(number) => query.bind(*number),
                Value::Real(number) => query.bind(*number),
                Value::Boolean(is_so) => query.bind(*is_so),
                Value::Id(id) => query.bind(*id),
            };
        }
        query.fetch_all($pool).await?
    }};
}
pub(super) use fetch;

impl GameFilter {
    /// Whether it asks about the dates, ratings or bots of imported games.
    pub fn needs_indexed_imports(&self) -> bool {
        let asks = self.from.or(self.to).is_some() || self.min_rating.or(self.max_rating).is_some();
        (asks || self.bots.is_some()) && self.imported != Some(false) && self.players.is_empty()
    }

    /// Adds `FROM … WHERE …`. A game that was corrected after the result numbered `forgiven_after` passes whatever its
    /// outcome.
    pub(super) fn push_to(&self, sql: &mut Sql, forgiven_after: Option<i64>) {
        use Value::{Boolean, Id, Integer, Text};
        match self.players.first() {
            Some(first) => sql.push(
                " FROM finished_seats AS s JOIN finished_games AS g ON g.id = s.game_id
                WHERE s.player_id = ? AND NOT s.repeated",
                [Id(first.0)],
            ),
            None => sql.push(" FROM finished_games AS g WHERE true", []),
        };
        for other in self.players.iter().skip(1) {
            sql.push(
                " AND EXISTS (SELECT 1 FROM finished_seats WHERE game_id = g.id AND player_id = ?)",
                [Id(other.0)],
            );
        }
        sql.push_if(" AND g.game = ?", self.game.map(|game| Text(game.to_owned())));
        for (name, value) in &self.options {
            sql.push(" AND replace(g.options, ?, '') <> g.options", [Text(option_text(name, value))]);
        }
        let name = self.imported_name.clone().map(Text);
        sql.push_if(" AND g.id IN (SELECT game_id FROM import_seats WHERE name = ?)", name);
        let importer = self.importer.map(|importer| Id(importer.0));
        sql.push_if(" AND g.id IN (SELECT game_id FROM imports WHERE importer_id = ?)", importer);
        sql.push_if(" AND g.imported = ?", self.imported.map(Boolean));
        self.push_ratings(sql);
        self.push_bots(sql);
        if self.from.or(self.to).is_some() {
            sql.push(" AND NOT EXISTS (SELECT 1 FROM imports WHERE game_id = g.id AND undated)", []);
        }
        sql.push_if(" AND g.ended_ms >= ?", self.from.map(|at| Integer(at.0)));
        sql.push_if(" AND g.ended_ms < ?", self.to.map(|at| Integer(at.0)));
        sql.push_if(" AND g.plies >= ?", self.min_plies.map(|plies| Integer(plies.into())));
        sql.push_if(" AND g.plies <= ?", self.max_plies.map(|plies| Integer(plies.into())));
        sql.push(" AND (true", []);
        self.push_outcome(sql);
        sql.push_if(" OR g.corrected AND g.number > ?", forgiven_after.map(Integer));
        sql.push(")", []);
    }

    fn push_ratings(&self, sql: &mut Sql) {
        if let Some(least) = self.min_rating {
            // As a union, so that each table's index can find the few games of strong players.
            sql.push(
                " AND g.id IN (SELECT id FROM finished_games WHERE min_rating >= ?
                UNION ALL SELECT game_id FROM imports WHERE min_rating >= ?)",
                [least; 2].map(Value::Real),
            );
        }
        if let Some(most) = self.max_rating {
            sql.push(
                " AND (g.max_rating <= ?
                OR g.imported AND EXISTS (SELECT 1 FROM imports WHERE game_id = g.id AND max_rating <= ?))",
                [most; 2].map(Value::Real),
            );
        }
    }

    fn push_bots(&self, sql: &mut Sql) {
        let Some(is_wanted) = self.bots else { return };
        sql.push(if is_wanted { " AND" } else { " AND NOT" }, []);
        sql.push(" (EXISTS (SELECT 1 FROM import_seats WHERE game_id = g.id AND bot)", []);
        sql.push(" OR EXISTS (SELECT 1 FROM finished_seats WHERE game_id = g.id AND player_id IN (", []);
        for (index, bot) in Bot::all().enumerate() {
            sql.push(if index == 0 { "?" } else { ", ?" }, [Value::Id(bot.id().0)]);
        }
        sql.push(")))", []);
    }

    /// The conditions that a correction can change.
    fn push_outcome(&self, sql: &mut Sql) {
        let won = match self.won {
            None => "",
            Some(Won::BySomebody) => " AND g.result = 'decisive'",
            Some(Won::Drawn) => " AND g.result = 'draw'",
            Some(Won::NoResult) => " AND g.result = 'none'",
            Some(Won::ByFirstPlayer | Won::AgainstFirstPlayer) if self.players.is_empty() => " AND false",
            Some(Won::ByFirstPlayer) => " AND s.result = 'won'",
            Some(Won::AgainstFirstPlayer) => " AND s.result = 'lost'",
        };
        sql.push(won, []);
        sql.push_if(" AND g.rated = ?", self.rated.map(Value::Boolean));
        sql.push_if(" AND (g.winners & ?) <> 0", self.winning_seat.map(|seat| Value::Integer(1 << seat.index())));
        for (index, reason) in self.reasons.iter().enumerate() {
            sql.push(if index == 0 { " AND g.reason IN (?" } else { ", ?" }, [Value::Text(reason.clone())]);
        }
        sql.push(if self.reasons.is_empty() { "" } else { ")" }, []);
    }
}
