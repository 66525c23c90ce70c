//! Listing, counting and downloading.

use std::sync::Arc;

use qipan_auth::{Caller, Role};
use qipan_export::{DownloadError, download, formats_of};
use qipan_games::registry;
use qipan_positions::GameFilter;
use qipan_records::XiangqiMoves;
use qipan_server::{LimitKey, Workers};
use qipan_table::{GameId, Timestamp};
use qipan_wire::field::Page;
use qipan_wire::{ApiError, Reason, field, pb};

use super::ArchiveApi;
use crate::store::{Among, IndexedGame, SearchPosition, needs_backfill};

const MAX_COUNT: u32 = 10_000_000;
const MAX_PLAYER_COUNT: u32 = 10_000;

/// Games for a page of a search: more than it holds, if another page follows.
#[derive(Default)]
pub(super) struct Found {
    pub games: Vec<IndexedGame>,
    /// Set if games after this were not looked at.
    pub stopped_at: Option<SearchPosition>,
    pub scanned: u32,
    pub unreadable: u32,
}

fn page_token(last: SearchPosition) -> String {
    format!("{}.{}", last.ended.0, last.id.0.simple())
}

fn parse_page_token(text: &str) -> Result<Option<SearchPosition>, ApiError> {
    let position =
        |(at, id): (&str, &str)| Some(SearchPosition { ended: Timestamp(at.parse().ok()?), id: id.parse().ok()? });
    let refusal = || ApiError::field("page_token", "must come from the page before");
    (!text.is_empty()).then(|| text.split_once('.').and_then(position).ok_or_else(refusal)).transpose()
}

fn parse_notation(text: &str) -> Result<XiangqiMoves, ApiError> {
    let found = XiangqiMoves::ALL.into_iter().find(|notation| notation.name().eq_ignore_ascii_case(text.trim()));
    let names = || XiangqiMoves::ALL.map(XiangqiMoves::name).join(", ");
    let found = found.or_else(|| text.is_empty().then(XiangqiMoves::default));
    found.ok_or_else(|| ApiError::field("notation", format_args!("must be one of {}", names())))
}

impl ArchiveApi {
    pub(super) async fn search(
        self,
        limit_key: LimitKey,
        request: pb::SearchGamesRequest,
    ) -> Result<pb::SearchGamesResponse, ApiError> {
        let (filter, page) = (GameFilter::parse(request.filter)?, Page::parse(request.page_size, "")?);
        let before = parse_page_token(&request.page_token)?;
        let worker = self.workers_for(&filter).acquire(limit_key).await?;
        let answer = worker.query(async move {
            self.require_backfill_for(&filter).await?;
            let mut found = if filter.needs_log() {
                self.search_by_position(Arc::new(filter), before, page).await?
            } else {
                let games = self.read_store.games.search(&filter, Among::ALL, before, page.limit()).await?;
                Found { games, ..Found::default() }
            };
            if found.games.len() > page.size as usize {
                found.games.truncate(page.size as usize);
                found.stopped_at = found.games.last().map(SearchPosition::of);
            }
            self.read_store.games.add_names(&mut found.games).await?;
            Ok(pb::SearchGamesResponse {
                games: found.games.into_iter().map(|game| game.summary).collect(),
                next_page_token: found.stopped_at.map(page_token).unwrap_or_default(),
                scanned: found.scanned,
                unreadable: found.unreadable,
            })
        });
        Ok(answer.await?.0)
    }

    pub(super) async fn count(
        self,
        caller: Caller,
        limit_key: LimitKey,
        request: pb::CountGamesRequest,
    ) -> Result<pb::CountGamesResponse, ApiError> {
        let filter = GameFilter::parse(request.filter)?;
        let worker = self.workers_for(&filter).acquire(limit_key).await?;
        let answer = worker.query(async move {
            self.require_backfill_for(&filter).await?;
            if filter.needs_log() {
                return self.count_by_position(Arc::new(filter), &request.page_token).await;
            }
            if !request.page_token.is_empty() {
                return Err(field::bad_page_token());
            }
            let limit = if caller.role >= Role::Analyst { MAX_COUNT } else { MAX_PLAYER_COUNT };
            let count = self.read_store.games.count(&filter, limit + 1).await?;
            Ok(pb::CountGamesResponse {
                count: count.min(limit.into()),
                more: count > limit.into(),
                ..Default::default()
            })
        });
        Ok(answer.await?.0)
    }

    fn workers_for(&self, filter: &GameFilter) -> &Workers {
        if filter.needs_log() { &self.scan_workers } else { &self.query_workers }
    }

    pub(super) async fn download(
        &self,
        limit_key: LimitKey,
        request: pb::DownloadGameRequest,
    ) -> Result<pb::DownloadGameResponse, ApiError> {
        let (id, notation) = (field::id("game_id", &request.game_id)?, parse_notation(&request.notation)?);
        let worker = self.file_workers.acquire(limit_key).await?;
        let Some(game) = self.store.games.game(id).await? else { return Err(self.not_archived_error(id).await?) };
        let write = move || {
            let terms = game.summary.as_ref().and_then(|summary| summary.terms.as_ref());
            let rules = registry::find(terms.map_or("", |terms| &terms.game))?;
            let file = download(&game, rules, &request.format, notation).map_err(|error| match error {
                DownloadError::Format(_) => ApiError::field("format", error),
                DownloadError::Unfit(_) | DownloadError::Game(_) => ApiError::not_allowed("unfit-format", error),
                DownloadError::Io(_) => ApiError::internal(error),
            })?;
            Ok(pb::DownloadGameResponse {
                content: file.content,
                file_name: format!("{id}.{}", file.extension),
                left_out: file.left_out.into_iter().map(Into::into).collect(),
                formats: formats_of(rules).into_iter().map(Into::into).collect(),
                summary: game.summary,
            })
        };
        Ok(worker.run(write).await?.0)
    }

    pub(super) async fn require_backfill_for(&self, filter: &GameFilter) -> Result<(), ApiError> {
        if needs_backfill(filter) { self.require_backfill_done().await } else { Ok(()) }
    }

    /// Why a game is not in the archive.
    async fn not_archived_error(&self, id: GameId) -> Result<ApiError, ApiError> {
        self.require_over(id).await?;
        Ok(ApiError::new(Reason::TryAgain, "the game's result has not been settled yet: try again"))
    }
}
