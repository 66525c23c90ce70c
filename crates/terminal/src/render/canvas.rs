//! A grid of terminal columns, on which a CJK character takes two.

use unicode_width::UnicodeWidthStr;

use crate::print::sanitize;

/// Text stands whole in the first of its columns, and leaves the rest empty.
#[derive(Default)]
pub struct Canvas {
    rows: Vec<Vec<String>>,
}

impl Canvas {
    /// `style` holds the parameters of an ANSI colour sequence.
    pub fn put(&mut self, x: usize, y: usize, text: &str, style: Option<&str>) {
        let text = sanitize(text);
        let end = x + text.width();
        self.rows.resize_with(self.rows.len().max(y + 1), Vec::new);
        let row = &mut self.rows[y];
        row.resize(row.len().max(end), " ".to_owned());
        row[x..end].fill(String::new());
        if let Some(first) = row[x..end].first_mut() {
            *first = match style {
                Some(style) => format!("\x1b[{style}m{text}\x1b[0m"),
                None => text,
            };
        }
    }

    /// Puts one narrow character, or `crossing` where `other` stands already.
    pub fn stroke(&mut self, x: usize, y: usize, mark: &str, [other, crossing]: [&str; 2]) {
        let present = self.rows.get(y).and_then(|row| row.get(x)).map(String::as_str);
        let is_crossed = present == Some(other) || present == Some(crossing);
        self.put(x, y, if is_crossed { crossing } else { mark }, None);
    }

    pub fn lines(&self) -> impl Iterator<Item = String> + '_ {
        self.rows.iter().map(|row| row.concat().trim_end().to_owned())
    }
}
