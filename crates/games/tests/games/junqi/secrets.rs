use std::collections::BTreeSet;

use qipan_games::{FastChance, Viewer};
use serde_json::{Value, json};

use super::{DEPLOYMENT, clash, lost};
use crate::support::{Play, seat};

fn fought(attacker: &str, defender: &str) -> Play {
    clash("junqi", attacker, defender, "0").play("a6a7")
}

fn scouted(attacker: &str, defender: &str) -> Play {
    clash("junqi scouting=true", attacker, defender, "0").play("a6a7")
}

/// Every code that `pick` finds in the truth of many states that the viewer cannot tell from this one.
fn possibilities(play: &Play, viewer: Viewer, pick: impl Fn(&Value) -> &Value) -> String {
    let code = |seed| {
        let twin = Play { state: play.state.redraw_unseen(viewer, &mut FastChance::new(seed)), ..play.clone() };
        pick(&twin.truth()).as_str().unwrap().to_owned()
    };
    (0..300).map(code).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn a_clash_tells_everyone_who_survived_and_nothing_else() {
    let facts = |viewer| fought("D", "P").seen_by(viewer)["last"]["facts"].clone();
    assert_eq!(facts(Some(0)), json!({"attacker": "D", "defender": "~", "survivor": "attacker"}));
    assert_eq!(facts(Some(1)), json!({"attacker": "~", "defender": "P", "survivor": "attacker"}));
    assert_eq!(facts(None), json!({"attacker": "~", "defender": "~", "survivor": "attacker"}));
    assert_eq!(fought("D", "P").seen_by(Some(0)), fought("D", "E").seen_by(Some(0)));
    assert_eq!(fought("D", "D").seen_by(Some(0)), fought("D", "X").seen_by(Some(0)));
    assert_eq!(fought("D", "D").seen_by(None), fought("X", "E").seen_by(None));
}

#[test]
fn a_seat_knows_its_own_losses_and_only_counts_the_others() {
    let play = Play::new("junqi").play(DEPLOYMENT).play(DEPLOYMENT).play("c6c7");
    let trays = |view: Value| [0, 1].map(|seat| lost(&view, seat));
    assert_eq!(trays(play.seen_by(Some(0))), ["D", "~"]);
    assert_eq!(trays(play.seen_by(Some(1))), ["~", "D"]);
    assert_eq!(trays(play.seen_by(None)), ["~", "~"]);
    assert_eq!(play.truth()["trays"][0], json!({"kind": "lost", "seat": 0, "pieces": ["D"], "was_hidden": [0]}));
}

#[test]
fn a_dead_marshal_shows_its_sides_flag() {
    let play = fought("X", "M");
    assert_eq!(play.seen_by(None)["last"]["facts"]["flag-shown"], "b12");
    let later = play.play("e11e10 e2e3").seen_by(None);
    assert_eq!([&later["cells"]["b12"], &later["cells"]["b1"]], ["F", "~"]);
    assert_eq!((&later["shown"], lost(&later, 1).replace('~', "")), (&json!(["b12"]), "M".to_owned()));
    assert_eq!(fought("M", "M").seen_by(None)["last"]["facts"]["flag-shown"], "b1,b12");
    assert_eq!(fought("X", "G").seen_by(None)["shown"], json!([]));
}

#[test]
fn a_scout_that_attacks_and_dies_shows_its_target_to_all_for_good() {
    let play = scouted("E", "D");
    assert_eq!(play.seen_by(None)["last"]["facts"]["scouted"], "D");
    let play = play.play("a7a9 e2e3");
    for play in [&play, &Play::at("junqi scouting=true", &play.state.position())] {
        assert_eq!([Some(0), None].map(|viewer| play.seen_by(viewer)["cells"]["a9"].clone()), ["D", "D"]);
        assert_eq!(play.seen_by(Some(1))["shown"], json!(["a9"]));
    }
}

#[test]
fn a_target_that_dies_with_its_scout_is_shown_too() {
    assert_eq!(lost(&scouted("E", "X").seen_by(Some(0)), 1).replace('~', ""), "X");
}

#[test]
fn nothing_is_scouted_without_the_option_or_an_engineer_that_attacks_and_dies() {
    let cleared = Play::at("junqi scouting=true", "1f3/l3m/E4/5/5/5/5/5/5/5/4M/1F3 0").play("a10a11");
    for play in [fought("E", "D"), scouted("P", "D"), scouted("D", "E"), cleared] {
        let view = play.seen_by(None);
        assert_eq!([&view["last"]["facts"]["attacker"], &view["last"]["facts"]["defender"]], ["~", "~"]);
        assert_eq!(view["shown"], json!([]));
    }
}

#[test]
fn a_redraw_deals_every_rank_that_the_deployment_rules_allow() {
    let play = Play::new("junqi").play(DEPLOYMENT).play(DEPLOYMENT);
    let on = |post: &'static str| possibilities(&play, Viewer::Seat(seat(0)), |truth| &truth["cells"][post]);
    assert_eq!(
        ["a6", "a7", "a8", "a11", "b12"].map(on),
        ["M", "BCDEGMPRT", "BCDEGMPRTX", "BCDEGLMPRTX", "BCDEFGLMPRTX"]
    );
}

#[test]
fn a_redraw_keeps_what_moves_have_given_away() {
    let play = clash("junqi", "E", "P", "0").play("a6c2 e11e10");
    let on = |post: &'static str| possibilities(&play, Viewer::Spectator, |truth| &truth["cells"][post]);
    assert_eq!(["c2", "e10"].map(on), ["E", "BCDEGMPRTX"]);
}

#[test]
fn a_redraw_keeps_each_verdict_and_deals_the_lost_pieces_too() {
    let defender = |play: &Play, viewer| possibilities(play, viewer, |truth| &truth["last"]["facts"]["defender"]);
    assert_eq!(defender(&fought("T", "P"), Viewer::Seat(seat(0))), "CEP");
    assert_eq!(defender(&fought("T", "T"), Viewer::Seat(seat(0))), "TX");
    let front_rows = Play::new("junqi").play(DEPLOYMENT).play(DEPLOYMENT).play("c6c7");
    assert_eq!(defender(&front_rows, Viewer::Spectator), "BCDEGPRT");
}
