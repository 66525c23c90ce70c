//! `qipan search`, `qipan count` and `qipan download`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use qipan_client::pb;
use qipan_export::{calendar, jsonl};
use qipan_table::Timestamp;
use qipan_terminal::args::{self, Identity, Server};
use qipan_terminal::print::{note, say};
use qipan_wire::archive;

use super::files::{self, Target};
use super::filter::Filter;

const PAGE: u32 = 200;

#[derive(clap::Args)]
pub struct CountArgs {
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    identity: Identity,
    #[command(flatten)]
    filter: Filter,
}

#[derive(clap::Args)]
pub struct SearchArgs {
    /// The most games to list
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Print each game's summary as a line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    wanted: CountArgs,
}

#[derive(clap::Args)]
pub struct DownloadArgs {
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    identity: Identity,
    /// A finished game's id
    game_id: String,
    /// Any format that `qipan convert` writes, or jsonl for the whole log [default: by the extension of --output, or
    /// the game's usual one]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// How xiangqi moves are written in PGN: chinese, traditional, wxf, iccs or algebraic
    #[arg(long, default_value = "chinese")]
    notation: String,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn count(args: &CountArgs) -> Result<()> {
    args::runtime(1)?.block_on(async {
        let (client, _) = args.identity.sign_in(&args.server, "").await?;
        let counted = client.count_games(&args.filter.encode()).await?;
        if counted.more {
            note("note: there are more, but counting stops here");
        }
        Ok(say(counted.count.to_string())?)
    })
}

pub fn search(SearchArgs { limit, json, wanted }: &SearchArgs) -> Result<()> {
    args::runtime(1)?.block_on(async {
        let (client, _) = wanted.identity.sign_in(&wanted.server, "").await?;
        let (mut left, mut page_token) = (*limit, String::new());
        loop {
            let request =
                pb::SearchGamesRequest { filter: Some(wanted.filter.encode()), page_size: left.min(PAGE), page_token };
            let page = client.search_games(request).await?;
            for game in &page.games {
                if *json { jsonl::write_summary(game, &mut io::stdout())? } else { say(line(game))? }
            }
            (left, page_token) = (left.saturating_sub(page.games.len() as u32), page.next_page_token);
            match (left, page_token.is_empty()) {
                (_, true) if left == *limit => note("no finished game passes the filter"),
                (0, false) => note("note: there are more: raise --limit"),
                (_, true) => {}
                (_, false) => continue,
            }
            return Ok(());
        }
    })
}

fn line(game: &pb::GameSummary) -> String {
    let outcome = game.outcome.clone().unwrap_or_default();
    let seat = |seat: &pb::SeatSummary| {
        let name = if seat.name.is_empty() { "?" } else { &seat.name };
        let rating = seat.rating_before.map(|rating| format!(" ({rating:.0})")).unwrap_or_default();
        format!("{name}{rating}{}", if seat.bot { " [bot]" } else { "" })
    };
    let result = match (archive::game_result(&outcome), &outcome.winners[..], game.seats.len()) {
        ("decisive", [0], 2) => "1-0".to_owned(),
        ("decisive", [1], 2) => "0-1".to_owned(),
        ("decisive", winners, _) => {
            format!("seat {}", winners.iter().map(u32::to_string).collect::<Vec<_>>().join("+"))
        }
        ("none", ..) => "*".to_owned(),
        (other, ..) => other.to_owned(),
    };
    let ended: String = calendar::iso(Timestamp(game.end_time_ms)).replace('T', " ").chars().take(16).collect();
    let ended = if game.undated { "undated" } else { &ended };
    let (id, kind) = (&game.game_id, game.terms.as_ref().map_or("", |terms| &terms.game));
    let players = game.seats.iter().map(seat).collect::<Vec<_>>().join(" - ");
    let mark = if game.imported { "  [imported]" } else { "" };
    format!("{id}  {ended:<16}  {kind:<12} {:>4} plies  {result:<4} {:<12} {players}{mark}", game.plies, outcome.reason)
}

pub fn download(args: &DownloadArgs) -> Result<()> {
    let target = Target::new(args.output.as_deref())?;
    target.check_free(args.force)?;
    let by_extension = args.output.as_deref().and_then(files::format_named_by);
    let format = args.to.clone().or(by_extension).unwrap_or_default();
    let request = pb::DownloadGameRequest { game_id: args.game_id.clone(), format, notation: args.notation.clone() };
    let file = args::runtime(1)?.block_on(async {
        let (client, _) = args.identity.sign_in(&args.server, "").await?;
        anyhow::Ok(client.download_game(request).await?)
    })?;
    let mut out = target.open()?;
    out.write_all(&file.content).and_then(|()| out.flush()).context("cannot write the output")?;
    target.replace()?;
    file.left_out.iter().for_each(|part| note(format!("note: the format cannot hold {part}, or not exactly")));
    Ok(())
}
