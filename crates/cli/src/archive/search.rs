//! `qipan search` and `qipan count`.

use std::cmp::Reverse;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use qipan_client::pb;
use qipan_export::{calendar, jsonl};
use qipan_table::Timestamp;
use qipan_terminal::args::{self, Identity, Server};
use qipan_terminal::print::{note, say};
use qipan_terminal::progress::{self, games};
use qipan_wire::archive;

use super::fetch::Selection;
use super::filter::Filter;
use super::scan_limit::ScanLimit;

const PAGE: u32 = 200;

/// Where the games are.
#[derive(clap::Args)]
pub struct Source {
    #[command(flatten)]
    pub server: Server,
    #[command(flatten)]
    pub identity: Identity,
    /// Take the games from an export or a file of records, with no server
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct CountArgs {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    scan_limit: ScanLimit,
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

/// Visits the summary of each game of a file that passes. Returns how many games could not be read.
fn each_passing(input: &Path, wanted: &CountArgs, mut visit: impl FnMut(pb::GameSummary)) -> Result<u64> {
    Selection::new(wanted.filter.encode()?, None, wanted.scan_limit)?.read_file(input, "searching", true, |read, _| {
        read.game.summary.into_iter().for_each(&mut visit);
        Ok(())
    })
}

pub fn require_all_read(unreadable: u64) -> Result<()> {
    ensure!(unreadable == 0, "{} left out", games(unreadable));
    Ok(())
}

pub fn count(args @ CountArgs { source, scan_limit, filter }: &CountArgs) -> Result<()> {
    if let Some(input) = &source.input {
        let mut count = 0_u64;
        let unreadable = each_passing(input, args, |_| count += 1)?;
        say(count.to_string())?;
        filter.note_reading_if(count == 0);
        return require_all_read(unreadable);
    }
    args::runtime(1)?.block_on(async {
        let ((client, _), mut bar) = (source.identity.sign_in(&source.server, "").await?, None::<ProgressBar>);
        let show_progress = |so_far: &pb::CountGamesResponse| {
            let (done, all) = (so_far.scanned.into(), u64::from(so_far.scanned) + so_far.remaining);
            let bar = bar.get_or_insert_with(|| progress::count("replaying", Some(all)));
            bar.set_length(all);
            bar.set_position(done);
            scan_limit.allows_more(so_far.scanned)
        };
        let counted = client.count_games_while(&filter.encode()?, show_progress).await?;
        drop(bar);
        if counted.more && counted.next_page_token.is_empty() {
            note("note: there are more, but counting stops here");
        }
        say(counted.count.to_string())?;
        filter.note_reading_if(counted.count == 0);
        require_all_read(counted.unreadable.into())?;
        if counted.next_page_token.is_empty() { Ok(()) } else { Err(ScanLimit::reached(counted.scanned)) }
    })
}

impl SearchArgs {
    fn print(&self, found: &[pb::GameSummary]) -> io::Result<()> {
        found.iter().try_for_each(|game| {
            if self.json { jsonl::write_summary(game, &mut io::stdout()) } else { say(line(game)) }
        })
    }
}

fn note_end(filter: &Filter, listed: usize, has_more: bool) {
    if has_more {
        note("note: there are more: raise --limit");
    } else if listed == 0 {
        note("no finished game passes the filter");
        filter.note_reading_if(true);
    }
}

pub fn search(args: &SearchArgs) -> Result<()> {
    match &args.wanted.source.input {
        Some(input) => search_file(args, input),
        None => args::runtime(1)?.block_on(search_server(args)),
    }
}

fn search_file(args: &SearchArgs, input: &Path) -> Result<()> {
    let (limit, mut latest, mut count) = (args.limit as usize, Vec::new(), 0);
    let cut = |latest: &mut Vec<pb::GameSummary>| {
        latest.sort_by_cached_key(|game| Reverse((game.end_time_ms, game.game_id.clone())));
        latest.truncate(limit);
    };
    let unreadable = each_passing(input, &args.wanted, |summary| {
        count += 1;
        latest.push(summary);
        if latest.len() > 2 * limit {
            cut(&mut latest);
        }
    })?;
    cut(&mut latest);
    args.print(&latest)?;
    note_end(&args.wanted.filter, count, count > limit);
    require_all_read(unreadable)
}

async fn search_server(args: &SearchArgs) -> Result<()> {
    let CountArgs { source, scan_limit, filter } = &args.wanted;
    let (client, _) = source.identity.sign_in(&source.server, "").await?;
    let (mut listed, mut scanned, mut page_token, mut bar) = (0, 0_u32, String::new(), ProgressBar::hidden());
    let mut unreadable = 0;
    loop {
        let page_size = (args.limit - listed).min(PAGE);
        let page = client
            .search_games(pb::SearchGamesRequest { filter: Some(filter.encode()?), page_size, page_token })
            .await?;
        bar.suspend(|| args.print(&page.games))?;
        (listed, page_token) = (listed + page.games.len() as u32, page.next_page_token);
        unreadable += u64::from(page.unreadable);
        if listed >= args.limit || page_token.is_empty() {
            drop(bar);
            note_end(filter, listed as usize, !page_token.is_empty());
            return require_all_read(unreadable);
        }
        if scanned == 0 && page.scanned > 0 {
            bar = progress::count("replaying", None);
        }
        scanned = scanned.saturating_add(page.scanned);
        bar.set_position(scanned.into());
        if page.scanned > 0 && !scan_limit.allows_more(scanned) {
            return Err(ScanLimit::reached(scanned));
        }
    }
}

pub fn line(game: &pb::GameSummary) -> String {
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
