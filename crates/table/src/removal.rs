//! Ending the play of someone who has been banned or erased, so that nobody waits for them.

use qipan_games::Forfeit;

use crate::draft::Draft;
use crate::{CorruptLog, Decision, Event, PlayerId, Refusal, Table, Timestamp, Uptime};

impl Table {
    /// The player loses as one who has left for good. It is refused if they are not playing.
    pub fn remove(&self, player: PlayerId, now: Timestamp, uptime: &Uptime) -> Result<Decision, CorruptLog> {
        let held = self.charter().seats_of(player);
        if held.intersection(self.playing()).is_empty() {
            return Ok(Decision::Refuse(Refusal::SeatOut));
        }
        let mut draft = Draft::open(self, now, uptime)?;
        if draft.is_flag_down() {
            return Ok(Decision::Overdue);
        }
        while let Some(seat) = held.intersection(draft.table.playing()).minus(draft.table.removed).first() {
            draft.add(Event::Removed { seat })?;
            draft.add(if draft.table.awaited().is_empty() {
                Event::Forfeited { seat, cause: Forfeit::Left }
            } else {
                Event::NoShow { seats: seat.into() }
            })?;
        }
        Ok(Decision::Append(Box::new(draft.close(None))))
    }
}
