//! The file of `--cursor-file`. A game that the cursor has passed is never sent again, so a file that holds such games
//! is either written again with all of them, or kept under another name.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use qipan_client::pb;
use qipan_table::Uuid;
use qipan_terminal::print::note;
use qipan_terminal::progress::games;
use serde::{Deserialize, Serialize};

use super::files::{Target, with_suffix};
use super::output::OutputFormat;

/// No valid cursor file is this large.
const MAX_BYTES: u64 = 64 << 10;

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    /// The server's, which binds it to a filter, a pseudonym key and a database.
    cursor: String,
    /// The flags that chose the format.
    format: String,
    last_file: Option<LastFile>,
}

#[derive(Serialize, Deserialize)]
struct LastFile {
    path: String,
    /// The cursor from which its games were fetched.
    from: String,
    games: Contents,
    /// Its length and time, which show whether it is still as it was written.
    stamp: String,
}

/// Which games a file holds, in a form that stays small.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Contents {
    count: u64,
    /// The exclusive or of their ids, folded to 64 bits.
    ids: u64,
}

pub struct CursorFile {
    target: Target,
    saved: Saved,
    /// The cursor from which this export fetches.
    from: String,
    /// The output, if it is the last file and is being written again.
    rewritten: Option<LastFile>,
    written: Contents,
    /// Whether the games so far began with all of those in `rewritten`.
    has_repeated_all: bool,
}

impl CursorFile {
    pub fn open(path: &Path, shape: OutputFormat, output: &Target) -> Result<Self> {
        let (target, name) = (Target::new(Some(path))?, path.display());
        let Target::File(file) = &target else { bail!("--cursor-file {name} must be a regular file") };
        // Checked before exporting, since a cursor that cannot be saved would repeat the same games at every run.
        let own_path = full_path(file).with_context(|| format!("cannot use {name}"))?;
        let output_path = if let Target::File(output) = output { full_path(output).ok() } else { None };
        ensure!(output_path.as_ref() != Some(&own_path), "the cursor would replace the output");

        let mut saved = read(file).with_context(|| format!("cannot read {name}"))?;
        if saved.format.is_empty() && !saved.cursor.is_empty() {
            note(format!(
                "note: {name} does not say which filter and format it is for, and will now keep to these. If it was \
                 made for others, it has skipped games: start again with a new cursor file"
            ));
        }
        ensure!(
            saved.format.is_empty() || saved.format == shape.flags(),
            "{name} is the cursor of an export with {}, and would skip games: give each export a cursor of its own",
            saved.format
        );
        saved.format = shape.flags();
        let is_output = |last: &mut LastFile| output.existing().is_some() && output_path.as_ref() == Some(&last.path);
        let rewritten = saved.last_file.take_if(is_output);
        let from = rewritten.as_ref().map_or(&saved.cursor, |last| &last.from).clone();
        let has_repeated_all = rewritten.as_ref().is_some_and(|last| last.games.count == 0);
        Ok(Self { target, saved, from, rewritten, written: Contents::default(), has_repeated_all })
    }

    /// The saved cursor, after the last export.
    pub fn cursor(&self) -> &str {
        &self.saved.cursor
    }

    /// Where this export starts: earlier than [`CursorFile::cursor`] if it writes the last file again.
    pub fn start(&self) -> &str {
        &self.from
    }

    /// Call with each message, so that the first file of a series can be written again as part of that series.
    pub fn note_start(&mut self, message: &pb::ExportGamesResponse) {
        if self.from.is_empty() {
            self.from.clone_from(&message.start_cursor);
        }
    }

    /// Call with each game that is written to the output, in order.
    pub fn count(&mut self, game: &pb::ArchivedGame) {
        let id = game.summary.as_ref().and_then(|summary| Uuid::try_parse(&summary.game_id).ok());
        let (high, low) = id.unwrap_or_default().as_u64_pair();
        self.written = Contents { count: self.written.count + 1, ids: self.written.ids ^ high ^ low };
        self.has_repeated_all |= self.rewritten.as_ref().is_some_and(|last| last.games == self.written);
    }

    /// Commits the output, and keeps any file of that name whose games it may not all hold.
    pub fn commit_output(&mut self, output: &Target) -> Result<()> {
        let Target::File(path) = output else { return Ok(()) };
        if path.exists() {
            let (name, found) = (path.display(), stamp(path)?);
            match self.rewritten.as_ref().filter(|last| self.has_repeated_all && last.stamp == found) {
                Some(last) => {
                    note(format!("note: {name} is written again, with the {} it had", games(last.games.count)))
                }
                None => {
                    let aside = free_name(path);
                    fs::rename(path, &aside).with_context(|| format!("cannot rename {name}"))?;
                    note(format!("note: {name} may hold games that will not come again: kept as {}", aside.display()));
                }
            }
        }
        let stamp = stamp(&with_suffix(path, ".new"))?;
        output.commit()?;
        self.saved.last_file =
            Some(LastFile { path: full_path(path)?, from: self.from.clone(), games: self.written, stamp });
        Ok(())
    }

    /// Without `next`, the cursor stays where it was.
    pub fn save(mut self, next: Option<&str>) -> Result<()> {
        if let Some(next) = next {
            next.clone_into(&mut self.saved.cursor);
        }
        let (mut out, text) = (self.target.open()?, serde_json::to_string(&self.saved)?);
        writeln!(out, "{text}").and_then(|()| out.flush()).context("cannot write the cursor")?;
        self.target.commit()
    }
}

/// A file may also hold the server's cursor alone.
fn read(path: &Path) -> Result<Saved> {
    let mut text = String::new();
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        file => drop(file?.take(MAX_BYTES).read_to_string(&mut text)?),
    }
    // An editor may have added a byte-order mark or white space.
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.starts_with('{') {
        return serde_json::from_str(text).context("it is not a cursor file");
    }
    Ok(Saved { cursor: text.to_owned(), ..Saved::default() })
}

/// A canonical path, for comparing files that may not exist yet. The folder must exist.
fn full_path(file: &Path) -> std::io::Result<String> {
    let folder = std::path::absolute(file)?.with_file_name(".").canonicalize()?;
    Ok(folder.join(file.file_name().unwrap_or_default()).to_string_lossy().into_owned())
}

fn stamp(file: &Path) -> Result<String> {
    let read = || -> Result<_> {
        let metadata = fs::metadata(file)?;
        Ok(format!("{} {}", metadata.len(), metadata.modified()?.duration_since(std::time::UNIX_EPOCH)?.as_nanos()))
    };
    read().with_context(|| format!("cannot read {}", file.display()))
}

/// As `games.1.csv` for `games.csv`, which a pattern for the series still matches.
fn free_name(file: &Path) -> PathBuf {
    let extension = file.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let mut number = 1_u64;
    loop {
        let name = with_suffix(&file.with_extension(""), &format!(".{number}{extension}"));
        if name.symlink_metadata().is_err() {
            return name;
        }
        number += 1;
    }
}
