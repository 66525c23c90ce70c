//! Turns games into a segment of the index.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};

use qipan_export::{entries, replay_main_line};
use qipan_games::{Game, Seat, SetupError, registry};
use qipan_records::{Cause, Fault};
use qipan_wire::internal::{PositionBlock, SegmentGames};
use qipan_wire::pb;

use crate::block::{Posting, encode};
use crate::facts::GameList;
use crate::position::own;
use crate::{Key, KeyRange};

/// The index holds the position before each of a game's first actions. An opening position can come again at any ply,
/// so a search must replay every game that is longer; this is long enough that few games of people are.
pub const INDEXED_PLIES: u32 = 400;

struct Visit {
    key: Key,
    /// The action is a range of [`SegmentBuilder::actions`].
    next: Option<(Seat, Range<usize>)>,
    number: i64,
}

#[derive(Default)]
pub struct SegmentBuilder {
    visits: Vec<Visit>,
    actions: String,
    games: GameList,
}

impl SegmentBuilder {
    /// `number` is that of the game's result, and must grow from game to game. A game that fails adds nothing.
    pub fn add(&mut self, number: i64, game: &pb::ArchivedGame) -> Result<(), Fault> {
        let rules = rules_of(game).map_err(Cause::invalid_log)?;
        let (log, mut visits, mut visited) = (entries(game)?, Vec::new(), HashSet::new());
        replay_main_line(&log, |state, next| {
            if state.plies() >= INDEXED_PLIES {
                visits.push((Key::of_long_games(rules), None));
                return ControlFlow::Break(());
            }
            let viewers = state.to_act().iter().filter(|_| rules.traits.hidden_information);
            let views = viewers.map(|seat| (Key::of_view(rules, state, seat), own(next, seat)));
            visits.extend(views.chain([(Key::of_truth(rules, state), next)]).filter(|(key, _)| visited.insert(*key)));
            ControlFlow::Continue(())
        })?;
        for (key, next) in visits {
            let start = self.actions.len();
            self.actions.extend(next.map(|(_, action)| action));
            self.visits.push(Visit { key, next: next.map(|(seat, _)| (seat, start..self.actions.len())), number });
        }
        self.games.add(number, game);
        Ok(())
    }

    /// Lists a game that cannot be replayed with the long ones, so that a search tries it again and reports it.
    pub fn add_unreadable(&mut self, number: i64, summary: pb::GameSummary) {
        let game = pb::ArchivedGame { summary: Some(summary), ..Default::default() };
        self.visits.extend(rules_of(&game).map(|rules| Visit { key: Key::of_long_games(rules), next: None, number }));
        self.games.add(number, &game);
    }

    /// Its games, and its blocks in the order of their keys.
    pub fn finish(self) -> (SegmentGames, Vec<(KeyRange, PositionBlock)>) {
        let posting = |Visit { key, next, number }| Posting {
            key,
            next: next.map(|(seat, text)| (seat, &self.actions[text])),
            number,
        };
        let mut postings: Vec<_> = self.visits.into_iter().map(posting).collect();
        postings.sort_unstable();
        (self.games.list, encode(&postings))
    }
}

fn rules_of(game: &pb::ArchivedGame) -> Result<&'static Game, SetupError> {
    registry::find(game.summary.as_ref().and_then(|summary| summary.terms.as_ref()).map_or("", |terms| &terms.game))
}
