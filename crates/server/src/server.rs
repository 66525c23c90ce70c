//! Takes connections on a port, speaks HTTP/1.1 and HTTP/2 on them, and measures each call.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use futures::TryFutureExt;
use http::{Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;
use tonic::Code;
use tonic::body::Body;
use tower::{BoxError, ServiceExt};

use crate::{Handler, Lifecycle, Method, PlainText, Tls, metrics, plain_response};

/// How long calls in flight get to finish: well inside a pod's usual grace period of 30 s.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);
/// For a TLS handshake, for a connection's first request, and for the head of each HTTP/1.1 request.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(75);
/// Detects dead connections, whose players would otherwise still count as present.
const KEEPALIVE: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: u32 = 16 << 10;
/// Set high, since long-lived watches count against it and would otherwise block a connection's other calls.
const MAX_PUBLIC_STREAMS: u32 = 10_000;
/// The most that is buffered for a client that does not read: for each HTTP/2 stream, or HTTP/1.1 connection.
const SEND_BUFFER: usize = 64 << 10;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    Public,
    /// Only gateways connect, each with all its clients' streams on one connection.
    Internal,
}

/// Where a request's connection came from, as an extension of the request.
#[derive(Clone, Copy, Debug)]
pub struct Peer(pub SocketAddr);

pub struct Port {
    pub listener: TcpListener,
    pub tls: Option<Tls>,
    pub exposure: Exposure,
    pub handler: Handler,
}

struct ConnectionHandler {
    http: Builder<TokioExecutor>,
    tls: Option<Tls>,
    handler: Handler,
    lifecycle: Lifecycle,
}

/// Serves until the process drains and the calls in flight have been answered.
pub async fn serve(Port { listener, tls, exposure, handler }: Port, lifecycle: Lifecycle) {
    let connection_handler =
        Arc::new(ConnectionHandler { http: http(exposure), tls, handler, lifecycle: lifecycle.clone() });
    let connections = TaskTracker::new();
    let accept = async {
        let mut was_failing = false;
        loop {
            let accepted = listener.accept().await;
            let is_failing = accepted.is_err();
            match accepted {
                Ok((socket, peer)) => {
                    drop(connections.spawn(Arc::clone(&connection_handler).serve_socket(socket, Peer(peer))))
                }
                // Such as too many open files. The connections that are open go on.
                Err(error) => {
                    if !was_failing {
                        tracing::warn!(%error, "connections cannot be accepted");
                    }
                    sleep(ACCEPT_PAUSE).await;
                }
            }
            was_failing = is_failing;
        }
    };
    tokio::select! {
        () = accept => {}
        () = lifecycle.draining() => {}
    }
    drop(listener);
    connections.close();
    lifecycle.upgraded.close();
    if timeout(DRAIN_TIMEOUT, futures::future::join(connections.wait(), lifecycle.upgraded.wait())).await.is_err() {
        tracing::warn!("some connections did not close in time");
    }
}

fn http(exposure: Exposure) -> Builder<TokioExecutor> {
    let is_public = exposure == Exposure::Public;
    let mut http = Builder::new(TokioExecutor::new());
    http.http1().timer(TokioTimer::new()).header_read_timeout(HANDSHAKE_TIMEOUT).max_buf_size(SEND_BUFFER);
    http.http2()
        .timer(TokioTimer::new())
        .keep_alive_interval(KEEPALIVE)
        .keep_alive_timeout(KEEPALIVE)
        .max_header_list_size(MAX_HEADER_BYTES)
        .max_send_buf_size(SEND_BUFFER)
        .auto_date_header(is_public)
        .max_concurrent_streams(is_public.then_some(MAX_PUBLIC_STREAMS))
        // When many clients leave at once, a gateway resets their streams together; that is no attack.
        .max_pending_accept_reset_streams(if is_public { 1000 } else { usize::MAX });
    http
}

impl ConnectionHandler {
    async fn serve_socket(self: Arc<Self>, socket: TcpStream, peer: Peer) {
        let served = async {
            set_socket_options(&socket)?;
            match &self.tls {
                Some(tls) if timeout(HANDSHAKE_TIMEOUT, tls.applies_to(&socket)).await?? => {
                    let socket = timeout(HANDSHAKE_TIMEOUT, tls.accept(socket)).await??;
                    Box::pin(self.serve_http(socket, peer, &self.handler)).await
                }
                Some(tls) if tls.plain_text == PlainText::HealthOnly => {
                    self.serve_http(socket, peer, &health_only(self.handler.clone())).await
                }
                _ => self.serve_http(socket, peer, &self.handler).await,
            }
        };
        if let Err(error) = served.await {
            tracing::debug!(%error, "a connection broke");
        }
    }

    async fn serve_http(
        &self,
        socket: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        peer: Peer,
        handler: &Handler,
    ) -> Result<(), BoxError> {
        let has_request = AtomicBool::new(false);
        let service = hyper::service::service_fn(|mut request: Request<Incoming>| {
            has_request.store(true, Ordering::Relaxed);
            request.extensions_mut().insert(peer);
            let measure = measure(&request);
            // Boxed, or each open stream would keep the room that this takes.
            Box::pin(handler.clone().oneshot(request.map(Body::new)).inspect_ok(measure))
        });
        let first_request_timeout = async {
            sleep(HANDSHAKE_TIMEOUT).await;
            if has_request.load(Ordering::Relaxed) {
                std::future::pending().await
            }
        };
        let mut connection = std::pin::pin!(self.http.serve_connection_with_upgrades(TokioIo::new(socket), service));
        tokio::select! {
            result = &mut connection => return result,
            () = first_request_timeout => {}
            () = crate::PollOnWake::new(self.lifecycle.draining()) => {}
        }
        connection.as_mut().graceful_shutdown();
        timeout(DRAIN_TIMEOUT, connection).await?
    }
}

fn health_only(handler: Handler) -> Handler {
    Handler::new(tower::service_fn(move |request: Request<Body>| {
        let handler = handler.clone();
        async move {
            if ["/livez", "/readyz"].contains(&request.uri().path()) {
                return handler.oneshot(request).await;
            }
            Ok(plain_response(StatusCode::FORBIDDEN, "this service takes calls only over mutual TLS\n".to_owned()))
        }
    }))
}

fn set_socket_options(socket: &TcpStream) -> io::Result<()> {
    // HTTP/1.1 has no pings, so a stream finds its client gone when a heartbeat goes unacknowledged.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(socket).set_tcp_user_timeout(Some(KEEPALIVE * 2))?;
    // Or the kernel would hold megabytes for a client that does not read.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(socket).set_tcp_notsent_lowat(SEND_BUFFER as u32)?;
    socket.set_nodelay(true)
}

/// Starts timing a call. Pass the response to the returned closure to record it.
fn measure<B>(request: &Request<B>) -> impl FnOnce(&Response<Body>) + use<B> {
    let (method, began) = (Method::at(request.uri().path()), Instant::now());
    move |response| {
        if let Some(method) = method {
            metrics().call(method, code_of(response), began.elapsed());
        }
    }
}

/// A failed gRPC call has its status in the headers. The other protocols put their code in an extension.
fn code_of(response: &Response<Body>) -> Code {
    match (response.headers().get("grpc-status"), response.extensions().get()) {
        (Some(status), _) => Code::from_bytes(status.as_bytes()),
        (None, Some(code)) => *code,
        (None, None) if response.status().is_server_error() => Code::Unavailable,
        (None, None) => Code::Ok,
    }
}
