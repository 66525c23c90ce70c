//! The parts of a summary that follow from the rest of its game.

use std::collections::BTreeMap;

use qipan_records::{is_tagged_as_program, tagged_rating};
use qipan_table::Table;
use qipan_wire::{archive, pb};

use crate::date;

/// Fills in the revision, the bots, and what a record's tags say of its date and ratings. `table` is the game's fold.
pub fn complete(summary: &mut pb::GameSummary, notes: Option<&pb::Notes>, table: &Table) {
    let (no_tags, game, end) = (BTreeMap::new(), table.charter().terms.game, table.true_state());
    let tags = notes.map_or(&no_tags, |notes| &notes.tags);
    (summary.revision, summary.undated) = (table.revision(), date::is_undated(table, tags));
    for (seat, seated) in table.charter().seats().iter().zip(&mut summary.seats) {
        seated.rating_before = seated.rating_before.or_else(|| tagged_rating(game, tags, end, seat));
        seated.bot |= archive::is_bot(&seated.player_id)
            || archive::is_bot(&seated.claimed_player_id)
            || is_tagged_as_program(game, tags, end, seat);
    }
}
