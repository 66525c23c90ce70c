mod boards;
mod deployment;
mod flip;
mod four;
mod secrets;
mod two;
mod uniformity;

use qipan_games::Forfeit;
use serde_json::Value;

use crate::support::{Play, seat};

/// Seat 0 gets its marshal on a6 and its flag on b1.
const DEPLOYMENT: &str = "MGDDBBRRTTCCCPPPEEXXLFLLE";

/// `attacker` on a6 takes on `defender` on a7. Each side also has a flag and a piece to move.
fn clash(spec: &str, attacker: &str, defender: &str, fields: &str) -> Play {
    let spare = |code: &str| if code == "M" { "G" } else { "M" };
    let (red, blue, defender) = (spare(attacker), spare(defender).to_lowercase(), defender.to_lowercase());
    let drawing = format!(
        "
        . f . . .
        . . . . {blue}
        . . . . .
        . . . . .
        . . . . .
        {defender} . . . .
        {attacker} . . . .
        . . . . .
        . . . . .
        . . . . .
        . . . . {red}
        . F . . ."
    );
    Play::drawn(spec, &drawing, fields)
}

fn forfeited(mut play: Play, index: usize, cause: Forfeit) -> Play {
    play.state.forfeit(seat(index), cause);
    play
}

/// The codes of a seat's lost pieces in a view.
fn lost(view: &Value, seat: usize) -> String {
    let trays = view["trays"].as_array().unwrap().iter().filter(|tray| tray["seat"] == seat);
    trays.flat_map(|tray| tray["pieces"].as_array().unwrap()).map(|code| code.as_str().unwrap()).collect()
}

/// The seats of which a viewer sees a rank on the board.
fn armies_seen(play: &Play, viewer: Option<usize>) -> Vec<u64> {
    let view = play.seen_by(viewer);
    let known = view["cells"].as_object().unwrap().iter().filter(|(_, code)| *code != "~");
    let owners: std::collections::BTreeSet<_> = known.map(|(cell, _)| view["owners"][cell].as_u64().unwrap()).collect();
    owners.into_iter().collect()
}

#[track_caller]
fn assert_refused(play: &Play, action: &str, rule: &str) {
    let refusal = play.refuses(action);
    assert!(refusal.contains(rule), "{action}: {refusal}");
}

#[track_caller]
fn assert_impossible(spec: &str, position: &str, cause: &str) {
    let refusal = Play::refusal(spec, Some(position));
    assert!(refusal.contains(cause), "{position}: {refusal}");
}
