//! The folder in which `qipan serve` keeps its database and its token secret.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use qipan_auth::Secret;

const SECRET_FILE: &str = "token-secret";

pub struct DataDir {
    path: PathBuf,
    /// Held while the process lives: a second one would not hear this one's events.
    _lock: File,
}

impl DataDir {
    pub fn open(path: &Path) -> Result<Self> {
        let mut builder = DirBuilder::new();
        // The database holds the secrets of live games.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path).context("cannot make the folder")?;
        let lock = File::create(path.join("lock")).context("cannot write to the folder")?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => bail!("another `qipan serve` is using the folder"),
            Err(TryLockError::Error(error)) => Err(error).context("cannot lock the folder"),
        }
    }

    /// Made here if it is missing, since SQLite would let everyone read it.
    pub fn database(&self) -> Result<PathBuf> {
        let path = self.path.join("qipan.sqlite");
        open_private(&path).context("cannot write qipan.sqlite")?;
        Ok(path)
    }

    /// Made at the first start, so that tokens survive a restart.
    pub fn secret(&self) -> Result<Secret> {
        if let Some(secret) = read_secret(&self.path)? {
            return Ok(secret);
        }
        let secret = Secret::generate()?;
        write_atomically(&self.path.join(SECRET_FILE), secret.expose()).context("cannot write token-secret")?;
        Ok(secret)
    }
}

/// Needs no lock, since the file appears whole and never changes.
pub fn read_secret(folder: &Path) -> Result<Option<Secret>> {
    match fs::read_to_string(folder.join(SECRET_FILE)) {
        Ok(text) => Secret::new(&text).map(Some).context(SECRET_FILE),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).context("cannot read token-secret"),
    }
}

fn open_private(path: &Path) -> std::io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).write(true).truncate(false).open(path)
}

/// A crash leaves the whole file or none.
fn write_atomically(path: &Path, text: &str) -> std::io::Result<()> {
    let temporary = path.with_extension("new");
    let mut file = open_private(&temporary)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    fs::rename(temporary, path)
}
