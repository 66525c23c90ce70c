//! The twelve kinds of piece, and what happens when two meet.

use std::cmp::Ordering;
use std::iter;

use crate::kit::fen;
use crate::strategy::WINNING_GAIN;
use crate::{Message, Name, PieceInfo, SetupError, Survivor};

pub(super) const ARMY_SIZE: usize = 25;

/// In the order of [`Kind`].
pub(super) static PIECES: [PieceInfo; 12] = [
    PieceInfo::new("M", "司令", Name::new("marshal", "司令", "司令")),
    PieceInfo::new("G", "军长", Name::new("general", "军长", "軍長")),
    PieceInfo::new("D", "师长", Name::new("division commander", "师长", "師長")),
    PieceInfo::new("B", "旅长", Name::new("brigade commander", "旅长", "旅長")),
    PieceInfo::new("R", "团长", Name::new("regiment commander", "团长", "團長")),
    PieceInfo::new("T", "营长", Name::new("battalion commander", "营长", "營長")),
    PieceInfo::new("C", "连长", Name::new("company commander", "连长", "連長")),
    PieceInfo::new("P", "排长", Name::new("platoon commander", "排长", "排長")),
    PieceInfo::new("E", "工兵", Name::new("engineer", "工兵", "工兵")),
    PieceInfo::new("X", "炸弹", Name::new("bomb", "炸弹", "炸彈")),
    PieceInfo::new("L", "地雷", Name::new("mine", "地雷", "地雷")),
    PieceInfo::new("F", "军旗", Name::new("flag", "军旗", "軍旗")),
];

/// The ranks come first, from the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Marshal,
    General,
    Division,
    Brigade,
    Regiment,
    Battalion,
    Company,
    Platoon,
    Engineer,
    Bomb,
    Mine,
    Flag,
}

/// Position text has every second side's pieces in lower case.
pub(super) fn in_case_of_side(token: &str, side: usize) -> String {
    if side.is_multiple_of(2) { token.to_owned() } else { token.to_ascii_lowercase() }
}

impl Kind {
    pub(super) const ALL: [Self; 12] = [
        Self::Marshal,
        Self::General,
        Self::Division,
        Self::Brigade,
        Self::Regiment,
        Self::Battalion,
        Self::Company,
        Self::Platoon,
        Self::Engineer,
        Self::Bomb,
        Self::Mine,
        Self::Flag,
    ];

    /// How many an army has.
    pub(super) const fn count(self) -> usize {
        match self {
            Self::Marshal | Self::General | Self::Flag => 1,
            Self::Division | Self::Brigade | Self::Regiment | Self::Battalion | Self::Bomb => 2,
            Self::Company | Self::Platoon | Self::Engineer | Self::Mine => 3,
        }
    }

    pub(super) fn army() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().flat_map(|kind| iter::repeat_n(kind, kind.count()))
    }

    /// For bots.
    pub(super) const fn value(self) -> i32 {
        [800, 600, 420, 300, 220, 170, 130, 100, 170, 380, 150, 0][self as usize]
    }

    pub(super) fn from_code(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.code() == code)
    }

    pub(super) fn code(self) -> &'static str {
        PIECES[self as usize].code
    }

    pub(super) fn letter(self, side: usize) -> String {
        in_case_of_side(self.code(), side)
    }

    /// Reads a code in either case.
    pub(super) fn from_letter(letter: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.code().as_bytes() == [letter.to_ascii_uppercase()])
    }

    pub(super) const fn moves(self) -> bool {
        !matches!(self, Self::Mine | Self::Flag)
    }

    /// For bots: what an attack wins, less what it loses.
    pub(super) fn exchange(self, defender: Self) -> i32 {
        match self.attack(defender) {
            Survivor::Attacker if defender == Self::Flag => WINNING_GAIN,
            Survivor::Attacker => defender.value(),
            Survivor::Neither => defender.value() - self.value(),
            Survivor::Defender => -self.value(),
        }
    }

    pub(super) fn attack(self, defender: Self) -> Survivor {
        match (self, defender) {
            (Self::Bomb, _) | (_, Self::Bomb) => Survivor::Neither,
            (_, Self::Flag) | (Self::Engineer, Self::Mine) => Survivor::Attacker,
            (_, Self::Mine) => Survivor::Defender,
            _ => match self.cmp(&defender) {
                Ordering::Less => Survivor::Attacker,
                Ordering::Equal => Survivor::Neither,
                Ordering::Greater => Survivor::Defender,
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct KindSet(u16);

impl KindSet {
    pub(super) fn matching(test: impl Fn(Kind) -> bool) -> Self {
        Self(Kind::ALL.into_iter().filter(|kind| test(*kind)).map(|kind| 1 << kind as u16).sum())
    }

    pub(super) const fn contains(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u16 != 0
    }

    pub(super) fn retain(&mut self, test: impl Fn(Kind) -> bool) {
        self.0 &= Self::matching(test).0;
    }
}

/// How many of each kind some pieces of one side hold.
pub(super) struct Census([usize; 12]);

impl Census {
    pub(super) fn of(kinds: impl IntoIterator<Item = Kind>) -> Self {
        let mut counts = [0; 12];
        kinds.into_iter().for_each(|kind| counts[kind as usize] += 1);
        Self(counts)
    }

    pub(super) fn has(&self, kind: Kind) -> bool {
        self.0[kind as usize] > 0
    }

    /// What a whole army has besides.
    pub(super) fn missing(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().flat_map(|kind| iter::repeat_n(kind, kind.count().saturating_sub(self.0[kind as usize])))
    }

    /// Names a kind of which there are more than an army has.
    pub(super) fn check(&self) -> Result<(), Message> {
        let Some(kind) = Kind::ALL.into_iter().find(|kind| self.0[*kind as usize] > kind.count()) else {
            return Ok(());
        };
        let (name, found) = (PIECES[kind as usize].name.en, self.0[kind as usize]);
        let rule =
            Message::new("army-miscounted", format!("too many {name}s: an army has {}, not {found}", kind.count()));
        Err(rule.with("piece", kind.code()).with("most", kind.count()).with("found", found))
    }
}

/// Splits a token of position text into its marks, its kind, and whether its letter is in lower case.
pub(super) fn read_token(token: &str) -> Result<(&str, Kind, bool), SetupError> {
    let marks = token.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let letter = token.bytes().last().unwrap_or_default();
    let kind = Kind::from_letter(letter).ok_or_else(|| fen::unknown_piece(token))?;
    Ok((marks, kind, letter.is_ascii_lowercase()))
}
