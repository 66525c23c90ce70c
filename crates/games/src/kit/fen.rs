//! Position text in the manner of FEN: ranks from the top, split by `/`, with numbers for runs of empty cells.

use std::ops::Range;
use std::str::FromStr;

use super::Grid;
use crate::error::quoted;
use crate::{Cell, Seat, SetupError};

/// The occupied cells, each with its token: a letter and any of `~` and `+` before it.
pub(crate) fn read_ranks(grid: Grid, field: Option<&str>) -> Result<Vec<(Cell, &str)>, SetupError> {
    let ranks: Vec<_> = field.ok_or_else(|| SetupError::position("the board is missing"))?.split('/').collect();
    if ranks.len() != grid.ranks() as usize {
        return Err(SetupError::position(format!("the board has {} ranks, not {}", ranks.len(), grid.ranks())));
    }
    let mut tokens = Vec::new();
    for (row, mut rest) in (0..).zip(ranks) {
        let wrong_length = || SetupError::position(format!("row {} must have {} cells", row + 1, grid.files()));
        let mut file = 0;
        while !rest.is_empty() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            if digits > 0 {
                file += i32::from(rest[..digits].parse::<u8>().map_err(|_| wrong_length())?);
                rest = &rest[digits..];
                continue;
            }
            let letter = rest.bytes().take_while(|byte| b"~+".contains(byte)).count();
            if !rest.as_bytes().get(letter).is_some_and(u8::is_ascii_alphabetic) {
                return Err(SetupError::position(format!("row {} cannot be read at `{}`", row + 1, quoted(rest))));
            }
            tokens.push((grid.cell(file, grid.ranks() - 1 - row).ok_or_else(wrong_length)?, &rest[..=letter]));
            (file, rest) = (file + 1, &rest[letter + 1..]);
        }
        if file != grid.files() {
            return Err(wrong_length());
        }
    }
    Ok(tokens)
}

pub(crate) fn write_ranks<T: AsRef<str>>(grid: Grid, token: impl Fn(Cell) -> Option<T>) -> String {
    let mut text = String::with_capacity(128);
    for rank in (0..grid.ranks()).rev() {
        let mut empty = 0;
        for file in 0..grid.files() {
            match grid.cell(file, rank).and_then(&token) {
                Some(token) => {
                    push_run(&mut text, std::mem::take(&mut empty));
                    text.push_str(token.as_ref());
                }
                None => empty += 1,
            }
        }
        push_run(&mut text, empty);
        text.extend((rank > 0).then_some('/'));
    }
    text
}

fn push_run(text: &mut String, empty: u32) {
    if empty > 0 {
        text.push_str(itoa::Buffer::new().format(empty));
    }
}

/// `text` without some of the fields after its first.
pub(crate) fn without_fields(mut text: String, fields: Range<usize>) -> String {
    if !fields.is_empty() {
        let space_before = |field: usize| text.match_indices(' ').nth(field - 1).map_or(text.len(), |(at, _)| at);
        text.replace_range(space_before(fields.start)..space_before(fields.end), "");
    }
    text
}

/// The seat of two whose name, in either case, is `text`.
pub(crate) fn seat_named(text: &str, names: [&str; 2]) -> Option<Seat> {
    names.iter().position(|name| name.eq_ignore_ascii_case(text)).and_then(Seat::new)
}

pub(crate) fn read_turn(field: Option<&str>, names: [&str; 2]) -> Result<Seat, SetupError> {
    field
        .and_then(|text| seat_named(text, names))
        .ok_or_else(|| SetupError::position(format!("the side to move must be `{}` or `{}`", names[0], names[1])))
}

/// A number that may be left out, or written as `-`.
pub(crate) fn read_number<T: FromStr>(field: Option<&str>, what: &str) -> Result<Option<T>, SetupError> {
    let unreadable = |text| SetupError::position(format!("`{}` is not a possible {what}", quoted(text)));
    field.filter(|text| *text != "-").map(|text| text.parse().map_err(|_| unreadable(text))).transpose()
}

pub(crate) fn expect_end<'a>(mut fields: impl Iterator<Item = &'a str>) -> Result<(), SetupError> {
    fields
        .next()
        .map_or(Ok(()), |extra| Err(SetupError::position(format!("`{}` is one field too many", quoted(extra)))))
}

pub(crate) fn unknown_piece(token: &str) -> SetupError {
    SetupError::position(format!("`{}` is not a piece of this game", quoted(token)))
}
