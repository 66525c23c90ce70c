//! What an abort or a no-show does to its player's wait before the next rated game.

use qipan_games::Millis;
use qipan_table::Timestamp;

use crate::store::{Cooldown, PlayerRecords, Settlement};

/// One abort or no-show is forgiven in each period of this length.
const FORGIVEN_AFTER: Millis = Millis::minutes(8 * 60);
/// This many unforgiven ones cause no wait.
const FREE: u64 = 2;
const FIRST_WAIT: Millis = Millis::minutes(1);
/// The wait doubles with each further abort or no-show. Counting stops here, when it is about four hours.
const MOST_COUNTED: u64 = 11;

pub(crate) fn settle(Settlement { position, ending, .. }: &Settlement, records: &mut PlayerRecords) {
    for player in &ending.at_fault {
        let cooldown = records.cooldowns.entry(*player).or_default();
        *cooldown = after_one_more(*cooldown, position.at);
    }
}

fn after_one_more(Cooldown { forgiven, until }: Cooldown, now: Timestamp) -> Cooldown {
    let owed = (forgiven.since(now) + FORGIVEN_AFTER).min(Millis(FORGIVEN_AFTER.0 * MOST_COUNTED));
    let doublings = owed.0.div_ceil(FORGIVEN_AFTER.0).checked_sub(FREE + 1);
    let wait_ends = doublings.map(|doublings| now + Millis(FIRST_WAIT.0 << doublings));
    Cooldown { forgiven: now + owed, until: wait_ends.map_or(until, |end| end.max(until)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The minutes to wait after an abort at each of these hours.
    fn waits(hours: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let mut cooldown = Cooldown::default();
        let wait = |hour| {
            let now = Timestamp(0) + Millis::minutes(hour * 60);
            cooldown = after_one_more(cooldown, now);
            cooldown.until.since(now).0 / 60_000
        };
        hours.into_iter().map(wait).collect()
    }

    #[test]
    fn two_are_free_and_then_the_wait_doubles_up_to_a_bound() {
        assert_eq!(waits([0; 13]), [0, 0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 256, 256]);
    }

    #[test]
    fn one_is_forgiven_every_eight_hours() {
        assert_eq!(waits([0, 8, 16, 24, 32]), [0; 5]);
        assert_eq!(waits([0, 0, 0, 0, 8, 40]), [0, 0, 1, 2, 2, 0]);
    }
}
