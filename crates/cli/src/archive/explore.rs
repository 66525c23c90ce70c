//! `qipan explore`: what finished games played from a position.

use std::io;
use std::path::Path;

use anyhow::Result;
use qipan_client::pb;
use qipan_export::jsonl;
use qipan_positions::FileExplorer;
use qipan_terminal::args::{self, Notations};
use qipan_terminal::print::{note, say};
use qipan_terminal::progress::games;
use unicode_width::UnicodeWidthStr;

use super::files;
use super::filter::Filter;
use super::search::{self, Source, require_all_read};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The most actions to list, up to 500
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Print the answer as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    notations: Notations,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(args: &Args) -> Result<()> {
    let (explored, unreadable) = match &args.source.input {
        Some(input) => explore_file(args, input)?,
        None => (args::runtime(1)?.block_on(ask_server(args))?, 0),
    };
    if args.json {
        jsonl::write_exploration(&explored, &mut io::stdout())?;
    } else {
        lines(&explored).into_iter().try_for_each(say)?;
    }
    if explored.pending > 0 {
        note(format!("note: the index does not yet have the latest {}", games(explored.pending)));
    }
    require_all_read(unreadable)
}

async fn ask_server(args: &Args) -> Result<pb::ExplorePositionResponse> {
    let (client, _) = args.source.identity.sign_in(&args.source.server, "").await?;
    let request = pb::ExplorePositionRequest {
        filter: Some(args.filter.encode()?),
        max_actions: args.limit,
        notations: args.notations.ids.iter().map(ToString::to_string).collect(),
        ..Default::default()
    };
    Ok(client.explore_position(request).await?)
}

fn explore_file(args: &Args, input: &Path) -> Result<(pb::ExplorePositionResponse, u64)> {
    let (mut explorer, preference) =
        (FileExplorer::new(args.filter.encode()?, args.limit)?, args.notations.preference()?);
    let unreadable = files::each_checked_game(input, "exploring", |read, _| Ok(explorer.add(read)))?;
    Ok((explorer.answer(&preference), unreadable))
}

fn lines(explored: &pb::ExplorePositionResponse) -> Vec<String> {
    let total = explored.total.clone().unwrap_or_default();
    let mut lines = Vec::from_iter((!explored.position.is_empty()).then(|| explored.position.clone()));
    if total.games == 0 {
        lines.push("no finished game reached it".to_owned());
        return lines;
    }
    let row = |name: &str, tally: &pb::GameTally| {
        let share = |count: &u64| format!("{:.0}%", 100.0 * *count as f64 / tally.games as f64);
        let shares = tally.wins.iter().chain([&tally.draws, &tally.no_result]).map(share);
        let rating = tally.mean_rating.map_or_else(|| "-".to_owned(), |rating| format!("{rating:.0}"));
        [name.to_owned(), tally.games.to_string()].into_iter().chain(shares).chain([rating]).collect::<Vec<_>>()
    };
    let seats = (0..total.wins.len()).map(|seat| format!("seat {seat} won"));
    let head = ["action", "games"].map(String::from).into_iter().chain(seats);
    let mut rows = vec![head.chain(["drawn", "no result", "rating"].map(String::from)).collect()];
    rows.extend(explored.actions.iter().filter_map(|action| Some(row(&action.text, action.tally.as_ref()?))));
    rows.push(row("all", &total));

    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let pad = |(column, (cell, width)): (usize, (&String, &usize))| {
        let space = " ".repeat(width - cell.width());
        if column == 0 { format!("{cell}{space}") } else { format!("  {space}{cell}") }
    };
    lines.extend(rows.iter().map(|row| row.iter().zip(&widths).enumerate().map(pad).collect::<String>()));
    lines.extend(
        (explored.actions_left_out > 0).then(|| format!("{} more actions were played", explored.actions_left_out)),
    );
    lines.push(String::new());
    lines.extend(explored.sample_games.iter().map(search::line));
    lines
}
