//! The picture of the board.

use std::collections::{BTreeMap, BTreeSet};

use qipan_client::inputs::{self, cell_name};
use qipan_client::pb;
use unicode_width::UnicodeWidthStr;

use super::canvas::Canvas;
use super::{LINE_WIDTH, Page, Renderer};
use crate::print::sanitize;
use qipan_review::layout::GridPoint;

const EMPTY: &str = "·";
const FOG: &str = "░";
const DIM: &str = "2";
/// Room for a row's label.
const MARGIN: usize = 4;
/// How an empty cell of each kind of region is drawn. Other kinds look plain.
const TERRAIN: [(&str, &str); 8] = [
    ("camp", "O"),
    ("headquarters", "H"),
    ("den", "D"),
    ("trap", "#"),
    ("water", "~"),
    ("goal", "*"),
    ("safe", "+"),
    ("star", "+"),
];

/// Characters and lines for each cell.
#[derive(Clone, Copy)]
struct Scale {
    /// The widest text in a cell.
    face: usize,
    pitch: usize,
    /// 2 where the board's lines are drawn between the rows.
    rows: usize,
}

impl Scale {
    /// Below the line of column labels.
    fn centre(self, spot: GridPoint) -> (usize, usize) {
        (MARGIN + spot.column * self.pitch / 2 + self.face / 2, 1 + spot.row * self.rows)
    }

    /// Where text must start to be centred on the spot.
    fn start(self, spot: GridPoint, text: &str) -> (usize, usize) {
        let (x, y) = self.centre(spot);
        (x.saturating_sub(text.width() / 2), y)
    }
}

impl Renderer {
    pub(super) fn draw_board(&self, page: &mut Page, view: &pb::GameView, last: Option<&pb::Ply>) {
        let (scale, mut canvas) = (self.scale(), Canvas::default());
        let mut stacks = BTreeMap::<u32, Vec<&pb::Piece>>::new();
        for placement in &view.pieces {
            stacks.entry(placement.cell).or_default().extend(&placement.piece);
        }
        if scale.rows > 1 {
            self.draw_lines(&mut canvas, scale);
        }
        self.draw_edges(&mut canvas, scale);
        let path = last.map_or(&[][..], |ply| &ply.path);
        let mut legend = BTreeSet::new();
        for (cell, spot) in (0..).zip(&self.layout.spots) {
            let (text, style) = match stacks.get(&cell).map(Vec::as_slice) {
                Some([piece]) if self.pieces_look_like_names() => {
                    (format!("({})", self.labels.text(piece)), self.labels.style(piece))
                }
                Some([piece]) => (self.labels.text(piece), self.labels.style(piece)),
                Some([piece, ..]) => (self.labels.text(piece) + "+", self.labels.style(piece)),
                _ if inputs::contains(&view.fog, cell) => {
                    legend.insert(format!("{FOG} fog"));
                    (FOG.repeat(scale.face), None)
                }
                _ if self.layout.edges.is_none() => {
                    (cell_name(&self.board, cell).to_owned(), self.colour.then_some(DIM))
                }
                _ => {
                    let terrain = self.terrain(cell);
                    legend.extend(
                        terrain.filter(|(kind, _)| *kind != "star").map(|(kind, sign)| format!("{sign} {kind}")),
                    );
                    (terrain.map_or(EMPTY, |(_, sign)| sign).to_owned(), None)
                }
            };
            let (x, y) = scale.start(*spot, &text);
            canvas.put(x, y, &text, style);
            if path.first() == Some(&cell) || path.last() == Some(&cell) {
                canvas.stroke(x.saturating_sub(1), y, "[", ["]", "|"]);
                canvas.stroke(x + text.width(), y, "]", ["[", "|"]);
            }
        }
        for line in canvas.lines().skip_while(String::is_empty) {
            page.0.push_str(&line);
            page.blank();
        }
        page.list("Key", legend.iter().map(|entry| format!(" {entry}")));
        self.list_links(page);
        self.list_pieces(page, view, &stacks);
    }

    fn scale(&self) -> Scale {
        let corner = self.layout.corner();
        let is_filled = self.layout.spots.len() == (corner.column / 2 + 1) * (corner.row + 1);
        let is_plain_grid = is_filled && self.board.lines.iter().all(|line| self.is_straight(line));
        let has_lines = self.board.shape() == pb::CellShape::Point && !self.layout.is_staggered && !is_plain_grid;
        let widest =
            |texts: &mut dyn Iterator<Item = &String>| texts.map(|text| sanitize(text).width()).max().unwrap_or(0);
        let face = match &self.layout.edges {
            Some(edges) => self.labels.width().max(widest(&mut edges.columns.values())),
            None => {
                // Room for parentheses, or for the sign of a stack.
                let piece = self.labels.width() + if self.pieces_look_like_names() { 2 } else { 1 };
                piece.max(widest(&mut self.board.cells.iter().map(|cell| &cell.name)))
            }
        };
        let has_room = (corner.column / 2 + 1) * (face + 3) <= LINE_WIDTH;
        let pitch = face + if has_lines && has_room { 3 } else { 1 };
        let pitch = if self.layout.is_staggered { pitch.next_multiple_of(2) } else { pitch };
        Scale { face, pitch, rows: if has_lines { 2 } else { 1 } }
    }

    /// Whether the line keeps to one row or column.
    fn is_straight(&self, line: &pb::Figure) -> bool {
        let spots: Vec<_> = line.cells.iter().filter_map(|cell| self.layout.spot(*cell)).collect();
        spots.windows(2).all(|ends| ends[0].row == ends[1].row || ends[0].column == ends[1].column)
    }

    /// Whether a piece could be taken for the name of an empty cell, and so is put in parentheses.
    fn pieces_look_like_names(&self) -> bool {
        self.layout.edges.is_none() && self.labels.has_alphanumeric_label()
    }

    fn terrain(&self, cell: u32) -> Option<(&'static str, &'static str)> {
        let is_in = |kind| self.board.regions.iter().any(|region| region.kind == kind && region.cells.contains(&cell));
        TERRAIN.into_iter().find(|(kind, _)| is_in(*kind))
    }

    fn draw_edges(&self, canvas: &mut Canvas, scale: Scale) {
        let Some(edges) = &self.layout.edges else { return };
        let (right, bottom) = scale.centre(self.layout.corner());
        for (column, label) in &edges.columns {
            let (x, _) = scale.start(GridPoint { column: *column, row: 0 }, label);
            canvas.put(x, 0, label, None);
            canvas.put(x, bottom + 1, label, None);
        }
        for (row, label) in &edges.rows {
            let (_, y) = scale.centre(GridPoint { column: 0, row: *row });
            canvas.put(0, y, &format!("{label:>2}"), None);
            canvas.put(right + scale.face.div_ceil(2) + 2, y, label, None);
        }
    }

    fn draw_lines(&self, canvas: &mut Canvas, scale: Scale) {
        for line in &self.board.lines {
            let [across, down] = if line.kind == "rail" { ["═", "║"] } else { ["─", "│"] };
            let points: Vec<_> = line.cells.iter().filter_map(|cell| self.layout.spot(*cell)).collect();
            for ends in points.windows(2) {
                let mut ends = [scale.centre(ends[0]), scale.centre(ends[1])];
                ends.sort_by_key(|(x, y)| (*y, *x));
                let [(from_x, from_y), (to_x, to_y)] = ends;
                if from_y == to_y {
                    (from_x..to_x).for_each(|x| canvas.put(x, from_y, across, None));
                }
                for y in from_y + 1..to_y {
                    let x = (from_x * (to_y - y) + to_x * (y - from_y)) / (to_y - from_y);
                    match to_x.cmp(&from_x) {
                        std::cmp::Ordering::Equal => canvas.put(x, y, down, None),
                        std::cmp::Ordering::Greater => canvas.stroke(x, y, "╲", ["╱", "╳"]),
                        std::cmp::Ordering::Less => canvas.stroke(x, y, "╱", ["╲", "╳"]),
                    }
                }
            }
        }
    }

    /// Snakes, ladders and the like run over other squares, so they are listed instead of drawn.
    fn list_links(&self, page: &mut Page) {
        let mut links = BTreeMap::<&str, Vec<String>>::new();
        for line in self.board.lines.iter().filter(|_| self.board.shape() != pb::CellShape::Point) {
            if let [from, to] = line.cells[..] {
                let link = format!("{}>{}", cell_name(&self.board, from), cell_name(&self.board, to));
                links.entry(&line.kind).or_default().push(link);
            }
        }
        for (kind, links) in links {
            page.list(kind, links);
        }
    }

    /// The pieces whose cells cannot be read off the picture: they cover its name, or each other.
    fn list_pieces(&self, page: &mut Page, view: &pb::GameView, stacks: &BTreeMap<u32, Vec<&pb::Piece>>) {
        let mut by_side = BTreeMap::<Option<u32>, Vec<String>>::new();
        for (cell, stack) in stacks.iter().filter(|(_, stack)| self.layout.edges.is_none() || stack.len() > 1) {
            let name = cell_name(&self.board, *cell);
            for piece in stack {
                let mut own = view.pieces.iter().filter_map(|at| at.piece.as_ref()).filter(|p| p.side == piece.side);
                let label = self.labels.label(&piece.code);
                let is_alike = own.all(|other| other.code == piece.code);
                by_side.entry(piece.side).or_default().push(if is_alike {
                    name.into()
                } else {
                    format!("{label}@{name}")
                });
            }
        }
        for (side, pieces) in by_side {
            page.list(&format!("{} on", self.labels.side_name(side).unwrap_or("unknown")), pieces);
        }
    }
}
