//! The replicas of one service, and the choice among them.

use std::collections::BTreeSet;
use std::error::Error;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::header::{AUTHORIZATION, CONTENT_TYPE, HeaderName, TE};
use http::request::Parts;
use http::{HeaderMap, HeaderValue, Request, Response, Uri};
use http_body_util::Full;
use parking_lot::{Mutex, RwLock};
use prost::Message;
use qipan_runtime::{Front, Lifecycle, NOT_HANDLED, trace};
use qipan_wire::{ApiError, Reason, reason_of};
use tonic::Status;
use tonic::body::Body;
use tonic::transport::{Channel, Endpoint};
use tower::ServiceExt;

use crate::discovery;
use crate::request::FRAME_HEADER;

/// For an answer to begin.
const CALL_LIMIT: Duration = Duration::from_secs(15);
/// A replica that has failed is tried last for this long.
const PENALTY: Duration = Duration::from_secs(2);
const KEEPALIVE: Duration = Duration::from_secs(3);
/// What a client that does not read can make the gateway hold.
const STREAM_WINDOW: u32 = 64 << 10;
/// As large as HTTP/2 allows, so that such clients do not stall the streams beside theirs.
const CONNECTION_WINDOW: u32 = i32::MAX as u32;
const PASSED_HEADERS: [HeaderName; 2] = [AUTHORIZATION, HeaderName::from_static("grpc-encoding")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Affinity {
    /// The request's first field is a game's id. Keeping a game on one replica keeps it in that replica's cache.
    Game,
    None,
}

pub struct Pool {
    name: &'static str,
    replicas: Arc<RwLock<Vec<Arc<Replica>>>>,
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
        Self::new(name, vec![Replica::new(String::new(), Link::Local(front))])
    }

    /// A service at every address that `names` resolve to, now or later.
    pub fn remote(name: &'static str, names: &[Uri], lifecycle: &Lifecycle) -> Self {
        let pool = Self::new(name, Vec::new());
        let replicas = Arc::clone(&pool.replicas);
        discovery::follow(names, lifecycle, move |addresses| {
            tracing::info!(service = name, ?addresses, "found replicas");
            keep_only(&mut replicas.write(), addresses);
        });
        pool
    }

    fn new(name: &'static str, replicas: Vec<Arc<Replica>>) -> Self {
        Self { name, replicas: Arc::new(RwLock::new(replicas)), calls: AtomicU64::new(0) }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) async fn call(&self, head: &Parts, message: Bytes, affinity: Affinity) -> Response<Body> {
        self.try_call(head, message, affinity).await.unwrap_or_else(|error| Status::from(error).into_http())
    }

    /// Goes on to another replica only if the last one cannot have acted: otherwise a call without a request id could
    /// be carried out and then refused.
    async fn try_call(&self, head: &Parts, message: Bytes, affinity: Affinity) -> Result<Response<Body>, ApiError> {
        let mut answer = None;
        for replica in self.ranked(&message, affinity) {
            let mut request = Request::new(Body::new(Full::new(message.clone())));
            (*request.method_mut(), *request.uri_mut()) = (http::Method::POST, path_of(&head.uri));
            (*request.version_mut(), *request.headers_mut()) = (http::Version::HTTP_2, passed_headers(&head.headers));
            match replica.send(request).await {
                Ok(response) if response.headers().contains_key(NOT_HANDLED) => {
                    replica.penalise(&"it is starting or draining");
                    answer = Some(response);
                }
                Ok(response) if is_for_a_newer_release(response.headers()) => answer = Some(response),
                Ok(response) => return Ok(response),
                Err(error) => {
                    replica.penalise(&error);
                    if !causes(&*error).any(|cause| cause.is::<tonic::ConnectError>()) {
                        return Err(self.unavailable());
                    }
                }
            }
        }
        answer.ok_or_else(|| self.unavailable())
    }

    /// Rendezvous hashing: when a replica comes or goes, only its own games move.
    fn ranked(&self, message: &Bytes, affinity: Affinity) -> Vec<Arc<Replica>> {
        let mut ranked = self.replicas.read().clone();
        if ranked.len() > 1 {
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

/// A replica that stays keeps its connection. Streams from one that goes run on until it ends them.
fn keep_only(replicas: &mut Vec<Arc<Replica>>, addresses: BTreeSet<SocketAddr>) {
    let replica = |address: String| {
        replicas.iter().find(|replica| replica.address == address).cloned().or_else(|| Replica::remote(address))
    };
    *replicas = addresses.iter().filter_map(|address| replica(format!("http://{address}"))).collect();
}

impl Replica {
    fn new(address: String, link: Link) -> Arc<Self> {
        Arc::new(Self { address, link, failed_at: Mutex::new(None) })
    }

    /// Connects when it is first needed.
    fn remote(address: String) -> Option<Arc<Self>> {
        let endpoint = Endpoint::from_shared(address.clone())
            .inspect_err(|error| tracing::warn!(address, %error, "a replica's address cannot be used"))
            .ok()?
            .connect_timeout(Duration::from_secs(1))
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE)
            .keep_alive_while_idle(true)
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW);
        Some(Self::new(address, Link::Remote(endpoint.connect_lazy())))
    }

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

/// Connect may carry the message in the query, which gRPC has no place for.
fn path_of(uri: &Uri) -> Uri {
    uri.query().and_then(|_| uri.path().parse().ok()).unwrap_or_else(|| uri.clone())
}

/// The client's deadline stays behind: the client enforces it, and a short one must not count against a replica.
fn passed_headers(from: &HeaderMap) -> HeaderMap {
    let mut headers = HeaderMap::with_capacity(PASSED_HEADERS.len() + 4);
    headers.insert(CONTENT_TYPE, tonic::metadata::GRPC_CONTENT_TYPE);
    headers.insert(TE, HeaderValue::from_static("trailers"));
    for name in PASSED_HEADERS {
        headers.extend(from.get(&name).map(|value| (name, value.clone())));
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

#[cfg(test)]
mod tests {
    use super::*;

    fn owners(pool: &Pool, ports: &[u16]) -> Vec<String> {
        keep_only(&mut pool.replicas.write(), ports.iter().map(|port| ([127, 0, 0, 1], *port).into()).collect());
        let owner = |game: u32| {
            let request = FirstField { game_id: game.to_string().into() }.encode_to_vec();
            pool.ranked(&[&[0; FRAME_HEADER][..], &request].concat().into(), Affinity::Game)[0].address.clone()
        };
        (0..300).map(owner).collect()
    }

    #[tokio::test]
    async fn a_game_stays_on_its_replica_unless_that_goes_or_a_new_one_takes_it() {
        let pool = Pool::new("rules", Vec::new());
        let (two, three) = (owners(&pool, &[1, 2]), owners(&pool, &[1, 2, 3]));
        let moved: Vec<_> = two.iter().zip(&three).filter(|(old, new)| old != new).map(|(_, new)| new).collect();
        assert!((70..130).contains(&moved.len()) && moved.iter().all(|owner| owner.ends_with(":3")), "{moved:?}");
        assert_eq!(owners(&pool, &[1, 2]), two);
    }
}
