//! What a game counts beside its position.

use cozy_chess::{Color, Piece as Kind};

use super::position::Capture;
use super::{code, piece, seat_of};
use crate::{Report, View};

#[derive(Clone, Copy, Debug)]
pub(super) struct Scoresheet {
    /// Plies since the last that made progress. Each game says which do.
    pub quiet_plies: u32,
    pub move_number: u32,
    /// How many of each kind each colour has lost since the game began.
    pub lost: [[u8; Kind::NUM]; Color::NUM],
    /// What the last move took.
    pub capture: Option<Capture>,
}

impl Scoresheet {
    pub fn new(quiet_plies: u32, move_number: u32) -> Self {
        Self { quiet_plies, move_number, lost: Default::default(), capture: None }
    }

    pub fn record(&mut self, mover: Color, capture: Option<Capture>, is_progress: bool) {
        self.quiet_plies = if is_progress { 0 } else { self.quiet_plies.saturating_add(1) };
        self.move_number = self.move_number.saturating_add((mover == Color::Black).into());
        self.capture = capture;
        if let Some(capture) = capture {
            self.lost[!mover as usize][capture.kind as usize] += 1;
        }
    }

    pub fn add_trays(&self, view: &mut View) {
        for taker in Color::ALL {
            let lost = self.lost[!taker as usize];
            let of_kind = |kind| std::iter::repeat_n(piece(!taker, kind), lost[kind as usize].into());
            view.tray("captured", seat_of(taker), Kind::ALL.into_iter().rev().flat_map(of_kind));
        }
    }

    pub fn add_capture(&self, mover: Color, report: &mut Report) {
        if let Some(Capture { square, kind }) = self.capture {
            report.fact("captured", code(!mover, kind));
            report.fact("captured-on", square);
        }
    }
}
