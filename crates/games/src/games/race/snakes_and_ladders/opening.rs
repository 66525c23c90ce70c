//! The rolls that decide who starts.

use crate::error::quoted;
use crate::games::race::standings::Standings;
use crate::games::race::{dice, joined};
use crate::{BySeat, Seat, SeatSet, SetupError};

/// The default is an opening that is over, and of which nothing is known.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Opening {
    /// Each seat's latest opening roll.
    faces: BySeat<Option<u8>>,
    /// The seats that may still start: two or more, until it is decided.
    contenders: SeatSet,
    /// The contenders that have yet to roll in this round.
    due: SeatSet,
}

impl Opening {
    pub(super) fn new(seats: SeatSet) -> Self {
        Self { faces: BySeat::default(), contenders: seats, due: seats }
    }

    /// Reads an entry for each seat: its roll in this round, `?` if that is to come, or `x` if it cannot start.
    pub(super) fn read(text: &str, standings: &Standings) -> Result<Self, SetupError> {
        let unreadable = || SetupError::position(format!("`{}` is not a roll, `?` or `x` for each seat", quoted(text)));
        if text.split(',').count() != standings.seats().len() {
            return Err(unreadable());
        }
        let mut opening = Self::default();
        for (seat, entry) in standings.seats().iter().zip(text.split(',')) {
            match entry {
                "x" | "X" => continue,
                "?" => opening.due = opening.due.with(seat),
                face => opening.faces[seat] = Some(dice::read_face(face).ok_or_else(unreadable)?),
            }
            opening.contenders = opening.contenders.with(seat);
        }
        if opening.contenders.len() < 2 || !opening.contenders.minus(standings.playing()).is_empty() {
            return Err(SetupError::position("the opening rolls are between two or more seats that are playing"));
        }
        if opening.due.first() != Some(standings.turn) {
            return Err(SetupError::position("the seat to act must be the first whose opening roll is to come"));
        }
        Ok(opening)
    }

    /// The text that [`Opening::read`] reads, unless the opening is over.
    pub(super) fn write(&self, seats: SeatSet) -> Option<String> {
        let entry = |seat| match self.faces[seat] {
            _ if self.due.contains(seat) => "?".to_owned(),
            Some(face) if self.contenders.contains(seat) => face.to_string(),
            _ => "x".to_owned(),
        };
        self.is_on().then(|| joined(seats.iter().map(entry), ","))
    }

    pub(super) fn is_on(&self) -> bool {
        !self.due.is_empty()
    }

    /// The seats that are to roll again, if a round has just ended in a tie.
    pub(super) fn tied(&self) -> SeatSet {
        if self.due == self.contenders { self.due } else { SeatSet::EMPTY }
    }

    /// Each seat's latest roll, or `-`; nothing before the first.
    pub(super) fn faces_text(&self, seats: SeatSet) -> Option<String> {
        let entry = |seat| self.faces[seat].map_or_else(|| "-".to_owned(), |face| face.to_string());
        seats.iter().any(|seat| self.faces[seat].is_some()).then(|| joined(seats.iter().map(entry), ","))
    }

    /// Returns the seat that acts next.
    pub(super) fn roll(&mut self, seat: Seat, face: u8) -> Option<Seat> {
        self.faces[seat] = Some(face);
        self.strike_off(seat)
    }

    /// Returns the seat that acts next.
    pub(super) fn withdraw(&mut self, seat: Seat) -> Option<Seat> {
        self.contenders = self.contenders.without(seat);
        self.strike_off(seat)
    }

    fn strike_off(&mut self, seat: Seat) -> Option<Seat> {
        self.due = self.due.without(seat);
        if self.due.is_empty() {
            let highest = self.contenders.iter().filter_map(|seat| self.faces[seat]).max();
            self.contenders = self.contenders.iter().filter(|seat| self.faces[*seat] == highest).collect();
            self.due = self.contenders;
        }
        if self.contenders.len() == 1 {
            self.due = SeatSet::EMPTY;
        }
        self.due.first().or(self.contenders.first())
    }
}
