//! `qipan perft`: counts leaves, to compare move generation with other programs'.

use qipan_games::{FastChance, Seed, SeededChance, Setup, registry};
use qipan_terminal::args::GameOptions;
use qipan_terminal::print::say;

const MAX_DEPTH: i64 = 32;

#[derive(clap::Args)]
pub struct Args {
    /// An id from `qipan games`
    game: String,
    /// How many actions to play, up to 32
    #[arg(value_parser = clap::value_parser!(u32).range(0..=MAX_DEPTH))]
    depth: u32,
    #[command(flatten)]
    options: GameOptions,
    /// Start from this position text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// The revision of the game's rules; by default the newest
    #[arg(long, value_name = "N")]
    revision: Option<u32>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let game = registry::find(&args.game)?;
    let options = game.options(args.options.pairs.iter().cloned())?;
    game.layout(&options)?;
    // The deal that `analyze` makes when it is given no seed.
    let chance = &mut SeededChance::new(Seed::from_number(0), 0);
    let revision = args.revision.unwrap_or(game.revision);
    let state = game.start_from(Setup { revision, options: &options, position: args.position.as_deref(), chance })?;
    Ok(say(state.perft(args.depth, &mut FastChance::new(0)).to_string())?)
}
