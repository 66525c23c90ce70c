//! Moves as the mover sees them: `炮二平五`, `前车进一`, `C2.5`, `R++1`.

use qipan_games::Seat;

use super::{Army, Point, kind_of_letter, letter_of_kind};
use crate::text::{NUMERALS, WIDE_DIGITS, numeral, numeral_in};

/// Red's and Black's simplified names, the same in traditional characters, then others that are read.
const NAMES: [(char, &str); 7] = [
    ('K', "帅将帥將"),
    ('A', "仕士仕士"),
    ('B', "相象相象"),
    ('N', "马马馬馬傌"),
    ('R', "车车車車俥"),
    ('C', "炮炮炮炮砲包"),
    ('P', "兵卒兵卒"),
];

#[derive(Clone, Copy)]
enum Which {
    File(i32),
    /// Among like pieces on one file, which may be named.
    Along(Place, Option<i32>),
    /// Among the soldiers that share files, counted from the right and then from the front.
    Nth(i32),
}

#[derive(Clone, Copy)]
enum Place {
    Front,
    Middle,
    Rear,
}

pub(super) struct Relative {
    kind: char,
    which: Which,
    /// 1 forward, -1 back, 0 sideways.
    direction: i32,
    /// The file reached or, for a straight move along a file, the number of steps.
    number: i32,
}

/// Turns a file's index into the number that `seat` calls it by.
fn file_number(seat: Seat, file: i32) -> i32 {
    if seat == Seat::FIRST { 9 - file } else { file + 1 }
}

fn file_index(seat: Seat, number: i32) -> i32 {
    if seat == Seat::FIRST { 9 - number } else { number - 1 }
}

fn forward(seat: Seat) -> i32 {
    if seat == Seat::FIRST { 1 } else { -1 }
}

/// The pieces of a kind that share a file, by file from the right, and each file from the front.
fn stacks(army: &Army, kind: char) -> Vec<Vec<Point>> {
    let mut points: Vec<_> = army.all(kind).collect();
    points.sort_by_key(|point| (file_number(army.seat, point.file), -point.rank * forward(army.seat)));
    points.chunk_by(|a, b| a.file == b.file).filter(|stack| stack.len() > 1).map(<[Point]>::to_vec).collect()
}

fn kind_named(c: char) -> Option<char> {
    NAMES.iter().find(|(_, names)| names.contains(c)).map(|(kind, _)| *kind).or_else(|| kind_of_letter(c))
}

fn place_named(c: char) -> Option<Place> {
    match c {
        '前' | '+' => Some(Place::Front),
        '中' | '.' | '=' => Some(Place::Middle),
        '后' | '後' | '-' => Some(Place::Rear),
        _ => None,
    }
}

impl Relative {
    pub fn parse(text: &str) -> Option<Self> {
        let chars: Vec<_> = text.trim_end_matches(['#', '+', '!', '?']).chars().take(6).collect();
        let [head @ .., direction, number] = chars.as_slice() else { return None };
        let direction = match direction {
            '进' | '進' | '+' => 1,
            '退' | '-' => -1,
            '平' | '.' | '=' => 0,
            _ => return None,
        };
        let (kind, which) = match *head {
            [a, b] => Self::subject(a, b)?,
            [place, kind, file] => (kind_named(kind)?, Which::Along(place_named(place)?, Some(numeral(file)?))),
            _ => return None,
        };
        Some(Self { kind, which, direction, number: numeral(*number)? })
    }

    fn subject(a: char, b: char) -> Option<(char, Which)> {
        if let Some(kind) = kind_named(a) {
            let nth = "abcde".find(b.to_ascii_lowercase()).map(|index| Which::Nth(index as i32 + 1));
            let along = place_named(b).map(|place| Which::Along(place, None));
            return Some((kind, numeral(b).map(Which::File).or(along).or(nth)?));
        }
        match (place_named(a), kind_named(b)) {
            (Some(place), Some(kind)) => Some((kind, Which::Along(place, None))),
            (Some(place), None) => Some(('P', Which::Along(place, Some(numeral(b)?)))),
            (None, kind) => Some((kind?, Which::Nth(numeral(a)?))),
        }
    }

    pub fn steps(&self, army: &Army) -> Vec<(Point, Point)> {
        let is_on = |point: &Point, number| file_number(army.seat, point.file) == number;
        let origins: Vec<Point> = match self.which {
            Which::File(number) => army.all(self.kind).filter(|point| is_on(point, number)).collect(),
            Which::Nth(n) => stacks(army, self.kind).into_iter().flatten().skip(n as usize - 1).take(1).collect(),
            Which::Along(place, file) => {
                let pick = |stack: Vec<Point>| match place {
                    Place::Front => stack.first().copied(),
                    Place::Middle => (stack.len() % 2 == 1).then(|| stack[stack.len() / 2]),
                    Place::Rear => stack.last().copied(),
                };
                let picked = stacks(army, self.kind).into_iter().filter_map(pick);
                picked.filter(|point| file.is_none_or(|number| is_on(point, number))).collect()
            }
        };
        origins.into_iter().filter_map(|from| Some((from, self.target(army.seat, from)?))).collect()
    }

    fn target(&self, seat: Seat, from: Point) -> Option<Point> {
        let file = file_index(seat, self.number);
        let (file, ranks) = match self.kind {
            'N' => (file, (3 - (file - from.file).abs()).max(0)),
            'B' => (file, 2),
            'A' => (file, 1),
            _ if self.direction == 0 => (file, 0),
            _ => (from.file, self.number),
        };
        Point::new(file, from.rank + ranks * self.direction * forward(seat))
    }

    pub fn of(army: &Army, kind: char, from: Point, to: Point) -> Self {
        // Two advisors or elephants on a file never go the same way, so the direction tells them apart.
        let stacks = if matches!(kind, 'A' | 'B') { Vec::new() } else { stacks(army, kind) };
        let which = match (stacks.as_slice(), stacks.iter().flatten().position(|point| *point == from)) {
            (_, None) => Which::File(file_number(army.seat, from.file)),
            ([stack], Some(0)) if stack.len() <= 3 => Which::Along(Place::Front, None),
            ([stack], Some(1)) if stack.len() == 3 => Which::Along(Place::Middle, None),
            ([stack], Some(_)) if stack.len() <= 3 => Which::Along(Place::Rear, None),
            (_, Some(index)) => Which::Nth(index as i32 + 1),
        };
        let ranks = (to.rank - from.rank) * forward(army.seat);
        let number = if from.file == to.file { ranks.abs() } else { file_number(army.seat, to.file) };
        Self { kind, which, direction: ranks.signum(), number }
    }

    pub fn chinese(&self, seat: Seat, is_traditional: bool) -> String {
        let names = NAMES.iter().filter(|(kind, _)| *kind == self.kind);
        let name = names.filter_map(|(_, names)| names.chars().nth(seat.index() + 2 * usize::from(is_traditional)));
        let name: String = name.collect();
        let number = |value| numeral_in(if seat == Seat::FIRST { NUMERALS } else { WIDE_DIGITS }, value);
        let (rear, advance) = if is_traditional { ('後', '進') } else { ('后', '进') };
        let subject = match self.which {
            Which::File(file) => format!("{name}{}", number(file)),
            Which::Along(place, _) => format!("{}{name}", ['前', '中', rear][place as usize]),
            Which::Nth(n) => format!("{}{name}", numeral_in(NUMERALS, n)),
        };
        format!("{subject}{}{}", ['退', '平', advance][(self.direction + 1) as usize], number(self.number))
    }

    pub fn wxf(&self) -> String {
        let which = match self.which {
            Which::File(file) => char::from(b'0' + file as u8),
            Which::Along(place, _) => ['+', '.', '-'][place as usize],
            Which::Nth(n) => char::from(b'a' + n as u8 - 1),
        };
        let direction = ['-', '.', '+'][(self.direction + 1) as usize];
        format!("{}{which}{direction}{}", letter_of_kind(self.kind), self.number)
    }
}
