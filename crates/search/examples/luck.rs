//! Measures the review on games between bots: whether luck averages zero, and who stands out for peeking.
//!
//! Usage: luck PLAYERS GAMES_EACH GAME...

use std::error::Error;

use qipan_games::{Chance, FastChance, Seat, State, registry};
use qipan_search::analysis::Analyst;
use qipan_search::arena::{self, Allowance, BuiltIn, Contestant, Fault, Step, Terms};
use qipan_search::{Fit, Level};

/// Of its turns, how many in a hundred a player peeks at.
const PEEKING: [u32; 3] = [0, 10, 30];
const POSITIONS: u64 = 4000;
/// It goes by what it sees only if that wins this much more.
const WORTH_CHEATING: i32 = 80;

/// A club player that now and then looks at the truth, and takes any clear gain that it finds there.
struct Peeker {
    honest: BuiltIn,
    percent: u32,
}

/// What an action really wins, after the enemy's best capture.
fn true_worth(state: &State, seat: Seat, action: &str) -> Option<i32> {
    let mut after = state.clone();
    after.play(seat, action, &mut FastChance::new(0)).ok()?;
    if let Some(outcome) = after.outcome() {
        return Some(if outcome.winners.contains(seat) { 20_000 } else { -20_000 });
    }
    let mut replies = Vec::new();
    after.model(seat).list(true, &mut replies);
    Some(after.evaluate(seat) - replies.iter().map(|reply| reply.gain).max().unwrap_or(0) / 2)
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

/// The first contestant's luck in one game, and its fit.
fn judged(terms: &Terms, number: u64, percent: u32) -> Result<(f32, Fit), Box<dyn Error + Send + Sync>> {
    let new = |is_own| {
        Ok(Box::new(Peeker { honest: BuiltIn::new(Some(Level::Club)), percent: if is_own { percent } else { 0 } }) as _)
    };
    // Each game has a seed of its own, since two that shared a deal would have opposite luck.
    let played = arena::play(terms, number, 1000 * u64::from(percent) + 7919 * number, new)?;
    let (Terms { game, options, revision, .. }, states) = (terms, played.states(terms)?);
    let own = Seat::new(number as usize % game.layout(options)?.seats()).ok_or("no such seat")?;
    let (mut analyst, mut luck, mut fit) =
        (Analyst::new(game, options, *revision, &states[0], Fit::POSITIONS)?, 0.0, Fit::default());
    for pair in states.windows(2) {
        let judged = analyst.judge(&pair[0], &pair[1]);
        luck += judged.luck[own];
        fit += if pair[1].last_seat() == Some(own) { judged.fit } else { Fit::default() };
    }
    Ok((luck, fit))
}

fn row(id: &str, players: u64, games_each: u64) -> Result<String, Box<dyn Error + Send + Sync>> {
    let game = registry::find(id)?;
    let terms = Terms {
        game,
        options: game.default_options(),
        revision: game.revision,
        allowance: Allowance::Positions(POSITIONS),
        opening: 0,
    };
    let mut row = format!("| {id} |");
    for percent in PEEKING.into_iter().filter(|percent| *percent == 0 || game.traits.hidden_information) {
        // False alarms are rare, so they take more players to count.
        let players = if percent == 0 { players } else { players.div_ceil(5) };
        let games =
            (0..players * games_each).map(|number| judged(&terms, number, percent)).collect::<Result<Vec<_>, _>>()?;
        if percent == 0 {
            let count = games.len() as f32;
            let mean = games.iter().map(|(luck, _)| luck).sum::<f32>() / count;
            let spread = (games.iter().map(|(luck, _)| (luck - mean).powi(2)).sum::<f32>() / count).sqrt();
            row += &format!(" {mean:+.3} ± {:.3} | {spread:.2} |", 1.96 * spread / count.sqrt());
        }
        let fits = games.chunks(games_each as usize).map(|own| own.iter().map(|(_, fit)| *fit).sum::<Fit>());
        let (standing_out, z) =
            (fits.clone().filter(|fit| fit.stands_out()).count(), fits.map(Fit::z).sum::<f32>() / players as f32);
        row += &if game.traits.hidden_information {
            format!(" {standing_out} of {players} ({z:+.1}) |")
        } else {
            " | | |".to_owned()
        };
    }
    Ok(row)
}

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [players, games_each, ids @ ..] = &words[..] else {
        return Err("give the players, their games each, and the games' ids".into());
    };
    let (players, games_each) = (players.parse::<u64>()?.max(1), games_each.parse::<u64>()?.max(1));
    println!(
        "| game | mean luck in a game | its spread | honest players who stand out (mean score) | peeking at 10% of turns | at 30% |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    std::thread::scope(|scope| {
        let rows: Vec<_> = ids.iter().map(|id| scope.spawn(move || row(id, players, games_each))).collect();
        rows.into_iter().try_for_each(|row| {
            println!("{}", row.join().map_err(|_| "a game panicked")??);
            Ok(())
        })
    })
}
