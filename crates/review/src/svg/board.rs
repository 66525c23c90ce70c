//! The empty board: its cells, regions, lines and coordinates.

use qipan_wire::pb::{self, CellShape};

use super::palette::{DARK_CELL, FAINT_TEXT, IVORY, LIGHT_CELL, LINE, SPECIAL_CELL, WATER, WOOD};
use super::{CELL, Picture, Point, circle, fill, label, outlined, polyline, rectangle, stroke};

const HEXAGON: [Point; 7] =
    [(0.0, -57.7), (50.0, -28.9), (50.0, 28.9), (0.0, 57.7), (-50.0, 28.9), (-50.0, -28.9), (0.0, -57.7)];

impl Picture {
    pub(super) fn empty_board(&self) -> String {
        let ((across, down), borders) = (self.span(), 2.0 * self.border());
        let wood = format!(r#"{} rx="{}""#, fill(WOOD), self.label_size() / 2.0);
        let mut parts = vec![rectangle((across / 2.0, down / 2.0), (across + borders, down + borders), &wood)];
        let regions = self.board.regions.iter().map(|region| self.region(region));
        // Railways lie over the roads that they follow.
        let (rails, others): (Vec<_>, Vec<_>) = self.board.lines.iter().partition(|line| line.kind != "road");
        let lines = others.into_iter().chain(rails).map(|line| self.line(line));
        if self.board.shape() == CellShape::Point {
            let (bands, spots): (Vec<_>, Vec<_>) =
                self.board.regions.iter().zip(regions).partition(|r| r.0.kind == "river");
            parts.extend(bands.into_iter().map(|band| band.1).chain(lines));
            parts.extend(self.has_gaps().then(|| self.all_points().map(|at| self.tile(at, LIGHT_CELL)).collect()));
            parts.extend(spots.into_iter().map(|spot| spot.1));
        } else {
            parts.push(self.all_points().map(|at| self.tile(at, LIGHT_CELL)).collect());
            parts.extend(regions.chain(lines));
        }
        parts.push(self.coordinates());
        parts.join("\n")
    }

    /// Whether some crossings of the board's rows and columns are not cells, so that the lines do not show the cells.
    fn has_gaps(&self) -> bool {
        let (across, down) = self.span();
        ((across / CELL + 1.0) * (down / CELL + 1.0)).round() as usize != self.board.cells.len()
    }

    /// The whole of a cell.
    pub(super) fn cover(&self, at: Point, paint: &str) -> String {
        match self.board.shape() {
            CellShape::Hexagon => polyline(HEXAGON.map(|(x, y)| (at.0 + x, at.1 + y)), paint),
            _ => rectangle(at, (CELL, CELL), paint),
        }
    }

    fn tile(&self, at: Point, colour: &str) -> String {
        let is_chequered = self.board.regions.iter().any(|region| region.kind == "dark");
        match self.board.shape() {
            CellShape::Point => {
                circle(at, if self.layout.is_staggered { 34.0 } else { 13.0 }, &outlined(colour, LINE, 3.0))
            }
            _ if is_chequered => self.cover(at, &fill(colour)),
            _ => self.cover(at, &outlined(colour, LINE, 2.0)),
        }
    }

    fn region(&self, region: &pb::Figure) -> String {
        let ink = self.ink(region.side);
        let each = |draw: &dyn Fn(Point) -> String| self.points(&region.cells).map(draw).collect::<String>();
        match &region.kind[..] {
            // The lines show these, or they are only a matter of rules.
            "palace" | "territory" | "promotion" | "target" => String::new(),
            "river" => {
                let (low, high) =
                    self.points(&region.cells).fold(((f32::MAX, f32::MAX), (0.0, 0.0)), |(low, high), at| {
                        ((at.0.min(low.0), at.1.min(low.1)), (at.0.max(high.0), at.1.max(high.1)))
                    });
                let middle = (f32::midpoint(low.0, high.0), f32::midpoint(low.1, high.1));
                rectangle(middle, (high.0 - low.0, high.1 - low.1), &format!(r#"{} opacity=".45""#, fill(WATER)))
            }
            "star" => each(&|at| circle(at, 9.0, &fill(LINE))),
            "dark" => each(&|at| self.tile(at, DARK_CELL)),
            "water" => each(&|at| self.tile(at, WATER)),
            "safe" => each(&|at| self.tile(at, "#c4dcae")),
            "camp" => each(&|at| circle(at, 42.0, &outlined(LIGHT_CELL, LINE, 4.0))),
            "headquarters" => {
                each(&|at| rectangle(at, (96.0, 78.0), &format!(r#"{} rx="22""#, outlined(DARK_CELL, LINE, 4.0))))
            }
            "trap" => each(&|(x, y)| {
                let arm = |lean: f32| polyline([(x - 30.0, y - lean), (x + 30.0, y + lean)], &stroke(ink.solid, 4.0));
                self.tile((x, y), ink.tint) + &arm(30.0) + &arm(-30.0)
            }),
            "den" | "goal" if region.side.is_some() => {
                each(&|at| self.tile(at, ink.tint) + &circle(at, 32.0, &stroke(ink.solid, 9.0)))
            }
            _ => each(&|at| self.tile(at, if region.side.is_some() { ink.tint } else { SPECIAL_CELL })),
        }
    }

    fn line(&self, line: &pb::Figure) -> String {
        let points: Vec<_> = self.points(&line.cells).collect();
        let drawn = |paint: &str| polyline(points.iter().copied(), paint);
        match (&line.kind[..], &points[..]) {
            // The cells of a track touch.
            ("track", _) => String::new(),
            ("rail" | "arc", _) => {
                let sleepers = format!(r#"fill="none" stroke="{IVORY}" stroke-width="6" stroke-dasharray="12.5""#);
                drawn(&stroke(LINE, 12.0)) + &drawn(&sleepers)
            }
            ("flight", _) => drawn(&format!(r#"{} stroke-dasharray="4 20""#, stroke(self.ink(line.side).solid, 10.0))),
            ("ladder", [foot, top]) => ladder(*foot, *top),
            ("snake", [head, tail]) => snake(*head, *tail),
            _ => drawn(&stroke(LINE, 3.0)),
        }
    }

    /// Along the edges where names follow rows and columns, and else in each cell.
    fn coordinates(&self) -> String {
        let (paint, size, (across, down)) = (fill(FAINT_TEXT), self.label_size(), self.span());
        let Some(edges) = &self.layout.edges else {
            let name = |(cell, (x, y)): (&pb::Cell, Point)| match self.board.shape() {
                CellShape::Square => {
                    label((x - 45.0, y - 35.0), 21.0, &format!(r#"{paint} text-anchor="start""#), &cell.name)
                }
                CellShape::Point if !self.layout.is_staggered => label((x + 29.0, y - 24.0), 19.0, &paint, &cell.name),
                _ => label((x, y), 24.0, &paint, &cell.name),
            };
            return self.board.cells.iter().zip(self.all_points()).map(name).collect();
        };
        let out = 56.0 + 0.8 * size;
        let row_height = if self.layout.is_staggered { 0.75_f32.sqrt() * CELL } else { CELL };
        let columns = edges.columns.iter().flat_map(|(column, name)| {
            [-out, down + out].map(|y| label((*column as f32 * CELL / 2.0, y), size, &paint, name))
        });
        let rows = edges.rows.iter().flat_map(|(row, name)| {
            [-out, across + out].map(|x| label((x, *row as f32 * row_height), size, &paint, name))
        });
        columns.chain(rows).collect()
    }
}

/// The distance between two points, and a way to find what is so far along from the first and so far to the side.
fn course(from: Point, to: Point) -> (f32, impl Fn(f32, f32) -> Point) {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
    let (x, y) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    (length, move |along, aside| (from.0 + x * along - y * aside, from.1 + y * along + x * aside))
}

fn ladder(foot: Point, top: Point) -> String {
    let ((length, at), paint) = (course(foot, top), stroke("#8a5a22", 5.0));
    let rails = [-13.0, 13.0].map(|aside| [at(0.0, aside), at(length, aside)]);
    let rungs =
        (0..(length / 28.0) as u32).map(|rung| rung as f32 * 28.0 + 14.0).map(|up| [at(up, -13.0), at(up, 13.0)]);
    rails.into_iter().chain(rungs).map(|ends| polyline(ends, &paint)).collect()
}

fn snake(head: Point, tail: Point) -> String {
    const SKIN: &str = "#4c9a52";
    let (length, at) = course(head, tail);
    let bends = (length / 90.0).round().max(2.0);
    let steps = bends as u32 * 8;
    let wave = |step: u32| step as f32 / steps as f32;
    let body =
        (0..=steps).map(|step| at(wave(step) * length, 16.0 * (wave(step) * bends * std::f32::consts::PI).sin()));
    let eyes = [-7.0, 7.0].map(|aside| at(-4.0, aside)).map(|(x, y)| circle((x.round(), y.round()), 4.0, &fill(IVORY)));
    polyline(body, &stroke(SKIN, 13.0)) + &circle(head, 17.0, &fill(SKIN)) + &eyes.concat()
}
