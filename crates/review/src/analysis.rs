//! The built-in analysis of a finished game, in the messages of the API.

use qipan_games::{FastChance, Odds, Seat, State, Viewpoint};
use qipan_search::analysis::{Analyst, Judged};
use qipan_search::{Evidence, Mistake};
use qipan_wire::{ApiError, pb};

use crate::Review;

/// Raise it when the search or its evaluations change, so that stored analyses are made again.
pub const ANALYSIS_VERSION: i32 = 3;
const MAX_ANALYZED_PLIES: usize = 2000;
/// The positions that are searched for one decision, and for all of a long game's.
const POSITIONS: u64 = 20_000;
const POSITIONS_IN_ALL: u64 = 3_000_000;
/// Of a cell's guesses, only the likeliest are kept.
const GUESSES_PER_CELL: usize = 3;
const LEAST_CHANCE: f32 = 0.05;

impl Review {
    /// Shows `visit` the analyst, and the states before and after each action in turn. Says whose each action was.
    fn follow<T>(
        &self,
        mut visit: impl FnMut(&mut Analyst, &State, &State) -> T,
    ) -> Result<impl Iterator<Item = Result<(Seat, T), ApiError>>, ApiError> {
        if self.plies() > MAX_ANALYZED_PLIES {
            let limit = format_args!("a game of more than {MAX_ANALYZED_PLIES} actions is not analyzed");
            return Err(ApiError::limit("analyzed-actions", MAX_ANALYZED_PLIES, limit));
        }
        let terms = &self.charter().terms;
        let mut analyst = Analyst::new(terms.game, &terms.options, self.last.revision(), self.state(0)?)?;
        Ok(self
            .steps
            .iter()
            .enumerate()
            .map(move |(ply, step)| Ok((step.seat, visit(&mut analyst, self.state(ply)?, &step.after)))))
    }

    /// By seat, the evidence that it had seen what was hidden.
    pub fn evidence_of_peeking(&self) -> Result<Vec<Evidence>, ApiError> {
        let mut by_seat = vec![Evidence::default(); self.charter().seats().len()];
        for inspected in self.follow(Analyst::inspect)? {
            let (seat, evidence) = inspected?;
            by_seat[seat.index()] += evidence;
        }
        Ok(by_seat.into_iter().map(Evidence::in_one_game).collect())
    }

    /// `progress` is told the number of actions that are done, and can end the work.
    pub fn analyze(&self, mut progress: impl FnMut(usize) -> Result<(), ApiError>) -> Result<pb::Analysis, ApiError> {
        let (seats, mut plies) = (self.charter().seats(), Vec::new());
        let mut totals = vec![pb::SeatAnalysis::default(); seats.len()];
        let positions = POSITIONS.min(POSITIONS_IN_ALL / self.plies().max(1) as u64);
        for judged in self.follow(|analyst, before, after| analyst.judge(before, after, positions))? {
            let (mover, Judged { decision, luck, odds }) = judged?;
            seats.iter().zip(&mut totals).for_each(|(seat, total)| total.luck += luck[seat]);
            if let Some((decision, total)) = decision.as_ref().zip(totals.get_mut(mover.index())) {
                total.decisions += 1;
                *total.accuracy.get_or_insert(0.0) += decision.accuracy();
            }
            let decision = decision.map(|decision| pb::Decision {
                mistake: encode_mistake(Mistake::of(decision.cost.into())).into(),
                best_action: decision.best,
                best_text: String::new(),
                best_score: decision.score,
                cost: decision.cost,
            });
            plies.push(pb::AnalyzedPly { seat: mover.into(), decision, luck: luck[mover], guesses: guesses(odds) });
            progress(plies.len())?;
        }
        totals.iter_mut().for_each(|total| total.accuracy = total.accuracy.map(|sum| sum / total.decisions as f32));
        Ok(pb::Analysis { plies, seats: totals })
    }

    /// Takes on an analysis of this game, and writes its best actions in the reader's notation.
    #[must_use]
    pub fn analyzed(mut self, mut analysis: pb::Analysis) -> Self {
        for (ply, (analyzed, step)) in analysis.plies.iter_mut().zip(&self.steps).enumerate() {
            let Some((decision, mut state)) = analyzed.decision.as_mut().zip(self.state(ply).ok().cloned()) else {
                continue;
            };
            let played = state.play(step.seat, &decision.best_action, &mut FastChance::new(0));
            let written = played.ok().and_then(|_| state.written(Viewpoint::Seat(step.seat), self.notation));
            decision.best_text = written.unwrap_or_else(|| decision.best_action.clone());
        }
        self.analysis = Some(analysis);
        self
    }

    pub fn analysis(&self) -> Option<&pb::Analysis> {
        self.analysis.as_ref()
    }

    /// The analysis of the action after position `ply`, unless it would tell the viewpoint another seat's secrets.
    pub fn analyzed_ply(&self, viewpoint: Viewpoint, ply: usize) -> Option<&pb::AnalyzedPly> {
        let is_open = !self.charter().terms.game.traits.hidden_information;
        self.analysis.as_ref()?.plies.get(ply).filter(|_| is_open || viewpoint.covers(self.steps[ply].seat))
    }
}

fn encode_mistake(mistake: Option<Mistake>) -> pb::Mistake {
    match mistake {
        None => pb::Mistake::Unspecified,
        Some(Mistake::Inaccuracy) => pb::Mistake::Inaccuracy,
        Some(Mistake::Mistake) => pb::Mistake::Mistake,
        Some(Mistake::Blunder) => pb::Mistake::Blunder,
    }
}

fn guesses(mut odds: Vec<Odds>) -> Vec<pb::Guess> {
    odds.retain(|odds| odds.chance >= LEAST_CHANCE);
    odds.sort_by(|one, other| one.cell.cmp(&other.cell).then(other.chance.total_cmp(&one.chance)));
    let likeliest =
        odds.chunk_by(|one, other| one.cell == other.cell).flat_map(|cell| cell.iter().take(GUESSES_PER_CELL));
    let guess = |odds: &Odds| pb::Guess {
        cell: odds.cell.0.into(),
        code: odds.piece.code.to_owned(),
        side: odds.piece.side.map_or(0, |side| side.0.into()),
        chance: odds.chance.min(1.0),
    };
    likeliest.map(guess).collect()
}
