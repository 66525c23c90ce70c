//! Tables that play as fast as they are answered, or at a set rate whatever the answers.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use qipan_client::inputs::Rng;
use qipan_client::{Error, RetryPolicy};
use qipan_games::{FastChance, registry};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep};

use super::cluster::Cluster;
use crate::harness::*;

const GAME: &str = "gomoku";
/// Games are short, so that their growing histories are not taken for a leak.
const LONGEST: usize = 30;
const CONNECTIONS: usize = 8;

pub struct Load {
    script: Vec<String>,
    /// Until it is set, each table waits for one answer before it sends again.
    is_open: Cell<bool>,
    /// Each permit is a call that is due. A table whose last call is unanswered sends that again.
    due: Semaphore,
    sent: Cell<u64>,
    played: Cell<u64>,
    refused: Cell<u64>,
    failed: Cell<u64>,
    /// From each action's first sending until its answer.
    pub latencies: RefCell<Vec<Duration>>,
}

fn script() -> Vec<String> {
    let (game, mut chance) = (registry::find(GAME).unwrap(), FastChance::new(1));
    let board = game.layout(&game.default_options()).unwrap().board;
    let mut state = game.start(&game.default_options(), None, &mut chance).unwrap();
    let play = |_| {
        let seat = state.to_act().first().unwrap();
        let action = state.inputs(seat).random_action(&board, &mut chance).unwrap();
        state.play(seat, &action, &mut chance).unwrap()
    };
    (0..LONGEST).map(play).collect()
}

impl Load {
    /// Keeps the tables playing while `measure` runs, which it does once they are well under way.
    pub async fn during<T>(cluster: &Cluster, tables: u64, measure: impl AsyncFnOnce(&Self) -> T) -> T {
        let mut gateways = Vec::new();
        for _ in 0..CONNECTIONS {
            let policy = RetryPolicy { patience: Duration::from_secs(600), ..RetryPolicy::default() };
            gateways.push(cluster.clients().await[0].with_retry_policy(policy));
        }
        let (is_open, sent, played, refused, failed, latencies) = Default::default();
        let load = Self { script: script(), is_open, due: Semaphore::new(0), sent, played, refused, failed, latencies };
        let keep = |(gateway, seed)| load.keep_table(gateway, Rng::with_seed(seed));
        let mut kept: FuturesUnordered<_> = gateways.iter().cycle().zip(0..tables).map(keep).collect();
        let measure = async {
            load.until_played(20 * tables).await;
            measure(&load).await
        };
        tokio::select! {
            measured = measure => measured,
            Some(never) = kept.next() => match never {},
        }
    }

    /// Sends calls at a set rate while `measure` runs.
    pub async fn at_rate<T>(&self, per_second: f64, measure: impl Future<Output = T>) -> T {
        tokio::select! {
            measured = measure => measured,
            never = self.offer(per_second.max(10.0)) => match never {},
        }
    }

    async fn keep_table(&self, gateway: &Client, mut rng: Rng) -> Infallible {
        let client = gateway.sign_in_guest("Player").await.unwrap().client;
        loop {
            let room = pb::CreateRoomRequest { terms: Some(unclocked(GAME)), one_device: true, ..Default::default() };
            let id = client.wait_for_game(client.create_room_with(room).await.unwrap()).await.unwrap();
            let mut watch = client.watch_game(&id).await.unwrap();
            let watched = async { watch.until(|view| view.table.as_ref().unwrap().outcome.is_some()).await.unwrap() };
            tokio::join!(self.play(&client, &id, rng.usize(1..=LONGEST)), watched);
        }
    }

    async fn play(&self, client: &Client, id: &str, plies: usize) {
        let (mut calls, mut turn) = (FuturesUnordered::new(), 1);
        for (ply, action) in self.script[..plies].iter().enumerate() {
            let (game_id, action, request_id) = (id.to_owned(), action.clone(), ply.to_string());
            let request = pb::SubmitActionRequest { game_id, action, turn, request_id, ..Default::default() };
            let mut began = None;
            turn = loop {
                let turn_to_send = async {
                    if self.is_open.get() {
                        self.due.acquire().await.unwrap().forget();
                    }
                };
                tokio::select! {
                    () = turn_to_send, if self.is_open.get() || calls.is_empty() => {
                        began.get_or_insert_with(Instant::now);
                        self.sent.update(|count| count + 1);
                        let request = request.clone();
                        calls.push(async move { client.play_stub().submit_action(request).await });
                    }
                    Some(answer) = calls.next() => match answer.map(|reply| reply.into_inner().seq).map_err(Error::from) {
                        Ok(seq) if seq > turn => break seq,
                        Ok(_) => {}
                        Err(error) if error.code() == Code::ResourceExhausted => self.refused.update(|count| count + 1),
                        Err(error) if error.is_transient() => self.failed.update(|count| count + 1),
                        Err(error) => panic!("{error}"),
                    },
                }
            };
            self.played.update(|count| count + 1);
            self.latencies.borrow_mut().extend(began.map(|began| began.elapsed()));
        }
        tokio::join!(async { client.resign(id).await.unwrap() }, calls.count());
    }

    async fn offer(&self, per_second: f64) -> Infallible {
        self.is_open.set(true);
        let (began, mut offered) = (Instant::now(), 0);
        loop {
            sleep(Duration::from_millis(5)).await;
            let due = (began.elapsed().as_secs_f64() * per_second) as usize;
            self.due.add_permits(due - std::mem::replace(&mut offered, due));
        }
    }

    /// The calls sent, played, refused and failed in each second of a span.
    pub async fn rates(&self, span: Duration) -> [f64; 4] {
        let (counts, began) = ([&self.sent, &self.played, &self.refused, &self.failed], Instant::now());
        counts.iter().for_each(|count| count.set(0));
        sleep(span).await;
        counts.map(|count| count.get() as f64 / began.elapsed().as_secs_f64())
    }

    pub async fn until_played(&self, count: u64) {
        let goal = self.played.get() + count;
        eventually("games to go on", async || (self.played.get() >= goal).then_some(())).await;
    }
}
