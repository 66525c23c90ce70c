//! Sorts games by their kind and month on disk, so that a folder's files are written one at a time in flat memory.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use prost::Message;
use qipan_client::pb;
use qipan_export::calendar;
use qipan_games::registry;
use qipan_table::Timestamp;

use super::partial::{frame, read_frame};

const BUFFERED_BYTES: usize = 16 << 20;
const BATCH_BYTES: usize = 1 << 20;

/// The games of one kind and month.
pub struct Partition {
    file: PathBuf,
    buffer: Vec<u8>,
}

impl Partition {
    /// Visits its games in the order in which they came, a batch at a time.
    pub fn read(&self, mut visit: impl FnMut(&[pb::ArchivedGame]) -> Result<()>) -> Result<()> {
        let name = || format!("cannot read {}", self.file.display());
        let (mut reader, mut batch, mut size) =
            (BufReader::new(File::open(&self.file).with_context(name)?), Vec::new(), 0);
        while let Some(bytes) = read_frame(&mut reader).with_context(name)? {
            batch.push(pb::ArchivedGame::decode(&*bytes).with_context(name)?);
            size += bytes.len();
            if size >= BATCH_BYTES {
                visit(&std::mem::take(&mut batch))?;
                size = 0;
            }
        }
        visit(&batch)
    }

    pub fn remove(&self) -> Result<()> {
        fs::remove_file(&self.file).with_context(|| format!("cannot remove {}", self.file.display()))
    }
}

pub struct Spill<'a> {
    /// It must hold no file of an earlier spill.
    folder: &'a Path,
    /// By their paths, as `game=chess/month=2024-03`.
    partitions: BTreeMap<PathBuf, Partition>,
    buffered: usize,
    pub games: u64,
}

impl<'a> Spill<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, partitions: BTreeMap::new(), buffered: 0, games: 0 }
    }

    pub fn add(&mut self, game: &pb::ArchivedGame) -> Result<()> {
        let summary = game.summary.as_ref().context("a game has no summary")?;
        // The catalogue's id, so that no text from outside gets into a path.
        let kind = registry::find(summary.terms.as_ref().map_or("", |terms| &terms.game))?.id;
        let (year, month, _) = calendar::day_of(Timestamp(summary.end_time_ms));
        let month = if summary.undated { "undated".to_owned() } else { format!("{year:04}-{month:02}") };
        let partition = self.partitions.entry([format!("game={kind}"), format!("month={month}")].iter().collect());
        let partition = partition
            .or_insert_with(|| Partition { file: self.folder.join(format!("{kind}.{month}")), buffer: Vec::new() });
        let bytes = frame(&game.encode_to_vec());
        (self.buffered, self.games) = (self.buffered + bytes.len(), self.games + 1);
        partition.buffer.extend(bytes);
        if self.buffered > BUFFERED_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<BTreeMap<PathBuf, Partition>> {
        self.flush()?;
        Ok(self.partitions)
    }

    fn flush(&mut self) -> Result<()> {
        self.buffered = 0;
        for Partition { file, buffer, .. } in self.partitions.values_mut().filter(|it| !it.buffer.is_empty()) {
            let opened = File::options().append(true).create(true).open(&*file);
            let written = opened.and_then(|mut out| out.write_all(&std::mem::take(buffer)));
            written.with_context(|| format!("cannot write {}", file.display()))?;
        }
        Ok(())
    }
}
