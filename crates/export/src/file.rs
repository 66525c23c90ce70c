//! Reads the games of a file, whether it is an export or holds records.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::ControlFlow;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use qipan_records::limits::MAX_FILE_BYTES;
use qipan_records::{Fault, FileError, Format, Hints, Record, Refusal, Source};
use qipan_table::Timestamp;
use qipan_wire::pb;

use crate::{from_record, jsonl};

const MAX_LINE_BYTES: usize = 32 << 20;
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
    pub remarks: Vec<&'static str>,
}

impl ReadGame {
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
        let first_key = text.trim_start().strip_prefix('{').map(str::trim_start);
        let is_export = first_key.is_some_and(|rest| FIRST_KEYS.iter().any(|key| rest.starts_with(key)));
        Ok(Self { input: Cursor::new(head).chain(input), encoding: is_export.then_some(encoding), hints })
    }

    pub fn is_export(&self) -> bool {
        self.encoding.is_some()
    }

    /// Visits every game in order, each whole or refused. A record without a date is taken to have ended `now`.
    pub fn read(
        self,
        now: Timestamp,
        mut visit: impl FnMut(Result<ReadGame, Refusal>) -> ControlFlow<()>,
    ) -> Result<(), ReadError> {
        if let Some(encoding) = self.encoding {
            return Ok(read_export(Lines::new(self.input, encoding), visit)?);
        }
        let mut bytes = Vec::new();
        self.input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let convert = |number, record: Record| {
            let game = from_record(&record, now).map_err(|fault| Refusal { game: number, fault })?;
            let side_lines = record.had_side_lines().then_some("side lines are left out");
            let remarks = side_lines.into_iter().chain(record.remarks().iter().copied()).collect();
            Ok(ReadGame { number, line: None, game, remarks })
        };
        for (number, record) in (1..).zip(Source::new(&bytes, self.hints)?.games()) {
            if visit(record.and_then(|record| convert(number, record))).is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn read_export(
    mut lines: Lines<impl Read>,
    mut visit: impl FnMut(Result<ReadGame, Refusal>) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut number = 0;
    while let Some(mut text) = lines.next()? {
        let line = Some(lines.number);
        if text.as_ref().is_ok_and(|text| text.trim().is_empty()) {
            continue;
        }
        // As `jq` prints it: the closing brace is the next line that is not indented.
        if let Some(spread) = text.as_mut().ok().filter(|text| text.trim() == "{") {
            while let Some(Ok(more)) = lines.next()? {
                spread.push_str(more.trim());
                if more.starts_with('}') || spread.len() > MAX_LINE_BYTES {
                    break;
                }
            }
        }
        number += 1;
        // Exports that are joined end to end may each bring a byte-order mark.
        let game = text.and_then(|text| jsonl::parse(text.trim_start_matches('\u{feff}').trim()));
        let game = game.map(|game| ReadGame { number, line, game, remarks: Vec::new() });
        if visit(game.map_err(|cause| Refusal { game: number, fault: Fault { line, ply: None, cause } })).is_break() {
            break;
        }
    }
    Ok(())
}

/// Decodes text, and splits it at any kind of line end.
struct Lines<R> {
    input: BufReader<R>,
    decoder: Option<Decoder>,
    /// Decoded, and read up to `start`. A NUL, which JSON cannot hold, stands for bytes that are not text.
    text: String,
    start: usize,
    is_after_return: bool,
    number: usize,
}

impl<R: Read> Lines<R> {
    fn new(input: R, encoding: &'static Encoding) -> Self {
        let (input, decoder) = (BufReader::with_capacity(64 << 10, input), Some(encoding.new_decoder()));
        Self { input, decoder, text: String::new(), start: 0, is_after_return: false, number: 0 }
    }

    /// The next line, or why it cannot be read.
    fn next(&mut self) -> io::Result<Option<Result<String, String>>> {
        let (mut line, mut length) = (String::new(), 0);
        loop {
            if self.start == self.text.len() && !self.decode_more()? {
                if length == 0 {
                    return Ok(None);
                }
                break;
            }
            let rest = &self.text[self.start..];
            if !rest.is_empty() && std::mem::take(&mut self.is_after_return) && rest.starts_with('\n') {
                self.start += 1;
                continue;
            }
            let end = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r');
            let part = &rest[..end.unwrap_or(rest.len())];
            length += part.len();
            line.push_str(if length <= MAX_LINE_BYTES { part } else { "" });
            self.start += part.len() + usize::from(end.is_some());
            if let Some(end) = end {
                self.is_after_return = rest[end..].starts_with('\r');
                break;
            }
        }
        self.number += 1;
        Ok(Some(match line {
            _ if length > MAX_LINE_BYTES => Err(format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)),
            _ if line.contains('\0') => Err("the line is not valid UTF-8 or UTF-16".to_owned()),
            _ => Ok(line),
        }))
    }

    /// `false` at the end of the input.
    fn decode_more(&mut self) -> io::Result<bool> {
        let Some(decoder) = &mut self.decoder else { return Ok(false) };
        let bytes = self.input.fill_buf()?;
        let is_last = bytes.is_empty();
        self.start = 0;
        self.text.clear();
        self.text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, &mut self.text, is_last);
        self.input.consume(read);
        if matches!(result, DecoderResult::Malformed(..)) {
            self.text.push('\0');
        }
        if is_last {
            self.decoder = None;
        }
        Ok(true)
    }
}
