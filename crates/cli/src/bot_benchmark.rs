//! `qipan bot-benchmark`: the search level against random play, offline.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, anyhow};
use qipan_games::{Game, Options, registry};
use qipan_search::benchmark::{self, Played};
use qipan_terminal::print;

/// A game that is long to play stops at this many, once they add up to [`ENOUGH_PLIES`].
const FEWEST_GAMES: usize = 20;
const ENOUGH_PLIES: u32 = 4000;

#[derive(clap::Args)]
pub struct Args {
    /// Ids from `qipan games`, each with any options after commas, as in go,size=9 [default: every game]
    #[arg(value_name = "GAME")]
    kinds: Vec<String>,
    /// How many of each to play [default: 100, or from 20 up as many as make 4,000 actions]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: Option<u32>,
    /// How many positions the search may look at for each action
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    positions: u64,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

struct Variant {
    name: String,
    game: &'static Game,
    options: Options,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let every_game = || registry::all().iter().map(|game| game.id.to_owned()).collect();
    let names: Vec<_> = if args.kinds.is_empty() { every_game() } else { args.kinds.clone() };
    let variants = names.into_iter().map(variant).collect::<anyhow::Result<Vec<_>>>()?;
    let (next, bar) = (AtomicUsize::new(0), indicatif::ProgressBar::new(variants.len() as u64));
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let taken = indices.map_while(|index| Some((index, variants.get(index)?)));
        taken.map(|(index, variant)| (index, row(variant, args))).inspect(|_| bar.inc(1)).collect::<Vec<_>>()
    };
    let threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let rows = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join()).collect::<Result<Vec<_>, _>>()
    });
    bar.finish_and_clear();
    let mut rows: Vec<_> = rows.map_err(|_| anyhow!("a game panicked"))?.into_iter().flatten().collect();
    rows.sort_by_key(|(index, _)| *index);
    print::say("| game | games | won | between | lost | score | mean actions | fallbacks |")?;
    print::say("|---|--:|--:|--:|--:|--:|--:|--:|")?;
    rows.into_iter().try_for_each(|(_, row)| Ok(print::say(row?)?))
}

fn variant(name: String) -> anyhow::Result<Variant> {
    let mut parts = name.split(',');
    let game = registry::find(parts.next().unwrap_or_default())?;
    let given = parts.map(|part| part.split_once('=').with_context(|| format!("{part:?} must be NAME=VALUE")));
    let options = game.options(given.collect::<anyhow::Result<Vec<_>>>()?)?;
    game.layout(&options)?;
    Ok(Variant { name, game, options })
}

fn row(Variant { name, game, options }: &Variant, args: &Args) -> anyhow::Result<String> {
    let (seats, mut games) = (game.layout(options)?.seats(), Vec::<Played>::new());
    let plies = |games: &[Played]| games.iter().map(|game| game.plies).sum::<u32>();
    for number in 0..args.games.unwrap_or(100) {
        let may_stop = args.games.is_none() && games.len() >= FEWEST_GAMES && games.len().is_multiple_of(seats);
        if may_stop && plies(&games) >= ENOUGH_PLIES {
            break;
        }
        let played = benchmark::play(game, options, number.into(), args.seed, args.positions);
        games.push(played.with_context(|| format!("game {number} of {name}"))?);
    }
    let [won, lost] = [1.0, 0.0].map(|score| games.iter().filter(|game| game.score == score).count());
    let (count, fallbacks) = (games.len(), games.iter().map(|game| game.fallbacks).sum::<u32>());
    let score = 100.0 * games.iter().map(|game| game.score).sum::<f64>() / count as f64;
    let (between, length) = (count - won - lost, plies(&games) / count as u32);
    Ok(format!("| {name} | {count} | {won} | {between} | {lost} | {score:.1}% | {length} | {fallbacks} |"))
}
