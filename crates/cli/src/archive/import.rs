//! `qipan import` and `qipan redact`. Files are read here and sent in parts, so they may be of any size.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use prost::Message;
use qipan_client::{Client, pb};
use qipan_export::{ReadError, ReadGame, weight};
use qipan_records::{Cause, Fault, Refusal};
use qipan_terminal::args::{self, Identity, Server};
use qipan_terminal::print::{self, note, say};
use qipan_terminal::progress::{self, games};
use serde::Serialize;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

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
    /// Print a line of JSON for each game, with the codes of its refusal or remarks
    #[arg(long)]
    json: bool,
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
    // The runtime sends one batch while this thread reads the next.
    let runtime = args::runtime(2)?;
    let (client, _) = runtime.block_on(args.identity.sign_in(&args.server, ""))?;
    let mut import = Import {
        runtime,
        client,
        batch: Batch::default(),
        sent: None,
        counts: Counts::default(),
        is_json: args.json,
        has_stopped: false,
    };
    let mut unread = 0;
    for path in &args.files {
        match import.file(path, &args.hints) {
            Err(error) if import.has_stopped => {
                import.counts.print();
                return Err(error).context("the import is unfinished: repeat the command with the same token to go on");
            }
            Err(error) => {
                unread += 1;
                if let Some(ReadError::File(cause)) = error.downcast_ref().filter(|_| args.json) {
                    Line { error: Some(&cause.clone().into()), ..Line::new(path, "unreadable") }
                        .print(&ProgressBar::hidden())?;
                }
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
}

/// What `--json` says of one game, or of a file that cannot be read.
#[derive(Default, Serialize)]
struct Line<'a> {
    file: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ply: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a qipan_records::Message>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<qipan_records::Message>,
}

impl Line<'_> {
    fn new(path: &Path, status: &'static str) -> Self {
        Self { file: path.display().to_string(), status, ..Self::default() }
    }

    fn print(&self, bar: &ProgressBar) -> Result<()> {
        print_line(serde_json::to_string(self)?, bar)
    }
}

/// Whoever reads the lines may have seen enough, but the import must go on.
fn print_line(line: String, bar: &ProgressBar) -> Result<()> {
    match bar.suspend(|| say(line)) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

#[derive(Default)]
struct Batch {
    games: Vec<ReadGame>,
    weight: usize,
    bytes: usize,
}

/// A batch that the server has yet to answer for.
struct Sent {
    games: Vec<ReadGame>,
    answers: JoinHandle<Result<Vec<pb::ImportedGame>, qipan_client::Error>>,
}

struct Import {
    runtime: Runtime,
    client: Client,
    batch: Batch,
    sent: Option<Sent>,
    counts: Counts,
    is_json: bool,
    /// Set if the server or the output failed, so that trying the next file is pointless.
    has_stopped: bool,
}

impl Import {
    fn file(&mut self, path: &Path, hints: &HintArgs) -> Result<()> {
        let read = files::each_game(path, hints, "importing", |read, bar| {
            match read {
                Ok(read) => self.add(path, read, bar)?,
                Err(refusal) => self.refuse(path, &refusal, bar)?,
            }
            Ok(())
        });
        if !self.has_stopped {
            self.send(path, &ProgressBar::hidden())?;
            self.take_answers(path, &ProgressBar::hidden())?;
        }
        std::mem::take(&mut self.counts.notes).print(&path.display().to_string());
        read
    }

    fn refuse(&mut self, path: &Path, refusal: &Refusal, bar: &ProgressBar) -> Result<()> {
        self.counts.refused += 1;
        if !self.is_json {
            progress::note(bar, format!("error: {}: {refusal}", path.display()));
            return Ok(());
        }
        let Refusal { game, fault: Fault { line, ply, cause } } = refusal;
        Line { number: Some(*game), line: *line, ply: *ply, error: Some(cause), ..Line::new(path, "refused") }
            .print(bar)
    }

    fn add(&mut self, path: &Path, read: ReadGame, bar: &ProgressBar) -> Result<()> {
        let (weight, bytes) = (weight(&read.game), read.game.encoded_len());
        if bytes > BATCH_BYTES {
            return self.refuse(path, &read.refusal(Cause::GameTooLarge { mib: BATCH_BYTES >> 20 }.into()), bar);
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
        self.take_answers(path, bar)?;
        let (mut batch, client) = (std::mem::take(&mut self.batch).games, self.client.clone());
        if !batch.is_empty() {
            let games = batch.iter_mut().map(|read| std::mem::take(&mut read.game)).collect();
            let request = pb::ImportGamesRequest { games, ..Default::default() };
            let answers = self.runtime.spawn(async move { client.import_games(request).await });
            self.sent = Some(Sent { games: batch, answers });
        }
        Ok(())
    }

    fn take_answers(&mut self, path: &Path, bar: &ProgressBar) -> Result<()> {
        let Some(Sent { games: batch, answers }) = self.sent.take() else { return Ok(()) };
        self.has_stopped = true;
        let answers = self.runtime.block_on(answers)??;
        ensure!(answers.len() == batch.len(), "the server did not answer for every game");
        for (read, answer) in batch.iter().zip(answers) {
            let (count, word) = match answer.status() {
                pb::ImportStatus::Imported => (&mut self.counts.imported, "imported"),
                pb::ImportStatus::Duplicate => (&mut self.counts.duplicates, "duplicate"),
                pb::ImportStatus::Refused | pb::ImportStatus::Unspecified => {
                    let ply = Some(answer.ply as usize).filter(|ply| *ply > 0);
                    let arguments = answer.arguments.into_iter().collect();
                    let cause = qipan_records::Message { code: answer.code, arguments, text: answer.cause };
                    self.refuse(path, &read.refusal(Fault { line: None, ply, cause }), bar)?;
                    continue;
                }
            };
            *count += 1;
            if self.is_json {
                let remarks = read.remarks.iter().cloned().map(Into::into).collect();
                Line { number: Some(read.number), game_id: Some(&answer.game_id), remarks, ..Line::new(path, word) }
                    .print(bar)?;
            } else {
                read.remarks.iter().for_each(|remark| self.counts.notes.add(remark.to_string(), read.number));
                print_line(format!("{} {word} {}: game {}", answer.game_id, path.display(), read.number), bar)?;
            }
        }
        self.has_stopped = false;
        Ok(())
    }
}
