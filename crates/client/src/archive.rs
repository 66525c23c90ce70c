//! Finished games: their logs, and searching, exporting and importing them.

use std::time::Duration;

use tonic::Streaming;

use crate::retry::Backoff;
use crate::{Client, Error, RetryPolicy, pb};

/// The least that an attempt at an import is given, since the server checks every action.
const IMPORT_TIMEOUT: Duration = Duration::from_secs(120);

/// An export that goes on from its cursor when its stream breaks.
pub struct GameExport {
    client: Client,
    request: pb::ExportGamesRequest,
    stream: Option<Streaming<pb::ExportGamesResponse>>,
}

impl GameExport {
    /// `None` once it has caught up.
    pub async fn next(&mut self) -> Result<Option<pb::ExportGamesResponse>, Error> {
        let mut backoff = Backoff::default();
        loop {
            match self.read().await {
                Ok(message) => return Ok(message),
                Err(error) => {
                    self.stream = None;
                    backoff.wait(error, &self.client).await?;
                }
            }
        }
    }

    /// Resumes after the last message, in any later export.
    pub fn cursor(&self) -> &str {
        &self.request.cursor
    }

    async fn read(&mut self) -> Result<Option<pb::ExportGamesResponse>, Error> {
        let Self { client, request, stream } = self;
        let stream = match stream {
            Some(stream) => stream,
            None => stream.insert(client.attempt(client.archive_stub().export_games(request.clone())).await?),
        };
        Ok(client.receive(stream).await?.inspect(|message| request.cursor.clone_from(&message.cursor)))
    }
}

impl Client {
    pub async fn search_games(&self, request: pb::SearchGamesRequest) -> Result<pb::SearchGamesResponse, Error> {
        self.retry(|| async { self.archive_stub().search_games(request.clone()).await }).await
    }

    /// Makes as many calls as a count by position takes.
    pub async fn count_games(&self, filter: &pb::GameFilter) -> Result<pb::CountGamesResponse, Error> {
        self.count_games_while(filter, |_| true).await
    }

    /// Shows `may_go_on` the sums so far whenever another call is needed. If it says no, `more` is set in the answer.
    pub async fn count_games_while(
        &self,
        filter: &pb::GameFilter,
        mut may_go_on: impl FnMut(&pb::CountGamesResponse) -> bool,
    ) -> Result<pb::CountGamesResponse, Error> {
        let mut sum = pb::CountGamesResponse::default();
        loop {
            let request = pb::CountGamesRequest { filter: Some(filter.clone()), page_token: sum.next_page_token };
            let part = self.retry(|| async { self.archive_stub().count_games(request.clone()).await }).await?;
            let (count, scanned) = (sum.count + part.count, sum.scanned.saturating_add(part.scanned));
            sum = pb::CountGamesResponse { count, scanned, unreadable: sum.unreadable + part.unreadable, ..part };
            if sum.next_page_token.is_empty() || !may_go_on(&sum) {
                return Ok(sum);
            }
        }
    }

    /// The request names its own notations.
    pub async fn explore_position(
        &self,
        request: pb::ExplorePositionRequest,
    ) -> Result<pb::ExplorePositionResponse, Error> {
        self.retry(|| async { self.archive_stub().explore_position(request.clone()).await }).await
    }

    /// Waits for the game to be settled, if it has only just ended.
    pub async fn download_game(&self, request: pb::DownloadGameRequest) -> Result<pb::DownloadGameResponse, Error> {
        self.retry(|| async { self.archive_stub().download_game(request.clone()).await }).await
    }

    pub fn export_games(&self, request: pb::ExportGamesRequest) -> GameExport {
        GameExport { client: self.clone(), request, stream: None }
    }

    /// Gives the request an id if it has none, so that a retry gets the first answer.
    pub async fn import_games(&self, mut request: pb::ImportGamesRequest) -> Result<Vec<pb::ImportedGame>, Error> {
        self.ensure_request_id(&mut request.request_id);
        let attempt_timeout = self.policy.attempt_timeout.max(IMPORT_TIMEOUT);
        let patient = self.with_retry_policy(RetryPolicy { attempt_timeout, ..self.policy });
        Ok(patient.retry(|| async { self.archive_stub().import_games(request.clone()).await }).await?.games)
    }

    pub async fn redact_import(&self, game_id: &str) -> Result<(), Error> {
        let request = pb::RedactImportRequest { game_id: game_id.to_owned() };
        self.retry(|| async { self.archive_stub().redact_import(request.clone()).await }).await.map(drop)
    }

    /// A finished game's whole log. A broken stream goes on from the last entry received.
    pub async fn read_log(&self, game_id: &str) -> Result<Vec<pb::LogEntry>, Error> {
        let (mut entries, mut backoff) = (Vec::new(), Backoff::default());
        while let Err(error) = self.read_rest(game_id, &mut entries, &mut backoff).await {
            backoff.wait(error, self).await?;
        }
        Ok(entries)
    }

    async fn read_rest(
        &self,
        game_id: &str,
        entries: &mut Vec<pb::LogEntry>,
        backoff: &mut Backoff,
    ) -> Result<(), Error> {
        let after_seq = entries.last().map_or(0, |entry| entry.seq);
        let request = pb::StreamLogRequest { game_id: game_id.to_owned(), after_seq };
        let mut stream = self.attempt(self.archive_stub().stream_log(request)).await?;
        while let Some(message) = self.receive(&mut stream).await? {
            *backoff = Backoff::default();
            entries.extend(message.entries);
        }
        Ok(())
    }
}
