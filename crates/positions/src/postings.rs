//! The games of one segment that reached one position.

use qipan_export::Next;
use qipan_games::Seat;
use qipan_wire::internal::PositionBlock;

use crate::block::games_at;
use crate::{DamagedIndex, Key};

/// Unlike a block, it is in the order of the games, so that their facts are read from one end to the other.
#[derive(Default)]
pub struct Postings {
    actions: Vec<Option<(Seat, String)>>,
    /// The number of each game's result, ascending.
    numbers: Vec<i64>,
    /// What each of those played, as an index into `actions`.
    played: Vec<u32>,
}

impl Postings {
    pub fn read(block: &PositionBlock, key: Key) -> Result<Self, DamagedIndex> {
        let (mut actions, mut games) = (Vec::new(), Vec::new());
        for (place, group) in (0..).zip(games_at(block, key)?) {
            actions.push(group.next.map(|(seat, action)| (seat, action.to_owned())));
            games.extend(group.numbers().map(|number| (number, place)));
        }
        games.sort();
        let (numbers, played) = games.into_iter().unzip();
        Ok(Self { actions, numbers, played })
    }

    /// Ascending.
    pub fn numbers(&self) -> &[i64] {
        &self.numbers
    }

    pub fn actions(&self) -> impl ExactSizeIterator<Item = Next<'_>> {
        self.actions.iter().map(|next| next.as_ref().map(|(seat, action)| (*seat, action.as_str())))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let texts: usize = self.actions().flatten().map(|(_, action)| action.len()).sum();
        size_of_val(&*self.actions) + texts + size_of_val(&*self.numbers) + size_of_val(&*self.played)
    }

    /// Visits each game's number and the place of its action, from the latest. `among` narrows it to those numbers.
    pub(crate) fn visit(&self, among: Option<&[i64]>, mut visit: impl FnMut(i64, usize)) {
        let at = |index: usize| visit(self.numbers[index], self.played[index] as usize);
        match among {
            Some(among) => among.iter().rev().filter_map(|number| self.numbers.binary_search(number).ok()).for_each(at),
            None => (0..self.numbers.len()).rev().for_each(at),
        }
    }
}
