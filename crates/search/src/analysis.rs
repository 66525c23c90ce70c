//! Judges a finished game, one action at a time: what each choice cost by what its seat knew, and apart from that what
//! luck then gave or took. Every figure is an expected result, from 0 for a loss to 1 for a win.

use qipan_games::{
    Belief, BySeat, FastChance, Game, Knowledge, Odds, Options, Seat, SetupError, State, Viewer, Witnessed,
};

use crate::budget::{Budget, Limits};
use crate::level::Style;
use crate::luck::{Appraiser, Fit};
use crate::score::Teams;
use crate::task::Task;

/// In fog, a state is kept for this many positions that a decision may take.
const POSITIONS_PER_SAMPLE: u64 = 8;
const FEWEST_SAMPLES: u64 = 64;
/// How many of them the truth is compared with.
const LUCK_WORLDS: usize = 96;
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
    pub fit: Fit,
    /// What the seat could believe of the hidden pieces before it acted.
    pub odds: Vec<Odds>,
}

/// The same game and the same number of positions always give the same judgements.
pub struct Analyst {
    teams: Teams,
    /// By seat.
    seats: Vec<(Knowledge, Belief)>,
    /// For each decision.
    positions: u64,
}

impl Analyst {
    pub fn new(
        game: &'static Game,
        options: &Options,
        revision: u32,
        start: &State,
        positions: u64,
    ) -> Result<Self, SetupError> {
        let teams = Teams(game.layout(options)?.teams);
        let seated = |seat| (Knowledge::at_start(game, options, revision, start, seat), Belief::default());
        Ok(Self { seats: teams.seats().iter().map(seated).collect(), teams, positions })
    }

    /// Takes the true states before and after the game's next action.
    pub fn judge(&mut self, before: &State, after: &State) -> Judged {
        let Some((seat, action)) = after.last_seat().zip(after.true_report().and_then(|report| report.action)) else {
            return Judged::default();
        };
        let judged = if before.is_deploying() { None } else { self.judge_action(seat, &action, before, after) };
        for (known, belief) in self.seats.iter_mut().filter(|(known, _)| known.game.traits.hidden_information) {
            let viewer = Viewer::Seat(known.seat);
            known.history.extend(after.report(viewer).map(|report| Witnessed::new(seat, report)));
            belief.observe(known.history.len(), after.view(viewer));
        }
        judged.unwrap_or_default()
    }

    fn judge_action(&mut self, seat: Seat, action: &str, before: &State, after: &State) -> Option<Judged> {
        let ((known, belief), chance) =
            (self.seats.get_mut(seat.index())?, &mut FastChance::new(before.plies().into()));
        let mut state = before.clone();
        if known.game.traits.hidden_information {
            known.look_at(before);
            belief.update(known, (self.positions / POSITIONS_PER_SAMPLE).max(FEWEST_SAMPLES) as usize, chance)?;
            state = known.imagine(chance)?;
        }
        let (limits, tracker) = (Limits::positions(self.positions), belief.tracker());
        let task = Task { seat, teams: &self.teams, style: Style::BEST, earlier: &[], also: Some(action) };
        let has_choice = state.candidates(seat, chance).len() > 1;
        let rated =
            if has_choice { task.rate(&state, tracker, &mut Budget::new(&limits, 1.0), chance) } else { Vec::new() };
        let played = rated.iter().find(|rated| rated.action == action).and_then(|rated| rated.score);
        let decision = rated.first().zip(played).map(|(best, played)| match best.score {
            Some(score) if score > played => Decision { best: best.action.clone(), score, cost: score - played },
            _ => Decision { best: action.to_owned(), score: played, cost: 0.0 },
        });
        let appraiser = Appraiser { teams: &self.teams, seat, action };
        let (luck, fit) = match tracker {
            Some(tracker) => appraiser.in_fog(
                before,
                &tracker.worlds(LUCK_WORLDS, chance),
                decision.as_ref().map(|decision| &*decision.best),
            ),
            None => appraiser.of_chance(before, after),
        }
        .unwrap_or_default();
        Some(Judged { decision, luck, fit, odds: tracker.map_or_else(|| state.odds(seat), |tracker| tracker.odds()) })
    }
}
