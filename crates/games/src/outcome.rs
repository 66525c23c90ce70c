//! How a game ended.

use std::borrow::Cow;

use serde::Serialize;

use crate::{Seat, SeatSet};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    /// Empty in a draw.
    pub winners: SeatSet,
    /// Lower-case words joined by hyphens, such as `checkmate` or `no-move`.
    pub reason: Cow<'static, str>,
    /// Each seat's place, from 1. Allies and seats that tie share a place, and the next place is skipped.
    pub ranks: Vec<u8>,
    /// By seat, in games that count points.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stakes: Option<Stakes>,
    /// The game says nothing about the players' strength, for instance because it was too short.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unrated: bool,
}

impl Outcome {
    /// One seat of two wins.
    pub fn win(winner: Seat, reason: &'static str) -> Self {
        Self::ranked(&[winner.into(), winner.opponent().into()], reason)
    }

    /// By how much the winner of two seats led.
    pub fn margin(&self) -> Option<f64> {
        let [first, second] = self.scores[..] else { return None };
        Some((first - second).abs()).filter(|margin| *margin > 0.0 && !self.winners.is_empty())
    }

    /// Two seats draw.
    pub fn draw(reason: &'static str) -> Self {
        Self::ranked(&[SeatSet::all(2)], reason)
    }

    /// The higher of two scores wins.
    pub fn by_scores(scores: [f64; 2], reason: &'static str) -> Self {
        let outcome = match scores[0].total_cmp(&scores[1]) {
            std::cmp::Ordering::Greater => Self::win(Seat::FIRST, reason),
            std::cmp::Ordering::Less => Self::win(Seat::SECOND, reason),
            std::cmp::Ordering::Equal => Self::draw(reason),
        };
        Self { scores: scores.to_vec(), ..outcome }
    }

    /// `places` holds every seat once, best first. The first place wins, unless it is the only one.
    pub fn ranked(places: &[SeatSet], reason: &'static str) -> Self {
        let places: Vec<_> = places.iter().copied().filter(|place| !place.is_empty()).collect();
        let seats = places.iter().map(|place| place.len()).sum();
        let ahead_of = |seat| places.iter().take_while(|place| !place.contains(seat)).map(|p| p.len()).sum::<usize>();
        Self {
            winners: if places.len() > 1 { places[0] } else { SeatSet::EMPTY },
            reason: reason.into(),
            ranks: SeatSet::all(seats).iter().map(|seat| ahead_of(seat) as u8 + 1).collect(),
            scores: Vec::new(),
            stakes: None,
            unrated: false,
        }
    }

    /// The same places with nobody winning: a draw among those who share the first.
    #[must_use]
    pub fn without_winner(self) -> Self {
        Self { winners: SeatSet::EMPTY, ..self }
    }
}

/// The coins that a game is worth, before the players' balances cap them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Stakes {
    pub multiplier: u64,
    /// The multiplier times the stake: what the loser owes.
    pub amount: u64,
    /// The share of the amount that the winner does not get or, in a draw, that each seat pays.
    pub fee_percent: u8,
}

/// Why a seat stops playing, or loses a turn, without an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Resigned,
    TimedOut,
    /// Stayed disconnected past the grace period.
    Left,
}

impl Forfeit {
    /// What a forfeit begins with where it stands among actions, as in a record.
    pub const PREFIX: &str = "forfeit:";

    /// Reads [`Forfeit::action`].
    pub fn from_action(action: &str) -> Option<Self> {
        let reason = action.strip_prefix(Self::PREFIX)?;
        [Self::Resigned, Self::TimedOut, Self::Left].into_iter().find(|cause| cause.reason() == reason)
    }

    pub fn action(self) -> String {
        [Self::PREFIX, self.reason()].concat()
    }

    pub const fn reason(self) -> &'static str {
        match self {
            Self::Resigned => "resignation",
            Self::TimedOut => "timeout",
            Self::Left => "disconnection",
        }
    }
}
