mod fog;
mod jieqi;
mod moves;
mod positions;
mod repetition;

use serde_json::Value;

use crate::support::Play;

const PLATFORM: &str = "xiangqi";
const STANDARD: &str = "xiangqi rules=standard";

/// The points that the piece on `from` may go to.
fn targets(play: &Play, from: &str) -> String {
    play.legal_from(from).split_whitespace().map(|action| &action[2..]).collect::<Vec<_>>().join(" ")
}

fn repeated(play: Play, actions: &str, times: usize) -> Play {
    (0..times).fold(play, |play, _| play.play(actions))
}

/// The codes of the pieces that a seat has captured.
fn captured(view: &Value, seat: usize) -> String {
    let trays = view["trays"].as_array().unwrap().iter().filter(|tray| tray["seat"] == seat);
    trays.flat_map(|tray| tray["pieces"].as_array().unwrap()).map(|code| code.as_str().unwrap()).collect()
}
