//! When a record was played. Its log must have times, whether the record gives a date or not.

use std::collections::BTreeMap;

use qipan_games::Millis;
use qipan_table::{Imported, Table, Timestamp};

use crate::calendar;

/// How far the easternmost time zone is ahead of UTC.
const AHEAD: Millis = Millis::minutes(14 * 60);

/// The start of the record's date. One with no date, or a date yet to come, starts in the year 1.
pub(crate) fn start(tags: &BTreeMap<String, String>, now: Timestamp) -> Timestamp {
    let mut dates = ["Date", "UTCDate"].iter().filter_map(|name| day(tags.get(*name)?));
    dates.find(|date| *date <= now + AHEAD).unwrap_or(calendar::EARLIEST)
}

/// Whether a record had no usable date. Older imports that had none, or were dated on the day of import, start at the
/// time of import instead of at midnight.
pub(crate) fn is_undated(table: &Table, tags: &BTreeMap<String, String>) -> bool {
    let start = table.created_at();
    let (year, month, day_of_month) = calendar::day_of(start);
    let is_a_date = start != calendar::EARLIEST && calendar::start_of_day(year, month, day_of_month) == Some(start);
    let is_of_that_day =
        tags.get("Date").and_then(|date| day(date)).is_some_and(|date| date <= table.head().at + AHEAD);
    table.charter().imported == Some(Imported::Record) && !is_a_date && !is_of_that_day
}

/// From `2024.03.01`. An unknown month or day, `??`, is the first.
fn day(date: &str) -> Option<Timestamp> {
    let mut fields = date.split(|c: char| !c.is_ascii_digit()).map(|field| field.parse().ok());
    let year = fields.next().flatten().filter(|year| *year >= 1000)?;
    let month = fields.next().flatten();
    calendar::start_of_day(year, month.unwrap_or(1), month.and(fields.next().flatten()).unwrap_or(1))
}
