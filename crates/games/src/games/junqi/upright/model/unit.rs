//! A piece as one seat knows it.

use std::array::from_fn;

use crate::games::junqi::kind::Kind;
use crate::games::junqi::upright::ranks::{Ranks, dot, normalise};
use crate::strategy::hash;
use crate::{Cell, Seat};

#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub(super) seat: Seat,
    /// Of the viewer.
    pub(super) is_enemy: bool,
    pub(super) at: Option<Cell>,
    pub(super) ranks: Ranks,
    /// It has come through a clash.
    pub(super) is_tested: bool,
}

impl Unit {
    pub(super) fn odds(&self, kind: Kind) -> f32 {
        self.ranks[kind as usize]
    }

    /// The odds that it cannot move.
    pub(super) fn fixed(&self) -> f32 {
        self.odds(Kind::Mine) + self.odds(Kind::Flag)
    }

    pub(super) fn moved(mut self) -> Self {
        if self.fixed() > 0.0 {
            self.ranks[Kind::Mine as usize..].fill(0.0);
            normalise(&mut self.ranks);
        }
        self
    }

    pub(super) fn mean_rank(&self) -> f32 {
        dot(&self.ranks, &from_fn(|rank| rank as f32))
    }

    /// Tells apart odds that differ much.
    pub(super) fn key(&self) -> u64 {
        self.at.map_or(0, |at| hash((at, self.seat, (4.0 * self.mean_rank()) as i32)))
    }
}
