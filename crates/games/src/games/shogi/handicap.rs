//! Handicaps: gote plays without some pieces, and moves first.

use super::kind::Kind::{self, Bishop, Gold, Knight, Lance, Rook, Silver};
use super::position::Position;
use super::{GOTE, SENTE, declaration, notation};
use crate::{OptionSpec, Options, SetupError};

pub(super) const OPTION: OptionSpec = OptionSpec::choice(
    "handicap",
    &["none", "lance", "bishop", "rook", "rook-lance", "2-piece", "4-piece", "6-piece", "8-piece", "10-piece"],
    "The pieces that gote (seat 1) plays without. With a handicap, gote moves first.",
);

const EVEN_BOARD: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL";
/// The numbered handicaps take the first so many.
const BY_NUMBER: [Kind; 10] = [Rook, Bishop, Lance, Lance, Knight, Knight, Silver, Silver, Gold, Gold];

/// The pieces given.
pub(super) struct Handicap(&'static [Kind]);

impl Handicap {
    pub fn of(options: &Options) -> Self {
        Self(match options.text(OPTION.name) {
            "lance" => &[Lance],
            "bishop" => &[Bishop],
            "rook" => &[Rook],
            "rook-lance" => &[Rook, Lance],
            "2-piece" => &BY_NUMBER[..2],
            "4-piece" => &BY_NUMBER[..4],
            "6-piece" => &BY_NUMBER[..6],
            "8-piece" => &BY_NUMBER[..8],
            "10-piece" => &BY_NUMBER,
            _ => &[],
        })
    }

    pub fn points(&self) -> u32 {
        self.0.iter().copied().map(declaration::points).sum()
    }

    pub fn start(&self) -> Result<Position, SetupError> {
        let mut position = notation::read_board(Some(EVEN_BOARD), if self.0.is_empty() { SENTE } else { GOTE })?;
        for given in self.0 {
            // The last is the leftmost as gote sits, and a single lance is the left one.
            let found = position.within(position.army(GOTE)).filter(|(_, kind)| kind == given).last();
            if let Some((cell, _)) = found {
                position.lift(cell);
            }
        }
        Ok(position)
    }
}
