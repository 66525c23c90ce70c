//! Progress bars. They are drawn on standard error, and only if it is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::print;

/// Without a total, it only counts.
pub fn count(doing: &'static str, total: Option<u64>) -> ProgressBar {
    let template = match total {
        Some(_) => "{prefix} {wide_bar} {human_pos}/{human_len}, {eta} left",
        None => "{prefix} {spinner} {human_pos}, {elapsed}",
    };
    bar(doing, total, template)
}

fn bar(doing: &'static str, total: Option<u64>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
    bar.with_style(style).with_prefix(doing).with_finish(ProgressFinish::AndClear)
}

/// Follows the reading of a file.
pub fn bytes(doing: &'static str, total: Option<u64>) -> ProgressBar {
    let template = match total {
        Some(_) => "{prefix} {wide_bar} {percent}%, {eta} left",
        None => "{prefix} {spinner} {bytes}, {elapsed}",
    };
    bar(doing, total, template)
}

/// Writes a line to standard error, above the bar.
pub fn note(bar: &ProgressBar, line: impl AsRef<str>) {
    bar.suspend(|| print::note(line));
}

/// As in `1 game` and `2 games`.
pub fn games(count: u64) -> String {
    format!("{count} game{}", if count == 1 { "" } else { "s" })
}
