//! The Go Text Protocol. The engine keeps a board of its own, which is brought into step before each question.

use std::time::Duration;

use qipan_games::{Seat, Side};

use crate::child::Child;
use crate::error::quoted;
use crate::line::EngineGame;
use crate::reply::{gtp_lead, gtp_status};
use crate::{EngineError, Evaluation, Line, Score, Setting};

const MAX_REPLY_BYTES: usize = 64 << 10;
/// Begins the action that marks dead stones.
pub(crate) const MARKS: &str = "dead:";
/// Does not pass while dead stones are left on the board.
const CLEAN_UP: &str = "kgs-genmove_cleanup";

pub(crate) struct Gtp {
    commands: Vec<String>,
    /// The commands that made the engine's board what it is.
    board: Vec<String>,
}

impl Gtp {
    /// Also returns the engine's name. The protocol has no options, so each setting is sent as a command.
    pub async fn open(child: &mut Child, settings: &[Setting]) -> Result<(Self, String), EngineError> {
        let name = format!("{} {}", ask(child, "name").await?, ask(child, "version").await?);
        let commands = ask(child, "list_commands").await?.split_whitespace().map(str::to_owned).collect();
        for Setting { name, value } in settings {
            ask(child, format!("{name} {value}").trim_end()).await?;
        }
        Ok((Self { commands, board: Vec::new() }, quoted(&name)))
    }

    fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    /// For play: stones that will not be marked dead must be taken before passing.
    pub async fn choose(
        &mut self,
        child: &mut Child,
        (line, known): (&Line, &EngineGame),
        seat: Seat,
        think: Duration,
    ) -> Result<Evaluation, EngineError> {
        self.set_up(child, line, known).await?;
        let is_disputed = line.state.true_view().facts.contains(&("phase", "disputed".to_owned()));
        let must_clean_up = line.options.text("dead-stones") == "stay" || is_disputed;
        let action = if is_marking(line, seat) {
            let dead = ask(child, "final_status_list dead").await?;
            Some(MARKS.to_owned() + &dead.split_whitespace().collect::<Vec<_>>().join(","))
        } else {
            self.generate(child, if must_clean_up && self.knows(CLEAN_UP) { CLEAN_UP } else { "genmove" }, seat, think)
                .await?
        };
        Ok(Evaluation { action, ..Evaluation::default() })
    }

    pub async fn evaluate(
        &mut self,
        child: &mut Child,
        (line, known): (&Line, &EngineGame),
        seat: Option<Seat>,
        think: Duration,
    ) -> Result<Evaluation, EngineError> {
        self.set_up(child, line, known).await?;
        let score = self.count(child).await?;
        let Some(seat) = seat.filter(|seat| !is_marking(line, *seat)) else {
            return Ok(Evaluation { score, ..Evaluation::default() });
        };
        let Some(action) = self.generate(child, "genmove", seat, think).await? else {
            return Ok(Evaluation { score, ..Evaluation::default() });
        };
        // A score estimate may ignore whose turn it is, so the played action is compared with the estimate after the
        // engine's own move.
        let attainable = self.count(child).await?;
        if self.knows("undo") {
            ask(child, "undo").await?;
            self.board.pop();
        }
        Ok(Evaluation { action: Some(action), score, attainable })
    }

    async fn count(&self, child: &mut Child) -> Result<Option<Score>, EngineError> {
        let count = ask(child, if self.knows("estimate_score") { "estimate_score" } else { "final_score" }).await?;
        Ok(gtp_lead(&count).map(Score::Points))
    }

    /// `None` if the engine resigns.
    async fn generate(
        &mut self,
        child: &mut Child,
        command: &str,
        seat: Seat,
        think: Duration,
    ) -> Result<Option<String>, EngineError> {
        // The protocol's times are whole seconds.
        let (colour, seconds) = (colour(seat.into()), think.as_secs().max(1));
        if self.knows("time_settings") && self.knows("time_left") {
            ask(child, &format!("time_settings 0 {seconds} 1")).await?;
            ask(child, &format!("time_left {colour} {seconds} 1")).await?;
        }
        let point = ask(child, &format!("{command} {colour}")).await?;
        if point.eq_ignore_ascii_case("resign") {
            return Ok(None);
        }
        self.board.push(play(seat.into(), &point));
        Ok(Some(point))
    }

    async fn set_up(&mut self, child: &mut Child, line: &Line, known: &EngineGame) -> Result<(), EngineError> {
        let (size, komi) = (line.options.text("size"), line.options.text("komi"));
        let mut wanted = vec![format!("boardsize {size}"), "clear_board".to_owned(), format!("komi {komi}")];
        // Handicap stones are played like any others, since some engines would add to the komi for them.
        let (start, board) = (known.start.true_view(), line.board()?);
        wanted.extend(start.pieces().iter().filter_map(|(cell, stone)| Some(play(stone.side?, board.name(*cell)))));
        let moves = known.played.iter().filter(|(_, action)| !action.starts_with(MARKS));
        wanted.extend(moves.map(|(seat, action)| play((*seat).into(), action)));
        let kept = if wanted.starts_with(&self.board) { self.board.len() } else { 0 };
        for command in &wanted[kept..] {
            ask(child, command).await?;
        }
        self.board = wanted;
        Ok(())
    }
}

fn is_marking(line: &Line, seat: Seat) -> bool {
    line.state.inputs(seat).as_slice().iter().any(|input| input.prefix == MARKS)
}

fn colour(side: Side) -> &'static str {
    if side == Side(0) { "b" } else { "w" }
}

fn play(side: Side, point: &str) -> String {
    format!("play {} {}", colour(side), point.to_ascii_lowercase())
}

/// A reply begins with `=` or `?`, and ends at a blank line.
async fn ask(child: &mut Child, command: &str) -> Result<String, EngineError> {
    child.send(command).await?;
    let (is_success, mut text) = loop {
        if let Some((is_success, text)) = gtp_status(&child.line().await?) {
            break (is_success, text.to_owned());
        }
    };
    loop {
        match child.line().await? {
            line if line.is_empty() && is_success => return Ok(text.trim().to_owned()),
            line if line.is_empty() => {
                return Err(EngineError::Refused { command: quoted(command), cause: quoted(&text) });
            }
            _ if text.len() > MAX_REPLY_BYTES => return Err(EngineError::TooMuch("64 KiB in one reply")),
            line => text.extend(["\n", &line]),
        }
    }
}
