//! A replica's end of the stream on which a gateway sends it many calls.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::time::Instant;

use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt, TryFutureExt};
use http::header::{ACCEPT_LANGUAGE, AUTHORIZATION};
use http::{HeaderMap, HeaderValue};
use prost::Message;
use qipan_server::{Lifecycle, Method, Outgoing, PollOnWake, Reply, ReplyStream, metrics, trace};
use qipan_wire::ApiError;
use qipan_wire::internal::open_response::Kind;
use qipan_wire::internal::{Call, OpenRequest, OpenResponse};
use qipan_wire::multiplex::encode_failure;
use tokio::task::JoinSet;
use tonic::metadata::MetadataMap;
use tonic::{Code, Request, Response, Status, Streaming};
use tracing::Instrument;

pub type Link = Outgoing<OpenResponse>;
/// The work of one call. It must answer, unless it fails.
pub type CallWork = BoxFuture<'static, Result<(), Status>>;

/// One call on a link.
pub struct LinkCall {
    pub link: Link,
    pub call: Call,
    pub method: &'static Method,
    id: u64,
    began: Instant,
}

impl LinkCall {
    /// The call as if it had come by itself.
    pub fn take_request<M: Message + Default>(&mut self) -> Result<Request<M>, ApiError> {
        let message = M::decode(&*std::mem::take(&mut self.call.request));
        let mut request = Request::new(message.map_err(|error| ApiError::field("the request", error))?);
        let headers = [(AUTHORIZATION, self.call.authorization.take()), (ACCEPT_LANGUAGE, self.call.language.take())];
        let headers = headers.into_iter().filter_map(|(name, value)| Some((name, HeaderValue::try_from(value?).ok()?)));
        *request.metadata_mut() = MetadataMap::from_headers(HeaderMap::from_iter(headers));
        Ok(request)
    }

    /// Sends a command's reply or a watch's opening, and counts the call as answered.
    pub fn answer(&self, kind: Kind) {
        metrics().call(self.method, Code::Ok, self.began.elapsed());
        self.send(kind);
    }

    pub fn send(&self, kind: Kind) {
        self.link.send(OpenResponse { id: self.id, kind: Some(kind) });
    }

    pub fn measure(&self) -> Measure {
        Measure { method: self.method, began: self.began, span: trace::call(&self.method.name, &self.call.traceparent) }
    }
}

/// Traces the part of a call that leads to its answer, and counts the call if that fails.
pub struct Measure {
    method: &'static Method,
    began: Instant,
    span: tracing::Span,
}

impl Measure {
    pub fn run<T>(self, work: impl Future<Output = Result<T, Status>>) -> impl Future<Output = Result<T, Status>> {
        work.instrument(self.span)
            .inspect_err(move |status| metrics().call(self.method, status.code(), self.began.elapsed()))
    }
}

/// Runs each call in a task of its own, until it is cancelled or the link ends.
pub fn serve_link(
    lifecycle: &Lifecycle,
    requests: Streaming<OpenRequest>,
    handler: impl Fn(LinkCall) -> CallWork + Send + 'static,
) -> Reply<ReplyStream<OpenResponse>> {
    let (link, responses) = Link::new();
    let (draining, notified) = (PollOnWake::new(lifecycle.draining()), link.clone());
    tokio::spawn(async move {
        let announce = async {
            draining.await;
            notified.send(OpenResponse { id: 0, kind: Some(Kind::Draining(true)) });
            std::future::pending().await
        };
        tokio::select! {
            biased;
            () = announce => {}
            Err(status) = take_calls(requests, link, handler) => tracing::debug!(%status, "a link has ended"),
        }
    });
    Ok(Response::new(responses.map(Ok).boxed()))
}

async fn take_calls(
    mut requests: Streaming<OpenRequest>,
    link: Link,
    handler: impl Fn(LinkCall) -> CallWork,
) -> Result<std::convert::Infallible, Status> {
    let (mut tasks, mut by_id) = (JoinSet::new(), BTreeMap::new());
    loop {
        let OpenRequest { id, call } = requests.message().await?.ok_or_else(|| Status::ok("the gateway closed it"))?;
        while let Some(ended) = tasks.try_join_next() {
            // One that was cancelled has been removed already.
            ended.ok().and_then(|id| by_id.remove(&id));
        }
        let Some(call) = call else {
            by_id.remove(&id).inspect(tokio::task::AbortHandle::abort);
            continue;
        };
        let work = match Method::at(&call.path) {
            Some(method) => handler(LinkCall { link: link.clone(), call, method, id, began: Instant::now() }),
            None => futures::future::err(Status::unimplemented("no such method")).boxed(),
        };
        let link = link.clone();
        let task = tasks.spawn(AssertUnwindSafe(work).catch_unwind().map(move |result| {
            if let Err(status) = result.unwrap_or_else(|_| Err(ApiError::internal("a call panicked").into())) {
                link.send(OpenResponse { id, kind: Some(Kind::Failure(encode_failure(&status))) });
            }
            id
        }));
        by_id.insert(id, task);
    }
}
