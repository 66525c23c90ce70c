//! Every game, by id.

use std::sync::OnceLock;

use crate::error::quoted;
use crate::games::GAMES;
use crate::{Game, SetupError};

/// See [`crate::testing::register_unlisted`].
pub(crate) static UNLISTED: OnceLock<Game> = OnceLock::new();

pub fn all() -> &'static [&'static Game] {
    GAMES
}

pub fn find(id: &str) -> Result<&'static Game, SetupError> {
    let id = id.trim();
    GAMES
        .iter()
        .copied()
        .chain(UNLISTED.get())
        .find(|game| game.id.eq_ignore_ascii_case(id))
        .ok_or_else(|| SetupError::UnknownGame(quoted(id)))
}
