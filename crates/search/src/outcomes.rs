//! What chance may make of a move, and what it did make of one.

use qipan_games::{Model, Move, Seat, State};

/// Each outcome that may happen, with its chance. A move that is not up to chance has one.
pub(crate) fn possible(model: &dyn Model, played: Move) -> Vec<(usize, f32)> {
    if !played.is_chance {
        return vec![(0, 1.0)];
    }
    model.outcomes(played).into_iter().enumerate().filter(|(_, chance)| *chance > 0.0).collect()
}

/// The outcome by which a move of `seat` led to `after`. `None` unless it was up to chance.
pub(crate) fn actual(model: &mut dyn Model, played: Move, seat: Seat, after: &State) -> Option<usize> {
    model.outcome_of(played, &after.true_report().filter(|_| played.is_chance)?).or_else(|| {
        let key = after.model(seat).key();
        possible(model, played).into_iter().map(|(outcome, _)| outcome).find(|outcome| {
            model.make(played, *outcome);
            let is_it = model.key() == key;
            model.unmake();
            is_it
        })
    })
}
