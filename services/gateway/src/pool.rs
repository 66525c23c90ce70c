//! The replicas of one service, and the choice among them.

use std::error::Error;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::{HeaderMap, HeaderValue, Request, Response, Uri};
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use parking_lot::Mutex;
use prost::Message;
use qipan_runtime::{Front, NOT_HANDLED, trace};
use qipan_wire::{ApiError, Reason, reason_of};
use tonic::Status;
use tonic::body::Body;
use tonic::transport::{Channel, Endpoint};
use tower::ServiceExt;

const MAX_REQUEST_BYTES: usize = 64 << 10;
/// For a request to arrive, and again for its answer to begin.
const CALL_LIMIT: Duration = Duration::from_secs(15);
/// A replica that has failed is tried last for this long.
const PENALTY: Duration = Duration::from_secs(2);
const KEEPALIVE: Duration = Duration::from_secs(3);
/// What a client that does not read can make the gateway hold.
const STREAM_WINDOW: u32 = 64 << 10;
/// As large as HTTP/2 allows, so that such clients do not stall the streams beside theirs.
const CONNECTION_WINDOW: u32 = i32::MAX as u32;
const PASSED_HEADERS: [&str; 4] = ["content-type", "te", "authorization", "grpc-encoding"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Affinity {
    /// The request's first field is a game's id. Keeping a game on one replica keeps it in that replica's cache.
    Game,
    None,
}

pub struct Pool {
    name: &'static str,
    replicas: Vec<Replica>,
    calls: AtomicU64,
}

struct Replica {
    address: String,
    link: Link,
    failed_at: Mutex<Option<Instant>>,
}

enum Link {
    Local(Front),
    Remote(Channel),
}

#[derive(Message)]
struct FirstField {
    #[prost(bytes = "bytes", tag = "1")]
    game_id: Bytes,
}

impl Pool {
    /// A service in this process.
    pub fn local(name: &'static str, front: Front) -> Self {
        Self::new(name, vec![(String::new(), Link::Local(front))])
    }

    /// Connects to each replica when it is first needed.
    pub fn remote(name: &'static str, addresses: &[Uri]) -> Self {
        let link = |address: &Uri| {
            let endpoint = Endpoint::from(address.clone())
                .connect_timeout(Duration::from_secs(1))
                .http2_keep_alive_interval(KEEPALIVE)
                .keep_alive_timeout(KEEPALIVE)
                .keep_alive_while_idle(true)
                .initial_stream_window_size(STREAM_WINDOW)
                .initial_connection_window_size(CONNECTION_WINDOW);
            (address.to_string(), Link::Remote(endpoint.connect_lazy()))
        };
        Self::new(name, addresses.iter().map(link).collect())
    }

    fn new(name: &'static str, links: Vec<(String, Link)>) -> Self {
        let replica = |(address, link)| Replica { address, link, failed_at: Mutex::new(None) };
        Self { name, replicas: links.into_iter().map(replica).collect(), calls: AtomicU64::new(0) }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) async fn call(&self, request: Request<Body>, affinity: Affinity) -> Response<Body> {
        self.try_call(request, affinity).await.unwrap_or_else(|error| Status::from(error).into_http())
    }

    /// Goes on to another replica only if the last one cannot have acted: otherwise a call without a request id could
    /// be carried out and then refused.
    async fn try_call(&self, request: Request<Body>, affinity: Affinity) -> Result<Response<Body>, ApiError> {
        let (head, body) = request.into_parts();
        let message = read(body).await?;
        let mut answer = Err(self.unavailable());
        for replica in self.ranked(&message, affinity) {
            let mut request = Request::new(Body::new(Full::new(message.clone())));
            (*request.method_mut(), *request.uri_mut()) = (http::Method::POST, head.uri.clone());
            (*request.version_mut(), *request.headers_mut()) = (http::Version::HTTP_2, passed_headers(&head.headers));
            match replica.send(request).await {
                Ok(response) if response.headers().contains_key(NOT_HANDLED) => {
                    replica.penalise(&"it is starting or draining");
                    answer = Ok(response);
                }
                Ok(response) if is_for_a_newer_release(response.headers()) => answer = Ok(response),
                Ok(response) => return Ok(response),
                Err(error) => {
                    replica.penalise(&error);
                    if !causes(&*error).any(|cause| cause.is::<tonic::ConnectError>()) {
                        return Err(self.unavailable());
                    }
                }
            }
        }
        answer
    }

    /// Rendezvous hashing: when a replica comes or goes, only its own games move.
    fn ranked(&self, message: &Bytes, affinity: Affinity) -> Vec<&Replica> {
        let mut ranked: Vec<_> = self.replicas.iter().collect();
        if ranked.len() > 1 {
            const FRAME_HEADER: usize = 5;
            let first_field = || FirstField::decode(message.slice(FRAME_HEADER.min(message.len())..)).ok();
            let game = (affinity == Affinity::Game).then(first_field).flatten().map(|field| field.game_id);
            let key = game.ok_or_else(|| self.calls.fetch_add(1, Ordering::Relaxed));
            let hasher = BuildHasherDefault::<DefaultHasher>::default();
            ranked.sort_by_cached_key(|replica| (replica.is_penalised(), hasher.hash_one((&key, &replica.address))));
        }
        ranked
    }

    fn unavailable(&self) -> ApiError {
        ApiError::new(
            Reason::TryAgain,
            format_args!("the {} service did not answer: send the same request again", self.name),
        )
    }
}

impl Replica {
    async fn send(&self, request: Request<Body>) -> Result<Response<Body>, tower::BoxError> {
        match &self.link {
            Link::Local(front) => Ok(front.clone().oneshot(request).await?),
            Link::Remote(channel) => Ok(tokio::time::timeout(CALL_LIMIT, channel.clone().oneshot(request)).await??),
        }
    }

    fn is_penalised(&self) -> bool {
        self.failed_at.lock().is_some_and(|at| at.elapsed() < PENALTY)
    }

    fn penalise(&self, cause: &dyn std::fmt::Display) {
        let last = self.failed_at.lock().replace(Instant::now());
        if last.is_none_or(|at| at.elapsed() > PENALTY * 5) && matches!(self.link, Link::Remote(_)) {
            tracing::warn!(replica = self.address, %cause, "a replica is not taking calls");
        }
    }
}

/// Every call that is passed on has one message, so it can be held and sent again.
async fn read(body: Body) -> Result<Bytes, ApiError> {
    let cut_short = || ApiError::new(Reason::TryAgain, "the request did not arrive whole");
    let read = tokio::time::timeout(CALL_LIMIT, Limited::new(body, MAX_REQUEST_BYTES).collect()).await;
    match read.map_err(|_| cut_short())? {
        Ok(collected) => Ok(collected.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => {
            Err(ApiError::new(Reason::LimitReached, format_args!("a request may be at most {MAX_REQUEST_BYTES} bytes")))
        }
        Err(_) => Err(cut_short()),
    }
}

/// The client's deadline stays behind: this process enforces it, and a short one must not count against a replica.
fn passed_headers(from: &HeaderMap) -> HeaderMap {
    let mut headers = HeaderMap::with_capacity(PASSED_HEADERS.len() + 2);
    for name in PASSED_HEADERS {
        headers.extend(from.get(name).map(|value| (http::HeaderName::from_static(name), value.clone())));
    }
    let traceparent = trace::traceparent(&tracing::Span::current());
    if let Some(value) = HeaderValue::try_from(traceparent).ok().filter(|value| !value.is_empty()) {
        headers.insert(trace::HEADER, value);
    }
    headers
}

fn is_for_a_newer_release(headers: &HeaderMap) -> bool {
    Status::from_header_map(headers).is_some_and(|status| reason_of(&status) == Some(Reason::NewerRelease))
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| (*error).source())
}
