//! The animals and their ranks.

use super::SEATS;
use crate::{Name, Piece, PieceInfo, Rule, Seat};

/// Seat 0's, then seat 1's, each in the order of [`Kind`].
pub(super) const PIECES: [PieceInfo; 16] = [
    PieceInfo::new("R", "鼠", Name::new("red rat", "红鼠", "紅鼠")),
    PieceInfo::new("C", "猫", Name::new("red cat", "红猫", "紅貓")),
    PieceInfo::new("D", "狗", Name::new("red dog", "红狗", "紅狗")),
    PieceInfo::new("W", "狼", Name::new("red wolf", "红狼", "紅狼")),
    PieceInfo::new("P", "豹", Name::new("red leopard", "红豹", "紅豹")),
    PieceInfo::new("T", "虎", Name::new("red tiger", "红虎", "紅虎")),
    PieceInfo::new("L", "狮", Name::new("red lion", "红狮", "紅獅")),
    PieceInfo::new("E", "象", Name::new("red elephant", "红象", "紅象")),
    PieceInfo::new("r", "鼠", Name::new("blue rat", "蓝鼠", "藍鼠")),
    PieceInfo::new("c", "猫", Name::new("blue cat", "蓝猫", "藍貓")),
    PieceInfo::new("d", "狗", Name::new("blue dog", "蓝狗", "藍狗")),
    PieceInfo::new("w", "狼", Name::new("blue wolf", "蓝狼", "藍狼")),
    PieceInfo::new("p", "豹", Name::new("blue leopard", "蓝豹", "藍豹")),
    PieceInfo::new("t", "虎", Name::new("blue tiger", "蓝虎", "藍虎")),
    PieceInfo::new("l", "狮", Name::new("blue lion", "蓝狮", "藍獅")),
    PieceInfo::new("e", "象", Name::new("blue elephant", "蓝象", "藍象")),
];

/// From the lowest rank up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Rat,
    Cat,
    Dog,
    Wolf,
    Leopard,
    Tiger,
    Lion,
    Elephant,
}

impl Kind {
    const ALL: [Self; 8] =
        [Self::Rat, Self::Cat, Self::Dog, Self::Wolf, Self::Leopard, Self::Tiger, Self::Lion, Self::Elephant];

    pub(super) fn leaps(self) -> bool {
        matches!(self, Self::Lion | Self::Tiger)
    }

    pub(super) fn outranks(self, prey: Self) -> bool {
        self.takes(prey).is_ok()
    }

    /// Whether it takes `prey` on open land; if not, the rule that says so.
    pub(super) fn takes(self, prey: Self) -> Result<(), Rule> {
        match (self, prey) {
            (Self::Rat, Self::Elephant) => Ok(()),
            (Self::Elephant, Self::Rat) => Err(Rule::new("elephant-against-rat", "the elephant cannot take the rat")),
            _ if self >= prey => Ok(()),
            _ => Err(Rule::new("outranked", "an animal takes only an equal or lower rank")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Animal {
    pub(super) seat: Seat,
    pub(super) kind: Kind,
}

impl Animal {
    pub(super) fn all_of(seat: Seat) -> impl Iterator<Item = Self> {
        Kind::ALL.into_iter().map(move |kind| Self { seat, kind })
    }

    pub(super) fn from_code(code: &str) -> Option<Self> {
        SEATS.into_iter().flat_map(Self::all_of).find(|animal| animal.info().code == code)
    }

    pub(super) fn info(self) -> &'static PieceInfo {
        &PIECES[self.seat.index() * Kind::ALL.len() + self.kind as usize]
    }

    pub(super) fn piece(self) -> Piece {
        Piece::new(self.info().code, self.seat)
    }
}
