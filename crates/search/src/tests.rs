use std::collections::BTreeSet;

use qipan_games::{FastChance, Knowledge, Seat, State, Viewer, Witnessed, registry};

use crate::{Limits, SearchResult, benchmark, search};

const POSITIONS: u64 = 2000;

/// A game with its options, and its history as a spectator has it.
#[derive(Clone)]
struct Open {
    known: Knowledge,
    state: State,
}

impl Open {
    fn new(id: &str, options: &[(&str, &str)], start: Option<&str>, actions: &str) -> Self {
        let game = registry::find(id).unwrap();
        let options = game.options(options.iter().copied()).unwrap();
        let state = game.start(&options, start, &mut FastChance::new(0)).unwrap();
        let known = Knowledge::of(game, &options, &state, Seat::FIRST, Vec::new());
        let open = Self { known: Knowledge { start: start.map(str::to_owned), ..known }, state };
        actions.split_whitespace().fold(open, |open, action| open.after(action))
    }

    fn mover(&self) -> Seat {
        self.state.to_act().first().unwrap()
    }

    fn after(&self, action: &str) -> Self {
        let (mut next, seat) = (self.clone(), self.mover());
        next.state.play(seat, action, &mut FastChance::new(0)).unwrap();
        next.known.history.push(Witnessed::new(seat, next.state.report(Viewer::Spectator).unwrap()));
        next
    }

    fn verdict(&self, limits: &Limits<'_>, seed: u64) -> SearchResult {
        search(&Knowledge { seat: self.mover(), ..self.known.clone() }, limits, seed).unwrap()
    }

    fn best(&self) -> String {
        self.best_by(1)
    }

    fn best_by(&self, seed: u64) -> String {
        self.verdict(&Limits { positions: POSITIONS, is_late: &|| false }, seed).actions.remove(0)
    }
}

#[test]
fn no_way_of_playing_tic_tac_toe_beats_it() {
    fn explore(open: &Open, own: Seat) {
        match open.state.outcome() {
            Some(outcome) => assert!(!outcome.winners.contains(own.opponent()), "{}", open.state.position()),
            None if open.mover() == own => {
                let chosen: BTreeSet<_> = (0..8).map(|seed| open.best_by(seed)).collect();
                chosen.iter().for_each(|action| explore(&open.after(action), own));
            }
            None => open.state.listed(own.opponent()).iter().for_each(|action| explore(&open.after(action), own)),
        }
    }
    for own in [Seat::FIRST, Seat::SECOND] {
        explore(&Open::new("tic-tac-toe", &[], None, ""), own);
    }
}

#[test]
fn it_mates_blocks_and_leaves_a_guarded_pawn_alone() {
    assert_eq!(Open::new("chess", &[], None, "f2f3 e7e5 g2g4").best(), "d8h4");
    assert_ne!(Open::new("chess", &[], Some("4k3/2p5/3p4/8/8/8/3Q4/4K3 w - - 0 1"), "").best(), "d2d6");
    assert_eq!(Open::new("gomoku", &[], None, "h8 g8 i8 a1 j8 a15 k8").best(), "l8");
}

#[test]
fn it_agrees_that_its_dead_stone_is_dead_though_it_then_loses() {
    let options = [("size", "5"), ("komi", "0.5"), ("dead-stones", "agreed")];
    let marking = Open::new("go", &options, Some("2XO1/2XO1/O1XO1/2XO1/2XO1 b - 2"), "");
    assert_eq!(marking.best(), "dead:A3");
    assert_eq!(marking.after("dead:A3").best(), "dead:A3");
    assert_eq!(marking.after("dead:A3,D1").best(), "dead:A3");
}

#[test]
fn with_no_time_it_still_names_a_legal_action() {
    let open = Open::new("xiangqi", &[], None, "");
    let verdict = open.verdict(&Limits { positions: u64::MAX, is_late: &|| true }, 1);
    assert!(open.state.listed(Seat::FIRST).contains(&verdict.actions[0]));
}

#[test]
fn a_seed_gives_the_same_game_and_skill_wins_it() {
    for id in ["fog-xiangqi", "banqi", "fog-chess", "jungle"] {
        let game = registry::find(id).unwrap();
        let [first, again] = [(); 2].map(|()| benchmark::play(game, &game.default_options(), 1, 1, POSITIONS).unwrap());
        assert_eq!(first, again, "{id}");
        assert_eq!((first.score, first.fallbacks), (1.0, 0), "{id}");
    }
}
