//! Pieces. Their shape follows from the labels that the catalogue gives them.

use std::ops::RangeInclusive;

use qipan_games::Piece;
use qipan_wire::pb;

use super::palette::{IVORY, LINE, TEXT, WARNING};
use super::{Picture, Point, circle, fill, label, outlined, polyline, rectangle, stroke};

const HOLLOW_FIGURINES: RangeInclusive<char> = '♔'..='♙';
const FIGURINES: RangeInclusive<char> = '♔'..='♟';
const WEDGE: [Point; 6] = [(0.0, -44.0), (29.0, -33.0), (38.0, 43.0), (-38.0, 43.0), (-29.0, -33.0), (0.0, -44.0)];
const CENTRE: Point = (0.0, 0.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Stone,
    /// A stone with a number.
    Counter,
    Letter,
    Figurine,
    /// A character on a round of wood.
    Disc,
    /// Two characters on a block of the side's colour.
    Block,
    /// Of one colour for both sides, pointing at the enemy.
    Wedge,
}

impl Style {
    pub fn of(pieces: &[pb::PieceKind], board: &pb::Board) -> Self {
        let all = |test: fn(char) -> bool| pieces.iter().flat_map(|piece| piece.label.chars()).all(test);
        if all(|c| matches!(c, '●' | '○')) {
            Self::Stone
        } else if all(|c| c.is_ascii_digit()) {
            Self::Counter
        } else if all(|c| c.is_ascii_alphabetic()) {
            Self::Letter
        } else if all(|c| FIGURINES.contains(&c)) {
            Self::Figurine
        } else if board.regions.iter().any(|region| region.kind == "promotion") {
            Self::Wedge
        } else if pieces.iter().any(|piece| piece.label.chars().count() > 1) {
            Self::Block
        } else {
            Self::Disc
        }
    }

    /// Whether pieces differ in kind, so that it matters which have been taken.
    pub fn has_armies(self) -> bool {
        matches!(self, Self::Figurine | Self::Disc | Self::Block | Self::Wedge)
    }
}

impl Picture {
    pub(super) fn piece_marks(&self, view: &pb::GameView) -> Vec<String> {
        let mut marks = Vec::new();
        for stack in view.pieces.chunk_by(|a, b| a.cell == b.cell) {
            let Some((x, y)) = self.point(stack[0].cell) else { continue };
            let pieces = stack.iter().filter_map(|placement| placement.piece.as_ref());
            marks.extend(pieces.enumerate().map(|(index, piece)| {
                if stack.len() == 1 {
                    return self.piece(piece, (x, y), 1.0);
                }
                let (sin, cos) = ((index as f32 / stack.len() as f32 + 0.625) * std::f32::consts::TAU).sin_cos();
                self.piece(piece, (x + 26.0 * cos, y + 26.0 * sin), if stack.len() > 4 { 0.45 } else { 0.6 })
            }));
        }
        marks
    }

    pub(super) fn piece(&self, piece: &pb::Piece, (x, y): Point, scale: f32) -> String {
        let is_far = self.style == Style::Wedge && piece.side != Some(self.near_seat);
        let turn = if is_far { " rotate(180)" } else { "" };
        format!(r#"<g transform="translate({x:.0} {y:.0}) scale({scale}){turn}">{}</g>"#, self.face(piece))
    }

    /// A piece that the players could not all see has a broken outline.
    fn face(&self, piece: &pb::Piece) -> String {
        let ink = self.ink(piece.side);
        let kind = self.game.pieces.iter().find(|kind| kind.code == piece.code);
        let text = kind.map_or("", |kind| &kind.label);
        let broken = if piece.was_hidden { r#" stroke-dasharray="9 11""# } else { "" };
        let round = |radius, inside| circle(CENTRE, radius, &outlined(inside, TEXT, 2.5));
        match self.style {
            Style::Block => {
                let block = rectangle(CENTRE, (88.0, 60.0), &format!(r#"{} rx="9""#, outlined(ink.solid, TEXT, 3.0)));
                let seam = piece.was_hidden.then(|| rectangle(CENTRE, (79.0, 50.0), &(stroke(IVORY, 2.0) + broken)));
                block + &seam.unwrap_or_default() + &label(CENTRE, 36.0, &fill(ink.contrast), text)
            }
            _ if piece.code == Piece::UNKNOWN => round(45.0, ink.solid) + &circle(CENTRE, 35.0, &stroke(ink.tint, 2.5)),
            Style::Stone => round(
                if self.board.shape() == pb::CellShape::Point && !self.layout.is_staggered { 46.0 } else { 39.0 },
                ink.solid,
            ),
            Style::Counter => round(38.0, ink.solid) + &label(CENTRE, 48.0, &fill(ink.contrast), text),
            Style::Letter => label(CENTRE, 76.0, &fill(ink.solid), text),
            Style::Figurine => {
                let paint = format!(
                    r#"{} paint-order="stroke" font-family="'DejaVu Sans','Segoe UI Symbol',serif""#,
                    outlined(ink.solid, TEXT, 4.0)
                );
                let ring = piece.was_hidden.then(|| circle(CENTRE, 46.0, &(stroke(LINE, 2.5) + broken)));
                ring.unwrap_or_default() + &label(CENTRE, 88.0, &paint, &solid_figurine(text))
            }
            Style::Disc => {
                let wood = if piece.was_hidden { "#d5dccb" } else { IVORY };
                round(45.0, wood)
                    + &circle(CENTRE, 38.0, &(stroke(ink.solid, 3.0) + broken))
                    + &label(CENTRE, 52.0, &fill(ink.solid), text)
            }
            Style::Wedge => {
                let colour = if piece.code.starts_with('+') { WARNING } else { TEXT };
                let size = if text.chars().count() > 1 { 31.0 } else { 52.0 };
                polyline(WEDGE, &outlined(IVORY, LINE, 2.5)) + &label((0.0, 5.0), size, &fill(colour), text)
            }
        }
    }
}

/// The filled form, which takes any colour. The selector keeps a pawn from becoming an emoji.
fn solid_figurine(text: &str) -> String {
    let step = '♚' as u32 - '♔' as u32;
    let solid = |c: char| char::from_u32(c as u32 + step).filter(|_| HOLLOW_FIGURINES.contains(&c)).unwrap_or(c);
    text.chars().map(solid).chain(['\u{fe0e}']).collect()
}
