//! `qipan export --folder`: Parquet files in folders by game and month, which each run adds to.
//!
//! A run's files are named by its number, and its cursor is saved last. So after a failure the next run has the same
//! number, and replaces whatever the failed one wrote. Readers of Parquet pass over the names that begin with `_`.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use qipan_export::ParquetTable;
use qipan_terminal::{args, progress};
use serde::{Deserialize, Serialize};

use super::fetch::{Counts, Selection, id_of};
use super::files::{put_in_place, sync_folder_of};
use super::output::{Output, OutputFormat};
use super::search::Source;
use super::spill::{Partition, Spill};

const CURSOR: &str = "_cursor.json";
const LOCK: &str = "_lock";
/// Holds a run's unfinished files.
const WORK: &str = "_work";
/// The most ids of new games that are held in memory.
const MAX_IDS: usize = 500_000;

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    /// The flags that chose the rows and columns.
    format: String,
    /// How many runs have finished.
    runs: u64,
    /// The server's. It is empty if the games came from a file.
    cursor: String,
}

struct Folder<'a> {
    path: &'a Path,
    work: PathBuf,
    shape: OutputFormat,
    saved: Saved,
    _lock: File,
}

pub fn export(path: &Path, shape: OutputFormat, source: &Source, selection: &Selection) -> Result<Counts> {
    let mut folder = Folder::open(path, shape).with_context(|| format!("cannot use {}", path.display()))?;
    let is_fresh = folder.saved.runs == 0;
    ensure!(is_fresh || source.input.is_none(), "{} holds an export: --input needs a new folder", path.display());
    ensure!(
        is_fresh || !folder.saved.cursor.is_empty(),
        "{} holds the games of a file: name a new folder",
        path.display()
    );

    let (work, mut counts) = (folder.work.clone(), Counts::default());
    let (mut spill, mut cursor) = (Spill::new(&work), String::new());
    if let Some(input) = &source.input {
        counts.unreadable = selection.read_file(input, "exporting", true, |read, _| spill.add(&read.game))?;
    } else {
        let mut partial;
        (partial, cursor) = args::runtime(1)?.block_on(async {
            let (client, _) = source.identity.sign_in(&source.server, "").await?;
            selection.fetch_to_disk(&client, &source.server.url, &folder.saved.cursor, folder.partial()).await
        })?;
        let bar = progress::count("sorting", Some(partial.games));
        partial.replay(|message| {
            counts.note_unreadable(&message, &bar);
            bar.inc(message.games.len() as u64);
            message.games.iter().try_for_each(|game| spill.add(game))
        })?;
    }
    folder.write(spill, &mut counts)?;
    // Otherwise the next run tries the same games again, so that none is missed.
    if counts.unwritable == 0 {
        (folder.saved.runs, folder.saved.cursor) = (folder.saved.runs + 1, cursor);
        folder.save()?;
    }
    fs::remove_dir_all(&work).with_context(|| format!("cannot remove {}", work.display()))?;
    Ok(counts)
}

/// The paths in a folder whose names begin with `prefix`.
fn named(folder: &Path, prefix: &str) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix)));
    Ok(paths)
}

impl<'a> Folder<'a> {
    fn open(path: &'a Path, shape: OutputFormat) -> Result<Self> {
        fs::create_dir_all(path)?;
        let is_ours = |found: &PathBuf| [LOCK, WORK].iter().any(|name| found.ends_with(name));
        ensure!(
            path.join(CURSOR).exists() || named(path, "")?.iter().all(is_ours),
            "it is not empty, and has no {CURSOR} from an earlier export"
        );
        let lock = File::create(path.join(LOCK))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another export is writing it"),
            locked => locked.with_context(|| format!("cannot lock {LOCK}"))?,
        }
        let saved = match fs::read_to_string(path.join(CURSOR)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Saved::default(),
            text => serde_json::from_str(text?.trim_start_matches('\u{feff}'))
                .with_context(|| format!("{CURSOR} is damaged"))?,
        };
        let mut folder = Self { path, work: path.join(WORK), shape, saved, _lock: lock };
        let format = std::mem::replace(&mut folder.saved.format, shape.flags());
        ensure!(folder.saved.runs == 0 || format == shape.flags(), "it holds an export with {format}");
        fs::create_dir_all(&folder.work)?;
        named(&folder.work, "")?.iter().filter(|left| **left != folder.partial()).try_for_each(fs::remove_file)?;
        // Now, so that the folder is known as an export's even if its first run fails.
        folder.save()?;
        Ok(folder)
    }

    fn partial(&self) -> PathBuf {
        self.work.join(format!("{}.partial", self.saved.runs + 1))
    }

    fn save(&self) -> Result<()> {
        let draft = self.work.join(CURSOR);
        fs::write(&draft, serde_json::to_string(&self.saved)? + "\n").context("cannot write the cursor")?;
        put_in_place(&draft, &self.path.join(CURSOR))
    }

    fn write(&self, spill: Spill<'_>, counts: &mut Counts) -> Result<()> {
        let (name, draft) = (format!("part-{:06}.parquet", self.saved.runs + 1), self.work.join("part"));
        let mut earlier = Vec::new();
        for kind in named(self.path, "game=")? {
            for month in named(&kind, "month=")? {
                earlier.extend(named(&month, "part-")?);
            }
        }
        earlier.retain(|file| file.extension().is_some_and(|extension| extension == "parquet"));
        // What a failed try at this run wrote may be the only copy of its games, so it goes last.
        let mut left_over = Vec::from_iter(earlier.extract_if(.., |file| file.ends_with(&name)));

        let (bar, partitions) = (progress::count("writing", Some(spill.games)), Vec::from_iter(spill.finish()?));
        for of_kind in partitions.chunk_by(|(one, _), (other, _)| one.parent() == other.parent()) {
            let kind = self.path.join(of_kind[0].0.parent().unwrap_or(&of_kind[0].0));
            let mut unwritten = BTreeSet::new();
            for (place, partition) in of_kind {
                let mut output = Output::new(create(&draft)?, self.shape)?;
                partition.read(|games| {
                    let mut ids = BTreeSet::from_iter(games.iter().map(id_of));
                    counts.write(&mut output, games, &bar, |game| _ = ids.remove(id_of(game)))?;
                    unwritten.extend(ids.into_iter().map(String::from));
                    bar.inc(games.len() as u64);
                    Ok(())
                })?;
                output.finish().context("cannot write the output")?;
                let month = self.path.join(place);
                let created =
                    fs::create_dir_all(&month).and_then(|()| month.ancestors().take(2).try_for_each(sync_folder_of));
                created.with_context(|| format!("cannot create {}", month.display()))?;
                put_in_place(&draft, &month.join(&name))?;
                left_over.retain(|file| *file != month.join(&name));
            }
            // Only now, so that a run which fails leaves no game out of the folder.
            let earlier = Vec::from_iter(earlier.iter().filter(|file| file.starts_with(&kind)));
            if !earlier.is_empty() {
                self.remove_repeats(&earlier, of_kind, &unwritten)?;
            }
            of_kind.iter().try_for_each(|(_, partition)| partition.remove())?;
        }
        left_over
            .iter()
            .try_for_each(|file| fs::remove_file(file).with_context(|| format!("cannot remove {}", file.display())))
    }

    /// Takes the games that have come again out of earlier files. A game comes again when it is corrected, and when it
    /// ends a second time after a restore, perhaps in another month.
    fn remove_repeats(
        &self,
        files: &[&PathBuf],
        new: &[(PathBuf, Partition)],
        unwritten: &BTreeSet<String>,
    ) -> Result<()> {
        let mut ids = BTreeSet::new();
        for (_, partition) in new {
            partition.read(|games| {
                ids.extend(games.iter().map(id_of).filter(|id| !unwritten.contains(*id)).map(String::from));
                if ids.len() >= MAX_IDS { self.remove_games(files, &std::mem::take(&mut ids)) } else { Ok(()) }
            })?;
        }
        self.remove_games(files, &ids)
    }

    fn remove_games(&self, files: &[&PathBuf], ids: &BTreeSet<String>) -> Result<()> {
        let remove = |file: &Path| {
            let (table, draft) = (ParquetTable::open(File::open(file)?)?, self.work.join("rewritten"));
            if table.holds_any(ids)? {
                table.copy_without(ids, create(&draft)?)?.flush()?;
                put_in_place(&draft, file)?;
            }
            anyhow::Ok(())
        };
        files.iter().try_for_each(|file| remove(file).with_context(|| format!("cannot update {}", file.display())))
    }
}

fn create(path: &Path) -> Result<BufWriter<File>> {
    Ok(BufWriter::new(File::create(path).with_context(|| format!("cannot create {}", path.display()))?))
}
