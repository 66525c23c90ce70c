//! A module for each game or family, and the list that registers them.

mod tic_tac_toe;

use crate::Game;

#[rustfmt::skip]
pub(crate) static GAMES: &[&Game] = &[
    &tic_tac_toe::GAME,
];
