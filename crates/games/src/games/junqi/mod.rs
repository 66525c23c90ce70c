//! Junqi: upright for two or four seats, each knowing its own ranks, or face-down and flipped.

mod deployment;
mod flip;
mod kind;
mod map;
mod movement;
mod upright;

use crate::kit::colours::{BLUE, GREEN, ORANGE, RED};
use crate::{Game, Gesture, Layout, Millis, Name, OptionSpec, State, TimeControl, Traits, Vocabulary};
use flip::Flip;
use upright::{Table, Upright};

pub(super) static JUNQI: Game = Game {
    id: "junqi",
    name: Name::new("Junqi", "军棋", "軍棋"),
    family: "junqi",
    revision: 1,
    seats: 2..=2,
    traits: UPRIGHT_TRAITS,
    default_clock: UPRIGHT_CLOCK,
    options: &[
        OptionSpec::boolean("scouting", "false", "Whether an engineer that attacks and dies shows its target to all."),
        OptionSpec::AUTO_END,
    ],
    gestures: &[Gesture::Deployment, Gesture::Move, Gesture::Button],
    vocabulary: Vocabulary {
        buttons: &["random"],
        marks: &["shown"],
        trays: &["lost"],
        phases: &["deployment", "play"],
        ..Vocabulary::NONE
    },
    pieces: &kind::PIECES,
    notations: &[],
    layout: |_| Ok(Layout::new(&[RED, BLUE], map::TWO.board())),
    start: |setup| Upright::start(Table::new(&map::TWO, setup.options), setup.position).map(State::new),
};

pub(super) static FLIP_JUNQI: Game = Game {
    id: "flip-junqi",
    name: Name::new("Flip junqi", "军棋翻棋", "軍棋翻棋"),
    family: "junqi",
    revision: 2,
    seats: 2..=2,
    traits: Traits { one_device: true, ..UPRIGHT_TRAITS },
    default_clock: MOVE_CLOCK,
    options: &[OptionSpec::AUTO_END],
    gestures: &[Gesture::Point, Gesture::Move],
    vocabulary: Vocabulary { marks: &["carrier"], trays: &["lost"], ..Vocabulary::NONE },
    pieces: &kind::PIECES,
    notations: &[],
    layout: |_| {
        // The halves belong to seats, whose colours are not assigned yet.
        let mut board = map::TWO.board();
        board.regions.iter_mut().for_each(|region| region.side = None);
        Ok(Layout::new(&[RED, BLUE], board))
    },
    start: |setup| Flip::start(setup).map(State::new),
};

pub(super) static FOUR_JUNQI: Game = Game {
    id: "four-junqi",
    name: Name::new("Four-player junqi", "四国军棋", "四國軍棋"),
    family: "junqi",
    revision: 1,
    seats: 4..=4,
    traits: UPRIGHT_TRAITS,
    default_clock: UPRIGHT_CLOCK,
    options: &[
        OptionSpec::choice("visibility", &["own", "team", "all"], "Whose ranks a seat sees once all have deployed."),
        OptionSpec::integer("passes", "0", 0..=10, "How many times each seat may pass.").added_later(),
        OptionSpec::AUTO_END,
    ],
    gestures: &[Gesture::Deployment, Gesture::Move, Gesture::Button],
    vocabulary: Vocabulary {
        buttons: &["random", "pass"],
        marks: &["shown"],
        trays: &["lost"],
        phases: &["deployment", "play"],
        lists: &["timeouts", "passes"],
        ..Vocabulary::NONE
    },
    pieces: &kind::PIECES,
    notations: &[],
    layout: |options| {
        let layout = Layout::new(&[RED, BLUE, ORANGE, GREEN], map::FOUR.board());
        Ok(Layout { teams: vec![0, 1, 0, 1], allies_are_blind: options.text("visibility") == "own", ..layout })
    },
    start: |setup| Upright::start(Table::new(&map::FOUR, setup.options), setup.position).map(State::new),
};

const UPRIGHT_TRAITS: Traits = Traits { hidden_information: true, chance: true, takeback: false, one_device: false };
const MOVE_CLOCK: TimeControl = TimeControl::per_move(Millis::seconds(60));
const UPRIGHT_CLOCK: TimeControl = TimeControl { deployment: Some(Millis::minutes(3)), ..MOVE_CLOCK };

/// This many plies without progress draw.
const QUIET_LIMIT: u16 = 70;
