//! Passes a response's body on, and ends it with a status that says "resume" if either side goes away.

use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::HeaderMap;
use http_body::Frame;
use qipan_runtime::Lifecycle;
use qipan_wire::{ApiError, Reason};
use tokio_util::sync::WaitForCancellationFutureOwned;
use tonic::Status;
use tonic::body::Body;

pub(crate) struct Relay {
    body: Body,
    lifecycle: Lifecycle,
    /// Made when the body first has to wait, which a unary reply seldom does.
    draining: Option<Pin<Box<WaitForCancellationFutureOwned>>>,
}

impl Relay {
    pub(crate) fn new(body: Body, lifecycle: Lifecycle) -> Self {
        Self { body, lifecycle, draining: None }
    }

    fn cut(&mut self, error: ApiError) -> Result<Frame<Bytes>, Status> {
        self.body = Body::empty();
        let mut trailers = HeaderMap::new();
        Status::from(error).add_header(&mut trailers)?;
        Ok(Frame::trailers(trailers))
    }
}

impl http_body::Body for Relay {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let this = self.get_mut();
        match Pin::new(&mut this.body).poll_frame(context) {
            Poll::Ready(Some(Err(_))) => {
                let error = ApiError::new(Reason::TryAgain, "the replica behind this stream went away: resume it");
                Poll::Ready(Some(this.cut(error)))
            }
            Poll::Pending => {
                let draining = this.draining.get_or_insert_with(|| Box::pin(this.lifecycle.draining()));
                draining.as_mut().poll(context).map(|()| Some(this.cut(ApiError::draining())))
            }
            frame => frame,
        }
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }
}
