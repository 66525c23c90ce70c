//! The messages of an export that is under way, kept on disk so that it can go on after any failure.
//!
//! The file holds the request and then each message, all length-prefixed. An incomplete last message is dropped.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use prost::Message;
use qipan_client::pb;

const MAGIC: &[u8] = b"qipan export 1\n";

pub struct PartialExport {
    path: PathBuf,
    file: File,
    /// Where the messages begin.
    start: u64,
    /// Of the last message.
    pub cursor: Option<String>,
    pub games: u64,
    /// The last version of each corrected game.
    latest: HashMap<String, u32>,
}

impl PartialExport {
    /// `request_key` tells one export from another.
    pub fn open(path: PathBuf, request_key: &[u8]) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.with_context(|| format!("cannot create {name}"))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another export is writing {name}");
        }
        let header = [MAGIC, &frame(request_key)].concat();
        let mut found = Vec::new();
        (&file).take(header.len() as u64).read_to_end(&mut found)?;
        ensure!(header.starts_with(&found), "{name} is from another export: repeat that command, or delete the file");
        (&file).write_all(&header[found.len()..]).with_context(|| format!("cannot write {name}"))?;

        let (start, mut reader) = (header.len() as u64, BufReader::new(file.try_clone()?));
        let (mut partial, mut end) =
            (Self { path, file, start, cursor: None, games: 0, latest: HashMap::new() }, start);
        while let Some((message, length)) = read_message(&mut reader)? {
            partial.note(&message);
            end += length;
        }
        partial.file.set_len(end)?;
        partial.file.seek(SeekFrom::Start(end))?;
        Ok(partial)
    }

    pub fn add(&mut self, message: &pb::ExportGamesResponse) -> Result<()> {
        let written = self.file.write_all(&frame(&message.encode_to_vec()));
        written.with_context(|| format!("cannot write {}", self.path.display()))?;
        self.note(message);
        Ok(())
    }

    fn note(&mut self, message: &pb::ExportGamesResponse) {
        let summaries = message.games.iter().filter_map(|game| game.summary.as_ref());
        let corrected = summaries.filter(|summary| !summary.ruling_reason.is_empty());
        self.latest.extend(corrected.map(|summary| (summary.game_id.clone(), summary.seq)));
        self.games += message.games.len() as u64;
        self.cursor = Some(message.cursor.clone());
    }

    /// Visits every message. Of a game that came again, only the last version is left in them.
    pub fn replay(&mut self, mut visit: impl FnMut(pb::ExportGamesResponse) -> Result<()>) -> Result<()> {
        self.file.seek(SeekFrom::Start(self.start))?;
        let (mut reader, mut games) = (BufReader::new(&self.file), 0);
        while let Some((mut message, _)) = read_message(&mut reader)? {
            games += message.games.len() as u64;
            let stands =
                |summary: &pb::GameSummary| self.latest.get(&summary.game_id).is_none_or(|seq| *seq == summary.seq);
            message.games.retain(|game| game.summary.as_ref().is_none_or(stands));
            visit(message)?;
        }
        ensure!(games == self.games, "{} has been changed: delete it", self.path.display());
        Ok(())
    }

    pub fn remove(self) -> Result<()> {
        fs::remove_file(&self.path).with_context(|| format!("cannot remove {}", self.path.display()))
    }
}

pub fn frame(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

/// The bytes of the next whole [`frame`].
pub fn read_frame(reader: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut take = |length: u64| {
        let mut bytes = Vec::new();
        reader.by_ref().take(length).read_to_end(&mut bytes).map(|read| (read as u64 == length).then_some(bytes))
    };
    let Some(&[a, b, c, d]) = take(4)?.as_deref() else { return Ok(None) };
    take(u32::from_be_bytes([a, b, c, d]).into())
}

/// The next whole message, and the bytes that it takes.
fn read_message(reader: &mut impl Read) -> io::Result<Option<(pb::ExportGamesResponse, u64)>> {
    let decode = |bytes: Vec<u8>| Some((pb::ExportGamesResponse::decode(&*bytes).ok()?, bytes.len() as u64 + 4));
    Ok(read_frame(reader)?.and_then(decode).filter(|(message, _)| !message.cursor.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(cursor: &str, games: &[(&str, u32, &str)]) -> pb::ExportGamesResponse {
        let game = |&(id, seq, ruling): &(&str, u32, &str)| {
            let summary =
                pb::GameSummary { game_id: id.into(), seq, ruling_reason: ruling.into(), ..Default::default() };
            pb::ArchivedGame { summary: Some(summary), ..Default::default() }
        };
        pb::ExportGamesResponse { games: games.iter().map(game).collect(), cursor: cursor.into(), ..Default::default() }
    }

    #[test]
    fn it_resumes_from_the_last_whole_message_wherever_it_was_cut() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("partial");
        let messages = [message("1", &[("a", 5, ""), ("b", 7, "")]), message("2", &[("a", 6, "voided")])];
        let mut partial = PartialExport::open(path.clone(), b"asked").unwrap();
        messages.iter().for_each(|message| partial.add(message).unwrap());
        let whole = fs::read(&path).unwrap();

        for length in 0..=whole.len() {
            let cut = folder.path().join(length.to_string());
            fs::write(&cut, &whole[..length]).unwrap();
            let mut partial = PartialExport::open(cut, b"asked").unwrap();
            let held = partial.cursor.as_ref().map_or(0, |cursor| cursor.parse().unwrap());
            assert_eq!(held == 2, length == whole.len());
            messages[held..].iter().for_each(|message| partial.add(message).unwrap());
            let mut found = Vec::new();
            let keep = |message: pb::ExportGamesResponse| {
                found.extend(message.games.into_iter().filter_map(|game| game.summary).map(|it| (it.game_id, it.seq)));
                Ok(())
            };
            partial.replay(keep).unwrap();
            assert_eq!(found, [("b".to_owned(), 7), ("a".to_owned(), 6)], "cut at {length}");
        }
    }

    #[test]
    fn it_leaves_another_file_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("partial");
        fs::write(&path, "somebody's notes").unwrap();
        assert!(PartialExport::open(path.clone(), b"asked").is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "somebody's notes");
    }
}
