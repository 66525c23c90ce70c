//! Sends the calls of play that arrive together to a replica as one. No call waits for company.

use std::future::ready;
use std::sync::Arc;

use bytes::Bytes;
use futures::TryFutureExt;
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderMap, HeaderName, HeaderValue, Request, Response};
use http_body_util::{BodyExt, Full};
use parking_lot::Mutex;
use qipan_runtime::{MAX_BUNDLED_CALLS, NOT_HANDLED, trace};
use qipan_wire::internal::bundle_service_client::BundleServiceClient;
use qipan_wire::internal::{BundledAnswer, BundledCall, MakeCallsRequest};
use tokio::sync::oneshot;
use tonic::Status;
use tonic::body::Body;
use tonic::transport::Channel;
use tower::BoxError;

use crate::replica::{CALL_LIMIT, never_connected};

const BUNDLED_SERVICE: &str = "/qipan.v1.PlayService/";

/// `None` hands the call back, unmade.
type Caller = oneshot::Sender<Option<BundledAnswer>>;
type Waiting = Vec<(BundledCall, Caller)>;

#[derive(Default)]
pub(crate) struct Bundler(Arc<Mutex<Waiting>>);

impl Bundler {
    /// `None` if the call has not been made, and must go by itself.
    pub(crate) async fn send(
        &self,
        channel: &Channel,
        request: &Request<Bytes>,
    ) -> Result<Option<Response<Body>>, BoxError> {
        let Some(call) = pack(request) else { return Ok(None) };
        let (caller, answer) = oneshot::channel();
        let is_first = {
            let mut waiting = self.0.lock();
            waiting.push((call, caller));
            waiting.len() == 1
        };
        // The new task runs after those that are ready now, which are the calls that arrived with this one.
        if is_first {
            tokio::spawn(dispatch(Arc::clone(&self.0), channel.clone()));
        }
        answer.await.map_err(|_| "its bundle was cut short")?.map(unpack).transpose()
    }
}

async fn dispatch(waiting: Arc<Mutex<Waiting>>, channel: Channel) {
    let mut waiting = std::mem::take(&mut *waiting.lock()).into_iter();
    while waiting.len() > 1 {
        let (calls, callers) = waiting.by_ref().take(MAX_BUNDLED_CALLS).unzip();
        let delivery =
            deliver(channel.clone(), calls, callers).inspect_err(|error| tracing::debug!(%error, "a bundle failed"));
        tokio::spawn(tokio::time::timeout(CALL_LIMIT, delivery));
    }
    hand_back(waiting.map(|(_, caller)| caller));
}

/// A caller that is dropped unanswered reports the failure.
async fn deliver(channel: Channel, calls: Vec<BundledCall>, callers: Vec<Caller>) -> Result<(), Status> {
    let mut replies = match BundleServiceClient::new(channel).make_calls(MakeCallsRequest { calls }).await {
        Err(status) if never_connected(&status) || status.metadata().contains_key(NOT_HANDLED) => {
            hand_back(callers);
            return Ok(());
        }
        replies => replies?.into_inner(),
    };
    let mut callers: Vec<_> = callers.into_iter().map(Some).collect();
    while let Some(reply) = replies.message().await? {
        for answer in reply.answers {
            if let Some(caller) = callers.get_mut(answer.index as usize).and_then(Option::take) {
                // The caller may have gone.
                caller.send(Some(answer)).ok();
            }
        }
    }
    Ok(())
}

fn hand_back(callers: impl IntoIterator<Item = Caller>) {
    callers.into_iter().for_each(|caller| drop(caller.send(None)));
}

fn pack(request: &Request<Bytes>) -> Option<BundledCall> {
    let (path, headers) = (request.uri().path(), request.headers());
    let header = |name: &str| headers.get(name).map(|value| value.as_bytes().to_vec());
    (path.starts_with(BUNDLED_SERVICE) && !headers.contains_key("grpc-encoding")).then(|| BundledCall {
        path: path.to_owned(),
        authorization: header(AUTHORIZATION.as_str()),
        traceparent: header(trace::HEADER),
        body: request.body().to_vec(),
    })
}

fn unpack(answer: BundledAnswer) -> Result<Response<Body>, BoxError> {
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
