//! One replica of a service: the connection to it, and how it has been doing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::{Request, Response};
use http_body_util::Full;
use parking_lot::Mutex;
use qipan_runtime::{Front, TAKES_CALLS};
use tokio_util::sync::CancellationToken;
use tonic::body::Body;
use tonic::transport::{Channel, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tower::{BoxError, ServiceExt};

use crate::bundler::{Bundler, Sent};
use crate::replica_state::Standing;
use crate::transport::CALL_LIMIT;

/// A replica that has failed is tried last for this long.
const PENALTY: Duration = Duration::from_secs(2);
const KEEPALIVE: Duration = Duration::from_secs(3);
/// Probes find a silent replica far sooner. This must not drop a busy one's link, since all its streams would resume.
const KEEPALIVE_LIMIT: Duration = Duration::from_secs(15);
/// What a client that does not read can make the gateway hold.
const STREAM_WINDOW: u32 = 64 << 10;
/// As large as HTTP/2 allows, so that such clients do not stall the streams beside theirs.
const CONNECTION_WINDOW: u32 = i32::MAX as u32;

pub(crate) struct Replica {
    pub(crate) address: String,
    pub(crate) standing: Mutex<Standing>,
    link: Link,
    failed_at: Mutex<Option<Instant>>,
    is_being_probed: AtomicBool,
    recall: Mutex<Recall>,
}

enum Link {
    Local(Front),
    Remote(Channel, Bundler),
}

/// An extension of a response. It is cancelled when the rest is no longer to be waited for.
#[derive(Clone, Default)]
pub(crate) struct Recall(pub(crate) CancellationToken);

impl Replica {
    fn new(address: String, link: Link) -> Arc<Self> {
        let (standing, failed_at, is_being_probed, recall) = Default::default();
        Arc::new(Self { address, standing, link, failed_at, is_being_probed, recall })
    }

    pub(crate) fn local(front: Front) -> Arc<Self> {
        Self::new(String::new(), Link::Local(front))
    }

    /// Connects when it is first needed.
    pub(crate) fn remote(address: String) -> Option<Arc<Self>> {
        let endpoint = Endpoint::from_shared(address.clone())
            .inspect_err(|error| tracing::warn!(address, %error, "a replica's address cannot be used"))
            .ok()?
            .connect_timeout(Duration::from_secs(1))
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE_LIMIT)
            .keep_alive_while_idle(true)
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW);
        Some(Self::new(address, Link::Remote(endpoint.connect_lazy(), Bundler::default())))
    }

    pub(crate) async fn send(&self, request: Request<Bytes>) -> Result<Response<Body>, BoxError> {
        let alone = |request: Request<Bytes>| request.map(|message| Body::new(Full::new(message)));
        match &self.link {
            Link::Local(front) => Ok(front.clone().oneshot(alone(request)).await?),
            Link::Remote(channel, bundler) => {
                let recall = self.recall.lock().clone();
                let call = tokio::time::timeout(CALL_LIMIT, async {
                    match bundler.send(channel, request).await? {
                        Sent::Bundled(response) => Ok::<_, BoxError>(response),
                        Sent::Unmade(request) => Ok(channel.clone().oneshot(alone(request)).await?),
                    }
                });
                let mut response = recall.0.run_until_cancelled(call).await.ok_or("it is shunned")???;
                response.extensions_mut().insert(recall);
                Ok(response)
            }
        }
    }

    /// Ends its calls and streams, so that their clients come back to another replica.
    pub(crate) fn recall(&self) {
        std::mem::take(&mut *self.recall.lock()).0.cancel();
        self.penalise(&"it does not answer, or has lost its database or bus");
    }

    /// Asks whether it takes calls, unless the last such question is still open.
    pub(crate) fn probe(self: &Arc<Self>) {
        if !self.is_being_probed.swap(true, Ordering::AcqRel) {
            let this = Arc::clone(self);
            tokio::spawn(async move {
                match this.check_health().await {
                    Ok(ServingStatus::Serving) => *this.standing.lock() = Standing::ANSWERED,
                    Ok(_) => {}
                    Err(_) => this.standing.lock().connection_failed(),
                }
                this.is_being_probed.store(false, Ordering::Release);
            });
        }
    }

    async fn check_health(&self) -> Result<ServingStatus, BoxError> {
        let request = HealthCheckRequest { service: TAKES_CALLS.to_owned() };
        let reply = match &self.link {
            Link::Local(front) => HealthClient::new(front.clone()).check(request).await?,
            Link::Remote(channel, _) => {
                tokio::time::timeout(CALL_LIMIT, HealthClient::new(channel.clone()).check(request)).await??
            }
        };
        Ok(reply.get_ref().status())
    }

    /// The lower, the sooner it is tried.
    pub(crate) fn rank(&self) -> (bool, bool) {
        (!self.standing.lock().is_serving(), self.failed_at.lock().is_some_and(|at| at.elapsed() < PENALTY))
    }

    pub(crate) fn penalise(&self, cause: &dyn std::fmt::Display) {
        let last = self.failed_at.lock().replace(Instant::now());
        if last.is_none_or(|at| at.elapsed() > PENALTY * 5) && matches!(self.link, Link::Remote(..)) {
            tracing::warn!(replica = self.address, %cause, "a replica is not taking calls");
        }
    }
}
