//! Makes a state that the latest view has ruled out fit it again, by moving as few unseen pieces as will do.

use super::reach::Reach;
use super::{Army, Cells, Fogged, Seen, bit, each, union};
use crate::{Cell, Chance, Seat};

/// One piece in this many takes a step though it could stay, so that the repaired states differ.
const RESTLESS: u32 = 12;
const TRIES_PER_PIECE: usize = 6;

pub(super) struct Repair<'a, R> {
    /// Any state that fits the view.
    pub(super) base: &'a R,
    pub(super) seen: &'a Seen,
    pub(super) reach: &'a Reach,
    /// Where the seat has just lost a piece, so that an enemy stands there.
    pub(super) lost: Cells,
}

fn any(cells: Cells, chance: &mut dyn Chance) -> Option<Cell> {
    each(cells).nth(chance.below(cells.count_ones()) as usize)
}

impl<R: Fogged> Repair<'_, R> {
    fn enemy(&self) -> Seat {
        self.seen.seat.opponent()
    }

    /// `old` is where the enemy's pieces were believed to be.
    pub(super) fn of(&self, old: &Army, chance: &mut dyn Chance) -> Option<R> {
        let (seat, sight, enemy) = (self.seen.seat, self.seen.sight, self.enemy());
        let (mut unseen, mut army, mut state) = (self.unseen(old, chance), self.seen.enemy, self.base.clone());
        chance.shuffle(&mut unseen);
        for cell in each(self.base.felt(seat) | self.lost & !sight.clear) {
            let able = unseen.iter().enumerate().filter(|(_, (kind, _))| self.reach.cells[*kind] & bit(cell) != 0);
            let (index, _) = able.min_by_key(|(_, (kind, from))| self.distance(*kind, *from, cell))?;
            army[unseen.swap_remove(index).0] |= bit(cell);
        }
        // Those that can stay go first, so that none loses its place to one that must move.
        unseen.sort_by_key(|(_, from)| from.is_none_or(|from| sight.clear & bit(from) != 0));
        for (kind, from) in unseen {
            let mut free = self.reach.cells[kind] & !sight.clear & !union(&army);
            let stays = from.filter(|_| chance.below(RESTLESS) > 0).map_or(0, bit);
            let near = from.map_or(0, |from| self.steps(kind, from) | bit(from));
            army = (0..TRIES_PER_PIECE).find_map(|_| {
                let cell = any([free & stays, free & near, free].into_iter().find(|cells| *cells != 0)?, chance)?;
                let mut with = army;
                (with[kind], free) = (with[kind] | bit(cell), free & !bit(cell));
                state.set_army(enemy, &with);
                (state.sight(seat) == sight).then_some(with)
            })?;
        }
        state.set_army(enemy, &army);
        self.seen.fits(&state).then_some(state)
    }

    /// Each piece that is out of sight now, with its kind and where it was believed to be.
    fn unseen(&self, old: &Army, chance: &mut dyn Chance) -> Vec<(usize, Option<Cell>)> {
        let mut unseen = Vec::new();
        for (kind, now) in self.base.army(self.enemy()).into_iter().enumerate() {
            let (shown, mut left) = (self.seen.enemy[kind], Vec::from_iter(each(old[kind] & !self.seen.enemy[kind])));
            chance.shuffle(&mut left);
            let is_gone = |from: Cell| self.seen.sight.clear & bit(from) != 0;
            for cell in each(shown & !old[kind]) {
                let cost = |index: &usize| (self.distance(kind, Some(left[*index]), cell), !is_gone(left[*index]));
                (0..left.len()).min_by_key(cost).map(|index| left.swap_remove(index));
            }
            left.sort_by_key(|from| is_gone(*from));
            unseen.extend((0..(now & !shown).count_ones() as usize).map(|index| (kind, left.get(index).copied())));
        }
        unseen
    }

    fn steps(&self, kind: usize, from: Cell) -> Cells {
        R::steps(self.enemy(), kind, from, union(&self.seen.own), true) & R::range(self.enemy(), kind)
    }

    /// In moves, up to three.
    fn distance(&self, kind: usize, from: Option<Cell>, to: Cell) -> u8 {
        let Some(from) = from else { return 3 };
        let near = self.steps(kind, from);
        match bit(to) {
            _ if from == to => 0,
            to if near & to != 0 => 1,
            to if each(near).any(|between| self.steps(kind, between) & to != 0) => 2,
            _ => 3,
        }
    }
}
