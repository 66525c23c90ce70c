//! The runner, as a program outside the platform uses it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use qipan_auth::{Caller, Credential, Role};
use qipan_bots::{Chooser, ChooserError, OnFailure, Question, Random, Runner};
use qipan_table::Timestamp;

use super::*;

when_embedded!(
    two_runners_do_not_both_think,
    a_failing_chooser_costs_its_game_or_one_action,
    a_client_outlives_its_first_token
);

#[derive(Clone, Copy)]
enum Faulty {
    Fails,
    Panics,
    PlaysIllegally,
}

impl Chooser for Faulty {
    async fn choose(&mut self, _: Question<'_>) -> Result<String, ChooserError> {
        match self {
            Self::Fails => Err("the engine is gone".into()),
            Self::Panics => panic!("a fault of the chooser's"),
            Self::PlaysIllegally => Ok("z9".to_owned()),
        }
    }
}

async fn a_failing_chooser_costs_its_game_or_one_action() {
    let platform = with_bots().await;
    let client = platform.guest("Ada").await.client;
    for chooser in [Faulty::Fails, Faulty::Panics, Faulty::PlaysIllegally] {
        for on_failure in [OnFailure::Resign, OnFailure::PlayAtRandom] {
            let id = client.play_bots(terms("tic-tac-toe"), pb::BotLevel::Random).await.unwrap();
            let view = Runner::new(client.clone()).on_failure(on_failure).play(&id, chooser).await.unwrap();
            let has_resigned = view.table.unwrap().outcome.unwrap().reason == "aborted";
            assert_eq!(has_resigned, on_failure == OnFailure::Resign);
            assert_eq!(view.history.is_empty(), has_resigned);
        }
    }
}

struct Counting(Arc<AtomicUsize>);

impl Chooser for Counting {
    async fn choose(&mut self, question: Question<'_>) -> Result<String, ChooserError> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Random::default().choose(question).await
    }
}

async fn two_runners_do_not_both_think() {
    const TURNS: usize = 12;
    let platform = with_bots().await;
    let mut game = Game::start(&platform, unclocked("go")).await;
    let runner = Runner::new(game.seats.remove(1).guest.client).standby(Duration::from_secs(3600));
    let asked = Arc::new(AtomicUsize::new(0));
    let run = || runner.run(|| Counting(Arc::clone(&asked)));
    tokio::select! {
        refusals = futures::future::join(run(), run()) => panic!("{refusals:?}"),
        () = play_up_to(&mut game, 2 * TURNS) => {}
    }
    assert!((TURNS..=TURNS + 1).contains(&asked.load(Ordering::Relaxed)), "{asked:?}");
}

async fn a_client_outlives_its_first_token() {
    let platform = with_bots().await;
    let player = platform.guest("Ada").await.player.id.parse().unwrap();
    let expires = Timestamp(now_ms() + 8000);
    let caller = Caller { player, role: Role::Player, expires, credential: Credential::Guest };
    let client = platform.client().with_token(&platform.tokens().issue(caller).unwrap()).unwrap();
    let clone = client.clone();
    let is_renewed = async || (clone.me().await.unwrap().1.expire_time_ms > expires.0).then_some(());
    tokio::select! {
        refusal = client.keep_signed_in() => panic!("{refusal}"),
        () = eventually("a later token", is_renewed) => {}
    }
}
