//! Timestamps to and from dates in UTC. Records go back centuries, so the years run from 1.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, Timelike, Utc};
use qipan_table::Timestamp;

/// The start of the year 1.
pub const EARLIEST: Timestamp = Timestamp(-62_135_596_800_000);

/// `None` if there is no such day in the years 1 to 9999.
pub fn start_of_day(year: i64, month: i64, day: i64) -> Option<Timestamp> {
    let year = i32::try_from(year).ok().filter(|year| (1..=9999).contains(year))?;
    let date = NaiveDate::from_ymd_opt(year, month.try_into().ok()?, day.try_into().ok()?)?;
    Some(Timestamp(date.and_time(NaiveTime::MIN).and_utc().timestamp_millis()))
}

/// The year, month and day.
pub fn day_of(at: Timestamp) -> (i64, i64, i64) {
    let time = utc(at);
    (time.year().into(), time.month().into(), time.day().into())
}

/// As `2024-03-01T09:30:00.250Z`.
pub fn iso(at: Timestamp) -> String {
    let ((year, month, day), time) = (day_of(at), utc(at));
    let (hour, minute, second, ms) = (time.hour(), time.minute(), time.second(), time.timestamp_subsec_millis());
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{ms:03}Z")
}

/// Clamps to chrono's range of about 262,000 years each way, which only a forged log can exceed.
fn utc(at: Timestamp) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(at.0).unwrap_or(if at.0 < 0 {
        DateTime::<Utc>::MIN_UTC
    } else {
        DateTime::<Utc>::MAX_UTC
    })
}
