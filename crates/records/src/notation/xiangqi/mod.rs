//! Xiangqi moves: Chinese and WXF, which count files from the mover's right, and ICCS and algebraic, which name points.

mod algebraic;
mod relative;

use qipan_games::{Seat, State};

use self::algebraic::Algebraic;
use self::relative::Relative;
use super::Notation;
use crate::text::{narrow, ranks};
use crate::{Draft, Fault, Record};

/// The notation in which xiangqi moves are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum XiangqiMoves {
    #[default]
    Chinese,
    Traditional,
    Wxf,
    Iccs,
    Algebraic,
}

impl XiangqiMoves {
    pub const ALL: [Self; 5] = [Self::Chinese, Self::Traditional, Self::Wxf, Self::Iccs, Self::Algebraic];

    pub fn name(self) -> &'static str {
        ["chinese", "traditional", "wxf", "iccs", "algebraic"][self as usize]
    }

    /// The value of PGN's `Format` tag.
    pub(crate) fn tag(self) -> &'static str {
        ["Chinese", "Chinese", "WXF", "ICCS", "Algebraic"][self as usize]
    }

    pub(crate) fn write(self, state: &State, seat: Seat, action: &str) -> Result<String, String> {
        let army = Army::of(state, seat);
        let squares = Algebraic::parse(action, 0).and_then(|step| Some((step.origin()?, step.to)));
        let (from, to) = squares.ok_or_else(|| format!("`{action}` is not a move"))?;
        let kind = army.kind_at(from).ok_or_else(|| format!("`{action}` moves no piece"))?;
        Ok(match self {
            Self::Chinese | Self::Traditional => {
                Relative::of(&army, kind, from, to).chinese(seat, self == Self::Traditional)
            }
            Self::Wxf => Relative::of(&army, kind, from, to).wxf(),
            Self::Iccs => format!("{from}-{to}").to_ascii_uppercase(),
            Self::Algebraic => algebraic::write(state, &army, kind, from, to),
        })
    }
}

/// Files from Red's left and ranks from Red's side, both from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    file: i32,
    rank: i32,
}

impl Point {
    pub fn new(file: i32, rank: i32) -> Option<Self> {
        ((0..9).contains(&file) && (0..10).contains(&rank)).then_some(Self { file, rank })
    }

    fn letter(self) -> char {
        char::from(b'a' + self.file as u8)
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.letter(), self.rank)
    }
}

/// One seat's pieces, each with its capital letter in position text.
struct Army {
    seat: Seat,
    pieces: Vec<(Point, char)>,
    enemies: Vec<Point>,
}

impl Army {
    fn of(state: &State, seat: Seat) -> Self {
        let mut army = Self { seat, pieces: Vec::new(), enemies: Vec::new() };
        for (cell, piece) in state.true_view().pieces() {
            let point = Point { file: cell.index() as i32 % 9, rank: cell.index() as i32 / 9 };
            if piece.side == Some(seat.into()) {
                army.pieces.extend(piece.code.chars().next().map(|kind| (point, kind.to_ascii_uppercase())));
            } else {
                army.enemies.push(point);
            }
        }
        army
    }

    fn all(&self, kind: char) -> impl Iterator<Item = Point> + '_ {
        self.pieces.iter().filter(move |piece| piece.1 == kind).map(|piece| piece.0)
    }

    fn kind_at(&self, point: Point) -> Option<char> {
        self.pieces.iter().find(|piece| piece.0 == point).map(|piece| piece.1)
    }
}

fn kind_of_letter(letter: char) -> Option<char> {
    match letter.to_ascii_uppercase() {
        'H' => Some('N'),
        'E' => Some('B'),
        'G' => Some('K'),
        kind => "KABNRCP".contains(kind).then_some(kind),
    }
}

fn letter_of_kind(kind: char) -> char {
    match kind {
        'N' => 'H',
        'B' => 'E',
        kind => kind,
    }
}

#[derive(Clone)]
struct AnyMoves {
    /// The number that the text gives to Red's back rank.
    first_rank: i32,
}

impl Notation for AnyMoves {
    const LATER_MOVES_DECIDE: bool = true;

    fn candidates(&self, state: &State, seat: Seat, text: &str) -> Result<Vec<String>, String> {
        let (army, text) = (Army::of(state, seat), plain(text));
        let steps = match Relative::parse(&text) {
            Some(relative) => relative.steps(&army),
            None => Algebraic::parse(&text, self.first_rank).ok_or("not a xiangqi move")?.steps(&army),
        };
        Ok(steps.iter().map(|(from, to)| format!("{from}{to}")).collect())
    }
}

fn plain(text: &str) -> String {
    text.chars().map(narrow).collect()
}

/// Whether the text is a move in Chinese or WXF notation, which no other game's looks like.
pub(crate) fn is_relative_move(text: &str) -> bool {
    Relative::parse(&plain(text)).is_some()
}

pub(crate) fn is_move(text: &str) -> bool {
    is_relative_move(text) || (0..=1).any(|first_rank| Algebraic::parse(&plain(text), first_rank).is_some())
}

/// Programs number the ranks from 0 or from 1, so both are tried unless the file `declares_notation`.
pub(crate) fn check(draft: Draft<'_>, declares_notation: bool) -> Result<Record, Fault> {
    if draft.moves.iter().all(|written| is_relative_move(&written.text)) {
        return draft.check_in(AnyMoves { first_rank: 0 });
    }
    let is_iccs = |text: &str| Algebraic::parse(text, 0).is_some_and(|step| step.origin().is_some());
    let is_from_zero = declares_notation || draft.moves.iter().all(|written| is_iccs(&written.text));
    match (draft.clone().check_in(AnyMoves { first_rank: 0 }), is_from_zero) {
        (Ok(record), true) => Ok(record),
        (from_zero, _) => match (from_zero, draft.check_in(AnyMoves { first_rank: 1 })) {
            (Ok(_), Ok(_)) => Err("the moves fit ranks numbered from 0 and from 1: for 0, add a Format tag".into()),
            (Err(a), Err(b)) => Err(if b.ply > a.ply { b } else { a }),
            (Err(fault), Ok(_)) if declares_notation => Err(fault),
            (Ok(record), _) | (_, Ok(record)) => Ok(record),
        },
    }
}

/// The position from a list of where each piece of the set stands, as XQF and DhtmlXQ keep it.
pub(crate) fn position(places: &[Option<Point>], first_moved: Option<Point>) -> Result<String, &'static str> {
    const SET: &str = "RNBAKABNRCCPPPPPrnbakabnrccppppp";
    let piece_on = |point| SET.chars().zip(places).find(|(_, place)| **place == Some(point)).map(|(piece, _)| piece);
    if (1..places.len()).any(|index| places[index].is_some() && places[..index].contains(&places[index])) {
        return Err("two pieces of the start position share a point");
    }
    let board = ranks(9, 10, |column, row| piece_on(Point { file: column as i32, rank: 9 - row as i32 }));
    let is_blacks_turn = first_moved.and_then(piece_on).is_some_and(char::is_lowercase);
    Ok(format!("{board} {}", if is_blacks_turn { 'b' } else { 'w' }))
}
