//! Reading files of games, and writing files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use qipan_export::{FileHints, GameFile, ReadGame};
use qipan_games::{Game, registry};
use qipan_records::{Encoding, Fault, Format, Hints, Refusal};
use qipan_table::Timestamp;
use qipan_terminal::print::note;
use qipan_terminal::progress;

/// What the user knows of a file of records.
#[derive(clap::Args, Default)]
pub struct HintArgs {
    /// The game that the records are of [default: detected]
    #[arg(long, value_parser = registry::find)]
    game: Option<&'static Game>,
    /// The records' format, as for `qipan convert` [default: detected]
    #[arg(long, value_name = "FORMAT", value_parser = Format::find)]
    from: Option<&'static Format>,
    /// Such as utf-8, utf-16le, gbk, big5, shift-jis or latin-1 [default: detected]
    #[arg(long, value_parser = Encoding::find)]
    encoding: Option<Encoding>,
}

/// Visits each game of a file, or of standard input for `-`, until `visit` fails. `doing` labels the progress bar.
pub fn each_game(
    path: &Path,
    hints: &HintArgs,
    doing: &'static str,
    mut visit: impl FnMut(Result<ReadGame, Refusal>, &ProgressBar) -> Result<()>,
) -> Result<()> {
    let name = path.display().to_string();
    let unreadable = || format!("cannot read {name}");
    let (input, length): (Box<dyn Read>, _) = if path == Path::new("-") {
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path).with_context(unreadable)?;
        let length = file.metadata().ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
        (Box::new(file), length)
    };
    let reading = progress::bytes(doing, length);
    let hints = Hints { game: hints.game, format: hints.from, encoding: hints.encoding, fallback: None };
    let file = GameFile::open(reading.wrap_read(input), FileHints(hints).named(&name)).with_context(unreadable)?;
    // A file of records is read at once, so its bytes say nothing of the work that is left.
    let counting = (!file.is_export()).then(|| {
        reading.finish_and_clear();
        reading.set_draw_target(indicatif::ProgressDrawTarget::hidden());
        progress::count(doing, None)
    });
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64);
    let mut visited = Ok(());
    let read = file.read(Timestamp(now), |game| {
        counting.iter().for_each(|bar| bar.inc(1));
        visited = visit(game, counting.as_ref().unwrap_or(&reading));
        if visited.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    visited?;
    read.with_context(|| name.clone())
}

/// As [`each_game`], for the games that are sound. It reports the others, and those that `visit` finds a fault in, and
/// returns how many they were.
pub fn each_checked_game(
    path: &Path,
    doing: &'static str,
    mut visit: impl FnMut(ReadGame, &ProgressBar) -> Result<Result<(), Fault>>,
) -> Result<u64> {
    let mut unreadable = 0;
    each_game(path, &HintArgs::default(), doing, |read, bar| {
        let refusal = match read.and_then(ReadGame::checked) {
            Ok(read) => {
                let game = read.number;
                visit(read, bar)?.err().map(|fault| Refusal { game, fault })
            }
            Err(refusal) => Some(refusal),
        };
        if let Some(refusal) = refusal {
            unreadable += 1;
            progress::note(bar, format!("error: {}: {refusal}", path.display()));
        }
        Ok(())
    })?;
    Ok(unreadable)
}

/// The name of the format that a file's extension stands for.
pub fn format_named_by(path: &Path) -> Option<String> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    match extension.as_str() {
        "jsonl" | "json" | "ndjson" => Some("jsonl".to_owned()),
        "csv" | "parquet" => Some(extension),
        other => Format::find(other).ok().map(|format| format.name.to_owned()),
    }
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Gives a finished file its name, in a way that survives a power cut.
pub fn put_in_place(draft: &Path, path: &Path) -> Result<()> {
    let commit = || -> io::Result<()> {
        File::options().write(true).open(draft)?.sync_all()?;
        fs::rename(draft, path)?;
        sync_folder_of(path)
    };
    commit().with_context(|| format!("cannot write {}", path.display()))
}

/// Otherwise a power cut could keep a cursor that is written later, and lose this file.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(std::path::absolute(path)?.with_file_name("."))?.sync_all() } else { Ok(()) }
}

/// Where output goes.
pub enum Target {
    Stdout,
    /// A device or a pipe.
    Stream(PathBuf),
    /// It is written under another name, and takes this one when it is whole.
    File(PathBuf),
}

impl Target {
    pub fn new(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else { return Ok(Self::Stdout) };
        ensure!(!path.is_dir(), "{} is a folder", path.display());
        Ok(match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => Self::Stream(path.to_owned()),
            _ if path.is_symlink() => Self::File(path.canonicalize().unwrap_or_else(|_| path.to_owned())),
            _ => Self::File(path.to_owned()),
        })
    }

    pub fn check_free(&self, may_replace: bool) -> Result<()> {
        if let Self::File(path) = self {
            ensure!(may_replace || !path.exists(), "{} exists: name another file, or give --force", path.display());
        }
        Ok(())
    }

    pub fn open(&self) -> Result<BufWriter<Box<dyn Write + Send>>> {
        let create = |path: &Path, shown: &Path| {
            File::create(path).with_context(|| format!("cannot create {}", shown.display()))
        };
        let out: Box<dyn Write + Send> = match self {
            Self::Stdout => Box::new(io::stdout()),
            Self::Stream(path) => Box::new(create(path, path)?),
            Self::File(path) => Box::new(create(&with_suffix(path, ".new"), path)?),
        };
        Ok(BufWriter::with_capacity(256 << 10, out))
    }

    /// Call once what [`Target::open`] gave has been flushed.
    pub fn commit(&self) -> Result<()> {
        let Self::File(path) = self else { return Ok(()) };
        put_in_place(&with_suffix(path, ".new"), path)
    }

    /// As [`Target::commit`], and says so if that replaces a file, which may have held other games.
    pub fn replace(&self) -> Result<()> {
        let replaced = self.existing();
        self.commit()?;
        if let Some(path) = replaced {
            note(format!("note: {} is replaced, and what it held is gone", path.display()));
        }
        Ok(())
    }

    /// The file that a commit would replace.
    pub fn existing(&self) -> Option<&Path> {
        match self {
            Self::File(path) if path.exists() => Some(path),
            _ => None,
        }
    }

    /// Removes what a failure left under the other name.
    pub fn discard(&self) {
        if let Self::File(path) = self {
            // The failure itself is what gets reported.
            fs::remove_file(with_suffix(path, ".new")).ok();
        }
    }
}
