//! One running engine, whatever its protocol.

use std::str::FromStr;
use std::time::Duration;

use qipan_games::Seat;
use tokio::time::timeout;

use crate::child::Child;
use crate::dialect::Protocol;
use crate::gtp::Gtp;
use crate::uci::Uci;
use crate::{Dialect, EngineError, Line, Score};

/// A command line, split as a shell would split it. No shell runs it, so nothing in it is expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub(crate) path: String,
    pub(crate) arguments: Vec<String>,
}

impl FromStr for Program {
    type Err = &'static str;

    fn from_str(command: &str) -> Result<Self, Self::Err> {
        let mut words = shlex::split(command).ok_or("a quote is not closed")?.into_iter();
        Ok(Self { path: words.next().ok_or("it names no program")?, arguments: words.collect() })
    }
}

impl Program {
    /// Checks that it can be started, for a caller that does not know the game yet.
    pub async fn probe(&self) -> Result<(), EngineError> {
        Child::spawn(self).map(drop)
    }
}

/// An option of the engine's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        if name.trim().is_empty() || text.contains(char::is_control) {
            return Err("write NAME=VALUE on one line, such as Threads=2");
        }
        Ok(Self { name: name.trim().to_owned(), value: value.trim().to_owned() })
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub program: Program,
    pub options: Vec<Setting>,
    /// How long the engine may take to start, and to answer beyond the time that it was given.
    pub patience: Duration,
}

/// What an engine makes of one position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opinion {
    /// Legal, and in canonical text. Absent if there is none, or the engine would resign.
    pub action: Option<String>,
    pub score: Option<Score>,
    /// The score once that action has been played.
    pub attainable: Option<Score>,
}

impl Opinion {
    /// A search's score already counts on its best action.
    pub fn searched(action: Option<String>, score: Option<Score>) -> Self {
        Self { action, score, attainable: score }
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
        let opinion = asked.unwrap_or_else(|_| Err(child.silent(limit)))?;
        line.check(seat, &opinion.action.ok_or(EngineError::Resigned)?)
    }

    /// The score of the line's last position, and the best action there.
    pub async fn appraise(&mut self, line: &Line, think: Duration) -> Result<Opinion, EngineError> {
        let (child, limit, seat) = (&mut self.child, think.saturating_add(self.patience), line.state.to_act().first());
        let asked = match (&mut self.session, &line.known, seat) {
            // A count by the rules may take dead stones for living ones, so the engine is asked even at the end.
            (Session::Gtp(gtp), Some(known), _) => {
                timeout(limit, gtp.appraise(child, (line, known), seat, think)).await
            }
            (_, _, None) => return Ok(Opinion::searched(None, line.state.outcome().map(Score::of))),
            (Session::Uci(uci), Some(known), Some(seat)) => {
                timeout(limit, uci.search(child, (line, known), seat, think)).await
            }
            (_, None, Some(seat)) => {
                let action = line.winning_action(seat);
                let score = action.is_some().then_some(Score::Mate { winner: seat, within: Some(1) });
                return Ok(Opinion::searched(action, score));
            }
        };
        let Opinion { action, score, attainable } = asked.unwrap_or_else(|_| Err(child.silent(limit)))?;
        let action = action.zip(seat).map(|(action, seat)| line.check(seat, &action)).transpose()?;
        Ok(Opinion { action, score, attainable })
    }
}
