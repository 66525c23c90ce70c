//! Xiangqi, fog xiangqi and jieqi: one board and one move generator under three sets of rules.

mod board;
mod chase;
mod evaluation;
mod fog;
mod fog_redraw;
mod guess;
mod history;
mod jieqi;
mod legality;
mod open;
mod piece;
mod points;
mod position;
mod reach;
mod strategy;
mod text;
pub mod written;

use self::piece::{Colour, Kind, PIECES};
use self::points::{GRID, Points};
use crate::kit::colours;
use crate::{
    Board, Figure, Game, Gesture, Layout, Millis, Name, OptionSpec, Options, SetupError, State, TimeControl, Traits,
    Vocabulary,
};

const MOVE_LIMIT: TimeControl = TimeControl::per_move(Millis::seconds(60));
const TOTAL_AND_MOVE_LIMIT: TimeControl = TimeControl { total: Some(Millis::minutes(10)), ..MOVE_LIMIT };
const SECRETS: Traits = Traits { hidden_information: true, chance: false, takeback: false, one_device: false };

pub(super) static XIANGQI: Game = Game {
    id: "xiangqi",
    name: Name::new("Xiangqi", "象棋", "象棋"),
    family: "xiangqi",
    revision: 2,
    seats: 2..=2,
    traits: Traits::OPEN,
    default_clock: TOTAL_AND_MOVE_LIMIT,
    options: &[
        OptionSpec::choice(
            "rules",
            &["platform", "standard"],
            "Under platform rules the general is taken. Standard rules have check, mate and repetition rulings.",
        ),
        OptionSpec::choice("handicap", &["none", "horse", "two-horses", "chariot"], "What Red plays without.")
            .added_later(),
        OptionSpec::AUTO_END,
    ],
    gestures: &[Gesture::Move],
    vocabulary: Vocabulary { marks: &["check"], trays: &["captured"], ..Vocabulary::NONE },
    pieces: &PIECES,
    notations: &written::NOTATIONS,
    layout,
    start: |setup| open::Xiangqi::start(&setup).map(State::new),
};

pub(super) static FOG_XIANGQI: Game = Game {
    id: "fog-xiangqi",
    name: Name::new("Fog xiangqi", "迷雾象棋", "迷霧象棋"),
    family: "xiangqi",
    revision: 1,
    seats: 2..=2,
    traits: SECRETS,
    default_clock: MOVE_LIMIT,
    options: &[OptionSpec::AUTO_END],
    gestures: &[Gesture::Move],
    vocabulary: Vocabulary { trays: &["captured"], ..Vocabulary::NONE },
    pieces: &PIECES,
    notations: &written::NOTATIONS,
    layout,
    start: |setup| fog::FogXiangqi::start(&setup).map(State::new),
};

pub(super) static JIEQI: Game = Game {
    id: "jieqi",
    name: Name::new("Jieqi", "揭棋", "揭棋"),
    family: "xiangqi",
    revision: 1,
    seats: 2..=2,
    traits: Traits { chance: true, ..SECRETS },
    default_clock: TOTAL_AND_MOVE_LIMIT,
    options: &[
        OptionSpec::choice(
            "rules",
            &["platform", "strict"],
            "Strict rules ban perpetual check and chase, draw stale games, and forbid early resignation.",
        ),
        OptionSpec::AUTO_END,
    ],
    gestures: &[Gesture::Move],
    vocabulary: Vocabulary { marks: &["check"], trays: &["captured"], ..Vocabulary::NONE },
    pieces: &PIECES,
    notations: &written::JIEQI_NOTATIONS,
    layout,
    start: |setup| jieqi::Jieqi::start(setup).map(State::new),
};

fn layout(_: &Options) -> Result<Layout, SetupError> {
    let line = |kind, ends: [(i32, i32); 2]| Figure::new(kind, ends.iter().filter_map(|end| GRID.cell(end.0, end.1)));
    let mut lines: Vec<_> = (0..10).map(|rank| line("grid", [(0, rank), (8, rank)])).collect();
    for file in 0..9 {
        // Only the edges of the board cross the river.
        let spans: &[_] = if file == 0 || file == 8 { &[(0, 9)] } else { &[(0, 4), (5, 9)] };
        lines.extend(spans.iter().map(|(low, high)| line("grid", [(file, *low), (file, *high)])));
    }
    let is_star = |cell: &_| matches!(board::starting_kind(*cell), Some(Kind::Cannon | Kind::Soldier));
    let mut regions = vec![
        Figure::new("river", Points::rectangle((0, 4), (8, 5))),
        Figure::new("star", GRID.cells().filter(is_star)),
    ];
    for (colour, low) in [(Colour::Red, 0), (Colour::Black, 7)] {
        let diagonals = [[(3, low), (5, low + 2)], [(5, low), (3, low + 2)]];
        lines.extend(diagonals.map(|ends| line("palace", ends).of(colour.into())));
        regions.push(Figure::new("palace", colour.palace()).of(colour.into()));
    }
    Ok(Layout::new(&[colours::RED, colours::BLACK], Board { lines, regions, ..GRID.points() }))
}
