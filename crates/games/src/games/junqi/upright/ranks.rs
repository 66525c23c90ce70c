//! The odds of each rank for each piece, from what one seat has watched and from how people deploy and attack.

use super::Upright;
use super::army::UnitId;
use crate::games::junqi::kind::{ARMY_SIZE, Kind};
use crate::games::junqi::map::Spot;
use crate::{Seat, Viewpoint};

/// By [`Kind`].
pub(super) type Ranks = [f32; Kind::ALL.len()];

/// How much likelier each rank is to start in the front row, the middle, the last two rows, and a headquarters.
const FRONT: Ranks = [1.5, 1.5, 1.4, 1.2, 1.0, 0.9, 0.8, 0.8, 0.7, 1.0, 1.0, 1.0];
const MIDDLE: Ranks = [1.0; 12];
const REAR: Ranks = [0.4, 0.5, 0.6, 0.7, 0.9, 1.0, 1.1, 1.2, 1.0, 1.0, 1.0, 1.0];
const HEADQUARTERS: Ranks = [0.05, 0.05, 0.1, 0.15, 0.3, 0.7, 1.2, 2.5, 0.3, 0.15, 1.0, 1.0];
/// How much likelier each rank is to attack.
const BOLDNESS: Ranks = [1.7, 1.7, 1.5, 1.25, 1.0, 0.8, 0.7, 0.7, 0.6, 0.9, 1.0, 1.0];
const ROUNDS: usize = 24;

/// Makes them add up to 1, and returns what they added up to.
pub(super) fn normalise(ranks: &mut Ranks) -> f32 {
    let sum: f32 = ranks.iter().sum();
    ranks.iter_mut().for_each(|odds| *odds /= sum.max(f32::MIN_POSITIVE));
    sum
}

pub(super) fn dot(one: &Ranks, other: &Ranks) -> f32 {
    times(*one, other).iter().sum()
}

pub(super) fn times(ranks: Ranks, factors: &Ranks) -> Ranks {
    std::array::from_fn(|kind| ranks[kind] * factors[kind])
}

impl Upright {
    /// By seat and by place in the deployment. It reads no rank that `viewer` has not been shown.
    pub(super) fn ranks(&self, viewer: Seat) -> [[Ranks; ARMY_SIZE]; 4] {
        let (mut known, deployed) = (self.clone(), self.table.map.seats.minus(self.deploying));
        for id in deployed.iter().filter(|seat| self.sees_army(Viewpoint::Seat(viewer), *seat)).flat_map(UnitId::army) {
            known.armies[id].show();
        }
        known.narrow();
        let mut all = [[Ranks::default(); ARMY_SIZE]; 4];
        for seat in deployed.iter() {
            let army = &mut all[seat.index()];
            for ((id, spot), ranks) in UnitId::army(seat).zip(Spot::starting()).zip(army.iter_mut()) {
                let placed = match spot.row {
                    _ if spot.is_headquarters() => HEADQUARTERS,
                    1 => FRONT,
                    2..=4 => MIDDLE,
                    _ => REAR,
                };
                let has_attacked = self.clashes.iter().any(|clash| clash.attacker == id);
                let likely = if has_attacked { times(placed, &BOLDNESS) } else { placed };
                *ranks = times(likely, &Kind::ALL.map(|kind| known.armies[id].could_be.contains(kind).into()));
            }
            fit_to_an_army(army);
        }
        all
    }
}

/// Scales pieces and ranks in turn, until each piece has one rank in all and each rank has as many pieces as it should.
fn fit_to_an_army(army: &mut [Ranks; ARMY_SIZE]) {
    for _ in 0..ROUNDS {
        let totals =
            army.iter().fold(Ranks::default(), |sum, ranks| std::array::from_fn(|kind| sum[kind] + ranks[kind]));
        let factors = Kind::ALL.map(|kind| kind.count() as f32 / totals[kind as usize].max(1e-6));
        for ranks in army.iter_mut() {
            *ranks = times(*ranks, &factors);
            normalise(ranks);
        }
    }
}
