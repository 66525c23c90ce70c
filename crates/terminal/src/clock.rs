//! Time controls as people write them: `10m`, `5m+3s`, `30s/move`, `10m,3x30s`, `2d/move`, `none`.

use std::time::Duration;

use qipan_client::pb::TimeControl;

const DAY_MS: u32 = 24 * 60 * 60 * 1000;
const FORMS: &str = "write 10m, 5m+3s, 30s/move, 10m,3x30s, 2d/move or none";

/// Reads limits joined by commas. The server says which of them go together.
pub fn parse(text: &str) -> Result<TimeControl, String> {
    let text: String = text.to_ascii_lowercase().split_whitespace().collect();
    let mut clock = TimeControl::default();
    if text == "none" {
        return Ok(clock);
    }
    for part in text.split(',') {
        let (main, added) = part.split_once('+').map_or((part, None), |(main, added)| (main, Some(added)));
        read_limit(&mut clock, main)?;
        match added {
            Some(added) if added.contains(['x', '/']) => read_limit(&mut clock, added)?,
            Some(added) => set(&mut clock.increment_ms, span(added, "s")?)?,
            None => {}
        }
    }
    Ok(clock)
}

fn read_limit(clock: &mut TimeControl, text: &str) -> Result<(), String> {
    if let Some((periods, period)) = text.split_once('x') {
        let periods = periods.parse().ok().filter(|periods| *periods > 0);
        set(&mut clock.byo_yomi_periods, periods.ok_or("byo-yomi starts with its number of periods, as in 3x30s")?)?;
        return set(&mut clock.byo_yomi_ms, limit(period, "s")?);
    }
    let (length, per) = text.split_once('/').unwrap_or((text, ""));
    let ms = limit(length, if per.is_empty() { "m" } else { "s" })?;
    match per {
        "" | "move" if ms.is_multiple_of(DAY_MS) => set(&mut clock.days_per_move, ms / DAY_MS),
        "" => set(&mut clock.total_ms, ms),
        "move" => set(&mut clock.per_move_ms, ms),
        "deployment" => set(&mut clock.deployment_ms, ms),
        _ => Err(FORMS.to_owned()),
    }
}

fn set(field: &mut u32, value: u32) -> Result<(), String> {
    if std::mem::replace(field, value) == 0 { Ok(()) } else { Err("the same limit is given twice".to_owned()) }
}

/// Zero would mean no limit at all to the server.
fn limit(text: &str, bare_unit: &str) -> Result<u32, String> {
    Some(span(text, bare_unit)?).filter(|ms| *ms > 0).ok_or_else(|| "a limit cannot be zero: write none".to_owned())
}

/// A bare number is in the unit that players expect: `5+3` is five minutes and three seconds.
fn span(text: &str, bare_unit: &str) -> Result<u32, String> {
    let unit = if text.parse::<f64>().is_ok() { bare_unit } else { "" };
    let span = humantime::parse_duration(&format!("{text}{unit}")).map_err(|_| FORMS)?;
    span.as_millis().try_into().map_err(|_| "that is longer than any clock".to_owned())
}

/// Gives a clock the game's own limit on a deployment, unless it sets one or takes none.
pub fn keep_deployment(clock: TimeControl, default: &TimeControl) -> TimeControl {
    let is_complete = clock == TimeControl::default() || clock.days_per_move > 0 || clock.deployment_ms > 0;
    if is_complete { clock } else { TimeControl { deployment_ms: default.deployment_ms, ..clock } }
}

/// The text that [`parse`] reads back.
pub fn text(clock: &TimeControl) -> String {
    let span = |ms: u32| humantime::format_duration(Duration::from_millis(ms.into())).to_string().replace(' ', "");
    let increment = if clock.increment_ms > 0 { format!("+{}", span(clock.increment_ms)) } else { String::new() };
    let parts = [
        (clock.total_ms, span(clock.total_ms) + &increment),
        (clock.byo_yomi_periods, format!("{}x{}", clock.byo_yomi_periods, span(clock.byo_yomi_ms))),
        (clock.per_move_ms, span(clock.per_move_ms) + "/move"),
        (clock.days_per_move, format!("{}d/move", clock.days_per_move)),
        (clock.deployment_ms, span(clock.deployment_ms) + "/deployment"),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|(value, _)| *value > 0).map(|(_, text)| text).collect();
    if parts.is_empty() { "none".to_owned() } else { parts.join(",") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_writing_a_clock_reads_as_its_usual_text() {
        let forms = [
            ("None", "none"),
            ("10", "10m"),
            ("1h 30min", "1h30m"),
            ("5+3", "5m+3s"),
            ("3+0", "3m"),
            ("90s + 500ms", "1m30s+500ms"),
            ("30/move, 10m", "10m,30s/move"),
            ("10m+3x30", "10m,3x30s"),
            ("3 days", "3d/move"),
            ("1m/move,2m/deployment", "1m/move,2m/deployment"),
        ];
        for (written, usual) in forms {
            assert_eq!(text(&parse(written).unwrap()), usual);
            assert_eq!(parse(usual), parse(written));
        }
        assert_eq!(parse("5+3"), Ok(TimeControl { total_ms: 300_000, increment_ms: 3000, ..Default::default() }));
    }

    #[test]
    fn what_is_not_a_clock_is_refused() {
        for written in ["", "0", "-5", "fast", "5m,6m", "0x30s", "5m/game", "5m+", "60d", "inf"] {
            assert!(parse(written).is_err(), "{written}");
        }
    }
}
