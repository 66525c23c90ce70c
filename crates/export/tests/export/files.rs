//! An export as people save it, and as they damage it.

use qipan_export::calendar::{EARLIEST, day_of, iso, start_of_day};
use qipan_table::Timestamp;

use crate::support::*;

#[test]
fn ordinary_variants_read_the_same() {
    let games = &GAMES[..3];
    let clean: String = games.iter().map(line).collect();
    let utf_16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let spread = |line: &str| format!("{:#}\n", serde_json::from_str::<serde_json::Value>(line).unwrap());
    let variants = [
        ("CRLF", clean.replace('\n', "\r\n").into_bytes()),
        ("CR", clean.replace('\n', "\r").into_bytes()),
        ("a list", format!("[\n{}]", clean.trim_end().replace('\n', ",\n")).into_bytes()),
        ("no last line end", clean.trim_end().into()),
        ("blank lines", format!("\n \n{}", clean.replace('\n', " \n\t\n ")).into_bytes()),
        ("a mark on each line", games.iter().flat_map(|game| format!("\u{feff}{}", line(game)).into_bytes()).collect()),
        ("UTF-16LE", utf_16(&format!("\u{feff}{}", clean.replace('\n', "\r\n")), u16::to_le_bytes)),
        ("UTF-16BE without a mark", utf_16(&clean, u16::to_be_bytes)),
        ("sorted and spread over lines", clean.lines().flat_map(|line| spread(line).into_bytes()).collect()),
    ];
    for (name, bytes) in variants {
        let found: Vec<_> = read(bytes).into_iter().map(|game| game.expect(name).game).collect();
        assert!(found == games, "{name}");
    }
}

#[test]
fn a_bad_line_is_refused_with_its_place_and_the_others_are_kept() {
    let good = line(&GAMES[0]);
    let bad: [(Vec<u8>, &str); 5] = [
        (good.as_bytes()[..good.len() - 40].into(), "EOF"),
        (good.trim().replace("\"seed_hash\"", "\"sead_hash\"").into(), "sead_hash"),
        (b"{\"summary\":{\"game_id\":\"\xff\"}}".into(), "UTF-8"),
        (format!("{{\"log\":{}", "[".repeat(100_000)).into(), "not an exported game"),
        (vec![b'x'; (32 << 20) + 1], "longer than 32 MiB"),
    ];
    for (bytes, cause) in bad {
        let found = read([good.as_bytes(), b"\r\n", &bytes, b"\n", good.as_bytes()].concat());
        let [Ok(_), Err(refusal), Ok(last)] = &found[..] else { panic!("{cause}: {}", found.len()) };
        let said = refusal.to_string();
        assert!(said.starts_with("game 2, line 3: ") && said.contains(cause), "{said}");
        assert_eq!((last.number, last.line), (3, Some(4)));
    }
}

#[test]
fn json_has_plain_numbers_and_shows_seat_zero() {
    let json: serde_json::Value = serde_json::from_str(&line(&read_one("[Date \"2024.03.01\"]\n\n1. e4 *"))).unwrap();
    assert_eq!(json["summary"]["start_time_ms"], 1_709_251_200_000_i64);
    assert_eq!(json["log"][1]["events"][0]["acted"]["seat"], 0);
    assert_eq!(json["log"][1]["events"][0]["acted"]["action"], "e2e4");
}

#[test]
fn the_calendar_counts_every_day_once() {
    assert_eq!((start_of_day(1, 1, 1), start_of_day(1970, 1, 1)), (Some(EARLIEST), Some(Timestamp(0))));
    assert_eq!(iso(Timestamp(-1)), "1969-12-31T23:59:59.999Z");
    let days =
        (1600..2000).flat_map(|year| (1..=12).flat_map(move |month| (1..=31).map(move |day| (year, month, day))));
    let starts: Vec<_> = days.filter_map(|(year, month, day)| start_of_day(year, month, day)).collect();
    assert_eq!((starts.len(), day_of(starts[59])), (146_097, (1600, 2, 29)));
    assert!(starts.windows(2).all(|pair| pair[1].0 - pair[0].0 == 86_400_000));
}

#[test]
fn the_calendar_refuses_impossible_days_and_writes_any_time() {
    let impossible = [(0, 12, 31), (10_000, 1, 1), (1900, 2, 29), (2024, -1, 1), (2024, 1, (1 << 32) + 1)];
    assert_eq!(impossible.map(|(year, month, day)| start_of_day(year, month, day)), [None; 5]);
    assert_eq!(iso(EARLIEST), "0001-01-01T00:00:00.000Z");
    assert_eq!(iso(Timestamp(1_709_285_400_250)), "2024-03-01T09:30:00.250Z");
    assert_eq!(iso(Timestamp(253_402_300_800_000)), "10000-01-01T00:00:00.000Z");
    assert_eq!([i64::MIN, i64::MAX].map(|ms| day_of(Timestamp(ms)).0), [-262_143, 262_142]);
}
