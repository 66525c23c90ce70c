//! `qipan bot-benchmark`: a level against random play, another level or an outside program, offline.

mod opponent;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, anyhow};
use qipan_games::registry;
use qipan_search::Level;
use qipan_search::arena::{self, Allowance, BuiltIn, Contestant, Played, Terms};
use qipan_terminal::print;

use self::opponent::Opponent;

/// A game that is long to play stops at this many, once they add up to [`ENOUGH_PLIES`].
const FEWEST_GAMES: u64 = 20;
const ENOUGH_PLIES: usize = 4000;

#[derive(clap::Args)]
pub struct Args {
    /// Ids from `qipan games`, each with any options after commas, as in go,size=9 [default: every game]
    #[arg(value_name = "GAME")]
    kinds: Vec<String>,
    /// How many of each to play [default: 100, or from 20 up as many as make 4,000 actions]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    games: Option<u64>,
    /// The level to measure
    #[arg(long, default_value = "search", value_parser = level)]
    level: Level,
    /// The level that it plays [default: random play]
    #[arg(long, value_name = "LEVEL", value_parser = level)]
    against: Option<Level>,
    /// A program that it plays instead
    #[arg(long, value_name = "CMD", conflicts_with = "against", requires = "think")]
    opponent: Option<qipan_engines::Program>,
    /// How many positions the search may look at for each action
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    positions: u64,
    /// The time for each action, in place of a number of positions
    #[arg(long, value_name = "SPAN", conflicts_with = "positions", value_parser = humantime::parse_duration)]
    think: Option<Duration>,
    /// How many of each seat's first actions are random
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=100))]
    opening: u32,
    /// The revision of the rules [default: the newest]
    #[arg(long, value_name = "N")]
    revision: Option<u32>,
    /// With a number of positions, the same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

fn level(text: &str) -> Result<Level, String> {
    let known = Level::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(text));
    known.ok_or_else(|| format!("the levels are {}", Level::ALL.map(Level::name).join(", ")))
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let every_game = || registry::all().iter().map(|game| game.id.to_owned()).collect();
    let names: Vec<_> = if args.kinds.is_empty() { every_game() } else { args.kinds.clone() };
    let variants = names.iter().map(|name| terms(name, args)).collect::<anyhow::Result<Vec<_>>>()?;
    print::say(
        "| game | games | won | between | lost | score | mean actions | fallbacks | 95% interval | ms an action |",
    )?;
    print::say("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")?;
    for (name, terms) in names.iter().zip(&variants) {
        let seats = terms.game.layout(&terms.options)?.seats() as u64;
        let first = args.games.unwrap_or(FEWEST_GAMES.next_multiple_of(seats));
        let mut games = play(terms, 0..first, args).with_context(|| name.clone())?;
        if args.games.is_none() {
            let enough = (first as usize * ENOUGH_PLIES / plies(&games).max(1)) as u64;
            games.extend(
                play(terms, first..enough.next_multiple_of(seats).min(100), args).with_context(|| name.clone())?,
            );
        }
        print::say(row(name, &games, args.think.is_some()))?;
    }
    Ok(())
}

fn terms(name: &str, args: &Args) -> anyhow::Result<Terms> {
    let mut parts = name.split(',');
    let game = registry::find(parts.next().unwrap_or_default())?;
    let given = parts.map(|part| part.split_once('=').with_context(|| format!("{part:?} must be NAME=VALUE")));
    let options = game.options(given.collect::<anyhow::Result<Vec<_>>>()?)?;
    game.layout(&options)?;
    let allowance = args
        .think
        .map_or(Allowance::Positions(args.positions), |time| Allowance::Time(time.max(Duration::from_micros(1))));
    Ok(Terms { game, options, revision: args.revision.unwrap_or(game.revision), allowance, opening: args.opening })
}

/// On a thread for each core.
fn play(terms: &Terms, numbers: std::ops::Range<u64>, args: &Args) -> anyhow::Result<Vec<Played>> {
    let (next, bar) =
        (AtomicU64::new(numbers.start), indicatif::ProgressBar::new(numbers.end.saturating_sub(numbers.start)));
    let contestant = |is_own: bool| -> Result<Box<dyn Contestant>, _> {
        Ok(match &args.opponent {
            Some(command) if !is_own => Box::new(Opponent::start(command)?),
            _ => Box::new(BuiltIn::new(if is_own { Some(args.level) } else { args.against })),
        })
    };
    let work = || {
        let taken =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|number| *number < numbers.end);
        let played = taken
            .map(|number| arena::play(terms, number, args.seed, contestant).with_context(|| format!("game {number}")));
        played.inspect(|_| bar.inc(1)).collect::<anyhow::Result<Vec<_>>>()
    };
    let threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let games = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().map_err(|_| anyhow!("a game panicked"))?)
            .collect::<anyhow::Result<Vec<_>>>()
    });
    bar.finish_and_clear();
    Ok(games?.concat())
}

fn plies(games: &[Played]) -> usize {
    games.iter().map(|game| game.steps.len()).sum()
}

fn row(name: &str, games: &[Played], is_timed: bool) -> String {
    let [won, lost] = [1.0, 0.0].map(|score| games.iter().filter(|game| game.score == score).count());
    let (count, fallbacks) = (games.len(), games.iter().map(|game| game.fallbacks).sum::<u32>());
    let (between, length) = (count - won - lost, plies(games) / count);
    let score = games.iter().map(|game| f64::from(game.score)).sum::<f64>() / count as f64;
    let [score, low, high] =
        [score, wilson(score, count, -1.96), wilson(score, count, 1.96)].map(|share| 100.0 * share);
    let thought = [0, 1]
        .map(|side| games.iter().map(|game| game.thought[side].as_secs_f64() * 1000.0).sum::<f64>() / count as f64);
    let thought = if is_timed { format!("{:.1} against {:.1}", thought[0], thought[1]) } else { "-".to_owned() };
    format!(
        "| {name} | {count} | {won} | {between} | {lost} | {score:.1}% | {length} | {fallbacks} | {low:.0}% to {high:.0}% | {thought} |"
    )
}

/// One end of Wilson's interval. It treats each game as won or lost, so with draws it is wider than it need be.
fn wilson(score: f64, games: usize, z: f64) -> f64 {
    let pull = z * z / games as f64;
    ((score + pull / 2.0 + z * ((score * (1.0 - score) + pull / 4.0) / games as f64).sqrt()) / (1.0 + pull)).max(0.0)
}
