//! Tells a file's format from its content.

use crate::formats::{self, Format, csa, kif, pgn, sgf, transcript};
use crate::text::{lines, strip_prefix_any_case};

/// How many lines of other text may come before a record.
const MAX_LEADING_LINES: usize = 1000;

pub(crate) fn binary(bytes: &[u8]) -> Option<&'static Format> {
    if formats::xqf::is_xqf(bytes) {
        return Some(&formats::XQF);
    }
    formats::wthor::is_wthor(bytes).then_some(&formats::WTHOR)
}

/// The first line that belongs to some format decides.
pub(crate) fn text(text: &str) -> Option<&'static Format> {
    if formats::actions::is_document(text) {
        return Some(&formats::ACTIONS);
    }
    if text.trim_start().starts_with('<') && text.to_ascii_lowercase().contains("[dhtmlxq") {
        return Some(&formats::DHTMLXQ);
    }
    lines(text).take(MAX_LEADING_LINES).find_map(|(_, line)| by_line(line))
}

fn by_line(line: &str) -> Option<&'static Format> {
    const LOOKED_AT: usize = 1024;
    let line = &line[..line.floor_char_boundary(LOOKED_AT)];
    let lower = line.to_ascii_lowercase();
    let starts = |prefix| strip_prefix_any_case(line, prefix).is_some();
    let is_json = line.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"') && rest.contains(':'));
    let tests = [
        (is_json, &formats::ACTIONS),
        (pgn::starts_with_tag(line), &formats::PGN),
        (lower.contains("[dhtmlxq"), &formats::DHTMLXQ),
        (lower.contains("gm[othello") || lower.contains("gm[reversi"), &formats::GGF),
        (line == "(" || sgf::starts_game(line), &formats::SGF),
        (starts("piskvorky"), &formats::PSQ),
        ((starts("format") && lower.ends_with("wxf")) || starts("start{"), &formats::WXF),
        (csa::is_opening_line(line), &formats::CSA),
        (kif::is_opening_line(line), &formats::KIF),
        (transcript::is_transcript(line), &formats::TRANSCRIPT),
        (pgn::starts_with_move(line) || (line.starts_with('{') && line.contains("} 1.")), &formats::PGN),
    ];
    tests.into_iter().find(|(fits, _)| *fits).map(|(_, format)| format)
}
