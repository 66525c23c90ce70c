//! Which service a call is for, and whether it is let in.

use std::sync::Arc;

use bytes::Bytes;
use http::request::Parts;
use http::{Request, Response};
use http_body_util::Limited;
use qipan_runtime::{Holder, Lifecycle, Method, Share, Shares};
use qipan_wire::{ApiError, Reason};
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tower::ServiceExt;

use crate::pool::{Affinity, ClientAddress, Pool};
use crate::rate_limit::{Allowance, Meter};
use crate::relay::Relay;
use crate::upload::{MAX_REQUEST_BYTES, Upload};
use crate::upstreams::Upstreams;

const MAX_IMPORT_BYTES: usize = (4 << 20) + MAX_REQUEST_BYTES;
const MAX_STREAMS: usize = 250_000;
/// The calls that lead to new games. They are the first to be refused, so that the games in progress go on.
const STARTS: [&str; 5] = ["CreateRoom", "JoinQueue", "JoinRoom", "PairPlayers", "SeatBot"];

pub(crate) struct Router {
    upstreams: Arc<Upstreams>,
    reflection: Routes,
    meter: Arc<Meter>,
    /// The bytes of the requests that are being read or answered.
    imports: Shares,
    other_requests: Shares,
    streams: Shares,
    lifecycle: Lifecycle,
}

/// A call that has been let in.
pub(crate) struct Route<'a> {
    pub(crate) max_bytes: usize,
    pub(crate) upload: Upload<'a>,
    holder: Holder,
    pool: &'a Pool,
    affinity: Affinity,
    allowance: Allowance,
    lifecycle: &'a Lifecycle,
    stream: Option<Share>,
}

impl Router {
    pub(crate) fn new(upstreams: Arc<Upstreams>, reflection: Routes, meter: Arc<Meter>, lifecycle: Lifecycle) -> Self {
        let (imports, other_requests, streams) = Default::default();
        Self { upstreams, reflection, meter, imports, other_requests, streams, lifecycle }
    }

    /// Answers a gRPC call.
    pub(crate) async fn route(&self, request: Request<Body>) -> Response<Body> {
        let (mut head, body) = request.into_parts();
        let answer = async {
            if head.uri.path().starts_with("/grpc.reflection.") {
                let stream = self.admit_stream(self.meter.charge(&head, Allowance::Other)?)?;
                let request = Request::from_parts(head, Body::new(Limited::new(body, MAX_REQUEST_BYTES)));
                let Ok(response) = self.reflection.clone().oneshot(request).await;
                return Ok(response.map(|body| Body::new(Relay::new(body, self.lifecycle.clone(), None, Some(stream)))));
            }
            let mut route = self.admit(&mut head)?;
            let message = route.upload.read(body, route.max_bytes).await?;
            Ok(route.send(&head, message).await)
        };
        answer.await.unwrap_or_else(|status: Status| status.into_http())
    }

    pub(crate) fn admit(&self, head: &mut Parts) -> Result<Route<'_>, Status> {
        let Upstreams { archive, clocks, matchmaking, projection, rules } = &*self.upstreams;
        let name = head.uri.path().strip_prefix("/qipan.v1.").and_then(|name| name.split_once('/')).unwrap_or_default();
        let (pool, affinity) = match name {
            ("PlayService" | "RulingService", _) => (rules, Affinity::Game),
            ("ViewService", "GetGame" | "WatchGame") => (projection, Affinity::Game),
            ("ViewService", _) => (projection, Affinity::None),
            ("CatalogueService", _) => (rules, Affinity::None),
            (
                "CoinService" | "PairingService" | "PlayerService" | "QueueService" | "RatingService" | "ResultService"
                | "RoomService",
                _,
            ) => (matchmaking, Affinity::None),
            ("ClockService", _) => (clocks, Affinity::None),
            ("ArchiveService" | "ReviewService", _) => (archive, Affinity::None),
            _ => return Err(Status::unimplemented("no such service")),
        };
        let allowance = match name {
            ("PlayService" | "ClockService", _) | (_, "WatchGame" | "RefreshToken") => Allowance::Play,
            (_, "SignIn" | "SignInGuest") => Allowance::SignIn,
            _ => Allowance::Other,
        };
        let holder = self.meter.charge(head, allowance)?;
        if STARTS.contains(&name.1) && (rules.is_crowded() || projection.is_crowded()) {
            return Err(ApiError::new(Reason::Overloaded, "the games in progress leave no room for new ones").into());
        }
        let (max_bytes, requests) = if name.1 == "ImportGames" {
            // An import is held in memory, so a stranger's is not read at all.
            self.meter.tokens().bearer(&head.headers)?;
            (MAX_IMPORT_BYTES, &self.imports)
        } else {
            (MAX_REQUEST_BYTES, &self.other_requests)
        };
        let is_stream = Method::at(head.uri.path()).is_some_and(|method| method.descriptor.is_server_streaming());
        let stream = is_stream.then(|| self.admit_stream(holder)).transpose()?;
        if let Some(address) = holder.address.filter(|_| std::ptr::eq(pool, archive)) {
            head.extensions.insert(ClientAddress(address));
        }
        let upload = Upload::new(requests, holder);
        Ok(Route { max_bytes, upload, holder, pool, affinity, allowance, lifecycle: &self.lifecycle, stream })
    }

    fn admit_stream(&self, holder: Holder) -> Result<Share, ApiError> {
        self.streams.take(holder, 1, MAX_STREAMS).map_err(|bound| bound.refusal("streams"))
    }
}

impl Route<'_> {
    /// `message` is framed as gRPC frames it, and so is the response.
    pub(crate) async fn send(self, head: &Parts, message: Bytes) -> Response<Body> {
        let _place = match self.pool.take_place(self.holder, self.allowance) {
            Ok(place) => place,
            Err(refusal) => return Status::from(refusal).into_http(),
        };
        let mut response = self.pool.call(head, message, self.affinity).await;
        let recall = response.extensions_mut().remove();
        response.map(|body| Body::new(Relay::new(body, self.lifecycle.clone(), recall, self.stream)))
    }
}
