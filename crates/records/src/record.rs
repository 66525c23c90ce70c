//! A game that has been checked against its rules.

use std::collections::BTreeMap;

use qipan_games::{
    Chance, FastChance, Forfeit, Game, LoggedChance, Millis, Options, Seat, SeatSet, Setup, SetupError, State,
};

use crate::replay::{apply, refused};
use crate::{Draft, Fault, Move, Remark};

/// Everything about a game but its actions.
#[derive(Clone, Debug)]
pub struct Header {
    pub game: &'static Game,
    /// Of the game's rules.
    pub revision: u32,
    /// The game's UUID on the platform that wrote the record.
    pub id: Option<String>,
    pub options: Options,
    /// Where play starts, if not as usual.
    pub position: Option<String>,
    /// By seat. An unknown name is empty.
    pub players: Vec<String>,
    /// The seats that the platform's bots held.
    pub bots: SeatSet,
    /// Absent if the game is unfinished or its result unknown.
    pub ending: Option<Ending>,
    /// Under their PGN names where they have one: `Event`, `Site`, `Date`, `Round`.
    pub tags: BTreeMap<String, String>,
    /// Comes before the first action.
    pub comment: String,
    /// Every outcome that the rules drew, in order: the deal, then the dice.
    pub chance: Vec<u32>,
}

impl Header {
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), SetupError> {
        let given: Vec<(&str, &str)> = self.options.iter().collect();
        self.options = self.game.options(given.into_iter().chain([(name, value)]))?;
        Ok(())
    }

    /// The state before the first action, under the header's revision of the rules.
    pub fn start(&self, chance: &mut dyn Chance) -> Result<State, SetupError> {
        let Self { game, revision, options, position, .. } = self;
        game.start_from(Setup { revision: *revision, options, position: position.as_deref(), chance })
    }

    /// Whether the rules accept this as the start position.
    pub(crate) fn can_start_from(&self, position: &str) -> bool {
        let (revision, options, chance) = (self.revision, &self.options, &mut FastChance::new(0));
        self.game.start_from(Setup { revision, options, position: Some(position), chance }).is_ok()
    }

    pub(crate) fn player(&self, seat: Seat) -> &str {
        self.players.get(seat.index()).map_or("", String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    /// Empty in a draw.
    pub winners: SeatSet,
    /// Lower-case words joined by hyphens, such as `resignation`. Empty if unknown.
    pub reason: String,
    /// By how many points, in a game that was counted.
    pub margin: Option<f64>,
}

impl Ending {
    pub fn win(winner: Seat, reason: &str) -> Self {
        Self { winners: winner.into(), ..Self::draw(reason) }
    }

    pub fn draw(reason: &str) -> Self {
        Self { winners: SeatSet::EMPTY, reason: reason.to_owned(), margin: None }
    }

    /// `lead` is the first seat's score less the second's.
    pub(crate) fn by_lead(lead: f64, reason: &str) -> Self {
        if lead == 0.0 {
            return Self::draw(reason);
        }
        Self { margin: Some(lead.abs()), ..Self::win(if lead > 0.0 { Seat::FIRST } else { Seat::SECOND }, reason) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    pub seat: Seat,
    /// Canonical text, or `forfeit:` and its cause where a seat dropped out or lost a turn.
    pub action: String,
    pub comment: String,
    pub think: Option<Millis>,
}

/// Every action is legal, and no text holds a control character but for the line breaks of comments.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) header: Header,
    pub(crate) plies: Vec<Ply>,
    /// Whether some action was not by the lowest of the seats that could act.
    pub(crate) needs_seats: bool,
    pub(crate) remarks: Vec<Remark>,
}

impl Record {
    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// Whether the file had side lines, which were left out.
    pub fn had_side_lines(&self) -> bool {
        self.remarks.contains(&Remark::SideLines)
    }

    /// What the reader left out or found odd.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// Its names, tags and comments.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        let Header { players, tags, comment, .. } = &self.header;
        let comments = self.plies.iter().map(|ply| &ply.comment).chain([comment]);
        players.iter().chain(tags.keys()).chain(tags.values()).chain(comments).map(String::as_str)
    }

    /// The state before the first action.
    pub fn start(&self) -> Result<State, SetupError> {
        self.header.start(&mut LoggedChance::new(&self.header.chance))
    }

    /// Visits each ply with the state before it, and returns the last state.
    pub fn replay(&self, mut visit: impl FnMut(&State, &Ply) -> Result<(), Fault>) -> Result<State, Fault> {
        let mut chance = LoggedChance::new(&self.header.chance);
        let mut state = self.header.start(&mut chance)?;
        for ply in &self.plies {
            visit(&state, ply)?;
            apply(&mut state, ply.seat, &ply.action, &mut chance).map_err(|error| refused(&ply.action, error))?;
        }
        Ok(state)
    }

    /// What `describe` makes of the state just after each ply.
    pub(crate) fn after_each<T>(&self, describe: impl Fn(&State) -> T) -> Result<Vec<T>, Fault> {
        let mut described = Vec::with_capacity(self.plies.len() + 1);
        let last = self.replay(|state, _| {
            described.push(describe(state));
            Ok(())
        })?;
        described.push(describe(&last));
        Ok(described.split_off(1))
    }

    pub fn to_draft(&self) -> Draft<'_> {
        let mut draft = Draft::new(self.header.game);
        draft.header = self.header.clone();
        draft.set_revision(self.header.revision);
        draft.moves.extend(self.plies.iter().map(|ply| Move {
            seat: Some(ply.seat),
            comment: ply.comment.clone(),
            think: ply.think,
            ..Move::new(ply.action.as_str())
        }));
        draft
    }

    /// The game without the claim or forfeit that ends it, if one does: most formats have only the result for that.
    pub(crate) fn without_final_claim(&self) -> Option<Self> {
        let last = self
            .plies
            .last()
            .filter(|ply| ply.action.starts_with("claim") || ply.action.starts_with(Forfeit::PREFIX))?;
        let mut shorter = self.clone();
        shorter.plies.pop();
        let intended = last.action.strip_prefix("claim:");
        shorter.plies.extend(intended.map(|action| Ply { action: action.to_owned(), ..last.clone() }));
        Some(shorter)
    }
}
