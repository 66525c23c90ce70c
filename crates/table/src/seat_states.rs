//! What a table keeps for each seat.

use std::ops::{Index, IndexMut};

use qipan_games::{Seat, TimeControl};

use crate::clock::Clock;
use crate::{Seq, Timestamp};

#[derive(Clone, Copy, Debug)]
pub(crate) struct SeatState {
    pub(crate) clock: Clock,
    /// The entry that opened the seat's latest turn.
    pub(crate) turn: Seq,
    pub(crate) absent_since: Option<Timestamp>,
    /// The number of chance outcomes that its actions have drawn.
    pub(crate) draws: u32,
}

/// Most games have two seats, and every action copies these.
///
/// Indexing cannot fail: a seat that the game lacks gives the first one's. Only an audit meets that, just before the
/// fold refuses the event.
#[derive(Clone, Debug)]
pub(crate) struct SeatStates {
    first_two: [SeatState; 2],
    others: Box<[SeatState]>,
}

impl SeatStates {
    pub(crate) fn new(seats: usize, control: &TimeControl) -> Self {
        let state = SeatState { clock: Clock::new(control), turn: Seq::NONE, absent_since: None, draws: 0 };
        Self { first_two: [state; 2], others: vec![state; seats.saturating_sub(2)].into() }
    }
}

impl Index<Seat> for SeatStates {
    type Output = SeatState;

    fn index(&self, seat: Seat) -> &SeatState {
        match seat.index() {
            index @ ..2 => &self.first_two[index],
            index => self.others.get(index - 2).unwrap_or(&self.first_two[0]),
        }
    }
}

impl IndexMut<Seat> for SeatStates {
    fn index_mut(&mut self, seat: Seat) -> &mut SeatState {
        debug_assert!(seat.index() < 2 + self.others.len());
        match seat.index() {
            index @ ..2 => &mut self.first_two[index],
            index => self.others.get_mut(index - 2).unwrap_or(&mut self.first_two[0]),
        }
    }
}
