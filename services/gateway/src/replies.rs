//! The messages and the status of one call, wherever they come from.

use std::pin::Pin;

use bytes::{Buf, Bytes, BytesMut};
use futures::StreamExt;
use futures::future::poll_immediate;
use futures::stream::{self, BoxStream};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, Response};
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use qipan_wire::{ApiError, Reason};
use tonic::body::Body;
use tonic::{Code, Status};

use crate::frames::{FRAME_HEADER, message_length, push_frame};
use crate::gzip;
use crate::pieces::InPieces;
use crate::watches::Watch;

/// Messages that are ready together share an HTTP/2 frame up to this size. Clients take many small frames for a flood.
const JOINED_BYTES: usize = 16 << 10;

pub(crate) enum Replies {
    /// A gRPC response's. Its body is `None` once it has ended with OK.
    Framed {
        body: Option<Body>,
        buffer: BytesMut,
    },
    One(Option<Bytes>),
    Watch(Watch),
}

impl Replies {
    pub(crate) fn open(response: Response<Body>) -> Result<Self, Status> {
        let body = match Status::from_header_map(response.headers()) {
            Some(status) if status.code() != Code::Ok => return Err(status),
            Some(_) => None,
            None => Some(response.into_body()),
        };
        Ok(Self::Framed { body, buffer: BytesMut::new() })
    }

    pub(crate) async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        let (source, buffer) = match self {
            Self::Framed { body, buffer } => (body, buffer),
            Self::One(reply) => return Ok(reply.take()),
            Self::Watch(watch) => return watch.next().await,
        };
        loop {
            if let Some(length) = message_length(buffer).filter(|length| *length <= buffer.len() - FRAME_HEADER) {
                buffer.advance(FRAME_HEADER);
                return Ok(Some(buffer.split_to(length).freeze()));
            }
            let Some(body) = source else { return Ok(None) };
            match body.frame().await.ok_or_else(cut_short)??.into_data() {
                Ok(data) => buffer.extend_from_slice(&data),
                Err(frame) => match frame.trailers_ref().and_then(Status::from_header_map).ok_or_else(cut_short)? {
                    status if status.code() == Code::Ok => *source = None,
                    status => return Err(status),
                },
            }
        }
    }

    pub(crate) fn into_stream(self) -> BoxStream<'static, Result<Bytes, Status>> {
        let next = |mut replies: Self| async move { Ok(replies.next().await?.map(|message| (message, replies))) };
        stream::try_unfold(self, next).boxed()
    }

    /// The reply to a unary call.
    pub(crate) async fn into_unary(mut self) -> Result<Bytes, Status> {
        let reply = self.next().await?.ok_or_else(cut_short)?;
        self.next().await.map(|_| reply)
    }
}

/// A gRPC response, with each message compressed if that is allowed and worth it.
pub(crate) fn grpc_stream(messages: BoxStream<'static, Result<Bytes, Status>>, may_compress: bool) -> Response<Body> {
    let frames = stream::unfold(Some(messages.peekable()), move |messages| async move {
        let mut messages = messages?;
        let status = match messages.next().await {
            Some(Ok(message)) if !may_compress => {
                let mut bytes = Vec::new();
                push_frame(0, &message, &mut bytes);
                while bytes.len() < JOINED_BYTES
                    && let Some(Some(Ok(next))) = poll_immediate(Pin::new(&mut messages).next_if(Result::is_ok)).await
                {
                    push_frame(0, &next, &mut bytes);
                }
                return Some((Ok(Frame::data(bytes.into())), Some(messages)));
            }
            Some(Ok(message)) => match Box::pin(gzip::framed(message)).await {
                Ok(bytes) => return Some((Ok(Frame::data(bytes)), Some(messages))),
                Err(error) => error.into(),
            },
            Some(Err(status)) => status,
            None => Status::ok(""),
        };
        let mut trailers = HeaderMap::new();
        Some((status.add_header(&mut trailers).map(|()| Frame::trailers(trailers)), None))
    });
    let mut response = Response::new(Body::new(InPieces::new(StreamBody::new(Box::pin(frames)))));
    response.headers_mut().insert(CONTENT_TYPE, tonic::metadata::GRPC_CONTENT_TYPE);
    if may_compress {
        response.headers_mut().insert(gzip::GRPC_ENCODING, gzip::GZIP);
    }
    response
}

fn cut_short() -> ApiError {
    ApiError::new(Reason::TryAgain, "the service's answer was cut short: send the same request again")
}
