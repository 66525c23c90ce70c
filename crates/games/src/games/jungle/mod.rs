//! Jungle: eight ranked animals a side race for the enemy's den.

mod animal;
mod board;
mod evaluation;
mod rules;
mod stalling;
mod terrain;

use crate::kit::colours;
use crate::{Game, Gesture, Layout, Millis, Name, OptionSpec, Seat, State, TimeControl, Traits, Vocabulary};

pub(super) static GAME: Game = Game {
    id: "jungle",
    name: Name::new("Jungle", "斗兽棋", "鬥獸棋"),
    family: "jungle",
    revision: 2,
    seats: 2..=2,
    traits: Traits::OPEN,
    default_clock: TimeControl::per_move(Millis::seconds(60)),
    options: &[OptionSpec::AUTO_END],
    gestures: &[Gesture::Move],
    vocabulary: Vocabulary { trays: &["captured"], ..Vocabulary::NONE },
    pieces: &animal::PIECES,
    notations: &[],
    layout: |_| Ok(Layout::new(&[colours::RED, colours::BLUE], terrain::board())),
    start: |setup| rules::Jungle::start(&setup).map(State::new),
};

const SEATS: [Seat; 2] = [Seat::FIRST, Seat::SECOND];
