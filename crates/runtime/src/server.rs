//! The port that each process listens on: its gRPC services, with health, `/readyz` and `/livez` in front.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use http::{Request, Response, StatusCode};
use qipan_wire::{ApiError, Reason};
use tokio::net::TcpListener;
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic_health::ServingStatus;
use tower::util::BoxCloneSyncService;
use tower::{Service, ServiceExt};
use tracing::Instrument;

use crate::{Health, Lifecycle, trace};

/// How long calls in flight get to finish: well inside a pod's usual grace period of 30 s.
const DRAIN_LIMIT: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: u32 = 16 << 10;
/// Not a cap that clients meet: long watches count against it, and would block the calls behind them.
const MAX_PUBLIC_STREAMS: u32 = 10_000;

/// A response header that says that a call was turned away unread, so that another replica can safely take it.
pub const NOT_HANDLED: &str = "qipan-not-handled";

pub type Handler = BoxCloneSyncService<Request<Body>, Response<Body>, Infallible>;

/// Answers health checks from the start, and passes the rest on once it has a handler.
#[derive(Clone)]
pub struct Front(Arc<Parts>);

struct Parts {
    health: Health,
    lifecycle: Lifecycle,
    health_routes: Routes,
    handler: OnceLock<Handler>,
}

impl Front {
    pub fn new(health: Health, lifecycle: Lifecycle) -> Self {
        let (reporter, service) = tonic_health::server::health_reporter();
        let watched = health.clone();
        lifecycle.spawn("health reports", async move {
            loop {
                let is_ready = watched.is_ready();
                let status = if is_ready { ServingStatus::Serving } else { ServingStatus::NotServing };
                reporter.set_service_status("", status).await;
                watched.wait_for(!is_ready).await;
            }
        });
        Self(Arc::new(Parts { health, lifecycle, health_routes: Routes::new(service), handler: OnceLock::new() }))
    }

    /// Only the first handler is used.
    pub fn open<S>(&self, handler: S)
    where
        S: Service<Request<Body>, Response = Response<Body>, Error = Infallible> + Clone + Send + Sync + 'static,
        S::Future: Send,
    {
        self.0.handler.get_or_init(|| Handler::new(handler));
    }
}

impl Service<Request<Body>> for Front {
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response<Body>, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let Parts { health, lifecycle, health_routes, handler } = &*self.0;
        let response = match (request.uri().path(), handler.get()) {
            ("/livez", _) => plain_response(StatusCode::OK, "alive\n".to_owned()),
            ("/readyz", _) if health.is_ready() => plain_response(StatusCode::OK, "ready\n".to_owned()),
            ("/readyz", _) => plain_response(StatusCode::SERVICE_UNAVAILABLE, health.complaints()),
            (path, _) if path.starts_with("/grpc.health.") => return health_routes.clone().oneshot(request).boxed(),
            _ if lifecycle.is_draining() => not_handled(ApiError::draining()),
            (_, None) => not_handled(ApiError::new(Reason::TryAgain, "this replica is starting")),
            (_, Some(handler)) => {
                let span = span_of(&request);
                return handler.clone().oneshot(request).instrument(span).boxed();
            }
        };
        ready(Ok(response)).boxed()
    }
}

fn not_handled(error: ApiError) -> Response<Body> {
    let mut response = Status::from(error).into_http();
    response.headers_mut().insert(NOT_HANDLED, http::HeaderValue::from_static("true"));
    response
}

fn span_of(request: &Request<Body>) -> tracing::Span {
    let Some(method) = request.uri().path().strip_prefix("/qipan.v1.") else { return tracing::Span::none() };
    let span =
        tracing::info_span!(target: trace::TARGET, parent: None, "rpc", otel.name = method, otel.kind = "server");
    trace::continued(span, request.headers().get(trace::HEADER).and_then(|value| value.to_str().ok()).unwrap_or(""))
}

pub fn plain_response(status: StatusCode, text: String) -> Response<Body> {
    let mut response = Response::new(Body::new(text));
    *response.status_mut() = status;
    response
        .headers_mut()
        .insert(http::header::CONTENT_TYPE, http::HeaderValue::from_static("text/plain; charset=utf-8"));
    response
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    Public,
    /// Only gateways connect, each with all its clients' streams on one connection.
    Internal,
}

/// Serves until the process drains and the calls in flight have been answered.
pub async fn serve(listener: TcpListener, front: Front, exposure: Exposure) -> Result<(), tonic::transport::Error> {
    let lifecycle = front.0.lifecycle.clone();
    let is_public = exposure == Exposure::Public;
    let server = Server::builder()
        .accept_http1(true)
        // A half-open connection would keep its seats present.
        .http2_keepalive_interval(Some(Duration::from_secs(10)))
        .http2_keepalive_timeout(Some(Duration::from_secs(10)))
        .http2_max_header_list_size(MAX_HEADER_BYTES)
        .max_concurrent_streams(is_public.then_some(MAX_PUBLIC_STREAMS))
        // When many clients leave at once, a gateway resets their streams together; that is no attack.
        .http2_max_pending_accept_reset_streams(Some(if is_public { 1000 } else { usize::MAX }));
    let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
    tokio::select! {
        result = server.serve_with_incoming_shutdown(front, incoming, lifecycle.draining()) => result,
        () = lifecycle.draining().then(|()| tokio::time::sleep(DRAIN_LIMIT)) => {
            tracing::warn!("some connections did not close in time");
            Ok(())
        }
    }
}
