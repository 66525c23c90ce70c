//! What a bot knows of a game, and makes of it.

use super::{Flip, MAP, POSTS, Pose, SIDES, Unit, other};
use crate::games::junqi::kind::{Census, Kind};
use crate::{Cell, Chance, Knowledge, Seat};

impl Flip {
    pub(super) fn guess(&self, known: &Knowledge, chance: &mut dyn Chance) -> Option<Self> {
        let quiet_plies = known.plies_since(&["revealed", "survivor"]).try_into().ok()?;
        let first_side = known.view.sides.first().copied();
        let mut game = Self { posts: [None; POSTS], turn: known.seat, first_side, quiet_plies, ..self.clone() };
        let mut face_down = Vec::new();
        for (cell, piece) in known.view.pieces() {
            let post = game.posts.get_mut(cell.index())?;
            match (Kind::from_code(piece.code), piece.side) {
                (Some(_), Some(side)) if post.is_some() => {
                    *post = Some(Unit { side, kind: Kind::Engineer, pose: Pose::Carrying });
                }
                (Some(kind), Some(side)) => *post = Some(Unit { side, kind, pose: Pose::FaceUp }),
                _ => face_down.push(*cell),
            }
        }
        let unseen = SIDES.into_iter().flat_map(|side| {
            let pieces = known.view.pieces().iter().map(|(_, piece)| *piece).chain(known.beside());
            let met = pieces.filter(|piece| piece.side == Some(side)).filter_map(|piece| Kind::from_code(piece.code));
            Census::of(met).missing().map(|kind| Unit { side, kind, pose: Pose::FaceDown }).collect::<Vec<_>>()
        });
        game.deal(face_down.into_iter(), unseen.collect(), chance);
        Some(game)
    }

    /// Material, and for the side that leads, how near it is to each piece that it could take.
    pub(super) fn lead(&self, seat: Seat) -> i32 {
        let Some(side) = self.side_of(seat) else { return 0 };
        let signed = |unit: Unit| if unit.side == side { unit.kind.value() } else { -unit.kind.value() };
        let material: i32 = self.units().map(|(_, unit)| signed(unit)).sum();
        let (hunter, sign) = if material >= 0 { (side, 1) } else { (other(side), -1) };
        let movers: Vec<(Cell, Unit)> =
            self.units().filter(|(_, unit)| unit.pose != Pose::FaceDown && unit.kind.moves()).collect();
        let nearness = |&(cell, prey): &(Cell, Unit)| {
            let able = movers.iter().filter(|(_, unit)| unit.side == hunter && unit.kind.exchange(prey.kind) > 0);
            able.map(|(from, _)| 17 - MAP.distance(*from, cell)).max().unwrap_or(0)
        };
        let pursuit: i32 = movers.iter().filter(|(_, unit)| unit.side != hunter).map(nearness).sum();
        // A piece in a camp cannot be taken, so the hunter wants the camps for itself.
        let camps = movers.iter().filter(|(cell, unit)| unit.side == hunter && MAP.is_camp(*cell)).count() as i32;
        material + sign * (3 * pursuit + 8 * camps - 25 * self.posed(Pose::FaceDown).count() as i32)
    }
}
