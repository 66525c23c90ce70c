//! Moves that name points: `h2e2`, `H2-E2`, `Che2`.

use qipan_games::State;

use super::{Army, Point, kind_of_letter, letter_of_kind};
use crate::text::split_digits;

pub(super) struct Algebraic {
    /// Absent in a soldier's move and in ICCS.
    kind: Option<char>,
    file: Option<i32>,
    rank: Option<i32>,
    pub to: Point,
}

impl Algebraic {
    pub fn parse(text: &str, first_rank: i32) -> Option<Self> {
        let text = text.trim_end_matches(['+', '#']).replace(['x', 'X', '-'], "");
        let text = if text.contains(char::is_lowercase) { text } else { text.to_ascii_lowercase() };
        let (kind, rest) = match text.chars().next().filter(char::is_ascii_uppercase) {
            Some(letter) => (Some(kind_of_letter(letter)?), &text[1..]),
            None => (None, text.as_str()),
        };
        let file_named = |letter: &str| "abcdefghi".find(letter).filter(|_| letter.len() == 1).map(|file| file as i32);
        let rank_named = |digits: &str| Some(i32::from(digits.parse::<u8>().ok()?) - first_rank);

        let (origin, target) = rest.split_at(rest.rfind(|c: char| !c.is_ascii_digit())?);
        let (letter, digits) = target.split_at_checked(1)?;
        let to = Point::new(file_named(letter)?, rank_named(digits)?)?;
        let file = origin.get(..1).and_then(file_named);
        let rank = match split_digits(&origin[usize::from(file.is_some())..]) {
            ("", "") => None,
            (digits, "") => Some(rank_named(digits)?),
            _ => return None,
        };
        Some(Self { kind, file, rank, to })
    }

    /// Where the move starts, if it is given by its two points alone.
    pub fn origin(&self) -> Option<Point> {
        Point::new(self.file?, self.rank?).filter(|_| self.kind.is_none())
    }

    pub fn steps(&self, army: &Army) -> Vec<(Point, Point)> {
        let fits = |from: &Point| self.file.is_none_or(|f| f == from.file) && self.rank.is_none_or(|r| r == from.rank);
        match self.origin() {
            Some(from) => vec![(from, self.to)],
            None => army.all(self.kind.unwrap_or('P')).filter(fits).map(|from| (from, self.to)).collect(),
        }
    }
}

pub(super) fn write(state: &State, army: &Army, kind: char, from: Point, to: Point) -> String {
    let legal = state.listed(army.seat);
    let rivals: Vec<_> =
        army.all(kind).filter(|other| *other != from && legal.contains(&format!("{other}{to}"))).collect();
    let origin = if rivals.is_empty() {
        String::new()
    } else if rivals.iter().all(|other| other.file != from.file) {
        from.letter().to_string()
    } else if rivals.iter().all(|other| other.rank != from.rank) {
        from.rank.to_string()
    } else {
        from.to_string()
    };
    format!("{}{origin}{}{to}", letter_of_kind(kind), if army.enemies.contains(&to) { "x" } else { "" })
}
