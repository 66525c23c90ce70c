//! `qipan bot --engine` and `qipan review --engine`.

mod mocks;
mod real;

use qipan_bots::{Random, Runner};

use crate::harness::*;

/// Runs `qipan bot ARGS` in the second seat of a new room, against the random level.
async fn against_random(platform: &Platform, terms: pb::Terms, args: &[&str]) -> (Finished, pb::GameView) {
    let client = platform.guest("Random").await.client;
    let room = client.create_room(terms).await.unwrap();
    let bot = finish(platform.command(&[&["bot", "--room", &room.id], args].concat()), "");
    let random = async {
        let id = client.wait_for_game(room.clone()).await.unwrap();
        Runner::new(client.clone()).play(&id, Random::default()).await.unwrap()
    };
    tokio::join!(bot, random)
}

fn outcome(view: &pb::GameView) -> (&[u32], &str) {
    let outcome = view.table.as_ref().unwrap().outcome.as_ref().unwrap();
    (&outcome.winners, &outcome.reason)
}
