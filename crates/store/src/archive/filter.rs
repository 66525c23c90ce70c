//! Which finished games are wanted, as SQL. Every value is bound.

use qipan_games::Seat;
use qipan_table::{PlayerId, Timestamp};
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
    /// Adds `FROM … WHERE …`. A game that was corrected after the result numbered `forgiven_after` passes whatever its
    /// outcome.
    pub(super) fn push_to(&self, sql: &mut Sql, forgiven_after: Option<i64>) {
        use Value::{Boolean, Id, Integer, Real, Text};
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
        sql.push_if(" AND g.min_rating >= ?", self.min_rating.map(Real));
        sql.push_if(" AND g.max_rating <= ?", self.max_rating.map(Real));
        sql.push_if(" AND g.ended_ms >= ?", self.from.map(|at| Integer(at.0)));
        sql.push_if(" AND g.ended_ms < ?", self.to.map(|at| Integer(at.0)));
        sql.push_if(" AND g.plies >= ?", self.min_plies.map(|plies| Integer(plies.into())));
        sql.push_if(" AND g.plies <= ?", self.max_plies.map(|plies| Integer(plies.into())));
        sql.push(" AND (true", []);
        self.push_outcome(sql);
        sql.push_if(" OR g.corrected AND g.number > ?", forgiven_after.map(Integer));
        sql.push(")", []);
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
