//! One running engine, whatever its protocol.

use std::time::Duration;

use qipan_games::Seat;
use tokio::time::timeout;

use crate::child::Child;
use crate::dialect::Protocol;
use crate::gtp::Gtp;
use crate::uci::Uci;
use crate::{Dialect, EngineError, Evaluation, Line, Program, Score, Settings};

impl Program {
    /// Checks that it can be started, for a caller that does not know the game yet.
    pub async fn probe(&self) -> Result<(), EngineError> {
        Child::spawn(self).map(drop)
    }
}

enum Session {
    Uci(Uci),
    Gtp(Gtp),
}

/// Serves one game. Dropping it kills its process and waits for it, so drop it too if a question is cancelled.
pub struct Engine {
    child: Child,
    session: Session,
    name: String,
    patience: Duration,
}

impl Engine {
    pub async fn start(settings: &Settings, dialect: &Dialect) -> Result<Self, EngineError> {
        let (mut child, Settings { options, patience, .. }) = (Child::spawn(&settings.program)?, settings);
        let open = async {
            Ok(match dialect.protocol {
                Protocol::Gtp => Gtp::open(&mut child, options).await.map(|(gtp, name)| (Session::Gtp(gtp), name))?,
                Protocol::Uci | Protocol::Usi => {
                    Uci::open(&mut child, dialect, options).await.map(|(uci, name)| (Session::Uci(uci), name))?
                }
            })
        };
        let (session, name) = timeout(*patience, open).await.unwrap_or_else(|_| Err(child.silent(*patience)))?;
        Ok(Self { child, session, name, patience: *patience })
    }

    /// As the engine gives it, perhaps empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A legal action for a seat that is to act.
    pub async fn choose(&mut self, line: &Line, seat: Seat, think: Duration) -> Result<String, EngineError> {
        let Some(known) = &line.known else {
            let unknown = || EngineError::Game("the position is not possible under the rules that engines know".into());
            return line.winning_action(seat).ok_or_else(unknown);
        };
        let (child, limit) = (&mut self.child, think.saturating_add(self.patience));
        let asked = match &mut self.session {
            Session::Uci(uci) => timeout(limit, uci.search(child, (line, known), seat, think)).await,
            Session::Gtp(gtp) => timeout(limit, gtp.choose(child, (line, known), seat, think)).await,
        };
        let evaluation = asked.unwrap_or_else(|_| Err(child.silent(limit)))?;
        line.check(seat, &evaluation.action.ok_or(EngineError::Resigned)?)
    }

    /// The score of the line's last position, and the best action there.
    pub async fn evaluate(&mut self, line: &Line, think: Duration) -> Result<Evaluation, EngineError> {
        let (child, limit, seat) = (&mut self.child, think.saturating_add(self.patience), line.state.to_act().first());
        let asked = match (&mut self.session, &line.known, seat) {
            // A count by the rules may take dead stones for living ones, so the engine is asked even at the end.
            (Session::Gtp(gtp), Some(known), _) => {
                timeout(limit, gtp.evaluate(child, (line, known), seat, think)).await
            }
            (_, _, None) => return Ok(Evaluation::searched(None, line.state.outcome().map(Score::of))),
            (Session::Uci(uci), Some(known), Some(seat)) => {
                timeout(limit, uci.search(child, (line, known), seat, think)).await
            }
            (_, None, Some(seat)) => {
                let action = line.winning_action(seat);
                let score = action.is_some().then_some(Score::Mate { winner: seat, within: Some(1) });
                return Ok(Evaluation::searched(action, score));
            }
        };
        let Evaluation { action, score, attainable } = asked.unwrap_or_else(|_| Err(child.silent(limit)))?;
        let action = action.zip(seat).map(|(action, seat)| line.check(seat, &action)).transpose()?;
        Ok(Evaluation { action, score, attainable })
    }
}
