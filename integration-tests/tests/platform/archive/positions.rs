//! Finding games by their positions, and the explorer.

use qipan_auth::Role;
use qipan_table::Table;

use super::commands::Shell;
use super::*;

in_both_modes!(
    every_way_of_asking_finds_the_same_games,
    the_explorer_follows_imports_merges_corrections_and_a_rebuild,
    games_that_the_index_lacks_are_replayed_a_part_at_a_time,
    a_popular_positions_counts_follow_its_filter_and_corrections
);
when_embedded!(the_commands_answer_alike_from_a_server_and_from_a_file, a_bad_position_is_refused_with_its_cause);

const KNIGHTS: &str = "rnbqkb1r/pppppppp/5n2/8/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 2 2";

fn at(game: &str, text: &str, actions: &str, seen_by: Option<u32>) -> pb::GameFilter {
    let actions = actions.split_whitespace().map(String::from).collect();
    let position = Some(pb::PositionFilter { text: text.into(), actions, seen_by });
    pb::GameFilter { game: game.into(), position, ..Default::default() }
}

/// The ids that a search finds, sorted. A count and an export must agree.
async fn found(analyst: &Client, filter: &pb::GameFilter) -> Vec<String> {
    let mut request = pb::SearchGamesRequest { filter: Some(filter.clone()), page_size: 200, ..Default::default() };
    let mut found = Vec::new();
    loop {
        let page = analyst.search_games(request.clone()).await.unwrap();
        found.extend(page.games.into_iter().map(|game| game.game_id));
        request.page_token = page.next_page_token;
        if request.page_token.is_empty() {
            break;
        }
    }
    let (games, _) = export(analyst, pb::ExportGamesRequest { filter: Some(filter.clone()), ..since("") }).await;
    let mut exported = ids(&games);
    found.sort();
    exported.sort_unstable();
    assert_eq!(found, exported, "{filter:?}");
    assert_eq!(analyst.count_games(filter).await.unwrap().count, found.len() as u64, "{filter:?}");
    found
}

/// Each action with its games, seat 0's wins, seat 1's wins and draws.
fn table(explored: &pb::ExplorePositionResponse) -> Vec<String> {
    let row = |action: &pb::ExploredAction| {
        let pb::GameTally { games, wins, draws, .. } = action.tally.as_ref().unwrap();
        format!("{} {games} {} {} {draws}", action.text, wins[0], wins[1])
    };
    explored.actions.iter().map(row).collect()
}

async fn every_way_of_asking_finds_the_same_games(mode: Mode) {
    let mut platform = Platform::start(mode).await;
    let games = fill(&mut platform, 1).await;
    let analyst = platform.guest_as(Role::Analyst).await.client;
    for (id, log) in &games {
        let (table, id) = (Table::replay(log).unwrap(), id.to_string());
        let (game, ply) = (table.charter().terms.game, table.plies() / 2);
        let review = pb::ExplorePositionRequest { game_id: id.clone(), ply: Some(ply), ..Default::default() };
        let ask = async || Some(analyst.explore_position(review.clone()).await.unwrap()).filter(|it| it.pending == 0);
        let explored = eventually("the index", ask).await;
        assert_eq!(explored.total.as_ref().unwrap().sample_game_ids, [id.as_str()], "{}", game.id);
        assert_eq!(explored.actions.len(), usize::from(table.plies() > 0));

        for seen_by in [None, explored.actions.first().map(|action| action.seat)] {
            let filter = at(game.id, &explored.position, "", seen_by);
            assert_eq!(found(&analyst, &filter).await, [id.as_str()], "{filter:?}");
            assert_eq!(explore(&analyst, filter).await.total, explored.total);
        }
    }
}

async fn the_explorer_follows_imports_merges_corrections_and_a_rebuild(mode: Mode) {
    let platform = Platform::start(mode).await;
    let (guests, operator) = (platform.guests(2).await, platform.guest_as(Role::Operator).await.client);
    let (start, knights) = (at("chess", "", "", None), at("chess", KNIGHTS, "", None));
    let overruled = played(&guests, rated("chess"), "g1f3 g8f6 d2d4").await;
    // Each is a segment of its own, until they are merged.
    let mut strongest = String::new();
    for round in 0..8 {
        explore(&operator, start.clone()).await;
        let (rating, clock) = (2000 + 10 * round, if round < 3 { "60+0" } else { "600+5" });
        let tags = format!(
            "[WhiteElo \"{rating}\"]\n[BlackElo \"2100\"]\n[Date \"200{round}.01.01\"]\n[TimeControl \"{clock}\"]"
        );
        let moves =
            if round % 2 == 0 { "1. Nf3 Nf6 2. c4 0-1" } else { "1. Nc3 Nf6 2. Nb1 Ng8 3. Nf3 Nf6 4. g3 1/2-1/2" };
        strongest = import(&operator, format!("{tags}\n\n{moves}")).await;
    }
    let explored = explore(&operator, knights.clone()).await;
    assert_eq!(table(&explored), ["c4 4 0 4 0", "g3 4 0 0 4", "d4 1 1 0 0"]);
    let samples = Vec::from_iter(explored.sample_games.iter().map(|game| &game.game_id));
    assert_eq!((samples.len(), &samples[..2]), (5, &[&overruled, &strongest][..]));
    assert_eq!(explored.actions[0].tally.as_ref().unwrap().mean_rating, Some(2065.0));
    // A game that comes back to a position counts once there.
    assert_eq!(table(&explore(&operator, start.clone()).await), ["Nf3 5 1 4 0", "Nc3 4 0 0 4"]);
    const ONE_SEGMENT: &str = "SELECT count(*) FROM position_segments WHERE state = 'ready'";
    eventually("a merge", async || (number_from(&platform, ONE_SEGMENT).await <= 2).then_some(())).await;

    let with = |set: &dyn Fn(&mut pb::GameFilter)| {
        let mut filter = knights.clone();
        set(&mut filter);
        filter
    };
    let cases = [
        (with(&|f| f.min_rating = Some(2060.0)), 2),
        (with(&|f| f.max_rating = Some(1600.0)), 1),
        (with(&|f| (f.from_time_ms, f.to_time_ms) = (Some(978_307_200_000), Some(1_041_379_200_000))), 2),
        (with(&|f| f.speeds = vec![pb::Speed::Bullet.into()]), 3),
        (with(&|f| f.speeds = vec![pb::Speed::Rapid.into(), pb::Speed::Classical.into()]), 6),
        (with(&|f| f.player_ids = vec![guests[1].player.id.clone()]), 1),
        (with(&|f| (f.min_plies, f.bots) = (Some(4), Some(false))), 4),
        (with(&|f| f.set_result(pb::ResultFilter::Draw)), 4),
        (with(&|f| f.options = [("auto-end".into(), "false".into())].into()), 0),
        (with(&|f| f.winning_seat = Some(0)), 1),
    ];
    for (filter, games) in cases {
        assert_eq!(found(&operator, &filter).await.len(), games, "{filter:?}");
        assert_eq!(explore(&operator, filter.clone()).await.total.unwrap().games, games as u64, "{filter:?}");
    }
    let bullet = pb::GameFilter { speeds: vec![pb::Speed::Bullet.into()], ..Default::default() };
    assert_eq!(found(&operator, &bullet).await.len(), 3);

    let won = with(&|f| f.winning_seat = Some(0));
    let (_, cursor) = export(&operator, pb::ExportGamesRequest { filter: Some(won.clone()), ..since("") }).await;
    operator.adjudicate_game(&overruled, &[2, 1], "outside help").await.unwrap();
    operator.result(&overruled).await.unwrap();
    let corrected = ["c4 4 0 4 0", "g3 4 0 0 4", "d4 1 0 1 0"];
    eventually("the correction", async || {
        (table(&explore(&operator, knights.clone()).await) == corrected).then_some(())
    })
    .await;
    assert_eq!(found(&operator, &knights).await.len(), 9);
    let (again, _) = export(&operator, pb::ExportGamesRequest { filter: Some(won), ..since(&cursor) }).await;
    assert_eq!(ids(&again), [&overruled]);

    meddle(&platform, "DELETE FROM position_blocks").await;
    assert_eq!(explore(&operator, knights.clone()).await.total.unwrap().games, 0);
    finish(platform.command(&["rebuild"]), "").await.success();
    assert_eq!(table(&explore(&operator, knights).await), corrected);
}

async fn a_popular_positions_counts_follow_its_filter_and_corrections(mode: Mode) {
    let platform = Platform::start(mode).await;
    let operator = platform.guest_as(Role::Operator).await.client;
    // So many different first moves make a block too large to be read with every query.
    let points = ('a'..='j').flat_map(|file| ('a'..='s').map(move |rank| format!("{file}{rank}")));
    let game = |point: String| format!("(;GM[1]SZ[19]PB[{}]RE[B+R];B[{point}])", &point[..1]);
    let imported = operator.import_games(file(points.map(game).collect::<String>())).await.unwrap();
    let start = pb::GameFilter { game: "go".into(), position: Some(Default::default()), ..Default::default() };
    let wins = async |filter: &pb::GameFilter| explore(&operator, filter.clone()).await.total.unwrap().wins;
    for _ in 0..2 {
        assert_eq!(wins(&start).await, [190, 0]);
        assert_eq!(wins(&pb::GameFilter { winning_seat: Some(1), ..start.clone() }).await, [0, 0]);
        assert_eq!(wins(&pb::GameFilter { imported_name: "c".into(), ..start.clone() }).await, [19, 0]);
    }
    assert_eq!(number_from(&platform, "SELECT count(*) FROM position_blocks WHERE length(block) > 2000").await, 1);
    operator.adjudicate_game(&imported[0].game_id, &[2, 1], "the record was wrong").await.unwrap();
    eventually("the correction", async || (wins(&start).await == [189, 1]).then_some(())).await;
    assert_eq!(found(&operator, &start).await.len(), 190);
}

async fn games_that_the_index_lacks_are_replayed_a_part_at_a_time(mode: Mode) {
    let platform = Platform::start(mode).await;
    let analyst = platform.guest_as(Role::Analyst).await.client;
    let mut actions = ["g1f3", "g8f6", "f3g1", "f6g8"].repeat(101);
    actions.extend(["e2e4", "e7e5"]);
    let long = serde_json::json!({"game": "chess", "options": {"auto-end": false}, "actions": actions});
    let mut both = vec![import(&analyst, long.to_string()).await, import(&analyst, "1. e4 e5 *").await];
    both.sort();
    let open_game = at("chess", "", "e4 e5", None);
    assert_eq!(explore(&analyst, open_game.clone()).await.total.unwrap().games, 1);
    assert_eq!(found(&analyst, &open_game).await, both);
    assert_eq!(found(&analyst, &at("chess", "", "d4", None)).await, [""; 0]);

    // As if another replica had the lease, and had fallen behind.
    meddle(&platform, "UPDATE position_lease SET holder = NULL, until_ms = 9000000000000000").await;
    for part in ["A", "B"] {
        analyst.import_games(file(rounds(550).replace("[Round \"", &format!("[Round \"{part}")))).await.unwrap();
    }
    let kings_pawn = at("chess", "", "e2e4", None);
    let first = analyst.count_games_while(&kings_pawn, |_| false).await.unwrap();
    assert!(first.more && first.scanned <= 1000 && u64::from(first.scanned) + first.remaining == 1101, "{first:?}");
    assert_eq!(found(&analyst, &kings_pawn).await.len(), 1102);
    let request = pb::ExplorePositionRequest { filter: Some(kings_pawn), ..Default::default() };
    assert_eq!(analyst.explore_position(request).await.unwrap().pending, 1100);

    let pattern = pb::PatternFilter {
        pieces: [("E5".into(), "p|n".into()), ("e2".into(), ".".into())].into(),
        material: [("Q".into(), pb::CountRange { min: 1, max: Some(1) })].into(),
    };
    let filter = pb::GameFilter { game: "chess".into(), pattern: Some(pattern), ..Default::default() };
    assert_eq!(found(&analyst, &filter).await, both);
    let token = platform.guest_as(Role::Analyst).await.token;
    for command in ["count", "export"] {
        let mut command = platform.command(&[command, "--game", "chess", "--pieces", "e5=p", "--scan-limit", "10"]);
        command.env("QIPAN_TOKEN", &token);
        let stopped = finish(command, "").await;
        assert!(stopped.code == Some(1) && stopped.stderr.contains("raise --scan-limit"), "{stopped:?}");
    }
}

async fn the_commands_answer_alike_from_a_server_and_from_a_file() {
    let shell = Shell::start().await;
    let games = ["e2e4 b7b6 d2d4", "e2e4 h7h6 g1f3", "e2e4 e7e5 g1f3", "d2d4 b7b6"].map(|actions| {
        let actions: Vec<_> = actions.split(' ').collect();
        serde_json::json!({"game": "fog-chess", "actions": actions, "result": {"winners": [0]}}).to_string()
    });
    shell.write("games.jsonl", &games.join("\n"));
    shell.run("import games.jsonl").await.success();
    shell.run("export -o all.jsonl").await.success();
    explore(&shell.platform.guest("Clerk").await.client, at("fog-chess", "", "", None)).await;
    let ask = async |command: &str, flags: &[&str]| {
        let words = [&[command, "--game", "fog-chess"], flags].concat();
        let answer = shell.run_words(&words).await.success();
        assert_eq!(shell.run_words(&[&words[..], &["--input", "all.jsonl"]].concat()).await.success(), answer);
        answer
    };
    assert_eq!(ask("count", &["--after", "1. e4 b6"]).await, "1\n");
    let seen = ["--after", "1.e4 g6", "--seen-by", "0"];
    assert_eq!(ask("count", &seen).await, "2\n");
    assert_eq!(ask("count", &["--pieces", "b6=p,d4=P", "--material", "P=8,q=1.."]).await, "2\n");
    assert_eq!(ask("search", &seen).await.lines().count(), 2);
    assert_eq!(ask("export", &seen).await.lines().count(), 2);
    let explored = ask("explore", &seen).await;
    let rows: Vec<_> = explored.lines().skip(1).take(4).collect();
    assert_eq!(
        rows,
        [
            "action  games  seat 0 won  seat 1 won  drawn  no result  rating",
            "d4          1        100%          0%     0%         0%       -",
            "Nf3         1        100%          0%     0%         0%       -",
            "all         2        100%          0%     0%         0%       -",
        ]
    );
    let json: serde_json::Value = serde_json::from_str(&ask("explore", &["--json", "--limit", "1"]).await).unwrap();
    assert_eq!((&json["actions"][0]["action"], &json["actions_left_out"]), (&"e2e4".into(), &1.into()));
}

async fn a_bad_position_is_refused_with_its_cause() {
    let shell = Shell::start().await;
    for (flags, cause) in [
        ("--position 8/8", "game is needed"),
        ("--game chess --position 8/8", "2 ranks"),
        ("--game chess --after e5", "action 1"),
        ("--game chess --seen-by 1", "must be a seat that is to act"),
        ("--game banqi --after a1", "starts with a shuffle"),
        ("--game aeroplane --after roll", "may not roll"),
        ("--game chess --pieces z9=K", "no cell"),
        ("--game chess --material X=1", "none of P N B"),
        ("--game chess --pieces e4=Q,e4=P", "a cell twice"),
        ("--game junqi --material 2:M=1", "no side from 0 to 1"),
        ("--game chess --material K=2..1", "above its greatest"),
        ("--game chess --after e4 --material K=1", "cannot go with"),
    ] {
        shell.fails(&format!("count {flags}"), cause).await;
    }
    shell.fails("explore --game chess --pieces e4=P", "cannot be explored").await;
    shell.fails("explore --game chess --limit 501", "at most 500").await;
    assert!(shell.run("explore --game banqi --seen-by 0").await.success() == "no finished game reached it\n");
    assert_eq!(
        shell.run_words(&["count", "--game", "shogi", "--after", "７六歩 ３四歩 ２二角成 同　銀"]).await.success(),
        "0\n"
    );
    let short = shell.run_words(&["count", "--game", "chess", "--position", "4k3/8/8/8/8/8/8/R3K3 w"]).await;
    assert!(short.stderr.contains("read as 4k3/8/8/8/8/8/8/R3K3 w - - 0 1"), "{short:?}");
}
