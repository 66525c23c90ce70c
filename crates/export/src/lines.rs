//! The lines of a file of any size.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding};

pub(crate) const MAX_LINE_BYTES: usize = 32 << 20;

/// Decodes text, and splits it at any kind of line end.
pub(crate) struct Lines<R> {
    input: BufReader<R>,
    decoder: Option<Decoder>,
    /// Decoded, and read up to `start`. A NUL, which JSON cannot hold, stands for bytes that are not text.
    text: String,
    start: usize,
    is_after_return: bool,
    /// Of the last line, from 1.
    pub number: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, encoding: &'static Encoding) -> Self {
        let (input, decoder) = (BufReader::with_capacity(64 << 10, input), Some(encoding.new_decoder()));
        Self { input, decoder, text: String::new(), start: 0, is_after_return: false, number: 0 }
    }

    /// The next line, or why it cannot be read.
    pub fn read_line(&mut self) -> io::Result<Option<Result<String, String>>> {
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
