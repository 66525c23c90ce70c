//! Evidence that a seat has seen what was hidden.

use qipan_games::registry;

use super::analysis::last;
use super::beliefs::game;
use crate::analysis::Analyst;
use crate::{Evidence, Level};

fn evidence(id: &str, start: Option<&str>, actions: &str) -> f32 {
    last(id, start, actions, 0, Analyst::inspect).0
}

#[test]
fn a_risky_flip_is_evidence_if_it_comes_off_and_none_on_average() {
    let flip = |deal: &str| evidence("banqi", Some(&format!("{deal} w 0")), "b4");
    let (lucky, unlucky) = (flip("A~c1~k4/8/8/R~P5a"), flip("A~k1~c4/8/8/R~P5a"));
    assert!(lucky > 0.03 && unlucky < -0.03, "{lucky} {unlucky}");
    let ratios = [lucky, unlucky, flip("A~P1~c4/8/8/R~k5a")].map(|evidence| 10_f32.powf(evidence));
    assert!((0.95..=1.001).contains(&(ratios.iter().sum::<f32>() / 3.0)), "{ratios:?}");
}

#[test]
fn in_fog_a_capture_is_evidence_if_an_unseen_guard_has_gone() {
    // Only the queen can guard d5, and White cannot see whether she has left the file.
    let capture = |reply| evidence("fog-chess", None, &format!("b1c3 d7d5 a2a3 c8g4 b2b3 {reply} c3d5"));
    let (gone, there) = (capture("d8c8"), capture("a7a6"));
    assert!(gone > 0.1 && there < 0.0, "{gone} {there}");
}

#[test]
fn no_one_game_makes_a_player_stand_out() {
    assert!(Evidence(9.0).stands_out() && !Evidence(9.0).in_one_game().stands_out());
    assert_eq!(Evidence(-9.0).in_one_game(), Evidence(-9.0));
}

#[test]
fn an_action_that_shows_nothing_hidden_is_no_evidence() {
    assert_eq!(evidence("banqi", Some("A~c1~k4/8/8/R~P5a w 0"), "a4a3"), 0.0);
    assert_eq!(evidence("aeroplane", None, "roll"), 0.0);
}

#[test]
fn in_every_game_with_secrets_honest_play_is_weighed_and_does_not_stand_out() {
    for id in registry::all().iter().filter(|game| game.traits.hidden_information).map(|game| game.id) {
        let (terms, states) = game(id, 1, Some(Level::Casual));
        let mut analyst = Analyst::new(terms.game, &terms.options, terms.revision, &states[0]).unwrap();
        let total: Evidence = states.windows(2).take(40).map(|pair| analyst.inspect(&pair[0], &pair[1])).sum();
        assert!(total.0 != 0.0 && total.0.abs() < 1.5, "{id}: {total:?}");
    }
}
