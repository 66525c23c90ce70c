//! Whose turn it is, who has finished and who is out, and the ranking that follows.

use std::collections::BTreeMap;

use super::{joined, list_fact};
use crate::error::quoted;
use crate::kit::fen;
use crate::{Forfeit, Outcome, Seat, SeatSet, SetupError, View};

const FINISHED: &str = "finished";

#[derive(Clone, Copy, Debug)]
pub(super) struct Standings {
    seats: SeatSet,
    pub(super) turn: Seat,
    finishers: Order,
    leavers: Order,
    /// Why the latest seat stopped playing. With one seat left, it is why the game ended.
    reason: &'static str,
}

impl Standings {
    pub(super) fn new(seats: usize) -> Self {
        let (finishers, leavers) = (Order::EMPTY, Order::EMPTY);
        Self { seats: SeatSet::all(seats), turn: Seat::FIRST, finishers, leavers, reason: FINISHED }
    }

    /// Reads the fields that end a position: the seat to act, one that is the game's own and is returned, the seats
    /// that have finished and those that are out. The last three may be `-` or left out.
    pub(super) fn read<'a>(
        seats: usize,
        mut fields: impl Iterator<Item = &'a str>,
    ) -> Result<(Self, Option<&'a str>), SetupError> {
        let read_seat = |text: &str| {
            let seat = text.parse().ok().filter(|index| *index < seats).and_then(Seat::new);
            seat.ok_or_else(|| {
                SetupError::position(format!("`{}` is not a seat from 0 to {}", quoted(text), seats - 1))
            })
        };
        let turn = read_seat(fields.next().ok_or_else(|| SetupError::position("the seat to act is missing"))?)?;
        let [own, finishers, leavers] = [(); 3].map(|()| fields.next().filter(|field| *field != "-"));
        fen::expect_end(fields)?;

        let mut standings = Self { turn, ..Self::new(seats) };
        let listed = |field: Option<&'a str>| field.into_iter().flat_map(|list| list.split(','));
        let still_in = |standings: &Self, text| match read_seat(text)? {
            seat if standings.playing().contains(seat) => Ok(seat),
            seat => Err(SetupError::position(format!("seat {seat} is listed twice as finished or out"))),
        };
        for text in listed(leavers) {
            standings.leave(still_in(&standings, text)?, "last-seat");
        }
        for text in listed(finishers) {
            standings.finish(still_in(&standings, text)?);
        }
        if standings.leavers.set() == standings.seats {
            return Err(SetupError::position("every seat is out"));
        }
        if !standings.is_over() && !standings.playing().contains(turn) {
            return Err(SetupError::position(format!("seat {turn} is to act but is no longer playing")));
        }
        Ok((standings, own))
    }

    /// A position: `pieces`, then the fields that [`Standings::read`] reads.
    pub(super) fn write(&self, pieces: &str, own: Option<String>) -> String {
        let own = own.as_deref().unwrap_or("-");
        format!("{pieces} {} {own} {} {}", self.turn, self.finishers.field(), self.leavers.field())
    }

    /// Splits text that has an entry for each seat. A seat that is out has `-`, and is not returned.
    pub(super) fn entries<'a>(&self, text: &'a str) -> Result<Vec<(Seat, &'a str)>, SetupError> {
        if text.split('/').count() != self.seats.len() {
            return Err(SetupError::position(format!("the pieces must be given for {} seats", self.seats.len())));
        }
        let entries = self.seats.iter().zip(text.split('/'));
        if let Some((seat, _)) =
            entries.clone().find(|(seat, entry)| (*entry == "-") == self.on_board().contains(*seat))
        {
            return Err(SetupError::position(format!(
                "seat {seat} must have `-` for pieces if, and only if, it is out"
            )));
        }
        Ok(entries.filter(|(_, entry)| *entry != "-").collect())
    }

    /// The text that [`Standings::entries`] splits.
    pub(super) fn write_entries(&self, entry: impl Fn(Seat) -> String) -> String {
        let on_board = self.on_board();
        joined(self.seats.iter().map(|seat| if on_board.contains(seat) { entry(seat) } else { "-".to_owned() }), "/")
    }

    /// Refuses a position whose list of finishers disagrees with its pieces.
    pub(super) fn expect_finished(&self, seat: Seat, has_arrived: bool) -> Result<(), SetupError> {
        match (has_arrived, self.has_finished(seat)) {
            (true, false) => {
                Err(SetupError::position(format!("seat {seat} has arrived but is not listed as finished")))
            }
            (false, true) => {
                Err(SetupError::position(format!("seat {seat} is listed as finished but has not arrived")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn seats(&self) -> SeatSet {
        self.seats
    }

    /// The seats that have pieces: those playing and those that have finished.
    pub(super) fn on_board(&self) -> SeatSet {
        self.seats.minus(self.leavers.set())
    }

    pub(super) fn playing(&self) -> SeatSet {
        self.on_board().minus(self.finishers.set())
    }

    pub(super) fn stopped(&self) -> SeatSet {
        self.seats.minus(self.playing())
    }

    pub(super) fn has_finished(&self, seat: Seat) -> bool {
        self.finishers.set().contains(seat)
    }

    pub(super) fn is_over(&self) -> bool {
        self.playing().len() <= 1
    }

    /// For bots: how far `seat` is ahead of the best of the others, by each seat's `progress`.
    pub(super) fn lead(&self, seat: Seat, progress: impl Fn(Seat) -> i32) -> i32 {
        const OUT: i32 = -10_000;
        let rival = self.playing().without(seat).iter().map(&progress).max().unwrap_or(0);
        let beaten_by = self.on_board().without(seat).iter().filter(|other| self.has_finished(*other)).count() as i32;
        match self.on_board().contains(seat) {
            true if self.has_finished(seat) => -OUT - 1000 * beaten_by,
            true => progress(seat) - rival - 1000 * beaten_by,
            false => OUT,
        }
    }

    pub(super) fn pass_turn(&mut self) {
        self.turn = self.playing().next_after(self.turn).unwrap_or(self.turn);
    }

    pub(super) fn finish(&mut self, seat: Seat) {
        self.finishers.push(seat);
        self.reason = FINISHED;
    }

    pub(super) fn leave(&mut self, seat: Seat, reason: &'static str) {
        self.leavers.push(seat);
        self.reason = reason;
    }

    /// Takes a playing seat out, and passes the turn if it had it.
    pub(super) fn forfeit(&mut self, seat: Seat, cause: Forfeit) {
        if self.playing().contains(seat) {
            self.leave(seat, cause.reason());
            if self.turn == seat {
                self.pass_turn();
            }
        }
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| self.ranked([self.playing()], self.reason))
    }

    /// The seats still playing share a place. A seat that finished first has won all the same.
    pub(super) fn drawn(&self, reason: &'static str) -> Outcome {
        let outcome = self.ranked([self.playing()], reason);
        if self.finishers.set().is_empty() { outcome.without_winner() } else { outcome }
    }

    /// The seats still playing are ranked by how far each has still to go. If that is the same for all, they draw.
    pub(super) fn by_distance(&self, distance: impl Fn(Seat) -> u16, reason: &'static str) -> Outcome {
        let mut places = BTreeMap::<_, SeatSet>::new();
        for seat in self.playing().iter() {
            let place = places.entry(distance(seat)).or_insert(SeatSet::EMPTY);
            *place = place.with(seat);
        }
        if places.len() > 1 { self.ranked(places.into_values(), reason) } else { self.drawn(reason) }
    }

    /// Finishers in their order, then the seats still playing, then those out, the last to leave first.
    fn ranked(&self, playing: impl IntoIterator<Item = SeatSet>, reason: &'static str) -> Outcome {
        let finishers = self.finishers.iter().map(SeatSet::from);
        let leavers = self.leavers.iter().rev().map(SeatSet::from);
        Outcome::ranked(&finishers.chain(playing).chain(leavers).collect::<Vec<_>>(), reason)
    }

    /// An empty board with the standings so far.
    pub(super) fn view(&self) -> View {
        let mut view = View::new(self.seats.len());
        view.facts.extend(self.facts_since(SeatSet::EMPTY));
        view
    }

    /// The seats that have finished or gone out, in order, but for those that had `stopped` already.
    pub(super) fn facts_since(&self, stopped: SeatSet) -> impl Iterator<Item = (&'static str, String)> {
        [(FINISHED, self.finishers), ("out", self.leavers)]
            .into_iter()
            .filter_map(move |(name, order)| list_fact(name, order.iter().filter(|seat| !stopped.contains(*seat))))
    }
}

/// Distinct seats, in the order that they were added.
#[derive(Clone, Copy, Debug)]
struct Order {
    seats: [Seat; Seat::LIMIT],
    members: SeatSet,
}

impl Order {
    const EMPTY: Self = Self { seats: [Seat::FIRST; Seat::LIMIT], members: SeatSet::EMPTY };

    fn push(&mut self, seat: Seat) {
        if !self.members.contains(seat) {
            self.seats[self.members.len()] = seat;
            self.members = self.members.with(seat);
        }
    }

    fn set(self) -> SeatSet {
        self.members
    }

    fn iter(self) -> impl DoubleEndedIterator<Item = Seat> {
        self.seats.into_iter().take(self.members.len())
    }

    fn field(self) -> String {
        if self.members.is_empty() { "-".to_owned() } else { joined(self.iter(), ",") }
    }
}
