//! `qipan fair-play`: the players whose choices fit the hidden truth better than their knowledge allows.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use qipan_export::ReadGame;
use qipan_review::Review;
use qipan_search::Evidence;
use qipan_table::GameId;
use qipan_terminal::print::say;
use qipan_terminal::progress::{self, games};

use super::files;

#[derive(clap::Args)]
pub struct Args {
    /// Exports or files of records, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// List every player, and not only those who stand out
    #[arg(long)]
    all: bool,
}

#[derive(Default)]
struct Record {
    name: String,
    games: u32,
    evidence: Evidence,
    /// The game that adds most to it.
    clearest: (f32, String),
}

/// By seat. A game that hides nothing has none.
fn evidence(read: &ReadGame) -> Result<Vec<Evidence>> {
    let entries = qipan_export::entries(&read.game).map_err(|fault| anyhow::anyhow!(fault.cause))?;
    let review = Review::new(GameId(Default::default()), &entries)?;
    let charter = review.charter();
    // The secrets of a game from a position or from another game can be read beforehand. An import on a server is left
    // out too, since any player can make one up in another's name.
    let is_on_a_server =
        read.line.is_some() && read.game.summary.as_ref().is_some_and(|summary| !summary.game_id.is_empty());
    let is_set_up = charter.origin.is_some() || charter.position.is_some() || charter.imported.is_some();
    if !charter.terms.game.traits.hidden_information || (is_on_a_server && is_set_up) {
        return Ok(Vec::new());
    }
    Ok(review.evidence_of_peeking()?)
}

pub fn run(args: &Args) -> Result<()> {
    let (mut players, mut seen, mut failed) = (BTreeMap::<(String, String), Record>::new(), HashSet::new(), 0);
    for path in &args.files {
        failed += files::each_checked_game(path, "judging", |mut read, bar| {
            read.fill_in_id(false);
            let summary = read.game.summary.clone().unwrap_or_default();
            // A later line of an export only corrects a result.
            if !summary.game_id.is_empty() && !seen.insert(summary.game_id.clone()) {
                return Ok(Ok(()));
            }
            let game = if summary.game_id.is_empty() {
                format!("{}:{}", path.display(), read.number)
            } else {
                summary.game_id
            };
            let by_seat = evidence(&read).unwrap_or_else(|error| {
                progress::note(bar, format!("note: {game} is left out: {error}"));
                Vec::new()
            });
            for (seat, evidence) in summary.seats.into_iter().zip(by_seat) {
                // A player is known by their id, or in a record by their name.
                let name = if seat.player_id.is_empty() { seat.name.clone() } else { String::new() };
                let record = players.entry((seat.player_id, name)).or_default();
                (record.name, record.games) = (seat.name, record.games + 1);
                record.evidence += evidence;
                if record.games == 1 || evidence.0 > record.clearest.0 {
                    record.clearest = (evidence.0, game.clone());
                }
            }
            Ok(Ok(()))
        })?;
    }
    players.remove(&Default::default());
    let mut listed = Vec::from_iter(players.iter().filter(|(_, record)| args.all || record.evidence.stands_out()));
    listed.sort_by(|one, other| other.1.evidence.0.total_cmp(&one.1.evidence.0));
    for ((id, _), Record { name, games: count, evidence, clearest }) in &listed {
        let who = if id.is_empty() { format!("{name:?}") } else { format!("{id} {name:?}") };
        say(format!("{:+.1}  {who}  {}, the clearest {}", evidence.0, games((*count).into()), clearest.1))?;
    }
    let standing_out = players.values().filter(|record| record.evidence.stands_out()).count();
    say(format!(
        "{standing_out} of {} players stand out. That is a reason to look at their games, and no proof.",
        players.len()
    ))?;
    ensure!(failed == 0, "{} could not be read", games(failed));
    Ok(())
}
