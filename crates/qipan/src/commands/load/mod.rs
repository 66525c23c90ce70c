//! `qipan load`: plays many games at once, and measures the server.

mod players;
mod table;
mod tally;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use futures::{StreamExt, stream};
use qipan_client::{Client, RetryPolicy};
use tokio::task::JoinSet;

use self::players::{Players, PlayersArgs};
use self::table::{Run, Table};
use self::tally::Tally;
use crate::args::{self, Server, TermsArgs};
use crate::terminal::{note, say};

const TABLES_SET_AT_ONCE: usize = 32;
const PATIENCE: Duration = Duration::from_secs(10);
const WIND_DOWN_LIMIT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: Server,
    /// An id from `qipan games`
    #[arg(long)]
    game: String,
    #[command(flatten)]
    terms: TermsArgs,
    /// How many games to play at once, up to 20,000
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=20_000))]
    games: u32,
    /// How long to measure, up to a day
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    seconds: u64,
    /// How many connections to spread the seats over, up to 256
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=256))]
    connections: u16,
    /// How many threads to play on, up to 256
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    #[command(flatten)]
    players: PlayersArgs,
    /// Print the figures as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let report = args::runtime(args.threads.into())?.block_on(measure(args))?;
    for (cause, count) in &report.causes {
        note(format!("{count} x {cause}"));
    }
    say(if args.json { serde_json::to_string(&report)? } else { report.to_string() })?;
    ensure!(report.errors == 0, "failures during the run: {}", report.errors);
    Ok(())
}

async fn measure(args: &Args) -> anyhow::Result<tally::Report> {
    let (players, mut connections) = (Players::new(&args.players)?, Vec::new());
    for _ in 0..args.connections {
        let policy = RetryPolicy { patience: PATIENCE, ..RetryPolicy::default() };
        connections.push(Client::connect(&args.server.url).await?.with_retry_policy(policy));
    }
    let (terms, described) = args.terms.resolve(connections.first().context("no connection")?, &args.game).await?;
    let seats = described.teams.len();
    ensure!(seats >= 2, "latency is measured between seats, and this game has {seats}");
    let run = Arc::new(Run { players, terms, board: described.board.unwrap_or_default(), tally: Tally::new()? });

    // No game is played until all have started, so the figures are for the full load alone.
    let mut dealt = connections.iter().cycle();
    let setting = (0..args.games).map(|_| Table::set(&run, dealt.by_ref().take(seats).collect()));
    let tables: Vec<_> = stream::iter(setting).buffer_unordered(TABLES_SET_AT_ONCE).collect().await;
    let mut playing = JoinSet::new();
    let began = Instant::now();
    for table in tables {
        match table {
            Ok((table, game)) => drop(playing.spawn(table.play(game))),
            Err(error) => run.tally.fail(&error),
        }
    }
    let games = playing.len();
    if games > 0 {
        tokio::select! {
            () = tokio::time::sleep(Duration::from_secs(args.seconds)) => {}
            interrupt = tokio::signal::ctrl_c() => interrupt.context("cannot listen for Ctrl-C")?,
        }
    }
    run.tally.stop();
    let measured = began.elapsed();

    wind_down(playing, &run.tally).await;
    for connection in &connections {
        run.tally.count_retries(&connection.retries());
    }
    Ok(run.tally.report(&run.terms.game, games, measured))
}

/// A game that cannot be brought to its end has stalled, which is a failure too.
async fn wind_down(mut playing: JoinSet<()>, tally: &Tally) {
    let all_ended = async {
        while let Some(ended) = playing.join_next().await {
            if let Err(error) = ended {
                tally.fail(&error.into());
            }
        }
    };
    tokio::select! {
        () = all_ended => {}
        () = tokio::time::sleep(WIND_DOWN_LIMIT) => {}
        Ok(()) = tokio::signal::ctrl_c() => {}
    }
    for _ in 0..playing.len() {
        tally.fail(&anyhow!("a game had not ended when the run did"));
    }
}
