//! Text that pictures, pages and the terminal share.

use std::fmt::{self, Write};

/// Displays text escaped for XML or HTML, between tags or in a quoted attribute.
pub(crate) struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(c)),
            '\n' => f.write_char(c),
            // XML cannot hold these at all, and the overrides would reorder what follows them.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                f.write_char('\u{fffd}')
            }
            _ => f.write_char(c),
        })
    }
}

/// A clock's reading, rounded up so that it is 0:00 only when it has run out.
pub fn clock_text(ms: i64) -> String {
    let seconds = ms.max(0).unsigned_abs().div_ceil(1000);
    match (seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60) {
        (0, 0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (0, hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
        (days, hours, ..) => format!("{days}d {hours}h"),
    }
}

/// Such as `captured: r, check: true`.
pub fn facts_text(facts: &[qipan_wire::pb::Fact]) -> String {
    facts.iter().map(|fact| format!("{}: {}", fact.name, fact.value)).collect::<Vec<_>>().join(", ")
}
