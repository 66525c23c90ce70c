//! What a record says of a player, in tags that are named for a colour or a seat.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use qipan_games::{Game, Seat, State};

use crate::Format;
use crate::draft::has_swapped;
use crate::formats::Style;
use crate::text::{narrow, strip_prefix_any_case};

type Tags = BTreeMap<String, String>;

/// What follows the colour in a tag's name, from the most trusted.
const RATINGS: [&str; 3] = ["Elo", "Rating", "レーティング"];
/// Programs write 0 or 1 for a player who has none.
pub const PLAUSIBLE_RATINGS: RangeInclusive<f64> = 100.0..=9999.0;
/// PGN's own way to mark a program, and that of Lichess.
const PROGRAMS: [(&str, &str); 2] = [("Type", "program"), ("Title", "BOT")];

/// A seat's rating before the game. `end` is the state after the last action.
pub fn tagged_rating(game: &Game, tags: &Tags, end: &State, seat: Seat) -> Option<f64> {
    let about = tags_about(game, tags, end, seat);
    RATINGS.iter().find_map(|wanted| {
        about.iter().filter(|(name, _)| name.eq_ignore_ascii_case(wanted)).find_map(|(_, value)| rating(value))
    })
}

pub fn is_tagged_as_program(game: &Game, tags: &Tags, end: &State, seat: Seat) -> bool {
    tags_about(game, tags, end, seat).iter().any(|(name, value)| {
        PROGRAMS.iter().any(|(tag, mark)| name.eq_ignore_ascii_case(tag) && value.eq_ignore_ascii_case(mark))
    })
}

/// The seat's tags, each without the colour or seat that its name begins with.
fn tags_about<'a>(game: &Game, tags: &'a Tags, end: &State, seat: Seat) -> Vec<(&'a str, &'a str)> {
    if tags.is_empty() {
        return Vec::new();
    }
    let style = Format::all().iter().find_map(|format| format.holding(game)).map(|holding| holding.style);
    let colours: [&[&str]; 2] = match style {
        Some(Style::Chess | Style::Xiangqi) => [&["White", "Red"], &["Black"]],
        Some(Style::Shogi) => [&["Black", "Sente", "先手", "下手"], &["White", "Gote", "後手", "上手"]],
        Some(Style::Five) if has_swapped(end) => [&["White"], &["Black"]],
        Some(Style::Discs | Style::Go | Style::Five | Style::Pairs) => [&["Black"], &["White"]],
        None => [&[], &[]],
    };
    let by_seat = format!("Seat{seat}");
    let prefixes = colours.get(seat.index()).copied().unwrap_or_default().iter().copied().chain([by_seat.as_str()]);
    let mut found = Vec::new();
    for prefix in prefixes {
        found.extend(tags.iter().filter_map(|(name, value)| Some((strip_prefix_any_case(name, prefix)?, &**value))));
    }
    found
}

/// A question mark after it means that it is provisional.
fn rating(text: &str) -> Option<f64> {
    let text: String = text.chars().map(narrow).collect();
    text.trim_end_matches('?').trim().parse().ok().filter(|rating| PLAUSIBLE_RATINGS.contains(rating))
}
