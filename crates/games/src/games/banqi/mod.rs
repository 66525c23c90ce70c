//! The banqi family: xiangqi's 32 pieces, shuffled over half of its board.

mod board;
mod evaluation;
mod house;
mod man;
mod position;
mod rules;
mod wager;

use self::board::GRID;
use self::rules::Banqi;
use self::wager::Wager;
use crate::kit::colours;
use crate::{
    Game, Gesture, Layout, Millis, Name, OptionSpec, Options, SetupError, State, TimeControl, Traits, Vocabulary,
};

const FLIP_RESETS: OptionSpec =
    OptionSpec::boolean("flip-resets", "false", "Whether a flip restarts the count of plies without a capture.");

const FACE_DOWN: Game = Game {
    id: "banqi",
    name: Name::new("Banqi", "暗棋", "暗棋"),
    family: "banqi",
    revision: 1,
    seats: 2..=2,
    traits: Traits { hidden_information: true, chance: true, takeback: false, one_device: true },
    default_clock: TimeControl::per_move(Millis::seconds(60)),
    options: &[house::CHAIN, house::BLIND, house::LONG, FLIP_RESETS, OptionSpec::AUTO_END],
    gestures: &[Gesture::Point, Gesture::Move, Gesture::Button],
    vocabulary: Vocabulary { buttons: &["stop"], trays: &["captured"], phases: &["chain"], ..Vocabulary::NONE },
    pieces: &man::PIECES,
    notations: &[],
    layout,
    start: |setup| Banqi::start(setup, Variant::FaceDown).map(State::new),
};

pub(super) static BANQI: Game = FACE_DOWN;

pub(super) static OPEN_BANQI: Game = Game {
    id: "open-banqi",
    name: Name::new("Open banqi", "全翻暗棋", "全翻暗棋"),
    traits: Traits { chance: true, ..Traits::OPEN },
    options: &[OptionSpec::AUTO_END],
    start: |setup| Banqi::start(setup, Variant::FaceUp).map(State::new),
    gestures: &[Gesture::Move],
    vocabulary: Vocabulary { trays: &["captured"], ..Vocabulary::NONE },
    ..FACE_DOWN
};

pub(super) static FANFAN: Game = Game {
    id: "fanfan",
    name: Name::new("Fanfan", "翻翻棋", "翻翻棋"),
    revision: 2,
    options: &[wager::MULTIPLIER, wager::STAKE, wager::FEE, FLIP_RESETS, OptionSpec::AUTO_END],
    start: |setup| {
        let wager = Wager::new(&setup)?;
        Banqi::start(setup, Variant::ForCoins(wager)).map(State::new)
    },
    gestures: &[Gesture::Point, Gesture::Move],
    vocabulary: Vocabulary { trays: &["captured"], numbers: &["multiplier", "forfeit-amount"], ..Vocabulary::NONE },
    ..FACE_DOWN
};

#[derive(Clone, Copy, Debug)]
enum Variant {
    FaceDown,
    FaceUp,
    ForCoins(Wager),
}

fn layout(_: &Options) -> Result<Layout, SetupError> {
    Ok(Layout::new(&[colours::RED, colours::BLACK], GRID.squares()))
}
