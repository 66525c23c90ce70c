//! How pieces and sides are written.

use std::collections::BTreeSet;

use qipan_client::pb;
use unicode_width::UnicodeWidthStr;

use crate::print::sanitize;

const UNKNOWN_CODE: &str = "~";
const UNKNOWN_LABEL: &str = "?";

struct Side {
    name: String,
    /// Written before each of its pieces, so that it can be told without colour.
    tag: String,
    style: Option<&'static str>,
}

pub struct PieceLabels {
    /// Codes and their labels.
    labels: Vec<(String, String)>,
    sides: Vec<Side>,
}

impl PieceLabels {
    pub fn new(pieces: &[pb::PieceKind], sides: &[pb::Name], colour: bool) -> Self {
        let initial = |name: &pb::Name| name.en.chars().take(1).collect::<String>();
        let has_distinct_initials = sides.iter().map(initial).collect::<BTreeSet<_>>().len() == sides.len();
        // Two kinds of stone for two sides need no more than their labels.
        let needs_no_tag = matches!(pieces, [one, other] if one.label != other.label) && sides.len() == 2;
        let side = |(number, name): (usize, &pb::Name)| Side {
            name: name.en.clone(),
            tag: match (needs_no_tag, has_distinct_initials) {
                (true, _) => String::new(),
                (false, true) => initial(name),
                (false, false) => number.to_string(),
            },
            style: style(&name.en).filter(|_| colour),
        };
        Self {
            labels: pieces.iter().map(|kind| (kind.code.clone(), kind.label.clone())).collect(),
            sides: sides.iter().enumerate().map(side).collect(),
        }
    }

    fn side(&self, side: Option<u32>) -> Option<&Side> {
        self.sides.get(side? as usize)
    }

    pub fn side_name(&self, side: Option<u32>) -> Option<&str> {
        self.side(side).map(|side| side.name.as_str())
    }

    /// The side's name, and its tag if the name does not start with that.
    pub fn side_key(&self, side: Option<u32>) -> Option<String> {
        let Side { name, tag, .. } = self.side(side)?;
        Some(if name.starts_with(tag) { name.clone() } else { format!("{name}={tag}") })
    }

    pub fn label<'a>(&'a self, code: &'a str) -> &'a str {
        let listed = self.labels.iter().find(|(known, _)| known == code).map(|(_, label)| label.as_str());
        listed.unwrap_or(if code == UNKNOWN_CODE { UNKNOWN_LABEL } else { code })
    }

    pub fn text(&self, piece: &pb::Piece) -> String {
        format!("{}{}", self.side(piece.side).map_or("", |side| &side.tag), self.label(&piece.code))
    }

    pub fn style(&self, piece: &pb::Piece) -> Option<&'static str> {
        self.side(piece.side)?.style
    }

    pub fn has_alphanumeric_label(&self) -> bool {
        self.labels.iter().any(|(_, label)| label.chars().all(|c| c.is_ascii_alphanumeric()))
    }

    /// The columns that the widest piece takes.
    pub fn width(&self) -> usize {
        let label = self.labels.iter().map(|(_, label)| sanitize(label).width()).max().unwrap_or(1);
        label + self.sides.iter().map(|side| sanitize(&side.tag).width()).max().unwrap_or(0)
    }
}

/// Black and white stand on grey, so that both show on a dark terminal and on a light one.
fn style(colour: &str) -> Option<&'static str> {
    Some(match colour {
        "black" => "38;5;16;48;5;246",
        "white" => "38;5;231;48;5;246",
        "red" => "1;31",
        "green" => "1;32",
        "yellow" => "1;33",
        "blue" => "1;34",
        "purple" => "1;35",
        "orange" => "1;38;5;208",
        _ => return None,
    })
}
