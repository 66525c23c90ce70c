//! The levels of play, and how each falls short of the next.

use std::ops::RangeInclusive;

use qipan_games::Chance;

use crate::task::gumbel;

const MAX_DEPTH: i32 = 60;
/// At this depth no reply is looked at, not even a capture.
const BLIND: i32 = -100;

/// From the weakest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Beginner,
    Casual,
    Club,
    Expert,
    Search,
}

/// How one action is chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    /// Of the time or the positions allowed.
    pub(crate) effort: f32,
    /// The actions that are looked at after its own, besides captures and threats.
    depth: i32,
    pub(crate) playouts: u32,
    /// By about how much it misjudges each action, with 100 for a pawn.
    pub(crate) noise: f32,
    /// How much it likes to capture, whatever comes of that.
    greed: f32,
}

impl Level {
    pub const ALL: [Self; 5] = [Self::Beginner, Self::Casual, Self::Club, Self::Expert, Self::Search];

    pub fn name(self) -> &'static str {
        ["beginner", "casual", "club", "expert", "search"][self as usize]
    }

    /// The levels below the top err as people do: now and then they do not look as far as they could.
    pub(crate) fn style(self, chance: &mut dyn Chance) -> Style {
        let mut depth = |usual, careless, percent| if chance.below(100) < percent { careless } else { usual };
        let quick = Style { effort: 1.0 / 16.0, ..Style::BEST };
        match self {
            Self::Beginner => Style { depth: depth(0, BLIND, 80), playouts: 1, noise: 300.0, greed: 120.0, ..quick },
            Self::Casual => Style { depth: depth(0, BLIND, 31), playouts: 8, noise: 100.0, greed: 40.0, ..quick },
            Self::Club => Style { depth: depth(2, 0, 45), playouts: 120, noise: 50.0, ..quick },
            Self::Expert => Style { effort: 1.0 / 8.0, depth: depth(4, 1, 25), noise: 20.0, ..Style::BEST },
            Self::Search => Style::BEST,
        }
    }

    /// Whether it keeps in mind what it saw in the fog.
    pub(crate) fn remembers(self) -> bool {
        self >= Self::Casual
    }

    pub(crate) fn resigns(self) -> bool {
        self >= Self::Expert
    }
}

impl Style {
    pub(crate) const BEST: Self = Self { effort: 1.0, depth: MAX_DEPTH, playouts: u32::MAX, noise: 0.0, greed: 0.0 };

    pub(crate) fn depths(&self) -> RangeInclusive<i32> {
        self.depth.min(0)..=self.depth
    }

    /// What it adds to the value of an action that gains so much.
    pub(crate) fn liking(&self, gain: i32, chance: &mut dyn Chance) -> f32 {
        self.noise * gumbel(chance) + if gain != 0 { self.greed } else { 0.0 }
    }
}
