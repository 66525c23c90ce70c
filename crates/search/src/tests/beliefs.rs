//! What a seat believes, against the truth, in games between bots.

use std::collections::{BTreeMap, BTreeSet};

use qipan_games::{Belief, Cell, FastChance, Knowledge, Odds, Piece, Seat, State, Viewer, Witnessed, registry};

use crate::Level;
use crate::arena::{self, Allowance, BuiltIn, Terms};

const HIDDEN: [&str; 8] = ["fog-chess", "fog-xiangqi", "jieqi", "banqi", "fanfan", "junqi", "flip-junqi", "four-junqi"];
const FOG: [&str; 2] = ["fog-chess", "fog-xiangqi"];

/// The true states of a game between two levels, from the start.
pub(super) fn game(id: &str, seed: u64, level: Option<Level>) -> (Terms, Vec<State>) {
    let game = registry::find(id).unwrap();
    let terms = Terms {
        game,
        options: game.default_options(),
        revision: game.revision,
        allowance: Allowance::Positions(1600),
        opening: 0,
    };
    let played = arena::play(&terms, 0, seed, |_| Ok(Box::new(BuiltIn::new(level)))).unwrap();
    let states = played.states(&terms).unwrap();
    (terms, states)
}

/// Shows `visit` the states so far, and the belief, at each turn of the first seat.
fn follow(terms: &Terms, states: &[State], samples: usize, mut visit: impl FnMut(&[State], &Knowledge, &Belief)) {
    let (seat, chance, mut belief) = (Seat::FIRST, &mut FastChance::new(1), Belief::default());
    let mut known = Knowledge::at_start(terms.game, &terms.options, terms.revision, &states[0], seat);
    for (plies, state) in states.iter().enumerate() {
        known
            .history
            .extend(state.last_seat().map(|mover| Witnessed::new(mover, state.report(Viewer::Seat(seat)).unwrap())));
        belief.observe(plies, state.view(Viewer::Seat(seat)));
        if state.to_act().contains(seat) && !state.is_deploying() {
            known.look_at(state);
            belief.update(&known, samples, chance).unwrap();
            visit(&states[..=plies], &known, &belief);
        }
    }
}

fn odds(known: &Knowledge, belief: &Belief) -> Vec<Odds> {
    belief
        .tracker()
        .map_or_else(|| known.imagine(&mut FastChance::new(2)).unwrap().odds(known.seat), |tracker| tracker.odds())
}

/// The true pieces that the seat does not see, or cannot identify.
fn secrets(truth: &State, known: &Knowledge) -> Vec<(Cell, Piece)> {
    let all = truth.true_view().take_pieces().into_iter().map(|(cell, piece)| (cell, piece.hidden_if(false)));
    all.filter(|placed| !known.view.pieces().contains(placed)).collect()
}

#[test]
fn the_truth_is_always_possible_and_the_odds_are_calibrated() {
    for id in HIDDEN {
        // By fifths of the stated chance: how many were stated, their chances in all, and how many came true.
        let mut bins = BTreeMap::<u8, (f32, f32, f32)>::new();
        for seed in 0..if FOG.contains(&id) { 24 } else { 8 } {
            let (terms, states) = game(id, seed, (seed % 8 > 0).then_some(Level::Casual));
            follow(&terms, &states[..states.len().min(120)], 300, |so_far, known, belief| {
                let truth = &so_far[so_far.len() - 1];
                let (odds, secrets) = (odds(known, belief), secrets(truth, known));
                for (cell, piece) in &secrets {
                    let is_possible =
                        odds.iter().any(|odds| (odds.cell, odds.piece) == (*cell, *piece) && odds.chance > 0.0);
                    assert!(is_possible, "{id}, seed {seed}: {piece:?} on {cell:?} in {}", truth.position());
                }
                for stated in odds.iter().filter(|_| seed % 8 > 0) {
                    let bin = bins.entry((stated.chance * 4.999) as u8).or_default();
                    *bin = (
                        bin.0 + 1.0,
                        bin.1 + stated.chance,
                        bin.2 + f32::from(secrets.contains(&(stated.cell, stated.piece))),
                    );
                }
            });
        }
        // The mean gap between stated and true, for each piece that is said to be there.
        let gap = bins.values().map(|(_, stated, came_true)| (stated - came_true).abs()).sum::<f32>()
            / bins.values().map(|bin| bin.1).sum::<f32>();
        assert!(gap < 0.08, "{id}: {gap} from {bins:?}");
    }
}

/// Every position that the first seat's views allow, by trying all of the enemy's moves.
fn all_that_fit(states: &[State]) -> BTreeSet<String> {
    let (viewer, chance, mut fitting) = (Viewer::Seat(Seat::FIRST), &mut FastChance::new(0), vec![states[0].clone()]);
    for truth in &states[1..] {
        let (mover, mut next) = (truth.last_seat().unwrap(), BTreeMap::new());
        for state in fitting {
            for action in truth.report(viewer).unwrap().action.map_or_else(|| state.listed(mover), |own| vec![own]) {
                let mut after = state.clone();
                if after.play(mover, &action, chance).is_ok() && after.view(viewer) == truth.view(viewer) {
                    next.insert(after.identity(), after);
                }
            }
        }
        fitting = next.into_values().collect();
    }
    fitting.iter().map(State::identity).collect()
}

#[test]
fn with_room_for_all_it_holds_exactly_the_states_that_fit_the_history() {
    for (id, seed) in FOG.into_iter().flat_map(|id| (0..3).map(move |seed| (id, seed))) {
        let (terms, states) = game(id, seed, None);
        follow(&terms, &states[..7], 100_000, |so_far, _, belief| {
            let tracker = belief.tracker().unwrap();
            let held: BTreeSet<_> =
                tracker.worlds(usize::MAX, &mut FastChance::new(0)).iter().map(|(_, state)| state.identity()).collect();
            assert!(tracker.is_complete() && held.contains(&so_far[so_far.len() - 1].identity()));
            assert_eq!(held, all_that_fit(so_far), "{id}, seed {seed}");
        });
    }
}

#[test]
fn with_few_samples_each_still_shows_the_seat_what_it_sees() {
    for (id, seed) in FOG.into_iter().flat_map(|id| (0..12).map(move |seed| (id, seed))) {
        let (terms, states) = game(id, seed, None);
        follow(&terms, &states[..states.len().min(150)], 16, |so_far, known, belief| {
            let (truth, worlds) =
                (&so_far[so_far.len() - 1], belief.tracker().unwrap().worlds(8, &mut FastChance::new(0)));
            assert!(!worlds.is_empty());
            for (_, world) in worlds {
                let seen = |state: &State| {
                    let view = state.view(Viewer::Seat(known.seat));
                    (view.pieces().to_vec(), view.fog, state.listed(known.seat).into_iter().collect::<BTreeSet<_>>())
                };
                assert_eq!(seen(&world), seen(truth), "{} for {}", world.position(), truth.position());
            }
        });
    }
}

#[test]
fn with_few_samples_each_has_an_enemy_where_a_piece_was_just_taken() {
    let mut captures = 0;
    for seed in 0..12 {
        let (terms, states) = game("fog-xiangqi", seed, None);
        follow(&terms, &states[..states.len().min(150)], 16, |so_far, _, belief| {
            let report = so_far[so_far.len() - 1].true_report().unwrap_or_default();
            if report.facts.iter().any(|(name, _)| *name == "captured") {
                captures += 1;
                for (_, world) in belief.tracker().unwrap().worlds(16, &mut FastChance::new(0)) {
                    let is_held = world.true_view().pieces().iter().any(|(cell, _)| *cell == report.path[1]);
                    assert!(is_held, "seed {seed}: {}", world.position());
                }
            }
        });
    }
    assert!(captures > 30, "{captures}");
}

#[test]
fn a_state_is_imagined_where_the_general_is_a_shape_behind_an_unseen_screen() {
    // Red's cannon shows a shape on e9, and it is the general. A soldier in the fog keeps the generals apart.
    let (game, chance) = (registry::find("fog-xiangqi").unwrap(), &mut FastChance::new(0));
    let start = "4k1C2/9/3a1an2/p3p1p2/2b2P3/2P3B2/P5p2/5A3/2R1K4/CN1A2BN1 w - - 0 41";
    let truth = game.start(&game.default_options(), Some(start), chance).unwrap();
    let known = Knowledge::at_start(game, &game.default_options(), game.revision, &truth, Seat::FIRST);
    let is_on_e9 = |state: &State| secrets(state, &known).iter().any(|(cell, piece)| (cell.0, piece.code) == (85, "k"));
    let imagined = Vec::from_iter((0..200).map(|_| known.imagine(chance).unwrap()));
    assert!(imagined.iter().any(is_on_e9));
    assert!(imagined.iter().all(|state| state.view(Viewer::Seat(Seat::FIRST)).fog == known.view.fog));
}

#[test]
fn it_remembers_a_piece_that_has_gone_out_of_sight() {
    let game = registry::find("fog-chess").unwrap();
    let terms =
        Terms { game, options: game.default_options(), revision: 1, allowance: Allowance::Positions(1), opening: 0 };
    let mut states = vec![game.start(&terms.options, None, &mut FastChance::new(0)).unwrap()];
    // The knight sees the queen on h4 for one turn.
    for action in "g1f3 e7e6 a2a3 d8h4 f3g1 a7a6".split(' ') {
        let mut next = states[states.len() - 1].clone();
        next.play(next.to_act().first().unwrap(), action, &mut FastChance::new(0)).unwrap();
        states.push(next);
    }
    let mut on_h4 = 0.0;
    follow(&terms, &states, 2000, |_, known, belief| {
        on_h4 = odds(known, belief)
            .iter()
            .filter(|odds| odds.piece.code == "q" && odds.cell.0 == 31)
            .map(|odds| odds.chance)
            .sum();
    });
    assert!(on_h4 > 0.5, "{on_h4}");
}

/// The states that the first seat believes at its last turn, after actions from a composed position of fog chess.
fn believed(start: &str, actions: &str) -> Vec<State> {
    let game = registry::find("fog-chess").unwrap();
    let terms =
        Terms { game, options: game.default_options(), revision: 1, allowance: Allowance::Positions(1), opening: 0 };
    let (mut states, mut held) =
        (vec![game.start(&terms.options, Some(start), &mut FastChance::new(0)).unwrap()], vec![]);
    for action in actions.split(' ') {
        let mut next = states[states.len() - 1].clone();
        next.play(next.to_act().first().unwrap(), action, &mut FastChance::new(0)).unwrap();
        states.push(next);
    }
    follow(&terms, &states, 200, |_, _, belief| held = belief.tracker().unwrap().worlds(200, &mut FastChance::new(0)));
    held.into_iter().map(|(_, state)| state).collect()
}

#[test]
fn it_takes_neither_a_composed_start_nor_en_passant_for_an_enemy_on_its_square() {
    let is_on = |state: &State, cell| state.true_view().pieces().iter().any(|(at, _)| *at == Cell(cell));
    let (h2, e4) = (15, 28);
    let composed = believed("4k3/8/8/8/8/8/8/R3K3 b - - 0 1", "e8e7");
    assert!(composed.len() > 10 && composed.iter().any(|state| !is_on(state, h2)));
    assert!(believed("4k3/8/8/8/3p4/8/4P3/K7 w - - 0 1", "e2e4 d4e3").iter().any(|state| !is_on(state, e4)));
}
