//! `qipan export`: finished games as JSON Lines, CSV, Parquet or records.

use std::cell::Cell;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use qipan_client::pb;
use qipan_export::{Grain, TableFormat};
use qipan_terminal::args;
use qipan_terminal::print::note;
use qipan_terminal::progress::{self, games};

use super::cursor::CursorFile;
use super::fetch::{Counts, FetchBar, Selection};
use super::files::{self, Target, with_suffix};
use super::filter::Filter;
use super::folder;
use super::output::{Output, OutputFormat, Rows};
use super::scan_limit::ScanLimit;
use super::search::{Source, require_all_read};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write Parquet into this folder, split by game and month. Run it again to add what is new or corrected
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "cursor_file", "force"])]
    folder: Option<PathBuf>,
    /// jsonl, csv, parquet, or a format of records such as pgn [default: by the extension of --output; else jsonl,
    /// or csv with --by]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// What a row of CSV or Parquet is about [default: game]
    #[arg(long, value_enum, ignore_case = true)]
    by: Option<By>,
    /// With --by observation: leave out the columns that hold what the seat could not see
    #[arg(long)]
    no_truth: bool,
    /// Export only what is new or corrected since the cursor in this file, and leave the new cursor there
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    cursor_file: Option<PathBuf>,
    /// Replace ids and names by pseudonyms made from the secret in this file, of 16 to 256 bytes
    #[arg(long, value_name = "FILE")]
    pseudonym_key: Option<PathBuf>,
    /// Replace the output if it exists; with --cursor-file, the games that it holds are kept
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    scan_limit: ScanLimit,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    Game,
    Seat,
    Action,
    Observation,
}

pub fn run(args: &Args) -> Result<()> {
    let grain = args.by.map(|by| match by {
        By::Game => Grain::Game,
        By::Seat => Grain::Seat,
        By::Action => Grain::Action,
        By::Observation => Grain::Observation,
    });
    ensure!(!args.no_truth || grain == Some(Grain::Observation), "--no-truth is for --by observation");
    let rows = grain.map(|grain| Rows { grain, has_truth: !args.no_truth, has_game: true });
    let selection = Selection::new(args.filter.encode()?, args.pseudonym_key.as_deref(), args.scan_limit)?;
    let counts = match &args.folder {
        Some(path) => {
            ensure!(args.to.iter().all(|to| to.trim().eq_ignore_ascii_case("parquet")), "--folder writes only parquet");
            let shape = OutputFormat::Table(TableFormat::Parquet, Rows { has_game: false, ..rows.unwrap_or_default() });
            folder::export(path, shape, &args.source, &selection)?
        }
        None => to_file(args, rows, &selection)?,
    };
    note(format!("{} exported", games(counts.written)));
    require_all_read(counts.unwritable + counts.unreadable)
}

fn to_file(args: &Args, rows: Option<Rows>, selection: &Selection) -> Result<Counts> {
    let target = Target::new(args.output.as_deref())?;
    let format = match (&args.to, &target) {
        (Some(format), _) => format.clone(),
        (None, Target::File(path)) => {
            let named = files::format_named_by(args.output.as_deref().unwrap_or(path));
            named.context("the output's extension names no format: give --to")?
        }
        (None, _) => if rows.is_some() { "csv" } else { "jsonl" }.to_owned(),
    };
    let job = Job { target, shape: OutputFormat::new(&format, rows)?, has_begun: Cell::new(false) };
    job.target.check_free(args.force)?;
    let exported = match &args.source.input {
        Some(input) => job.convert(input, selection),
        None => args::runtime(1)?.block_on(job.fetch(args, selection)),
    };
    if exported.is_err() && job.has_begun.get() {
        job.target.discard();
    }
    exported
}

/// The output, while it is being written.
struct OpenOutput<'a> {
    series: Option<&'a mut CursorFile>,
    output: Output<BufWriter<Box<dyn Write + Send>>>,
    counts: Counts,
}

impl OpenOutput<'_> {
    fn add_message(&mut self, message: &pb::ExportGamesResponse, bar: &ProgressBar) -> Result<()> {
        if let Some(series) = &mut self.series {
            series.note_start(message);
        }
        let count = |game: &pb::ArchivedGame| self.series.iter_mut().for_each(|series| series.count(game));
        self.counts.write(&mut self.output, &message.games, bar, count)?;
        self.counts.note_unreadable(message, bar);
        Ok(())
    }
}

struct Job {
    target: Target,
    shape: OutputFormat,
    /// Whether the output has been opened. Until then, an existing `.new` file may belong to another export.
    has_begun: Cell<bool>,
}

impl Job {
    fn begin<'a>(&self, series: Option<&'a mut CursorFile>) -> Result<OpenOutput<'a>> {
        self.has_begun.set(true);
        Ok(OpenOutput { series, output: Output::new(self.target.open()?, self.shape)?, counts: Counts::default() })
    }

    fn finish(&self, OpenOutput { series, output, counts }: OpenOutput<'_>) -> Result<Counts> {
        let left_out = output.finish().context("cannot write the output")?;
        ensure!(counts.written > 0 || counts.unwritable + counts.unreadable == 0, "no game could be exported");
        match series {
            Some(series) => series.commit_output(&self.target)?,
            None => self.target.replace()?,
        }
        left_out.iter().for_each(|part| note(format!("note: the format cannot hold {part}, or not exactly")));
        Ok(counts)
    }

    fn convert(&self, input: &Path, selection: &Selection) -> Result<Counts> {
        let mut open_output = self.begin(None)?;
        // Rows need an id, but a record must not name one that no game has.
        let needs_ids = !matches!(self.shape, OutputFormat::Records(_));
        open_output.counts.unreadable = selection.read_file(input, "exporting", needs_ids, |read, bar| {
            let written = open_output.output.write(&read.game).context("cannot write the output")?;
            open_output.counts.note(written, format_args!("{}: game {}", input.display(), read.number), bar);
            Ok(())
        })?;
        self.finish(open_output)
    }

    async fn fetch(&self, args: &Args, selection: &Selection) -> Result<Counts> {
        let open = |path| CursorFile::open(path, self.shape, &self.target);
        let mut series = args.cursor_file.as_deref().map(open).transpose()?;
        let (start, server) = (series.as_ref().map_or("", CursorFile::start).to_owned(), &args.source.server);
        let (client, _) = args.source.identity.sign_in(server, "").await?;
        if let Some(latest) = series.as_ref().map(CursorFile::cursor).filter(|latest| *latest != start) {
            // The server checks that this is the same export, which it cannot tell from an empty cursor.
            client.export_games(selection.request(latest)).next().await?;
        }

        let (counts, cursor) = match &self.target {
            Target::File(path) => {
                let (mut partial, cursor) =
                    selection.fetch_to_disk(&client, &server.url, &start, with_suffix(path, ".partial")).await?;
                let (bar, mut open_output) =
                    (progress::count("writing", Some(partial.games)), self.begin(series.as_mut())?);
                partial.replay(|message| {
                    open_output.add_message(&message, &bar).map(|()| bar.inc(message.games.len() as u64))
                })?;
                bar.finish_and_clear();
                let counts = self.finish(open_output)?;
                partial.remove()?;
                (counts, cursor)
            }
            Target::Stdout | Target::Stream(_) => {
                let request = selection.request(&start);
                let (mut fetched, mut open_output) =
                    (FetchBar::new(&client, &request, selection.scan_limit).await, self.begin(series.as_mut())?);
                let mut export = client.export_games(request);
                while let Some(message) = export.next().await? {
                    fetched.advance(&message)?;
                    open_output.add_message(&message, &fetched.bar)?;
                }
                drop(fetched);
                let counts = self.finish(open_output)?;
                if series.is_some() && counts.unwritable == 0 {
                    note("note: the cursor moves past these games, so keep this output and any from before");
                }
                (counts, export.cursor().to_owned())
            }
        };
        // Last, so that a failure repeats games and loses none.
        if let Some(series) = series {
            series.save((counts.unwritable == 0).then_some(&cursor))?;
        }
        Ok(counts)
    }
}
