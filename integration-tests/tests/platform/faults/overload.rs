//! Finds the load that the stack can carry, offers it twice that whatever it answers, and watches its memory.

use std::cell::Cell;
use std::convert::Infallible;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use qipan_client::inputs::Rng;
use qipan_client::{Error, RetryPolicy};
use qipan_games::{FastChance, registry};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep};

use super::cluster::{Cluster, SERVICES, Shape};
use super::servers::shell;
use super::setting;
use crate::harness::*;

on_the_stack!(games_go_on_at_twice_the_load_that_can_be_carried);

const GAME: &str = "gomoku";
/// Games are short, so that their growing histories are not taken for a leak.
const LONGEST: usize = 30;
const CONNECTIONS: usize = 8;
const SAMPLES: u32 = 18;
/// How much more memory the last third of the overload may take than the middle one.
const FLAT: f64 = 1.1;

struct Load {
    script: Vec<String>,
    /// Until it is set, each table waits for one answer before it sends again.
    is_open: Cell<bool>,
    /// Each permit is a call that is due. A table whose last call is unanswered sends that again.
    due: Semaphore,
    sent: Cell<u64>,
    played: Cell<u64>,
    refused: Cell<u64>,
    failed: Cell<u64>,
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
            turn = loop {
                let turn_to_send = async {
                    if self.is_open.get() {
                        self.due.acquire().await.unwrap().forget();
                    }
                };
                tokio::select! {
                    () = turn_to_send, if self.is_open.get() || calls.is_empty() => {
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
    async fn rates(&self, span: Duration) -> [f64; 4] {
        let (counts, began) = ([&self.sent, &self.played, &self.refused, &self.failed], Instant::now());
        counts.iter().for_each(|count| count.set(0));
        sleep(span).await;
        counts.map(|count| count.get() as f64 / began.elapsed().as_secs_f64())
    }

    async fn until_played(&self, count: u64) {
        let goal = self.played.get() + count;
        eventually("games to go on", async || (self.played.get() >= goal).then_some(())).await;
    }
}

fn resident_mib(cluster: &Cluster, service: Service) -> f64 {
    let id = cluster.services[&service][0].id();
    let kib = shell(&format!("{{ awk '/^VmRSS/ {{ print $2 }}' /proc/{id}/status || ps -o rss= -p {id}; }}"));
    kib.unwrap().parse::<f64>().unwrap() / 1024.0
}

/// With `QIPAN_OVERLOAD_SECONDS` this is the measurement. Without, it is too small to say anything of memory.
async fn games_go_on_at_twice_the_load_that_can_be_carried() {
    let seconds = setting("QIPAN_OVERLOAD_SECONDS");
    let tables = setting("QIPAN_PARTIES").unwrap_or(if seconds.is_some() { 2000 } else { 8 });
    let span = Duration::from_secs(seconds.unwrap_or(2)) / SAMPLES;
    let cluster = Cluster::start(Shape { is_proxied: false, ..Shape::SINGLE }).await;
    let mut gateways = Vec::new();
    for _ in 0..CONNECTIONS {
        let policy = RetryPolicy { patience: Duration::from_secs(600), ..RetryPolicy::default() };
        gateways.push(cluster.clients().await[0].with_retry_policy(policy));
    }
    let (is_open, sent, played, refused, failed) = Default::default();
    let load = Load { script: script(), is_open, due: Semaphore::new(0), sent, played, refused, failed };
    let keep = |(gateway, seed)| load.keep_table(gateway, Rng::with_seed(seed));
    let mut tables_kept: FuturesUnordered<_> = gateways.iter().cycle().zip(0..tables).map(keep).collect();

    let measure = async {
        load.until_played(10 * tables).await;
        let [_, carried, ..] = load.rates(span * 2).await;
        println!("carried: {carried:.0} actions/s. Each second, then MiB:");
        println!("   sent  played refused  failed  {}", SERVICES.map(Service::name).join(" "));
        let sample = async {
            let mut samples = Vec::new();
            for _ in 0..SAMPLES {
                let rates = load.rates(span).await;
                let memory = SERVICES.map(|service| resident_mib(&cluster, service));
                println!("{}", rates.iter().chain(&memory).map(|figure| format!("{figure:7.0} ")).collect::<String>());
                samples.push((rates[1], memory.iter().sum::<f64>()));
            }
            load.until_played(tables).await;
            samples
        };
        tokio::select! {
            samples = sample => samples,
            never = load.offer(2.0 * carried.max(1.0)) => match never {},
        }
    };
    let samples = tokio::select! {
        samples = measure => samples,
        Some(never) = tables_kept.next() => match never {},
    };
    let peak = |third: &[(f64, f64)]| third.iter().map(|(_, memory)| *memory).fold(0.0, f64::max);
    let peaks: Vec<_> = samples.chunks(samples.len() / 3).map(peak).collect();
    println!("the most memory in each third: {peaks:.0?} MiB");
    if seconds.is_some() {
        assert!(samples.iter().all(|(played, _)| *played > 0.0), "play stopped");
        assert!(peaks[2] <= peaks[1] * FLAT, "memory is not flat");
    }
}
