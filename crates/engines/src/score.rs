//! Who stands better.

use std::fmt;

use qipan_games::{Outcome, Seat};

use crate::Dialect;

/// Always from seat 0's side, whoever is to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    Centipawns(i32),
    /// Of territory.
    Points(f64),
    /// `within` counts as the engine does: moves in UCI, and plies in USI.
    Mate {
        winner: Seat,
        within: Option<u32>,
    },
    /// The rules have ended the game.
    Over {
        winner: Option<Seat>,
    },
}

/// What an engine makes of one position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// Legal, and in canonical text. Absent if there is none, or the engine would resign.
    pub action: Option<String>,
    pub score: Option<Score>,
    /// The score once that action has been played.
    pub attainable: Option<Score>,
}

impl Evaluation {
    /// A search's score already assumes that its best action is played.
    pub fn searched(action: Option<String>, score: Option<Score>) -> Self {
        Self { action, score, attainable: score }
    }
}

impl Score {
    pub(crate) fn of(outcome: &Outcome) -> Self {
        Self::Over { winner: outcome.winners.first() }
    }

    /// Seat 0's expected result, from 0 to 1.
    pub fn chance(self, dialect: &Dialect) -> f64 {
        let of_lead = |lead: f64| 1.0 / (1.0 + 3.0_f64.powf(-lead / dialect.clear_lead));
        match self {
            Self::Centipawns(lead) => of_lead(lead.into()),
            Self::Points(lead) => of_lead(lead),
            Self::Mate { winner, .. } | Self::Over { winner: Some(winner) } => {
                f64::from(u8::from(winner == Seat::FIRST))
            }
            Self::Over { winner: None } => 0.5,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(lead) => write!(f, "{:+.2}", f64::from(lead) / 100.0),
            Self::Points(lead) => write!(f, "{lead:+.1}"),
            Self::Mate { winner, within } => {
                f.write_str(if winner == Seat::FIRST { "+M" } else { "-M" })?;
                within.map_or(Ok(()), |within| within.fmt(f))
            }
            Self::Over { winner: Some(winner) } => f.write_str(if winner == Seat::FIRST { "1-0" } else { "0-1" }),
            Self::Over { winner: None } => f.write_str("1/2"),
        }
    }
}
