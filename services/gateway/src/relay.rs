//! Passes a response's body on, and ends it with a status that says "resume" if either side goes away.
//!
//! `StreamBody` over `take_until` would lose `is_end_stream`, without which a refusal is no longer headers-only.

use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures::FutureExt;
use http::HeaderMap;
use http_body::Frame;
use qipan_server::{Lifecycle, PollOnWake, Share};
use qipan_wire::{ApiError, Reason};
use tonic::Status;
use tonic::body::Body;

use crate::replica::Ejection;

pub(crate) struct Relay {
    body: Body,
    lifecycle: Lifecycle,
    ejection: Option<Ejection>,
    /// Created only when the body first has to wait, which saves most unary replies an allocation.
    interruption: Option<PollOnWake<ApiError>>,
    _stream: Option<Share>,
}

impl Relay {
    pub(crate) fn new(body: Body, lifecycle: Lifecycle, ejection: Option<Ejection>, stream: Option<Share>) -> Self {
        Self { body, lifecycle, ejection, interruption: None, _stream: stream }
    }

    fn end_with(&mut self, error: ApiError) -> Result<Frame<Bytes>, Status> {
        self.body = Body::empty();
        let mut trailers = HeaderMap::new();
        Status::from(error).add_header(&mut trailers)?;
        Ok(Frame::trailers(trailers))
    }
}

fn replica_lost() -> ApiError {
    ApiError::new(Reason::TryAgain, "the replica behind this stream went away: resume it")
}

/// Resolves when the gateway drains or the replica is ejected, with the error to end the body with.
fn interruption(lifecycle: &Lifecycle, ejection: Option<Ejection>) -> PollOnWake<ApiError> {
    let (draining, ejected) = (lifecycle.draining(), ejection.unwrap_or_default().0.child_token());
    PollOnWake::new(async move {
        ejected.run_until_cancelled(draining).await.map_or_else(replica_lost, |()| ApiError::draining())
    })
}

impl http_body::Body for Relay {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let this = self.get_mut();
        match Pin::new(&mut this.body).poll_frame(context) {
            Poll::Ready(Some(Err(_))) => Poll::Ready(Some(this.end_with(replica_lost()))),
            Poll::Pending => {
                let interruption =
                    this.interruption.get_or_insert_with(|| interruption(&this.lifecycle, this.ejection.take()));
                interruption.poll_unpin(context).map(|error| Some(this.end_with(error)))
            }
            frame => frame,
        }
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }
}
