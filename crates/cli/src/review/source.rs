//! Where a finished game comes from: a server, an export, or a file of records.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, anyhow, bail, ensure};
use qipan_client::pb;
use qipan_export::{FileHints, GameFile, ReadGame, jsonl};
use qipan_games::{Game, Millis, registry};
use qipan_records::{Encoding, Format, Hints, Refusal};
use qipan_table::{Entry, GameId, Table, Timestamp};
use qipan_terminal::args::{self, Identity, Server};
use qipan_terminal::print;
use qipan_wire::log;

#[derive(clap::Args)]
pub struct Source {
    /// A finished game's id; or an export or a file of records, or - for standard input, which need no server
    #[arg(value_name = "ID|FILE")]
    place: PathBuf,
    /// Which game of a file that holds several: its number from 1, or its id in an export
    #[arg(long, value_name = "NUMBER|ID")]
    only: Option<String>,
    /// The game that the file records [default: detected]
    #[arg(long, value_parser = registry::find)]
    game: Option<&'static Game>,
    /// The file's format, as for `convert` [default: detected]
    #[arg(long, value_name = "FORMAT", value_parser = Format::find)]
    from: Option<&'static Format>,
    /// The file's encoding, as for `convert` [default: detected]
    #[arg(long, value_parser = Encoding::find)]
    encoding: Option<Encoding>,
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    identity: Identity,
}

pub struct LoadedGame {
    /// Nil for a record.
    pub id: GameId,
    pub entries: Vec<Entry>,
    /// By seat.
    pub names: Vec<String>,
    pub notes: pb::Notes,
}

impl LoadedGame {
    pub fn of(game: pb::ArchivedGame) -> anyhow::Result<Self> {
        let entries = qipan_export::entries(&game).map_err(|fault| anyhow!(fault.cause))?;
        let summary = game.summary.unwrap_or_default();
        Ok(Self {
            id: summary.game_id.parse().unwrap_or(GameId(Default::default())),
            entries,
            names: summary.seats.into_iter().map(|seat| seat.name).collect(),
            notes: game.notes.unwrap_or_default(),
        })
    }
}

impl Source {
    pub fn load(&self) -> anyhow::Result<LoadedGame> {
        match self.place.to_str().and_then(|text| text.parse().ok()).filter(|_| !self.place.is_file()) {
            Some(id) => args::runtime(1)?.block_on(self.fetch(id)),
            None => self.read().with_context(|| self.place.display().to_string()),
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.place.canonicalize().is_ok_and(|own| own == path))
    }

    async fn fetch(&self, id: GameId) -> anyhow::Result<LoadedGame> {
        let (client, _) = self.identity.sign_in(&self.server, "").await?;
        let entries = client.read_log(&id.to_string()).await.context("cannot read the game's log")?;
        let entries = entries.into_iter().map(log::decode).collect::<Result<Vec<_>, _>>()?;
        let table = Table::replay(entries.first())?;
        if table.charter().imported.is_some() {
            let request =
                pb::DownloadGameRequest { game_id: id.to_string(), format: "jsonl".into(), ..Default::default() };
            let file = client.download_game(request).await.context("cannot read the game's names and comments")?;
            return LoadedGame::of(
                jsonl::parse(String::from_utf8(file.content)?.trim()).map_err(|cause| anyhow!(cause))?,
            );
        }
        let ids: Vec<_> = table.charter().players.iter().map(ToString::to_string).collect();
        let players = client.players(&ids).await.context("cannot look up the players")?;
        let name = |id: String| players.iter().find(|player| player.id == id).map(|player| player.display_name.clone());
        let names = ids.into_iter().map(|id| name(id).unwrap_or_default()).collect();
        Ok(LoadedGame { id, entries, names, notes: pb::Notes::default() })
    }

    fn read(&self) -> anyhow::Result<LoadedGame> {
        let input: Box<dyn Read> = match File::open(&self.place) {
            _ if self.place == Path::new("-") => Box::new(io::stdin()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => bail!("this is neither a game's id nor a file"),
            file => Box::new(file?),
        };
        let hints = FileHints(Hints { game: self.game, format: self.from, encoding: self.encoding, fallback: None });
        let now = Timestamp(0) + Millis::from(SystemTime::UNIX_EPOCH.elapsed()?);
        let mut found = Vec::<Result<ReadGame, Refusal>>::new();
        GameFile::open(input, hints.named(&self.place.to_string_lossy()))?.read(now, |game| {
            found.extend(self.is_wanted(&game).then_some(game));
            // A later line of an export may correct an earlier one with the same id.
            let is_done =
                if self.only.is_some() { self.number().is_some() && !found.is_empty() } else { found.len() > 1 };
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        ensure!(self.only.is_some() || found.len() < 2, "it holds several games: choose one with --only");
        let read = found.pop().context("it holds no such game")?.map_err(|refusal| anyhow!(refusal.to_string()))?;
        read.remarks.iter().for_each(|remark| print::note(format!("note: {}: {remark}", self.place.display())));
        qipan_export::verify(&read.game).map_err(|fault| anyhow!(read.refusal(fault).to_string()))?;
        LoadedGame::of(read.game)
    }

    fn number(&self) -> Option<usize> {
        self.only.as_ref()?.trim().parse().ok()
    }

    fn is_wanted(&self, game: &Result<ReadGame, Refusal>) -> bool {
        let has_id = |id: &str| {
            let summary = game.as_ref().ok().and_then(|read| read.game.summary.as_ref());
            summary.is_some_and(|summary| summary.game_id.eq_ignore_ascii_case(id.trim()))
        };
        let number = game.as_ref().map_or_else(|refusal| refusal.game, |read| read.number);
        self.only.as_deref().is_none_or(|only| self.number() == Some(number) || has_id(only))
    }
}
