//! Takes the watches that a gateway sends on its link.

use std::convert::Infallible;
use std::sync::Arc;

use futures::{FutureExt, TryFutureExt};
use prost::Message;
use qipan_auth::Caller;
use qipan_log::GatewayId;
use qipan_platform::{CallWork, LinkCall, serve_link};
use qipan_server::{PollOnWake, Reply, ReplyStream};
use qipan_wire::internal::link_service_server::LinkService;
use qipan_wire::internal::open_response::Kind;
use qipan_wire::internal::{OpenRequest, OpenResponse, Opened};
use qipan_wire::{ApiError, notation, pb};
use tonic::{Request, Status, Streaming};

use crate::api::gateway_of;
use crate::hub::Hub;
use crate::my_games::MyGames;
use crate::watch;

pub(crate) struct LinkApi(pub(crate) Arc<Hub>);

#[tonic::async_trait]
impl LinkService for LinkApi {
    type OpenStream = ReplyStream<OpenResponse>;

    async fn open(&self, request: Request<Streaming<OpenRequest>>) -> Reply<Self::OpenStream> {
        let (hub, gateway) = (Arc::clone(&self.0), gateway_of(&request));
        serve_link(&self.0.platform.lifecycle, request.into_inner(), move |call| match call.method.descriptor.name() {
            "WatchGame" => watch_game(Arc::clone(&hub), call, gateway),
            "WatchMyGames" => watch_my_games(Arc::clone(&hub), call).boxed(),
            _ => futures::future::err(Status::unimplemented("no such method")).boxed(),
        })
    }
}

fn caller<T>(hub: &Hub, call: &LinkCall, request: &Request<T>) -> Result<Caller, ApiError> {
    if call.call.cursor.is_some() { hub.platform.streaming_caller(request) } else { hub.platform.caller(request) }
}

fn watch_game(hub: Arc<Hub>, mut call: LinkCall, gateway: Option<GatewayId>) -> CallWork {
    // Boxed, to keep this large future and the request out of every idle watch's state.
    let opening = Box::pin(call.measure().run(async move {
        let request = call.take_request::<pb::WatchGameRequest>()?;
        let caller = caller(&hub, &call, &request)?;
        let end = hub.platform.stream_end(caller)?.boxed();
        Ok((watch::open(&hub, call, caller.player, request, gateway).await?, end))
    }));
    Box::pin(async move {
        let (_watch, end) = opening.await?;
        Err(end.await.into())
    })
}

async fn watch_my_games(hub: Arc<Hub>, mut call: LinkCall) -> Result<(), Status> {
    let measure = call.measure();
    let open = async {
        let request = call.take_request::<pb::WatchMyGamesRequest>()?;
        let caller = caller(&hub, &call, &request)?;
        let preference = notation::preference(&request.get_ref().notations, request.metadata())?;
        let (end, mut games) = (
            PollOnWake::new(hub.platform.stream_end(caller)?),
            MyGames::new(Arc::clone(&hub), caller.player, preference),
        );
        call.answer(Kind::Opened(Opened { messages: vec![games.next().await?.encode_to_vec()], ..Opened::default() }));
        Ok((games, end))
    };
    let (mut games, end) = measure.run(open).await?;
    let follow = async {
        loop {
            call.send(Kind::Reply(games.next().await?.encode_to_vec()));
        }
    };
    tokio::select! {
        biased;
        error = end => Err(error.into()),
        failed = follow.map_ok(|never: Infallible| match never {}) => failed,
    }
}
