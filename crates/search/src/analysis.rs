//! Judges a finished game, one action at a time: what each choice cost by what its seat knew, and apart from that what
//! luck then gave or took. Every figure is an expected result, from 0 for a loss to 1 for a win.

use qipan_games::{
    Belief, BySeat, FastChance, Game, Knowledge, Odds, Options, Seat, SetupError, State, Tracker, Viewer, Witnessed,
};

use crate::alpha_beta::AlphaBeta;
use crate::budget::{Budget, Limits};
use crate::level::Style;
use crate::luck::Appraiser;
use crate::peeking::{Evidence, Inspector};
use crate::score::Teams;
use crate::task::Task;

/// In fog, a state is kept for this many positions that a decision may take.
const POSITIONS_PER_SAMPLE: u64 = 8;
const FEWEST_SAMPLES: u64 = 64;
/// How many of them the truth is compared with.
const LUCK_WORLDS: usize = 96;
/// For evidence of peeking: the states that are kept, those that are compared, and the most positions for one action.
const EVIDENCE_SAMPLES: usize = 500;
const EVIDENCE_WORLDS: usize = 48;
const EVIDENCE_POSITIONS: u64 = 200_000;
/// A choice that costs this much is 37% accurate.
const ACCURACY_SCALE: f32 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub best: String,
    /// What the seat could expect from the best action.
    pub score: f32,
    /// How much less it could expect from its own.
    pub cost: f32,
}

impl Decision {
    /// From 0 to 1.
    pub fn accuracy(&self) -> f32 {
        (-self.cost / ACCURACY_SCALE).exp()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judged {
    /// `None` if the seat had no choice, or only deployed.
    pub decision: Option<Decision>,
    /// By how much the action turned out better than could be expected, for each seat.
    pub luck: BySeat<f32>,
    /// What the seat could believe of the hidden pieces before it acted.
    pub odds: Vec<Odds>,
}

/// The same game and the same number of positions always give the same judgements.
pub struct Analyst {
    teams: Teams,
    /// By seat.
    seats: Vec<(Knowledge, Belief)>,
}

/// An action, and what its seat knew.
struct Turn<'a> {
    teams: &'a Teams,
    seat: Seat,
    action: &'a str,
    known: &'a Knowledge,
    tracker: Option<&'a dyn Tracker>,
    chance: &'a mut FastChance,
}

impl Analyst {
    pub fn new(game: &'static Game, options: &Options, revision: u32, start: &State) -> Result<Self, SetupError> {
        let teams = Teams(game.layout(options)?.teams);
        let seated = |seat| (Knowledge::at_start(game, options, revision, start, seat), Belief::default());
        Ok(Self { seats: teams.seats().iter().map(seated).collect(), teams })
    }

    /// Takes the true states before and after the game's next action, and searches so many positions.
    pub fn judge(&mut self, before: &State, after: &State, positions: u64) -> Judged {
        let samples = (positions / POSITIONS_PER_SAMPLE).max(FEWEST_SAMPLES) as usize;
        self.follow(before, after, samples, |turn| turn.judge(before, after, positions))
    }

    /// In place of `judge`: the evidence that the action's seat had seen what was hidden.
    pub fn inspect(&mut self, before: &State, after: &State) -> Evidence {
        self.follow(before, after, EVIDENCE_SAMPLES, |turn| turn.inspect(before, after))
    }

    fn follow<T: Default>(
        &mut self,
        before: &State,
        after: &State,
        samples: usize,
        visit: impl FnOnce(Turn<'_>) -> Option<T>,
    ) -> T {
        let Some((seat, action)) = after.last_seat().zip(after.true_report().and_then(|report| report.action)) else {
            return T::default();
        };
        let (teams, chance) = (&self.teams, &mut FastChance::new(before.plies().into()));
        let found = self.seats.get_mut(seat.index()).filter(|_| !before.is_deploying()).and_then(|(known, belief)| {
            if known.game.traits.hidden_information {
                known.look_at(before);
                belief.update(known, samples, chance)?;
            }
            visit(Turn { teams, seat, action: &action, known, tracker: belief.tracker(), chance })
        });
        for (known, belief) in self.seats.iter_mut().filter(|(known, _)| known.game.traits.hidden_information) {
            let viewer = Viewer::Seat(known.seat);
            known.history.extend(after.report(viewer).map(|report| Witnessed::new(seat, report)));
            belief.observe(known.history.len(), after.view(viewer));
        }
        found.unwrap_or_default()
    }
}

impl Turn<'_> {
    fn judge(self, before: &State, after: &State, positions: u64) -> Option<Judged> {
        let Self { teams, seat, action, known, tracker, chance } = self;
        let state = if known.game.traits.hidden_information { known.imagine(chance)? } else { before.clone() };
        let (limits, task) =
            (Limits::positions(positions), Task { seat, teams, style: Style::BEST, earlier: &[], also: Some(action) });
        let has_choice = state.candidates(seat, chance).len() > 1;
        let rated =
            if has_choice { task.rate(&state, tracker, &mut Budget::new(&limits, 1.0), chance) } else { Vec::new() };
        let played = rated.iter().find(|rated| rated.action == action).and_then(|rated| rated.score);
        let decision = rated.first().zip(played).map(|(best, played)| match best.score {
            Some(score) if score > played => Decision { best: best.action.clone(), score, cost: score - played },
            _ => Decision { best: action.to_owned(), score: played, cost: 0.0 },
        });
        let appraiser = Appraiser { teams, seat, action };
        let (luck, odds) = match tracker {
            Some(tracker) => (appraiser.in_fog(before, &tracker.worlds(LUCK_WORLDS, chance)), tracker.odds()),
            None => (appraiser.of_chance(before, after, chance), state.odds(seat)),
        };
        Some(Judged { decision, luck: luck.unwrap_or_default(), odds })
    }

    fn inspect(self, before: &State, after: &State) -> Option<Evidence> {
        let (Self { teams, seat, action, known, tracker, chance }, limits) =
            (self, Limits::positions(EVIDENCE_POSITIONS));
        let budget = &mut Budget::new(&limits, 1.0);
        let mut inspector = Inspector { tree: AlphaBeta::new(budget, teams), seat, action };
        match tracker {
            Some(tracker) => inspector.in_fog(before, &tracker.worlds(EVIDENCE_WORLDS, chance)),
            None if known.game.traits.hidden_information => inspector.of_chance(before, after, chance),
            None => None,
        }
    }
}
