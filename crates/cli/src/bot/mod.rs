//! `qipan bot`: an outside engine as an ordinary client.

mod challenges;
mod chooser;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use anyhow::{Context, ensure};
use qipan_bots::Runner;
use qipan_client::{Client, RetryPolicy, pb};
use qipan_engines::{Dialect, Engine, Program};
use qipan_games::registry;
use qipan_terminal::args;
use qipan_terminal::play;
use qipan_terminal::print::say;

use self::chooser::EngineChooser;
use crate::engine::EngineArgs;

/// A restart of the server is waited out.
const RETRY_FOR: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
#[group(id = "playing")]
pub struct Args {
    /// The engine and its arguments: UCI for chess and xiangqi, USI for shogi, GTP for go
    #[arg(long, value_name = "CMD")]
    engine: Program,
    #[command(flatten)]
    engine_args: EngineArgs,
    /// Accept challenges to this game, one at a time, and decline any other
    #[arg(long, requires = "game")]
    #[arg(conflicts_with_all = ["option", "clock", "rated", "one_device", "private", "queue", "bot", "seat"])]
    challenges: bool,
    /// How many games to play [default: one, or with --challenges no limit]
    #[arg(long, value_name = "N", conflicts_with_all = ["room", "invite", "game_id"])]
    games: Option<u64>,
    #[command(flatten)]
    table: play::Args,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    args::runtime(1)?.block_on(async {
        // Checks that the engine starts before joining a game, so that a typo does not spoil one.
        match args.table.game() {
            Some(game) => drop(
                Engine::start(&args.engine_args.settings(&args.engine), Dialect::of(registry::find(game)?)?).await?,
            ),
            None => args.engine.probe().await?,
        }
        let (client, failures) = (args.table.sign_in().await?.0, Arc::new(AtomicU32::new(0)));
        tokio::select! {
            played = play_all(&client, args, &failures) => played?,
            refusal = client.keep_signed_in() => return Err(refusal).context("cannot stay signed in"),
        }
        let failures = failures.load(Ordering::Relaxed);
        ensure!(failures == 0, "games in which the engine failed: {failures}");
        Ok(())
    })
}

/// Returns early at Ctrl-C.
async fn play_all(client: &Client, args: &Args, failures: &Arc<AtomicU32>) -> anyhow::Result<()> {
    let client = &client.with_retry_policy(RetryPolicy { patience: RETRY_FOR, ..RetryPolicy::default() });
    for _ in 0..args.games.unwrap_or(if args.challenges { u64::MAX } else { 1 }) {
        let found = match args.table.game().filter(|_| args.challenges) {
            Some(game) => unless_interrupted(challenges::accept_one(client, registry::find(game)?.id)).await?,
            None => args.table.find_game(client).await?,
        };
        let Some(game_id) = found else { break };
        if unless_interrupted(play_on(client, args, game_id, failures)).await?.is_none() {
            break;
        }
    }
    Ok(())
}

async fn unless_interrupted<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<Option<T>> {
    tokio::select! {
        done = work => done.map(Some),
        interrupt = tokio::signal::ctrl_c() => interrupt.map(|()| None).context("cannot listen for Ctrl-C"),
    }
}

/// Plays one game, and each that a restart leads on to, with a new process for each.
async fn play_on(client: &Client, args: &Args, mut game_id: String, failures: &Arc<AtomicU32>) -> anyhow::Result<()> {
    while !game_id.is_empty() {
        say(format!("Playing game {game_id}"))?;
        let chooser =
            EngineChooser::new(args.engine_args.settings(&args.engine), args.engine_args.think, Arc::clone(failures));
        let view = Runner::new(client.clone()).play(&game_id, chooser).await.context("cannot play the game")?;
        let (seats, table) = (view.info.unwrap_or_default().your_seats, view.table.unwrap_or_default());
        let pb::Outcome { winners, ranks, reason, .. } = table.outcome.unwrap_or_default();
        let verdict = match (ranks.is_empty(), winners.is_empty()) {
            (true, _) => "no result",
            (false, true) => "drawn",
            (false, false) if winners.iter().any(|seat| seats.contains(seat)) => "won",
            (false, false) => "lost",
        };
        say(format!("Game {game_id}: {verdict} ({reason}) after {} actions", view.history.len()))?;
        game_id = table.next_game_id;
    }
    Ok(())
}
