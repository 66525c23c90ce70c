//! Measures the review on games between bots: whether luck averages zero, and who stands out for peeking.
//!
//! Usage: luck SEED PLAYERS GAMES_EACH GAME...

use std::error::Error;

use qipan_games::{Chance, FastChance, Model, Seat, State, registry};
use qipan_search::analysis::Analyst;
use qipan_search::arena::{self, Allowance, BuiltIn, Contestant, Fault, Step, Terms};
use qipan_search::{Evidence, Level};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// Of its turns, how many in a hundred a player peeks at.
const PEEKING: [u32; 2] = [10, 30];
/// For each action of a player, and of the review.
const POSITIONS: [u64; 2] = [16_000, 1000];
/// A peeker goes by what it sees only if that wins this much more.
const WORTH_CHEATING: i32 = 80;
/// How many captures it follows.
const CAPTURES: u32 = 3;
const WIN: i32 = 20_000;

/// A club player that now and then looks at the truth, and takes any clear gain that it finds there.
struct Peeker {
    honest: BuiltIn,
    percent: u32,
}

/// For one of two seats, once up to `depth` captures are over.
fn settled(model: &mut dyn Model, seat: Seat, depth: u32) -> i32 {
    let Some(mover) = model.mover() else { return WIN * model.place(seat.opponent()).cmp(&model.place(seat)) as i32 };
    let (mut captures, standing) = (Vec::new(), model.evaluate(seat));
    model.list(true, &mut captures);
    let values = captures.into_iter().filter(|capture| depth > 0 && !capture.is_chance).map(|capture| {
        model.make(capture, 0);
        let value = settled(model, seat, depth - 1);
        model.unmake();
        value
    });
    values.fold(standing, if mover == seat { i32::max } else { i32::min })
}

fn true_worth(state: &State, seat: Seat, action: &str) -> Option<i32> {
    let mut after = state.clone();
    after.play(seat, action, &mut FastChance::new(0)).ok()?;
    Some(settled(&mut *after.model(seat), seat, CAPTURES))
}

impl Contestant for Peeker {
    fn begin(&mut self, terms: &Terms, seat: Seat, state: &State, draws: &[u32]) -> Result<(), Fault> {
        self.honest.begin(terms, seat, state, draws)
    }

    fn see(&mut self, step: &Step, state: &State) -> Result<(), Fault> {
        self.honest.see(step, state)
    }

    fn choose(&mut self, terms: &Terms, state: &State, seed: u64) -> Result<Option<Vec<String>>, Fault> {
        let mut actions = self.honest.choose(terms, state, seed)?.unwrap_or_default();
        if let Some(seat) = state.to_act().first().filter(|_| FastChance::new(!seed).below(100) < self.percent) {
            let worth = |(rank, action): &(usize, &String)| {
                Some(true_worth(state, seat, action)? + if *rank == 0 { WORTH_CHEATING } else { 0 })
            };
            let best = actions.iter().enumerate().rev().max_by_key(worth).map_or(0, |(rank, _)| rank);
            actions.rotate_left(best);
        }
        Ok(Some(actions))
    }
}

/// How one game went for the first contestant.
struct Reviewed {
    result: f32,
    /// Of its own actions, since with the others' it would be zero by symmetry. Only an honest player's is measured.
    luck: f32,
    /// Against it, and against the next seat, which is honest.
    evidence: [Evidence; 2],
}

fn reviewed(terms: &Terms, seed: u64, number: u64, percent: u32) -> Outcome<Reviewed> {
    let new = |is_own| {
        Ok(Box::new(Peeker { honest: BuiltIn::new(Some(Level::Club)), percent: if is_own { percent } else { 0 } }) as _)
    };
    // Each game has a seed of its own, since two that shared a deal would have opposite luck.
    let played = arena::play(terms, number, seed.wrapping_add(1000 * u64::from(percent) + 7919 * number), new)?;
    let (Terms { game, options, revision, .. }, states) = (terms, played.states(terms)?);
    let seats = game.layout(options)?.seats();
    let [own, next] = [0, 1].map(|step| Seat::new((number as usize + step) % seats).unwrap_or(Seat::FIRST));
    let analyst = || Analyst::new(game, options, *revision, &states[0]);
    let (mut judge, mut inspector, mut luck, mut evidence) = (analyst()?, analyst()?, 0.0, <[Evidence; 2]>::default());
    for pair in states.windows(2) {
        let judged = (percent == 0).then(|| judge.judge(&pair[0], &pair[1], POSITIONS[1]));
        luck += judged.filter(|_| pair[1].last_seat() == Some(own)).map_or(0.0, |judged| judged.luck[own]);
        let found = inspector.inspect(&pair[0], &pair[1]);
        if let Some(index) = [own, next].iter().position(|seat| pair[1].last_seat() == Some(*seat)) {
            evidence[index] += found;
        }
    }
    Ok(Reviewed { result: played.score, luck, evidence: evidence.map(Evidence::in_one_game) })
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}

/// Of players who each had `games_each` of these games in turn: how many stand out, and their mean evidence.
fn listed(games: &[Evidence], games_each: usize) -> String {
    let sums = games.chunks(games_each).map(|own| own.iter().copied().sum::<Evidence>());
    let count = sums.clone().filter(|sum| sum.stands_out()).count();
    format!("{count} of {} ({:+.1})", sums.len(), mean(sums.map(|sum| sum.0)))
}

fn row(id: &str, seed: u64, players: usize, games_each: usize) -> Outcome<String> {
    let game = registry::find(id)?;
    let (options, allowance) = (game.default_options(), Allowance::Positions(POSITIONS[0]));
    let terms = Terms { game, options, revision: game.revision, allowance, opening: 0 };
    let play = |percent| -> Outcome<Vec<_>> {
        (0..players * games_each).map(|number| reviewed(&terms, seed, number as u64, percent)).collect()
    };
    let fair = play(0)?;
    let luck = mean(fair.iter().map(|game| game.luck));
    let spread = mean(fair.iter().map(|game| (game.luck - luck).powi(2))).sqrt();
    let row = format!("| {id} | {luck:+.2} ± {:.2} | {spread:.2} |", 1.96 * spread / (fair.len() as f32).sqrt());
    if !game.traits.hidden_information {
        return Ok(row + " | | | |");
    }
    let (honest, mut opponents, mut peekers) =
        ([0, 1].map(|side| evidence(&fair, side)).concat(), vec![], String::new());
    for percent in PEEKING {
        let games = play(percent)?;
        let result = 100.0 * mean(games.iter().map(|game| game.result));
        opponents.extend(evidence(&games, 1));
        peekers += &format!(" {}, scoring {result:.0}% |", listed(&evidence(&games, 0), games_each));
    }
    Ok(format!("{row} {} | {} |{peekers}", listed(&honest, games_each), listed(&opponents, games_each)))
}

fn evidence(games: &[Reviewed], side: usize) -> Vec<Evidence> {
    games.iter().map(|game| game.evidence[side]).collect()
}

fn main() -> Outcome<()> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [seed, players, games_each, ids @ ..] = &words[..] else {
        return Err("give a seed, the players, their games each, and the games' ids".into());
    };
    let seed: u64 = seed.parse()?;
    let (players, games_each) = (players.parse::<usize>()?.max(1), games_each.parse::<usize>()?.max(1));
    println!(
        "| game | mean luck | its spread | honest players | peekers' opponents | peekers at 10% of turns | at 30% |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    std::thread::scope(|scope| {
        let rows: Vec<_> = ids.iter().map(|id| scope.spawn(move || row(id, seed, players, games_each))).collect();
        rows.into_iter().try_for_each(|row| {
            println!("{}", row.join().map_err(|_| "a game panicked")??);
            Ok(())
        })
    })
}
