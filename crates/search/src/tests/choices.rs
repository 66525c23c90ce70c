//! What the levels play.

use std::collections::BTreeSet;

use qipan_games::{FastChance, Knowledge, Seat, State, Viewer, Witnessed, registry, testing};

use crate::arena::{self, Allowance, BuiltIn, Contestant, Step, Terms};
use crate::{Choice, Level, Limits, Player};

const POSITIONS: u64 = 4000;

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
        let open = Self { known: Knowledge::at_start(game, &options, game.revision, &state, Seat::FIRST), state };
        actions.split_whitespace().fold(open, |open, action| open.after(action))
    }

    fn mover(&self) -> Seat {
        self.state.to_act().first().unwrap()
    }

    fn after(&self, action: &str) -> Self {
        self.after_with(action, 0)
    }

    fn after_with(&self, action: &str, seed: u64) -> Self {
        let (mut next, seat) = (self.clone(), self.mover());
        next.state.play(seat, action, &mut FastChance::new(seed)).unwrap();
        next.known.history.push(Witnessed::new(seat, next.state.report(Viewer::Spectator).unwrap()));
        next
    }

    fn ask(&self, player: &mut Player, limits: &Limits<'_>, seed: u64) -> Choice {
        let mut known = Knowledge { seat: self.mover(), ..self.known.clone() };
        known.look_at(&self.state);
        player.choose(&known, limits, seed).unwrap()
    }

    fn best(&self) -> String {
        self.best_by(1)
    }

    fn best_by(&self, seed: u64) -> String {
        self.ask(&mut Player::new(Level::Search), &Limits::positions(POSITIONS), seed).actions.remove(0)
    }
}

fn terms(id: &str, options: &[(&str, &str)], positions: u64) -> Terms {
    let game = registry::find(id).unwrap();
    let options = game.options(options.iter().copied()).unwrap();
    Terms { game, options, revision: game.revision, allowance: Allowance::Positions(positions), opening: 0 }
}

#[test]
fn no_way_of_playing_tic_tac_toe_beats_it() {
    fn explore(open: &Open, own: Seat) {
        match open.state.outcome() {
            Some(outcome) => assert!(!outcome.winners.contains(own.opponent()), "{}", open.state.position()),
            None if open.mover() == own => {
                let chosen: BTreeSet<_> = (0..4).map(|seed| open.best_by(seed)).collect();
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
    assert_eq!(Open::new("connect6", &[], None, "j10,k10 a1,a19 l10,m10").best().matches("10").count(), 2);
}

#[test]
fn an_expert_never_allows_a_mate_in_one() {
    // The rook can take a knight, but then no longer guards the back rank.
    let open = Open::new("chess", &[], Some("2r3k1/5ppp/8/2N5/8/8/5PPP/4R1K1 b - - 0 1"), "");
    let chosen =
        |level, seed| open.ask(&mut Player::new(level), &Limits::positions(20 * POSITIONS), seed).actions.remove(0);
    let allows_mate = |action: String| {
        let after = open.after(&action);
        after.state.listed(Seat::FIRST).iter().any(|reply| after.after(reply).state.outcome().is_some())
    };
    let ever_does = |level| (0..30).any(|seed| allows_mate(chosen(level, seed)));
    assert!(ever_does(Level::Casual) && !ever_does(Level::Expert));
}

#[test]
fn it_reads_a_win_by_fours_to_its_end() {
    // Each of Black's threes is blocked at one end, and only the four at f5 leads on to a double four.
    let open = Open::new("gomoku", &[], None, "c5 b5 d5 o1 e5 o15 f7 f9 f8 a15 h7 a1 i8 k10");
    let choice = open.ask(&mut Player::new(Level::Search), &Limits::positions(POSITIONS), 1);
    assert!(choice.score.unwrap() > 0.999, "{choice:?}");
}

/// The first seat's player, and the state, after some actions in fog.
fn in_fog(terms: &Terms, level: Level, actions: &str) -> (BuiltIn, State) {
    let (chance, mut first) = (&mut FastChance::new(0), BuiltIn::new(Some(level)));
    let mut state = terms.game.start(&terms.options, None, chance).unwrap();
    first.begin(terms, Seat::FIRST, &state, &[]).unwrap();
    for action in actions.split(' ') {
        let seat = state.to_act().first().unwrap();
        state.play(seat, action, chance).unwrap();
        first.see(&Step { seat, action: action.to_owned(), draws: Vec::new() }, &state).unwrap();
    }
    (first, state)
}

#[test]
fn in_fog_it_runs_from_a_threat_that_it_cannot_see() {
    // White's pawn on h4 has been taken, and only the queen can have taken it. She now attacks the king unseen.
    let terms = terms("fog-chess", &[], 30_000);
    let (mut white, state) =
        in_fog(&terms, Level::Search, "f2f3 e7e6 h2h4 a7a6 h1h3 b7b6 h3g3 c7c6 g3g4 d7d6 g4g6 d8h4");
    assert!(state.view(Viewer::Seat(Seat::FIRST)).pieces().iter().all(|(_, piece)| piece.code != "q"));
    let action = white.choose(&terms, &state, 1).unwrap().unwrap().remove(0);
    assert!(["g2g3", "g6g3"].contains(&&*action), "{action}");
}

#[test]
fn in_fog_it_takes_the_general_though_following_its_belief_has_used_its_budget() {
    let terms = terms("fog-xiangqi", &[], 60);
    let (mut red, state) = in_fog(&terms, Level::Search, "h2e2 a6a5 e2e6 f9e8");
    assert_eq!(red.choose(&terms, &state, 1).unwrap().unwrap()[0], "e6e9");
}

#[test]
fn in_fog_it_wins_at_once_though_the_enemy_has_no_defence() {
    let terms = terms("fog-xiangqi", &[], POSITIONS);
    let (mut red, state) = in_fog(&terms, Level::Club, "h2e2 a6a5 e2e6 a5a4 b2b4 i6i5 b4e4 i5i4");
    assert!((0..20).all(|seed| red.choose(&terms, &state, seed).unwrap().unwrap()[0] == "e4e9"));
}

#[test]
fn it_marks_dead_stones_and_agrees_though_it_then_loses() {
    let options = [("size", "7"), ("komi", "0.5"), ("dead-stones", "agreed")];
    let marking = Open::new("go", &options, Some("2XO3/2XO3/2XO1X1/O1XO3/2XO3/2XO3/2XO3 b - 2"), "");
    assert_eq!(marking.best(), "dead:A4,F5");
    assert_eq!(marking.after("dead:A4,F5").best(), "dead:A4,F5");
    assert_eq!(marking.after("dead:A4,F5,D1").best(), "dead:A4,F5");
}

/// Whether it resigns at each of four turns in `lost`, after one in `before`.
fn resigns(level: Level, before: &Open, lost: &Open) -> [bool; 4] {
    let (mut player, limits) = (Player::new(level), Limits::positions(10 * POSITIONS));
    before.ask(&mut player, &limits, 0);
    [1, 2, 3, 4].map(|seed| lost.ask(&mut player, &limits, seed).resigns)
}

#[test]
fn only_the_top_levels_resign_and_only_after_some_hopeless_turns() {
    let (even, lost) =
        (Open::new("chess", &[], None, ""), Open::new("chess", &[], Some("qqqrk3/pppp4/8/8/8/8/6PP/7K w - - 0 1"), ""));
    for (level, does) in [(Level::Search, true), (Level::Expert, true), (Level::Club, false)] {
        assert_eq!(resigns(level, &even, &lost), [false, false, false, does], "{level:?}");
    }
    let go = |start| Open::new("go", &[("size", "7")], start, "");
    let lost = go(Some("1X1O1O1/XXOOOOO/1XO1O1O/XXOOOO1/OOO1O1O/1O1OOO1/O1OO1O1 b - 0"));
    assert_eq!(resigns(Level::Search, &go(None), &lost), [false, false, false, true]);
}

#[test]
fn it_never_resigns_while_dice_may_turn_the_game() {
    let start = |planes: &str| Open::new("aeroplane", &[("seats", "2")], Some(&format!("{planes} 0 - - -")), "");
    let rolled = |open: Open| {
        let is_choice = |next: &Open| next.mover() == Seat::FIRST && next.state.listed(Seat::FIRST).len() > 1;
        (0..50).map(|seed| open.after_with("roll", seed)).find(is_choice).unwrap()
    };
    let (even, lost) = (rolled(start("0,0,b,b/0,0,b,b")), rolled(start("0,0,b,b/56,56,56,55")));
    assert!(lost.ask(&mut Player::new(Level::Search), &Limits::positions(POSITIONS), 0).score.unwrap() < 0.004);
    assert_eq!(resigns(Level::Search, &even, &lost), [false; 4]);
}

#[test]
fn it_plays_out_a_handicap() {
    let start = Open::new("shogi", &[("handicap", "10-piece")], None, "");
    assert_eq!(resigns(Level::Search, &start, &start), [false; 4]);
}

#[test]
fn with_no_time_every_level_still_names_a_legal_action() {
    for (game, level) in registry::all().iter().flat_map(|game| Level::ALL.map(|level| (game, level))) {
        let mut open = Open::new(game.id, &[], None, "");
        let choice = open.ask(&mut Player::new(level), &Limits { positions: u64::MAX, time_spent: &|| f32::MAX }, 1);
        open.state.play(Seat::FIRST, &choice.actions[0], &mut FastChance::new(0)).unwrap();
    }
}

#[test]
fn under_every_option_its_first_choice_is_legal() {
    for case in testing::cases().iter().filter(|case| case.layout.board.cells.len() < 400) {
        let terms = Terms {
            game: case.game,
            options: case.options.clone(),
            revision: case.revision,
            allowance: Allowance::Positions(60),
            opening: 0,
        };
        let chance = &mut FastChance::new(3);
        let (mut state, mut first) = (case.start(None, chance).unwrap(), BuiltIn::new(Some(Level::Search)));
        first.begin(&terms, Seat::FIRST, &state, &[]).unwrap();
        while let Some((seat, action)) =
            testing::random_turn(&state, &case.layout.board, chance).filter(|_| state.plies() < 48)
        {
            if seat == Seat::FIRST && state.plies() % 12 < 2 {
                let chosen = first.choose(&terms, &state, 1).unwrap().map(|actions| actions[0].clone());
                assert!(
                    chosen.is_none_or(|chosen| state.clone().play(seat, &chosen, chance).is_ok()),
                    "{case}: {}",
                    state.position()
                );
            }
            state.play(seat, &action, chance).unwrap();
            first.see(&Step { seat, action, draws: Vec::new() }, &state).unwrap();
        }
    }
}

#[test]
fn in_twin_states_it_makes_the_same_choice() {
    for game in registry::all().iter().filter(|game| game.traits.hidden_information) {
        let (terms, states) = super::beliefs::game(game.id, 5, None);
        let last = states.iter().take(20).rposition(|state| state.to_act().contains(Seat::FIRST)).unwrap();
        let choice = |redraw: Option<u64>| {
            let shown = |state: &State| {
                redraw.map_or(state.clone(), |seed| {
                    state.redraw_unseen(Viewer::Seat(Seat::FIRST), &mut FastChance::new(seed))
                })
            };
            let mut player = BuiltIn::new(Some(Level::Search));
            player.begin(&terms, Seat::FIRST, &shown(&states[0]), &[]).unwrap();
            for state in &states[1..=last] {
                player
                    .see(
                        &Step { seat: state.last_seat().unwrap(), action: String::new(), draws: Vec::new() },
                        &shown(state),
                    )
                    .unwrap();
            }
            (player.choose(&terms, &shown(&states[last]), 9).unwrap(), shown(&states[last]).position())
        };
        let (truth, twin) = (choice(None), choice(Some(1)));
        assert!(truth.0 == twin.0 && truth.1 != twin.1, "{}: {truth:?} {twin:?}", game.id);
    }
}

#[test]
fn a_seed_gives_the_same_game_and_skill_wins_it() {
    let games = [
        ("fog-xiangqi", &[][..]),
        ("banqi", &[]),
        ("junqi", &[]),
        ("go", &[("size", "7")]),
        ("chinese-checkers", &[("seats", "3")]),
    ];
    for (id, options) in games {
        let terms = terms(id, options, 2000);
        let [first, again] = [(); 2].map(|()| {
            arena::play(&terms, 1, 1, |is_own| Ok(Box::new(BuiltIn::new(is_own.then_some(Level::Search))))).unwrap()
        });
        assert_eq!(first.steps, again.steps, "{id}");
        assert_eq!((first.score, first.fallbacks), (1.0, 0), "{id}");
    }
}
