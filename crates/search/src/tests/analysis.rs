//! Telling a mistake from luck.

use qipan_games::{FastChance, LoggedChance, Seat, State, Viewer, registry};

use super::beliefs::game;
use crate::analysis::{Analyst, Judged};
use crate::{Level, Mistake};

/// What `visit` makes of the last action.
pub(super) fn last<T>(
    id: &str,
    start: Option<&str>,
    actions: &str,
    die: u32,
    visit: impl Fn(&mut Analyst, &State, &State) -> T,
) -> T {
    let game = registry::find(id).unwrap();
    let mut state = game.start(&game.default_options(), start, &mut FastChance::new(0)).unwrap();
    let mut analyst = Analyst::new(game, &game.default_options(), game.revision, &state).unwrap();
    let follow = |action| {
        let before = state.clone();
        state.play(state.to_act().first().unwrap(), action, &mut LoggedChance::new(&[die])).unwrap();
        visit(&mut analyst, &before, &state)
    };
    Vec::from_iter(actions.split(' ').map(follow)).pop().unwrap()
}

fn judged(id: &str, start: Option<&str>, actions: &str, die: u32) -> Judged {
    last(id, start, actions, die, |analyst, before, after| analyst.judge(before, after, 10_000))
}

#[test]
fn a_blunder_is_marked_with_the_better_action_and_has_no_luck() {
    let Judged { decision, luck, .. } = judged("chess", None, "f2f3 e7e5 g2g4", 0);
    let decision = decision.unwrap();
    assert!(Mistake::of(decision.cost.into()) == Some(Mistake::Blunder) && decision.best != "g2g4", "{decision:?}");
    assert_eq!(luck, Default::default());
    assert_eq!(judged("chess", None, "f2f3 e7e5 g2g4 d8h4", 0).decision.unwrap().cost, 0.0);
}

#[test]
fn a_flip_costs_the_same_whatever_it_turns_up_and_the_rest_is_luck() {
    let flip = |deal: &str| judged("banqi", Some(&format!("{deal} w 0")), "b4", 0);
    let (lucky, unlucky) = (flip("A~C1~k4/8/8/R~P5a"), flip("A~k1~C4/8/8/R~P5a"));
    assert_eq!((&lucky.decision, &lucky.odds), (&unlucky.decision, &unlucky.odds));
    assert!(lucky.luck[Seat::FIRST] > 0.0 && unlucky.luck[Seat::FIRST] < -0.05, "{lucky:?} {unlucky:?}");
    assert!((unlucky.luck[Seat::SECOND] + unlucky.luck[Seat::FIRST]).abs() < 1e-5);
}

#[test]
fn what_a_captured_face_down_piece_was_is_luck() {
    let capture = |pieces| judged("jieqi", Some(&format!("{pieces}2k4/9/9/9/9/9/9/9/1R7/3K5 w - - 0 1")), "b1b9", 0);
    let (chariot, soldier) = (capture("~p~r").luck[Seat::FIRST], capture("~r~p").luck[Seat::FIRST]);
    assert!(chariot > 0.02 && soldier < -0.02, "{chariot} {soldier}");
}

#[test]
fn in_go_the_noise_of_playouts_is_no_mistake() {
    let opening = Vec::from_iter("q16 d4 q4 d16 r10 c10 k16 k4".split(' '));
    for plies in 1..=opening.len() {
        let decision = judged("go", None, &opening[..plies].join(" "), 0).decision.unwrap();
        assert_eq!(Mistake::of(decision.cost.into()), None, "{decision:?}");
    }
}

#[test]
fn the_luck_of_a_roll_is_zero_over_its_faces_and_no_decision() {
    let rolls = [0, 1, 2, 3, 4, 5].map(|die| judged("aeroplane", None, "roll", die));
    assert!(rolls.iter().all(|roll| roll.decision.is_none()) && rolls[5].luck[Seat::FIRST] > 0.01);
    assert!(rolls.iter().map(|roll| roll.luck[Seat::FIRST]).sum::<f32>().abs() < 1e-5);
}

#[test]
fn in_fog_a_move_costs_the_same_whatever_was_hidden() {
    // Black's bishop has gone to a6, where it guards nothing that White can see, or to b7, where it guards d5.
    let capture =
        |bishop| judged("fog-chess", None, &format!("b1c3 b7b6 a2a3 d7d5 h2h3 d8d7 h3h4 d7d8 h4h5 {bishop} c3d5"), 0);
    assert_eq!(capture("c8a6").decision, capture("c8b7").decision);
}

fn judge_all(id: &str, seed: u64, most: usize, positions: u64) -> Vec<(State, Judged)> {
    let (terms, states) = game(id, seed, (id != "go" && id != "taiji").then_some(Level::Casual));
    let mut analyst = Analyst::new(terms.game, &terms.options, terms.revision, &states[0]).unwrap();
    states.windows(2).take(most).map(|pair| (pair[1].clone(), analyst.judge(&pair[0], &pair[1], positions))).collect()
}

#[test]
fn every_game_with_choices_has_decisions_and_only_chance_or_fog_gives_luck() {
    for game in registry::all() {
        let all = judge_all(game.id, 1, 40, 300);
        let decisions = Vec::from_iter(all.iter().filter_map(|(_, judged)| judged.decision.as_ref()));
        assert_eq!(decisions.is_empty(), game.id == "snakes-and-ladders", "{}", game.id);
        assert!(decisions.iter().all(|decision| (0.0..=decision.score).contains(&decision.cost)), "{}", game.id);
        let has_luck = all.iter().any(|(_, judged)| judged.luck[Seat::FIRST] != 0.0);
        let has_dice = all[0].0.view(Viewer::Spectator).facts.iter().any(|(name, _)| *name == "die");
        assert_eq!(has_luck, game.traits.hidden_information || has_dice, "{}", game.id);
    }
}

#[test]
fn over_many_games_luck_averages_zero() {
    for id in ["banqi", "aeroplane"] {
        let all = (0..24).flat_map(|seed| judge_all(id, seed, 100, 1));
        let own =
            all.filter(|(after, _)| after.last_seat() == Some(Seat::FIRST)).map(|(_, each)| each.luck[Seat::FIRST]);
        let (sum, squares) = own.fold((0.0, 0.0), |(sum, squares), luck| (sum + luck, squares + luck * luck));
        assert!(squares > 0.1 && sum.abs() < 3.0 * f32::sqrt(squares), "{id}: {sum}, {squares}");
    }
}
