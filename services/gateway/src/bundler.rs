//! Batches the `PlayService` calls that arrive together into one gRPC call to a replica. No call waits for more.
//!
//! Batching libraries such as tower-batch answer a batch as a whole, and here each call is answered as soon as it is done.

use std::future::ready;

use bytes::Bytes;
use futures::TryFutureExt;
use http::header::{AUTHORIZATION, CONTENT_TYPE, TE};
use http::{HeaderMap, HeaderName, HeaderValue, Request, Response};
use http_body_util::{BodyExt, Full};
use qipan_server::{MAX_BUNDLED_CALLS, NOT_HANDLED, trace};
use qipan_wire::internal::bundle_service_client::BundleServiceClient;
use qipan_wire::internal::{BundledAnswer, BundledCall, MakeCallsRequest};
use tokio::sync::{mpsc, oneshot};
use tonic::Status;
use tonic::body::Body;
use tower::{BoxError, Service};

use crate::transport::{CALL_TIMEOUT, never_connected};

const BUNDLED_SERVICE: &str = "/qipan.v1.PlayService/";
/// The headers that a bundled call keeps. A call with any other is sent alone.
const BUNDLED_HEADERS: [HeaderName; 4] = [AUTHORIZATION, CONTENT_TYPE, TE, HeaderName::from_static(trace::HEADER)];

pub(crate) enum Outcome {
    Answered(Response<Body>),
    /// The call has not been made, and must be sent alone.
    NotSent(Request<Bytes>),
}

/// If it is dropped without an answer, its caller gets an error.
struct Call {
    request: Request<Bytes>,
    caller: oneshot::Sender<Result<Outcome, BoxError>>,
}

impl Call {
    fn return_unsent(self) {
        // The caller may have gone.
        self.caller.send(Ok(Outcome::NotSent(self.request))).ok();
    }
}

pub(crate) trait Transport:
    Service<Request<Body>, Response = Response<Body>, Error: Into<BoxError>, Future: Send> + Clone + Send + Sync + 'static
{
}

impl Transport for tonic::transport::Channel {}

/// The concurrency limit bounds the queue.
pub(crate) struct Bundler(mpsc::UnboundedSender<Call>);

impl Bundler {
    pub(crate) fn start(transport: impl Transport) -> Self {
        let (sender, queue) = mpsc::unbounded_channel();
        tokio::spawn(dispatch(queue, transport));
        Self(sender)
    }

    pub(crate) async fn send(&self, request: Request<Bytes>) -> Result<Outcome, BoxError> {
        let has_only_bundled_headers = || request.headers().keys().all(|name| BUNDLED_HEADERS.contains(name));
        if !(request.uri().path().starts_with(BUNDLED_SERVICE) && has_only_bundled_headers()) {
            return Ok(Outcome::NotSent(request));
        }
        let (caller, answer) = oneshot::channel();
        self.0.send(Call { request, caller }).map_err(|_| "its bundler has stopped")?;
        answer.await.map_err(|_| "its bundle was cut short")?
    }
}

/// The first call wakes this task, which runs after the tasks that are ready already: the calls that arrived with it.
async fn dispatch(mut queue: mpsc::UnboundedReceiver<Call>, transport: impl Transport) {
    let mut calls = Vec::new();
    while queue.recv_many(&mut calls, MAX_BUNDLED_CALLS).await > 0 {
        if calls.len() == 1 {
            calls.drain(..).for_each(Call::return_unsent);
        } else {
            let sending = send_bundle(transport.clone(), std::mem::take(&mut calls));
            let sending = sending.inspect_err(|error| tracing::debug!(%error, "a bundle failed"));
            tokio::spawn(tokio::time::timeout(CALL_TIMEOUT, sending));
        }
    }
}

async fn send_bundle(transport: impl Transport, calls: Vec<Call>) -> Result<(), Status> {
    let bundle = MakeCallsRequest { calls: calls.iter().map(|call| encode_call(&call.request)).collect() };
    let mut replies = match BundleServiceClient::new(transport).make_calls(bundle).await {
        Err(status) if never_connected(&status) || status.metadata().contains_key(NOT_HANDLED) => {
            calls.into_iter().for_each(Call::return_unsent);
            return Ok(());
        }
        replies => replies?.into_inner(),
    };
    let mut callers: Vec<_> = calls.into_iter().map(|call| Some(call.caller)).collect();
    while let Some(reply) = replies.message().await? {
        for answer in reply.answers {
            if let Some(caller) = callers.get_mut(answer.index as usize).and_then(Option::take) {
                // The caller may have gone.
                caller.send(decode_answer(answer).map(Outcome::Answered)).ok();
            }
        }
    }
    Ok(())
}

fn encode_call(request: &Request<Bytes>) -> BundledCall {
    let header = |name: &str| request.headers().get(name).map(|value| value.as_bytes().to_vec());
    BundledCall {
        path: request.uri().path().to_owned(),
        authorization: header(AUTHORIZATION.as_str()),
        traceparent: header(trace::HEADER),
        body: request.body().to_vec(),
    }
}

fn decode_answer(answer: BundledAnswer) -> Result<Response<Body>, BoxError> {
    let response = Response::builder();
    if !answer.refusal.is_empty() {
        let response =
            answer.refusal.into_iter().fold(response, |response, (name, value)| response.header(name, value));
        return Ok(response.body(Body::empty())?);
    }
    let success = HeaderMap::from_iter([(HeaderName::from_static("grpc-status"), HeaderValue::from_static("0"))]);
    let body = Full::new(Bytes::from(answer.body)).with_trailers(ready(Some(Ok(success))));
    Ok(response.header(CONTENT_TYPE, tonic::metadata::GRPC_CONTENT_TYPE).body(Body::new(body))?)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use qipan_server::{Handler, Unbundler};
    use qipan_wire::internal::bundle_service_server::BundleServiceServer;
    use tower::{ServiceExt, service_fn};

    use super::*;

    impl Transport for Handler {}

    /// Sends the numbers below `count` at once to an echo. Returns the bundles made, and the numbers that were bundled.
    async fn burst(count: u8, header: &str) -> (usize, Vec<u8>) {
        let echo = Handler::new(service_fn(|request: Request<Body>| ready(Ok(Response::new(request.into_body())))));
        let bundles = Arc::new(AtomicUsize::new(0));
        let counted = Arc::clone(&bundles);
        let transport =
            Handler::new(BundleServiceServer::new(Unbundler(echo)).map_request(move |bundle: Request<Body>| {
                counted.fetch_add(1, Ordering::Relaxed);
                bundle
            }));
        let bundler = Bundler::start(transport);
        let calls = (0..count).map(async |number| {
            let request = Request::post(format!("{BUNDLED_SERVICE}Resign")).header(header, "x");
            match bundler.send(request.body(vec![number].into()).unwrap()).await.unwrap() {
                Outcome::Answered(response) => Some(response.into_body().collect().await.unwrap().to_bytes()[0]),
                Outcome::NotSent(_) => None,
            }
        });
        let echoed = futures::future::join_all(calls).await;
        (bundles.load(Ordering::Relaxed), echoed.into_iter().flatten().collect())
    }

    #[tokio::test]
    async fn calls_that_arrive_together_go_as_one_unless_a_header_would_be_lost() {
        assert_eq!(burst(20, "authorization").await, (1, (0..20).collect()));
        assert_eq!(burst(1, "authorization").await, (0, vec![]));
        assert_eq!(burst(20, "grpc-encoding").await, (0, vec![]));
    }
}
