//! Unpacks a bundle of calls that a gateway sent in one request, and makes each call.

use std::convert::Infallible;

use bytes::Bytes;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderValue, Request, Response};
use http_body_util::{BodyExt, Full};
use qipan_wire::ApiError;
use qipan_wire::internal::bundle_service_server::BundleService;
use qipan_wire::internal::{BundledAnswer, BundledCall, MakeCallsRequest, MakeCallsResponse};
use tonic::body::Body;
use tonic::{Code, Status};
use tower::{Service, ServiceExt};
use tracing::Instrument;

use crate::health_gate::span_of;
use crate::server::{code_of, measure};
use crate::{Reply, ReplyStream, trace};

/// This many requests of the largest size fit in one message.
pub const MAX_BUNDLED_CALLS: usize = 32;

/// Holds the service whose calls come in bundles.
pub struct Unbundler<S>(pub S);

#[tonic::async_trait]
impl<S> BundleService for Unbundler<S>
where
    S: Service<Request<Body>, Response = Response<Body>, Error = Infallible> + Clone + Send + Sync + 'static,
    S::Future: Send,
{
    type MakeCallsStream = ReplyStream<MakeCallsResponse>;

    async fn make_calls(&self, request: tonic::Request<MakeCallsRequest>) -> Reply<Self::MakeCallsStream> {
        let calls = request.into_inner().calls;
        if calls.len() > MAX_BUNDLED_CALLS {
            return Err(ApiError::field("calls", format_args!("may hold at most {MAX_BUNDLED_CALLS}")).into());
        }
        let answers = calls.into_iter().zip(0..).map(|(call, index)| {
            let service = self.0.clone();
            async move {
                BundledAnswer {
                    index,
                    ..make(service, call).await.unwrap_or_else(|status| refusal(&status.into_http()))
                }
            }
        });
        let answers = answers.collect::<FuturesUnordered<_>>().ready_chunks(MAX_BUNDLED_CALLS);
        Ok(tonic::Response::new(answers.map(|answers| Ok(MakeCallsResponse { answers })).boxed()))
    }
}

async fn make<S>(service: S, call: BundledCall) -> Result<BundledAnswer, Status>
where
    S: Service<Request<Body>, Response = Response<Body>, Error = Infallible>,
{
    let request = unpack(call).map_err(|error| ApiError::field("calls", error))?;
    let (measure, span) = (measure(&request), span_of(&request));
    let Ok(response) = service.oneshot(request).instrument(span).await;
    measure(&response);
    if code_of(&response) != Code::Ok {
        return Ok(refusal(&response));
    }
    Ok(BundledAnswer { body: response.into_body().collect().await?.to_bytes().into(), ..Default::default() })
}

fn unpack(call: BundledCall) -> http::Result<Request<Body>> {
    let mut request = Request::post(call.path).header(CONTENT_TYPE, tonic::metadata::GRPC_CONTENT_TYPE);
    for (name, value) in [(AUTHORIZATION.as_str(), call.authorization), (trace::HEADER, call.traceparent)] {
        if let Some(value) = value {
            request = request.header(name, HeaderValue::from_maybe_shared(Bytes::from(value))?);
        }
    }
    request.body(Body::new(Full::new(Bytes::from(call.body))))
}

fn refusal(response: &Response<Body>) -> BundledAnswer {
    let headers = response.headers().iter().map(|(name, value)| (name.to_string(), value.as_bytes().to_vec()));
    BundledAnswer { refusal: headers.collect(), ..Default::default() }
}
