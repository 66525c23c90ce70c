//! Asks an engine for one seat's actions.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use anyhow::Context;
use qipan_bots::{Chooser, ChooserError, Question};
use qipan_client::pb;
use qipan_engines::{Dialect, Engine, EngineError, Line, Settings};
use qipan_games::{FastChance, Game, Setup, registry};
use qipan_terminal::print;
use qipan_wire::field;
use tokio::time::Instant;

pub struct EngineChooser {
    settings: Settings,
    think: Duration,
    /// Started at the first turn, and dropped at the first fault.
    engine: Option<Engine>,
    failures: Arc<AtomicU32>,
}

impl EngineChooser {
    pub fn new(settings: Settings, think: Duration, failures: Arc<AtomicU32>) -> Self {
        Self { settings, think, engine: None, failures }
    }

    async fn ask(&mut self, question: Question<'_>) -> anyhow::Result<String> {
        let (asked, (game, line)) = (Instant::now(), line_of(question.view)?);
        let mut engine = match self.engine.take() {
            Some(engine) => engine,
            None => Engine::start(&self.settings, Dialect::of(game)?).await?,
        };
        let think =
            question.allowance.map_or(self.think, |share| share.saturating_sub(asked.elapsed()).min(self.think));
        let action = engine.choose(&line, field::seat(question.turn.seat)?, think).await?;
        self.engine = Some(engine);
        Ok(action)
    }
}

impl Chooser for EngineChooser {
    async fn choose(&mut self, question: Question<'_>) -> Result<String, ChooserError> {
        self.ask(question).await.map_err(|error| {
            if error.downcast_ref::<EngineError>() != Some(&EngineError::Resigned) {
                self.failures.fetch_add(1, Ordering::Relaxed);
                print::note(format!("error: {}; the game is resigned", print::causes(&error)));
            }
            error.into()
        })
    }
}

/// An engine plays only games that hide nothing, so a view's history is the whole game.
fn line_of(view: &pb::GameView) -> anyhow::Result<(&'static Game, Line)> {
    let info = view.info.as_ref().context("the view has no info")?;
    let terms = info.terms.as_ref().context("the view has no terms")?;
    let game = registry::find(&terms.game)?;
    let (options, position) =
        (&game.options(&terms.options)?, Some(&info.start_position[..]).filter(|text| !text.is_empty()));
    let start =
        game.start_from(Setup { revision: info.revision, options, position, chance: &mut FastChance::new(0) })?;
    let mut line = Line::new(game, options, start)?;
    for ply in &view.history {
        line.play(field::seat(ply.seat)?, &ply.action)?;
    }
    Ok((game, line))
}
