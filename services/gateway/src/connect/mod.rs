//! The Connect protocol: each call is turned into gRPC and back, by the descriptors alone.

pub(crate) mod codec;
mod error;
mod request;

use std::convert::Infallible;

use bytes::Bytes;
use futures::StreamExt;
use http::header::{CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE};
use http::request::Parts;
use http::{HeaderValue, Request, Response, StatusCode};
use http_body::Frame;
use http_body_util::{Full, StreamBody};
use prost_reflect::MethodDescriptor;
use qipan_server::Method;
use tonic::Status;
use tonic::body::Body;

use self::request::{Format, Framing};
use crate::frames::{FRAME_HEADER, frame};
use crate::gzip::{self, GZIP};
use crate::pieces::InPieces;
use crate::replies::Replies;
use crate::route::{Router, retry_after};
use crate::upload;

const END_OF_STREAM: u8 = 2;

pub(crate) async fn call(router: &Router, request: Request<Body>) -> Response<Body> {
    let (head, body) = request.into_parts();
    let Some(method) = Method::at(head.uri.path()).map(|method| &method.descriptor) else {
        return refuse(StatusCode::NOT_FOUND, &Status::unimplemented("no such method"));
    };
    let format = match Format::of(&head, method) {
        Ok(format) => format,
        Err((http_status, advice)) => return refuse(http_status, &Status::unimplemented(advice)),
    };
    let (encoding_header, accept_header) = format.encoding_headers();
    let may_compress = format.framing != Framing::Lines && gzip::is_accepted(&head.headers, accept_header);
    let opened = async {
        let limit = request::time_limit(&head)?;
        let opening = open(router, method, format, head, body);
        match limit {
            Some(limit) => tokio::time::timeout(limit, opening).await.map_err(|_| error::timed_out())?,
            None => opening.await,
        }
    };
    let mut response = match (opened.await, format.framing) {
        (Ok(replies), Framing::Unary) => unary(replies, method, format, may_compress)
            .await
            .unwrap_or_else(|status| refuse(error::http_status(status.code()), &status)),
        (Ok(replies), _) => {
            let mut response =
                respond(StatusCode::OK, format.media_type(), stream(replies, method, format, may_compress));
            if may_compress {
                response.headers_mut().insert(encoding_header, GZIP);
            }
            response
        }
        (Err(status), Framing::Envelopes) => {
            let end = Body::new(Full::new(end_of_stream(format.framing, Some(&status))));
            let mut response = respond(StatusCode::OK, format.media_type(), end);
            response.extensions_mut().insert(status.code());
            response.headers_mut().extend(retry_after(&status));
            response
        }
        (Err(status), _) => refuse(error::http_status(status.code()), &status),
    };
    response.headers_mut().insert(accept_header, GZIP);
    response
}

async fn unary(
    replies: Replies,
    method: &MethodDescriptor,
    format: Format,
    may_compress: bool,
) -> Result<Response<Body>, Status> {
    let reply = format.codec.write(method, replies.into_unary().await?)?;
    let is_compressed = may_compress && reply.len() >= gzip::MIN_BYTES;
    let reply = if is_compressed { gzip::compress(reply).await? } else { reply };
    let mut response = respond(StatusCode::OK, format.media_type(), Body::new(Full::new(reply)));
    response.headers_mut().extend(is_compressed.then_some((CONTENT_ENCODING, GZIP)));
    Ok(response)
}

async fn open(
    router: &Router,
    method: &MethodDescriptor,
    format: Format,
    mut head: Parts,
    body: Body,
) -> Result<Replies, Status> {
    let mut call = router.admit(&mut head)?;
    let max_body_bytes = format.codec.max_body_bytes(call.max_bytes);
    let (mut message, is_gzip) = format.message(&head, call.upload.read(body, max_body_bytes).await?)?;
    if is_gzip {
        message = call.upload.decompress(&message, max_body_bytes).await?;
    }
    let message = format.codec.read(method, message)?;
    if message.len() + FRAME_HEADER > call.max_bytes {
        return Err(upload::too_large(call.max_bytes).into());
    }
    call.send(&head, message).await
}

fn stream(replies: Replies, method: &'static MethodDescriptor, format: Format, may_compress: bool) -> Body {
    let chunks = futures::stream::unfold(Some(replies), move |replies| async move {
        let mut replies = replies?;
        let next =
            replies.next().await.and_then(|reply| reply.map(|reply| format.codec.write(method, reply)).transpose());
        Some(match (next, format.framing) {
            (Ok(Some(reply)), Framing::Lines) => (line(&reply), Some(replies)),
            (Ok(Some(reply)), _) if may_compress => match gzip::framed(reply).await {
                Ok(bytes) => (bytes, Some(replies)),
                Err(error) => (end_of_stream(format.framing, Some(&error.into())), None),
            },
            (Ok(Some(reply)), _) => (frame(0, &reply), Some(replies)),
            (end, framing) => (end_of_stream(framing, end.err().as_ref()), None),
        })
    });
    let frames = chunks.map(|chunk| Ok::<_, Infallible>(Frame::data(chunk)));
    Body::new(InPieces::new(StreamBody::new(Box::pin(frames))))
}

fn end_of_stream(framing: Framing, status: Option<&Status>) -> Bytes {
    let error = status.map(|status| serde_json::json!({ "error": error::describe(status) }).to_string());
    match framing {
        Framing::Lines => error.map(|error| line(error.as_bytes())).unwrap_or_default(),
        _ => frame(END_OF_STREAM, error.as_deref().unwrap_or("{}").as_bytes()),
    }
}

fn line(json: &[u8]) -> Bytes {
    [json, b"\n"].concat().into()
}

fn refuse(http_status: StatusCode, status: &Status) -> Response<Body> {
    let mut response = respond(http_status, "application/json", Body::new(error::describe(status).to_string()));
    response.extensions_mut().insert(status.code());
    response.headers_mut().extend(retry_after(status));
    response
}

fn respond(status: StatusCode, media_type: &'static str, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(http::header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // nginx holds a stream back without this.
    headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}
