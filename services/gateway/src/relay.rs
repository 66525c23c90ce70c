//! Passes a response's body on, and ends it with a status that says "resume" if either side goes away.

use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures::FutureExt;
use http::HeaderMap;
use http_body::Frame;
use qipan_runtime::{Dormant, Lifecycle, Share};
use qipan_wire::{ApiError, Reason};
use tonic::Status;
use tonic::body::Body;

use crate::replica::Recall;

pub(crate) struct Relay {
    body: Body,
    lifecycle: Lifecycle,
    recall: Option<Recall>,
    /// Made when the body first has to wait, which a unary reply seldom does.
    parting: Option<Dormant<ApiError>>,
    _stream: Option<Share>,
}

impl Relay {
    pub(crate) fn new(body: Body, lifecycle: Lifecycle, recall: Option<Recall>, stream: Option<Share>) -> Self {
        Self { body, lifecycle, recall, parting: None, _stream: stream }
    }

    fn cut(&mut self, error: ApiError) -> Result<Frame<Bytes>, Status> {
        self.body = Body::empty();
        let mut trailers = HeaderMap::new();
        Status::from(error).add_header(&mut trailers)?;
        Ok(Frame::trailers(trailers))
    }
}

fn replica_lost() -> ApiError {
    ApiError::new(Reason::TryAgain, "the replica behind this stream went away: resume it")
}

/// Waits until the body must be cut short, and says why.
fn parting(lifecycle: &Lifecycle, recall: Option<Recall>) -> Dormant<ApiError> {
    let (draining, recalled) = (lifecycle.draining(), recall.unwrap_or_default().0.child_token());
    Dormant::new(async move {
        recalled.run_until_cancelled(draining).await.map_or_else(replica_lost, |()| ApiError::draining())
    })
}

impl http_body::Body for Relay {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let this = self.get_mut();
        match Pin::new(&mut this.body).poll_frame(context) {
            Poll::Ready(Some(Err(_))) => Poll::Ready(Some(this.cut(replica_lost()))),
            Poll::Pending => {
                let parting = this.parting.get_or_insert_with(|| parting(&this.lifecycle, this.recall.take()));
                parting.poll_unpin(context).map(|error| Some(this.cut(error)))
            }
            frame => frame,
        }
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }
}
