//! Tunes a game's weights by temporal-difference learning in games between bots, and writes their file.
//!
//! It starts from the guesses in the game's terms, and limits each search by positions, so it repeats its result.
//!
//! Usage: tune ROUNDS GAMES_EACH POSITIONS LAMBDA GAME[,OPTION=VALUE]...

mod regression;
mod self_play;

use std::error::Error;
use std::num::NonZeroUsize;
use std::path::Path;

use qipan_games::{FastChance, Seat, Weights, registry};
use qipan_search::arena::{Allowance, Terms};

use crate::regression::Regression;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// The figures in the docs come from other seeds.
const SEED: u64 = 5000;

/// The weights that the game goes by once any deployment is over.
fn weights_of(terms: &Terms) -> Outcome<&'static Weights> {
    let chance = &mut FastChance::new(0);
    let mut state = terms.game.start(&terms.options, None, chance)?;
    while let Some(seat) = state.to_act().first().filter(|_| state.is_deploying()) {
        state.play(seat, &state.candidates(seat, chance).concat(), chance)?;
    }
    Ok(state.model(Seat::FIRST).features(Seat::FIRST, &mut Vec::new()).ok_or("that game has no weights")?)
}

fn tune(terms: &Terms, rounds: u64, games_each: u64, lambda: f32) -> Outcome<()> {
    let (weights, threads) = (weights_of(terms)?, std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    let mut regression = Regression::new(weights);
    for round in 0..rounds {
        let numbers = Vec::from_iter(round * games_each..(round + 1) * games_each);
        let play = |numbers: &[u64]| -> Outcome<Vec<_>> {
            numbers.iter().map(|number| Ok(self_play::samples(terms, lambda, SEED + number)?)).collect()
        };
        let games = std::thread::scope(|scope| {
            let shares = numbers.chunks(numbers.len().div_ceil(threads));
            let workers = Vec::from_iter(shares.map(|share| scope.spawn(move || play(share))));
            workers.into_iter().map(|worker| worker.join().map_err(|_| "a game panicked")?).collect::<Outcome<Vec<_>>>()
        })?;
        regression.learn(games.iter().flatten().flatten());
    }
    let path = Path::new(weights.source.0).with_file_name(weights.source.1);
    std::fs::write(&path, weights.text()).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}

fn main() -> Outcome<()> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [rounds, games_each, positions, lambda, kinds @ ..] = &words[..] else {
        return Err(
            "give the rounds, the games in each, the positions for an action, lambda, and the games' ids".into()
        );
    };
    for kind in kinds {
        let mut parts = kind.split(',');
        let game = registry::find(parts.next().unwrap_or_default())?;
        let options = game.options(parts.map(|part| part.split_once('=').unwrap_or((part, ""))))?;
        let allowance = Allowance::Positions(positions.parse::<u64>()?.max(1));
        let terms = Terms { game, options, revision: game.revision, allowance, opening: 4 };
        tune(&terms, rounds.parse()?, games_each.parse::<u64>()?.max(1), lambda.parse()?)?;
    }
    Ok(())
}
