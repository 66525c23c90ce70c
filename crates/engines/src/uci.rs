//! UCI, and USI, which is the same but for a few words.

use std::time::Duration;

use qipan_games::Seat;

use crate::child::Child;
use crate::dialect::Protocol;
use crate::error::quoted;
use crate::line::EngineGame;
use crate::reply::{Message, parse_uci, shift_ranks};
use crate::{Dialect, EngineError, Evaluation, Line, Score, Setting};

const VARIANT: &str = "UCI_Variant";
const MAX_OPTIONS: usize = 10_000;
const NO_MOVE: [&str; 5] = ["resign", "(none)", "none", "0000", ""];

pub(crate) struct Uci {
    /// Added to our ranks to give the engine's.
    rank_step: i8,
}

impl Uci {
    /// Also returns the engine's name.
    pub async fn open(
        child: &mut Child,
        dialect: &Dialect,
        settings: &[Setting],
    ) -> Result<(Self, String), EngineError> {
        let protocol = if dialect.protocol == Protocol::Usi { "usi" } else { "uci" };
        let (mut name, mut options, mut has_variant) = (String::new(), Vec::new(), None);
        child.send(protocol).await?;
        loop {
            let line = child.line().await?;
            match parse_uci(&line) {
                _ if line.strip_prefix(protocol) == Some("ok") => break,
                _ if options.len() > MAX_OPTIONS => return Err(EngineError::TooMuch("10,000 options")),
                Message::Name(given) => name = quoted(given),
                Message::Option { name, choices } if name == VARIANT => {
                    has_variant = Some(choices.contains(&dialect.variant));
                    options.push(name);
                }
                Message::Option { name, .. } => options.push(quoted(&name)),
                _ => {}
            }
        }
        match has_variant {
            Some(false) => return Err(EngineError::UnknownVariant(dialect.variant)),
            Some(true) => child.send(&format!("setoption name {VARIANT} value {}", dialect.variant)).await?,
            None => {}
        }
        for Setting { name, value } in settings {
            // USI engines take these two without listing them.
            let known = options.iter().map(String::as_str).chain(["USI_Hash", "USI_Ponder"]);
            let known = known.into_iter().find(|known| known.eq_ignore_ascii_case(name));
            let name = known.ok_or_else(|| EngineError::UnknownOption(quoted(name)))?;
            let value = if value.is_empty() { String::new() } else { format!(" value {value}") };
            child.send(&format!("setoption name {name}{value}")).await?;
        }
        child.send("isready").await?;
        while child.line().await? != "readyok" {}
        child.send(&format!("{protocol}newgame")).await?;
        Ok((Self { rank_step: (dialect.has_rank_zero && has_variant.is_some()).into() }, name))
    }

    /// The action is translated to our notation, but not checked.
    pub async fn search(
        &self,
        child: &mut Child,
        (line, known): (&Line, &EngineGame),
        seat: Seat,
        think: Duration,
    ) -> Result<Evaluation, EngineError> {
        let (is_usi, ms) = (line.dialect.protocol == Protocol::Usi, think.as_millis().max(1));
        let mut position = match (line.is_usual(&known.start), is_usi) {
            (true, _) => "position startpos".to_owned(),
            (false, true) => format!("position sfen {}", known.start.position()),
            (false, false) => format!("position fen {}", known.start.position()),
        };
        position.extend((!known.played.is_empty()).then_some(" moves"));
        for action in known.played.iter().filter_map(|(_, action)| shift_ranks(action, self.rank_step)) {
            position.extend([" ", &action]);
        }
        child.send(&position).await?;
        child
            .send(&if is_usi { format!("go btime 0 wtime 0 byoyomi {ms}") } else { format!("go movetime {ms}") })
            .await?;
        let mut score = None;
        loop {
            match parse_uci(&child.line().await?) {
                Message::Centipawns(lead) => {
                    score = Some(Score::Centipawns(if seat == Seat::FIRST { lead } else { lead.saturating_neg() }));
                }
                Message::Mate { wins, within } => {
                    score = Some(Score::Mate { winner: if wins { seat } else { seat.opponent() }, within });
                }
                Message::Best(best) if NO_MOVE.contains(&best) => return Ok(Evaluation::searched(None, score)),
                Message::Best(best) => {
                    let off_board =
                        || EngineError::Illegal { action: quoted(best), cause: "it is off the board".into() };
                    return Ok(Evaluation::searched(
                        Some(shift_ranks(best, -self.rank_step).ok_or_else(off_board)?),
                        score,
                    ));
                }
                _ => {}
            }
        }
    }
}
