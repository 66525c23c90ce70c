//! Finished games. Nothing of a live game leaves through this service.

mod review;

use qipan_runtime::{Platform, Reply, ReplyStream};
use qipan_store::Logs;
use qipan_table::{GameId, Seq};
use qipan_wire::pb::archive_service_server::{ArchiveService, ArchiveServiceServer};
use qipan_wire::{ApiError, Reason, field, log, pb};
use tonic::Request;
use tonic::service::Routes;

const ENTRIES_PER_MESSAGE: u32 = 100;

pub fn start(platform: Platform) -> Routes {
    Routes::new(ArchiveServiceServer::new(Archive(platform.clone()))).add_service(review::service(platform)).prepare()
}

struct Archive(Platform);

#[tonic::async_trait]
impl ArchiveService for Archive {
    type StreamLogStream = ReplyStream<pb::StreamLogResponse>;
    type ExportGamesStream = ReplyStream<pb::ExportGamesResponse>;

    async fn search_games(&self, request: Request<pb::SearchGamesRequest>) -> Reply<pb::SearchGamesResponse> {
        self.0.caller(&request)?;
        Err(ApiError::new(Reason::NotNow, "this call is not served yet").into())
    }

    async fn count_games(&self, request: Request<pb::CountGamesRequest>) -> Reply<pb::CountGamesResponse> {
        self.0.caller(&request)?;
        Err(ApiError::new(Reason::NotNow, "this call is not served yet").into())
    }

    async fn download_game(&self, request: Request<pb::DownloadGameRequest>) -> Reply<pb::DownloadGameResponse> {
        self.0.caller(&request)?;
        Err(ApiError::new(Reason::NotNow, "this call is not served yet").into())
    }

    async fn import_games(&self, request: Request<pb::ImportGamesRequest>) -> Reply<pb::ImportGamesResponse> {
        self.0.caller(&request)?;
        Err(ApiError::new(Reason::NotNow, "this call is not served yet").into())
    }

    async fn redact_import(&self, request: Request<pb::RedactImportRequest>) -> Reply<pb::RedactImportResponse> {
        self.0.caller(&request)?;
        Err(ApiError::new(Reason::NotNow, "this call is not served yet").into())
    }

    async fn export_games(&self, request: Request<pb::ExportGamesRequest>) -> Reply<Self::ExportGamesStream> {
        self.0.caller(&request)?.require(qipan_runtime::Role::Analyst)?;
        Err(ApiError::new(Reason::NotNow, "this call is not served yet").into())
    }

    async fn stream_log(&self, request: Request<pb::StreamLogRequest>) -> Reply<Self::StreamLogStream> {
        let (caller, request) = (self.0.caller(&request)?, request.into_inner());
        let (game, games) = (field::id("game_id", &request.game_id)?, self.0.store.games());
        let Some(listing) = games.get(&[game]).await?.pop() else { return Err(games.absence(game).await.into()) };
        if !listing.summary.is_over() {
            return Err(ApiError::new(Reason::GameLive, "a game's log is secret until the game is over").into());
        }
        let logs = self.0.store.logs();
        self.0.stream(
            caller,
            futures::stream::try_unfold(Seq(request.after_seq), move |after| page(logs.clone(), game, after)),
        )
    }
}

async fn page(logs: Logs, game: GameId, after: Seq) -> Result<Option<(pb::StreamLogResponse, Seq)>, ApiError> {
    let encoded = logs.encoded(game, after, ENTRIES_PER_MESSAGE).await?;
    let entries = encoded.iter().map(|bytes| log::parse(bytes)).collect::<Result<Vec<_>, _>>()?;
    // Sending an entry on would drop whatever of it this release does not know.
    entries.iter().try_for_each(|entry| log::decode(entry.clone()).map(drop))?;
    Ok(entries.last().map(|last| Seq(last.seq)).map(|last| (pb::StreamLogResponse { entries }, last)))
}
