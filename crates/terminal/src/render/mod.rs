//! Any game as text, from the catalogue's description and a view alone.

mod board;
mod canvas;
mod pieces;
mod table;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use qipan_client::pb;
use qipan_review::layout::{Layout, side_of};

use self::pieces::PieceLabels;
pub use self::table::offer_name;
use crate::print::sanitize;

/// Lists are wrapped at this many characters.
const LINE_WIDTH: usize = 100;

/// Lines on their way to a terminal. The only control characters in them are the board's colours.
#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn line(&mut self, text: impl AsRef<str>) {
        self.0.push_str(sanitize(text.as_ref()).trim_end());
        self.blank();
    }

    pub fn blank(&mut self) {
        self.0.push('\n');
    }

    /// A heading and its items, wrapped. Without items there is no line.
    pub fn list(&mut self, heading: &str, items: impl IntoIterator<Item = impl AsRef<str>>) {
        let (mut line, mut has_items) = (format!("{heading}:"), false);
        for item in items {
            if has_items && line.chars().count() + item.as_ref().chars().count() >= LINE_WIDTH {
                self.line(std::mem::replace(&mut line, " ".to_owned()));
            }
            line = line + " " + item.as_ref();
            has_items = true;
        }
        if has_items {
            self.line(line);
        }
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(self.0.as_bytes())
    }
}

/// Draws one game for one viewer.
pub struct Renderer {
    name: String,
    board: pb::Board,
    labels: PieceLabels,
    layout: Layout,
    colour: bool,
    /// By seat.
    players: Vec<String>,
}

impl Renderer {
    /// The board is rotated so that `seat`'s own end is at the bottom.
    pub fn new(described: pb::DescribeGameResponse, view: &pb::GameView, seat: Option<u32>, colour: bool) -> Self {
        let layout = Layout::new(&described, view, seat);
        let (game, board) = (described.game.unwrap_or_default(), described.board.unwrap_or_default());
        Self {
            layout,
            labels: PieceLabels::new(&game.pieces, &described.sides, colour),
            name: game.name.map_or(game.id, |name| name.en),
            board,
            colour,
            players: Vec::new(),
        }
    }

    pub fn name_players(&mut self, ids_by_seat: &[String], players: &[pb::Player]) {
        let name =
            |id: &String| players.iter().find(|player| player.id == *id).map(|player| player.display_name.clone());
        self.players = ids_by_seat.iter().map(|id| name(id).unwrap_or_default()).collect();
    }

    pub fn set_names(&mut self, names_by_seat: &[String]) {
        self.players = names_by_seat.to_vec();
    }

    pub fn board(&self) -> &pb::Board {
        &self.board
    }

    /// The board, what lies beside it, and the seats. Running clocks are shown as at `now_ms`, if it is given.
    pub fn draw(&self, page: &mut Page, view: &pb::GameView, last: Option<&pb::Ply>, now_ms: Option<i64>) {
        self.draw_board(page, view, last);
        self.draw_surroundings(page, view);
        self.draw_seats(page, view, now_ms);
    }
}
