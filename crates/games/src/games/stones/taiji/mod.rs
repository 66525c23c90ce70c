//! Taiji: six games on one hexagonal board.

mod five;
mod hex;
mod march;
mod placing;

use self::five::HexFive;
use self::hex::Hex;
use self::march::March;
use self::placing::{Goal, Placing};
use crate::{
    Figure, Game, Gesture, Layout, Millis, Name, OptionSpec, Options, Setup, SetupError, State, TimeControl, Traits,
    Vocabulary,
};

pub(in crate::games) static GAME: Game = Game {
    id: "taiji",
    name: Name::new("Taiji", "太极棋", "太極棋"),
    family: super::FAMILY,
    revision: 2,
    seats: 2..=2,
    traits: Traits::OPEN,
    default_clock: TimeControl::per_move(Millis::seconds(60)),
    options: &[
        OptionSpec::choice(
            "mode",
            &["encircle", "corners", "five", "flower", "territory", "march"],
            "Which game is played on the board.",
        ),
        OptionSpec::integer(
            "rings",
            "10",
            hex::MIN_RINGS as i64..=hex::MAX_RINGS as i64,
            "Rings of cells round the centre.",
        ),
        OptionSpec::AUTO_END,
    ],
    gestures: &[Gesture::Point, Gesture::Move, Gesture::Button],
    vocabulary: Vocabulary {
        leaves_out: |options, gesture| (gesture == Gesture::Move) != (options.text("mode") == "march"),
        buttons: &["pass"],
        marks: &["ko", "black-territory", "white-territory"],
        lists: &["prisoners"],
        ..Vocabulary::NONE
    },
    pieces: super::PIECES,
    notations: &[],
    layout,
    start,
};

fn hex(options: &Options) -> Result<&'static Hex, SetupError> {
    options.number("rings").map(Hex::with_rings)
}

fn layout(options: &Options) -> Result<Layout, SetupError> {
    let hex = hex(options)?;
    let mut board = hex.board();
    match options.text("mode") {
        "corners" => board.regions.push(Figure::new("corner", hex.corners().iter())),
        "march" => {
            board.regions.push(Figure::new("goal", hex.ring(1).iter()));
            board.regions.push(Figure::new("safe", march::safe_cells(hex)));
        }
        _ => {}
    }
    Ok(super::layout(board))
}

fn start(setup: Setup<'_>) -> Result<State, SetupError> {
    let hex = hex(setup.options)?;
    let goal = match setup.options.text("mode") {
        "five" => return HexFive::start(hex, &setup).map(State::new),
        "march" => return March::start(hex, &setup).map(State::new),
        "corners" => Goal::Corners,
        "flower" => Goal::Flower,
        "territory" => Goal::Territory,
        _ => Goal::Encircle,
    };
    Placing::start(hex, goal, &setup).map(State::new)
}
