//! Days of the Gregorian calendar, in UTC. Records go back centuries, so the years run from 1.

use qipan_table::Timestamp;

const DAY_MS: i64 = 86_400_000;
/// From 1 March of the year 0 to the Unix epoch.
const EPOCH_DAYS: i64 = 719_468;
const DAYS_IN_400_YEARS: i64 = 146_097;

/// The start of the year 1.
pub const EARLIEST: Timestamp = Timestamp(-62_135_596_800_000);

/// Years that begin in March put the leap day last.
fn days_before(march_year: i64) -> i64 {
    march_year * 365 + march_year.div_euclid(4) - march_year.div_euclid(100) + march_year.div_euclid(400)
}

/// `None` if there is no such day.
pub fn start_of_day(year: i64, month: i64, day: i64) -> Option<Timestamp> {
    if !(1..=9999).contains(&year) || !(1..=12).contains(&month) || !(1..=31).contains(&day) {
        return None;
    }
    let days = days_before(year - i64::from(month <= 2)) + (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    Some(Timestamp((days - EPOCH_DAYS) * DAY_MS)).filter(|start| day_of(*start) == (year, month, day))
}

/// The year, month and day.
pub fn day_of(at: Timestamp) -> (i64, i64, i64) {
    let days = at.0.div_euclid(DAY_MS) + EPOCH_DAYS;
    let guess = (days * 400).div_euclid(DAYS_IN_400_YEARS) + 1;
    let year = guess - i64::from(days_before(guess) > days);
    let in_year = days - days_before(year);
    let from_march = (5 * in_year + 2) / 153;
    (year + i64::from(from_march >= 10), (from_march + 2) % 12 + 1, in_year - (153 * from_march + 2) / 5 + 1)
}

/// As `2024-03-01T09:30:00.250Z`.
pub fn iso(at: Timestamp) -> String {
    let ((year, month, day), ms) = (day_of(at), at.0.rem_euclid(DAY_MS));
    let (hour, minute, second) = (ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60);
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{:03}Z", ms % 1000)
}
