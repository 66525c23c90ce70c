//! Each game's engine protocol and conventions. No other module here knows a game's id.

use qipan_games::Game;

use crate::EngineError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Uci,
    Usi,
    Gtp,
}

#[derive(Debug)]
pub struct Dialect {
    game: &'static str,
    pub(crate) protocol: Protocol,
    /// The value of `UCI_Variant`, for an engine that has that option.
    pub(crate) variant: &'static str,
    /// Our ranks count from 0, as those of an engine for this game alone do. One with variants counts from 1.
    pub(crate) has_rank_zero: bool,
    /// The game options that give the rules that engines know, with no automatic endings.
    pub(crate) known_rules: &'static [(&'static str, &'static str)],
    /// The game options without which FEN's count of quiet plies draws no game, though engines think that it does.
    pub(crate) counting_rules: &'static [(&'static str, &'static str)],
    /// The lead, in the engine's units, at which a side wins about three games of four.
    pub(crate) clear_lead: f64,
}

const CHESS: Dialect = Dialect {
    game: "chess",
    protocol: Protocol::Uci,
    variant: "chess",
    has_rank_zero: false,
    known_rules: &[],
    counting_rules: &[],
    clear_lead: 300.0,
};

static DIALECTS: [Dialect; 4] = [
    CHESS,
    Dialect {
        game: "xiangqi",
        variant: "xiangqi",
        has_rank_zero: true,
        known_rules: &[("rules", "standard"), ("auto-end", "false")],
        counting_rules: &[("rules", "standard"), ("auto-end", "true")],
        ..CHESS
    },
    Dialect { game: "shogi", protocol: Protocol::Usi, variant: "shogi", clear_lead: 600.0, ..CHESS },
    Dialect { game: "go", protocol: Protocol::Gtp, variant: "go", clear_lead: 20.0, ..CHESS },
];

impl Dialect {
    pub fn of(game: &Game) -> Result<&'static Self, EngineError> {
        DIALECTS.iter().find(|dialect| dialect.game == game.id).ok_or_else(|| EngineError::UnsupportedGame {
            game: game.id.to_owned(),
            covered: DIALECTS.iter().map(|dialect| dialect.game).collect::<Vec<_>>().join(", "),
        })
    }
}
