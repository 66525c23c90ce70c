//! One replica of a service: the connection to it, and its health.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::{Request, Response};
use http_body_util::Full;
use parking_lot::Mutex;
use qipan_server::{HealthGate, ServiceTls, TAKES_CALLS};
use tokio_util::sync::CancellationToken;
use tonic::body::Body;
use tonic::transport::{Channel, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tower::{BoxError, ServiceExt};

use crate::bundler::{Bundler, Outcome};
use crate::replica_state::ReplicaState;
use crate::transport::CALL_TIMEOUT;

/// A replica that has failed is tried last for this long.
const PENALTY: Duration = Duration::from_secs(2);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
const KEEPALIVE: Duration = Duration::from_secs(3);
/// Generous, since dropping a busy replica's connection would restart all its streams. Probes find a dead one sooner.
const KEEPALIVE_TIMEOUT: Duration = Duration::from_secs(15);
/// Bounds what the gateway buffers for a client that does not read its stream.
const STREAM_WINDOW: u32 = 64 << 10;
/// As large as HTTP/2 allows, so that such clients do not stall the streams beside theirs.
const CONNECTION_WINDOW: u32 = i32::MAX as u32;

pub(crate) struct Replica {
    pub(crate) address: String,
    pub(crate) state: Mutex<ReplicaState>,
    connection: Connection,
    failed_at: Mutex<Option<Instant>>,
    is_being_probed: AtomicBool,
    ejection: Mutex<Ejection>,
}

enum Connection {
    Local(HealthGate),
    Remote(Channel, Bundler),
}

/// Cancelled when a replica is ejected. Each response carries it as an extension, so that its stream can be ended.
#[derive(Clone, Default)]
pub(crate) struct Ejection(pub(crate) CancellationToken);

impl Replica {
    fn new(address: String, connection: Connection) -> Arc<Self> {
        let (state, failed_at, is_being_probed, ejection) = Default::default();
        Arc::new(Self { address, state, connection, failed_at, is_being_probed, ejection })
    }

    pub(crate) fn local(health_gate: HealthGate) -> Arc<Self> {
        Self::new(String::new(), Connection::Local(health_gate))
    }

    /// Connects when it is first needed.
    pub(crate) fn remote(address: String, tls: Option<&ServiceTls>) -> Option<Arc<Self>> {
        let endpoint = Endpoint::from_shared(address.clone())
            .inspect_err(|error| tracing::warn!(address, %error, "a replica's address cannot be used"))
            .ok()?
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE_TIMEOUT)
            .keep_alive_while_idle(true)
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW);
        let channel = match tls {
            Some(tls) => endpoint.connect_with_connector_lazy(tls.connector(CONNECT_TIMEOUT)),
            None => endpoint.connect_timeout(CONNECT_TIMEOUT).connect_lazy(),
        };
        Some(Self::new(address, Connection::Remote(channel.clone(), Bundler::start(channel))))
    }

    pub(crate) async fn send(&self, request: Request<Bytes>) -> Result<Response<Body>, BoxError> {
        let unbundled = |request: Request<Bytes>| request.map(|message| Body::new(Full::new(message)));
        match &self.connection {
            Connection::Local(health_gate) => Ok(health_gate.clone().oneshot(unbundled(request)).await?),
            Connection::Remote(channel, bundler) => {
                let ejection = self.ejection.lock().clone();
                let call = tokio::time::timeout(CALL_TIMEOUT, async {
                    match bundler.send(request).await? {
                        Outcome::Answered(response) => Ok::<_, BoxError>(response),
                        Outcome::NotSent(request) => Ok(channel.clone().oneshot(unbundled(request)).await?),
                    }
                });
                let mut response = ejection.0.run_until_cancelled(call).await.ok_or("it has been ejected")???;
                response.extensions_mut().insert(ejection);
                Ok(response)
            }
        }
    }

    /// Ends its calls and streams, so that their clients come back to another replica.
    pub(crate) fn cancel_calls(&self) {
        std::mem::take(&mut *self.ejection.lock()).0.cancel();
        self.penalise(&"it does not answer, or has lost its database or bus");
    }

    /// Starts a health check, unless one is still in flight.
    pub(crate) fn probe(self: &Arc<Self>) {
        if !self.is_being_probed.swap(true, Ordering::AcqRel) {
            let this = Arc::clone(self);
            tokio::spawn(async move {
                match this.check_health().await {
                    Ok(ServingStatus::Serving) => *this.state.lock() = ReplicaState::ANSWERED,
                    Ok(_) => {}
                    Err(_) => this.state.lock().connection_failed(),
                }
                this.is_being_probed.store(false, Ordering::Release);
            });
        }
    }

    async fn check_health(&self) -> Result<ServingStatus, BoxError> {
        let request = HealthCheckRequest { service: TAKES_CALLS.to_owned() };
        let reply = match &self.connection {
            Connection::Local(health_gate) => HealthClient::new(health_gate.clone()).check(request).await?,
            Connection::Remote(channel, _) => {
                tokio::time::timeout(CALL_TIMEOUT, HealthClient::new(channel.clone()).check(request)).await??
            }
        };
        Ok(reply.get_ref().status())
    }

    /// A sort key that puts serving replicas first, and among them those that have not failed lately.
    pub(crate) fn rank(&self) -> (bool, bool) {
        (!self.state.lock().is_serving(), self.failed_at.lock().is_some_and(|at| at.elapsed() < PENALTY))
    }

    pub(crate) fn penalise(&self, cause: &dyn std::fmt::Display) {
        let last = self.failed_at.lock().replace(Instant::now());
        if last.is_none_or(|at| at.elapsed() > PENALTY * 5) && matches!(self.connection, Connection::Remote(..)) {
            tracing::warn!(replica = self.address, %cause, "a replica is not taking calls");
        }
    }
}
