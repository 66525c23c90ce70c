//! Reads the games of a file, whether it is an export or holds records.

use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use qipan_records::limits::MAX_FILE_BYTES;
use qipan_records::{Cause, Fault, FileError, Format, Hints, Record, Refusal, Remark, Source};
use qipan_table::{Timestamp, Uuid};
use qipan_wire::pb;

use crate::lines::{Lines, MAX_LINE_BYTES};
use crate::{complete, from_record, jsonl, verify};

const SNIFFED_BYTES: u64 = 4096;
/// A line of an export begins with one of these, however its keys have been sorted.
const FIRST_KEYS: [&str; 4] = ["\"summary\"", "\"log\"", "\"notes\"", "\"seed_hash\""];

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    File(#[from] FileError),
}

/// What the caller knows of a file of records.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileHints(pub Hints);

impl FileHints {
    /// Lets the name's extension decide the format where the content does not.
    #[must_use]
    pub fn named(self, file_name: &str) -> Self {
        let fallback = file_name.rsplit_once('.').and_then(|(_, extension)| Format::find(extension).ok());
        Self(Hints { fallback, ..self.0 })
    }
}

/// One game of a file. A record has been checked against the rules, but a line of an export has not.
#[derive(Clone, Debug)]
pub struct ReadGame {
    /// Its place in the file, from 1.
    pub number: usize,
    /// Where it begins, in an export.
    pub line: Option<usize>,
    pub game: pb::ArchivedGame,
    /// What the reader left out or found odd.
    pub remarks: Vec<Remark>,
    /// It was a record.
    is_checked: bool,
}

impl ReadGame {
    pub fn unchecked(number: usize, line: Option<usize>, game: pb::ArchivedGame) -> Self {
        Self { number, line, game, remarks: Vec::new(), is_checked: false }
    }

    /// Checks a line of an export, and fills in what an older release left out of its summary.
    pub fn checked(mut self) -> Result<Self, Refusal> {
        if !self.is_checked {
            let log = verify(&self.game).map_err(|fault| self.refusal(fault))?;
            self.game.summary.iter_mut().for_each(|summary| complete(summary, self.game.notes.as_ref(), &log.table));
        }
        Ok(Self { is_checked: true, ..self })
    }

    /// Gives a game that has no id one made of its place in the file, or else none at all.
    pub fn fill_in_id(&mut self, is_wanted: bool) {
        let has_none = |id: &str| id.is_empty() || id == Uuid::nil().to_string();
        if let Some(summary) = self.game.summary.as_mut().filter(|summary| has_none(&summary.game_id)) {
            summary.game_id = if is_wanted { Uuid::from_u128(self.number as u128).to_string() } else { String::new() };
        }
    }

    /// Places a fault that was found in this game later.
    pub fn refusal(&self, fault: Fault) -> Refusal {
        Refusal { game: self.number, fault: Fault { line: fault.line.or(self.line), ..fault } }
    }
}

/// An export is read a line at a time, and may be of any size. A file of records is held in memory.
pub struct GameFile<R> {
    input: io::Chain<Cursor<Vec<u8>>, R>,
    /// Set if it is an export.
    encoding: Option<&'static Encoding>,
    /// The export's games are in one JSON list, as `jq --slurp` leaves them.
    is_list: bool,
    hints: Hints,
}

impl<R: Read> GameFile<R> {
    pub fn open(mut input: R, FileHints(hints): FileHints) -> io::Result<Self> {
        let mut head = Vec::new();
        input.by_ref().take(SNIFFED_BYTES).read_to_end(&mut head)?;
        let encoding = match head[..] {
            [0, _, ..] => UTF_16BE,
            [_, 0, ..] => UTF_16LE,
            _ => UTF_8,
        };
        // A byte-order mark overrides that.
        let (text, encoding, _) = encoding.decode(&head);
        let in_list = text.trim_start().strip_prefix('[');
        let first_key = in_list.unwrap_or(&text).trim_start().strip_prefix('{').map(str::trim_start);
        let is_export = first_key.is_some_and(|rest| FIRST_KEYS.iter().any(|key| rest.starts_with(key)));
        let is_list = in_list.is_some();
        Ok(Self { is_list, input: Cursor::new(head).chain(input), encoding: is_export.then_some(encoding), hints })
    }

    pub fn is_export(&self) -> bool {
        self.encoding.is_some()
    }

    /// Visits every game in order, each whole or refused. A date after `now` is not believed.
    pub fn read(
        self,
        now: Timestamp,
        mut visit: impl FnMut(Result<ReadGame, Refusal>) -> ControlFlow<()>,
    ) -> Result<(), ReadError> {
        if let Some(encoding) = self.encoding {
            if self.is_list {
                return Ok(read_list(self.input, encoding, visit)?);
            }
            return Ok(read_export(Lines::new(self.input, encoding), visit)?);
        }
        let mut bytes = Vec::new();
        self.input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let convert = |number, record: Record| {
            let game = from_record(&record, now).map_err(|fault| Refusal { game: number, fault })?;
            Ok(ReadGame { number, line: None, game, remarks: record.remarks().to_vec(), is_checked: true })
        };
        for (number, record) in (1..).zip(Source::new(&bytes, self.hints)?.games()) {
            if visit(record.and_then(|record| convert(number, record))).is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn read_list(
    input: impl Read,
    encoding: &'static Encoding,
    mut visit: impl FnMut(Result<ReadGame, Refusal>) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut bytes = Vec::new();
    if input.take(MAX_LINE_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_LINE_BYTES {
        return Err(io::Error::other(format!("a list may be {} MiB: write one game a line", MAX_LINE_BYTES >> 20)));
    }
    let (text, _, is_malformed) = encoding.decode(&bytes);
    if is_malformed {
        return Err(io::Error::other("the list is not valid UTF-8 or UTF-16"));
    }
    let items: Vec<serde_json::Value> = serde_json::from_str(&text)?;
    for (number, item) in (1..).zip(items) {
        let game = jsonl::parse(&item.to_string()).map(|game| ReadGame::unchecked(number, None, game));
        if visit(game.map_err(|detail| Refusal { game: number, fault: Cause::NotAnExport { detail }.into() }))
            .is_break()
        {
            break;
        }
    }
    Ok(())
}

fn read_export(
    mut lines: Lines<impl Read>,
    mut visit: impl FnMut(Result<ReadGame, Refusal>) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut number = 0;
    while let Some(mut text) = lines.read_line()? {
        let line = Some(lines.number);
        if text.as_ref().is_ok_and(|text| text.trim().is_empty()) {
            continue;
        }
        // As `jq` prints it: the closing brace is the next line that is not indented.
        if let Some(spread) = text.as_mut().ok().filter(|text| text.trim() == "{") {
            while let Some(Ok(more)) = lines.read_line()? {
                spread.push_str(more.trim());
                if more.starts_with('}') || spread.len() > MAX_LINE_BYTES {
                    break;
                }
            }
        }
        number += 1;
        // Exports that are joined end to end may each bring a byte-order mark.
        let game = text.and_then(|text| jsonl::parse(text.trim_start_matches('\u{feff}').trim()));
        let game = game.map(|game| ReadGame::unchecked(number, line, game));
        if visit(
            game.map_err(|detail| Refusal {
                game: number,
                fault: Fault { line, ..Cause::NotAnExport { detail }.into() },
            }),
        )
        .is_break()
        {
            break;
        }
    }
    Ok(())
}
