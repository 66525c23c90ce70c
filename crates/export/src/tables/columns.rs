//! The schemas. `docs/columns.md` describes each column.

use std::borrow::Cow;

use qipan_games::{Millis, Seat};
use qipan_table::{Event, Imported};
use qipan_wire::{archive, pb};

use super::facts::{Action, Row};
use super::observer::Observed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Integer,
    Real,
    Boolean,
    Time,
    Integers,
    Texts,
}

/// Reads a column's value from a row. `None` is null.
#[derive(Clone, Copy)]
pub(crate) enum Getter {
    Text(for<'a> fn(&Row<'a>) -> Option<Cow<'a, str>>),
    Integer(fn(&Row<'_>) -> Option<i64>),
    Real(fn(&Row<'_>) -> Option<f64>),
    Boolean(fn(&Row<'_>) -> Option<bool>),
    Time(fn(&Row<'_>) -> Option<i64>),
    Integers(fn(&Row<'_>) -> Option<Vec<i64>>),
    Texts(for<'a> fn(&Row<'a>) -> Option<&'a [String]>),
}

#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    /// It holds what the seat may not have known when it chose.
    pub is_truth: bool,
    /// Its values are long and seldom repeat, so a dictionary or statistics of them would only cost time.
    pub(crate) is_bulky: bool,
    pub(crate) get: Getter,
}

impl Column {
    pub fn kind(&self) -> Kind {
        match self.get {
            Getter::Text(_) => Kind::Text,
            Getter::Integer(_) => Kind::Integer,
            Getter::Real(_) => Kind::Real,
            Getter::Boolean(_) => Kind::Boolean,
            Getter::Time(_) => Kind::Time,
            Getter::Integers(_) => Kind::Integers,
            Getter::Texts(_) => Kind::Texts,
        }
    }

    const fn bulky(self) -> Self {
        Self { is_bulky: true, ..self }
    }

    const fn truth(self) -> Self {
        Self { is_truth: true, ..self }
    }
}

use Getter::{Boolean, Integer, Integers, Real, Text, Texts, Time};

const fn column(name: &'static str, get: Getter) -> Column {
    Column { name, is_truth: false, is_bulky: false, get }
}

const GAME_ID: Column = column("game_id", Text(|row| text(&row.game.summary.game_id)));
const GAME: Column = column("game", Text(|row| text(row.game.table.charter().terms.game.id)));
const VERSION: Column = column("version", Integer(|row| Some(row.game.summary.seq.into())));
const ENDED_AT: Column = column("ended_at", Time(|row| row.dated(row.game.summary.end_time_ms)));
const SEAT: Column = column("seat", Integer(|row| Some(row.seat as i64)));
const PLAYER_ID: Column = column("player_id", Text(|row| text(&row.seated(row.seat)?.player_id)));
const RATING_BEFORE: Column = column("rating_before", Real(|row| row.seated(row.seat)?.rating_before));
const RESULT: Column = column("result", Text(|row| text(archive::seat_result(row.outcome()?, row.seat))));
const REVISION: Column = column("revision", Integer(|row| Some(row.game.table.revision().into())));
const BOT: Column = column("bot", Boolean(|row| Some(row.seated(row.seat)?.bot)));
const SEQ: Column = column("seq", Integer(|row| Some(row.action?.head.seq.0.into())));
const PLY: Column = column("ply", Integer(|row| Some(row.action?.ply.into())));
const ACTION: Column = column("action", Text(|row| text(&row.action?.text)));
const THINK_MS: Column = column("think_ms", Integer(|row| row.action?.think.map(ms)));
const CLOCK_MS: Column = column("clock_ms", Integer(|row| row.action?.clock?.remaining.map(ms)));
const TAKEN_BACK: Column = column("taken_back", Boolean(|row| Some(row.action?.is_taken_back)));

pub(crate) const BY_GAME: &[Column] = &[
    GAME_ID,
    VERSION,
    GAME,
    column("options", Text(|row| json(&row.terms()?.options))),
    column("seats", Integer(|row| Some(row.game.summary.seats.len() as i64))),
    column("rated", Boolean(|row| Some(row.game.summary.rated))),
    column("imported", Boolean(|row| Some(row.game.summary.imported))),
    column("started_at", Time(|row| row.dated(row.game.summary.start_time_ms))),
    ENDED_AT,
    column("plies", Integer(|row| Some(row.game.summary.plies.into()))),
    column("result", Text(|row| text(archive::game_result(row.outcome()?)))),
    column("winners", Text(|row| archive::winners(row.outcome()?).map(Cow::Owned))),
    column("reason", Text(|row| text(&row.outcome()?.reason))),
    column("ruling", Text(|row| text(&row.game.summary.ruling_reason))),
    column("player_id_0", Text(|row| text(&row.seated(0)?.player_id))),
    column("player_id_1", Text(|row| text(&row.seated(1)?.player_id))),
    column("name_0", Text(|row| text(&row.seated(0)?.name))),
    column("name_1", Text(|row| text(&row.seated(1)?.name))),
    column("rating_before_0", Real(|row| row.seated(0)?.rating_before)),
    column("rating_before_1", Real(|row| row.seated(1)?.rating_before)),
    column("rating_after_0", Real(|row| row.seated(0)?.rating_after)),
    column("rating_after_1", Real(|row| row.seated(1)?.rating_after)),
    column("total_ms", Integer(|row| row.limit(|clock| clock.total_ms))),
    column("increment_ms", Integer(|row| row.limit(|clock| clock.increment_ms))),
    column("byo_yomi_periods", Integer(|row| row.limit(|clock| clock.byo_yomi_periods))),
    column("byo_yomi_ms", Integer(|row| row.limit(|clock| clock.byo_yomi_ms))),
    column("per_move_ms", Integer(|row| row.game.table.charter().terms.clock.per_move.map(ms))),
    column("deployment_ms", Integer(|row| row.limit(|clock| clock.deployment_ms))),
    column("takebacks", Integer(|row| row.total(|event| matches!(event, Event::TookBack { .. }).into()))),
    column("offers", Integer(|row| row.total(|event| matches!(event, Event::Offered { .. }).into()))),
    column("outage_ms", Integer(|row| row.total(outage_ms))),
    column("start_position", Text(|row| row.game.start_position().map(Cow::Owned))),
    column("deal", Text(|row| joined(row.game.events().take(1).flat_map(draws)))),
    column("dice", Text(|row| joined(row.standing_dice()))),
    column("seed", Text(|row| row.seed())),
    column("tags", Text(|row| json(Some(&row.game.game.notes.as_ref()?.tags).filter(|tags| !tags.is_empty())?))),
    REVISION,
    column("bots", Integer(|row| Some(row.game.summary.seats.iter().filter(|seat| seat.bot).count() as i64))),
    column("bot_0", Boolean(|row| Some(row.seated(0)?.bot))),
    column("bot_1", Boolean(|row| Some(row.seated(1)?.bot))),
    column("tournament_id", Text(|row| text(&row.game.summary.tournament.as_ref()?.tournament_id))),
    column("event", Text(|row| text(&row.game.summary.tournament.as_ref()?.name))),
    column("round", Integer(|row| Some(row.game.summary.tournament.as_ref()?.round.into()))),
    column("winners_list", Integers(|row| row.outcome().filter(|it| !it.ranks.is_empty()).map(|it| list(&it.winners)))),
    column("deal_list", Integers(|row| Some(list(row.game.events().take(1).flat_map(draws))))),
    column("dice_list", Integers(|row| Some(list(row.standing_dice())))),
];

pub(crate) const BY_SEAT: &[Column] = &[
    GAME_ID,
    VERSION,
    GAME,
    ENDED_AT,
    SEAT,
    PLAYER_ID,
    column("name", Text(|row| text(&row.seated(row.seat)?.name))),
    RESULT,
    column("rank", Integer(|row| row.outcome()?.ranks.get(row.seat).map(|rank| (*rank).into()))),
    column("score", Real(|row| row.outcome()?.scores.get(row.seat).copied())),
    RATING_BEFORE,
    column("rating_after", Real(|row| row.seated(row.seat)?.rating_after)),
    column("actions", Integer(|row| Some(row.actions().filter(|action| !action.is_taken_back).count() as i64))),
    column("think_ms", Integer(|row| row.actions().filter_map(|a| a.think).map(ms).reduce(i64::saturating_add))),
    column("clock_ms", Integer(|row| row.game.table.seat_statuses().nth(row.seat)?.clock.remaining.map(ms))),
    REVISION,
    BOT,
];

pub(crate) const BY_ACTION: &[Column] = &[
    GAME_ID,
    VERSION,
    GAME,
    SEQ,
    PLY,
    SEAT,
    PLAYER_ID,
    RATING_BEFORE,
    RESULT,
    ACTION,
    column("played_at", Time(|row| row.dated(row.action?.head.at.0))),
    THINK_MS,
    column("lag_credit_ms", Integer(|row| Some(ms(row.action?.lag_credit)))),
    column("outage_credit_ms", Integer(|row| Some(ms(row.action?.outage_credit)))),
    CLOCK_MS,
    column(
        "periods",
        Integer(|row| row.limit(|clock| clock.byo_yomi_periods).and(Some(row.action?.clock?.periods.into()))),
    ),
    TAKEN_BACK,
    column("dice", Text(|row| joined(&row.action?.dice))),
    column("draws", Text(|row| joined(&row.action?.draws))),
    column("comment", Text(|row| text(&row.action?.comment))),
    REVISION,
    BOT,
    column("dice_list", Integers(|row| Some(list(&row.action?.dice)))),
    column("draws_list", Integers(|row| Some(list(&row.action?.draws)))),
];

pub(crate) const BY_OBSERVATION: &[Column] = &[
    GAME_ID,
    VERSION,
    GAME,
    SEQ,
    PLY,
    SEAT,
    PLAYER_ID,
    RATING_BEFORE,
    RESULT,
    column("observation", Text(|row| text(&row.observed()?.observation))).bulky(),
    column("witnessed", Text(|row| text(&row.observed()?.witnessed))).bulky(),
    column("legal", Texts(|row| Some(&row.observed()?.legal))),
    ACTION,
    THINK_MS,
    CLOCK_MS,
    TAKEN_BACK,
    REVISION,
    BOT,
    column("true_position", Text(|row| text(row.observed()?.true_position.as_ref()?))).bulky().truth(),
    column("true_cells", Text(|row| text(row.observed()?.true_cells.as_ref()?))).bulky().truth(),
];

impl<'a> Row<'a> {
    fn seated(&self, seat: usize) -> Option<&'a pb::SeatSummary> {
        self.game.summary.seats.get(seat)
    }

    fn dated(&self, time_ms: i64) -> Option<i64> {
        (!self.game.summary.undated).then_some(time_ms)
    }

    fn outcome(&self) -> Option<&'a pb::Outcome> {
        self.game.summary.outcome.as_ref()
    }

    fn terms(&self) -> Option<&'a pb::Terms> {
        self.game.summary.terms.as_ref()
    }

    fn limit(&self, field: fn(&pb::TimeControl) -> u32) -> Option<i64> {
        Some(field(self.terms()?.clock.as_ref()?).into()).filter(|limit| *limit > 0)
    }

    fn total(&self, each: fn(&Event) -> i64) -> Option<i64> {
        Some(self.game.events().map(each).fold(0, i64::saturating_add))
    }

    fn actions(&self) -> impl Iterator<Item = &'a Action> {
        let seat = Seat::new(self.seat);
        self.game.actions.iter().filter(move |action| Some(action.seat) == seat)
    }

    fn standing_dice(&self) -> impl Iterator<Item = &'a u32> {
        self.game.actions.iter().filter(|action| !action.is_taken_back).flat_map(|action| &action.dice)
    }

    pub(super) fn observed(&self) -> Option<&'a Observed> {
        self.action?.observed.as_ref()
    }

    fn seed(&self) -> Option<Cow<'a, str>> {
        let table = Some(&self.game.table).filter(|table| table.charter().imported != Some(Imported::Record))?;
        Some(hex::encode(table.revealed_seed()?.0).into())
    }
}

fn text(text: &str) -> Option<Cow<'_, str>> {
    (!text.is_empty()).then_some(text.into())
}

fn json(map: &std::collections::BTreeMap<String, String>) -> Option<Cow<'static, str>> {
    serde_json::to_string(map).ok().map(Cow::Owned)
}

fn list<'a>(numbers: impl IntoIterator<Item = &'a u32>) -> Vec<i64> {
    numbers.into_iter().copied().map(i64::from).collect()
}

fn joined<'a>(numbers: impl IntoIterator<Item = &'a u32>) -> Option<Cow<'static, str>> {
    let words: Vec<_> = numbers.into_iter().map(u32::to_string).collect();
    (!words.is_empty()).then(|| words.join(" ").into())
}

fn ms(span: Millis) -> i64 {
    span.0.try_into().unwrap_or(i64::MAX)
}

fn outage_ms(event: &Event) -> i64 {
    if let Event::TimeCredited(outage) = event { ms(outage.to.since(outage.from)) } else { 0 }
}

fn draws(event: &Event) -> &[u32] {
    if let Event::Created { draws, .. } = event { draws } else { &[] }
}
