//! Position text: the ranks, the seat to act, seat 0's colour, and the plies since a flip or a loss.

use super::{Flip, MAP, Pose, SIDES, Unit, other};
use crate::games::junqi::kind::{ARMY_SIZE, Kind, read_token};
use crate::kit::fen;
use crate::{SetupError, Side};

const COLOURS: [&str; 2] = ["r", "b"];

impl Flip {
    pub(super) fn read_position(&mut self, text: &str) -> Result<(), SetupError> {
        let mut fields = text.split_whitespace();
        for (cell, token) in MAP.read_ranks(fields.next())? {
            let unit = read_unit(token)?;
            if MAP.is_camp(cell) && (unit.pose == Pose::FaceDown || !unit.kind.moves()) {
                return Err(SetupError::position(format!(
                    "a piece that has not moved is in the camp {}",
                    MAP.name(cell)
                )));
            }
            self.posts[cell.index()] = Some(unit);
        }
        self.turn = fen::read_turn(fields.next(), ["0", "1"])?;
        self.first_side = fields.next().filter(|field| *field != "-").map(read_colour).transpose()?;
        self.quiet_plies = fen::read_number(fields.next(), "count of plies")?.unwrap_or(0);
        fen::expect_end(fields)?;
        for side in SIDES {
            self.census(side).check().map_err(SetupError::position)?;
        }
        if self.units().any(|(_, unit)| unit.pose == Pose::Carrying && self.census(other(unit.side)).has(Kind::Mine)) {
            return Err(SetupError::position("a flag is carried before the three enemy mines are gone"));
        }
        if self.first_side.is_none() && !self.is_opening() {
            return Err(SetupError::position(
                "without seat 0's colour, all 50 pieces must be unmoved and every engineer face-down",
            ));
        }
        Ok(())
    }

    fn is_opening(&self) -> bool {
        let is_waiting = |unit: Unit| unit.kind != Kind::Engineer || unit.pose == Pose::FaceDown;
        let waiting = self.units().filter(|(cell, unit)| !MAP.is_camp(*cell) && is_waiting(*unit));
        self.quiet_plies == 0 && waiting.count() == 2 * ARMY_SIZE
    }

    pub(super) fn write_position(&self) -> String {
        let ranks = MAP.write_ranks(|cell| {
            let unit = self.posts[cell.index()]?;
            let mark = match unit.pose {
                Pose::FaceDown => "~",
                Pose::FaceUp => "",
                Pose::Carrying => "+",
            };
            Some(format!("{mark}{}", unit.kind.letter(unit.side.0.into())))
        });
        let colour = self.first_side.map_or("-", |side| COLOURS[usize::from(side.0)]);
        format!("{ranks} {} {colour} {}", self.turn, self.quiet_plies)
    }
}

fn read_unit(token: &str) -> Result<Unit, SetupError> {
    let (marks, kind, is_lower) = read_token(token)?;
    let pose = match (marks, kind) {
        ("~", _) => Pose::FaceDown,
        ("", _) => Pose::FaceUp,
        ("+", Kind::Engineer) => Pose::Carrying,
        _ => return Err(fen::unknown_piece(token)),
    };
    Ok(Unit { side: Side(is_lower.into()), kind, pose })
}

fn read_colour(field: &str) -> Result<Side, SetupError> {
    let colour = fen::seat_named(field, COLOURS).map(Side::from);
    colour.ok_or_else(|| SetupError::position("seat 0's colour must be `r`, `b` or `-`"))
}
