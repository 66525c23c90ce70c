//! What is worked out once for a search: the worth of each piece's place, and which of the enemy's ranks would attack.

use std::array::from_fn;

use super::unit::Unit;
use crate::Cell;
use crate::games::junqi::kind::Kind;
use crate::games::junqi::map::Map;
use crate::games::junqi::upright::clash;
use crate::games::junqi::upright::evaluation::{self, Place, WEIGHTS};
use crate::games::junqi::upright::ranks::{Ranks, dot, times};

pub(super) struct Tables {
    /// Where the flags of the viewer's team may be, and the enemy's.
    flags: [Vec<Cell>; 2],
    /// For those two teams, by post and rank: what a piece's place is worth.
    places: [Vec<Ranks>; 2],
    /// The same for having been tested.
    tested: [Ranks; 2],
    /// By the lowest rank that the enemy takes a piece to have: how likely each of its own ranks is to attack that.
    /// `None` if it sees the viewer's ranks.
    temptations: Option<[Ranks; 12]>,
}

impl Tables {
    /// `army` holds how many of each rank the viewer's team has. The enemy sees them if the game `is_open`.
    pub(super) fn new(map: &Map, units: &[Unit], army: &Ranks, is_open: bool) -> Self {
        let flags = [false, true].map(|is_enemy| {
            let likely = units.iter().filter(|unit| unit.is_enemy == is_enemy && unit.odds(Kind::Flag) > 0.1);
            likely.filter_map(|unit| unit.at).collect()
        });
        let places = [false, true].map(|is_enemy| {
            let worth = |place: Place| from_fn(|rank| WEIGHTS.sum(|sum| place.features(rank, 1.0, sum)) as f32);
            map.cells().map(|cell| worth(Place::new(map, cell, is_enemy, &flags))).collect()
        });
        let tested = [false, true]
            .map(|is_enemy| from_fn(|rank| WEIGHTS.sum(|sum| evaluation::tested(is_enemy, rank, 1.0, sum)) as f32));
        let temptation = |lowest: usize| {
            clash::temptation(from_fn(|rank| if rank <= lowest && Kind::ALL[rank].moves() { army[rank] } else { 0.0 }))
        };
        Self { flags, places, tested, temptations: (!is_open).then(|| from_fn(temptation)) }
    }

    pub(super) fn placement(&self, unit: &Unit) -> f32 {
        let (Some(at), team) = (unit.at, usize::from(unit.is_enemy)) else { return 0.0 };
        let tested = if unit.is_tested { dot(&unit.ranks, &self.tested[team]) } else { 0.0 };
        dot(&unit.ranks, &self.places[team][at.index()]) + tested
    }

    /// Appends what `placement` counts.
    pub(super) fn features(&self, map: &Map, unit: &Unit, features: &mut Vec<(usize, i32)>) {
        let Some(place) = unit.at.map(|at| Place::new(map, at, unit.is_enemy, &self.flags)) else { return };
        for (rank, odds) in unit.ranks.into_iter().enumerate().filter(|(_, odds)| *odds > 0.0) {
            place.features(rank, odds, features);
            evaluation::tested(unit.is_enemy, rank, if unit.is_tested { odds } else { 0.0 }, features);
        }
    }

    /// The odds that a piece has each rank and would attack. An enemy knows its own rank, but not its target's: only
    /// that a piece which has come through a clash is about as high as it is, or higher.
    pub(super) fn attacking(&self, attacker: &Unit, defender: &Unit) -> Ranks {
        let ranks = attacker.moved().ranks;
        match &self.temptations {
            Some(temptations) if attacker.is_enemy && defender.fixed() == 0.0 => {
                let lowest = if defender.is_tested { defender.mean_rank() as usize + 1 } else { usize::MAX };
                times(ranks, &temptations[lowest.min(temptations.len() - 1)])
            }
            _ => ranks,
        }
    }
}
