//! Moves in Japanese: `７六歩(77)` as KIF has them, and `５八金右` as KI2 does.

use qipan_games::{Seat, State};

use super::{Board, Kind, Square, Step};
use crate::notation::Notation;
use crate::text::{NUMERALS, WIDE_DIGITS, narrow, numeral, numeral_in};

#[derive(Clone, Default)]
pub(crate) struct Japanese {
    /// Where the last move ended, which `同` stands for.
    last: Option<Square>,
}

/// How far `from` is to the right of `to` and behind it, as `seat` sees them.
fn bearing(seat: Seat, from: Square, to: Square) -> (i32, i32) {
    let sign = if seat == Seat::FIRST { 1 } else { -1 };
    ((to.file - from.file) * sign, (from.rank - to.rank) * sign)
}

/// The origins that fit words such as `右上`, or nothing if those are not such words.
fn narrowed(mut origins: Vec<Square>, seat: Seat, to: Square, words: &str) -> Option<Vec<Square>> {
    let right = |from: &Square| bearing(seat, *from, to).0;
    let behind = |from: &Square| bearing(seat, *from, to).1;
    // The side is written first, but it chooses among the pieces that move in the named way.
    for word in words.chars().rev() {
        let (leftmost, rightmost) = (origins.iter().map(right).min(), origins.iter().map(right).max());
        match word {
            '上' | '行' | '入' => origins.retain(|from| behind(from) > 0),
            '引' | '下' => origins.retain(|from| behind(from) < 0),
            '寄' => origins.retain(|from| behind(from) == 0),
            '直' => origins.retain(|from| behind(from) > 0 && right(from) == 0),
            '左' => origins.retain(|from| Some(right(from)) == leftmost),
            '右' => origins.retain(|from| Some(right(from)) == rightmost),
            _ => return None,
        }
    }
    Some(origins)
}

pub(crate) fn starts_with_move(text: &str) -> bool {
    split_square(text)
        .map(|(_, rest)| rest)
        .or(text.strip_prefix('同').map(str::trim_start))
        .and_then(Kind::split)
        .is_some()
}

fn split_square(text: &str) -> Option<(Square, &str)> {
    let mut chars = text.chars();
    Some((Square::new(numeral(chars.next()?)?, numeral(chars.next()?)?)?, chars.as_str()))
}

impl Japanese {
    fn steps(&self, board: &Board, seat: Seat, text: &str) -> Option<Vec<Step>> {
        let (to, rest) = split_square(text).or_else(|| Some((self.last?, text.strip_prefix('同')?)))?;
        let (kind, rest) = Kind::split(rest.trim_start_matches('同'))?;
        let (words, from) = match rest.split_once('(') {
            Some((words, from)) => (words, Some(Square::from_digits(from.strip_suffix(')')?)?)),
            None => (rest, None),
        };
        let (words, promotes) = match words.strip_suffix("不成").or(words.strip_suffix('生')) {
            Some(words) => (words, false),
            None => words.strip_suffix('成').map_or((words, false), |words| (words, true)),
        };
        let step = |from| Step { kind, from, to, promotes };
        let origins = board.origins(seat, kind, to);
        if words == "打" || (rest.is_empty() && origins.is_empty() && board.held(seat, kind) > 0) {
            return Some(vec![step(None)]);
        }
        let origins = match from {
            Some(from) => Vec::from_iter((board.at(from) == Some((seat, kind))).then_some(from)),
            None => origins,
        };
        Some(narrowed(origins, seat, to, words)?.into_iter().map(|from| step(Some(from))).collect())
    }

    fn target(&self, step: Step, gap: &str) -> String {
        let name = step.kind.names[0];
        if self.last == Some(step.to) {
            return format!("同{gap}{name}");
        }
        format!("{}{}{name}", numeral_in(WIDE_DIGITS, step.to.file), numeral_in(NUMERALS, step.to.rank))
    }

    pub fn kif(&self, step: Step) -> String {
        let origin = step.from.map_or_else(|| "打".to_owned(), |from| format!("({})", from.digits()));
        format!("{}{}{origin}", self.target(step, "　"), if step.promotes { "成" } else { "" })
    }

    pub fn ki2(&self, board: &Board, seat: Seat, step: Step) -> String {
        let origins = board.origins(seat, step.kind, step.to);
        let words = match step.from {
            None => if origins.is_empty() { "" } else { "打" }.to_owned(),
            Some(from) => {
                let is_in_zone = |square: Square| if seat == Seat::FIRST { square.rank <= 3 } else { square.rank >= 7 };
                let may_promote = step.kind.promoted().is_some() && (is_in_zone(from) || is_in_zone(step.to));
                let promotion = match (step.promotes, may_promote) {
                    (true, _) => "成",
                    (false, true) => "不成",
                    (false, false) => "",
                };
                format!("{}{promotion}", distinction(&origins, seat, step, from))
            }
        };
        let is_short = words.is_empty() && step.kind.names[0].chars().count() == 1;
        self.target(step, if is_short { "　" } else { "" }) + &words
    }
}

/// The customary words that tell `from` from the other origins: the way it moves, else its side, else both.
fn distinction(origins: &[Square], seat: Seat, step: Step, from: Square) -> &'static str {
    const CHOICES: [&str; 13] =
        ["", "上", "引", "寄", "直", "左", "右", "左上", "右上", "左引", "右引", "左寄", "右寄"];
    let is_ranging = matches!(step.kind.code, "+R" | "+B");
    let singles_out =
        |words: &&str| narrowed(origins.to_vec(), seat, step.to, words).is_some_and(|left| left == [from]);
    CHOICES.into_iter().filter(|words| !(is_ranging && *words == "直")).find(singles_out).unwrap_or_default()
}

impl Notation for Japanese {
    fn candidates(&self, state: &State, seat: Seat, text: &str) -> Result<Vec<String>, String> {
        let text: String = text.chars().filter(|c| !c.is_whitespace()).map(narrow).collect();
        let steps = self.steps(&Board::of(state), seat, &text).ok_or("not a shogi move")?;
        Ok(steps.into_iter().map(Step::usi).collect())
    }

    fn advance(&mut self, action: &str) {
        self.last = action.get(2..4).and_then(Square::from_usi);
    }
}
