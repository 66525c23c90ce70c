use std::collections::{BTreeMap, HashMap};

use prost::Message;
use qipan_export::testing::random_game;
use qipan_export::{entries, replay_main_line};
use qipan_games::{FastChance, Millis, Notation, Seat, TimeControl, registry};
use qipan_table::Table;
use qipan_wire::internal::PositionBlock;
use qipan_wire::pb::{self, Speed};

use super::block::games_at;
use super::*;

fn position(game: &str, text: &str, actions: &str, seen_by: Option<u32>) -> Position {
    let actions = actions.split_whitespace().map(String::from).collect();
    let position = Some(pb::PositionFilter { text: text.into(), actions, seen_by });
    GameFilter::parse_to_explore(pb::GameFilter { game: game.into(), position, ..Default::default() }).unwrap().1
}

fn key(game: &str, actions: &str) -> Key {
    position(game, "", actions, None).key
}

#[test]
fn the_stored_keys_never_change() {
    let of_start = |game: &&'static qipan_games::Game| {
        let state = game.start(&game.default_options(), None, &mut FastChance::new(1)).unwrap();
        Key::of_truth(game, &state).0 ^ Key::of_view(game, &state, Seat::FIRST).0 ^ Key::of_long_games(game).0
    };
    assert_eq!(registry::all().iter().take(25).map(of_start).fold(0, |all, key| all ^ key), 3_552_142_454_706_459_583);
}

#[test]
fn transpositions_meet_whatever_the_counts_of_moves() {
    for (game, one, other) in [
        ("chess", "e4 e5 Nf3 Nc6", "Nf3 Nc6 e4 e5"),
        ("chess", "e4 e5", "e3 e6 e4 e5"),
        ("fog-chess", "", "g1f3 g8f6 f3g1 f6g8"),
        ("xiangqi", "", "h2e2 h9g7 e2h2 g7h9"),
        ("fog-xiangqi", "", "h2e2 h9g7 e2h2 g7h9"),
        ("shogi", "", "2h3h 8b7b 3h2h 7b8b"),
        ("jungle", "", "a3a4 g7g6 a4a3 g6g7"),
        ("go", "D4 Q16 Q4 D16", "Q4 D16 D4 Q16"),
        ("nine-mens-morris", "a1 d2 g7 d6", "g7 d6 a1 d2"),
        ("chinese-checkers", "", "b4g5 b15h13 g5b4 h13b15"),
    ] {
        assert_eq!(key(game, one), key(game, other), "{game}");
    }
    assert_eq!(
        position("chess", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 9 40", "", None).key,
        key("chess", "e4")
    );
}

#[test]
fn rights_the_turn_and_the_game_tell_positions_apart() {
    assert_ne!(key("chess", "Nf3 Nf6"), key("chess", "Nf3 Nf6 Rg1 Rg8 Rh1 Rh8"));
    assert_ne!(key("chess", "e4 a6 e5 d5"), key("chess", "e3 a6 e4 d6 e5 d5"));
    assert_ne!(key("chess", "e4 e5"), key("chess", "e3 e5 e4"));
    assert_ne!(key("chess", ""), key("fog-chess", ""));
}

#[test]
fn a_view_has_one_key_whatever_it_hides() {
    let seen = |actions| position("fog-chess", "", actions, Some(0)).key;
    assert_eq!(seen("e2e4 b7b6"), seen("e2e4 h7h6"));
    assert_ne!(seen("e2e4 b7b6"), seen("e2e4 d7d5"));
    assert_ne!(key("fog-chess", "e2e4 b7b6"), key("fog-chess", "e2e4 h7h6"));
}

#[test]
fn the_main_line_is_what_a_table_keeps_after_takebacks() {
    let mut takebacks = 0;
    for (seed, game) in (0..).zip(registry::all().iter().cycle().take(100)) {
        let log = entries(&random_game(game, seed, 40).unwrap()).unwrap();
        let (mut table, mut wanted) = (Table::from_first_entry(&log[0]).unwrap(), Vec::new());
        for entry in &log[1..] {
            let (before, plies) = (table.true_state().position(), table.plies());
            table.apply(entry).unwrap();
            takebacks += usize::from(table.plies() < plies);
            wanted.push(before);
            wanted.truncate(table.plies() as usize);
        }
        let mut found = Vec::new();
        let visit = |state: &qipan_games::State, next: qipan_export::Next<'_>| {
            found.extend(next.map(|_| state.position()));
            std::ops::ControlFlow::<()>::Continue(())
        };
        replay_main_line(&log, visit).unwrap();
        assert_eq!(found, wanted, "{}", game.id);
    }
    assert!(takebacks > 10);
}

#[test]
fn merged_segments_answer_as_replaying_every_game_does() {
    let kinds = ["tic-tac-toe", "fog-chess", "aeroplane", "junqi"].map(|id| registry::find(id).unwrap());
    let games: Vec<_> =
        (1..=240).map(|seed| (seed as i64 * 3, random_game(kinds[seed as usize % 4], seed, 12).unwrap())).collect();
    let (mut lists, mut small_blocks) = (Vec::new(), Vec::new());
    for part in games.chunks(50) {
        let mut builder = SegmentBuilder::default();
        part.iter().for_each(|(number, game)| builder.add(*number, game).unwrap());
        let (list, blocks) = builder.finish();
        lists.push(list);
        small_blocks.extend(blocks.into_iter().map(|(_, block)| block));
    }
    let halves = [Key(0)..=Key(1 << 62), Key((1 << 62) + 1)..=Key(i64::MAX)];
    let blocks: Vec<_> = halves.iter().flat_map(|keys| merge_blocks(&small_blocks, keys).unwrap()).collect();
    assert!(blocks.len() > 20 && blocks.windows(2).all(|pair| pair[0].0.end() < pair[1].0.start()));
    assert!(blocks.iter().all(|(keys, block)| block.encoded_len() < 1930 || keys.start() == keys.end()));
    let facts = SegmentFacts::new(merge_games(lists).unwrap(), 0, 720).unwrap();
    let summaries: HashMap<_, _> =
        games.iter().map(|(number, game)| (*number, game.summary.clone().unwrap())).collect();

    let (mut asked, filter) = (BTreeMap::new(), GameFilter::default());
    for (index, (_, game)) in games.iter().enumerate().take(16) {
        let visit = |state: &qipan_games::State, next: qipan_export::Next<'_>| {
            for seen_by in [None, next.map(|(seat, _)| seat.into())] {
                let position = Position::new(kinds[(index + 1) % 4], state.clone(), 2, seen_by).unwrap();
                asked.insert(position.key, position);
            }
            std::ops::ControlFlow::<()>::Continue(())
        };
        replay_main_line(&entries(game).unwrap(), visit).unwrap();
    }
    for (key, position) in asked.into_iter().step_by(3) {
        let (_, block) = blocks.iter().find(|(keys, _)| keys.contains(&key)).unwrap();
        let (postings, mut indexed, mut replayed) =
            (Postings::read(block, key).unwrap(), Exploration::default(), Exploration::default());
        let (even, odd): (Vec<_>, Vec<_>) = facts.numbers().partition(|number| number % 2 == 0);
        for among in [even, odd] {
            indexed.merge(&Exploration::of(&postings, Some(&among), |number| facts.get(number)));
        }
        let filter = GameFilter { game: Some(position.game.id), ..filter.clone() };
        games.iter().for_each(|(number, game)| assert!(replayed.add_game(&position, &filter, *number, game).is_ok()));
        let [indexed, replayed] =
            [indexed, replayed].map(|it| it.answer(&position, Notation::CANONICAL, 500, &summaries));
        assert!(indexed.total.as_ref().unwrap().games > 0);
        assert_eq!(indexed, replayed);
    }
}

#[test]
fn a_damaged_block_is_an_error() {
    let block =
        PositionBlock { keys: vec![1], seats: vec![0], actions: "a\n".into(), counts: vec![1], numbers: vec![7] };
    assert_eq!(games_at(&block, Key(1)).unwrap().next().unwrap().numbers().collect::<Vec<_>>(), [7]);
    let damages: [fn(&mut PositionBlock); 4] =
        [|it| it.seats[0] = 9, |it| it.actions.clear(), |it| it.counts[0] = 2, |it| it.keys.push(2)];
    for damage in damages {
        let mut block = block.clone();
        damage(&mut block);
        assert!(games_at(&block, Key(1)).is_err());
    }
}

#[test]
fn a_speed_comes_from_the_clock_or_a_records_tag() {
    let played = |total, increment, per_move| {
        let [total, increment, per_move] = [total, increment, per_move].map(|ms| (ms > 0).then_some(Millis(ms)));
        let clock =
            Some(qipan_wire::terms::encode_clock(&TimeControl { total, increment, per_move, ..TimeControl::NONE }));
        let summary =
            Some(pb::GameSummary { terms: Some(pb::Terms { clock, ..Default::default() }), ..Default::default() });
        speed::of(&pb::ArchivedGame { summary, seed_hash: "00".into(), ..Default::default() })
    };
    assert_eq!(
        [
            played(120_000, 1000, 0),
            played(180_000, 0, 0),
            played(600_000, 0, 5000),
            played(0, 0, 86_400_000),
            played(0, 0, 0)
        ],
        [Speed::Bullet, Speed::Blitz, Speed::Blitz, Speed::Correspondence, Speed::Untimed]
    );
    for (tag, speed) in [
        ("300+5", Speed::Rapid),
        ("40/7200:3600", Speed::Classical),
        ("1/86400", Speed::Correspondence),
        ("-", Speed::Untimed),
        ("?", Speed::Unspecified),
        ("0/0", Speed::Unspecified),
    ] {
        let notes = Some(pb::Notes { tags: [("TimeControl".into(), tag.into())].into(), ..Default::default() });
        assert_eq!(speed::of(&pb::ArchivedGame { notes, ..Default::default() }), speed, "{tag}");
    }
}

fn read(line: &str) -> pb::ArchivedGame {
    let (file, mut games) = (qipan_export::GameFile::open(line.as_bytes(), Default::default()).unwrap(), Vec::new());
    let keep = |game: Result<qipan_export::ReadGame, _>| {
        games.push(game.unwrap().game);
        std::ops::ControlFlow::Continue(())
    };
    file.read(qipan_table::Timestamp(0), keep).unwrap();
    games.pop().unwrap()
}

/// Whether a replay finds the position. The index must agree.
fn reaches(game: &pb::ArchivedGame, position: Position) -> bool {
    let mut builder = SegmentBuilder::default();
    builder.add(1, game).unwrap();
    let is_indexed = builder.finish().1.iter().any(|(_, block)| games_at(block, position.key).unwrap().count() > 0);
    let filter = GameFilter { target: Some(Target::Position(position)), ..Default::default() };
    assert_eq!(filter.passes(game).unwrap(), is_indexed);
    is_indexed
}

#[test]
fn the_position_in_which_one_of_three_seats_resigned_was_reached() {
    let game =
        read(r#"{"game":"chinese-checkers","options":{"seats":3},"actions":["a3e5","forfeit:resignation","j10i10"]}"#);
    let position = Some(pb::PositionFilter { actions: vec!["a3e5".into()], ..Default::default() });
    let options = [("seats".into(), "3".into())].into();
    let filter = pb::GameFilter { game: "chinese-checkers".into(), options, position, ..Default::default() };
    assert!(reaches(&game, GameFilter::parse_to_explore(filter).unwrap().1));
}

#[test]
fn seats_that_deploy_at_once_both_saw_the_start_and_patterns_tell_their_sides_apart() {
    let game = read(r#"{"game":"junqi","actions":["random","random"],"seed":1}"#);
    assert!([0, 1].into_iter().all(|seat| reaches(&game, position("junqi", "", "", Some(seat)))));
    let has = |code: &str, count| {
        let material = [(code.into(), pb::CountRange { min: count, max: Some(count) })].into();
        let pattern = Some(pb::PatternFilter { material, ..Default::default() });
        let filter = GameFilter::parse(Some(pb::GameFilter { game: "junqi".into(), pattern, ..Default::default() }));
        filter.unwrap().passes(&game).unwrap()
    };
    assert_eq!([has("M", 2), has("1:M", 2), has("1:M", 1)], [true, false, true]);
}

#[test]
fn a_rating_that_nobody_has_is_left_out_of_a_mean() {
    let mut game = read("[WhiteElo \"2000\"]\n[BlackElo \"2100\"]\n\n1. e4 *");
    assert_eq!(Facts::of(&game).mean_rating, 2050.0);
    game.summary.as_mut().unwrap().seats[0].rating_before = Some(1e37);
    assert!(Facts::of(&game).mean_rating.is_nan());
}

#[test]
fn actions_are_split_as_records_print_them() {
    assert_eq!(split_actions("1. e4 e5\n2.Nf3 2...Nc6"), ["e4", "e5", "Nf3", "Nc6"]);
    assert_eq!(split_actions("2二角成 同\u{3000}銀 同 歩"), ["2二角成", "同銀", "同歩"]);
}

#[test]
fn claimed_ratings_lead_no_sample_and_those_of_games_without_a_result_enter_no_mean() {
    let filter = pb::GameFilter { game: "tic-tac-toe".into(), ..Default::default() };
    let mut explorer = FileExplorer::new(filter, 0).unwrap();
    for (number, (rating, imported, has_result)) in
        (1..).zip([(3999.0, true, false), (3000.0, true, true), (1000.0, false, true), (2000.0, false, true)])
    {
        let mut game = random_game(registry::find("tic-tac-toe").unwrap(), number as u64, 12).unwrap();
        let summary = game.summary.as_mut().unwrap();
        (summary.game_id, summary.imported) = (String::new(), imported);
        summary.seats.iter_mut().for_each(|seat| seat.rating_before = Some(rating));
        summary.outcome.as_mut().unwrap().ranks = if has_result { vec![1, 1] } else { Vec::new() };
        explorer.add(qipan_export::ReadGame::unchecked(number, None, game)).unwrap();
    }
    let answer = explorer.answer(&Default::default());
    let ratings: Vec<_> = answer.sample_games.iter().map(|game| game.seats[0].rating_before.unwrap()).collect();
    assert_eq!((ratings, answer.total.unwrap().mean_rating), (vec![2000.0, 1000.0, 3000.0, 3999.0], Some(2000.0)));
}
