//! What must hold for every registered game and option set. `QIPAN_GAMES=a,b` narrows it to some games.

use std::collections::{BTreeMap, BTreeSet};

use qipan_games::testing::{self, Case};
use qipan_games::{
    Board, Chance, FastChance, Forfeit, Gesture, Input, Layout, Piece, Seat, SeatSet, State, View, Viewer, registry,
};

/// Long games get the costly checks at their first plies, and now and then after.
fn is_sampled(state: &State) -> bool {
    state.plies() < 12 || state.plies().is_multiple_of(if state.plies() < 400 { 17 } else { 211 })
}

pub fn cases() -> Vec<Case> {
    let only = std::env::var("QIPAN_GAMES").ok();
    let wanted = |id: &str| only.as_deref().is_none_or(|ids| ids.split(',').any(|wanted| wanted == id));
    let cases: Vec<_> = testing::cases_of_every_revision().into_iter().filter(|case| wanted(case.game.id)).collect();
    assert!(!cases.is_empty(), "no game is named by QIPAN_GAMES");
    cases
}

/// Plays each case at random to its end, showing `visit` the sampled states and the last.
fn for_random_states(mut visit: impl FnMut(&Case, &State, &mut FastChance)) {
    for case in cases() {
        for seed in 0..if case.is_default() { 4 } else { 1 } {
            println!("{case}, seed {seed}");
            let chance = &mut FastChance::new(seed);
            let mut state = case.start(None, chance).unwrap();
            while let Some((seat, action)) = testing::random_turn(&state, &case.layout.board, chance) {
                if is_sampled(&state) {
                    visit(&case, &state, chance);
                }
                let played = state.play(seat, &action, chance);
                assert!(played.is_ok(), "{action} in {}: {played:?}", state.position());
            }
            assert!(state.outcome().is_some(), "nobody can act in {}", state.position());
            visit(&case, &state, chance);
        }
    }
}

fn viewers(layout: &Layout) -> impl Iterator<Item = Viewer> {
    SeatSet::all(layout.seats()).iter().map(Viewer::Seat).chain([Viewer::Spectator])
}

fn is_listable(input: &Input) -> bool {
    input.stock.is_empty() && input.max_picks <= 1
}

/// Every action of the inputs that take at most one click, and a few of each other input.
fn offered(state: &State, seat: Seat, board: &Board, chance: &mut FastChance) -> BTreeSet<String> {
    let mut actions = BTreeSet::new();
    for input in state.inputs(seat).as_slice() {
        if !is_listable(input) {
            actions.extend((0..4).map(|_| input.random_action(board, chance)));
            continue;
        }
        actions.extend((input.min_picks == 0).then(|| input.action(board, &[])));
        actions.extend(input.cells.iter().map(|cell| input.action(board, &[cell])));
    }
    actions
}

/// Texts that look like actions: cells, pairs of cells, buttons, and offered actions with one character changed.
fn guesses(offered: &BTreeSet<String>, board: &Board, chance: &mut dyn Chance) -> Vec<String> {
    let mut guesses: Vec<_> = ["", "pass", "roll", "swap", "random", "p1", "炮二平五", "a", "a999999999999", ",", "\0"]
        .map(String::from)
        .into();
    let offered: Vec<_> = offered.iter().collect();
    for _ in 0..12 {
        let [a, b] = [0, 1].map(|_| chance.choose(&board.cells).unwrap().name.as_str());
        guesses.extend([a.to_owned(), format!("{a}{b}"), format!("{a},{b}")]);
        guesses.extend(chance.choose(&offered).map(|action| mutated(action, chance)));
    }
    guesses
}

fn mutated(text: &str, chance: &mut dyn Chance) -> String {
    let mut chars: Vec<_> = text.chars().collect();
    let pool: Vec<_> = text.chars().chain("019abekKpP~+*/,- 將".chars()).collect();
    let (at, new) = (chance.below(chars.len() as u32) as usize, *chance.choose(&pool).unwrap());
    match chance.below(4) {
        0 => drop(chars.remove(at)),
        1 => chars.insert(at, new),
        _ => chars[at] = new,
    }
    chars.into_iter().collect()
}

fn attempt(state: &State, seat: Seat, action: &str) -> Result<String, String> {
    state.clone().play(seat, action, &mut FastChance::new(0)).map_err(|error| error.to_string())
}

#[test]
fn the_catalogue_is_well_formed() {
    let ids: BTreeSet<_> = registry::all().iter().map(|game| game.id).collect();
    assert_eq!(ids.len(), registry::all().len());
    for case in cases() {
        let Case { game, layout, options, .. } = &case;
        let Board { cells, lines, regions, .. } = &layout.board;
        assert_eq!(game.options(options.iter()).as_ref(), Ok(options), "{case}: a default is not canonical");
        assert!(game.seats.contains(&layout.seats()), "{case}");
        let names: BTreeSet<_> = cells.iter().map(|cell| cell.name.to_lowercase()).collect();
        let places: BTreeSet<_> = cells.iter().map(|cell| ((cell.x * 8.0) as i32, (cell.y * 8.0) as i32)).collect();
        assert_eq!((names.len(), places.len()), (cells.len(), cells.len()), "{case}: cells share a name or a place");
        for figure in lines.iter().chain(regions) {
            assert!(!figure.cells.is_empty() && figure.cells.iter().all(|cell| cell.index() < cells.len()), "{case}");
            assert!(figure.side.is_none_or(|side| usize::from(side.0) < layout.sides.len()), "{case}");
        }
    }
}

#[test]
fn random_play_ends_with_every_seat_ranked() {
    for_random_states(|case, state, _| {
        let seats = SeatSet::all(case.layout.seats());
        assert!(state.to_act().minus(seats.minus(state.out())).is_empty());
        if let Some(outcome) = state.outcome() {
            assert_eq!(outcome.ranks.len(), seats.len());
            assert!(outcome.ranks.contains(&1) && outcome.winners.iter().all(|seat| outcome.ranks[seat.index()] == 1));
            assert!(outcome.scores.is_empty() || outcome.scores.len() == seats.len());
        }
    });
}

#[test]
fn a_game_declares_the_gestures_that_it_asks_for() {
    let mut asked = BTreeMap::<_, BTreeSet<_>>::new();
    for_random_states(|case, state, _| {
        for seat in state.to_act().iter() {
            asked.entry(case.game.id).or_default().extend(state.inputs(seat).as_slice().iter().map(Input::gesture));
        }
    });
    for game in cases().iter().map(|case| case.game) {
        let (declared, asked) = (BTreeSet::from_iter(game.gestures.iter().copied()), &asked[game.id]);
        assert!(asked.is_subset(&declared), "{} asks for {asked:?}", game.id);
        // Random play seldom comes to a claim, a promotion or the marking of dead stones.
        let is_rare = |gesture: &Gesture| matches!(gesture, Gesture::Button | Gesture::Promotion | Gesture::Points);
        assert!(declared.difference(asked).all(is_rare), "{} asks only for {asked:?}", game.id);
    }
}

#[test]
fn offered_actions_are_accepted_and_others_refused_without_a_change() {
    for_random_states(|case, state, chance| {
        let board = &case.layout.board;
        for seat in SeatSet::all(case.layout.seats()).iter() {
            let offered = offered(state, seat, board, chance);
            let complete = state.inputs(seat).as_slice().iter().all(is_listable);
            assert_eq!(offered.is_empty(), !state.to_act().contains(seat));
            for action in &offered {
                let canonical = attempt(state, seat, action).unwrap_or_else(|error| panic!("{action}: {error}"));
                let typed = format!(" {} ", canonical.to_uppercase());
                assert_eq!(attempt(state, seat, &typed), Ok(canonical));
            }
            let canonical: BTreeSet<_> = offered.iter().filter_map(|text| attempt(state, seat, text).ok()).collect();
            for action in (0..4).filter_map(|_| state.random_action(seat, chance)) {
                assert_eq!(attempt(state, seat, &action).as_ref(), Ok(&action));
                assert!(!complete || canonical.contains(&action), "{action} is legal but not offered");
            }
            let position = state.position();
            for guess in guesses(&offered, board, chance) {
                let mut tried = state.clone();
                match tried.play(seat, &guess, chance) {
                    Ok(action) => assert!(!complete || canonical.contains(&action), "{guess} in {position}"),
                    Err(_) => assert_eq!((tried.position(), tried.plies()), (position.clone(), state.plies())),
                }
            }
        }
    });
}

#[test]
fn position_text_round_trips() {
    for_random_states(|case, state, chance| {
        if state.outcome().is_none() {
            let text = state.position();
            let read = case.start(Some(&text), chance).unwrap_or_else(|e| panic!("{text}: {e}"));
            assert_eq!(read.position(), text);
            assert_eq!(read.to_act(), state.to_act(), "{text}");
            let pieces = |state: &State| state.true_view().pieces().iter().map(|(c, p)| (*c, p.code, p.side)).collect();
            let (got, want): (Vec<_>, Vec<_>) = (pieces(&read), pieces(state));
            assert_eq!(got, want, "{text}");
        }
    });
}

#[test]
fn a_damaged_position_is_refused_or_playable() {
    for_random_states(|case, state, chance| {
        let text = state.position();
        let cut: String = text.chars().take(chance.below(text.len() as u32) as usize).collect();
        for damaged in (0..6).map(|_| mutated(&text, chance)).chain([cut]).collect::<Vec<_>>() {
            let Ok(mut state) = case.start(Some(&damaged), chance) else { continue };
            for _ in 0..4 {
                viewers(&case.layout).for_each(|viewer| assert_in_catalogue(case, &state.view(viewer)));
                let Some((seat, action)) = testing::random_turn(&state, &case.layout.board, chance) else {
                    assert!(state.outcome().is_some(), "nobody can act after {damaged}");
                    break;
                };
                assert!(state.play(seat, &action, chance).is_ok(), "{action} after {damaged}");
            }
        }
    });
}

fn assert_in_catalogue(case: &Case, view: &View) {
    let on_board = view.pieces().iter().map(|(_, piece)| piece);
    for piece in on_board.chain(view.trays.iter().flat_map(|tray| &tray.pieces)) {
        assert!(piece.code == Piece::UNKNOWN || case.game.pieces.iter().any(|info| info.code == piece.code));
        assert!(piece.side.is_none_or(|side| usize::from(side.0) < case.layout.sides.len()));
    }
    let marked = view.marks.iter().flat_map(|(_, cells)| cells.iter());
    let mut cells = view.pieces().iter().map(|(cell, _)| *cell).chain(view.fog.iter()).chain(marked);
    assert!(cells.all(|cell| cell.index() < case.layout.board.cells.len()));
    assert!(view.sides.is_empty() || view.sides.len() == case.layout.seats());
}

#[test]
fn views_fit_the_catalogue_and_the_declared_traits() {
    for_random_states(|case, state, _| {
        let truth = state.true_view();
        assert_in_catalogue(case, &truth);
        assert!(truth.fog.is_empty() && truth.pieces().iter().all(|(_, piece)| piece.code != Piece::UNKNOWN));
        for viewer in viewers(&case.layout) {
            let view = state.view(viewer);
            assert_in_catalogue(case, &view);
            assert!(view.pieces().iter().all(|(cell, piece)| !piece.was_hidden && !view.fog.contains(*cell)));
            if !case.game.traits.hidden_information {
                assert_eq!((&view, state.report(viewer)), (&truth, state.true_report()));
            }
            if case.game.traits.one_device {
                assert_eq!(view, state.view(Viewer::Spectator));
            }
        }
    });
}

#[test]
fn no_viewer_can_tell_a_redrawn_state_from_the_truth() {
    let mut redrawn = BTreeSet::new();
    for_random_states(|case, state, chance| {
        for viewer in viewers(&case.layout).filter(|_| state.outcome().is_none()) {
            let twin = state.redraw_unseen(viewer, chance);
            let both = format!("{viewer:?}\n{}\n{}", state.position(), twin.position());
            if twin.position() != state.position() {
                redrawn.insert(case.game.id);
            }
            let known = |state: &State| (state.view(viewer), state.report(viewer), state.to_act(), state.out());
            assert_eq!(known(state), known(&twin), "{both}");
            assert_eq!(state.effects(viewer.into()), twin.effects(viewer.into()), "{both}");
            if let Viewer::Seat(seat) = viewer {
                assert_eq!(state.inputs(seat), twin.inputs(seat), "{both}");
                assert_eq!(state.may_concede(seat), twin.may_concede(seat), "{both}");
                let board = &case.layout.board;
                for guess in guesses(&offered(state, seat, board, chance), board, chance) {
                    assert_eq!(attempt(state, seat, &guess), attempt(&twin, seat, &guess), "{guess}: {both}");
                }
            }
        }
    });
    let hidden = cases().iter().filter(|case| case.game.traits.hidden_information).map(|case| case.game.id).collect();
    assert_eq!(redrawn, hidden, "exactly the games with secrets have something to redraw");
}

#[test]
fn forfeits_end_any_game_and_a_draw_ranks_every_seat() {
    for_random_states(|case, state, chance| {
        let mut drawn = state.clone();
        drawn.draw("agreement");
        assert_eq!(drawn.outcome().unwrap().ranks.len(), case.layout.seats());

        let mut state = state.clone();
        for _ in 0..100 {
            let Some(to_act) = state.to_act().first() else { break };
            let playing: Vec<_> = SeatSet::all(case.layout.seats()).minus(state.out()).iter().collect();
            match chance.below(3) {
                0 => state.forfeit(to_act, Forfeit::TimedOut),
                kind => {
                    let seat = playing[chance.below(playing.len() as u32) as usize];
                    state.forfeit(seat, if kind == 1 { Forfeit::Resigned } else { Forfeit::Left });
                    assert!(state.outcome().is_some() || state.out().contains(seat));
                }
            }
            assert!(state.to_act().intersection(state.out()).is_empty());
        }
        assert_eq!(state.outcome().unwrap().ranks.len(), case.layout.seats());
    });
}

/// Whatever the counters of moves say, a position is the same; and no other field is left out of its identity.
#[test]
fn a_position_has_one_identity_at_any_move_number() {
    for_random_states(|case, state, chance| {
        let (position, identity) = (state.position(), state.identity());
        let Ok(again) = case.start(Some(&position), chance) else { return assert!(state.outcome().is_some()) };
        assert_eq!(again.identity(), identity, "{position}");
        let fields: Vec<_> = position.split(' ').collect();
        for (index, count) in fields.iter().enumerate().filter_map(|(at, field)| Some((at, field.parse::<u32>().ok()?)))
        {
            let (mut changed, later) = (fields.clone(), (count + 1).to_string());
            changed[index] = &later;
            let Ok(other) = case.start(Some(&changed.join(" ")), chance) else { continue };
            if other.identity() == identity && other.outcome().is_none() && again.outcome().is_none() {
                assert_eq!(other.to_act(), again.to_act(), "{position}");
                assert_eq!(other.true_view().pieces(), again.true_view().pieces(), "{position}");
            }
        }
    });
}
