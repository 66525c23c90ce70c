//! Games from the room to the archive.

use futures::future::join_all;
use qipan_games::registry;

use crate::harness::*;

in_both_modes!(a_clocked_game_of_fog_xiangqi_is_played_and_replayed, every_game_is_played_to_its_end);

async fn a_clocked_game_of_fog_xiangqi_is_played_and_replayed(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("fog-xiangqi")).await;
    assert_ne!(game.view(0).fog, game.view(1).fog);

    // Red's cannon takes the general over the screen that Black leaves it.
    let actions = "h2e2 a6a5 e2e6 f9e8 e6e9";
    game.play(actions).await;
    let outcome = game.outcome().await;
    assert_eq!((&outcome.winners[..], &outcome.reason[..]), (&[0][..], "general-captured"));
    let log = game.log().await;
    assert!(acted(&log).iter().map(|acted| &acted.action).eq(actions.split(' ')));

    for (viewpoint, shown) in [("truth", actions), ("0", "h2e2 e2e6 e6e9"), ("1", "a6a5 f9e8"), ("spectator", "")] {
        let replay = finish(platform.command(&["replay", &game.id, "--as", viewpoint]), "").await.success();
        let printed: Vec<_> = actions.split(' ').filter(|action| replay.contains(&format!(": {action}"))).collect();
        assert_eq!(printed.join(" "), shown, "{replay}");
        assert_eq!(replay.contains('░'), viewpoint != "truth", "{replay}");
        assert!(replay.contains("Player 0") && replay.contains(&hex::encode(&game.table().seed)), "{replay}");
    }
}

async fn every_game_is_played_to_its_end(mode: Mode) {
    let platform = Platform::start(mode).await;
    let options = |game| match game {
        "go" => &[("size", "9")][..],
        // Platform rules count no moves, so random play would run to the limit of 10,000 plies.
        "jieqi" => &[("rules", "strict")],
        "chinese-checkers" => &[("seats", "6")],
        "snakes-and-ladders" => &[("seats", "3")],
        _ => &[],
    };
    let play = async |id: &'static str| {
        let mut game = Game::start(&platform, terms_with(id, options(id))).await;
        let outcome = game.play_out(1).await;
        let log = game.log().await;
        println!("{id}: {} after {} plies", outcome.reason, acted(&log).len());
        assert_eq!(ending(&log).1, &outcome, "{id}");
        assert_eq!(outcome.ranks.len(), game.seats.len(), "{id} has no result: {outcome:?}");
        assert!(!events(&log).any(|event| matches!(event, pb::event::Kind::Forfeited(_))), "{id}: {outcome:?}");
        let entries: Vec<_> = log.into_iter().map(|entry| qipan_wire::log::decode(entry).unwrap()).collect();
        qipan_table::check_draws(&entries).unwrap();
    };
    join_all(registry::all().iter().map(|game| play(game.id))).await;
}
