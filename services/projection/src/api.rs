//! ViewService.

use std::sync::Arc;

use qipan_log::GatewayId;
use qipan_platform::isolate_faults;
use qipan_server::{GATEWAY_ID, Reply, ReplyStream};
use qipan_table::{Seq, Timestamp};
use qipan_wire::bus::Listing;
use qipan_wire::field::{self, Page};
use qipan_wire::pb::view_service_server::ViewService;
use qipan_wire::{ApiError, pb, view};
use tonic::{Request, Response};

use crate::hub::Hub;
use crate::my_games;
use crate::watch::{self, Cursor};

pub(crate) struct ViewApi(pub(crate) Arc<Hub>);

fn gateway_of<T>(request: &Request<T>) -> Option<GatewayId> {
    request.metadata().get(GATEWAY_ID)?.to_str().ok()?.parse().ok()
}

#[tonic::async_trait]
impl ViewService for ViewApi {
    type WatchGameStream = ReplyStream<pb::WatchGameResponse>;
    type WatchMyGamesStream = ReplyStream<pb::WatchMyGamesResponse>;

    async fn get_game(&self, request: Request<pb::GetGameRequest>) -> Reply<pb::GetGameResponse> {
        let gateway = gateway_of(&request);
        let (caller, request) = (self.0.platform.caller(&request)?, request.into_inner());
        let (id, viewer) = (field::id("game_id", &request.game_id)?, view::decode_viewer(request.viewpoint)?);
        let handle = self.0.acquire(id);
        let table = handle.current(caller.player).await?;
        let audience = table.audience(caller.player, viewer).map_err(ApiError::from)?;
        self.0.cutoffs.seen(id, table.charter().seats_of(caller.player), gateway);
        let view = isolate_faults(id, handle.snapshot(table, audience, caller.player)).await?;
        Ok(Response::new(pb::GetGameResponse { view: Some(view) }))
    }

    async fn watch_game(&self, request: Request<pb::WatchGameRequest>) -> Reply<Self::WatchGameStream> {
        let gateway = gateway_of(&request);
        let (caller, request) = (self.0.platform.caller(&request)?, request.into_inner());
        let (id, viewer) = (field::id("game_id", &request.game_id)?, view::decode_viewer(request.viewpoint)?);
        let cursor = Cursor { seq: Seq(request.after_seq), at: request.after_time_ms.map(Timestamp) };
        self.0.platform.stream(caller, watch::open(self.0.acquire(id), caller.player, viewer, cursor, gateway).await?)
    }

    async fn list_live_games(&self, request: Request<pb::ListLiveGamesRequest>) -> Reply<pb::ListLiveGamesResponse> {
        self.0.platform.caller(&request)?;
        let request = request.into_inner();
        let (game, page) = (field::game_filter(&request.game)?, Page::parse(request.page_size, &request.page_token)?);
        let mut games =
            self.0.platform.log.games.watchable(game.map(|game| game.id), page.before, page.limit()).await?;
        let next_page_token = page.cut(&mut games, |game| game.id.0);
        Ok(Response::new(pb::ListLiveGamesResponse {
            games: games.iter().map(Listing::encode).collect(),
            next_page_token,
        }))
    }

    async fn watch_my_games(&self, request: Request<pb::WatchMyGamesRequest>) -> Reply<Self::WatchMyGamesStream> {
        let caller = self.0.platform.caller(&request)?;
        self.0.platform.stream(caller, my_games::stream(Arc::clone(&self.0), caller.player))
    }
}
