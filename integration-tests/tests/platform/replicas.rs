//! Processes die under games in progress, and no acknowledged move goes with them.

use std::cell::Cell;

use futures::future::join_all;
use qipan_client::inputs::Rng;

use crate::harness::*;

on_the_stack!(
    killing_rules_replicas_loses_no_acknowledged_move,
    replacing_every_process_in_turn_loses_no_acknowledged_move,
    cutting_the_database_connections_loses_no_acknowledged_move,
);
when_embedded!(killing_the_one_process_loses_no_acknowledged_move);

const GAMES: u64 = 6;

#[derive(Default)]
struct Traffic {
    moves: Cell<usize>,
    is_stopped: Cell<bool>,
}

impl Traffic {
    async fn flows(&self) {
        let goal = self.moves.get() + 30;
        eventually("more moves", async || (self.moves.get() >= goal).then_some(())).await;
    }

    async fn play(&self, mut game: Game, seed: u64) {
        let (mut rng, mut acknowledged) = (Rng::with_seed(seed), Vec::new());
        while !self.is_stopped.get() {
            let action = game.random_action(&mut rng);
            acknowledged.push((game.act(&action).await, action));
            self.moves.set(self.moves.get() + 1);
        }
        game.client(0).resign(&game.id).await.unwrap();
        let log = game.log().await;
        let logged =
            log.chunks(1).flat_map(|entry| acted(entry).pop().map(|acted| (entry[0].seq, acted.action.clone())));
        assert_eq!(logged.collect::<Vec<_>>(), acknowledged);
    }
}

/// Plays games as fast as they go while `disrupt` runs, and then compares each log with what was acknowledged.
async fn play_through(mut platform: Platform, disrupt: impl AsyncFnOnce(&mut Platform, &Traffic)) {
    let endless = || terms_with("go", &[("auto-end", "false")]);
    let games = join_all((0..GAMES).map(|_| Game::start(&platform, endless()))).await;
    let traffic = Traffic::default();
    let disrupt = async {
        traffic.flows().await;
        disrupt(&mut platform, &traffic).await;
        traffic.flows().await;
        traffic.is_stopped.set(true);
    };
    tokio::join!(disrupt, join_all(games.into_iter().zip(0..).map(|(game, seed)| traffic.play(game, seed))));
}

async fn killing_rules_replicas_loses_no_acknowledged_move() {
    play_through(Platform::start(Mode::Stack).await, async |platform, traffic| {
        for replica in [0, 1, 0, 1] {
            platform.process_mut(Service::Rules, replica).kill();
            traffic.flows().await;
            platform.process_mut(Service::Rules, replica).restart().await;
        }
    })
    .await;
}

async fn replacing_every_process_in_turn_loses_no_acknowledged_move() {
    play_through(Platform::start(Mode::Stack).await, async |platform, traffic| {
        for service in Service::BEHIND_THE_GATEWAY.into_iter().chain([Service::Gateway]) {
            for process in platform.replicas_mut(service) {
                assert_eq!(process.terminate().await.code(), Some(0), "{service:?}");
                process.restart().await;
                traffic.flows().await;
            }
        }
    })
    .await;
}

/// A commit whose connection is cut may or may not have happened.
async fn cutting_the_database_connections_loses_no_acknowledged_move() {
    const CUT: &str = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()";
    play_through(Platform::start(Mode::Stack).await, async |platform, traffic| {
        let mut database = platform.database().connect().await;
        for _ in 0..3 {
            assert!(!sqlx::query(CUT).fetch_all(&mut database).await.unwrap().is_empty());
            traffic.flows().await;
        }
    })
    .await;
}

async fn killing_the_one_process_loses_no_acknowledged_move() {
    play_through(Platform::start(Mode::Embedded).await, async |platform, traffic| {
        for _ in 0..3 {
            platform.process_mut(Service::Gateway, 0).kill();
            platform.process_mut(Service::Gateway, 0).restart().await;
            traffic.flows().await;
        }
    })
    .await;
}
