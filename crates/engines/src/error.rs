//! The ways in which an engine can fail.

use std::time::Duration;

/// After any of these an [`Engine`](crate::Engine) must be dropped, which ends its process.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EngineError {
    #[error("no engine protocol covers {game}, only {covered}")]
    UnsupportedGame { game: String, covered: String },
    #[error("cannot start the engine `{program}`: {cause}")]
    Start { program: String, cause: String },
    /// Holds what is known of why, if anything.
    #[error("the engine stopped{0}")]
    Stopped(String),
    #[error("the engine did not answer `{command}` within {:.1} s", waited.as_secs_f64())]
    Silent { command: String, waited: Duration },
    #[error("the engine wrote more than {0}")]
    TooMuch(&'static str),
    #[error("the engine refused `{command}`: {cause}")]
    Refused { command: String, cause: String },
    #[error("the engine has no option `{0}`")]
    UnknownOption(String),
    #[error("the engine does not play {0}")]
    UnknownVariant(&'static str),
    #[error("the engine chose `{action}`: {cause}")]
    Illegal { action: String, cause: String },
    #[error("the engine resigns")]
    Resigned,
    #[error("the game cannot be put to an engine: {0}")]
    Game(String),
}

/// An engine's words as errors quote them: short, and on one line.
pub(crate) fn quoted(text: &str) -> String {
    text.trim().chars().take(120).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// As [`quoted`], but it keeps both ends, since a reason may follow a whole command.
pub(crate) fn abridged(text: &str) -> String {
    let text = text.trim();
    let head = text.char_indices().nth(60).map_or(text.len(), |(at, _)| at);
    let tail = text.char_indices().nth_back(119).map_or(0, |(at, _)| at);
    let kept = if head < tail { format!("{}...{}", &text[..head], &text[tail..]) } else { text.to_owned() };
    kept.replace(char::is_control, " ")
}
