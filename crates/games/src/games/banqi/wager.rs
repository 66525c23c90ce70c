//! What a game of fanfan is worth in play coins.

use super::board::Squares;
use super::man::Kind;
use crate::kit::fen;
use crate::{OptionSpec, Outcome, Setup, SetupError, Stakes};

pub(super) const MULTIPLIER: OptionSpec = OptionSpec::choice(
    "multiplier",
    &["flip", "cannon", "capture"],
    "What sets the multiplier: the first two flips, those and each cannon capture, or all captured pieces.",
);
pub(super) const STAKE: OptionSpec =
    OptionSpec::integer("stake", "10", 1..=1_000_000, "The play coins that the multiplier multiplies.");
pub(super) const FEE: OptionSpec =
    OptionSpec::integer("fee", "5", 0..=100, "The percentage of the loser's payment that the winner does not get.");

const FORFEIT_MULTIPLIER: u64 = 400;
const DRAW_FEE_PERCENT: u8 = 5;
/// More than a dealt game can reach. Times the highest stake, it still fits a signed 64-bit balance.
const MAX_MULTIPLIER: u64 = 1 << 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scheme {
    Flip,
    Cannon,
    Capture,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Wager {
    scheme: Scheme,
    stake: u64,
    fee_percent: u8,
    /// Zero until the second flip, or under [`Scheme::Capture`] the first capture.
    multiplier: u64,
    /// In revision 1 a forfeit also brought a higher multiplier down.
    forfeit_may_lower: bool,
}

impl Wager {
    pub(super) fn new(setup: &Setup<'_>) -> Result<Self, SetupError> {
        let options = setup.options;
        let scheme = match options.text(MULTIPLIER.name) {
            "cannon" => Scheme::Cannon,
            "capture" => Scheme::Capture,
            _ => Scheme::Flip,
        };
        Ok(Self {
            scheme,
            stake: options.number(STAKE.name)?,
            fee_percent: options.number(FEE.name)?,
            multiplier: 0,
            forfeit_may_lower: setup.revision == 1,
        })
    }

    pub(super) fn multiplier(&self) -> u64 {
        self.multiplier
    }

    /// Takes up a game in progress from the last field of its position text.
    pub(super) fn resume(&mut self, field: Option<&str>, squares: &Squares) -> Result<(), SetupError> {
        self.multiplier = fen::read_number(field, "multiplier")?.unwrap_or(0);
        if self.multiplier > MAX_MULTIPLIER {
            return Err(SetupError::position(format!("the multiplier is above {MAX_MULTIPLIER}")));
        }
        self.note_flips(squares);
        Ok(())
    }

    /// Nothing can be taken before two pieces are face-up, so the first two flips are still on the board.
    pub(super) fn note_flips(&mut self, squares: &Squares) {
        if self.scheme == Scheme::Capture || self.multiplier != 0 {
            return;
        }
        let mut men = squares.face_up_men();
        self.multiplier = match (men.next(), men.next(), men.next()) {
            (Some(a), Some(b), None) if a.colour == b.colour => 2 * (value(a.kind) + value(b.kind)),
            (Some(a), Some(b), None) => value(a.kind) + value(b.kind),
            // A composed position, which does not say which flips came first.
            (_, _, Some(_)) => 1,
            _ => 0,
        };
    }

    pub(super) fn note_capture(&mut self, taker: Kind, taken: Kind) {
        let raised = match self.scheme {
            Scheme::Cannon if taker == Kind::Cannon => 2 * self.multiplier,
            Scheme::Capture => self.multiplier + value(taken),
            Scheme::Flip | Scheme::Cannon => self.multiplier,
        };
        self.multiplier = raised.min(MAX_MULTIPLIER);
    }

    pub(super) fn note_forfeit(&mut self) {
        self.multiplier =
            if self.forfeit_may_lower { FORFEIT_MULTIPLIER } else { self.multiplier.max(FORFEIT_MULTIPLIER) };
    }

    pub(super) fn stakes(&self, outcome: &Outcome) -> Stakes {
        Stakes {
            multiplier: self.multiplier,
            amount: self.multiplier * self.stake,
            fee_percent: if outcome.winners.is_empty() { DRAW_FEE_PERCENT } else { self.fee_percent },
        }
    }
}

fn value(kind: Kind) -> u64 {
    match kind {
        Kind::General => 10,
        Kind::Advisor => 8,
        Kind::Elephant | Kind::Cannon => 6,
        Kind::Chariot => 5,
        Kind::Horse => 4,
        Kind::Soldier => 2,
    }
}
