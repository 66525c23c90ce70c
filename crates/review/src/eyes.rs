//! Whose knowledge a finished game is shown with.

use std::fmt;
use std::str::FromStr;

use qipan_games::{Report, Seat, SeatSet, State, View, Viewer};
use qipan_table::Wish;
use qipan_wire::view::decode_wish;
use qipan_wire::{ApiError, pb};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eyes {
    Truth,
    /// Knows what the viewer knew at the time, even of the final position.
    Of(Viewer),
}

impl Eyes {
    pub fn decode(viewpoint: Option<pb::Viewpoint>) -> Result<Self, ApiError> {
        Ok(match decode_wish(viewpoint)? {
            Wish::Own => Self::Truth,
            Wish::Seat(seat) => Self::Of(Viewer::Seat(seat)),
            Wish::Spectator => Self::Of(Viewer::Spectator),
        })
    }

    pub fn seat(self) -> Option<Seat> {
        match self {
            Self::Of(Viewer::Seat(seat)) => Some(seat),
            Self::Truth | Self::Of(Viewer::Spectator) => None,
        }
    }

    /// Those of a game's seats whose legal actions these eyes may see.
    pub(crate) fn seats(self, all: SeatSet) -> SeatSet {
        if self == Self::Truth { all } else { self.seat().into_iter().collect() }
    }

    pub fn view(self, state: &State) -> View {
        match self {
            Self::Truth => state.true_view(),
            Self::Of(viewer) => state.view(viewer),
        }
    }

    /// What was learnt of the action that `state` has just played.
    pub fn report(self, state: &State) -> Report {
        match self {
            Self::Truth => state.true_report(),
            Self::Of(viewer) => state.report(viewer),
        }
        .unwrap_or_default()
    }
}

impl FromStr for Eyes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "truth" => Ok(Self::Truth),
            "spectator" => Ok(Self::Of(Viewer::Spectator)),
            number => {
                let seat = number.parse().ok().and_then(Seat::new).ok_or("write truth, spectator or a seat from 0")?;
                Ok(Self::Of(Viewer::Seat(seat)))
            }
        }
    }
}

impl fmt::Display for Eyes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truth => f.write_str("truth"),
            Self::Of(Viewer::Spectator) => f.write_str("spectator"),
            Self::Of(Viewer::Seat(seat)) => seat.fmt(f),
        }
    }
}
