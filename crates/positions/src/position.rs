//! The position that a caller asks about.

use qipan_export::Next;
use qipan_games::{Game, LoggedChance, Options, Seat, State};
use qipan_table::Refusal;
use qipan_wire::{ApiError, field, pb};

use crate::Key;

const MAX_ACTIONS: usize = 500;

#[derive(Clone, Debug)]
pub struct Position {
    pub game: &'static Game,
    pub state: State,
    pub seats: usize,
    /// Empty if the deal was left open.
    pub text: String,
    /// Set if any position counts that this seat cannot tell from it at a glance.
    seen_by: Option<Seat>,
    pub key: Key,
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Position {
    pub fn new(game: &'static Game, state: State, seats: usize, seen_by: Option<u32>) -> Result<Self, ApiError> {
        let seen_by = seen_by.map(field::seat).transpose()?;
        if seen_by.is_some_and(|seat| !state.to_act().contains(seat)) {
            return Err(ApiError::field("seen_by", "must be a seat that is to act in the position"));
        }
        // Without secrets, a seat sees the truth.
        let seen_by = seen_by.filter(|_| game.traits.hidden_information);
        let key = seen_by.map_or_else(|| Key::of_truth(game, &state), |seat| Key::of_view(game, &state, seat));
        Ok(Self { game, text: state.position(), state, seats, seen_by, key })
    }

    pub(crate) fn parse(game: &'static Game, options: &Options, asked: &pb::PositionFilter) -> Result<Self, ApiError> {
        if asked.actions.len() > MAX_ACTIONS {
            return Err(ApiError::field("actions", format_args!("may be at most {MAX_ACTIONS}")));
        }
        let text = Some(asked.text.trim_start_matches('\u{feff}').trim()).filter(|text| !text.is_empty());
        let mut deal = LoggedChance::new(&[]);
        let mut state = game.start(options, text, &mut deal)?;
        // Every deal looks the same until somebody acts.
        let is_deal_unseen = game.traits.hidden_information && asked.seen_by.is_some() && asked.actions.is_empty();
        if !deal.fitted() && !is_deal_unseen {
            return Err(ApiError::field("position", "is needed as text, since this game starts with a shuffle"));
        }
        for (index, action) in asked.actions.iter().enumerate() {
            let place = |error: ApiError| error.within(format_args!("action {}", index + 1), index);
            let (seat, mut chance) = (state.to_act().first().unwrap_or(Seat::FIRST), LoggedChance::new(&[]));
            state.play_written(seat, action, &mut chance).map_err(|error| place(Refusal::Action(error).into()))?;
            if !chance.fitted() {
                return Err(place(ApiError::field("actions", "may not roll or shuffle: give the position as text")));
            }
        }
        let position = Self::new(game, state, game.layout(options)?.seats(), asked.seen_by)?;
        Ok(if deal.fitted() { position } else { Self { text: String::new(), ..position } })
    }

    /// `None` unless a game that played `next` from `state` counts as having been here. Then, what it counts as playing.
    pub(crate) fn visit<'a>(&self, state: &State, next: Next<'a>) -> Option<Next<'a>> {
        match self.seen_by {
            None => (Key::of_truth(self.game, state) == self.key).then_some(next),
            Some(seat) => (state.to_act().contains(seat) && Key::of_view(self.game, state, seat) == self.key)
                .then_some(own(next, seat)),
        }
    }
}

/// While seats act at once, a seat may see a position that another acts in.
pub(crate) fn own(next: Next<'_>, seat: Seat) -> Next<'_> {
    next.filter(|(actor, _)| *actor == seat)
}

/// Actions as a record prints them, without move numbers such as `1.` and `3...`. It splits at spaces, but not at the one
/// that Japanese records put after 同.
pub fn split_actions(text: &str) -> Vec<String> {
    let without_number = |word: &str| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let action = if rest.starts_with('.') { rest.trim_start_matches('.') } else { word };
        (!action.is_empty()).then(|| action.to_owned())
    };
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ").replace("同 ", "同");
    text.split(' ').filter_map(without_number).collect()
}
