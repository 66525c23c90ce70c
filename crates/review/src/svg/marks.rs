//! What a view says of cells: fog, the last action, and named marks.

use qipan_games::CellSet;
use qipan_wire::pb;

use super::palette::{FOG, LAST_ACTION, LINE, SPECIAL_CELL, SideColours, WARNING};
use super::pieces::Style;
use super::{Layer, Mark, Picture, Point, circle, fill, outlined, polyline, rectangle, stroke};

impl Picture {
    pub(super) fn cell_marks(&self, view: &pb::GameView) -> Vec<Mark> {
        let fog = format!(r#"{} opacity=".62" shape-rendering="crispEdges""#, fill(FOG));
        let mut marks: Vec<_> = self.set(&view.fog).map(|at| (Layer::UnderPieces, self.cover(at, &fog))).collect();
        for cell in view.history.last().iter().flat_map(|last| &last.path) {
            let is_taken = view.pieces.iter().any(|placement| placement.cell == *cell);
            marks.extend(self.point(*cell).map(|at| self.trace(at, is_taken)));
        }
        for mark in view.surroundings.iter().flat_map(|beside| &beside.marks) {
            marks.extend(self.set(&mark.cells).map(|at| (Layer::OverPieces, named(&mark.name, at))));
        }
        marks
    }

    fn set(&self, bitmap: &[u8]) -> impl Iterator<Item = Point> + '_ {
        let cells: Vec<_> = CellSet::from_bytes(bitmap.to_vec()).iter().collect();
        cells.into_iter().filter_map(|cell| self.point(cell.0.into()))
    }

    /// One cell of the last action's path.
    fn trace(&self, at: Point, is_taken: bool) -> Mark {
        if self.style == Style::Stone && is_taken && self.inks.len() == 2 {
            return (Layer::OverPieces, circle(at, 17.0, &fill(LAST_ACTION)));
        }
        let paint = format!(r#"{} opacity=".5" shape-rendering="auto""#, fill(LAST_ACTION));
        let shape = match self.board.shape() {
            pb::CellShape::Point => circle(at, if is_taken { 55.0 } else { 26.0 }, &paint),
            _ => self.cover(at, &paint),
        };
        (Layer::UnderPieces, shape)
    }
}

fn named(name: &str, (x, y): Point) -> String {
    let arm = |lean: f32| polyline([(x - 22.0, y - lean), (x + 22.0, y + lean)], &stroke(WARNING, 9.0));
    match (name, name.strip_suffix("-territory")) {
        ("check", _) => circle((x, y), 48.0, &stroke(WARNING, 7.0)),
        ("dead" | "forbidden", _) => arm(22.0) + &arm(-22.0),
        ("ko" | "offered", _) => rectangle((x, y), (48.0, 48.0), &stroke(LINE, 7.0)),
        (_, Some(colour)) => rectangle((x, y), (34.0, 34.0), &outlined(SideColours::named(colour).solid, LINE, 2.0)),
        _ => circle((x + 38.0, y - 30.0), 12.0, &outlined(SPECIAL_CELL, LINE, 3.0)),
    }
}
