//! `qipan export`: finished games as JSON Lines, CSV, Parquet or records.

use std::cell::Cell;
use std::fs::File;
use std::io::{BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use prost::Message;
use qipan_client::{Client, RetryPolicy, pb};
use qipan_export::{Grain, Pseudonyms, complete, verify};
use qipan_table::Uuid;
use qipan_terminal::args::{self, Identity, Server};
use qipan_terminal::print::note;
use qipan_terminal::progress::{self, games};

use super::cursor::CursorFile;
use super::files::{self, HintArgs, Target, with_suffix};
use super::filter::Filter;
use super::output::{Output, OutputFormat};
use super::partial::PartialExport;

/// No valid key file is this large.
const SMALL_FILE_BYTES: u64 = 1024;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    identity: Identity,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// jsonl, csv, parquet, or a format of records such as pgn [default: by the extension of --output, or jsonl]
    #[arg(long, value_name = "FORMAT")]
    to: Option<String>,
    /// What a row of CSV or Parquet is about [default: game]
    #[arg(long, value_enum, ignore_case = true)]
    by: Option<By>,
    /// Export only what is new or corrected since the cursor in this file, and leave the new cursor there
    #[arg(long, value_name = "FILE")]
    cursor_file: Option<PathBuf>,
    /// Replace ids and names by pseudonyms made from the secret in this file, of 16 to 256 bytes
    #[arg(long, value_name = "FILE")]
    pseudonym_key: Option<PathBuf>,
    /// Take the games from an export or a file of records, with no server
    #[arg(long, value_name = "FILE", conflicts_with = "cursor_file")]
    input: Option<PathBuf>,
    /// Replace the output if it exists; with --cursor-file, the games that it holds are kept
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    Game,
    Seat,
    Action,
}

pub fn run(args: &Args) -> Result<()> {
    let grain = args.by.map(|by| match by {
        By::Game => Grain::Game,
        By::Seat => Grain::Seat,
        By::Action => Grain::Action,
    });
    let target = Target::new(args.output.as_deref())?;
    let format = match (&args.to, &target) {
        (Some(format), _) => format.clone(),
        (None, Target::File(path)) => {
            let named = files::format_named_by(args.output.as_deref().unwrap_or(path));
            named.context("the output's extension names no format: give --to")?
        }
        (None, _) => "jsonl".to_owned(),
    };
    let key = args.pseudonym_key.as_deref().map(read_key).transpose()?;
    let job =
        Job { target, shape: OutputFormat::new(&format, grain)?, may_replace: args.force, has_begun: Cell::new(false) };
    let exported = match &args.input {
        Some(input) => job.convert(args, input, key.map(|(_, pseudonyms)| pseudonyms)),
        None => args::runtime(1)?.block_on(job.fetch(args, key)),
    };
    if exported.is_err() && job.has_begun.get() {
        job.target.discard();
    }
    let counts = exported?;
    note(format!("{} exported", games(counts.written)));
    ensure!(counts.unwritable + counts.unreadable == 0, "{} left out", games(counts.unwritable + counts.unreadable));
    Ok(())
}

fn read_small(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(SMALL_FILE_BYTES).read_to_end(&mut bytes)?;
    // An editor may have added a byte-order mark or white space.
    Ok(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii().to_vec())
}

fn read_key(path: &Path) -> Result<(Vec<u8>, Pseudonyms)> {
    let name = || format!("--pseudonym-key {}", path.display());
    let key = read_small(path).with_context(name)?;
    let pseudonyms = Pseudonyms::new(&key).with_context(name)?;
    Ok((key, pseudonyms))
}

#[derive(Default)]
struct Counts {
    written: u64,
    /// Games that the format cannot hold.
    unwritable: u64,
    /// Games that the server or the input file could not supply.
    unreadable: u64,
}

/// The output, while it is being written.
struct OpenOutput<'a> {
    series: Option<&'a mut CursorFile>,
    output: Output<BufWriter<Box<dyn Write + Send>>>,
    counts: Counts,
}

impl OpenOutput<'_> {
    fn add(&mut self, game: &pb::ArchivedGame, place: impl Fn() -> String, bar: &ProgressBar) -> Result<()> {
        match self.output.write(game).context("cannot write the output")? {
            Ok(()) => {
                self.counts.written += 1;
                if let Some(series) = &mut self.series {
                    series.count(game);
                }
            }
            Err(cause) => {
                self.counts.unwritable += 1;
                progress::note(bar, format!("error: {}: {cause}", place()));
            }
        }
        Ok(())
    }

    fn add_message(&mut self, message: &pb::ExportGamesResponse, bar: &ProgressBar) -> Result<()> {
        if let Some(series) = &mut self.series {
            series.note_start(message);
        }
        for game in &message.games {
            self.add(game, || format!("game {}", game.summary.as_ref().map_or("", |summary| &summary.game_id)), bar)?;
        }
        for id in &message.unreadable_game_ids {
            self.counts.unreadable += 1;
            progress::note(bar, format!("error: game {id}: its log is damaged, or no longer stored"));
        }
        bar.inc(message.games.len() as u64);
        Ok(())
    }
}

struct Job {
    target: Target,
    shape: OutputFormat,
    may_replace: bool,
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

    fn convert(&self, args: &Args, input: &Path, pseudonyms: Option<Pseudonyms>) -> Result<Counts> {
        ensure!(args.filter.encode() == pb::GameFilter::default(), "--input takes no filter");
        self.target.check_free(self.may_replace)?;
        let mut open_output = self.begin(None)?;
        files::each_game(input, &HintArgs::default(), "exporting", |read, bar| {
            match read.and_then(|read| verify(&read.game).map_err(|fault| read.refusal(fault)).map(|log| (read, log))) {
                Ok((mut read, log)) => {
                    if let Some(summary) = &mut read.game.summary {
                        complete(summary, read.game.notes.as_ref(), &log.table);
                        // Rows need an id, but a record must not name one that no game has.
                        if summary.game_id == Uuid::nil().to_string() {
                            summary.game_id = match self.shape {
                                OutputFormat::Records(_) => String::new(),
                                _ => Uuid::from_u128(read.number as u128).to_string(),
                            };
                        }
                    }
                    pseudonyms.iter().for_each(|pseudonyms| pseudonyms.apply(&mut read.game));
                    open_output.add(&read.game, || format!("{}: game {}", input.display(), read.number), bar)?;
                }
                Err(refusal) => {
                    open_output.counts.unreadable += 1;
                    progress::note(bar, format!("error: {}: {refusal}", input.display()));
                }
            }
            Ok(())
        })?;
        self.finish(open_output)
    }

    async fn fetch(&self, args: &Args, key: Option<(Vec<u8>, Pseudonyms)>) -> Result<Counts> {
        self.target.check_free(self.may_replace)?;
        let open = |path| CursorFile::open(path, self.shape, &self.target);
        let mut series = args.cursor_file.as_deref().map(open).transpose()?;
        let cursor = series.as_ref().map_or("", CursorFile::start).to_owned();
        let request = pb::ExportGamesRequest { filter: Some(args.filter.encode()), cursor, pseudonym_key: Vec::new() };
        let key_fingerprint = key.as_ref().map(|(_, pseudonyms)| pseudonyms.id("key")).unwrap_or_default();
        let request_key = [args.server.url.as_bytes(), key_fingerprint.as_bytes(), &request.encode_to_vec()].concat();
        let request = pb::ExportGamesRequest { pseudonym_key: key.map(|(key, _)| key).unwrap_or_default(), ..request };
        let (client, _) = args.identity.sign_in(&args.server, "").await?;
        if let Some(latest) = series.as_ref().map(CursorFile::cursor).filter(|latest| *latest != request.cursor) {
            // The server checks that this is the same export, which it cannot tell from an empty cursor.
            client.export_games(pb::ExportGamesRequest { cursor: latest.to_owned(), ..request.clone() }).next().await?;
        }

        let (counts, cursor) = match &self.target {
            Target::File(path) => {
                self.fetch_to_file(&client, request, with_suffix(path, ".partial"), &request_key, series.as_mut())
                    .await?
            }
            Target::Stdout | Target::Stream(_) => {
                let (bar, mut open_output) =
                    (fetch_progress_bar(&client, &request).await, self.begin(series.as_mut())?);
                let mut export = client.export_games(request);
                while let Some(message) = export.next().await? {
                    open_output.add_message(&message, &bar)?;
                }
                bar.finish_and_clear();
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

    async fn fetch_to_file(
        &self,
        client: &Client,
        mut request: pb::ExportGamesRequest,
        path: PathBuf,
        request_key: &[u8],
        series: Option<&mut CursorFile>,
    ) -> Result<(Counts, String)> {
        let mut partial = PartialExport::open(path.clone(), request_key)?;
        let bar = fetch_progress_bar(client, &request).await.with_position(partial.games);
        if let Some(cursor) = &partial.cursor {
            progress::note(&bar, format!("going on after the {} in {}", games(partial.games), path.display()));
            request.cursor.clone_from(cursor);
        }
        let mut export = client.export_games(request);
        loop {
            match export.next().await {
                Ok(Some(message)) => partial.add(&message)?,
                Ok(None) => break,
                Err(error) if partial.games == 0 => return partial.remove().and(Err(error.into())),
                Err(error) => return Err(error).context("the export is unfinished: repeat the command to go on"),
            }
            bar.set_position(partial.games);
        }
        bar.finish_and_clear();

        let (bar, mut open_output) = (progress::count("writing", Some(partial.games)), self.begin(series)?);
        partial.replay(|message| open_output.add_message(&message, &bar))?;
        bar.finish_and_clear();
        let counts = self.finish(open_output)?;
        partial.remove()?;
        Ok((counts, export.cursor().to_owned()))
    }
}

/// A bar for the games to come. It has no total after a cursor, or if the count fails: the export itself says why.
async fn fetch_progress_bar(client: &Client, request: &pb::ExportGamesRequest) -> ProgressBar {
    let once = client.with_retry_policy(RetryPolicy { patience: Default::default(), ..Default::default() });
    let total = match &request.filter {
        Some(filter) if request.cursor.is_empty() && std::io::stderr().is_terminal() => {
            once.count_games(filter).await.ok().filter(|counted| !counted.more).map(|counted| counted.count)
        }
        _ => None,
    };
    progress::count("fetching", total)
}
