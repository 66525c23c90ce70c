//! ArchiveService.

mod by_position;
mod explore;
mod export;
mod import;
mod search;

use std::sync::Arc;

use qipan_auth::Role;
use qipan_db::Db;
use qipan_log::{Entries, Seals};
use qipan_platform::Platform;
use qipan_server::{Reply, ReplyStream, Workers};
use qipan_table::{GameId, Seq};
use qipan_wire::pb::archive_service_server::{ArchiveService, ArchiveServiceServer};
use qipan_wire::{ApiError, Reason, field, log, notation, pb};
use tonic::{Request, Response};

use super::authenticate;
use super::review::ReviewApi;
use crate::Dependencies;
use crate::positions::reader::IndexReader;
use crate::store::ArchiveStore;

const ENTRIES_PER_MESSAGE: u32 = 100;
/// Each holds at most one connection at a time.
const EXPORT_WORKERS: usize = 2;
const FILE_WORKERS: usize = 2;
const SCAN_WORKERS: usize = 2;
const QUERY_WORKERS: usize = 4;

pub(crate) fn service(
    platform: Platform,
    db: &Db,
    dependencies: Dependencies,
    reviews: Arc<ReviewApi>,
) -> ArchiveServiceServer<ArchiveApi> {
    let read_store = dependencies.store(&db.for_long_reads());
    let archive = ArchiveApi {
        store: dependencies.store(db),
        seals: Seals(db.clone()),
        index: IndexReader::new(read_store.clone()),
        read_store,
        reviews,
        scan_workers: Workers::new(SCAN_WORKERS),
        export_workers: Workers::new(EXPORT_WORKERS),
        file_workers: Workers::new(FILE_WORKERS),
        query_workers: Workers::new(QUERY_WORKERS),
        platform,
    };
    ArchiveServiceServer::new(archive).max_decoding_message_size(import::MAX_REQUEST_BYTES)
}

#[derive(Clone)]
pub(crate) struct ArchiveApi {
    platform: Platform,
    store: ArchiveStore,
    seals: Seals,
    /// For searches and exports, so that a move never waits for one of their connections.
    read_store: ArchiveStore,
    index: IndexReader,
    reviews: Arc<ReviewApi>,
    /// For searches and counts that may replay games.
    scan_workers: Workers,
    export_workers: Workers,
    /// For imports and downloads.
    file_workers: Workers,
    /// For other searches and counts, the explorer and the pages of logs.
    query_workers: Workers,
}

impl ArchiveApi {
    /// Until the backfill is done a filter could miss games, and an export's cursor would skip them for good.
    async fn require_backfill_done(&self) -> Result<(), ApiError> {
        if self.read_store.imports.awaiting_backfill(1).await?.is_empty() {
            return Ok(());
        }
        Err(ApiError::new(Reason::TryAgain, "imported games are being indexed after an upgrade: try again"))
    }

    async fn require_over(&self, game: GameId) -> Result<(), ApiError> {
        let games = &self.platform.log.games;
        let Some(listing) = games.get(&[game]).await?.pop() else { return Err(self.platform.missing_game(game).await) };
        if !listing.summary.is_over() {
            return Err(ApiError::new(Reason::GameLive, "a game's log is secret until the game is over"));
        }
        self.seals.check(game).await
    }
}

#[tonic::async_trait]
impl ArchiveService for ArchiveApi {
    type StreamLogStream = ReplyStream<pb::StreamLogResponse>;
    type ExportGamesStream = ReplyStream<pb::ExportGamesResponse>;

    async fn stream_log(&self, request: Request<pb::StreamLogRequest>) -> Reply<Self::StreamLogStream> {
        let ((caller, limit_key), request) = (authenticate(&self.platform, &request)?, request.into_inner());
        let (game, this) = (field::id("game_id", &request.game_id)?, self.clone());
        self.require_over(game).await?;
        let next = move |after| {
            let (workers, page) = (this.query_workers.clone(), page(this.read_store.log.entries.clone(), game, after));
            async move { Ok(workers.acquire(limit_key).await?.query(page).await?.0) }
        };
        self.platform.stream(caller, futures::stream::try_unfold(Seq(request.after_seq), next))
    }

    async fn search_games(&self, request: Request<pb::SearchGamesRequest>) -> Reply<pb::SearchGamesResponse> {
        let (_, limit_key) = authenticate(&self.platform, &request)?;
        Ok(Response::new(self.clone().search(limit_key, request.into_inner()).await?))
    }

    async fn count_games(&self, request: Request<pb::CountGamesRequest>) -> Reply<pb::CountGamesResponse> {
        let (caller, limit_key) = authenticate(&self.platform, &request)?;
        Ok(Response::new(self.clone().count(caller, limit_key, request.into_inner()).await?))
    }

    async fn explore_position(
        &self,
        request: Request<pb::ExplorePositionRequest>,
    ) -> Reply<pb::ExplorePositionResponse> {
        let (_, limit_key) = authenticate(&self.platform, &request)?;
        let preference = notation::preference(&request.get_ref().notations, request.metadata())?;
        Ok(Response::new(self.clone().explore(limit_key, preference, request.into_inner()).await?))
    }

    async fn download_game(&self, request: Request<pb::DownloadGameRequest>) -> Reply<pb::DownloadGameResponse> {
        let (_, limit_key) = authenticate(&self.platform, &request)?;
        Ok(Response::new(self.download(limit_key, request.into_inner()).await?))
    }

    async fn export_games(&self, request: Request<pb::ExportGamesRequest>) -> Reply<Self::ExportGamesStream> {
        let (caller, limit_key) = authenticate(&self.platform, &request)?;
        self.platform.stream(caller.require(Role::Analyst)?, self.export(limit_key, request.into_inner()).await?)
    }

    async fn import_games(&self, request: Request<pb::ImportGamesRequest>) -> Reply<pb::ImportGamesResponse> {
        let (caller, limit_key) = authenticate(&self.platform, &request)?;
        Ok(Response::new(self.import(caller, limit_key, request.into_inner()).await?))
    }

    async fn redact_import(&self, request: Request<pb::RedactImportRequest>) -> Reply<pb::RedactImportResponse> {
        self.redact(self.platform.caller(&request)?, request.get_ref()).await?;
        Ok(Response::new(pb::RedactImportResponse {}))
    }
}

async fn page(
    logs: Arc<dyn Entries>,
    game: GameId,
    after: Seq,
) -> Result<Option<(pb::StreamLogResponse, Seq)>, ApiError> {
    let encoded = logs.encoded(game, after, ENTRIES_PER_MESSAGE).await?;
    let entries = encoded.iter().map(|bytes| log::parse(bytes)).collect::<Result<Vec<_>, _>>()?;
    // Fails on an entry from a newer release, since encoding it again would drop the fields that this one does not
    // know.
    entries.iter().try_for_each(|entry| log::decode(entry.clone()).map(drop))?;
    Ok(entries.last().map(|last| Seq(last.seq)).map(|last| (pb::StreamLogResponse { entries }, last)))
}
