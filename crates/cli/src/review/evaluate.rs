//! Has an engine score each action of a finished game.

use std::time::Duration;

use anyhow::Context;
use indicatif::ProgressBar;
use qipan_engines::{Dialect, Engine, Judgement, Line, Mistake, Settings, judge};
use qipan_games::Viewpoint;
use qipan_review::Review;
use qipan_wire::field;

pub struct GameEvaluation {
    pub engine: String,
    /// By ply; absent where the engine gave no score.
    pub judgements: Vec<Option<Judgement>>,
}

pub async fn evaluate(review: &Review, settings: &Settings, think: Duration) -> anyhow::Result<GameEvaluation> {
    let terms = &review.charter().terms;
    let (dialect, mut line) =
        (Dialect::of(terms.game)?, Line::new(terms.game, &terms.options, review.state(0)?.clone())?);
    let mut engine = Engine::start(settings, dialect).await?;
    let mut before = engine.evaluate(&line, think).await.context("at the start")?;
    let (progress, mut judgements) = (ProgressBar::new(review.plies() as u64), Vec::new());
    for ply in review.summary(Viewpoint::Truth)?.plies.into_iter().filter_map(|each| each.ply) {
        let seat = field::seat(ply.seat)?;
        line.play(seat, &ply.action)?;
        let after =
            engine.evaluate(&line, think).await.with_context(|| format!("after ply {}", judgements.len() + 1))?;
        judgements.push(judge(dialect, seat, &ply.action, &before, &after));
        before = after;
        progress.inc(1);
    }
    progress.finish_and_clear();
    Ok(GameEvaluation { engine: engine.name().to_owned(), judgements })
}

/// Such as `blunder; g2g3 was best`, or nothing for a sound action.
pub fn remark(judgement: &Judgement) -> String {
    let best = judgement.best.as_ref().map(|best| format!("; {best} was best")).unwrap_or_default();
    judgement.mistake.map(Mistake::name).map(|name| format!("{name}{best}")).unwrap_or_default()
}
