//! Which service a call is for.

use std::sync::Arc;

use http::{Request, Response, StatusCode};
use qipan_runtime::{Lifecycle, plain_response};
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tower::ServiceExt;

use crate::Upstreams;
use crate::pool::Affinity;
use crate::relay::Relay;

pub(crate) struct Router {
    pub(crate) upstreams: Arc<Upstreams>,
    pub(crate) reflection: Routes,
    pub(crate) lifecycle: Lifecycle,
}

impl Router {
    pub(crate) async fn route(&self, request: Request<Body>) -> Response<Body> {
        let content_type = request.headers().get(http::header::CONTENT_TYPE);
        if !content_type.is_some_and(|value| value == "application/grpc" || value == "application/grpc+proto") {
            let hint =
                "This is Qipan's gRPC port. Try `qipan play fog-xiangqi`, or `grpcurl -plaintext HOST:PORT list`.\n";
            let status = if request.uri().path() == "/" { StatusCode::OK } else { StatusCode::NOT_FOUND };
            return plain_response(status, hint.to_owned());
        }
        let Upstreams { archive, clocks, matchmaking, projection, rules } = &*self.upstreams;
        let (service, method) = request.uri().path().trim_start_matches('/').split_once('/').unwrap_or_default();
        let (pool, affinity) = match (service, method) {
            ("qipan.v1.PlayService" | "qipan.v1.RulingService", _) => (rules, Affinity::Game),
            ("qipan.v1.ViewService", "GetGame" | "WatchGame") => (projection, Affinity::Game),
            ("qipan.v1.ViewService", _) => (projection, Affinity::None),
            ("qipan.v1.CatalogueService", _) => (rules, Affinity::None),
            (
                "qipan.v1.CoinService"
                | "qipan.v1.PairingService"
                | "qipan.v1.PlayerService"
                | "qipan.v1.QueueService"
                | "qipan.v1.RatingService"
                | "qipan.v1.ResultService"
                | "qipan.v1.RoomService",
                _,
            ) => (matchmaking, Affinity::None),
            ("qipan.v1.ClockService", _) => (clocks, Affinity::None),
            ("qipan.v1.ArchiveService", _) => (archive, Affinity::None),
            _ if service.starts_with("grpc.reflection.") => {
                let Ok(response) = self.reflection.clone().oneshot(request).await;
                return response;
            }
            _ => return Status::unimplemented("no such service").into_http(),
        };
        pool.call(request, affinity).await.map(|body| Body::new(Relay::new(body, self.lifecycle.clone())))
    }
}
