//! Every game, by id.

use crate::error::quoted;
use crate::games::GAMES;
use crate::{Game, SetupError};

pub fn all() -> &'static [&'static Game] {
    GAMES
}

pub fn find(id: &str) -> Result<&'static Game, SetupError> {
    let id = id.trim();
    GAMES
        .iter()
        .copied()
        .find(|game| game.id.eq_ignore_ascii_case(id))
        .ok_or_else(|| SetupError::UnknownGame(quoted(id)))
}
