//! Games from the room to the archive.

use crate::harness::*;

in_both_modes!(a_clocked_game_of_fog_xiangqi_is_played_and_replayed);

async fn a_clocked_game_of_fog_xiangqi_is_played_and_replayed(mode: Mode) {
    let platform = Platform::start(mode).await;
    let mut game = Game::start(&platform, terms("fog-xiangqi")).await;
    assert_ne!(game.view(0).fog, game.view(1).fog);

    // Red's cannon takes the general over the screen that Black leaves it.
    let actions = "h2e2 a6a5 e2e6 f9e8 e6e9";
    game.play(actions).await;
    assert_eq!(game.outcome().await.winners, [0]);
    let log = game.log().await;
    assert!(acted(&log).iter().map(|acted| &acted.action).eq(actions.split(' ')));
}
