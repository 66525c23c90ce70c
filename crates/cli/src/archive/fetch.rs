//! Where an export's games come from: a server, or a file.

use std::fmt::Display;
use std::fs::File;
use std::io::{IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use prost::Message;
use qipan_client::{Client, RetryPolicy, pb};
use qipan_export::{Pseudonyms, ReadGame};
use qipan_positions::GameFilter;
use qipan_terminal::progress::{self, games};

use super::files;
use super::output::Output;
use super::partial::PartialExport;
use super::scan_limit::ScanLimit;

/// No valid key file is this large.
const SMALL_FILE_BYTES: u64 = 1024;

#[derive(Default)]
pub struct Counts {
    pub written: u64,
    /// Games that the format cannot hold.
    pub unwritable: u64,
    /// Games that the server or the input file could not supply.
    pub unreadable: u64,
}

impl Counts {
    /// Reports each game that the format cannot hold, and shows `on_written` the others.
    pub fn write<W: Write + Send + 'static>(
        &mut self,
        output: &mut Output<W>,
        games: &[pb::ArchivedGame],
        bar: &ProgressBar,
        mut on_written: impl FnMut(&pb::ArchivedGame),
    ) -> Result<()> {
        for (game, written) in games.iter().zip(output.write_all(games).context("cannot write the output")?) {
            self.note(written.map(|()| on_written(game)), format_args!("game {}", id_of(game)), bar);
        }
        Ok(())
    }

    pub fn note(&mut self, written: Result<(), String>, place: impl Display, bar: &ProgressBar) {
        match written {
            Ok(()) => self.written += 1,
            Err(cause) => {
                self.unwritable += 1;
                progress::note(bar, format!("error: {place}: {cause}"));
            }
        }
    }

    pub fn note_unreadable(&mut self, message: &pb::ExportGamesResponse, bar: &ProgressBar) {
        for id in &message.unreadable_game_ids {
            self.unreadable += 1;
            progress::note(bar, format!("error: game {id}: its log is damaged, or no longer stored"));
        }
    }
}

pub fn id_of(game: &pb::ArchivedGame) -> &str {
    game.summary.as_ref().map_or("", |summary| &summary.game_id)
}

/// Which games are wanted, and under what names.
pub struct Selection {
    filter: pb::GameFilter,
    key: Option<(Vec<u8>, Pseudonyms)>,
    pub scan_limit: ScanLimit,
}

impl Selection {
    pub fn new(filter: pb::GameFilter, key_file: Option<&Path>, scan_limit: ScanLimit) -> Result<Self> {
        Ok(Self { filter, key: key_file.map(read_key).transpose()?, scan_limit })
    }

    pub fn request(&self, cursor: &str) -> pb::ExportGamesRequest {
        let pseudonym_key = self.key.as_ref().map(|(key, _)| key.clone()).unwrap_or_default();
        pb::ExportGamesRequest { filter: Some(self.filter.clone()), cursor: cursor.to_owned(), pseudonym_key }
    }

    /// Visits the games of a file that pass. Returns how many could not be read.
    pub fn read_file(
        &self,
        input: &Path,
        doing: &'static str,
        needs_ids: bool,
        mut visit: impl FnMut(ReadGame, &ProgressBar) -> Result<()>,
    ) -> Result<u64> {
        let filter = GameFilter::parse(Some(self.filter.clone()))?;
        files::each_checked_game(input, doing, |mut read, bar| {
            let passes = filter.passes(&read.game);
            if matches!(passes, Ok(true)) {
                read.fill_in_id(needs_ids);
                self.key.iter().for_each(|(_, pseudonyms)| pseudonyms.apply(&mut read.game));
                visit(read, bar)?;
            }
            Ok(passes.map(drop))
        })
    }

    /// Fetches every game after `cursor` into the file at `path`, going on from what an earlier attempt left there.
    /// Also returns the next cursor.
    pub async fn fetch_to_disk(
        &self,
        client: &Client,
        server: &str,
        cursor: &str,
        path: PathBuf,
    ) -> Result<(PartialExport, String)> {
        let mut request = self.request(cursor);
        let key_fingerprint = self.key.as_ref().map(|(_, pseudonyms)| pseudonyms.id("key")).unwrap_or_default();
        let without_key = pb::ExportGamesRequest { pseudonym_key: Vec::new(), ..request.clone() };
        let request_key = [server.as_bytes(), key_fingerprint.as_bytes(), &without_key.encode_to_vec()].concat();
        let mut partial = PartialExport::open(path.clone(), &request_key)?;
        let mut fetched = FetchBar::new(client, &request, self.scan_limit).await;
        fetched.bar.set_position(partial.games);
        if let Some(cursor) = &partial.cursor {
            progress::note(&fetched.bar, format!("going on after the {} in {}", games(partial.games), path.display()));
            request.cursor.clone_from(cursor);
        }
        let mut export = client.export_games(request);
        loop {
            match export.next().await {
                Ok(Some(message)) => {
                    let advice = || format!("repeat the command to go on, or delete {} to start anew", path.display());
                    fetched.advance(&message).with_context(|| format!("the export is unfinished ({})", advice()))?;
                    partial.add(&message)?;
                }
                Ok(None) => return Ok((partial, export.cursor().to_owned())),
                Err(error) if partial.games == 0 => return partial.remove().and(Err(error.into())),
                Err(error) => return Err(error).context("the export is unfinished: repeat the command to go on"),
            }
        }
    }
}

/// Counts the games that have come or, under a pattern, those that have been replayed.
pub struct FetchBar {
    pub bar: ProgressBar,
    counts_replays: bool,
    scan_limit: ScanLimit,
    scanned: u32,
}

impl FetchBar {
    /// It has no total after a cursor, or if the count fails: the export itself says why.
    pub async fn new(client: &Client, request: &pb::ExportGamesRequest, scan_limit: ScanLimit) -> Self {
        let once = client.with_retry_policy(RetryPolicy { patience: Default::default(), ..Default::default() });
        let mut filter = request.filter.clone().unwrap_or_default();
        let counts_replays = filter.pattern.take().is_some();
        let mut total = None;
        if request.cursor.is_empty() && std::io::stderr().is_terminal() {
            let counted = once.count_games_while(&filter, |_| false).await;
            total = counted.ok().filter(|counted| !counted.more).map(|counted| counted.count);
        }
        Self {
            bar: progress::count(if counts_replays { "replaying" } else { "fetching" }, total),
            counts_replays,
            scan_limit,
            scanned: 0,
        }
    }

    /// Call before the message is used. Fails if the scan had reached its limit without it.
    pub fn advance(&mut self, message: &pb::ExportGamesResponse) -> Result<()> {
        if message.scanned > 0 && !self.scan_limit.allows_more(self.scanned) {
            return Err(ScanLimit::reached(self.scanned));
        }
        self.scanned = self.scanned.saturating_add(message.scanned);
        self.bar.inc(if self.counts_replays { message.scanned.into() } else { message.games.len() as u64 });
        Ok(())
    }
}

fn read_key(path: &Path) -> Result<(Vec<u8>, Pseudonyms)> {
    let (name, mut bytes) = (|| format!("--pseudonym-key {}", path.display()), Vec::new());
    File::open(path).and_then(|file| file.take(SMALL_FILE_BYTES).read_to_end(&mut bytes)).with_context(name)?;
    // An editor may have added a byte-order mark or white space.
    let key = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii().to_vec();
    let pseudonyms = Pseudonyms::new(&key).with_context(name)?;
    Ok((key, pseudonyms))
}
