//! One game as a file of its own.

use qipan_games::Game;
use qipan_records::{Fault, Format, WriteError, Writer, XiangqiMoves};
use qipan_wire::pb;

use crate::{jsonl, to_record};

const JSONL: &str = "jsonl";

#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    #[error("must be one of {0}")]
    Format(String),
    #[error(transparent)]
    Unfit(#[from] WriteError),
    #[error(transparent)]
    Game(#[from] Fault),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

#[derive(Clone, Debug)]
pub struct Download {
    pub content: Vec<u8>,
    pub extension: &'static str,
    /// What the format could not hold, or not exactly.
    pub left_out: Vec<&'static str>,
}

/// The names of the formats that a game can be written in: its own first, then those that hold any game.
pub fn formats_of(game: &Game) -> Vec<&'static str> {
    let mut names: Vec<_> =
        Format::all().iter().filter(|format| format.writes(game)).map(|format| format.name).collect();
    names.sort_by_key(|name| ["text", "actions"].iter().position(|general| general == name));
    names.push(JSONL);
    names
}

/// An empty `format` is the first of [`formats_of`].
pub fn download(
    game: &pb::ArchivedGame,
    rules: &Game,
    format: &str,
    notation: XiangqiMoves,
) -> Result<Download, DownloadError> {
    let (names, format) = (formats_of(rules), format.trim());
    let unknown = || DownloadError::Format(names.join(", "));
    let name = *names.iter().find(|name| format.is_empty() || name.eq_ignore_ascii_case(format)).ok_or_else(unknown)?;
    if name == JSONL {
        let mut content = Vec::new();
        jsonl::write(game, &mut content)?;
        return Ok(Download { content, extension: JSONL, left_out: Vec::new() });
    }
    let format = Format::find(name).map_err(|_| unknown())?;
    let written = Writer::new(format)?.with_xiangqi_moves(notation).write(&to_record(game)?)?;
    let extension = format.extensions.first().copied().unwrap_or("txt");
    Ok(Download { content: written.bytes, extension, left_out: written.left_out })
}
