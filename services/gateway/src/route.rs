//! Which service a call is for, and whether it is admitted.

use std::sync::Arc;

use bytes::Bytes;
use http::header::RETRY_AFTER;
use http::request::Parts;
use http::{HeaderName, HeaderValue, Request, Response};
use http_body_util::Limited;
use qipan_auth::Tokens;
use qipan_server::{Lifecycle, LimitKey, Method, Share, Shares};
use qipan_wire::{ApiError, Reason};
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tonic_types::StatusExt;
use tower::ServiceExt;

use crate::frames::{COMPRESSED, FRAME_HEADER, frame, only_message};
use crate::gzip::{self, GRPC_ACCEPT_ENCODING, GRPC_ENCODING, GZIP};
use crate::pool::{Affinity, ClientAddress, OwnId, Pool};
use crate::rate_limit::{CallClass, RateLimiter};
use crate::relay::Relay;
use crate::upload::{MAX_REQUEST_BYTES, Upload};
use crate::upstreams::Upstreams;

const MAX_IMPORT_BYTES: usize = (4 << 20) + MAX_REQUEST_BYTES;
const MAX_STREAMS: usize = 250_000;
/// The calls that lead to new games. They are the first to be refused, so that the games in progress go on.
const NEW_GAME_CALLS: [&str; 5] = ["CreateRoom", "JoinQueue", "JoinRoom", "PairPlayers", "SeatBot"];

pub(crate) struct Router {
    id: OwnId,
    upstreams: Arc<Upstreams>,
    reflection: Routes,
    rate_limiter: Arc<RateLimiter>,
    /// The bytes of the requests that are being read or answered.
    imports: Shares,
    other_requests: Shares,
    streams: Shares,
    lifecycle: Lifecycle,
}

/// A call that has passed the rate limits.
pub(crate) struct AdmittedCall<'a> {
    pub(crate) max_bytes: usize,
    pub(crate) upload: Upload<'a>,
    limit_key: LimitKey,
    pool: &'a Pool,
    affinity: Affinity,
    class: CallClass,
    lifecycle: &'a Lifecycle,
    stream: Option<Share>,
}

impl Router {
    pub(crate) fn new(
        id: OwnId,
        upstreams: Arc<Upstreams>,
        reflection: Routes,
        rate_limiter: Arc<RateLimiter>,
        lifecycle: Lifecycle,
    ) -> Self {
        let (imports, other_requests, streams) = Default::default();
        Self { id, upstreams, reflection, rate_limiter, imports, other_requests, streams, lifecycle }
    }

    /// Answers a gRPC call.
    pub(crate) async fn route(&self, request: Request<Body>) -> Response<Body> {
        let (mut head, body) = request.into_parts();
        let answer = async {
            if head.uri.path().starts_with("/grpc.reflection.") {
                let stream = self.admit_stream(self.rate_limiter.check(&head, CallClass::Other)?)?;
                let request = Request::from_parts(head, Body::new(Limited::new(body, MAX_REQUEST_BYTES)));
                let Ok(response) = self.reflection.clone().oneshot(request).await;
                return Ok(response.map(|body| Body::new(Relay::new(body, self.lifecycle.clone(), None, Some(stream)))));
            }
            let mut route = self.admit(&mut head)?;
            let is_gzip =
                gzip::is_named(head.headers.get(GRPC_ENCODING).and_then(|name| name.to_str().ok()).unwrap_or(""))?;
            let mut message = route.upload.read(body, route.max_bytes).await?;
            if let Some((COMPRESSED, compressed)) = only_message(&message).filter(|_| is_gzip) {
                message =
                    frame(0, &Box::pin(route.upload.decompress(&compressed, route.max_bytes - FRAME_HEADER)).await?);
            }
            let response = route.send(&head, message).await;
            Ok(if gzip::is_accepted(&head.headers, GRPC_ACCEPT_ENCODING) {
                gzip::compress_grpc(response)
            } else {
                response
            })
        };
        let mut response = answer.await.unwrap_or_else(|status: Status| status.into_http());
        let headers = response.headers_mut();
        headers.extend(Status::from_header_map(headers).as_ref().and_then(retry_after));
        headers.insert(GRPC_ACCEPT_ENCODING, GZIP);
        response
    }

    pub(crate) fn tokens(&self) -> &Tokens {
        self.rate_limiter.tokens()
    }

    pub(crate) fn admit(&self, head: &mut Parts) -> Result<AdmittedCall<'_>, Status> {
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
        let class = match name {
            ("PlayService" | "ClockService", _) | (_, "WatchGame" | "RefreshToken") => CallClass::Play,
            (_, "SignIn" | "SignInGuest") => CallClass::SignIn,
            _ => CallClass::Other,
        };
        let limit_key = self.rate_limiter.check(head, class)?;
        if NEW_GAME_CALLS.contains(&name.1) && (rules.is_congested() || projection.is_congested()) {
            return Err(ApiError::new(Reason::Overloaded, "the games in progress leave no room for new ones").into());
        }
        let (max_bytes, requests) = if name.1 == "ImportGames" {
            // An import is held in memory, so one without a valid token is not read at all.
            self.rate_limiter.tokens().bearer(&head.headers)?;
            (MAX_IMPORT_BYTES, &self.imports)
        } else {
            (MAX_REQUEST_BYTES, &self.other_requests)
        };
        let is_stream = Method::at(head.uri.path()).is_some_and(|method| method.descriptor.is_server_streaming());
        let stream = is_stream.then(|| self.admit_stream(limit_key)).transpose()?;
        if let Some(address) = limit_key.address.filter(|_| std::ptr::eq(pool, archive)) {
            head.extensions.insert(ClientAddress(address));
        }
        if std::ptr::eq(pool, projection) {
            head.extensions.insert(self.id.clone());
        }
        let upload = Upload::new(requests, limit_key);
        Ok(AdmittedCall { max_bytes, upload, limit_key, pool, affinity, class, lifecycle: &self.lifecycle, stream })
    }

    fn admit_stream(&self, limit_key: LimitKey) -> Result<Share, ApiError> {
        self.streams.take(limit_key, 1, MAX_STREAMS).map_err(|bound| bound.refusal("streams"))
    }
}

/// The header for a refusal that says when to try again, for proxies and clients that do not read its details.
pub(crate) fn retry_after(status: &Status) -> Option<(HeaderName, HeaderValue)> {
    let delay = status.get_details_retry_info()?.retry_delay?;
    Some((RETRY_AFTER, (delay.as_millis().div_ceil(1000) as u64).max(1).into()))
}

impl AdmittedCall<'_> {
    /// `message` is framed as gRPC frames it, and so is the response.
    pub(crate) async fn send(self, head: &Parts, message: Bytes) -> Response<Body> {
        let _permit = match self.pool.acquire_permit(self.limit_key, self.class) {
            Ok(permit) => permit,
            Err(refusal) => return Status::from(refusal).into_http(),
        };
        let mut response = self.pool.call(head, message, self.affinity).await;
        let ejection = response.extensions_mut().remove();
        response.map(|body| Body::new(Relay::new(body, self.lifecycle.clone(), ejection, self.stream)))
    }
}
