//! What bots rely on, in every game and option set.

use std::collections::BTreeSet;
use std::path::Path;

use qipan_games::testing::{self, Case};
use qipan_games::{FastChance, Forfeit, Knowledge, Model, Move, Seat, SeatSet, State, Viewer, Weights, Witnessed};

const LAST_PLY: u32 = 400;

/// Plays at random, and now and then shows `visit` the truth and what the seat to act knows.
fn watch(
    case: &Case,
    seed: u64,
    resigning_at: Option<u32>,
    mut visit: impl FnMut(&State, &Knowledge, &mut FastChance),
) {
    println!("{case}, seed {seed}");
    let chance = &mut FastChance::new(seed);
    let mut state = case.start(None, chance).unwrap();
    let at_start = |seat| Knowledge::at_start(case.game, &case.options, case.revision, &state, seat);
    let mut seats: Vec<_> = SeatSet::all(case.layout.seats()).iter().map(at_start).collect();
    while let Some((seat, action)) = testing::random_turn(&state, &case.layout.board, chance) {
        if state.plies() > LAST_PLY {
            break;
        }
        if state.plies() < 8 || state.plies().is_multiple_of(23) {
            seats[seat.index()].look_at(&state);
            visit(&state, &seats[seat.index()], chance);
        }
        state.play(seat, &action, chance).unwrap();
        for known in &mut seats {
            known.history.push(Witnessed::new(seat, state.report(Viewer::Seat(known.seat)).unwrap()));
        }
        if resigning_at == Some(state.plies()) {
            state.forfeit(Seat::SECOND, Forfeit::Resigned);
        }
    }
}

#[test]
fn an_imagined_state_gives_its_seat_the_same_view_and_inputs() {
    for case in testing::cases_of_every_revision() {
        for seed in 0..if case.game.traits.hidden_information { 4 } else { 1 } {
            watch(&case, seed, None, |truth, known, chance| {
                let imagined = known.imagine(chance).unwrap_or_else(|| panic!("none fits {}", truth.position()));
                let seen = |state: &State| (state.view(Viewer::Seat(known.seat)), state.inputs(known.seat));
                assert_eq!(seen(&imagined), seen(truth), "{} for {}", imagined.position(), truth.position());
                if !case.game.traits.hidden_information {
                    assert_eq!(imagined.position(), truth.position());
                }
            });
        }
    }
}

#[test]
fn a_state_is_imagined_after_a_seat_has_left() {
    for case in testing::cases_of_every_revision().iter().filter(|case| case.layout.seats() > 2) {
        watch(case, 0, Some(30), |truth, known, chance| {
            let imagined = known.imagine(chance).unwrap_or_else(|| panic!("none fits {}", truth.position()));
            assert_eq!(imagined.inputs(known.seat), truth.inputs(known.seat), "{}", truth.position());
        });
    }
}

#[test]
fn every_candidate_is_legal_and_there_is_one() {
    for case in testing::cases_of_every_revision() {
        watch(&case, 1, None, |state, known, chance| {
            let candidates = state.candidates(known.seat, chance);
            assert!(!candidates.is_empty(), "{}", state.position());
            for action in candidates.iter().step_by(1 + candidates.len() / 8) {
                assert_eq!(state.clone().play(known.seat, action, chance).as_ref(), Ok(action));
            }
        });
    }
}

fn some_moves(model: &mut dyn Model) -> Vec<Move> {
    let mut moves = Vec::new();
    model.list(false, &mut moves);
    moves.iter().copied().step_by(1 + moves.len() / 6).collect()
}

/// Each outcome of each of some moves, with its chance, and the key and the evaluation after it.
fn explored(state: &State, seat: Seat) -> Vec<(String, f32, u64, i32)> {
    let (mut model, mut found) = (state.model(seat), Vec::new());
    let before = (model.key(), model.evaluate(seat));
    for played in some_moves(&mut *model) {
        let chances = if played.is_chance { model.outcomes(played).to_vec() } else { vec![1.0] };
        assert!((chances.iter().sum::<f32>() - 1.0).abs() < 1e-4, "{chances:?} in {}", state.position());
        for (outcome, chance) in chances.into_iter().enumerate().filter(|(_, chance)| *chance > 0.0) {
            let text = model.text(played);
            model.make(played, outcome);
            found.push((text, chance, model.key(), model.evaluate(seat)));
            model.unmake();
            assert_eq!((model.key(), model.evaluate(seat)), before);
        }
    }
    found
}

#[test]
fn a_model_lists_legal_moves_and_ends_the_game_when_the_rules_do() {
    for case in testing::cases().iter().filter(|case| case.layout.board.cells.len() < 400) {
        watch(case, 2, None, |state, known, chance| {
            let mut model = state.model(known.seat);
            for played in some_moves(&mut *model).into_iter().filter(|played| !played.is_chance) {
                let mut after = state.clone();
                after.play(known.seat, &model.text(played), chance).unwrap();
                model.make(played, 0);
                // Whether a side with secret ranks has a move left is not known.
                let may_differ = case.game.traits.hidden_information && after.out() != state.out();
                assert!(may_differ || model.mover() == after.to_act().first(), "{}", after.position());
                model.unmake();
            }
        });
    }
}

#[test]
fn a_model_and_its_odds_are_the_same_whatever_lies_hidden() {
    for case in testing::cases().iter().filter(|case| case.game.traits.hidden_information) {
        watch(case, 3, None, |truth, known, chance| {
            if known.view.fog.is_empty() && !truth.is_deploying() {
                let (seat, twin) = (known.seat, truth.redraw_unseen(Viewer::Seat(known.seat), chance));
                assert_eq!(
                    explored(&twin, seat),
                    explored(truth, seat),
                    "{} for {}",
                    twin.position(),
                    truth.position()
                );
                assert_eq!(twin.odds(seat), truth.odds(seat));
            }
        });
    }
}

#[test]
fn tuned_weights_are_those_of_their_file_and_add_up_to_the_evaluation() {
    let mut files = BTreeSet::new();
    for case in testing::cases().iter().filter(|case| case.is_default() && case.revision == case.game.revision) {
        watch(case, 4, None, |state, known, _| {
            let (model, mut features) = (state.model(known.seat), Vec::new());
            let Some(weights) = model.features(known.seat, &mut features) else { return };
            let path = Path::new("../..").join(weights.source.0).with_file_name(weights.source.1);
            if files.insert(path.clone()) {
                assert_eq!(std::fs::read_to_string(path).unwrap(), weights.text(), "{case}");
            }
            // A lead fades with the actions since a capture, and odds are rounded.
            let sum =
                features.iter().map(|(feature, parts)| weights.get(*feature) * parts).sum::<i32>() / Weights::PARTS;
            let (least, most) = (sum.min(sum / 8) - 60, sum.max(sum / 8) + 60);
            assert!((least..=most).contains(&model.evaluate(known.seat)), "{case}: {sum} in {}", state.position());
        });
    }
    assert_eq!(files.len(), 11);
}

#[test]
fn in_a_tuned_game_the_moves_that_gain_are_found_without_listing_all() {
    for case in testing::cases().iter().filter(|case| case.is_default()) {
        watch(case, 5, None, |state, known, _| {
            let mut model = state.model(known.seat);
            if model.features(known.seat, &mut Vec::new()).is_none() {
                return;
            }
            let [mut all, gaining] = [false, true].map(|only_gains| {
                let mut moves = Vec::new();
                model.list(only_gains, &mut moves);
                BTreeSet::from_iter(moves.iter().filter(|played| played.gain > 0).map(|played| model.text(*played)))
            });
            // In shogi, a capture that may promote is followed only with the promotion.
            all.retain(|text| !gaining.contains(&format!("{text}+")));
            assert_eq!(all, gaining, "{case}: {}", state.position());
        });
    }
}
