//! What one ending does to its players' ratings.

use qipan_table::{CorruptLog, PlayerId, Timestamp};
use qipan_wire::pb;

use crate::skill;
use crate::store::{INITIAL_SKILL, PlayerRecords, Rating, RatingEntry, Settlement};

/// A game is rated from the skills that its players had when it was first rated. A correction rates it from those
/// again, and moves each rating by the difference.
pub(crate) fn settle(
    Settlement { position, ending, effects }: &mut Settlement,
    records: &mut PlayerRecords,
) -> Result<(), CorruptLog> {
    let (is_correction, was_rated) = (!effects.skills_before.is_empty(), !effects.skills_after.is_empty());
    let mut take = |&player: &PlayerId| {
        let game = ending.game.clone();
        let new = |game| Rating {
            player,
            game,
            skill: INITIAL_SKILL,
            games: 0,
            as_of: Timestamp(0),
            established_until: None,
        };
        records.ratings.remove(&(player, game.clone())).unwrap_or_else(|| new(game))
    };
    let mut ratings: Vec<_> = ending.players.iter().map(&mut take).collect();
    if !is_correction {
        let ended_at = Timestamp(ending.result.end_time_ms);
        for rating in &mut ratings {
            rating.skill = skill::aged(rating.skill, ended_at.since(rating.as_of));
            rating.as_of = rating.as_of.max(ended_at);
            effects.skills_before.push(rating.skill);
        }
    }
    let (before, is_rated) = (&effects.skills_before, ending.result.rated);
    let from = if was_rated { &effects.skills_after } else { before };
    if before.len() != ratings.len() || from.len() != ratings.len() {
        return Err(CorruptLog("its effects on ratings do not fit its seats"));
    }
    let to = if is_rated { skill::after_game(before, &ending.teams, &ending.outcome.ranks) } else { before.clone() };
    for (mut rating, (from, to)) in ratings.into_iter().zip(from.iter().zip(&to)) {
        let (old, new) = (rating.skill, skill::shifted(rating.skill, *from, *to));
        rating.skill = new;
        rating.games = (rating.games + u32::from(is_rated)).saturating_sub(was_rated.into());
        rating.established_until = skill::established_for(new, rating.games).map(|idle| rating.as_of + idle);
        let change = pb::RatingChange {
            rating_before: old.rating,
            rating_after: new.rating,
            deviation_before: old.deviation,
            deviation_after: new.deviation,
        };
        ending.result.rating_changes.push(change);
        records.history.push(RatingEntry {
            player: rating.player,
            game: rating.game.clone(),
            result_number: position.number,
            game_id: ending.id,
            settled_at: position.at,
            change,
            is_correction,
        });
        records.ratings.insert((rating.player, rating.game.clone()), rating);
    }
    effects.skills_after = if is_rated { to } else { Vec::new() };
    Ok(())
}
