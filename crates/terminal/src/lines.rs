//! Lines of input, as editors and shells on any system write them.

use std::io::{self, BufRead, Read};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A line's text, or why it cannot be read. The next line still can.
pub type Line = Result<String, String>;

/// Gives each line that is not blank, trimmed.
pub struct Lines<R> {
    reader: R,
    max_bytes: usize,
    is_first: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R, max_bytes: usize) -> Self {
        Self { reader, max_bytes, is_first: true }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        if self.reader.by_ref().take(self.max_bytes as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        if std::mem::take(&mut self.is_first) && is_utf16(&bytes) {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "the input is UTF-16: save it as UTF-8"));
        }
        if bytes.len() > self.max_bytes && !bytes.ends_with(b"\n") {
            self.reader.skip_until(b'\n')?;
            return Ok(Some(Err(format!("the line is longer than {} bytes", self.max_bytes))));
        }
        Ok(Some(match str::from_utf8(&bytes) {
            // Files that were joined each bring their own mark, so any line may have one.
            Ok(text) => Ok(text.trim_start_matches(BYTE_ORDER_MARK).trim().to_owned()),
            Err(error) => Err(format!("the line is not UTF-8 at byte {}", error.valid_up_to() + 1)),
        }))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        std::iter::from_fn(|| self.read().transpose()).find(|line| !matches!(line, Ok(Ok(text)) if text.is_empty()))
    }
}

/// By its mark, or else by the zero half of each ASCII character.
fn is_utf16(start: &[u8]) -> bool {
    matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..])
}
