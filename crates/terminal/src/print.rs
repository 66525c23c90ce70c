//! Writing text that may have come from anyone.

use std::io::{self, IsTerminal, Write};

use qipan_table::is_unsafe_char;

/// Replaces control characters, and those that would reorder the rest of the line.
pub fn sanitize(text: &str) -> String {
    text.chars().map(|c| if is_unsafe_char(c) { '\u{fffd}' } else { c }).collect()
}

pub fn wants_colour() -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    io::stdout().is_terminal() && !is_refused && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Writes one line to standard output.
pub fn say(line: impl AsRef<str>) -> io::Result<()> {
    writeln!(io::stdout(), "{}", sanitize(line.as_ref()))
}

/// Writes one line to standard error.
pub fn note(line: impl AsRef<str>) {
    // A failure here has nowhere left to be reported.
    writeln!(io::stderr(), "{}", sanitize(line.as_ref())).ok();
}

pub fn error(error: &anyhow::Error) {
    note(format!("error: {}", causes(error)));
}

/// An error and its causes on one line, without those that only repeat what has been said.
pub fn causes(error: &anyhow::Error) -> String {
    error
        .chain()
        .skip(1)
        .map(ToString::to_string)
        .fold(error.to_string(), |said, cause| if said.contains(&cause) { said } else { format!("{said}: {cause}") })
}
