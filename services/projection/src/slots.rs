//! The games that someone holds on this replica.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;
use qipan_table::GameId;
use tokio::sync::Notify;

use crate::game::Game;

pub(crate) struct Slot {
    pub(crate) id: GameId,
    pub(crate) game: Mutex<Game>,
    pub(crate) created: Notify,
    /// A task is on its way to read the log, and will read all that is heard of before it begins.
    pub(crate) is_catch_up_due: AtomicBool,
    pub(crate) syncs_asked: AtomicU64,
    /// How many had been asked for when the last read of the log began.
    pub(crate) syncs_done: tokio::sync::Mutex<u64>,
}

/// Each game with the number of its holders.
type Shelf = Mutex<HashMap<GameId, (Arc<Slot>, usize)>>;

/// Shelved by the last byte of the id, which is random. A chore takes a shelf at a time, so no move waits for it all.
pub(crate) struct Slots([Shelf; Self::SHELVES]);

impl Slots {
    pub(crate) const SHELVES: usize = 256;

    pub(crate) fn new() -> Self {
        Self(std::array::from_fn(|_| Shelf::default()))
    }

    fn shelf_of(&self, id: GameId) -> &Shelf {
        &self.0[usize::from(id.0.as_bytes()[15])]
    }

    pub(crate) fn hold(&self, id: GameId) -> Arc<Slot> {
        let empty = || {
            let (game, is_catch_up_due, syncs_done) = Default::default();
            (Arc::new(Slot { id, game, created: Notify::new(), is_catch_up_due, syncs_asked: 0.into(), syncs_done }), 0)
        };
        let mut shelf = self.shelf_of(id).lock();
        let (slot, holders) = shelf.entry(id).or_insert_with(empty);
        *holders += 1;
        Arc::clone(slot)
    }

    pub(crate) fn release(&self, id: GameId) {
        let mut shelf = self.shelf_of(id).lock();
        match shelf.get_mut(&id) {
            Some((_, holders)) if *holders > 1 => *holders -= 1,
            _ => drop(shelf.remove(&id)),
        }
    }

    pub(crate) fn get(&self, id: GameId) -> Option<Arc<Slot>> {
        self.shelf_of(id).lock().get(&id).map(|(slot, _)| Arc::clone(slot))
    }

    /// The numbers go round.
    pub(crate) fn on_shelf(&self, number: usize) -> Vec<Arc<Slot>> {
        self.0[number % Self::SHELVES].lock().values().map(|(slot, _)| Arc::clone(slot)).collect()
    }
}
