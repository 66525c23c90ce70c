//! Which finished games are wanted. The archive puts the same conditions into SQL.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use qipan_export::{Next, entries, replay_main_line};
use qipan_games::{Game, Options, Seat, State};
use qipan_records::{Cause, Fault};
use qipan_table::{PlayerId, Timestamp, TournamentId};
use qipan_wire::pb::ResultFilter;
use qipan_wire::{ApiError, archive, field, pb, terms};

use crate::pattern::Pattern;
use crate::{Facts, Position, speed};

const MAX_PLAYERS: usize = Seat::LIMIT;
const MAX_REASONS: usize = 20;
const MAX_SPEEDS: usize = 20;

/// How a game must have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutcomeFilter {
    BySomebody,
    Drawn,
    NoResult,
    ByFirstPlayer,
    AgainstFirstPlayer,
}

/// A game passes if it agrees with every field that is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameFilter {
    pub game: Option<&'static str>,
    /// With canonical values, or `None` for a default that is not stored.
    pub options: Vec<(&'static str, Option<String>)>,
    pub players: Vec<PlayerId>,
    pub imported_name: Option<String>,
    pub importer: Option<PlayerId>,
    pub imported: Option<bool>,
    pub tournament: Option<TournamentId>,
    pub rated: Option<bool>,
    pub bots: Option<bool>,
    pub min_rating: Option<f64>,
    pub max_rating: Option<f64>,
    pub outcome: Option<OutcomeFilter>,
    pub winning_seat: Option<Seat>,
    pub reasons: Vec<String>,
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
    pub min_plies: Option<u32>,
    pub max_plies: Option<u32>,
    pub speeds: Vec<pb::Speed>,
    pub target: Option<Target>,
}

/// What a game must have come to at some ply.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Position(Position),
    Pattern(Pattern),
}

impl Target {
    fn parse(filter: &pb::GameFilter, game: Option<(&'static Game, &Options)>) -> Result<Option<Self>, ApiError> {
        Ok(Some(match (&filter.position, &filter.pattern, game) {
            (None, None, _) => return Ok(None),
            (Some(_), Some(_), _) => return Err(ApiError::field("pattern", "cannot go with a position")),
            (.., None) => return Err(ApiError::field("game", "is needed for a position or a pattern")),
            (Some(asked), _, Some((game, options))) => Self::Position(Position::parse(game, options, asked)?),
            (_, Some(asked), Some((game, options))) => {
                Self::Pattern(Pattern::parse(game, &game.layout(options)?, asked)?)
            }
        }))
    }
}

impl GameFilter {
    pub fn parse(filter: Option<pb::GameFilter>) -> Result<Self, ApiError> {
        let filter = filter.unwrap_or_default();
        let require = |holds: bool, name, cause: &str| if holds { Ok(()) } else { Err(ApiError::field(name, cause)) };
        let game = field::game_filter(filter.game.trim())?;
        require(game.is_some() || filter.options.is_empty(), "options", "need a game")?;
        require(filter.player_ids.len() <= MAX_PLAYERS, "player_ids", &format!("may be at most {MAX_PLAYERS}"))?;
        require(filter.reasons.len() <= MAX_REASONS, "reasons", &format!("may be at most {MAX_REASONS}"))?;
        require(filter.speeds.len() <= MAX_SPEEDS, "speeds", &format!("may be at most {MAX_SPEEDS}"))?;
        let is_text = |text: &String| !text.contains(char::is_control);
        require(filter.reasons.iter().all(is_text), "reasons", "must have no control character")?;
        require(is_text(&filter.imported_name), "imported_name", "must have no control character")?;
        for (name, rating) in [("min_rating", filter.min_rating), ("max_rating", filter.max_rating)] {
            require(rating.is_none_or(f64::is_finite), name, "must be a number")?;
        }
        let outcome =
            match ResultFilter::try_from(filter.result).map_err(|_| ApiError::field("result", "is not known"))? {
                ResultFilter::Unspecified => None,
                ResultFilter::Decisive => Some(OutcomeFilter::BySomebody),
                ResultFilter::Draw => Some(OutcomeFilter::Drawn),
                ResultFilter::None => Some(OutcomeFilter::NoResult),
                ResultFilter::Won => Some(OutcomeFilter::ByFirstPlayer),
                ResultFilter::Lost => Some(OutcomeFilter::AgainstFirstPlayer),
            };
        let needs_player = matches!(outcome, Some(OutcomeFilter::ByFirstPlayer | OutcomeFilter::AgainstFirstPlayer));
        require(!needs_player || !filter.player_ids.is_empty(), "result", "needs a player to have won or lost")?;

        let options = game.map(|game| game.options(&filter.options)).transpose()?;
        let is_asked = |name: &str| filter.options.keys().any(|asked| asked.trim().eq_ignore_ascii_case(name));
        let asked = options.iter().flat_map(|options| options.all()).filter(|(name, _)| is_asked(name));
        let written =
            |name| options.as_ref()?.iter().find(|(written, _)| *written == name).map(|(_, value)| value.to_owned());
        Ok(Self {
            game: game.map(|game| game.id),
            options: asked.map(|(name, _)| (name, written(name))).collect(),
            players: filter.player_ids.iter().map(|id| field::id("player_ids", id)).collect::<Result<_, _>>()?,
            imported_name: Some(filter.imported_name.trim().to_owned()).filter(|name| !name.is_empty()),
            importer: field::optional_id("importer_id", &filter.importer_id)?,
            imported: filter.imported,
            tournament: field::optional_id("tournament_id", &filter.tournament_id)?,
            rated: filter.rated,
            bots: filter.bots,
            min_rating: filter.min_rating,
            max_rating: filter.max_rating,
            outcome,
            winning_seat: filter.winning_seat.map(field::seat).transpose()?,
            reasons: filter.reasons.iter().map(|reason| reason.trim().to_lowercase()).collect(),
            from: filter.from_time_ms.map(Timestamp),
            to: filter.to_time_ms.map(Timestamp),
            min_plies: filter.min_plies,
            max_plies: filter.max_plies,
            speeds: filter.speeds.iter().map(|speed| field::choice("speeds", *speed)).collect::<Result<_, _>>()?,
            target: Target::parse(&filter, game.zip(options.as_ref()))?,
        })
    }

    /// The explorer's filter, and its position, which is by default the start.
    pub fn parse_to_explore(mut filter: pb::GameFilter) -> Result<(Self, Position), ApiError> {
        if filter.pattern.is_none() {
            filter.position.get_or_insert_default();
        }
        let mut filter = Self::parse(Some(filter))?;
        match filter.target.take() {
            Some(Target::Position(position)) => Ok((filter, position)),
            _ => Err(ApiError::field("pattern", "cannot be explored: count, search or export by it")),
        }
    }

    /// Whether it asks what only a game's log and notes can tell: a position, a pattern or a speed.
    pub fn needs_log(&self) -> bool {
        self.target.is_some() || !self.speeds.is_empty()
    }

    /// Whether it asks more of a game's summary than [`Facts`] and a variant can tell.
    pub fn needs_summary(&self) -> bool {
        let by_people = !self.players.is_empty() || self.imported_name.is_some() || self.bots.is_some();
        let by_source = self.importer.is_some() || self.tournament.is_some();
        by_people || by_source || !self.reasons.is_empty() || self.min_plies.or(self.max_plies).is_some()
    }

    /// Tests every condition, by replaying the game if need be.
    pub fn passes(&self, game: &pb::ArchivedGame) -> Result<bool, Fault> {
        Ok(self.passes_all_but_target(game) && self.passes_log(game)?)
    }

    pub(crate) fn passes_all_but_target(&self, game: &pb::ArchivedGame) -> bool {
        let Some((summary, terms)) = game.summary.as_ref().and_then(|it| Some((it, it.terms.as_ref()?))) else {
            return false;
        };
        self.passes_variant(&terms.game, &terms.options)
            && self.passes_facts(&Facts::of(game))
            && self.passes_summary(summary)
    }

    /// Tests the conditions of [`GameFilter::needs_log`].
    pub fn passes_log(&self, game: &pb::ArchivedGame) -> Result<bool, Fault> {
        let found = |is_there| if is_there { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let find = |test: &dyn Fn(&State, Next<'_>) -> bool| {
            Ok(replay_main_line(&entries(game)?, |state, next| found(test(state, next)))?.is_some())
        };
        match &self.target {
            _ if !self.passes_speed(speed::of(game)) => Ok(false),
            None => Ok(true),
            Some(Target::Position(position)) => find(&|state, next| position.visit(state, next).is_some()),
            Some(Target::Pattern(pattern)) => {
                let terms = game.summary.as_ref().and_then(|summary| summary.terms.clone()).unwrap_or_default();
                let terms = terms::decode(&terms).map_err(|error| Cause::invalid_log(error.message))?;
                let layout = terms.game.layout(&terms.options).map_err(Cause::invalid_log)?;
                pattern.on(&layout.board).map_or(Ok(false), |fits| find(&|state, _| fits(state)))
            }
        }
    }

    pub fn passes_speed(&self, speed: pb::Speed) -> bool {
        self.speeds.is_empty() || self.speeds.contains(&speed)
    }

    pub(crate) fn passes_variant(&self, game: &str, options: &BTreeMap<String, String>) -> bool {
        self.game.is_none_or(|wanted| wanted == game)
            && self.options.iter().all(|(name, value)| options.get(*name) == value.as_ref())
    }

    #[inline]
    pub(crate) fn passes_facts(&self, facts: &Facts) -> bool {
        let ended = facts.ended();
        let outcome = match self.outcome {
            Some(OutcomeFilter::BySomebody) => facts.winners.is_some_and(|winners| winners != 0),
            Some(OutcomeFilter::Drawn) => facts.winners == Some(0),
            Some(OutcomeFilter::NoResult) => facts.winners.is_none(),
            _ => true,
        };
        outcome
            && self.winning_seat.is_none_or(|seat| facts.winners.unwrap_or(0) & 1 << seat.index() != 0)
            && self.rated.is_none_or(|rated| rated == facts.is_rated)
            && self.imported.is_none_or(|imported| imported == facts.is_imported)
            && self.min_rating.is_none_or(|least| facts.least_rating >= least as f32)
            && self.max_rating.is_none_or(|most| facts.greatest_rating <= most as f32)
            && self.from.is_none_or(|from| ended.is_some_and(|ended| ended >= from))
            && self.to.is_none_or(|to| ended.is_some_and(|ended| ended < to))
            && self.passes_speed(facts.speed())
    }

    fn passes_summary(&self, summary: &pb::GameSummary) -> bool {
        let (no_outcome, seats) = (pb::Outcome::default(), &summary.seats);
        let outcome = summary.outcome.as_ref().unwrap_or(&no_outcome);
        let seat_of = |player: &PlayerId| seats.iter().position(|seat| seat.player_id.parse() == Ok(*player));
        let first_result = self.players.first().and_then(seat_of).map(|seat| archive::seat_result(outcome, seat));
        let tournament = summary.tournament.as_ref().and_then(|place| place.tournament_id.parse().ok());
        let is_named = |name: &String| summary.imported && seats.iter().any(|seat| seat.name == *name);
        self.players.iter().all(|player| seat_of(player).is_some())
            && (self.outcome != Some(OutcomeFilter::ByFirstPlayer) || first_result == Some("won"))
            && (self.outcome != Some(OutcomeFilter::AgainstFirstPlayer) || first_result == Some("lost"))
            && self.imported_name.as_ref().is_none_or(is_named)
            && self.importer.is_none_or(|importer| summary.importer_id.parse() == Ok(importer))
            && self.tournament.is_none_or(|wanted| tournament == Some(wanted))
            && self.bots.is_none_or(|bots| bots == seats.iter().any(|seat| seat.bot))
            && (self.reasons.is_empty() || self.reasons.contains(&outcome.reason))
            && (self.min_plies.unwrap_or(0)..=self.max_plies.unwrap_or(u32::MAX)).contains(&summary.plies)
    }
}
