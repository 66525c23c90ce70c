//! Takes a gRPC response apart into its messages and its status.

use bytes::{Buf, Bytes, BytesMut};
use http::Response;
use http_body_util::BodyExt;
use qipan_wire::{ApiError, Reason};
use tonic::body::Body;
use tonic::{Code, Status};

use crate::frames::{FRAME_HEADER, message_length};

pub(crate) struct Replies {
    /// `None` once it has ended with OK.
    body: Option<Body>,
    buffer: BytesMut,
}

impl Replies {
    pub(crate) fn new(body: Body) -> Self {
        Self { body: Some(body), buffer: BytesMut::new() }
    }

    pub(crate) fn open(response: Response<Body>) -> Result<Self, Status> {
        let body = match Status::from_header_map(response.headers()) {
            Some(status) if status.code() != Code::Ok => return Err(status),
            Some(_) => None,
            None => Some(response.into_body()),
        };
        Ok(Self { body, buffer: BytesMut::new() })
    }

    pub(crate) async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        loop {
            if let Some(length) =
                message_length(&self.buffer).filter(|length| *length <= self.buffer.len() - FRAME_HEADER)
            {
                self.buffer.advance(FRAME_HEADER);
                return Ok(Some(self.buffer.split_to(length).freeze()));
            }
            let Some(body) = &mut self.body else { return Ok(None) };
            match body.frame().await.ok_or_else(cut_short)??.into_data() {
                Ok(data) => self.buffer.extend_from_slice(&data),
                Err(frame) => match frame.trailers_ref().and_then(Status::from_header_map).ok_or_else(cut_short)? {
                    status if status.code() == Code::Ok => self.body = None,
                    status => return Err(status),
                },
            }
        }
    }

    /// The reply to a unary call.
    pub(crate) async fn into_unary(mut self) -> Result<Bytes, Status> {
        let reply = self.next().await?.ok_or_else(cut_short)?;
        self.next().await.map(|_| reply)
    }
}

fn cut_short() -> ApiError {
    ApiError::new(Reason::TryAgain, "the service's answer was cut short: send the same request again")
}
