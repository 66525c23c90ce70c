//! `qipan import` and `qipan redact`. Files are read here and sent in parts, so they may be of any size.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use prost::Message;
use qipan_client::{Client, pb};
use qipan_export::{ReadGame, weight};
use qipan_records::{Fault, Refusal};
use qipan_terminal::args::{self, Identity, Server};
use qipan_terminal::print::{self, note, say};
use qipan_terminal::progress::{self, games};
use tokio::runtime::Runtime;

use super::files::{self, HintArgs};
use crate::notes::Notes;

/// A batch stays within each of these, which are at most the server's limits, unless it is a single game.
const BATCH_GAMES: usize = 1000;
const BATCH_WEIGHT: usize = 100_000;
const BATCH_BYTES: usize = 4 << 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    identity: Identity,
    /// Files of records or exports, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    hints: HintArgs,
}

#[derive(clap::Args)]
pub struct RedactArgs {
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    identity: Identity,
    /// An imported game's id
    game_id: String,
}

pub fn redact(args: &RedactArgs) -> Result<()> {
    args::runtime(1)?.block_on(async {
        let (client, _) = args.identity.sign_in(&args.server, "").await?;
        client.redact_import(&args.game_id).await?;
        Ok(say("its names, tags and comments are gone")?)
    })
}

pub fn run(args: &Args) -> Result<()> {
    // A second thread keeps the connection alive while this one reads.
    let runtime = args::runtime(2)?;
    let (client, _) = runtime.block_on(args.identity.sign_in(&args.server, ""))?;
    let mut import = Import { runtime, client, batch: Batch::default(), counts: Counts::default(), has_stopped: false };
    let mut unread = 0;
    for path in &args.files {
        match import.file(path, &args.hints) {
            Err(error) if import.has_stopped => {
                import.counts.print();
                return Err(error).context("the import is unfinished: repeat the command with the same token to go on");
            }
            Err(error) => {
                unread += 1;
                print::error(&error);
            }
            Ok(()) => {}
        }
    }
    import.counts.print();
    ensure!(unread == 0, "{unread} of {} files could not be read", args.files.len());
    ensure!(import.counts.refused == 0, "{} refused", games(import.counts.refused));
    Ok(())
}

#[derive(Default)]
struct Counts {
    imported: u64,
    duplicates: u64,
    refused: u64,
    /// About the file that is being imported.
    notes: Notes,
}

impl Counts {
    fn print(&self) {
        note(format!("{} imported, {} already there, {} refused", games(self.imported), self.duplicates, self.refused));
    }

    fn refuse(&mut self, path: &Path, refusal: &Refusal, bar: &ProgressBar) {
        self.refused += 1;
        progress::note(bar, format!("error: {}: {refusal}", path.display()));
    }
}

#[derive(Default)]
struct Batch {
    games: Vec<ReadGame>,
    weight: usize,
    bytes: usize,
}

struct Import {
    runtime: Runtime,
    client: Client,
    batch: Batch,
    counts: Counts,
    /// Set if the server or the output failed, so that trying the next file is pointless.
    has_stopped: bool,
}

impl Import {
    fn file(&mut self, path: &Path, hints: &HintArgs) -> Result<()> {
        let read = files::each_game(path, hints, "importing", |read, bar| {
            match read {
                Ok(read) => self.add(path, read, bar)?,
                Err(refusal) => self.counts.refuse(path, &refusal, bar),
            }
            Ok(())
        });
        self.send(path, &ProgressBar::hidden())?;
        std::mem::take(&mut self.counts.notes).print(&path.display().to_string());
        read
    }

    fn add(&mut self, path: &Path, read: ReadGame, bar: &ProgressBar) -> Result<()> {
        let (weight, bytes) = (weight(&read.game), read.game.encoded_len());
        if bytes > BATCH_BYTES {
            let cause = format!("a game with its comments may be {} MiB", BATCH_BYTES >> 20);
            self.counts.refuse(path, &read.refusal(cause.into()), bar);
            return Ok(());
        }
        let batch = &self.batch;
        if batch.games.len() == BATCH_GAMES || batch.weight + weight > BATCH_WEIGHT || batch.bytes + bytes > BATCH_BYTES
        {
            self.send(path, bar)?;
        }
        self.batch.weight += weight;
        self.batch.bytes += bytes;
        self.batch.games.push(read);
        Ok(())
    }

    fn send(&mut self, path: &Path, bar: &ProgressBar) -> Result<()> {
        let mut batch = std::mem::take(&mut self.batch).games;
        if batch.is_empty() {
            return Ok(());
        }
        self.has_stopped = true;
        let games = batch.iter_mut().map(|read| std::mem::take(&mut read.game)).collect();
        let answers =
            self.runtime.block_on(self.client.import_games(pb::ImportGamesRequest { games, ..Default::default() }))?;
        ensure!(answers.len() == batch.len(), "the server did not answer for every game");
        for (read, answer) in batch.iter().zip(answers) {
            let (count, word) = match answer.status() {
                pb::ImportStatus::Imported => (&mut self.counts.imported, "imported"),
                pb::ImportStatus::Duplicate => (&mut self.counts.duplicates, "duplicate"),
                pb::ImportStatus::Refused | pb::ImportStatus::Unspecified => {
                    let ply = Some(answer.ply as usize).filter(|ply| *ply > 0);
                    self.counts.refuse(path, &read.refusal(Fault { line: None, ply, cause: answer.cause }), bar);
                    continue;
                }
            };
            *count += 1;
            for remark in &read.remarks {
                self.counts.notes.add((*remark).to_owned(), read.number);
            }
            let line = format!("{} {word} {}: game {}", answer.game_id, path.display(), read.number);
            // Whoever reads the ids may have seen enough, but the import must go on.
            bar.suspend(|| say(line))
                .or_else(|error| if error.kind() == std::io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
        }
        self.has_stopped = false;
        Ok(())
    }
}
