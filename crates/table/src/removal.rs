//! Ending the play of someone who has been banned or erased, so that nobody waits for them.

use qipan_games::Forfeit;

use crate::builder::EntryBuilder;
use crate::{CorruptLog, Decision, Event, PlayerId, Refusal, Table, Timestamp, Uptime};

impl Table {
    /// The player loses as one who has left for good. It is refused if they are not playing.
    pub fn remove(&self, player: PlayerId, now: Timestamp, uptime: &Uptime) -> Result<Decision, CorruptLog> {
        let own_seats = self.charter().seats_of(player);
        if own_seats.intersection(self.playing()).is_empty() {
            return Ok(Decision::Refuse(Refusal::SeatOut));
        }
        let mut builder = EntryBuilder::open(self, now, uptime)?;
        if builder.is_flag_down() {
            return Ok(Decision::Overdue);
        }
        while let Some(seat) = own_seats.intersection(builder.table.playing()).minus(builder.table.removed).first() {
            builder.add(Event::Removed { seat })?;
            builder.add(if builder.table.yet_to_act().is_empty() {
                Event::Forfeited { seat, cause: Forfeit::Left }
            } else {
                Event::NoShow { seats: seat.into() }
            })?;
        }
        Ok(Decision::Append(Box::new(builder.close(None))))
    }
}
