//! Actions as players write them, such as `炮二平五` and `Nf3`, beside the canonical text that logs keep.
//!
//! [`State::written`] writes the last action, and [`State::play_written`] reads one.
//!
//! ```
//! use qipan_games::{FastChance, Preference, Seat, Viewpoint, registry};
//!
//! let (game, chance) = (registry::find("xiangqi")?, &mut FastChance::new(1));
//! let mut state = game.start(&game.default_options(), None, chance)?;
//! assert_eq!(state.play_written(Seat::FIRST, "炮二平五", chance)?, "h2e2");
//! let notation = Preference::default().in_language("en-GB").choose(game);
//! assert_eq!(state.written(Viewpoint::Spectator, notation).as_deref(), Some("C2.5"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod characters;
mod preference;

use std::fmt;

pub use self::preference::{BadPreference, Preference};
pub use crate::games::written::{chess, shogi, xiangqi};
use crate::state::MAX_ACTION_BYTES;
use crate::{ActionError, Chance, Game, Message, Name, Outcome, Report, Rule, Seat, State, View, Viewpoint};

/// One way to write a game's actions.
pub struct Notation {
    pub id: &'static str,
    pub name: Name,
    /// The language ranges whose readers get it by default. `*` stands for any other language.
    pub languages: &'static [&'static str],
    /// Absent for the canonical text.
    pub(crate) write: Option<Writer>,
}

/// Gives `None` for an action that has only its canonical text, such as a claim.
type Writer = fn(&Seen<'_>) -> Option<String>;

/// All that a notation is given: what one viewer knows just after an action. So it cannot give a secret away.
pub(crate) struct Seen<'a> {
    pub seat: Seat,
    /// The canonical text.
    pub action: &'a str,
    pub report: &'a Report,
    pub view: &'a View,
    pub outcome: Option<&'a Outcome>,
}

impl Seen<'_> {
    pub fn has_fact(&self, name: &str) -> bool {
        self.report.facts.iter().any(|(other, _)| *other == name)
    }
}

impl Notation {
    pub const CANONICAL: &Self =
        &Self {
            id: "canonical", name: Name::new("Canonical", "标准记法", "標準記法"), languages: &[], write: None
        };

    fn text(&self, seen: &Seen<'_>) -> String {
        self.write.and_then(|write| write(seen)).unwrap_or_else(|| seen.action.to_owned())
    }
}

/// Only notations of one game are compared.
impl PartialEq for Notation {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Notation {}

impl fmt::Debug for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id)
    }
}

impl Game {
    /// The default comes first, and the canonical text last.
    pub fn notations(&self) -> impl Iterator<Item = &'static Notation> + use<> {
        self.notations.iter().chain([Notation::CANONICAL])
    }

    pub fn notation(&self, id: &str) -> Option<&'static Notation> {
        self.notations().find(|notation| notation.id == id)
    }

    pub fn default_notation(&self) -> &'static Notation {
        self.notations.first().unwrap_or(Notation::CANONICAL)
    }
}

impl State {
    /// The last action in one of the game's notations, if `viewpoint` saw it. Ask before any other change.
    pub fn written(&self, viewpoint: Viewpoint, notation: &Notation) -> Option<String> {
        self.with_seen(viewpoint, |seen| notation.text(seen))
    }

    /// As [`State::written`], in each of [`Game::notations`] but the canonical text.
    pub fn written_in_each(&self, viewpoint: Viewpoint, game: &Game) -> Vec<String> {
        let write = |seen: &Seen<'_>| game.notations.iter().map(|notation| notation.text(seen)).collect();
        (!game.notations.is_empty()).then(|| self.with_seen(viewpoint, write)).flatten().unwrap_or_default()
    }

    /// As [`State::written`], for a caller that has the viewpoint's view and report already.
    pub(crate) fn written_from(
        &self,
        viewpoint: Viewpoint,
        view: &View,
        report: &Report,
        notation: &Notation,
    ) -> Option<String> {
        if viewpoint == Viewpoint::Truth {
            return self.written(viewpoint, notation);
        }
        let (seat, action) = (self.last_seat()?, report.action.as_deref()?);
        Some(notation.text(&Seen { seat, action, report, view, outcome: self.outcome() }))
    }

    fn with_seen<T>(&self, viewpoint: Viewpoint, write: impl FnOnce(&Seen<'_>) -> T) -> Option<T> {
        let seat = self.last_seat()?;
        // The truth is written as the seat wrote it, so that a text does not change when the game ends.
        let viewpoint = if viewpoint == Viewpoint::Truth { Viewpoint::Seat(seat) } else { viewpoint };
        let report = self.report_from(viewpoint);
        let action = report.action.as_deref()?;
        Some(write(&Seen { seat, action, report: &report, view: &self.view_from(viewpoint), outcome: self.outcome() }))
    }

    /// The canonical text of each legal action that `text` may mean in the players' notations, or `None` if it is in
    /// none of them. An illegal action is given only if it is the one candidate, so that playing it names the rule.
    pub fn readings(&self, seat: Seat, text: &str) -> Option<Vec<String>> {
        (self.to_act().contains(seat) && text.len() <= MAX_ACTION_BYTES)
            .then(|| self.read(seat, &characters::compact(text)))?
    }

    /// As [`State::play`], for text in any of the game's notations. The canonical text of a legal action always means
    /// that action.
    pub fn play_written(&mut self, seat: Seat, text: &str, chance: &mut dyn Chance) -> Result<String, ActionError> {
        self.play(seat, text, chance).or_else(|refusal| {
            let Some(readings) = self.readings(seat, text) else { return Err(refusal) };
            let played = match readings.as_slice() {
                [] => Err(ActionError::illegal(Rule::new("no-such-move", "no piece can make this move"))),
                [action] => self.play(seat, action, chance),
                [one, other, ..] => {
                    let rule = Message::new("ambiguous-move", format!("ambiguous: it fits both {one} and {other}"));
                    Err(ActionError::illegal(rule.with("one", one).with("other", other)))
                }
            };
            played.map_err(|error| if matches!(refusal, ActionError::Malformed(..)) { error } else { refusal })
        })
    }
}
