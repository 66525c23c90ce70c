//! The replicas of one service, and load balancing among them.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use http::header::{AUTHORIZATION, CONTENT_TYPE, HeaderName, TE};
use http::request::Parts;
use http::{HeaderMap, HeaderValue, Request, Response, Uri};
use parking_lot::RwLock;
use prost::Message;
use qipan_server::{
    CLIENT_ADDRESS, GATEWAY_ID, HealthGate, Lifecycle, LimitKey, NOT_HANDLED, ServiceTls, Share, trace,
};
use qipan_wire::{ApiError, Reason, reason_of};
use tonic::Status;
use tonic::body::Body;

use crate::concurrency_limit::ConcurrencyLimit;
use crate::discovery;
use crate::frames::FRAME_HEADER;
use crate::rate_limit::CallClass;
use crate::replica::Replica;
use crate::replica_state::ReplicaState;
use crate::transport::never_connected;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Affinity {
    /// The request's first field is a game's id. Keeping a game on one replica keeps it in that replica's cache.
    Game,
    None,
}

/// An extension of a request, for a service that keeps shares by address. A client's own header is never passed on.
#[derive(Clone, Copy)]
pub(crate) struct ClientAddress(pub(crate) IpAddr);

/// An extension of a request, for projection, which notes the gateway that each stream runs through.
#[derive(Clone)]
pub(crate) struct OwnId(pub(crate) HeaderValue);

pub struct Pool {
    name: &'static str,
    replicas: Arc<RwLock<Vec<Arc<Replica>>>>,
    calls: AtomicU64,
    limit: ConcurrencyLimit,
}

#[derive(Message)]
struct FirstField {
    #[prost(bytes = "bytes", tag = "1")]
    game_id: Bytes,
}

impl Pool {
    /// A service in this process.
    pub fn local(name: &'static str, health_gate: HealthGate) -> Self {
        Self::new(name, vec![Replica::local(health_gate)])
    }

    /// A service at every address that `names` resolve to, now or later.
    pub fn remote(name: &'static str, names: &[Uri], tls: Option<ServiceTls>, lifecycle: &Lifecycle) -> Self {
        let pool = Self::new(name, Vec::new());
        let replicas = Arc::clone(&pool.replicas);
        discovery::follow(names, lifecycle, move |addresses| {
            tracing::info!(service = name, ?addresses, "found replicas");
            set_replicas(&mut replicas.write(), addresses, tls.as_ref());
        });
        pool
    }

    fn new(name: &'static str, replicas: Vec<Arc<Replica>>) -> Self {
        Self {
            name,
            replicas: Arc::new(RwLock::new(replicas)),
            calls: AtomicU64::new(0),
            limit: ConcurrencyLimit::default(),
        }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    /// Call once a heartbeat. It ends an ejected replica's calls and streams, if another replica can take them.
    pub(crate) fn probe(&self) {
        let replicas = self.replicas.read();
        replicas.iter().for_each(|replica| replica.state.lock().tick());
        let has_fallback = replicas.iter().any(|replica| replica.state.lock().is_responsive());
        for replica in replicas.iter() {
            if has_fallback && *replica.state.lock() == ReplicaState::Ejected {
                replica.cancel_calls();
            }
            replica.probe();
        }
    }

    /// An extra probe, for when heartbeats are sped up. It does not count towards ejection.
    pub(crate) fn probe_again(&self) {
        self.replicas.read().iter().for_each(Replica::probe);
    }

    /// Whether the gateway may record a heartbeat: play is not being refused, some replica is serving, and every
    /// serving replica has answered a probe since the last heartbeat.
    pub(crate) fn is_healthy(&self) -> bool {
        if self.limit.is_refusing_play() {
            return false;
        }
        let states: Vec<_> = self.replicas.read().iter().map(|replica| *replica.state.lock()).collect();
        states.iter().any(|one| one.is_serving()) && !states.iter().any(|one| one.blocks_heartbeat())
    }

    pub(crate) fn heartbeat_recorded(&self) {
        self.replicas.read().iter().for_each(|replica| replica.state.lock().heartbeat_recorded());
    }

    pub(crate) fn acquire_permit(&self, limit_key: LimitKey, class: CallClass) -> Result<Share, ApiError> {
        let permit = self.limit.acquire(limit_key, class, self.replicas.read().len());
        permit.map_err(|bound| bound.refusal(format_args!("calls to the {} service", self.name)))
    }

    pub(crate) fn is_congested(&self) -> bool {
        self.limit.is_congested(self.replicas.read().len())
    }

    pub(crate) async fn call(&self, head: &Parts, message: Bytes, affinity: Affinity) -> Response<Body> {
        self.try_call(head, message, affinity).await.unwrap_or_else(|error| Status::from(error).into_http())
    }

    /// Goes on to another replica only if the last one cannot have acted: otherwise a call without a request id could
    /// be carried out and then refused.
    async fn try_call(&self, head: &Parts, message: Bytes, affinity: Affinity) -> Result<Response<Body>, ApiError> {
        let mut answer = None;
        for replica in self.ranked(&message, affinity) {
            let mut request = Request::new(message.clone());
            (*request.method_mut(), *request.uri_mut()) = (http::Method::POST, path_of(&head.uri));
            (*request.version_mut(), *request.headers_mut()) = (http::Version::HTTP_2, passed_headers(head));
            match replica.send(request).await {
                Ok(response) if response.headers().contains_key(NOT_HANDLED) => {
                    replica.penalise(&"it is starting or draining");
                    answer = Some(response);
                }
                Ok(response) if is_for_a_newer_release(response.headers()) => answer = Some(response),
                Ok(response) => return Ok(response),
                Err(error) => {
                    replica.penalise(&error);
                    if !never_connected(&*error) {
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
            ranked.sort_by_cached_key(|replica| (replica.rank(), hasher.hash_one((&key, &replica.address))));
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
fn set_replicas(replicas: &mut Vec<Arc<Replica>>, addresses: BTreeSet<SocketAddr>, tls: Option<&ServiceTls>) {
    let replica = |address: String| {
        replicas.iter().find(|replica| replica.address == address).cloned().or_else(|| Replica::remote(address, tls))
    };
    *replicas = addresses.iter().filter_map(|address| replica(format!("http://{address}"))).collect();
}

/// Connect may carry the message in the query, which gRPC has no place for.
fn path_of(uri: &Uri) -> Uri {
    uri.query().and_then(|_| uri.path().parse().ok()).unwrap_or_else(|| uri.clone())
}

/// The client's deadline stays behind: the client enforces it, and a short one must not count against a replica.
fn passed_headers(head: &Parts) -> HeaderMap {
    let mut headers = HeaderMap::with_capacity(6);
    headers.insert(CONTENT_TYPE, tonic::metadata::GRPC_CONTENT_TYPE);
    headers.insert(TE, HeaderValue::from_static("trailers"));
    headers.extend(head.headers.get(AUTHORIZATION).map(|value| (AUTHORIZATION, value.clone())));
    headers.extend(head.extensions.get().map(|OwnId(id)| (HeaderName::from_static(GATEWAY_ID), id.clone())));
    let address = head.extensions.get().and_then(|ClientAddress(address)| address.to_string().try_into().ok());
    headers.extend(address.map(|value: HeaderValue| (HeaderName::from_static(CLIENT_ADDRESS), value)));
    let traceparent = trace::traceparent(&tracing::Span::current());
    if let Some(value) = HeaderValue::try_from(traceparent).ok().filter(|value| !value.is_empty()) {
        headers.insert(trace::HEADER, value);
    }
    headers
}

fn is_for_a_newer_release(headers: &HeaderMap) -> bool {
    Status::from_header_map(headers).is_some_and(|status| reason_of(&status) == Some(Reason::NewerRelease))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owners(pool: &Pool, ports: &[u16]) -> Vec<String> {
        set_replicas(
            &mut pool.replicas.write(),
            ports.iter().map(|port| ([127, 0, 0, 1], *port).into()).collect(),
            None,
        );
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

    #[tokio::test(start_paused = true)]
    async fn refusing_play_holds_the_heartbeat_back_so_that_clocks_are_credited() {
        let pool = Pool::new("rules", Vec::new());
        owners(&pool, &[1]);
        *pool.replicas.read()[0].state.lock() = ReplicaState::ANSWERED;
        let take = |class| pool.acquire_permit(LimitKey::default(), class);
        let flood = |class| std::iter::from_fn(|| take(class).ok()).collect::<Vec<_>>();
        let _others = flood(CallClass::Other);
        assert!(pool.is_healthy());
        let _moves = flood(CallClass::Play);
        assert_eq!(take(CallClass::Play).err().map(|refusal| refusal.reason), Some(Reason::Overloaded));
        assert!(!pool.is_healthy());
    }
}
