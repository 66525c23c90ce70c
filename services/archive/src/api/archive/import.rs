//! Importing: each game of a request is checked and kept, or refused, on its own.

use std::collections::HashMap;
use std::ops::ControlFlow;

use qipan_auth::{Caller, Role};
use qipan_export::{Admitted, FileHints, GameFile, ReadError, ReadGame, admit, weight};
use qipan_interfaces::OperatorAction;
use qipan_records::{Cause, Encoding, Fault, FileError, Format, Hints, Message, Refusal, Remark};
use qipan_server::LimitKey;
use qipan_table::{Timestamp, Uuid};
use qipan_wire::pb::ImportStatus;
use qipan_wire::{ApiError, Reason, field, pb};
use tokio::sync::mpsc;

use super::ArchiveApi;
use crate::store::{Import, ImportOutcome, ImportQuota, Importer, Imports};

const MAX_FILE_BYTES: usize = 4 << 20;
/// With room for the fields beside the file.
pub(super) const MAX_REQUEST_BYTES: usize = MAX_FILE_BYTES + (64 << 10);
const MAX_GAMES: usize = 1000;
const MAX_WEIGHT: usize = 200_000;
/// Decoding a file's text can make it larger. An export's message must hold the game.
const MAX_GAME_BYTES: usize = 8 << 20;
/// A commit ends with the game that takes it past this many entries, so that it holds its locks briefly.
const ENTRIES_PER_COMMIT: usize = 5000;
/// Checking goes on while Postgres commits.
const COMMITS_AHEAD: usize = 4;
const PLAYER_QUOTA: ImportQuota = ImportQuota { games: 1000, bytes: 32 << 20 };

/// The games of one request, as they are checked.
struct Batch {
    answers: Answers,
    /// The place of each new game among all those that are sent to be committed.
    by_fingerprint: HashMap<Uuid, usize>,
    weight: usize,
    next_commit: Vec<Import>,
    commits: mpsc::Sender<Vec<Import>>,
}

/// In the request's order. Those that are not refused get their status once they are committed.
type Answers = Vec<(pb::ImportedGame, Option<NewGameRef>)>;

/// Which of the new games an answer is about.
#[derive(Clone, Copy)]
struct NewGameRef {
    index: usize,
    is_repeat: bool,
}

fn refused(Refusal { game, fault: Fault { line, ply, cause } }: Refusal) -> pb::ImportedGame {
    let (number, line, ply) = (game as u32, line.unwrap_or(0) as u32, ply.unwrap_or(0) as u32);
    let (Message { code, arguments, text: cause }, status) = (cause, ImportStatus::Refused.into());
    let arguments = arguments.into_iter().collect();
    pb::ImportedGame { number, status, cause, code, arguments, line, ply, ..Default::default() }
}

/// Its status and id are set once it is committed.
fn accepted(number: usize, remarks: Vec<Remark>) -> pb::ImportedGame {
    let coded =
        |Message { code, arguments, text }| pb::ImportRemark { code, arguments: arguments.into_iter().collect(), text };
    pb::ImportedGame {
        number: number as u32,
        remarks: remarks.iter().map(Remark::to_string).collect(),
        coded_remarks: remarks.into_iter().map(|remark| coded(remark.into())).collect(),
        ..Default::default()
    }
}

impl Batch {
    /// Sends the new games to `commits` as it goes. A request that is refused as a whole sends none.
    fn read(
        request: pb::ImportGamesRequest,
        now: Timestamp,
        commits: mpsc::Sender<Vec<Import>>,
    ) -> Result<Answers, ApiError> {
        let ((answers, by_fingerprint, weight, next_commit), hints) = (Default::default(), hints(&request)?);
        let mut batch = Self { answers, by_fingerprint, weight, next_commit, commits };
        if request.file.len() > MAX_FILE_BYTES {
            let limit = format_args!("a file may be {} MiB: `qipan import` takes more", MAX_FILE_BYTES >> 20);
            return Err(ApiError::limit("file-bytes", MAX_FILE_BYTES, limit));
        }
        if request.games.is_empty() {
            let file = GameFile::open(request.file.as_slice(), hints).map_err(ApiError::internal)?;
            file.read(now, |game| batch.add(game, now)).map_err(|error| {
                let refusal = ApiError::field("file", format_args!("cannot be read: {error}"));
                match error {
                    ReadError::File(cause) => ApiError { message: refusal.message, ..coded_refusal("file", cause) },
                    ReadError::Io(_) => refusal,
                }
            })?;
        } else if request.file.is_empty() {
            for (number, game) in (1..).zip(request.games) {
                if batch.add(Ok(ReadGame::unchecked(number, None, game)), now).is_break() {
                    break;
                }
            }
        } else {
            return Err(ApiError::field("games", "cannot go with a file"));
        }
        // If it is not taken, a commit has failed, and that is the answer.
        let _ = batch.send_commit();
        Ok(batch.answers)
    }

    fn add(&mut self, read: Result<ReadGame, Refusal>, now: Timestamp) -> ControlFlow<()> {
        let number = self.answers.len() + 1;
        if number > MAX_GAMES || self.weight >= MAX_WEIGHT {
            let cause = Cause::RequestFull { games: MAX_GAMES, entries: MAX_WEIGHT };
            self.answers.push((refused(Refusal { game: number, fault: cause.into() }), None));
            return ControlFlow::Break(());
        }
        let checked = read.and_then(|mut read| {
            self.weight += weight(&read.game);
            let import = check(std::mem::take(&mut read.game), now).map_err(|fault| read.refusal(fault))?;
            Ok((import, read.remarks))
        });
        self.answers.push(match checked {
            Ok((import, remarks)) => {
                let new_games = self.by_fingerprint.len();
                let index = *self.by_fingerprint.entry(import.fingerprint).or_insert(new_games);
                let is_repeat = index < new_games;
                self.next_commit.extend((!is_repeat).then_some(import));
                (accepted(number, remarks), Some(NewGameRef { index, is_repeat }))
            }
            Err(refusal) => (refused(refusal), None),
        });
        let entries: usize = self.next_commit.iter().map(Import::entries).sum();
        if entries >= ENTRIES_PER_COMMIT || self.next_commit.len() == Imports::MAX_BATCH {
            return self.send_commit();
        }
        ControlFlow::Continue(())
    }

    fn send_commit(&mut self) -> ControlFlow<()> {
        let games = std::mem::take(&mut self.next_commit);
        let is_taken = games.is_empty() || self.commits.blocking_send(games).is_ok();
        if is_taken { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

fn response(answers: Answers, outcomes: &[ImportOutcome]) -> pb::ImportGamesResponse {
    let answer = |(answer, new_game): (pb::ImportedGame, Option<NewGameRef>)| {
        let Some((outcome, is_repeat)) =
            new_game.and_then(|new_game| Some((*outcomes.get(new_game.index)?, new_game.is_repeat)))
        else {
            return answer;
        };
        let (status, id) = match outcome {
            ImportOutcome::Imported(id) if !is_repeat => (ImportStatus::Imported, id),
            ImportOutcome::Imported(id) | ImportOutcome::Duplicate(id) => (ImportStatus::Duplicate, id),
            ImportOutcome::OverQuota => {
                let ImportQuota { games, bytes } = PLAYER_QUOTA;
                let cause = Cause::OverQuota { games, mib: bytes >> 20 };
                return refused(Refusal { game: answer.number as usize, fault: cause.into() });
            }
        };
        pb::ImportedGame { status: status.into(), game_id: id.to_string(), ..answer }
    };
    pb::ImportGamesResponse { games: answers.into_iter().map(answer).collect() }
}

fn coded_refusal(field: &str, cause: FileError) -> ApiError {
    ApiError::caused(Reason::InvalidField, cause).with("field", field)
}

fn hints(request: &pb::ImportGamesRequest) -> Result<FileHints, ApiError> {
    let given = |text: &'_ String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let format = given(&request.format).map(|name| Format::find(&name)).transpose();
    let encoding = given(&request.encoding).map(|name| Encoding::find(&name)).transpose();
    let hints = Hints {
        game: field::game_filter(request.game.trim())?,
        format: format.map_err(|cause| coded_refusal("format", cause))?,
        encoding: encoding.map_err(|cause| coded_refusal("encoding", cause))?,
        fallback: None,
    };
    Ok(FileHints(hints).named(&request.file_name))
}

fn check(game: pb::ArchivedGame, now: Timestamp) -> Result<Import, Fault> {
    let Admitted { log, summary, notes, fingerprint, earlier_fingerprints } = admit(game, now)?;
    let import = Import::new(&log.entries, &log.table, summary, &notes, fingerprint, earlier_fingerprints)
        .map_err(|fault| Cause::invalid_log(fault.0))?;
    if import.bytes > MAX_GAME_BYTES {
        return Err(Cause::GameTooLarge { mib: MAX_GAME_BYTES >> 20 }.into());
    }
    Ok(import)
}

impl ArchiveApi {
    pub(super) async fn import(
        &self,
        caller: Caller,
        limit_key: LimitKey,
        request: pb::ImportGamesRequest,
    ) -> Result<pb::ImportGamesResponse, ApiError> {
        let quota = (caller.role < Role::Analyst).then_some(PLAYER_QUOTA);
        let importer = Importer { player: caller.player, request: field::request_id(&request.request_id)?, quota };
        let (clock, imports) = (&self.platform.clock, &self.store.imports);
        let (now, (sender, mut commits)) = (clock.now(), mpsc::channel(COMMITS_AHEAD));
        let check = self.file_workers.acquire(limit_key).await?.run(move || Batch::read(request, now, sender));
        let commit = async move {
            let mut outcomes = Vec::new();
            while let Some(games) = commits.recv().await {
                outcomes.extend(imports.add(&importer, &games, clock.now()).await?);
            }
            Ok::<_, ApiError>(outcomes)
        };
        let ((answers, _worker), outcomes) = tokio::try_join!(check, commit)?;
        Ok(response(answers, &outcomes))
    }

    pub(super) async fn redact(&self, caller: Caller, request: &pb::RedactImportRequest) -> Result<(), ApiError> {
        let (id, imports) = (field::id("game_id", &request.game_id)?, &self.store.imports);
        let Some(importer) = imports.importer(id).await? else {
            return Err(ApiError::new(Reason::GameNotFound, "no imported game has that id"));
        };
        self.platform.for_owner(caller, importer, OperatorAction::new("redact-import", id.0), imports.redact(id)).await
    }
}
